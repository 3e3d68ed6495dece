"""`flood_fill` agrees with the distance map, for both neighbourhoods and with a step limit."""

import numpy as np
import pytest

from game.core.pathfinding import compute_distance_map, flood_fill


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("max_steps", [0, 1, 7, 10_000])
def test_flood_fill_matches_distance_map(diagonal, max_steps):
    rng = np.random.default_rng(1)
    for _ in range(20):
        passable = rng.random((23, 11)) < 0.7
        distances = compute_distance_map(passable, (5, 10), diagonal_cost=int(diagonal))
        filled = flood_fill(passable, (5, 10), diagonal=diagonal, max_steps=max_steps)
        assert np.array_equal(filled, distances <= max_steps)
