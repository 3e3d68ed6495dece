"""Run an `App` in an SDL window."""

import math
from time import monotonic
from typing import Literal

import tcod.event
import tcod.sdl.render
import tcod.sdl.sys
import tcod.sdl.video
from tcod.cffi import ffi, lib
from tcod.event import MouseButton

from game.art.image_ops import GLYPH_WIDTH, TILE_SIZE, scale_image
from game.art.sprite_sheet import load_sheet
from game.backends.core.main_loop import BackendUnavailableError, MainLoop, close_on_signals
from game.backends.sdl.input import is_non_latin_layout, translate_key_press
from game.backends.sdl.presenter import Presenter
from game.ui.core.capabilities import WINDOW
from game.ui.core.colours import DisplaySettings, get_named_colour, split_rgb
from game.ui.core.frame import Frame
from game.ui.core.input import (
    App,
    InputEvent,
    Key,
    Mouse,
    Paste,
    Resize,
    SettingChange,
    convert_character_to_key,
)
from game.ui.core.settings import SETTING_RANGES

# The first size that fits the desktop is used. Each includes a margin around the cell grid.
_INITIAL_WINDOW_SIZES = (
    (3612, 1884),
    (2709, 1413),
    (1806, 974),
    (1294, 782),
    (1294, 686),
    (966, 590),
)
_AUTO_ZOOM_MIN_GRID_SIZE = (80, 24)  # automatic zoom is the largest that leaves this many cells
_MIN_GRID_SIZE = (40, 12)
_MAX_WAIT_SECONDS = 0.5  # Python cannot handle a signal while SDL waits
_POINTER_STEP = 2  # font pixels; smaller movements are not reported
_INVISIBLE_FLAGS = 0x4 | 0x8 | 0x40  # SDL_WINDOW_OCCLUDED, _HIDDEN and _MINIMIZED
_CLICK_DEBOUNCE_SECONDS = 0.03
_BUTTONS: dict[int, Literal["click", "right_click"]] = {
    MouseButton.LEFT: "click",
    MouseButton.RIGHT: "right_click",
}
_ZOOM_KEYS = {"ctrl++": 1, "ctrl+=": 1, "ctrl+-": -1}


def run_in_window(app: App) -> None:
    """Run `app` until it finishes, the window is closed, or a signal requests exit."""
    try:
        backend = SdlBackend()
    except BackendUnavailableError:
        app.close()
        raise
    with close_on_signals(app, backend):
        MainLoop(app, backend, infers_key_repeat=False).run()


class SdlBackend:
    """The `Backend` for an SDL window."""

    def __init__(self) -> None:
        self.is_close_requested = False
        flags = tcod.sdl.video.WindowFlags
        lib.SDL_SetLogPriorities(lib.SDL_LOG_PRIORITY_CRITICAL)
        lib.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")  # the main loop handles them
        lib.SDL_SetHint(b"SDL_VIDEO_ALLOW_SCREENSAVER", b"1")
        lib.SDL_SetHint(b"SDL_MAC_PRESS_AND_HOLD", b"0")  # key repeat instead of the accent popup
        try:
            tcod.sdl.sys.init(tcod.sdl.sys.Subsystem.VIDEO)
            self.window = tcod.sdl.video.new_window(
                *_choose_initial_size(),
                title="Undervault",
                flags=flags.RESIZABLE | flags.ALLOW_HIGHDPI,
            )
            self.renderer = tcod.sdl.render.new_renderer(self.window, vsync=False)
        except RuntimeError as error:
            raise BackendUnavailableError(
                f"no display for a window ({error}); try without --window"
            ) from None
        self.window.min_size = _MIN_GRID_SIZE[0] * GLYPH_WIDTH, _MIN_GRID_SIZE[1] * TILE_SIZE
        self.window.set_icon(scale_image(load_sheet().sprites["item/amulet_of_yendor"], 4))
        self._is_text_input_active = False
        self._update_text_input()
        self.renderer.draw_color = (*split_rgb(get_named_colour("black").rgb), 255)
        self._display_settings = DisplaySettings()
        self._zoom = 0  # as chosen by the settings or by keys; 0 is automatic
        self._pointer = Mouse("move", -1, -1)
        self._last_click_time = -math.inf
        self._should_ignore_text = False
        self._is_key_repeating = False  # of the last key-down event; text events have no such flag
        self._presenter = Presenter(self.renderer)

    def read_events(self, timeout: float | None) -> list[InputEvent]:
        """Return pending events. While waiting for one, present animation frames."""
        self._update_text_input()
        seconds = _MAX_WAIT_SECONDS if timeout is None else min(timeout, _MAX_WAIT_SECONDS)
        is_animating = timeout != 0 and not self.window.flags & _INVISIBLE_FLAGS
        if is_animating:
            seconds = min(seconds, max(self._presenter.next_frame_time - monotonic(), 0))
        sdl_events = tcod.event.wait(math.ceil(seconds * 1000) / 1000)
        events = [event for sdl_event in sdl_events for event in self._translate_event(sdl_event)]
        if is_animating and not events and monotonic() >= self._presenter.next_frame_time:
            self._presenter.present_frame()
        return events

    def create_frame(self, display_settings: DisplaySettings) -> Frame:
        if display_settings.zoom != self._display_settings.zoom:
            self._zoom = display_settings.zoom
        if display_settings.full_screen != self._display_settings.full_screen:
            self.window.fullscreen = display_settings.full_screen
        self._display_settings = display_settings
        zoom, grid_size, _ = self._compute_layout()
        frame = Frame(*grid_size, display_settings._replace(ascii=False), WINDOW)
        frame.text_zoom = zoom
        return frame

    def display_frame(self, frame: Frame) -> None:
        self._presenter.load_frame(frame, self._compute_layout()[2])
        self._presenter.present_frame()

    def _update_text_input(self) -> None:
        """Disable text input under a non-Latin layout, where a dead key consumes two presses."""
        should_be_active = not is_non_latin_layout()
        if should_be_active and not self._is_text_input_active:
            self.window.start_text_input(autocorrect=False)
        elif self._is_text_input_active and not should_be_active:
            self.window.stop_text_input()
        self._is_text_input_active = should_be_active

    def _compute_layout(self) -> tuple[int, tuple[int, int], tuple[int, int]]:
        """Return the zoom, the grid size in cells, and the centring margin in physical pixels."""
        width, height = self.renderer.output_size
        columns, rows = _MIN_GRID_SIZE if self._zoom else _AUTO_ZOOM_MIN_GRID_SIZE
        max_zoom = max(1, min(width // (columns * GLYPH_WIDTH), height // (rows * TILE_SIZE)))
        zoom = max(1, min(self._zoom or max_zoom, max_zoom))
        (columns, left), (rows, top) = (
            divmod(width, GLYPH_WIDTH * zoom),
            divmod(height, TILE_SIZE * zoom),
        )
        return zoom, (max(columns, 1), max(rows, 1)), (left // 2, top // 2)

    def _translate_event(self, sdl_event: tcod.event.Event) -> list[InputEvent]:
        match sdl_event:
            case tcod.event.Quit():
                self.is_close_requested = True
            case tcod.event.KeyDown():
                key = translate_key_press(sdl_event.scancode, sdl_event.sym, sdl_event.mod)
                self._should_ignore_text = key is not None  # Alt and a letter also types the letter
                self._is_key_repeating = sdl_event.repeat
                return self._handle_key(Key(key.name, sdl_event.repeat)) if key else []
            case tcod.event.TextInput() if not self._should_ignore_text:
                return [
                    Key(convert_character_to_key(character).name, self._is_key_repeating)
                    for character in sdl_event.text
                ]
            case tcod.event.MouseMotion() if self._display_settings.mouse:
                previous_pointer = self._pointer
                self._pointer = self._create_mouse_event("move", sdl_event.position)
                return [self._pointer] if self._pointer != previous_pointer else []
            case tcod.event.MouseButtonDown() if self._display_settings.mouse:
                return self._translate_click(sdl_event)
            case tcod.event.MouseWheel() if sdl_event.y and self._display_settings.mouse:
                return [
                    self._pointer._replace(action="wheel_up" if sdl_event.y > 0 else "wheel_down")
                ]
            case tcod.event.WindowEvent(type="PixelSizeChanged" | "WindowExposed"):
                return [Resize(*self._compute_layout()[1])]
        return []

    def _translate_click(self, sdl_event: tcod.event.MouseButtonDown) -> list[InputEvent]:
        """Debounce clicks: under some X11 window managers SDL reports each one twice."""
        previous_click_time, self._last_click_time = self._last_click_time, monotonic()
        if (
            sdl_event.button not in _BUTTONS
            or self._last_click_time - previous_click_time < _CLICK_DEBOUNCE_SECONDS
        ):
            return []
        return [self._create_mouse_event(_BUTTONS[sdl_event.button], sdl_event.position)]

    def _handle_key(self, key: Key) -> list[InputEvent]:
        """Handle the zoom, full-screen and paste shortcuts; pass any other `key` through."""
        if key.name in (*_ZOOM_KEYS, "ctrl+0"):
            zoom = self._compute_layout()[0] + _ZOOM_KEYS.get(key.name, 0)
            self._zoom = (
                0 if key.name == "ctrl+0" else min(max(zoom, 1), SETTING_RANGES["zoom"][-1])
            )
            return [SettingChange("zoom", self._zoom), Resize(*self._compute_layout()[1])]
        if key.name in ("f11", "alt+enter"):
            return [SettingChange("full_screen", not self._display_settings.full_screen)]
        if key.name == "ctrl+v":
            text = ffi.gc(lib.SDL_GetClipboardText(), lib.SDL_free)
            return [Paste(ffi.string(text).decode(errors="replace"))]
        return [key]

    def _create_mouse_event(
        self, action: Literal["move", "click", "right_click"], position: tuple[float, float]
    ) -> Mouse:
        """Return an event at the centre of the square of `_POINTER_STEP` around `position`."""
        zoom, _, (left, top) = self._compute_layout()
        x, y = self.renderer.coordinates_from_window(position)
        (column, x_fraction), (row, y_fraction) = (
            divmod((offset // (_POINTER_STEP * zoom) + 0.5) * _POINTER_STEP / cell_size, 1)
            for offset, cell_size in ((x - left, GLYPH_WIDTH), (y - top, TILE_SIZE))
        )
        return Mouse(action, int(column), int(row), (x_fraction, y_fraction))


def _choose_initial_size() -> tuple[int, int]:
    desktop = ffi.new("SDL_Rect*")
    lib.SDL_GetDisplayUsableBounds(lib.SDL_GetPrimaryDisplay(), desktop)
    fitting_sizes = (
        size for size in _INITIAL_WINDOW_SIZES if size[0] <= desktop.w and size[1] < desktop.h
    )
    return next(fitting_sizes, _INITIAL_WINDOW_SIZES[-1])
