"""Tests of the window's layers and of animation between frames."""

import math
from time import monotonic

import numpy as np
import pytest
import tcod.event

from game.backends.raster.layer_compositor import flatten_layers
from game.backends.sdl import backend
from game.ui.core.input import Key
from tests.support.map_fixture import MapFixture
from tests.support.mouse_drivers import WindowMouseDriver
from tests.support.ui_driver import UiDriver

POOL_MAP = "####### #~~~..# #~~@..# #######"


def open_window(monkeypatch, **settings):
    app = UiDriver(MapFixture(POOL_MAP).game, sound=False, **settings).app
    return WindowMouseDriver(monkeypatch, app)


def test_presented_layers_match_a_full_redraw(monkeypatch):
    driver = open_window(monkeypatch, animations=False)
    for key_name in ("l", "=", "escape", "X", "escape"):
        driver.app.handle_event(Key(key_name))
        driver.render_frame()
    expected_pixels = flatten_layers(driver.frame, driver.frame.map_layer, monotonic())
    presented_pixels = driver.backend.renderer.read_pixels()[..., :3]
    assert np.abs(presented_pixels.astype(int) - expected_pixels).max() <= 2  # blend rounding


@pytest.mark.parametrize(
    ("is_animated", "is_hidden", "expected_count"),
    [(True, False, 1), (True, True, 0), (False, False, 0)],
)
def test_only_a_visible_animated_window_presents_while_idle(
    monkeypatch, is_animated, is_hidden, expected_count
):
    window, presented_frames = open_window(monkeypatch, animations=is_animated).backend, []
    if is_hidden:
        window.window.hide()
    monkeypatch.setattr(tcod.event, "wait", lambda _: [])
    monkeypatch.setattr(backend, "monotonic", lambda: math.nextafter(math.inf, 0))
    monkeypatch.setattr(window.renderer, "present", lambda: presented_frames.append(None))
    assert window.read_events(None) == []
    assert len(presented_frames) == expected_count
