"""Lines, neighbours and rectangles."""

from itertools import pairwise

import numpy as np

from game.core.geometry import (
    DIRECTIONS,
    Rect,
    add_points,
    compute_distance,
    get_neighbours,
    get_square_area,
    trace_ray,
)


def test_a_ray_reaches_its_target_in_single_steps():
    for target in get_square_area((3, -2), 8).list_points():
        line = [(3, -2), *trace_ray((3, -2), target, compute_distance((3, -2), target))]
        assert line[-1] == target
        assert all(compute_distance(a, b) == 1 for a, b in pairwise(line))


def test_neighbours_come_in_the_order_of_the_directions():
    assert get_neighbours((4, 7)) == [add_points((4, 7), direction) for direction in DIRECTIONS]


def test_rect_slices_points_and_containment_agree_out_of_bounds():
    rect, mask = Rect(-1, 2, 3, 9), np.zeros((5, 5), bool)
    mask[rect.slices] = True
    for position in Rect(0, 0, 5, 5).list_points():
        assert mask[position] == rect.contains_point(position) == (position in rect.list_points())
