"""A UI driver for the views that have sprites."""

from game.ui.core.capabilities import WINDOW
from game.ui.core.frame import Frame
from game.ui.core.input import Mouse
from tests.support.mouse_drivers import MouseDriver
from tests.support.ui_driver import UiDriver


class HudDriver(UiDriver, MouseDriver):
    """Draws every frame with `capabilities`."""

    def __init__(self, game, capabilities=WINDOW, size=(85, 24), **settings):
        super().__init__(game, **settings)
        self.capabilities, (self.width, self.height) = capabilities, size

    @property
    def frame(self):
        return self.render_frame()

    def render_frame(self, tiled=False):
        display_settings = self.app.display_settings._replace(animations=False)
        frame = Frame(self.width, self.height, display_settings, self.capabilities)
        self.app.draw(frame)
        return frame

    def click_cell(self, x, y):
        self.send_events([Mouse("click", x, y)])
