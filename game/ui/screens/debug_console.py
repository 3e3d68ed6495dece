"""Debug console overlay."""

from collections.abc import Callable
from itertools import takewhile
from typing import TYPE_CHECKING

from game.model.commands import Unscore
from game.storage.session import Session
from game.ui import widgets
from game.ui.core.frame import Area, Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.screen import Screen
from game.ui.screens.game_controller import GameController
from game.ui.widgets.text import (
    KEY_COLOUR,
    PANEL_COLOUR,
    Text,
    draw_line,
    format_key_hints,
    wrap_paragraphs,
)

if TYPE_CHECKING:
    from game.debug.console import Console

MAX_OUTPUT_LINES = 500
_SCROLL_OFFSETS = {"page_up": 5, "page_down": -5, "wheel_up": 3, "wheel_down": -3}


def _find_common_prefix(words: list[str]) -> str:
    """
    >>> _find_common_prefix(["potion_of_haste", "potion_of_healing"]), _find_common_prefix([])
    ('potion_of_h', '')
    """
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))
    return "".join(column[0] for column in columns)


class ConsoleScreen(Screen):
    """Console overlay. One instance is reused, which preserves its output and history."""

    def __init__(self, controller: GameController, console: "Console") -> None:
        self.controller, self.console = controller, console
        self.editor = widgets.prompts.LineEditor()
        self.output: list[Text] = ["Type help for the commands."]
        self.history: list[str] = []
        self._history_offset = 0  # entries from the end of `history`; 0 for a new line
        self._unsubmitted_text = ""
        self._scroll_offset = 0  # lines scrolled up

    def draw(self, frame: Frame) -> None:
        width, row_count = frame.width - 4, max(frame.height // 2 - 3, 4)
        lines = wrap_paragraphs(self.output, width)
        row_count = min(row_count, len(lines))
        self._scroll_offset = max(min(self._scroll_offset, len(lines) - row_count), 0)
        frame.draw_box(Area(0, 0, frame.width, row_count + 3), "Console", background=PANEL_COLOUR)
        for row, line in enumerate(lines[: len(lines) - self._scroll_offset][-row_count:], 1):
            draw_line(frame, 2, row, line, width, PANEL_COLOUR)
        key_hints = format_key_hints(
            (" Tab", "complete"), ("Up", "history"), ("PgUp", "scroll"), ("Esc", "close ")
        )
        draw_line(frame, 2, row_count + 2, key_hints, width, PANEL_COLOUR)
        self.editor.draw(
            frame,
            frame.draw_text(2, row_count + 1, "> ", KEY_COLOUR, PANEL_COLOUR),
            row_count + 1,
            width - 2,
        )

    def handle_key(self, key: Key) -> None:
        if key.name == "enter":
            self._execute_line(self.editor.text.strip())
        elif key.name == "tab":
            self._complete_word()
        elif key.name in ("up", "down"):
            self._step_history(1 if key.name == "up" else -1)
        elif key.name in _SCROLL_OFFSETS:
            self._scroll_offset += _SCROLL_OFFSETS[key.name]
        elif not self.editor.text and self.controller.keymap.get_action(key) == "console":
            self.close()
        else:
            self.editor.handle_key(key)

    def handle_mouse(self, mouse: Mouse) -> None:
        self._scroll_offset += _SCROLL_OFFSETS.get(mouse.action, 0)

    def handle_paste(self, text: str) -> None:
        self.editor.insert_text(text.strip())

    def _append_output(self, lines: list[Text]) -> None:
        self.output, self._scroll_offset = [*self.output, *lines][-MAX_OUTPUT_LINES:], 0

    def _execute_line(self, line: str) -> None:
        self.editor.set_text("")
        self._history_offset = 0
        if not line:
            return
        self.history += [line] * (self.history[-1:] != [line])
        stack, lower_screens = self.stack, self.stack.screens[:-1]
        self.close()  # so that the `keys` and `screen` commands act on the game screen
        reply = self.console.execute_line(line)
        colour = "grey" if reply.ok else "red"
        self._append_output([[(f"> {line}", "white")], *([(text, colour)] for text in reply.lines)])
        if stack.screens == lower_screens:
            stack.push(self)

    def _complete_word(self) -> None:
        text_before_cursor = self.editor.text[: self.editor.cursor_index]
        completions = self.console.get_completions(text_before_cursor)
        preceding_words, space, word = text_before_cursor.rpartition(" ")
        common_prefix = _find_common_prefix(completions) + " " * (len(completions) == 1)
        if len(common_prefix) > len(word):
            self.editor.set_text(preceding_words + space + common_prefix)
        elif completions:
            self._append_output(["  ".join(completions)])

    def _step_history(self, offset: int) -> None:
        if not self._history_offset:
            self._unsubmitted_text = self.editor.text
        self._history_offset = max(0, min(self._history_offset + offset, len(self.history)))
        self.editor.set_text(
            self.history[-self._history_offset] if self._history_offset else self._unsubmitted_text
        )


class ConsoleLauncher:
    """Opens one `ConsoleScreen` for a run, first asking to make a scored run unscored."""

    def __init__(
        self, controller: GameController, create_console: "Callable[[Session], Console]"
    ) -> None:
        self._controller, self._create_console = controller, create_console
        self._screen: ConsoleScreen | None = None

    def open_console(self) -> None:
        controller = self._controller
        if controller.is_game_over:
            return
        if controller.world.run.scored:
            question = "The console makes this run unscored. Open it?"
            controller.stack.push(
                widgets.prompts.ConfirmPrompt(question, self._mark_unscored_and_open_console)
            )
        else:
            self._screen = self._screen or ConsoleScreen(
                controller, self._create_console(controller.session)
            )
            controller.stack.push(self._screen)

    def _mark_unscored_and_open_console(self) -> None:
        if self._controller.send_command(Unscore()):
            self.open_console()
