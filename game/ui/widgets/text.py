"""Styled text: spans, word wrapping and panels."""

import re
from collections.abc import Iterable, Sequence

from game.ui.core.frame import Area, Button, Frame, measure_text_width
from game.ui.core.icons import draw_icons
from game.ui.widgets.buttons import KeyDescription, KeyLabel, add_key_buttons

Span = tuple[str, str]  # (text, colour name)
Line = Sequence[Span]
Text = str | Line  # a plain string is drawn in grey

PANEL_COLOUR = "panel"
KEY_COLOUR = "gold"
HEADING_COLOUR = "cyan"
MAX_CLEARED_MARGIN = 4  # margins of up to this many columns are too narrow to read and are cleared


def to_spans(text: Text, colour: str = "grey") -> Line:
    return [(text, colour)] if isinstance(text, str) else text


def to_plain_text(text: Text) -> str:
    return text if isinstance(text, str) else "".join([part for part, _ in text])


def format_heading(text: Text) -> Line:
    return to_spans(text, HEADING_COLOUR)


def format_section(title: Text, rows: Sequence[Text]) -> list[Text]:
    """Return a blank line, the heading `title` and `rows`; return [] if `rows` is empty."""
    return ["", format_heading(title), *rows] if rows else []


def format_key_hints(*hints: tuple[str, str]) -> list[Span]:
    """Format `(key label, description)` pairs as one line. `draw_line` makes each a button.

    >>> to_plain_text(format_key_hints(("g", "pick up"), ("?", "help")))
    'g pick up  ? help'
    """
    line = [
        span
        for key, description in hints
        for span in (
            ("  ", "grey"),
            (KeyLabel(key), KEY_COLOUR),
            (KeyDescription(f" {description}"), "grey"),
        )
    ]
    return line[1:]


def truncate_key_hints(line: Line, width: int) -> Line:
    """Drop trailing hints from `line` until it fits `width`; the first hint is always kept.

    `line` must end with the output of `format_key_hints`.

    >>> to_plain_text(truncate_key_hints(format_key_hints(("g", "pick up"), ("?", "help")), 12))
    'g pick up'
    """
    while len(line) > 4 and line[-3][0] == "  " and measure_text_width(to_plain_text(line)) > width:
        line = line[:-3]
    return line


def insert_blank_lines(paragraphs: Iterable[Text]) -> list[Text]:
    """Return `paragraphs` separated by blank lines."""
    return [text for paragraph in paragraphs for text in ("", paragraph)][1:]


def wrap_text(text: Text, width: int) -> list[Line]:
    """Wrap `text` at spaces to `width` cells, repeating the first line's indent.

    A word longer than a line is split. A `KeyLabel` stays whole, with its punctuation.

    >>> sample = [("The rat ", "grey"), ("bites you.", "red")]
    >>> [to_plain_text(line) for line in wrap_text(sample, 14)]
    ['The rat bites', 'you.']
    """
    plain_text = to_plain_text(text)
    if measure_text_width(plain_text) <= width:
        return [to_spans(text)]
    indent = min(len(plain_text) - len(plain_text.lstrip(" ")), width // 2)
    lines: list[list[Span]] = [[]]
    used_width = 0
    for word in _split_words(to_spans(text), max(width - indent, 1)):
        plain_word = to_plain_text(word)
        if (
            used_width
            and plain_word.strip()
            and used_width + measure_text_width(plain_word) > width
        ):
            if type(lines[-1][-1][0]) is not KeyLabel:
                lines[-1][-1] = (lines[-1][-1][0].rstrip(), lines[-1][-1][1])
            lines.append([])
            used_width = 0
            if type(word[0][0]) is KeyLabel:
                word.insert(0, ("", "grey"))
            word[0] = " " * indent + word[0][0].lstrip(), word[0][1]
        line = lines[-1]
        for part, colour in word:
            is_merged = line and line[-1][1] == colour and not _has_key(line[-1][0], part)
            line.append((line.pop()[0] + part if is_merged else part, colour))
            used_width += measure_text_width(part)
    return list(lines)


def _split_words(spans: Line, max_length: int) -> list[list[Span]]:
    """Split `spans` before spaces and between colours, except beside a `KeyLabel`."""
    words: list[list[Span]] = []
    for text, colour in spans:
        for part in [text] if _has_key(text) else re.findall(rf" *[^ ]{{1,{max_length}}}| +", text):
            if words and not part.startswith(" ") and _has_key(words[-1][-1][0], part):
                words[-1].append((part, colour))
            else:
                words.append([(part, colour)])
    return words


def _has_key(*parts: str) -> bool:
    return KeyLabel in map(type, parts)


def join_lines(lines: Iterable[Line]) -> Line:
    """Join `lines` with spaces; the inverse of `wrap_text`."""
    return [span for line in lines for span in ((" ", "grey"), *line)][1:]


def wrap_paragraphs(paragraphs: Iterable[Text], width: int) -> list[Line]:
    return [line for paragraph in paragraphs for line in wrap_text(paragraph, width)]


def draw_line(
    frame: Frame, x: int, y: int, text: Text, width: int, background: str = "black"
) -> int:
    """Draw `text` with its icons and buttons, clipped to `width` cells; return the next column."""
    spans = to_spans(text)
    end_x = frame.draw_spans(x, y, spans, width, background)
    if any(type(part) is KeyLabel for part, _ in spans):
        add_key_buttons(frame, x, y, spans, end_x)
    if frame.capabilities.sprites:
        draw_icons(frame, x, y, spans, end_x)
    return end_x


def draw_row(frame: Frame, y: int, text: Text, background: str = "black") -> int:
    """Clear row `y` and draw `text` on it; return the next column."""
    frame.fill_area(Area(0, y, frame.width, 1), background=background)
    return draw_line(frame, 0, y, text, frame.width, background)


def clamp_panel_width(frame: Frame, requested_width: int) -> int:
    """Return `requested_width`, limited to the widest panel interior that fits `frame`."""
    return min(requested_width, frame.width - 4)


def draw_panel(frame: Frame, width: int, height: int, title: str, footer: Text = "") -> Area:
    """Draw a centred box with a `width` by `height` interior, clamped to `frame`.

    Return the interior area.
    """
    width = clamp_panel_width(frame, width)
    height = min(height, frame.height - 2)
    x, y = (frame.width - width) // 2, (frame.height - height) // 2
    for panel in frame.panels:  # stay below the panels along the top, if there is room
        is_covered = panel.y == 0 and panel.overlaps_area(Area(x - 2, y - 1, width + 4, height + 2))
        if is_covered and panel.height + height + 2 <= frame.height:
            y = panel.height + 1
    if x - 2 <= MAX_CLEARED_MARGIN:
        frame.erase_area(Area(0, y - 1, frame.width, height + 2))
    frame.dialog_area = Area(x - 2, y - 1, width + 4, height + 2)
    frame.draw_box(frame.dialog_area, title, background=PANEL_COLOUR)
    if footer:
        key_hints = truncate_key_hints(to_spans(footer), width - 1)
        draw_line(
            frame, x, y + height, [(" ", "grey"), *key_hints, (" ", "grey")], width, PANEL_COLOUR
        )
    return Area(x, y, width, height)


def draw_scroll_arrows(frame: Frame, area: Area, more_above: bool, more_below: bool) -> None:
    """Draw arrows on the right border of `area` for each direction that can be scrolled."""
    x, bottom_y = area.x + area.width + 1, area.y + area.height - 1
    for is_visible, y, arrow, key in (
        (more_above, area.y, "^", "page_up"),
        (more_below, bottom_y, "v", "page_down"),
    ):
        if is_visible:
            frame.draw_text(x, y, arrow, KEY_COLOUR, PANEL_COLOUR, bold=True)
            frame.buttons.append(Button(Area(x - 1, y, 2, 1), key))
