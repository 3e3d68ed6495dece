"""Exceptions that abort a command. Each is raised before any state changes."""

from collections.abc import Sequence
from typing import Literal

from game.content.schemas.dialogue import Offer
from game.content.schemas.effects import Power


class CommandRejectedError(Exception):
    """The command cannot be executed; the message gives the reason."""


class InputRequiredError(Exception):
    """The command needs more input; `prompt` is the text to show to the player."""

    def __init__(self, prompt: str) -> None:
        super().__init__(prompt)
        self.prompt = prompt


class ConfirmationRequiredError(InputRequiredError):
    """The command must be resent with `confirmed` set."""


class ViolationConfirmationRequiredError(InputRequiredError):
    """The player's god forbids the command; it must be resent with `accepts_violation` set."""


class TargetRequiredError(InputRequiredError):
    """The command must be resent with `target` set.

    `game.rules.targeting` computes the path and area of effect of `power`.
    """

    def __init__(self, prompt: str, power: Power) -> None:
        super().__init__(prompt)
        self.power = power


class ItemRequiredError(InputRequiredError):
    """The command must be resent with `choice` set to one of `letters`."""

    def __init__(self, prompt: str, letters: list[str], alteration: str = "") -> None:
        super().__init__(prompt)
        self.letters = letters
        self.alteration = alteration  # the operation to apply to the item, such as "sell"


class OfferRequiredError(InputRequiredError):
    """The command must be resent with `offer` set to an index into `options`.

    Each option is (label, reason it is unavailable); the reason is empty if it is available.
    """

    def __init__(
        self, prompt: str, options: list[tuple[str, str]], offers: Sequence[Offer] = ()
    ) -> None:
        super().__init__(prompt)
        self.options = options
        self.offers = offers  # the offer behind each option


class SpellRequiredError(InputRequiredError):
    """The command must be resent with its field `field_name` set to one of `spell_ids`."""

    def __init__(
        self, prompt: str, spell_ids: list[str], field_name: Literal["learn", "forget"]
    ) -> None:
        super().__init__(prompt)
        self.spell_ids, self.field_name = spell_ids, field_name
