"""Schemas for item classes, items and brands."""

from typing import Literal

from game.content.schemas.base import (
    ClassId,
    Colour,
    Entry,
    Force,
    Glyph,
    ItemId,
    PositiveInt,
    ResourceId,
    Schema,
    SmallInt,
    TrimmedText,
    WeaponFamilyId,
)
from game.content.schemas.effects import Effects, Power
from game.content.schemas.modifiers import Modifiers
from game.content.schemas.rooms import FloorSelector
from game.core.rng import Range

Slot = Literal["weapon", "armour", "shield", "ring", "charm", "trophy"]


class Growth(Schema, frozen=True, kw_only=True):
    """Makes an item gain levels through use. Its level is then the power of its effects."""

    uses: PositiveInt  # uses needed for level 1; level N needs N times as many more
    max_level: SmallInt = 5  # the highest level that it reaches


class ItemClassSpec(Entry, frozen=True, kw_only=True):
    """A category of items, such as potions."""

    glyph: Glyph
    weight: float = 0  # among random loot
    verb: TrimmedText = "use"  # quaff, read, eat, zap...
    slot: Slot | None = None  # where its items are equipped
    stacks: bool = False  # identical items share one inventory slot
    consumed: bool = False  # by using it
    upgradable: bool = False  # its items have an upgrade level
    currency: bool = False  # added to the player's gold; stack size scales with depth
    missile: bool = False  # a weapon for throwing
    gathered: bool = False  # picked up on entering its cell
    # A run has one item of this class in each of these floor ranges, and never the same one twice.
    unique_on: tuple[FloorSelector, ...] = ()
    looks: dict[str, Colour] = {}  # unidentified names, such as "murky potion", shuffled per run
    reacts: dict[Force, ItemId | bool] = {}


class ItemSpec(Modifiers, frozen=True, kw_only=True):
    """An item type. Its modifiers apply while it is equipped, or on hit for a missile."""

    item_class: ClassId
    colour: Colour
    glyph: Glyph | None = None  # default: its class's
    plural: str = ""  # default: derived from `name`
    proper: bool = False  # takes no article
    weight: float = 0  # within its class; 0 is never random loot
    price: int = 0  # 0 cannot be sold
    stack: Range = (1, 1)  # quantity when generated
    vital: bool = False  # never destroyed, stolen, eaten or transmuted
    score: int = 0  # added to the final score
    tier: SmallInt = 0  # of equipment, 1 to 5; sets its depth and required strength
    damage: Range | None = None  # an upgrade adds 1 and (tier + 1) * delay / 100 to its two ends
    armour: int = 0  # maximum blocked; each upgrade adds `tier` to it and 1 to the minimum
    delay: PositiveInt = 100  # of a melee attack or a throw, in hundredths of a turn
    verb: TrimmedText = "hit"  # its attack in messages, such as "stab"
    family: WeaponFamilyId | None = None  # adds that weapon family's modifiers
    use_verb: str = ""  # the verb for using it; default: its class's
    use: Power | None = None  # applied when it is eaten, quaffed, read or zapped
    lands: Power | None = None  # applied at the landing cell when thrown, consuming the item
    charges: int = 0  # each upgrade adds one
    recharge: PositiveInt = 40  # turns for one charge
    timed_recharge: bool = True  # if false, only the `recharge` effect restores charges
    growth: Growth | None = None  # it gains levels through use
    glow: SmallInt = 0  # light radius while on the ground
    # A run flag. Until it is set the item cannot be discarded; it is never created twice.
    bound_until: str = ""
    flight_resource: ResourceId | None = None  # holds the turns left of its `flying` flag
    on_pickup: Effects = ()  # applied to the player
    instant: bool = False  # consumed on contact, applying `on_pickup`
    # Result of each force on the ground item, overriding its class: an item id, or false to
    # destroy.
    reacts: dict[Force, ItemId | bool] = {}


class BrandSpec(Modifiers, frozen=True, kw_only=True):
    """An equipment modifier whose name is an adjective, as in "flaming sword"."""

    slot: Slot
    curse: bool = False  # generated only on cursed equipment
    evident: bool = False  # equipment generated with it is identified on sight


class WeaponFamilySpec(Modifiers, frozen=True, kw_only=True):
    """Modifiers shared by weapons that are used in the same way."""
