"""Title screen: continue a run, start a run or show the scores."""

import os
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from game.core.errors import UserError
from game.ui.core.frame import Area, Frame, measure_text_width
from game.ui.core.input import Key
from game.ui.screens.finished_runs import FinishedRunsMenu
from game.ui.screens.help import HelpScreen
from game.ui.screens.settings import SettingsMenu
from game.ui.screens.title_banner import (
    FLOATING_LOGO_HEIGHT,
    MOTTO,
    draw_banner,
    draw_floating_logo,
)
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.pager import Pager
from game.ui.widgets.portrait import (
    PORTRAIT_COLUMNS,
    PORTRAIT_HEIGHT,
    PORTRAIT_WIDTH,
    can_draw_portrait,
    draw_portrait,
)
from game.ui.widgets.prompts import TextPrompt
from game.ui.widgets.text import Text, format_heading, to_plain_text

if TYPE_CHECKING:
    from game.model.commands import Command
    from game.storage.save_directory import SaveDirectory
    from game.storage.save_summary import SaveSummary
    from game.storage.session import Session

_LEFT_PORTRAIT, _RIGHT_PORTRAIT = "role/archeologist", "monster/guardian_mummy"
_PORTRAITS_SPAN = 66  # minimum columns from the left edge of one to the right edge of the other
_PORTRAIT_DELAY_SECONDS = 0.1


def get_daily_seed() -> str:
    """Return the seed for the current UTC date, which is the same in every time zone."""
    return time.strftime("daily-%Y-%m-%d", time.gmtime())


def create_score_screen(directory: "SaveDirectory") -> Pager:
    rows: list[Text] = [format_heading(f"{'':3} {'Score':>7}  Hero")]
    for rank, run in enumerate(directory.list_scores(), 1):
        rows += [
            [
                (f"{rank:>3} {run.score:>7}  ", "gold"),
                (f"{run.name}, level {run.level} {run.role}", "white"),
            ],
            f"{'':13}{run.cause} on {run.place}, turn {run.turn}; seed {run.seed}",
        ]
    return Pager("Scores", rows if rows[1:] else ["No run has ended yet."])


class TitleScreen(Menu):
    is_opaque = True

    def __init__(
        self, save_directory: "SaveDirectory", start_game: Callable[["Session"], None]
    ) -> None:
        self.save_directory, self.start_game = save_directory, start_game
        summaries = save_directory.list_summaries()
        save_entries = [
            MenuEntry(
                [(save.name, "white"), (f": {save.problem}", "red")]
                if save.problem
                else f"{save.name}, level {save.level} {save.role}, on {save.place}",
                partial(self._resume_run, save.name),
            )
            for save in sorted(summaries, key=lambda save: bool(save.problem))
            if save.problem or save.outcome == "playing"
        ]
        entries = [
            MenuEntry("New game", partial(self._prompt_role, self._prompt_name), "n"),
            MenuEntry("Today's dungeon", lambda: self._start_seeded_run(get_daily_seed()), "d"),
            MenuEntry("A seed of your own", self._prompt_seed, "e"),
            MenuEntry(
                "Scores",
                lambda: self._call_with_error_dialog(
                    lambda: self.stack.push(create_score_screen(save_directory))
                ),
                "s",
            ),
            MenuEntry("Records", partial(self._call_with_error_dialog, self._show_records), "w"),
            MenuEntry("Settings", lambda: self.stack.push(SettingsMenu(self.stack.settings)), "="),
            MenuEntry("Help", lambda: self.stack.push(HelpScreen(self.stack.keymap)), "?"),
            MenuEntry("Quit", lambda: self.stack.clear(), "q"),
        ]
        if finished_runs := [save for save in summaries if save.outcome != "playing"]:
            show_runs = partial(self._show_finished_runs, finished_runs)
            entries.insert(3, MenuEntry("Finished runs", show_runs, "f"))
        if len(save_entries) > 1:
            saved_runs_entry = MenuEntry(
                "Saved runs",
                lambda: self.stack.push(Menu("Continue", assign_hotkeys(save_entries))),
                "l",
            )
            entries.insert(0, saved_runs_entry)
        if save_entries:
            entries.insert(
                0,
                MenuEntry(
                    f"Continue {to_plain_text(save_entries[0].label)}",
                    save_entries[0].on_select,
                    "c",
                ),
            )
        super().__init__("", entries, keep_open=True)
        self._are_portraits_due = False

    def on_tick(self) -> None:
        self._are_portraits_due = True

    def _draw_portraits(self, frame: Frame, y: int, menu_width: int) -> None:
        """Draw a sprite on each side of a menu of `menu_width` columns that starts at row `y`."""
        x = (frame.width - max(menu_width + 2 * PORTRAIT_COLUMNS, _PORTRAITS_SPAN)) // 2
        y = min(y, frame.height - PORTRAIT_HEIGHT)
        if frame.capabilities.sprites or not can_draw_portrait(frame) or x < 0:
            return
        if not self._are_portraits_due:  # loading sprites would delay the first frame
            frame.request_tick(_PORTRAIT_DELAY_SECONDS)
            return
        draw_portrait(frame, x, y, _LEFT_PORTRAIT, "black", is_flipped=True)
        draw_portrait(frame, frame.width - x - PORTRAIT_WIDTH, y, _RIGHT_PORTRAIT, "black")

    def draw(self, frame: Frame) -> None:
        spare_rows = frame.height - FLOATING_LOGO_HEIGHT - len(self.entries) - 2
        if frame.capabilities.map_layer and spare_rows >= 2 and frame.width > len(MOTTO) + 6:
            self._draw_over_backdrop(frame, spare_rows)
            return
        if self.stack.top is not self:  # a panel would partly cover the banner
            return
        y = draw_banner(frame, rows_below=len(self.entries))
        width = self._measure_menu_width(frame)
        self.draw_entries(
            frame, Area((frame.width - width) // 2, y, width, frame.height - y), "black"
        )
        self._draw_portraits(frame, y, width)

    def _measure_menu_width(self, frame: Frame) -> int:
        label_width = max(measure_text_width(to_plain_text(e.label)) for e in self.entries)
        return min(label_width + 4, frame.width - 2)

    def _draw_over_backdrop(self, frame: Frame, spare_rows: int) -> None:
        from game.ui.render.title_scene import draw_title_backdrop

        margin, width = spare_rows // 6, self._measure_menu_width(frame)
        gap = Area(0, margin + FLOATING_LOGO_HEIGHT, frame.width, spare_rows - 2 * margin)
        draw_title_backdrop(frame, gap)
        if self.stack.top is self:
            draw_floating_logo(frame, margin)
            x, y = (frame.width - width) // 2, gap.y + gap.height
            frame.draw_box(Area(x - 2, y, width + 4, len(self.entries) + 2), background="panel")
            self.draw_entries(frame, Area(x, y + 1, width, len(self.entries)))

    def handle_key(self, key: Key) -> None:
        super().handle_key(Key("q" if key.name in ("S", "Q") else key.name))

    def on_cancel(self) -> None:
        """Ignore Escape, so that an extra key press does not exit the program."""

    def on_idle(self, is_paused: bool) -> None:
        """Preload the game modules and content while the title screen is shown."""
        import_module("game.ui.screens.game")
        import_module("game.content.registry").get_content()

    def _call_with_error_dialog(self, action: Callable[[], object]) -> None:
        try:
            action()
        except UserError as error:
            self.stack.push(Pager("That did not work", [str(error)]))

    def _show_finished_runs(self, summaries: "list[SaveSummary]") -> None:
        self.stack.push(FinishedRunsMenu(self.save_directory, summaries))

    def _resume_run(self, name: str) -> None:
        self._call_with_error_dialog(
            lambda: self.start_game(self.save_directory.open_session(name))
        )

    def _show_records(self) -> None:
        from game.ui.screens.records import create_records_screen

        self.stack.push(create_records_screen(self.save_directory.list_scores()))

    def _prompt_role(self, on_select: Callable[[str, "list[Command]"], None]) -> None:
        from game.ui.screens.role_select import RoleMenu

        self.stack.push(RoleMenu(on_select))

    def _prompt_name(self, role: str, setup: "list[Command]") -> None:
        def start_named_run(name: str) -> None:
            self.start_game(
                self.save_directory.create_session(name, role, os.urandom(4).hex(), True, setup)
            )

        self.stack.push(
            TextPrompt(
                "Your name",
                start_named_run,
                self.save_directory.find_unused_name(role.capitalize()),
            )
        )

    def _prompt_seed(self) -> None:
        self.stack.push(TextPrompt("Seed (any text)", self._start_seeded_run))

    def _start_seeded_run(self, seed: str) -> None:
        def start_with_role(role: str, setup: "list[Command]") -> None:
            stem = (seed if seed == get_daily_seed() else role).capitalize()
            self._call_with_error_dialog(
                lambda: self.start_game(
                    self.save_directory.create_numbered_session(stem, role, seed, True, setup)
                )
            )

        self._prompt_role(start_with_role)
