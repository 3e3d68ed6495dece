"""Drivers that reach an `Application` only through a real backend's mouse input."""

from collections import deque
from itertools import count

import tcod.event
from tcod.cffi import lib

from game.backends.sdl import backend as sdl_backend
from game.ui.core.icons import FIRST_ICON_CODE_POINT, get_icon_sprite
from tests.support.terminal_harness import TerminalHarness


class MouseDriver:
    """Finds things in the last frame. Subclasses provide `app`, `frame` and `click_cell`."""

    @property
    def screen_text(self):
        return "\n".join(self.frame.get_lines())

    def click_text(self, text):
        rows = [
            (line.index(text), y) for y, line in enumerate(self.frame.get_lines()) if text in line
        ]
        assert rows, f"{text!r} is not on the screen:\n{self.screen_text}"
        self.click_cell(*rows[-1])

    def click_icon(self, sprite):
        index = next(
            index
            for index, code_point in enumerate(self.frame.glyphs)
            if code_point >= FIRST_ICON_CODE_POINT
            and get_icon_sprite(code_point)[0].sprite == sprite
        )
        self.click_cell(index % self.frame.width, index // self.frame.width)

    def click_map(self, position):
        map_renderer = self.app.screens[0].controller.layout.map_renderer
        self.click_cell(*map_renderer.map_to_screen(position))


class TerminalMouseDriver(TerminalHarness, MouseDriver):
    def __init__(self, monkeypatch, app, profile):
        super().__init__(monkeypatch, app, profile)
        self.process_input(seconds=1)  # completes graphics detection

    def click_cell(self, x, y):
        self.process_input(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")


class WindowMouseDriver(MouseDriver):
    """Uses SDL's offscreen driver. The text grid of `size` must have no margin."""

    def __init__(self, monkeypatch, app, size=(800, 448)):
        lib.SDL_SetHint(b"SDL_VIDEO_DRIVER", b"offscreen")
        self.app, self.backend = app, sdl_backend.SdlBackend()
        self.backend.window.size = size
        self.backend.read_events(0)
        self._sdl_events = deque()
        monkeypatch.setattr(tcod.event, "wait", lambda _: [self._sdl_events.popleft()])
        monkeypatch.setattr(sdl_backend, "monotonic", count().__next__)  # no click is debounced
        self.render_frame()

    def render_frame(self):
        self.frame = self.backend.create_frame(self.app.display_settings)
        self.app.draw(self.frame)
        self.backend.display_frame(self.frame)

    def send_sdl_event(self, sdl_event):
        self._sdl_events.append(sdl_event)
        for event in self.backend.read_events(0):
            self.app.handle_event(event)
            while self.app.is_busy:
                self.app.step_auto_action()
            self.render_frame()

    def click_cell(self, x, y):
        position = (x * 8 + 4) * self.frame.text_zoom, (y * 16 + 8) * self.frame.text_zoom
        self.send_sdl_event(
            tcod.event.MouseButtonDown(position=position, button=tcod.event.MouseButton.LEFT)
        )
