"""Selection list operated by hotkey, arrow keys or mouse."""

from collections.abc import Callable, Sequence
from string import ascii_letters
from typing import NamedTuple

from game.ui.core.frame import Area, Frame, measure_text_width
from game.ui.core.input import Key, Mouse
from game.ui.core.screen import Screen
from game.ui.widgets.portrait import (
    PORTRAIT_COLUMNS,
    PORTRAIT_HEIGHT,
    PORTRAIT_WIDTH,
    can_draw_portrait,
    draw_portrait,
)
from game.ui.widgets.text import (
    KEY_COLOUR,
    PANEL_COLOUR,
    Line,
    Text,
    clamp_panel_width,
    draw_line,
    draw_panel,
    draw_scroll_arrows,
    format_key_hints,
    to_plain_text,
    to_spans,
    wrap_paragraphs,
)

_SELECTION_OFFSETS = {
    "up": -1, "8": -1, "k": -1, "shift+tab": -1, "down": 1, "2": 1, "j": 1, "tab": 1,
    "home": -9999, "end": 9999,
}  # fmt: skip
DETAIL_WIDTH = 70
COLUMN_WIDTH = 38  # a list taller than the screen uses two columns if most labels fit this width
ELLIPSIS = "..."  # replaces the end of a label that is wider than its column
_PAGE_OFFSETS = {"page_up": -1, "page_down": 1}
_COLUMN_OFFSETS = {"left": -1, "4": -1, "right": 1, "6": 1}


class MenuEntry(NamedTuple):
    """One menu row. An entry without `on_select` is a heading."""

    label: Text
    on_select: Callable[[], object] | None = None
    key: str = ""
    detail: Callable[[], Sequence[Text]] | None = None  # shown while the entry is selected
    tags: str = ""  # extra search terms for `FilterMenu`
    portrait: str = ""  # name of a sprite to draw while the entry is selected


def assign_hotkeys(entries: Sequence[MenuEntry], letters: str = ascii_letters) -> list[MenuEntry]:
    """Assign an unused key from `letters` to each selectable entry without one, until
    none remain.
    """
    unused_keys = iter([key for key in letters if all(key != entry.key for entry in entries)])
    return [
        e._replace(key=next(unused_keys, "")) if e.on_select and not e.key else e for e in entries
    ]


class Menu(Screen):
    """Selection list. It closes before calling `on_select`, unless `keep_open` is set."""

    def __init__(
        self,
        title: str,
        entries: Sequence[MenuEntry],
        intro: Sequence[Text] = (),
        *,
        keep_open: bool = False,
        detail_rows: int = 6,
    ) -> None:
        self.title, self.intro, self.keep_open, self.detail_rows = (
            title,
            intro,
            keep_open,
            detail_rows,
        )
        self.footer = format_key_hints(("Enter", "choose"), ("Esc", "cancel"))
        self.portrait = ""  # name of a sprite to draw unless the selected entry has one
        # If True, details are shown only when labels are truncated.
        self.details_repeat_labels = False
        self.fits_details = False  # if True, the panel is no taller than the longest detail needs
        self._scroll_offset, self._column_count = 0, 1
        self._area = Area(0, 0, 0, 0)
        self.set_entries(entries)

    def set_entries(self, entries: Sequence[MenuEntry]) -> None:
        self.entries = entries
        self._selectable_indexes = [index for index, entry in enumerate(entries) if entry.on_select]
        self.selected_index = self._selectable_indexes[0] if self._selectable_indexes else -1

    def select_by_key(self, key: str) -> bool:
        """Select the entry whose hotkey is `key`; return whether one exists."""
        matching_indexes = [
            index for index in self._selectable_indexes if key and self.entries[index].key == key
        ]
        self.selected_index = matching_indexes[0] if matching_indexes else self.selected_index
        return bool(matching_indexes)

    def draw(self, frame: Frame) -> None:
        widths = [measure_text_width(to_plain_text(entry.label)) + 3 for entry in self.entries]
        details_redundant = self.details_repeat_labels and max(widths) <= clamp_panel_width(
            frame, max(widths)
        )
        show_details = any(entry.detail for entry in self.entries) and not details_redundant
        min_width = (
            DETAIL_WIDTH
            if show_details or self.intro
            else max(28, measure_text_width(self.title) + 2)
        )
        available_rows = frame.height - 2
        overflows = len(self.entries) > available_rows - show_details * (self.detail_rows + 1)
        labels_fit_column = (
            sum(width < COLUMN_WIDTH for width in widths) * 4 >= len(widths) * 3
            and not self.details_repeat_labels
        )
        column_count = (
            2
            if overflows
            and labels_fit_column
            and clamp_panel_width(frame, 2 * COLUMN_WIDTH) == 2 * COLUMN_WIDTH
            else 1
        )
        width = clamp_panel_width(
            frame, max([min_width, *widths, 2 * COLUMN_WIDTH * (column_count - 1)])
        )
        row_count = -(-len(self.entries) // column_count)
        portrait = self._get_portrait() if column_count == 1 and can_draw_portrait(frame) else ""
        list_width = width - PORTRAIT_COLUMNS * bool(portrait)
        intro = wrap_paragraphs(self.intro, list_width)[
            : max(available_rows - min(row_count, 4) - 1, 0)
        ]
        intro_height = len(intro) + bool(intro)
        if portrait:
            row_count = max(row_count, PORTRAIT_HEIGHT - intro_height)
        free_rows = available_rows - intro_height - min(row_count, available_rows * 2 // 3)
        detail_height = (
            min(self._count_detail_rows(width) + 1, free_rows)
            if show_details and free_rows > 1
            else 0
        )
        area = draw_panel(
            frame, width, intro_height + row_count + detail_height, self.title, self.footer
        )
        for row, line in enumerate(intro):
            draw_line(frame, area.x, area.y + row, line, width, PANEL_COLOUR)
        list_area = Area(
            area.x, area.y + intro_height, list_width, area.height - intro_height - detail_height
        )
        self.draw_entries(frame, list_area, column_count=column_count)
        if portrait:
            draw_portrait(frame, area.x + width - PORTRAIT_WIDTH, area.y, portrait, PANEL_COLOUR)
        if detail_height:
            self.draw_detail(
                frame, Area(area.x, list_area.y + list_area.height, width, detail_height)
            )

    def _count_detail_rows(self, width: int) -> int:
        if not self.fits_details:
            return self.detail_rows
        details = (entry.detail() for entry in self.entries if entry.detail)
        return min(max(len(wrap_paragraphs(detail, width)) for detail in details), self.detail_rows)

    def _get_portrait(self) -> str:
        has_selection = self.selected_index >= 0
        return (has_selection and self.entries[self.selected_index].portrait) or self.portrait

    def draw_entries(
        self, frame: Frame, area: Area, background: str = PANEL_COLOUR, column_count: int = 1
    ) -> None:
        self._area, self._column_count = area, column_count
        height, visible_count, width = (
            area.height,
            area.height * column_count,
            area.width // column_count,
        )
        # Keep one row above the selection visible, so that its heading is shown.
        first_index = max(
            min(self._scroll_offset, self.selected_index - (column_count == 1)),
            self.selected_index - visible_count + 1,
            0,
        )
        self._scroll_offset = first_index = min(
            first_index, max(len(self.entries) - visible_count, 0)
        )
        frame.cursor = area.x, area.y
        indexes = range(first_index, min(first_index + visible_count, len(self.entries)))
        # Draw the selected entry last, because it may overflow its column.
        for index in sorted(indexes, key=self.selected_index.__eq__):
            entry, (column, row) = self.entries[index], divmod(index - first_index, height)
            key_spans: Line = [(f"{entry.key:1}  ", KEY_COLOUR)] if entry.on_select else []
            line, x, y = (
                [*key_spans, *to_spans(entry.label, "white")],
                area.x + column * width,
                area.y + row,
            )
            if index == self.selected_index:
                highlight_width = min(
                    max(width, measure_text_width(to_plain_text(line))), area.width
                )
                frame.cursor = x, y = min(x, area.x + area.width - highlight_width), y
                frame.fill_area(Area(x, y, highlight_width, 1), background="selected")
                draw_line(frame, x, y, line, highlight_width, "selected")
            else:
                label_width = width - (column_count > 1)
                draw_line(frame, x, y, line, label_width, background)
                if measure_text_width(to_plain_text(line).rstrip()) > label_width > len(ELLIPSIS):
                    ellipsis_x = x + label_width - len(ELLIPSIS)
                    draw_line(frame, ellipsis_x, y, ELLIPSIS, len(ELLIPSIS), background)
        draw_scroll_arrows(
            frame, area, first_index > 0, first_index + visible_count < len(self.entries)
        )

    def draw_detail(self, frame: Frame, area: Area) -> None:
        detail = self.entries[self.selected_index].detail if self.selected_index >= 0 else None
        self.draw_paragraphs(frame, area, detail() if detail else ())

    def draw_paragraphs(self, frame: Frame, area: Area, paragraphs: Sequence[Text]) -> None:
        """Draw a rule along the top of `area`, and as much of `paragraphs` as fits below it."""
        frame.draw_text(area.x, area.y, "─" * area.width, "dark", PANEL_COLOUR)
        lines = wrap_paragraphs(paragraphs, area.width)
        for row, line in enumerate(lines[: area.height - 1], 1):
            draw_line(frame, area.x, area.y + row, line, area.width, PANEL_COLOUR)
        if len(lines) >= area.height:
            frame.draw_text(
                area.x + area.width - 4, area.y + area.height - 1, " ...", "grey", PANEL_COLOUR
            )

    def handle_key(self, key: Key) -> None:
        if self.select_by_key(key.name) or key.name == "enter":
            self._activate_entry(self.selected_index)
        elif key.name in _SELECTION_OFFSETS:
            self._move_selection(_SELECTION_OFFSETS[key.name])
        elif key.name in _PAGE_OFFSETS:
            page_size = max(self._area.height * self._column_count, 2)  # a step of 1 would wrap
            self._move_selection(_PAGE_OFFSETS[key.name] * page_size)
        elif key.name in _COLUMN_OFFSETS and self._column_count > 1:
            self._move_selection(_COLUMN_OFFSETS[key.name] * self._area.height)

    def find_entry_index(self, mouse: Mouse) -> int | None:
        """Return the index of the selectable entry last drawn under `mouse`, or None."""
        area = self._area
        column = (mouse.x - area.x) * self._column_count // max(area.width, 1)
        index = self._scroll_offset + column * area.height + mouse.y - area.y
        is_over_entry = area.contains_point(mouse.x, mouse.y) and index in self._selectable_indexes
        return index if is_over_entry else None

    def handle_mouse(self, mouse: Mouse) -> None:
        index = self.find_entry_index(mouse)
        match mouse.action:
            case "move" if index is not None:
                self.selected_index = index
            case "click" if index is not None:
                self._activate_entry(index)
            case "right_click":
                self.on_cancel()
            case "wheel_up" | "wheel_down":
                self._move_selection(-1 if mouse.action == "wheel_up" else 1)

    def _move_selection(self, offset: int) -> None:
        if self.selected_index < 0 and self._selectable_indexes:
            self.selected_index = self._selectable_indexes[0 if offset > 0 else -1]
        elif count := len(self._selectable_indexes):
            index = self._selectable_indexes.index(self.selected_index) + offset
            index = index % count if abs(offset) == 1 else max(0, min(index, count - 1))
            self.selected_index = self._selectable_indexes[index]

    def _activate_entry(self, index: int) -> None:
        if index >= 0 and (on_select := self.entries[index].on_select):
            self.selected_index = index
            if not self.keep_open:
                self.close()
            on_select()
