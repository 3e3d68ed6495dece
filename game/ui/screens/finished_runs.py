"""The list of finished runs, to watch or read."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from game.core.errors import UserError
from game.ui.core.screen import Screen
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.pager import Pager

if TYPE_CHECKING:
    from game.storage.save_directory import SaveDirectory
    from game.storage.save_summary import SaveSummary


class FinishedRunsMenu(Menu):
    def __init__(self, directory: "SaveDirectory", summaries: "list[SaveSummary]") -> None:
        self._directory = directory
        entries = [
            MenuEntry(
                [
                    (f"{run.name}, level {run.level} {run.role}: ", "white"),
                    (f"{run.cause} on {run.place}", "gold" if run.outcome == "won" else "grey"),
                ],
                partial(self._show_run_menu, run.name),
            )
            for run in summaries
        ]
        super().__init__("Finished runs", assign_hotkeys(entries), keep_open=True)

    def _show_run_menu(self, name: str) -> None:
        entries = [
            MenuEntry(
                "Watch the replay", partial(self._open_screen, self._create_viewer, name), "w"
            ),
            MenuEntry(
                "Read the morgue file", partial(self._open_screen, self._create_pager, name), "r"
            ),
        ]
        self.stack.push(Menu(name, entries))

    def _open_screen(self, create_screen: Callable[[str], Screen], name: str) -> None:
        try:
            self.stack.push(create_screen(name))
        except UserError as error:
            self.stack.push(Pager("That did not work", [str(error)]))

    def _create_viewer(self, name: str) -> Screen:
        from game.ui.screens.replay import ReplayViewer  # deferred: it imports the game logic

        return ReplayViewer(self._directory.open_playback(name))

    def _create_pager(self, name: str) -> Screen:
        return Pager(name, self._directory.read_morgue(name).splitlines())
