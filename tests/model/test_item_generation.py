"""Random item generation."""

from random import Random
from statistics import mean

import pytest

from game.content.registry import get_content
from game.content.schemas.base import ItemRoll
from game.model.item_generation import CURSE_CHANCE, generate_item


def generate_samples(depth=1, **roll_options):
    rng = Random(0)
    return [generate_item(rng, ItemRoll(**roll_options), depth) for _ in range(3000)]


def test_random_items_are_never_vital():
    assert not [item.id for item in generate_samples(12) if item.spec.vital]


def test_mean_weapon_tier_increases_with_each_region():
    tiers = [
        mean(i.spec.tier for i in generate_samples(d, item_class="weapon")) for d in range(1, 26, 5)
    ]
    assert tiers == sorted(set(tiers))


def test_only_cursed_weapons_have_curse_brands_and_only_evident_ones_are_known():
    items = generate_samples(item_class="weapon")
    assert mean(item.cursed for item in items) == pytest.approx(CURSE_CHANCE / 100, abs=0.025)
    evident_ids = [brand.id for brand in get_content().brand.values() if brand.evident]
    assert all(item.known == (item.brand in evident_ids) for item in items)
    assert all(get_content().brand[item.brand].curse == item.cursed for item in items if item.brand)
