"""The map is drawn in the second frame of a turn, unless no second frame will follow."""

import numpy as np
import pytest

from game.backends.raster.layer_compositor import MapCompositor
from game.ui.core.frame import MapLayer
from game.ui.core.map_layer import SceneSample
from game.ui.core.tile_layers import TileLayers

DISPLAY_SIZE = 64, 64


def build_floor():
    stacks = np.empty((2, 2), object)
    stacks.fill(())
    return TileLayers((0, 0), "sewers", stacks, np.zeros((3, 3, 3), np.uint8), {})


def create_layer(is_moving, zoom=1):
    return MapLayer(build_floor, zoom, lambda now: SceneSample((0, 0), ()), is_moving)


@pytest.mark.parametrize(
    ("turns", "expected_deferrals"),
    [
        ([(False, 1), (True, 3), (True, 2)], [False, True, False, False, True, False]),
        ([(False, 1)] * 3, [False] * 3),  # animations are off
        ([(True, 1)] * 5, [False, True, False, True, False]),  # an automatic action
    ],
)
def test_map_is_drawn_at_most_one_frame_late(turns, expected_deferrals):
    """Each of `turns` is `MapLayer.is_moving` and a number of frames."""
    compositor, deferrals = MapCompositor(), []
    for is_moving, frame_count in turns:
        layer = create_layer(is_moving)
        for _ in range(frame_count):
            deferrals.append(compositor.defer_view(layer, DISPLAY_SIZE))
            if not deferrals[-1]:
                compositor.render_view(layer, 0, DISPLAY_SIZE)
    assert deferrals == expected_deferrals


@pytest.mark.parametrize(("zoom", "display_size"), [(2, DISPLAY_SIZE), (1, (80, 64))])
def test_view_of_another_zoom_or_size_is_not_reused(zoom, display_size):
    compositor = MapCompositor()
    compositor.render_view(create_layer(False), 0, DISPLAY_SIZE)
    assert not compositor.defer_view(create_layer(True, zoom), display_size)
