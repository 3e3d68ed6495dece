"""Confirmation prompt, text input and filterable menu."""

from collections.abc import Callable, Sequence

from game.core.errors import UserError
from game.ui.core.frame import Area, Frame, measure_text_width
from game.ui.core.input import Key, Mouse
from game.ui.core.screen import Screen
from game.ui.widgets.buttons import KeyLabel
from game.ui.widgets.menu import Menu, MenuEntry
from game.ui.widgets.text import (
    KEY_COLOUR,
    PANEL_COLOUR,
    Line,
    Text,
    clamp_panel_width,
    draw_line,
    draw_panel,
    draw_row,
    format_key_hints,
    to_plain_text,
    wrap_paragraphs,
    wrap_text,
)

DIALOG_WIDTH = 56
_UPPERCASE_REQUIRED_TEXT = " Only a capital Y will do."


class ConfirmPrompt(Screen):
    """Yes/no prompt drawn over the message rows, so that the map stays visible.

    `y` is also a movement key. Buffered keys are therefore discarded when the prompt opens (see
    `ScreenStack.danger_alert`), and the caller passes another `confirm_key` if `y` opened the
    prompt and may be auto-repeating. Any other key declines and is forwarded to the screen below,
    so that an accidental bump does not block input.
    """

    def __init__(
        self,
        question: str,
        on_confirm: Callable[[], object],
        confirm_key: str = "y",
        details: Sequence[Text] = (),
    ) -> None:
        """`details` are paragraphs about the subject of `question`, such as an item for sale."""
        self.question, self.on_confirm, self.confirm_key = question, on_confirm, confirm_key
        self.details = details

    def draw(self, frame: Frame) -> None:
        question = [
            (self.question, "yellow"),
            (" ", "grey"),
            (KeyLabel(f"({self.confirm_key}/n)"), KEY_COLOUR),
        ]
        answers = format_key_hints((self.confirm_key, "yes"), ("n", "no"))
        if self.details or frame.capabilities.map_layer:
            self._draw_dialog(frame, question, answers)
        else:
            lines = wrap_text(question, frame.width - 1)
            for row, line in enumerate(lines):
                frame.cursor = draw_row(frame, row, line), row
            draw_row(frame, len(lines), answers)
        frame.cursor_visible = not frame.capabilities.map_layer

    def _draw_dialog(self, frame: Frame, question: Line, answers: Line) -> None:
        """Draw a panel, clear of the player at the centre of the map if there is room."""
        width = clamp_panel_width(frame, DIALOG_WIDTH)
        bottom = frame.height - 2 * (not frame.capabilities.map_layer)  # spares the status rows
        lines = wrap_text(question, width - 1)
        details = wrap_paragraphs(self.details, width)[: max(bottom - len(lines) - 4, 0)]
        lines = [*details, *[()] * bool(details), *lines]
        height = len(lines) + 3
        x, y = (frame.width - width) // 2, min(frame.height // 2 + 2, bottom - height)
        frame.draw_box(Area(x - 2, y, width + 4, height), colour="gold", background=PANEL_COLOUR)
        for row, line in enumerate(lines, y + 1):
            frame.cursor = draw_line(frame, x, row, line, width, PANEL_COLOUR), row
        draw_line(frame, x, y + height - 2, answers, width, PANEL_COLOUR)

    def handle_key(self, key: Key) -> None:
        if key.name in (self.confirm_key, "Y"):
            self.close()
            self.on_confirm()
        elif key.name in ("n", "N", "enter", "space"):
            self.on_cancel()
        elif key.name == "y":
            self.question = (
                self.question.removesuffix(_UPPERCASE_REQUIRED_TEXT) + _UPPERCASE_REQUIRED_TEXT
            )
        else:
            self.on_cancel()
            self.stack.top.handle_key(key)

    def handle_mouse(self, mouse: Mouse) -> None:
        if mouse.action in ("click", "right_click"):
            self.on_cancel()


class LineEditor:
    """Single-line text buffer with readline-style editing keys.

    >>> editor = LineEditor("spawn rat")
    >>> for name in ("ctrl+w", "b", "t", "left", "a"):
    ...     _ = editor.handle_key(Key(name))
    >>> editor.text
    'spawn bat'
    """

    def __init__(self, text: str = "", max_length: int = 400) -> None:
        self.max_length = max_length
        self.set_text(text)

    def set_text(self, text: str) -> None:
        self.text, self.cursor_index = text, len(text)

    def insert_text(self, text: str) -> None:
        text = "".join(" " if c.isspace() else c for c in text if c.isspace() or c.isprintable())
        self._replace_range(
            self.cursor_index, self.cursor_index, text[: max(self.max_length - len(self.text), 0)]
        )

    def handle_key(self, key: Key) -> bool:
        """Apply `key` to the text; return whether it is an editing key."""
        match key.name:
            case _ if key.text:
                self.insert_text(key.text)
            case "backspace":
                self._replace_range(max(self.cursor_index - 1, 0), self.cursor_index)
            case "delete":
                self._replace_range(self.cursor_index, self.cursor_index + 1)
            case "ctrl+u":
                self._replace_range(0, self.cursor_index)
            case "ctrl+k":
                self._replace_range(self.cursor_index, len(self.text))
            case "ctrl+w":
                self._replace_range(
                    self.text[: self.cursor_index].rstrip().rfind(" ") + 1, self.cursor_index
                )
            case "left" | "right":
                self.cursor_index = max(
                    0, min(self.cursor_index + (key.name == "right") * 2 - 1, len(self.text))
                )
            case "home" | "ctrl+a":
                self.cursor_index = 0
            case "end" | "ctrl+e":
                self.cursor_index = len(self.text)
            case _:
                return False
        return True

    def draw(
        self, frame: Frame, x: int, y: int, width: int, background: str = PANEL_COLOUR
    ) -> None:
        first_index = max(self.cursor_index - width, 0)
        while (
            first_index < self.cursor_index
            and measure_text_width(self.text[first_index : self.cursor_index]) >= width
        ):
            first_index += 1
        frame.draw_text(x, y, self.text[first_index:], "white", background, width=width)
        frame.cursor = x + measure_text_width(self.text[first_index : self.cursor_index]), y
        frame.cursor_visible = True

    def _replace_range(self, start: int, end: int, text: str = "") -> None:
        self.text, self.cursor_index = self.text[:start] + text + self.text[end:], start + len(text)


class TextPrompt(Screen):
    """Text input dialog. If `on_submit` raises `UserError`, it stays open and shows the error."""

    def __init__(self, title: str, on_submit: Callable[[str], object], default: str = "") -> None:
        self.title, self.on_submit, self.default = title, on_submit, default
        self.editor = LineEditor(max_length=80)
        self.error_message = ""

    def draw(self, frame: Frame) -> None:
        error_lines = (
            wrap_text([(self.error_message, "red")], clamp_panel_width(frame, 52))
            if self.error_message
            else []
        )
        footer = format_key_hints(("Enter", "accept"), ("Esc", "cancel"))
        area = draw_panel(frame, 52, 1 + len(error_lines), self.title, footer)
        if not self.editor.text:
            frame.draw_text(area.x, area.y, self.default, "dark", PANEL_COLOUR, width=area.width)
        self.editor.draw(frame, area.x, area.y, area.width)
        for row, line in enumerate(error_lines[: area.height - 1], 1):
            draw_line(frame, area.x, area.y + row, line, area.width, PANEL_COLOUR)

    def handle_key(self, key: Key) -> None:
        if key.name != "enter":
            self.editor.handle_key(key)
        elif answer := self.editor.text.strip() or self.default:
            self.close()
            try:
                self.on_submit(answer)
            except UserError as error:
                self.error_message = str(error)
                self.stack.push(self)

    def handle_paste(self, text: str) -> None:
        self.editor.insert_text(text)


class FilterMenu(Menu):
    """Menu filtered by typed text: an entry matches if its label or `tags` contain every word."""

    MAX_VISIBLE_ROWS = 13

    def __init__(self, title: str, entries: Sequence[MenuEntry]) -> None:
        super().__init__(title, entries)
        self._all_entries = entries
        self._search_texts = [
            f"{to_plain_text(entry.label)} {entry.tags}".casefold() for entry in entries
        ]
        self.editor = LineEditor(max_length=40)

    def draw(self, frame: Frame) -> None:
        list_height = min(len(self._all_entries), self.MAX_VISIBLE_ROWS)
        has_details = any(entry.detail for entry in self._all_entries)
        detail_height = (self.detail_rows + 1) * (
            has_details and frame.height > list_height + self.detail_rows + 3
        )
        area = draw_panel(frame, 70, 1 + list_height + detail_height, self.title, self.footer)
        self.draw_entries(
            frame, Area(area.x, area.y + 1, area.width, area.height - 1 - detail_height)
        )
        if detail_height and self.entries:
            self.draw_detail(
                frame, Area(area.x, area.y + 1 + list_height, area.width, detail_height)
            )
        if not self.entries:
            frame.draw_text(
                area.x, area.y + 1, "Nothing matches.", "grey", PANEL_COLOUR, width=area.width
            )
        x = frame.draw_text(area.x, area.y, "Name: ", KEY_COLOUR, PANEL_COLOUR)
        self.editor.draw(frame, x, area.y, area.width - (x - area.x))

    def handle_key(self, key: Key) -> None:
        if self.editor.handle_key(key):
            self._apply_filter()
        else:
            super().handle_key(key)

    def handle_paste(self, text: str) -> None:
        self.editor.insert_text(text)
        self._apply_filter()

    def _apply_filter(self) -> None:
        words = self.editor.text.casefold().split()
        pairs = zip(self._all_entries, self._search_texts, strict=True)
        self.set_entries([entry for entry, text in pairs if all(word in text for word in words)])
