"""Effect schemas shared by items, spells, traps, plants, statuses and monsters.

An effect is written `{ do = "damage", amount = [2, 8], element = "fire" }`. It is applied at a
*power*: the upgrade level for equipment and wands, the depth for traps, plants and consumables, and
the creature's level for spells, abilities and statuses.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NewType

from game.content.schemas import effects as fx
from game.content.schemas.base import (
    Colour,
    ContentTag,
    Element,
    FieldId,
    FixtureId,
    Force,
    ItemId,
    ItemRoll,
    MonsterId,
    Percent,
    ResourceId,
    Schema,
    SmallInt,
    SpellId,
    StatusId,
    Tag,
    TemplateId,
    TerrainId,
)
from game.content.schemas.conditions import Condition
from game.core.rng import Range

Affects = Literal["all", "others", "foes", "friends"]  # friends include the user
# Relative to the centre: every cell, its row and column, its diagonals, every second row, or every
# cell that is not adjacent to it.
AreaPattern = Literal["disc", "cross", "saltire", "rows", "ring"]


def _to_snake_case(name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in name).lstrip("_")


class BaseEffect(Schema, frozen=True, kw_only=True, tag_field="do", tag=_to_snake_case):
    chance: Percent = 100.0  # probability that it applies
    on: Literal["target", "self"] = "target"  # "self" applies it to the user instead
    # Tags, flags and status ids, "hero", "boss", "on:TERRAIN", "beside:TERRAIN", "by:FIXTURE",
    # "near:FIXTURE", "in:ROOM_KIND", "is:asleep", "is:unaware", "is:wounded" and "is:ally": the
    # creature has one of these.
    only: tuple[Tag, ...] = ()
    unless: tuple[Tag, ...] = ()  # as `only`, but the creature has none of these
    when: Condition | None = None  # tests on the user, and on the event that ran the hook
    min_power: SmallInt = 0  # skipped below this power, such as an artifact's level


class ScaledEffect(BaseEffect, frozen=True, kw_only=True):
    """Base class of effects whose `amount` scales linearly with power."""

    amount: int | Range = 0  # a number, or a range to roll
    scale: tuple[float, float] = (0.0, 0.0)  # added to each end of the amount for a point of power

    def get_amount_range(self, power: int) -> Range:
        """Return the inclusive (low, high) amount at `power`."""
        low, high = (self.amount, self.amount) if isinstance(self.amount, int) else self.amount
        low += int(self.scale[0] * power)
        return low, max(low, high + int(self.scale[1] * power))


# Applied to each creature in the area.


class Damage(ScaledEffect, frozen=True, kw_only=True):
    """Deals damage. Armour reduces physical damage only."""

    element: Element = "physical"
    percent: Percent = 0.0  # percentage of current HP, added; quartered against a boss
    aimed: bool = False  # can be dodged, and a miss cancels the effects after it
    drain: Percent = 0.0  # percentage of the damage dealt that heals the user


class Heal(ScaledEffect, frozen=True, kw_only=True):
    """Restores `amount` HP."""

    percent: Percent = 0.0  # percentage of maximum HP, added


class Status(ScaledEffect, frozen=True, kw_only=True):
    """Applies `status` for `amount` turns."""

    status: StatusId


class Cure(BaseEffect, frozen=True, kw_only=True):
    """Removes statuses."""

    statuses: tuple[StatusId, ...] = ()  # default: every harmful one


class Gain(ScaledEffect, frozen=True, kw_only=True):
    """Permanently adds `amount`, which may be negative, to the player's `stat`.

    `charge` is measured in turns of recharging.
    """

    stat: Literal["strength", "max_hp", "max_mana", "mana", "food", "gold", "level", "charge"]


class Strike(BaseEffect, frozen=True, kw_only=True):
    """Performs one of the user's melee attacks."""

    percent: int = 100  # of the normal damage
    sure: bool = False  # cannot miss


class Push(BaseEffect, frozen=True, kw_only=True):
    """Moves the target away from the area's centre, or from the user. A negative
    `distance` pulls.
    """

    distance: int


class Teleport(BaseEffect, frozen=True, kw_only=True):
    """Moves the target to a random cell."""

    within: SmallInt = 0  # radius of a blink to a visible cell away from enemies; 0 is long-range
    ignores_ward: bool = False  # also starts in a warded cell, such as one in a special room


class Turn(BaseEffect, frozen=True, kw_only=True):
    """Changes a monster's side. Bosses never become allies."""

    side: Literal["ally", "hostile", "peaceful"]
    below: Percent = 100.0  # applies only at or under this percentage of maximum HP


class Steal(BaseEffect, frozen=True, kw_only=True):
    """Moves one unequipped item to the user, who drops it on death."""


class Split(BaseEffect, frozen=True, kw_only=True):
    """Divides the creature's HP with a copy that awards no experience."""


class Grow(BaseEffect, frozen=True, kw_only=True):
    """Adds one hit to each melee attack, up to `limit`."""

    limit: SmallInt


class Become(BaseEffect, frozen=True, kw_only=True):
    """Replaces the monster with `monster`."""

    monster: MonsterId


class Swap(BaseEffect, frozen=True, kw_only=True):
    """Exchanges the positions of the user and the creature, if each can stand in the other's."""


class Lull(BaseEffect, frozen=True, kw_only=True):
    """Puts a hostile monster into ordinary sleep, which noise ends. Bosses are immune."""


class Vanish(BaseEffect, frozen=True, kw_only=True):
    """Despawns the monster without a death; it drops only its inventory."""


# Applied to each cell in the area.


class Field(ScaledEffect, frozen=True, kw_only=True):
    """Adds fire, gas or web with strength `amount` (at most 255). 0 only ignites fuel."""

    field: FieldId


class React(BaseEffect, frozen=True, kw_only=True):
    """Applies `force` to terrain, fixtures and items according to their `reacts` tables."""

    force: Force


class Shape(BaseEffect, frozen=True, kw_only=True):
    """Changes terrain to `to`."""

    to: TerrainId
    over: tuple[TerrainId, ...] = ()  # default: any `plain` terrain

    def can_replace(self, terrain: str, is_plain: bool) -> bool:
        """Return whether this effect applies to `terrain`."""
        return terrain in self.over if self.over else is_plain


class Place(BaseEffect, frozen=True, kw_only=True):
    """Creates `fixture` on the cell."""

    fixture: FixtureId
    hidden: bool = False


class RaiseDead(BaseEffect, frozen=True, kw_only=True):
    """Reanimates corpses with `template`, on the user's side."""

    template: TemplateId
    turns: int = 0  # default: until destroyed


class Devour(BaseEffect, frozen=True, kw_only=True):
    """Destroys the ground items in the cell, except vital ones."""


class Snatch(BaseEffect, frozen=True, kw_only=True):
    """Moves a display item or a dropped item in the cell to the user, if its inventory is empty."""


class Dash(BaseEffect, frozen=True, kw_only=True):
    """Moves the user to the last free cell of a beam, passing through creatures and over gaps."""


class TakeTrap(BaseEffect, frozen=True, kw_only=True):
    """The player lifts each known, single-use contact trap, to be set again by `set_trap`."""

    resource: ResourceId  # gains 1 for each trap; its maximum limits the traps carried


class Trigger(BaseEffect, frozen=True, kw_only=True):
    """Sets off the contact traps and plants in the cell."""

    occupied: bool = False  # only in cells that hold a creature


class Fetch(BaseEffect, frozen=True, kw_only=True):
    """Moves the ground items in the cell to the user's cell, except those for sale. With no
    user, they go to the player.
    """


class Expose(BaseEffect, frozen=True, kw_only=True):
    """Maps the cell and reveals anything hidden in it."""


# Applied once, at the centre of the area.


class Summon(BaseEffect, frozen=True, kw_only=True):
    """Spawns one of `monsters`.

    Falls back to the strongest monster with `tag` that is eligible at the depth, then to the
    floor's own monsters.
    """

    monsters: tuple[MonsterId, ...] = ()  # one is chosen for each summon
    tag: Tag = ContentTag("")  # selects the monster if `monsters` is empty
    count: int | Range = 1  # number of summons
    ring: bool = False  # fill every free adjacent cell, ignoring `count`
    scatter: SmallInt = 0  # maximum spawn distance; over half of it is preferred
    side: Literal["user", "hostile", "ally"] = "user"  # with no user, hostile
    turns: int = 0  # default: until killed
    limit: SmallInt = 0  # maximum number of the user's living summons
    scaled: bool = False  # raised to the level of the floor, if weaker
    matches_hero: bool = False  # chosen and raised for the player's level, if above the depth
    dry: bool = False  # never on wet terrain


class SetTrap(BaseEffect, frozen=True, kw_only=True):
    """Sets the trap that the player lifted last. It triggers at once under a creature."""

    fallback: FixtureId  # set if the player carries no trap


class Leap(BaseEffect, frozen=True, kw_only=True):
    """Moves the user to the cell, or next to it if it is occupied."""


class Drop(BaseEffect, frozen=True, kw_only=True):
    """Generates the item `loot` on the cell."""

    loot: ItemRoll
    give: bool = False  # add to the player's inventory, identified


class Reveal(BaseEffect, frozen=True, kw_only=True):
    """Reveals `what` on the whole floor."""

    what: Literal["map", "secrets", "items"]


class Noise(BaseEffect, frozen=True, kw_only=True):
    """Alerts monsters within `radius`."""

    radius: SmallInt


class RollBoulder(ScaledEffect, frozen=True, kw_only=True):
    """Rolls the nearest aligned boulder over the cell, dealing `amount` damage along its path."""


class Fall(BaseEffect, frozen=True, kw_only=True):
    """Drops the cell's occupant to the floor below."""


class Say(BaseEffect, frozen=True, kw_only=True):
    """Logs `text` if the cell is visible, or always if `loud`. `{user}` expands to the
    user's name.
    """

    text: str
    loud: bool = False
    note: bool = False  # kept in the journal
    topic: str = ""  # the journal shows the latest note of each floor and topic

    @property
    def is_speech(self) -> bool:
        """In the content format, a double quote in `text` marks it as speech."""
        return self.note or '"' in self.text


class SetFlag(BaseEffect, frozen=True, kw_only=True):
    """Sets a run flag. The rules set `killed:ID`, `took:ID` and `visited:PLACE` automatically."""

    flag: str


class Learn(BaseEffect, frozen=True, kw_only=True):
    """Teaches the player `spells`."""

    spells: tuple[SpellId, ...]
    choose: bool = False  # on using an item, the player picks one spell, which takes a slot
    forget: SpellId | None = None  # a known spell that is unlearned first


class Win(BaseEffect, frozen=True, kw_only=True):
    """Ends the run in victory."""

    cause: str = ""  # how the run ended; default: "took" and the name of the source
    greater: bool = False  # sets the flag `won:greater`, and triples the score instead of doubling
    # In an item's `on_pickup`, lets the player choose these effects instead of the victory.
    alternative: "Effects" = ()
    alternative_label: str = "Play on"  # the menu label of `alternative`


class Travel(BaseEffect, frozen=True, kw_only=True):
    """Moves the player and nearby allies to the arrival cell of another floor."""

    to: str  # a floor id


class Rescue(BaseEffect, frozen=True, kw_only=True):
    """Moves the player to the nearest cell from which the floor's arrival cell can be walked to."""


class Alter(BaseEffect, frozen=True, kw_only=True):
    """Modifies an item chosen by the player, or all eligible items if `every`."""

    how: Literal["upgrade", "identify", "uncurse", "curse", "enchant", "transmute", "sell"]
    every: bool = False


class Resource(ScaledEffect, frozen=True, kw_only=True):
    """Adds `amount`, which may be negative, to the player's `resource`."""

    resource: ResourceId
    reset: bool = False  # set it to `amount` instead


class Refresh(BaseEffect, frozen=True, kw_only=True):
    """Shortens the cooldown of one of the player's spells."""

    turns: SmallInt = 0  # default: all of the cooldown
    spell: SpellId | None = None  # default: the signature ability


class Recharge(BaseEffect, frozen=True, kw_only=True):
    """Restores part of a charge to the player's equipped `item`."""

    item: ItemId
    percent: int = 100  # of one charge


class Group(BaseEffect, frozen=True, kw_only=True):
    """Applies `effects` to the same area, after testing its own `chance` and filters once."""

    effects: "Effects"


class Burst(BaseEffect, frozen=True, kw_only=True):
    """Applies `effects` within `radius` of the target. Walls block it unless `pierces`."""

    radius: SmallInt = 1
    affects: Affects = "all"
    conducts: bool = False  # also reaches along connected water
    pierces: bool = False
    colour: Colour | None = None  # colour of the visual effect
    effects: "Effects"


class Activate(BaseEffect, frozen=True, kw_only=True):
    """Applies `effects` at each selected `fixture` within 20 cells of the target."""

    fixture: FixtureId
    select: Literal["all", "nearest", "random"] = "all"  # which of the fixtures
    to: FixtureId | bool = True  # replaces each selected fixture; false destroys it
    effects: "Effects" = ()


class OneOf(BaseEffect, frozen=True, kw_only=True):
    """Applies one list of effects from `options`, chosen uniformly."""

    options: "tuple[Effects, ...]"


Effect = (
    Damage | Heal | Status | Cure | Gain | Strike | Push | Teleport | Turn | Steal | Split | Grow
    | Become | Vanish | Field | React | Shape | Place | RaiseDead | Devour | Snatch | Expose
    | Summon | Leap | Drop | Reveal | Noise | RollBoulder | Fall | Say | SetFlag | Learn | Win
    | Alter | Resource | Refresh | Group | Burst | OneOf
    | Swap | Lull | Dash | TakeTrap | Trigger | SetTrap
    | Travel | Rescue | Fetch | Recharge | Activate
)  # fmt: skip
if TYPE_CHECKING:
    Effects = tuple[Effect, ...]
else:  # `typing` would walk the whole union for each hook of each schema, 15 ms at launch
    Effects = NewType("Effects", tuple[Effect, ...])


class Power(Schema, frozen=True, kw_only=True):
    """Effects and their targeting mode.

    A bolt stops at the first creature and a beam at the first wall; a bore passes through walls. A
    smite requires only line of sight. `radius` extends the area around the end of a bolt, the
    target of a smite or the user's cell.
    """

    aim: Literal["self", "bolt", "beam", "bore", "smite", "cone"] = "self"  # the targeting mode
    range: SmallInt = 8  # maximum distance to the target
    radius: SmallInt = 0  # of the affected area
    pattern: AreaPattern = "disc"  # the cells within `radius` that are affected
    # With `aim = "self"`, the area surrounds each such fixture within 20 cells, not the user.
    emitter: FixtureId | None = None
    affects: Affects = "all"  # which creatures in the area, relative to the user
    conducts: bool = False  # also reaches along connected water
    colour: Colour | None = None  # of the visual effect
    effects: Effects


def iter_nested_effects(effects: fx.Effects) -> Iterator[fx.Effect]:
    """Yield each of `effects`, including those nested in other effects."""
    for effect in effects:
        yield effect
        if isinstance(effect, fx.Burst | fx.Group | fx.Activate):
            yield from iter_nested_effects(effect.effects)
        elif isinstance(effect, fx.Win):
            yield from iter_nested_effects(effect.alternative)
        elif isinstance(effect, fx.OneOf):
            for option in effect.options:
                yield from iter_nested_effects(option)
