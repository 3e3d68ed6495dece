"""Run-wide state that is independent of the current floor."""

from typing import Literal

from msgspec import Struct

from game.ecs.events import Message
from game.model.items import Item

TICKS_PER_TURN = 100  # clock ticks in one normal-speed turn
MAX_LOG_LENGTH = 200


class JournalNote(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry in the player's in-game journal."""

    kind: Literal["secret", "quest", "evidence"]
    floor_id: str
    text: str
    # Notes of one floor and group are shown as one row: the latest quest note, or a count of
    # secrets, for which the group is a plural noun.
    group: str = ""


class FloorTransition(Struct, frozen=True):
    """A request from the rules to change floor, which the engine executes."""

    destination: str
    method: Literal["stairs", "fall", "goto"]


class RunState(Struct, kw_only=True, forbid_unknown_fields=True):
    """Saved state that persists across floors."""

    seed: str
    role: str
    scored: bool = True
    god_mode: bool = False
    turn: int = 0  # number of player turns taken
    clock: int = 0
    next_turn_tick: int = TICKS_PER_TURN  # next update of statuses, fields and hunger
    outcome: Literal["playing", "died", "won"] = "playing"
    end_cause: str = ""  # for example "killed by a rat"
    max_depth: int = 1
    flags: dict[str, int] = {}  # flag name to the turn on which it was set
    appearances: dict[str, str] = {}  # item id to its name while unidentified
    identified: list[str] = []
    kills: dict[str, int] = {}
    notes: list[JournalNote] = []
    log: list[Message] = []
    fallen_items: dict[str, list[Item]] = {}  # by destination floor id; placed on the next visit
