"""Decode the emitted streams to pixels and compare them with the compositor's."""

import numpy as np
import pytest

from game.backends.terminal.graphics.image_grid import ImageGrid
from game.backends.terminal.graphics.probe import GraphicsMode
from game.backends.terminal.graphics.renderer import GraphicsRenderer
from game.engine.game import Game
from game.model.commands import RevealFloor, ToggleGod
from game.ui.core.capabilities import GRAPHICS_TERMINAL
from game.ui.core.frame import Area, Frame
from game.ui.core.icons import Icon
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import Overlay
from game.ui.widgets.text import draw_line
from tests.support.graphics_terminal import PROFILES, GraphicsTerminal
from tests.support.render_samples import build_state_at, create_sample_floor
from tests.support.terminal_harness import TerminalHarness
from tests.support.ui_driver import UiDriver

EVERY_PROTOCOL = pytest.mark.parametrize("protocol", ["placeholders", "placements", "sixel"])


def start_harness(monkeypatch, profile_name, *setup_commands):
    app = UiDriver(Game.start_run("tiles", "knight")).app
    for command in (ToggleGod(), *setup_commands):
        app.top.controller.session.execute_action(command)
    harness = TerminalHarness(monkeypatch, app, PROFILES[profile_name], 51, 16)
    harness.process_input()
    return harness


def draw_sample_frame(renderer, render_state, overlay=None, size=(31, 9)):
    frame = Frame(*size, capabilities=GRAPHICS_TERMINAL)
    renderer.draw(frame, Area(0, 0, size[0], size[1] - 1), render_state, overlay or Overlay())
    return frame


@pytest.mark.parametrize("profile_name", PROFILES)
def test_screen_matches_after_moves_menus_toggling_and_resizing(monkeypatch, profile_name):
    harness = start_harness(monkeypatch, profile_name)
    for keys in ("o", "o", "i", "\x1b", "x", "\x1b", "D", "X", "\x1b"):
        harness.process_input(keys)
        harness.assert_screen_matches()
    assert harness.terminal.get_image_cells()
    harness.process_input("\x14")
    harness.assert_screen_matches()
    assert not harness.terminal.get_image_cells() and not harness.terminal.images
    harness.process_input("\x14")
    for columns, rows, cell_size in ((44, 13, (10, 20)), (44, 13, (7, 15))):
        harness.terminal.screen.resize(rows, columns)
        harness.terminal.cell_size = cell_size
        harness.process_input()
        assert (harness.frame.width, harness.frame.height) == (columns, rows)
        assert harness.terminal.get_image_cells()
        harness.assert_screen_matches()


@EVERY_PROTOCOL
def test_scrolling_with_a_small_cache_matches_and_frees_evicted_images(protocol):
    floor, map_renderer, origins = create_sample_floor(), MapRenderer(), set()
    terminal = GraphicsTerminal(PROFILES[protocol], 31, 9, (8, 17))
    renderer = GraphicsRenderer(GraphicsMode(protocol, (8, 17)), "truecolor", cache_capacity=120)
    for x in range(2, 32, 4):
        overlay = Overlay(path=[(x + 1, 9)], labels={(x, 8): ("12", "red")})
        frame = draw_sample_frame(map_renderer, build_state_at(floor, (x, 9)), overlay)
        frame.draw_text(x % 7, 2, "odd")  # covers half of a tile
        terminal.feed_output(renderer.render_frame(frame))
        terminal.assert_shows_frame(frame)
        assert len(terminal.images) <= 120
        origins.add(map_renderer.camera.state)
    assert len(origins) > 2
    terminal.feed_output(renderer.release_images())
    assert not terminal.images and not terminal.placements


@EVERY_PROTOCOL
@pytest.mark.parametrize("cell_size", [(6, 13), (19, 41), (96, 200)])
def test_tiles_are_exact_at_any_cell_size(protocol, cell_size):
    frame = draw_sample_frame(MapRenderer(), build_state_at(create_sample_floor()), size=(12, 3))
    terminal = GraphicsTerminal(PROFILES[protocol], 12, 3, cell_size)
    renderer = GraphicsRenderer(GraphicsMode(protocol, cell_size), "truecolor")
    terminal.feed_output(renderer.render_frame(frame))
    terminal.assert_shows_frame(frame)
    assert renderer.render_frame(frame) == ""


def test_sixel_stays_within_sixteen_colour_registers():
    frame = draw_sample_frame(MapRenderer(), build_state_at(create_sample_floor()))
    pixels = []
    for colour_count in (16, 256):
        terminal = GraphicsTerminal(PROFILES["sixel"]._replace(colour_count=colour_count), 31, 9)
        mode = GraphicsMode("sixel", colour_count=colour_count)
        terminal.feed_output(GraphicsRenderer(mode, "truecolor").render_frame(frame))
        pixels.append(np.array(list(terminal.get_image_cells().values()), np.int16))
    assert np.abs(pixels[0] - pixels[1]).mean() < 1


def test_sixel_shows_an_icon_on_the_last_row_as_its_glyph():
    frame = Frame(8, 2, capabilities=GRAPHICS_TERMINAL)
    for y in (0, 1):
        draw_line(frame, 0, y, [(Icon("r ", "monster/rat"), "brown"), ("rat", "white")], 8)
    terminal = GraphicsTerminal(PROFILES["sixel"], 8, 2)
    terminal.feed_output(GraphicsRenderer(GraphicsMode("sixel"), "truecolor").render_frame(frame))
    assert list(terminal.get_image_cells()) == [(0, 0), (1, 0)]
    assert terminal.screen.display[1] == "r rat   "


def test_image_cache_and_ids_stay_bounded():
    grid, floor, map_renderer = ImageGrid(capacity=150), create_sample_floor(), MapRenderer()
    evicted_count = 0
    for x in list(range(2, 32)) * 6:
        cells = grid.assign_images(draw_sample_frame(map_renderer, build_state_at(floor, (x, 9))))
        evicted_count += len(grid.evict_images(cells))
        assert len(grid.pixels_by_id) <= 150
    assert evicted_count > 600
    assert max(grid.pixels_by_id) <= 150 + 15 * 8  # the capacity plus one frame


@pytest.mark.parametrize("profile_name", PROFILES)
def test_suspending_and_exiting_leave_no_image(monkeypatch, profile_name):
    harness = start_harness(monkeypatch, profile_name)
    harness.process_input("\x1a")
    assert harness.tty.images_during_suspension == 0
    assert harness.terminal.get_image_cells()
    harness.assert_screen_matches()
    harness.tty.output = ""
    harness.process_input(seconds=10)
    assert harness.tty.output == ""  # nothing is sent while idle
    harness.backend.leave_full_screen()
    assert not harness.terminal.images and not harness.terminal.get_image_cells()


def test_reattaching_tmux_uploads_again_or_falls_back_to_glyphs(monkeypatch):
    harness = start_harness(monkeypatch, "tmux")
    harness.terminal.images.clear()
    harness.process_input("\x1b[I")
    assert harness.terminal.images
    harness.assert_screen_matches()
    harness.terminal.profile = PROFILES["tmux"]._replace(name="")
    harness.process_input("\x1b[I", seconds=2)
    assert not harness.frame.capabilities.sprites
    harness.assert_screen_matches()


def test_xterm_is_redrawn_when_it_gains_focus(monkeypatch):
    monkeypatch.setitem(PROFILES, "xterm", PROFILES["sixel"]._replace(name="XTerm(379)"))
    harness = start_harness(monkeypatch, "xterm")
    assert "\x1b[?1004h" in harness.tty.output
    harness.terminal.screen.erase_in_display(2)
    harness.process_input("\x1b[O\x1b[I")
    harness.assert_screen_matches()


def test_stalled_link_drops_frames_but_not_keys(monkeypatch):
    harness = start_harness(monkeypatch, "sixel", RevealFloor())
    harness.tty.is_stalled, harness.tty.output = True, ""
    harness.process_input(*"X " * 10)  # each pair replaces the whole map
    length_at_congestion = len(harness.tty.output)
    run = harness.app.top.controller.world.run
    turn = run.turn
    harness.process_input(*"X " * 10, "s")
    assert len(harness.tty.output) == length_at_congestion
    assert run.turn > turn
    harness.tty.is_stalled = False
    harness.tty.write("")
    harness.process_input()
    harness.assert_screen_matches()


def test_click_on_either_half_of_a_tile_targets_it(monkeypatch):
    harness = start_harness(monkeypatch, "placeholders")
    x, y = harness.frame.cursor
    for column in (x, x + 1):
        harness.process_input(f"\x1b[<2;{column + 1};{y + 1}M")
        assert harness.app.top.title == "Examine"
        assert harness.app.top._portrait == "role/knight"
        harness.process_input("\x1b")
