"""Schemas for gods and challenges, which both restrict the player's actions."""

from typing import Literal

from game.content.schemas.base import (
    Colour,
    FixtureId,
    Percent,
    PositiveInt,
    ResourceId,
    Schema,
    SmallInt,
    StatusId,
)
from game.content.schemas.conditions import Condition
from game.content.schemas.effects import Effects
from game.content.schemas.modifiers import Modifiers

ActionKind = Literal[
    "use",  # tags: the item's id and class, "healing", "invisibility" and "teleportation"
    "equip",  # tags: the item's id and class
    "throw",  # tags: the item's id and class
    "cast",  # tags: the spell's id and school, and the last three of "use"
    "buy",  # an item, or an offer that costs gold; tags: the item's id and class
    "strike",  # a melee attack, also by a power; tags: those of the target, as for `only`
    "aim",  # an item or spell that is aimed at or damages an enemy; tags: those of the target
    "ascend",  # tags: "main_dungeon" if both floors are in it, and "enemy_in_view"
    "descend",  # also a chosen fall; tags: as for "ascend", and "secret_left" (a hidden room)
]
DeedKind = Literal[
    "kill",  # of a monster worth experience; tags: the victim's, and "by_hero" or "by_ally"
    "secret",  # tags: "door" or "trap"
    "room",  # on first entering it; tags: its id and kind
]
# The action and deed tags that are not content ids or creature tags.
CONDUCT_TAGS = (
    "healing",
    "invisibility",
    "teleportation",
    "main_dungeon",
    "enemy_in_view",
    "secret_left",
    "by_hero",
    "by_ally",
)


class Restriction(Schema, frozen=True, kw_only=True):
    """A class of player actions that a god punishes or a challenge rejects."""

    action: ActionKind  # the kind of action
    only: tuple[str, ...] = ()  # the action has one of these tags
    unless: tuple[str, ...] = ()  # the action has none of these tags
    when: Condition | None = None  # tests on the player


class Deed(Schema, frozen=True, kw_only=True):
    """An event that earns piety. Each kind occurs a finite number of times in a run."""

    event: DeedKind  # the kind of event
    piety: PositiveInt  # the amount earned
    when: Condition | None = None  # `event` tests the event's tags


class GodSpec(Modifiers, frozen=True, kw_only=True):
    """A religion. Its modifiers are the passive gift, and `grants` lists the invoked powers."""

    colour: Colour = "white"
    altar: FixtureId  # the fixture at which the player joins
    places: str = "D:2-6"  # the floors that may be given its altar
    piety: ResourceId = "piety"  # the resource that deeds add to; list it in `resources` too
    forbids: tuple[Restriction, ...]  # the conduct
    penalty: SmallInt = 20  # piety lost for a violation; a player with less is expelled
    deeds: tuple[Deed, ...]  # the piety of every matching deed is added
    wrath: Effects  # applied to a former worshipper on reaching a new floor
    wrath_floors: SmallInt = 3  # the number of new floors on which `wrath` applies


class ChallengeSpec(Modifiers, frozen=True, kw_only=True):
    """An optional rule for a whole run. Its modifiers apply to the player."""

    score: PositiveInt  # percentage added to the score
    forbids: tuple[Restriction, ...] = ()  # these actions are rejected
    dark: bool = False  # no floor is lit
    champions: tuple[StatusId, ...] = ()  # each champion has one of these permanently
    champion_chance: Percent = 0.0  # for each hostile monster of a new floor, except bosses
