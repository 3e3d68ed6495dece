"""Schemas for the scripted solutions of a puzzle room, which the checker plays."""

from typing import Literal

from game.content.schemas.base import ItemId, Schema, SmallInt
from game.core.geometry import Point


class SolutionStep(Schema, frozen=True, kw_only=True):
    """One action of the player.

    `walk` takes a safe path to `at`, and `take` also picks up what lies there. `push` moves
    straight to `at`. `bump` walks next to `at` and moves into it. `throw` aims `item` at `at`.
    """

    do: Literal["walk", "take", "push", "bump", "throw", "use", "wait"]
    at: Point = (0, 0)  # in the room's coordinates, as for `points`
    item: ItemId | None = None  # for `throw` and `use`
    turns: SmallInt = 1  # for `wait`

    def __post_init__(self) -> None:
        if (self.do in ("throw", "use")) != bool(self.item):
            raise ValueError('`item` must be set if and only if `do` is "throw" or "use"')


class Solution(Schema, frozen=True, kw_only=True):
    """Steps after which the player can collect the room's prizes and leave without damage."""

    text: str  # a summary for the spoilers
    brings: tuple[ItemId, ...] = ()  # items that neither the room nor its `asks` supplies
    steps: tuple[SolutionStep, ...]
