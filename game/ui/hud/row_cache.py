"""Retains the cells and buttons of full-width HUD rows between frames."""

from array import array

from msgspec import Struct

from game.ui.core.frame import Button, Frame
from game.ui.widgets.text import Line, draw_line


class _DrawnRow(Struct, frozen=True):
    line: Line
    layout_key: tuple[object, ...]
    glyphs: "array[int]"
    cell_styles: "array[int]"
    buttons: list[Button]
    end_x: int


class RowCache:
    """Lines are compared by identity, because equal spans can differ in their icon or button."""

    def __init__(self) -> None:
        self._rows: dict[int, _DrawnRow] = {}

    def draw_line(self, frame: Frame, y: int, line: Line, width: int) -> int:
        """Draw `line` on the blank row `y`, clipped to `width` cells; return the next column.

        `line` must not be mutated afterwards.
        """
        row, start = self._rows.get(y), y * frame.width
        end = start + frame.width
        layout_key = width, frame.width, frame.display_settings, frame.capabilities
        if row and row.line is line and row.layout_key == layout_key:
            frame.glyphs[start:end], frame.cell_styles[start:end] = row.glyphs, row.cell_styles
            frame.buttons += row.buttons
            return row.end_x
        button_count = len(frame.buttons)
        end_x = draw_line(frame, 0, y, line, width)
        self._rows[y] = _DrawnRow(
            line,
            layout_key,
            frame.glyphs[start:end],
            frame.cell_styles[start:end],
            frame.buttons[button_count:],
            end_x,
        )
        return end_x
