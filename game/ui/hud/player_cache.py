"""Caches HUD values that depend only on the player's character, which most moves leave as it is."""

from collections.abc import Callable
from typing import TypeVar

from game.ecs.world import PLAYER_ID, World
from game.rules.stats import get_stats_inputs

T = TypeVar("T")


def get_player_cached(world: World, key: str, dependencies: object, compute: Callable[[], T]) -> T:
    """Like `World.get_cached`; also depends on the run's flags and `get_stats_inputs`."""
    character = get_stats_inputs(world, PLAYER_ID), tuple(world.run.flags)
    return world.get_cached(key, (character, dependencies), compute)
