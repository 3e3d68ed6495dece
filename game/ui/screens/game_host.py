"""The interface that the game screen requires of the application."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from game.ui.core.screen import ScreenStack

if TYPE_CHECKING:
    from game.debug.console import Console
    from game.storage.save_directory import SaveDirectory
    from game.storage.session import Session


class GameHost(ScreenStack, ABC):
    """Screen stack that can also start a run, open a console and return to the title screen."""

    save_directory: "SaveDirectory | None"
    is_scripted: bool  # scripted input disables the "more" prompt

    @abstractmethod
    def show_title(self) -> None:
        """Replace all screens with the title screen; exit if `save_directory` is None."""

    @abstractmethod
    def start_game(self, session: "Session") -> None:
        """Replace all screens with the game screen for `session`."""

    @abstractmethod
    def create_console(self, session: "Session") -> "Console":
        """Return a debug console for `session`."""
