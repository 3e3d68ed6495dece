"""The parsed form of a floor id, and the quest portal destinations that resolve to one."""

from functools import lru_cache
from typing import Literal, NamedTuple, TypeGuard, get_args

MAIN_BRANCH = "D"

# Exit destinations whose floor depends on the player's role; see `Game.resolve_destination`.
QuestPortal = Literal["quest:own", "quest:other", "quest:back"]
QUEST_PORTALS: tuple[QuestPortal, ...] = get_args(QuestPortal)
RETURN_PORTAL: QuestPortal = "quest:back"


class FloorId(NamedTuple):
    """A branch name and a floor number. Saves, JSON, TOML and dictionary keys hold `str(self)`.

    >>> floor_id = FloorId.parse("D:7")
    >>> floor_id.branch, floor_id.number, str(floor_id.add_offset(3))
    ('D', 7, 'D:10')
    """

    branch: str
    number: int

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(text: str) -> "FloorId":
        """Parse `text`, such as "D:7". Raise `ValueError` if it is not `BRANCH:NUMBER`."""
        branch, number = split_floor_id(text)
        if not branch or not number.removeprefix("-").isdecimal():
            raise ValueError(f"invalid floor id {text!r}: expected BRANCH:NUMBER")
        return FloorId(branch, int(number))

    def __str__(self) -> str:
        return f"{self.branch}:{self.number}"

    def add_offset(self, offset: int) -> "FloorId":
        """Return the id `offset` floors deeper in the same branch; that floor may not exist."""
        return FloorId(self.branch, self.number + offset)


def split_floor_id(text: str) -> tuple[str, str]:
    """Return the unvalidated branch and number of `text`; either is "" if absent."""
    branch, _, number = text.partition(":")
    return branch, number


def is_quest_portal(destination: str) -> TypeGuard[QuestPortal]:
    return destination in QUEST_PORTALS


def is_same_branch(destination: str, floor_id: str) -> bool:
    """Return whether `destination`, a floor id or a quest portal, is in the branch of `floor_id`.

    >>> [is_same_branch(destination, "D:7") for destination in ("D:8", "Dis:1", "quest:own")]
    [True, False, False]
    """
    return split_floor_id(destination)[0] == FloorId.parse(floor_id).branch
