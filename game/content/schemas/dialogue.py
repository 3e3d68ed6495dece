"""Schemas for dialogue and offers, used by quests, altars, wells and the alchemy pot."""

from game.content.schemas.base import ClassId, ItemId, Schema
from game.content.schemas.effects import Effects


class FlagCondition(Schema, frozen=True, kw_only=True):
    """A condition that is met when the run has every flag in `needs` and none in `unless`.

    The virtual flags `has:ITEM`, `role:ROLE` and `is:TAG` query the player.
    """

    needs: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


class DialogueLine(FlagCondition, frozen=True, kw_only=True):
    """A monster says its first line whose condition is met. Effects target the player."""

    text: str | tuple[str, ...]  # a tuple is cycled through
    effects: Effects = ()


class ItemCost(Schema, frozen=True, kw_only=True):
    item: ItemId | None = None
    item_class: ClassId | None = None  # the player selects an item of this class
    count: int = 1


class Offer(FlagCondition, frozen=True, kw_only=True):
    """An exchange whose effects target the player. `label` describes the reward and the cost."""

    label: str
    gold: int = 0  # the price
    costs: tuple[ItemCost, ...] = ()  # items that it consumes
    effects: Effects
