"""Why an automatic action stopped."""

from enum import Enum, auto
from typing import NamedTuple

from game.content.messages import render_template


class StopReason(Enum):
    """The outcome of an automatic action, for logic to branch on."""

    COMPLETED = auto()
    EXPLORED = auto()  # completed, with no safely reachable goal left on the floor
    REFUSED = auto()  # a precondition does not hold
    NO_PATH = auto()
    CLUES_UNREACHABLE = auto()
    INTERRUPTED = auto()  # the game's own messages explain why
    MONSTER_SEEN = auto()
    LANDMARK_SEEN = auto()


class Stop(NamedTuple):
    """A `StopReason` and the message that explains it to the player, if any."""

    reason: StopReason
    message: str = ""


COMPLETED = Stop(StopReason.COMPLETED)
INTERRUPTED = Stop(StopReason.INTERRUPTED)


def create_stop(reason: StopReason, template_id: str, /, **arguments: str | int) -> Stop:
    """Return a `Stop` whose message is `template_id` rendered with `arguments`."""
    return Stop(reason, render_template(template_id, arguments))
