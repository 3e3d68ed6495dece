"""A small panel beside the thing that it describes."""

from collections.abc import Sequence

from game.ui.core.frame import Area, Frame, measure_text_width
from game.ui.widgets.text import PANEL_COLOUR, Text, draw_line, to_plain_text, wrap_paragraphs

MAX_TOOLTIP_WIDTH, MAX_TOOLTIP_HEIGHT = 44, 10


def draw_tooltip(frame: Frame, anchor: Area, paragraphs: Sequence[Text]) -> None:
    """Draw `paragraphs` above or below `anchor`, whichever has more room."""
    rows_above, rows_below = anchor.y, frame.height - anchor.y - anchor.height
    row_count = min(max(rows_above, rows_below) - 2, MAX_TOOLTIP_HEIGHT)
    lines = wrap_paragraphs(paragraphs, min(MAX_TOOLTIP_WIDTH, frame.width - 4))[:row_count]
    if not lines:
        return
    width = max(measure_text_width(to_plain_text(line)) for line in lines) + 4
    x = max(0, min(anchor.x + (anchor.width - width) // 2, frame.width - width))
    y = anchor.y - len(lines) - 2 if rows_above > rows_below else anchor.y + anchor.height
    frame.draw_box(Area(x, y, width, len(lines) + 2), background=PANEL_COLOUR)
    for row, line in enumerate(lines, y + 1):
        draw_line(frame, x + 2, row, line, width - 4, PANEL_COLOUR)
