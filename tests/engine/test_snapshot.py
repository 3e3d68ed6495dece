"""A game restored from a snapshot at any turn continues identically."""

import pytest

from game.ecs.components import Player
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import restore_snapshot
from tests.tools import fuzz_engine
from tests.tools.fuzz_engine import run_fuzz_game


@pytest.mark.parametrize("floor_id", ["D:1", "D:10", "D:22", "Slime:3", "Crypt:3", "Val:2"])
def test_random_play_keeps_invariants_and_matches_after_every_restore(floor_id):
    run_fuzz_game("short", floor_id, 200)


def test_fuzzer_detects_state_missing_from_a_snapshot(monkeypatch):
    def restore_with_corruption(data, stored_floors):
        game = restore_snapshot(data, stored_floors)
        game.world.get_component(PLAYER_ID, Player).hunger_accumulator += 1
        return game

    monkeypatch.setattr(fuzz_engine, "restore_snapshot", restore_with_corruption)
    with pytest.raises(AssertionError, match="a restored game differs"):
        run_fuzz_game("short", "D:22", 400)
