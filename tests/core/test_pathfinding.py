import numpy as np

from game.core.pathfinding import UNREACHABLE, compute_distance_map


def test_consecutive_searches_share_no_state():
    passable = np.ones((1, 4), np.bool_)
    first = compute_distance_map(passable, (0, 0))
    passable[0, 1] = False
    assert compute_distance_map(passable, (0, 3)).tolist() == [[UNREACHABLE, UNREACHABLE, 1, 0]]
    assert first.tolist() == [[0, 1, 2, 3]]


def test_diagonal_cost_is_configurable_and_zero_disables_diagonals():
    passable = np.ones((2, 2), np.bool_)
    assert compute_distance_map(passable, (0, 0), diagonal_cost=11, straight_cost=10)[1, 1] == 11
    assert compute_distance_map(passable, (0, 0), diagonal_cost=0)[1, 1] == 2
