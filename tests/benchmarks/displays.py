"""Backends without a device: they stop at the encoded output or the composited pixels."""

from functools import partial
from time import monotonic, process_time
from unittest.mock import patch

from game.backends.core import main_loop
from game.backends.raster.layer_compositor import MapCompositor, TextCompositor
from game.backends.terminal.ansi_renderer import AnsiRenderer
from game.backends.terminal.graphics.probe import GraphicsMode
from game.backends.terminal.graphics.renderer import GraphicsRenderer
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL, WINDOW
from game.ui.core.frame import Frame

TERMINAL_SIZE = (80, 24)
WINDOW_SIZE, WINDOW_GRID_SIZE = (1920, 1080), (120, 33)


class Display:
    """A `Backend` for `app` with no input. It requests exit once `app` waits for a key."""

    def __init__(self, app):
        self._app = app

    @property
    def is_close_requested(self):
        return not self._app.is_busy

    def read_events(self, timeout):
        return []

    def render_frames(self):
        """Render one frame, and then those of any automatic action until it ends."""
        with patch.object(main_loop, "monotonic", process_time):  # independent of the load
            main_loop.MainLoop(self._app, self).run()


class TerminalDisplay(Display):
    """A true-colour terminal with the graphics `protocol`, or with "glyphs"."""

    def __init__(self, app, protocol):
        super().__init__(app)
        self._capabilities = TEXT_TERMINAL if protocol == "glyphs" else GRAPHICS_TERMINAL
        self._renderer = create_renderer(protocol)

    def create_frame(self, display_settings):
        settings = display_settings._replace(depth="truecolor")
        return Frame(*TERMINAL_SIZE, settings, self._capabilities)

    def display_frame(self, frame):
        self._renderer.render_frame(frame).encode()


class WindowDisplay(Display):
    """A window, without SDL's scaling and presenting, which a GPU does."""

    def __init__(self, app):
        super().__init__(app)
        self._text_compositor = TextCompositor(*WINDOW_GRID_SIZE)
        self._map_compositor = MapCompositor()

    def create_frame(self, display_settings):
        return Frame(*WINDOW_GRID_SIZE, display_settings, WINDOW)

    def display_frame(self, frame):
        self._text_compositor.draw(frame)
        if layer := frame.map_layer:
            self._map_compositor.render_view(layer, monotonic(), WINDOW_SIZE)


def create_renderer(protocol):
    if protocol == "glyphs":
        return AnsiRenderer("truecolor", ascii_only=False)
    return GraphicsRenderer(GraphicsMode(protocol), "truecolor")


DISPLAY_FACTORIES = {
    "Glyphs": partial(TerminalDisplay, protocol="glyphs"),
    "Sixel": partial(TerminalDisplay, protocol="sixel"),
    "Kitty": partial(TerminalDisplay, protocol="placeholders"),
    "Window": WindowDisplay,
}
