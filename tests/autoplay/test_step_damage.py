"""Automatic actions do not step while a status deals damage on each step."""

import pytest

from game.ecs.world import PLAYER_ID
from game.rules.status_effects import apply_status
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


@pytest.mark.parametrize("keys", ["o", "L", "<tab>"])
def test_automatic_movement_is_refused_while_transfixed(keys):
    arena = MapFixture("######### #@......# #########")
    arena.spawn_item("dagger", (5, 1))
    if keys == "<tab>":
        arena.spawn_monster("rat", (6, 1), asleep=True)
    apply_status(arena.world, PLAYER_ID, "transfixed", 3)
    screen_text = UiDriver(arena.game).read_unwrapped_text(keys)
    assert "Each step hurts while you are transfixed." in screen_text
    assert arena.world.get_position(PLAYER_ID) == (1, 1)
