"""Random item generation from `ItemRoll` specs."""

from random import Random

from game.content.registry import cache_per_content, get_content, get_item_class
from game.content.schemas.base import ItemRoll
from game.core.rng import choose_weighted, roll_chance, roll_range
from game.model.items import Item

LEVEL_WEIGHTS = {0: 75.0, 1: 20.0, 2: 5.0}


CURSE_CHANCE = 20


BRAND_CHANCE = 10


# Weights of equipment tiers 1 to 5; one row for each five-floor region.
TIER_WEIGHTS = (
    (10, 65, 20, 4, 1),
    (0, 25, 50, 20, 5),
    (0, 0, 40, 50, 10),
    (0, 0, 20, 40, 40),
    (0, 0, 0, 20, 80),
)


def to_id_tuple(ids: str | tuple[str, ...]) -> tuple[str, ...]:
    """Normalize a content value that is either one id or a tuple of ids to a tuple."""
    return (ids,) if isinstance(ids, str) else ids


def roll_item(rng: Random, item_roll: ItemRoll, depth: int) -> Item | None:
    """Generate an item with probability `item_roll.chance` percent; otherwise return None."""
    return generate_item(rng, item_roll, depth) if roll_chance(rng, item_roll.chance) else None


def generate_item(rng: Random, item_roll: ItemRoll, depth: int) -> Item:
    """Generate a random item that satisfies `item_roll` at `depth`, ignoring `item_roll.chance`."""
    spec = get_content().item[_choose_item_id(rng, item_roll, depth)]
    item_class = get_item_class(spec.id)
    count = roll_range(rng, spec.stack if item_roll.stack is None else item_roll.stack)
    if item_class.currency and item_roll.stack is None:
        count += count * depth // 4
    if not item_class.upgradable or spec.vital:
        return Item(spec.id, count)
    level = choose_weighted(rng, LEVEL_WEIGHTS) if item_roll.level is None else item_roll.level
    level += roll_chance(rng, item_roll.upgrade_chance)
    if item_class.slot is None:
        return Item(spec.id, count, level)
    cursed = roll_chance(rng, CURSE_CHANCE) if item_roll.cursed is None else item_roll.cursed
    brands = to_id_tuple(item_roll.brand)
    if not brands and (cursed or (item_roll.level is None and roll_chance(rng, BRAND_CHANCE))):
        brands = get_brand_ids(item_class.slot, cursed)
    brand_id = rng.choice(brands) if brands else ""
    is_evident = bool(brand_id) and get_content().brand[brand_id].evident
    return Item(spec.id, count, level, brand_id, cursed, known=is_evident)


@cache_per_content
def get_brand_ids(slot: str | None, curse: bool) -> tuple[str, ...]:
    """Return the ids of the brands for `slot`: curses if `curse` is True, otherwise the rest."""
    return tuple(
        brand.id
        for brand in get_content().brand.values()
        if brand.slot == slot and brand.curse == curse
    )


def _choose_item_id(rng: Random, item_roll: ItemRoll, depth: int) -> str:
    if item_roll.item:
        return rng.choice(to_id_tuple(item_roll.item))
    if item_roll.item_class:
        item_class = rng.choice(to_id_tuple(item_roll.item_class))
    else:
        item_class = choose_weighted(rng, _get_class_weights())
    region_index = min(max((depth - 1) // 5 + item_roll.tier_bonus, 0), len(TIER_WEIGHTS) - 1)
    return choose_weighted(rng, get_item_weights(item_class, region_index))


@cache_per_content
def _get_class_weights() -> dict[str, float]:
    return {spec.id: spec.weight for spec in get_content().item_class.values()}


@cache_per_content
def get_item_weights(item_class: str, region_index: int) -> dict[str, float]:
    """Return the spawn weight of each item id of `item_class` in the region `region_index`.

    If no member has a weight, as with gold, all members get weight 1.
    """
    members = [spec for spec in get_content().item.values() if spec.item_class == item_class]
    weights = {
        spec.id: spec.weight
        * (TIER_WEIGHTS[region_index][min(spec.tier, 5) - 1] + 0.1 if spec.tier else 20)
        for spec in members
        if spec.weight
    }
    return weights or {spec.id: 1 for spec in members}


@cache_per_content
def get_unidentified_price(item_class: str) -> int:
    """Return the median price in `item_class`, used where the true price would identify an item."""
    specs = get_content().item.values()
    prices = sorted(spec.price for spec in specs if spec.item_class == item_class)
    return prices[len(prices) // 2]
