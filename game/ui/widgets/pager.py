"""Scrollable text panel."""

from collections.abc import Callable, Mapping, Sequence

from game.ui.core.frame import Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.keymap import format_key_label
from game.ui.core.screen import Screen
from game.ui.widgets.portrait import (
    PORTRAIT_COLUMNS,
    PORTRAIT_HEIGHT,
    can_draw_portrait,
    draw_portrait,
)
from game.ui.widgets.text import (
    PANEL_COLOUR,
    Line,
    Text,
    clamp_panel_width,
    draw_line,
    draw_panel,
    draw_scroll_arrows,
    format_key_hints,
    wrap_paragraphs,
)

PagerActions = Mapping[str, tuple[str, Callable[[], object]]]  # key name: (label, callback)
_LINE_SCROLL_OFFSETS = {"up": -1, "k": -1, "8": -1, "down": 1, "j": 1, "2": 1}
_PAGE_SCROLL_OFFSETS = {
    "page_up": -1,
    "9": -1,
    "page_down": 1,
    "3": 1,
    "space": 1,
    "home": -999,
    "end": 999,
}


class Pager(Screen):
    """Scrollable text. Enter closes it, as does Space on the last page.

    A key in `actions` closes it and then calls that action's callback.
    """

    def __init__(
        self,
        title: str,
        paragraphs: Sequence[Text],
        actions: PagerActions | None = None,
        *,
        width: int = 74,
        from_end: bool = False,
        portrait: str = "",
    ) -> None:
        self.title, self.paragraphs, self.width = title, paragraphs, width
        self.actions = actions or {}
        self._portrait = portrait  # name of a sprite to draw beside the text
        self._scroll_offset = 1 << 30 if from_end else 0
        self._wrap_cache: tuple[Sequence[Text], int, list[Line]] = (), 0, []
        self._height = 1
        self._has_more_below = False

    def draw(self, frame: Frame) -> None:
        indent = PORTRAIT_COLUMNS if self._portrait and can_draw_portrait(frame) else 0
        lines = self._get_wrapped_lines(clamp_panel_width(frame, self.width + indent) - indent)
        key_hints = [(format_key_label(key), label) for key, (label, _) in self.actions.items()]
        if len(lines) > frame.height - 2:
            at_end = self._scroll_offset + frame.height - 2 >= len(lines)
            key_hints.append(("Up", "back") if at_end else ("Space", "more"))
        area = draw_panel(
            frame,
            self.width + indent,
            max(len(lines), PORTRAIT_HEIGHT if indent else 0),
            self.title,
            format_key_hints(*key_hints, ("Esc", "close")),
        )
        if indent:
            draw_portrait(frame, area.x, area.y, self._portrait, PANEL_COLOUR, is_flipped=True)
            area = area._replace(x=area.x + indent, width=area.width - indent)
        self._height = area.height
        self._scroll_offset = max(0, min(self._scroll_offset, len(lines) - area.height))
        self._has_more_below = self._scroll_offset + area.height < len(lines)
        for row, line in enumerate(lines[self._scroll_offset : self._scroll_offset + area.height]):
            draw_line(frame, area.x, area.y + row, line, area.width, PANEL_COLOUR)
        draw_scroll_arrows(frame, area, self._scroll_offset > 0, self._has_more_below)
        frame.cursor = area.x, area.y

    def _get_wrapped_lines(self, width: int) -> list[Line]:
        if self._wrap_cache[:2] != (self.paragraphs, width):
            self._wrap_cache = self.paragraphs, width, wrap_paragraphs(self.paragraphs, width)
        return self._wrap_cache[2]

    def handle_key(self, key: Key) -> None:
        name = key.name
        if name in self.actions:
            self.close()
            self.actions[name][1]()
        elif name == "enter" or (name == "space" and not self._has_more_below):
            self.on_cancel()
        else:
            self._scroll_by(
                _LINE_SCROLL_OFFSETS.get(name, 0)
                + _PAGE_SCROLL_OFFSETS.get(name, 0) * max(self._height - 1, 1)
            )

    def handle_mouse(self, mouse: Mouse) -> None:
        if mouse.action == "click":
            self.handle_key(Key("space"))
        elif mouse.action == "right_click":
            self.on_cancel()
        else:
            self._scroll_by({"wheel_up": -3, "wheel_down": 3}.get(mouse.action, 0))

    def _scroll_by(self, line_count: int) -> None:
        self._scroll_offset = max(0, self._scroll_offset + line_count)
