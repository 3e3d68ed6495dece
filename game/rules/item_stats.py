"""Derived statistics of one item."""

from game.content.registry import get_content, get_item_class
from game.content.schemas.creatures import MonsterSpec
from game.content.schemas.items import Slot
from game.content.schemas.modifiers import Modifiers
from game.core.rng import Range
from game.model.item_generation import get_unidentified_price
from game.model.items import Item

SLOT_CAPACITIES: dict[Slot, int] = {
    "weapon": 1,
    "armour": 1,
    "shield": 1,
    "ring": 2,
    "charm": 2,
    "trophy": 5,
}
# Applied once per point of strength deficit:
DEFICIT_ROLL_DIVISOR = 1.4  # divides accuracy or evasion
DEFICIT_DELAY_FACTOR = 1.2  # multiplies attack or move duration
MAX_STRENGTH_DEFICIT = 12


def get_item_slot(item: Item) -> Slot | None:
    return get_item_class(item.id).slot


def get_required_strength(item: Item) -> int:
    return 8 + 2 * item.spec.tier - item.level if item.spec.tier else 0


def compute_strength_deficit(item: Item, strength: int) -> int:
    """Return how far `strength` is below the requirement of `item`, up to
    `MAX_STRENGTH_DEFICIT`.
    """
    return min(max(0, get_required_strength(item) - strength), MAX_STRENGTH_DEFICIT)


def compute_item_damage_range(item: Item, strength: int = 0) -> Range:
    """Return the damage range of `item` for a user with `strength`.

    Excess strength raises the maximum. So do upgrades, in proportion to the weapon's delay.
    """
    spec = item.spec
    low, high = spec.damage or (0, 0)
    excess_strength = max(0, strength - max(get_required_strength(item), 10))
    upgrade_bonus = round(item.level * (spec.tier + 1) * spec.delay / 100)
    return low + item.level, high + upgrade_bonus + excess_strength


def compute_item_armour_range(item: Item) -> Range:
    """Return the range of damage that `item` blocks."""
    spec = item.spec
    if not spec.armour or get_item_slot(item) == "weapon":
        return 0, spec.armour
    return item.level, spec.armour + item.level * max(spec.tier, 1)


def get_item_modifiers(item: Item) -> list[tuple[Modifiers, int]]:
    """Return the `(modifiers, power)` pairs of `item`, its weapon family and its brand.

    A cursed ring without a brand has a negative power, which inverts its bonuses.
    """
    spec, registry = item.spec, get_content()
    is_inverted = item.cursed and not item.brand and get_item_slot(item) == "ring"
    modifier_sources: list[tuple[Modifiers, int]] = [(spec, -1 if is_inverted else item.level)]
    if spec.family:
        modifier_sources.append((registry.weapon_family[spec.family], item.level))
    if item.brand:
        modifier_sources.append((registry.brand[item.brand], item.level))
    return modifier_sources


def get_gear_items(spec: MonsterSpec) -> list[Item]:
    """Return the items that a monster of `spec` uses and drops."""
    return [Item(gear.item, 1, gear.level, gear.brand or "") for gear in spec.gear]


def get_use_verb(item: Item) -> str:
    return item.spec.use_verb or get_item_class(item.id).verb


def get_next_charge_percent(item: Item) -> int:
    """Return the progress of `item` towards its next charge, from 0 to 99."""
    return -item.recharge_turns_left % item.spec.recharge * 100 // item.spec.recharge


def get_max_charges(item: Item) -> int:
    return item.spec.charges and item.spec.charges + item.level


def get_current_charges(item: Item) -> int:
    return get_max_charges(item) + item.recharge_turns_left // -item.spec.recharge


def compute_sale_price(item: Item, is_identified: bool) -> int:
    """Return the gold that a shop pays for the whole stack of `item`.

    The result depends only on properties that the player knows.
    """
    if not is_identified:
        return item.count * (get_unidentified_price(item.spec.item_class) // 4)
    unit_price = item.spec.price * (2 + (item.level if item.known else 0)) // 4
    return item.count * (unit_price // 2 if item.cursed and item.known else unit_price)
