"""A room that uses up an item pays for it, even with the cheapest equipment."""

import pytest

from game.content.registry import get_content
from game.core.rng import create_rng
from game.mapgen.room_insertion import build_standalone_room, find_nearest_allowed_floor
from game.mapgen.sweep.secret_sweep import check_puzzle_rewards
from game.model import item_generation

ROOM_IDS = [room.id for room in get_content().room.values() if room.asks or room.solutions]


@pytest.fixture
def first_tier_only(monkeypatch):
    row_count = len(item_generation.TIER_WEIGHTS)
    monkeypatch.setattr(item_generation, "TIER_WEIGHTS", [(10**6, 0, 0, 0, 0)] * row_count)
    item_generation.get_item_weights.cache_clear()
    yield
    item_generation.get_item_weights.cache_clear()


@pytest.mark.usefixtures("first_tier_only")
@pytest.mark.parametrize("room_id", ROOM_IDS)
def test_reward_exceeds_the_cost(room_id):
    floor_id = find_nearest_allowed_floor(get_content().room[room_id], "", 2)
    for seed in range(20):
        blueprint = build_standalone_room(room_id, floor_id, create_rng("rewards", seed))
        assert not list(check_puzzle_rewards(blueprint))
