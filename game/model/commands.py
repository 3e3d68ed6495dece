"""Player and cheat commands. A seed, a role and a command sequence fully determine a run."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from game.core.geometry import Point


class BaseCommand(
    Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True, forbid_unknown_fields=True
):
    """Base class with the optional inputs of every command.

    If a required input is missing, the handler raises `InputRequiredError` and the caller resends
    the command with that field set.
    """

    confirmed: bool = False
    accepts_violation: bool = False  # of the conduct of the player's god
    target: Point | None = None
    choice: str = ""  # an inventory letter
    offer: int | None = None


class Move(BaseCommand, frozen=True):
    """Move in `direction`, or attack, open, unlock, push, dig, talk or swap, depending on the
    target cell.
    """

    direction: Point


class Attack(BaseCommand, frozen=True):
    """Attack `target` if it is within reach, even if it is peaceful."""


class Wait(BaseCommand, frozen=True):
    pass


class Search(BaseCommand, frozen=True):
    """Search nearby cells; also listen when at the door of an unentered room."""


class PickUp(BaseCommand, frozen=True):
    """Take or buy the top item in the player's cell; otherwise open a container or use a feature
    there.
    """


class Close(BaseCommand, frozen=True):
    pass


class TakeStairs(BaseCommand, frozen=True):
    pass


class Use(BaseCommand, frozen=True):
    """Quaff, read, eat, zap, plant or invoke the inventory item `letter`."""

    letter: str
    learn: str = ""  # the spell id chosen from a book
    forget: str = ""  # the spell id that `learn` replaces, if no slot is free


class Equip(BaseCommand, frozen=True):
    """Equip the inventory item `letter`, or unequip it if it is equipped."""

    letter: str


class Drop(BaseCommand, frozen=True):
    letter: str


class Throw(BaseCommand, frozen=True):
    letter: str


class Cast(BaseCommand, frozen=True):
    """Cast `spell`, which is a spell id or the role's ability."""

    spell: str


class ChooseTalent(BaseCommand, frozen=True):
    talent: str


class SetItemLetter(BaseCommand, frozen=True):
    """Move the item at `letter` to `new_letter`, exchanging letters with any item there."""

    letter: str
    new_letter: str


class SetSpellLetter(BaseCommand, frozen=True):
    """Give `spell` the menu letter `new_letter`, exchanging letters with any spell that has it."""

    spell: str
    new_letter: str


class ChooseSubclass(BaseCommand, frozen=True):
    subclass: str


class StartChallenges(BaseCommand, frozen=True):
    """Activate the challenges `ids`. Valid only before the first turn."""

    ids: tuple[str, ...]


class JoinGod(BaseCommand, frozen=True):
    """Worship the god of the altar in the player's cell."""


class RenounceGod(BaseCommand, frozen=True):
    pass


class Cheat(BaseCommand, frozen=True):
    """Base class of debug console commands, which take no game time and mark the run as
    unscored.
    """


class Unscore(Cheat, frozen=True):
    pass


class SpawnRoom(Cheat, frozen=True):
    room: str
    as_floor_id: str = ""


class SpawnEntity(Cheat, frozen=True):
    """Spawn `count` entities at `target`, or near the player if `target` is None."""

    kind: Literal["monster", "item", "fixture"]
    id: str
    count: int = 1


class Give(Cheat, frozen=True):
    item: str
    count: int = 1


class HealFully(Cheat, frozen=True):
    pass


class SetLevel(Cheat, frozen=True):
    level: int


class SetSubclass(Cheat, frozen=True):
    subclass: str


class AddTalent(Cheat, frozen=True):
    talent: str


class SetGod(Cheat, frozen=True):
    """Worship `god` with no altar and no wrath."""

    god: str


class SetPiety(Cheat, frozen=True):
    piety: int


class ToggleGod(Cheat, frozen=True):
    pass


class RevealFloor(Cheat, frozen=True):
    pass


class KillAll(Cheat, frozen=True):
    pass


class Goto(Cheat, frozen=True):
    floor_id: str


class TeleportTo(Cheat, frozen=True):
    to: Point


Command = (
    Move | Attack | Wait | Search | PickUp | Close | TakeStairs | Use | Equip | Drop | Throw | Cast
    | ChooseTalent | Unscore | SpawnRoom | SpawnEntity | Give | HealFully | SetLevel | ToggleGod
    | RevealFloor | KillAll | Goto | TeleportTo | SetItemLetter | SetSpellLetter
    | ChooseSubclass | SetSubclass | AddTalent
    | StartChallenges | JoinGod | RenounceGod | SetGod | SetPiety
)  # fmt: skip


def create_challenge_commands(challenge_ids: Sequence[str]) -> list[Command]:
    """Return the setup commands of a run with `challenge_ids`; there are none if it is empty."""
    return [StartChallenges(tuple(challenge_ids))] if challenge_ids else []
