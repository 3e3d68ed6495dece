"""Zoom, the minimap and animation in a terminal."""

from itertools import pairwise

import pytest

from game.backends.terminal.graphics.probe import GraphicsMode
from game.backends.terminal.graphics.renderer import GraphicsRenderer
from game.ecs import events
from game.ecs.world import PLAYER_ID
from game.model.commands import RevealFloor
from game.model.terrain import get_terrain_table
from game.rules.environment import set_terrain
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL
from game.ui.core.frame import Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.settings import load_settings
from game.ui.core.tile_layers import ShiftedStack
from game.ui.render import map_renderer
from tests.support.graphics_terminal import PROFILES, GraphicsTerminal
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver

LARGE_MAP = "\n".join(["#" * 61, *["#" + "." * 59 + "#"] * 31, "#" * 61])
EVERY_PROTOCOL = pytest.mark.parametrize("protocol", ["placeholders", "placements", "sixel"])


class TerminalView:
    """A game on a simulated clock. With `protocol`, every frame is decoded and checked."""

    def __init__(
        self, monkeypatch, size, protocol=None, capabilities=GRAPHICS_TERMINAL, **settings
    ):
        self.arena, self.time = MapFixture(LARGE_MAP), 0
        self.arena.game.step(RevealFloor())
        self.app = UiDriver(self.arena.game, colours="truecolor", **settings).app
        self.layout, self._size = self.app.top.controller.layout, size
        self._capabilities, self._terminal = capabilities, None
        if protocol:
            self._terminal = GraphicsTerminal(PROFILES[protocol], *size)
            self._renderer = GraphicsRenderer(GraphicsMode(protocol), "truecolor")
        monkeypatch.setattr(map_renderer, "monotonic", lambda: self.time)
        self.render_frame()

    @property
    def player_position(self):
        return self.arena.world.get_position(PLAYER_ID)

    def render_frame(self):
        self.frame = Frame(*self._size, self.app.display_settings, self._capabilities)
        self.app.draw(self.frame)
        if self._terminal:
            self._terminal.feed_output(self._renderer.render_frame(self.frame))
            self._terminal.assert_shows_frame(self.frame)
        return self.frame

    def send_event(self, event):
        self.app.handle_event(event)
        while self.app.is_busy:
            self.app.step_auto_action()
        return self.render_frame()

    def play_animation(self):
        """Return the current frame and every requested one."""
        frames = [self.frame]
        while self.frame.tick_delay_seconds is not None:
            self.time += self.frame.tick_delay_seconds + 0.001
            frames.append(self.render_frame())
            assert len(frames) < 40
        self.time += 1
        return frames


def list_shifted_stacks(frame):
    sprites = (sprite for stack in frame.tiles.sprites.values() for sprite in stack)
    return [sprite for sprite in sprites if isinstance(sprite, ShiftedStack)]


@EVERY_PROTOCOL
def test_a_step_slides_through_one_frame_and_then_nothing_is_requested(monkeypatch, protocol):
    view = TerminalView(monkeypatch, (44, 13), protocol)
    view.send_event(Key("n"))
    first_frame, last_frame = view.play_animation()
    offsets = {part.offset for part in list_shifted_stacks(first_frame)}
    assert offsets == {(8, 0), (-8, 0)}
    assert not list_shifted_stacks(last_frame)


def test_a_held_key_does_not_slide(monkeypatch):
    view = TerminalView(monkeypatch, (80, 24))
    view.send_event(Key("l"))
    for _ in range(5):
        view.time += 0.03
        assert not list_shifted_stacks(view.send_event(Key("l")))


@pytest.mark.parametrize("is_animated", [True, False])
def test_an_attacker_lunges_and_its_miss_floats_up(monkeypatch, is_animated):
    view = TerminalView(monkeypatch, (80, 24), animations=is_animated)
    x, y = view.player_position
    rat = view.arena.spawn_monster("rat", (x + 1, y))
    view.layout.map_renderer.animate_events([events.Attacked(rat, PLAYER_ID, False)])
    view.render_frame()
    parts = {
        (part.stack[-1].sprite, part.offset)
        for frame in view.play_animation()
        for part in list_shifted_stacks(frame)
    }
    assert bool(parts) == is_animated
    if is_animated:
        assert ("label/MISS", (0, -8)) in parts
        assert (-4, 0) in {offset for sprite, offset in parts if sprite != "label/MISS"}


@EVERY_PROTOCOL
def test_the_wheel_zooms_tiles_and_clicks_follow(monkeypatch, tmp_path, protocol):
    view = TerminalView(monkeypatch, (44, 20), protocol, path=tmp_path / "settings.toml")
    for _ in range(5):
        view.send_event(Mouse("wheel_up", 5, 5))
    assert view.frame.tiles.zoom == 3  # 4 would leave fewer than five rows
    settings = load_settings(tmp_path / "settings.toml")
    assert (settings.terminal_zoom, settings.map_zoom) == (3, 0)
    x, y = view.player_position
    column, row = view.layout.map_renderer.map_to_screen((x + 1, y))
    view.send_event(Mouse("click", column + 5, row + 2))
    assert view.player_position == (x + 1, y)


def test_the_settings_menu_zooms_tiles(monkeypatch):
    view = TerminalView(monkeypatch, (80, 24))
    lines = view.send_event(Key("=")).get_lines()
    y = next(y for y, line in enumerate(lines) if "Map zoom: 1" in line)
    assert view.send_event(Mouse("click", 40, y)).tiles.zoom == 2


@pytest.mark.parametrize(
    ("size", "capabilities", "click_cell"),
    [
        ((80, 24), GRAPHICS_TERMINAL, (78, 6)),
        ((110, 34), GRAPHICS_TERMINAL, (106, 29)),
        ((110, 24), TEXT_TERMINAL, (106, 21)),
    ],
)
def test_a_click_on_the_minimap_travels(monkeypatch, size, capabilities, click_cell):
    view = TerminalView(monkeypatch, size, capabilities=capabilities)
    view.send_event(Mouse("click", *click_cell))
    x, y = view.player_position
    assert x > 50 and y > 24


@EVERY_PROTOCOL
def test_the_minimap_leaves_the_corner_that_the_player_enters(monkeypatch, protocol):
    view = TerminalView(monkeypatch, (70, 18), protocol)
    first_area = view.frame.images[0].area
    view.arena.world.set_position(PLAYER_ID, (59, 2))
    frame = view.send_event(Key("k"))
    assert first_area.contains_point(*frame.cursor)
    assert not frame.images[0].area.overlaps_area(first_area)


def test_tiles_without_a_sidebar_show_food_and_experience(monkeypatch):
    assert "Food   Exp" in TerminalView(monkeypatch, (80, 24)).frame.get_lines()[-1]


def test_the_minimap_can_be_turned_off(monkeypatch):
    assert not TerminalView(monkeypatch, (80, 24), minimap=False).frame.images


@pytest.mark.parametrize("is_animated", [True, False])
def test_water_moves_with_each_turn_and_never_between_turns(monkeypatch, is_animated):
    view = TerminalView(monkeypatch, (80, 24), "sixel", animations=is_animated)
    x, y = view.player_position
    area = view.arena.world.floor.create_mask(
        [(x + dx, y + dy) for dx in (2, 3, 4) for dy in (0, 1, 2)]
    )
    set_terrain(view.arena.world, area, get_terrain_table().code_by_id["water"])
    sprites_by_turn = []
    for _ in range(4):
        view.send_event(Key("."))
        sprites_by_turn.append(view.play_animation()[-1].tiles.sprites)
        view.time += 1
        assert view.render_frame().tiles.sprites == sprites_by_turn[-1]
        assert view.frame.tick_delay_seconds is None
    assert [a != b for a, b in pairwise(sprites_by_turn)] == [is_animated] * 3
