"""Headless UI driver for tests."""

from game.backends.headless import HeadlessDriver
from game.storage.session import Session
from game.ui.app import Application
from game.ui.core.settings import Settings
from game.ui.screens.game import GameScreen


class UiDriver(HeadlessDriver):
    """Drives an `Application` for `game` or `session`, or from the title screen if both
    are None.
    """

    def __init__(self, game=None, session=None, directory=None, **settings):
        super().__init__(Application(Settings(**{"hints": False} | settings), directory))
        if game or session:
            self.app.start_game(session or Session.create_unsaved(game))
        else:
            self.app.show_title()

    @property
    def is_on_game_screen(self):
        return isinstance(self.app.top, GameScreen)

    def read_screen_text(self, keys=""):
        """Type `keys` and return the screen text."""
        self.send_keys(keys)
        return "\n".join(self.render_lines())

    def read_unwrapped_text(self, keys=""):
        """Type `keys` and return the screen text without side borders, with whitespace
        collapsed.
        """
        return " ".join(self.read_screen_text(keys).replace("│", " ").split())

    def get_screen_cell(self, position):
        """Return the screen coordinates of the map cell `position`."""
        self.render_frame()
        return self.app.screens[0].controller.layout.map_renderer.map_to_screen(position)
