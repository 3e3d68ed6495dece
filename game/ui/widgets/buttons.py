"""Key hints as buttons, and the highlight of the button under the pointer."""

import re
from collections.abc import Iterable
from functools import lru_cache

from game.ui.core.colours import BACKGROUND_MASK, REVERSE_VIDEO, get_cell_style
from game.ui.core.frame import Area, Button, Frame, measure_text_width
from game.ui.core.input import is_key_name

ACTION_PREFIX = "action:"  # marks a `Button.on_click` that names an action instead of a key
_KEY_NAME_BY_LABEL = {"esc": "escape", "pgup": "page_up", "pgdn": "page_down"}


class KeyLabel(str):
    """Span text with one or more key labels. Drawing it makes each label a button."""

    key_name = ""  # if set, the whole text is one button for this key


def create_key_button(text: str, key_name: str) -> KeyLabel:
    """Return span text that presses the key `key_name` when clicked."""
    label = KeyLabel(text)
    label.key_name = key_name
    return label


def create_action_button(text: str, action: str) -> KeyLabel:
    """Return span text that closes all panels and performs `action` when clicked."""
    return create_key_button(text, ACTION_PREFIX + action)


class KeyDescription(str):
    """Span text after a `KeyLabel`. It extends the button of the last label."""


@lru_cache(maxsize=256)
def parse_key_label(label: str) -> tuple[tuple[int, int, str], ...]:
    """Return `(offset, width, key name)` for each key that `label` names.

    >>> parse_key_label("Ctrl-F"), parse_key_label("Page Up"), parse_key_label("(unbound)")
    (((0, 6, 'ctrl+f'),), ((0, 7, 'page_up'),), ())
    >>> parse_key_label("Enter or F")
    ((0, 5, 'enter'), (9, 1, 'F'))
    >>> parse_key_label("(y/n)")
    ((0, 2, 'y'), (3, 2, 'n'))
    """
    if answers := re.fullmatch(r"\((.)/(.)\)", label):
        return (0, 2, answers[1]), (3, 2, answers[2])
    keys, offset = [], 0
    for word in label.replace("Page ", "Page_").split(" "):
        name = word if len(word) == 1 else word[:-1].lower().replace("-", "+") + word[-1:].lower()
        name = _KEY_NAME_BY_LABEL.get(name, name)
        if is_key_name(name):
            keys.append((offset, len(word), name))
        offset += len(word) + 1
    return tuple(keys)


def add_key_buttons(
    frame: Frame, x: int, y: int, spans: Iterable[tuple[str, str]], end_x: int
) -> None:
    """Add a button for each `KeyLabel` of `spans`, already drawn from `x` to `end_x`."""
    frame.buttons += _create_key_buttons(x, y, tuple(spans), end_x)


@lru_cache(maxsize=64)  # most frames repeat the hints of the previous one
def _create_key_buttons(
    x: int, y: int, spans: tuple[tuple[str, str], ...], end_x: int
) -> list[Button]:
    buttons: list[Button] = []
    has_key = False
    for text, _ in spans:
        if x >= end_x:
            break
        next_x = x + measure_text_width(text)
        if type(text) is KeyLabel:
            keys = ((0, next_x - x, text.key_name),) if text.key_name else parse_key_label(text)
            buttons += [Button(Area(x + dx, y, width, 1), name) for dx, width, name in keys]
            has_key = bool(keys)
        elif has_key and type(text) is KeyDescription:
            area, name = buttons[-1][:2]
            buttons[-1] = Button(Area(area.x, y, min(next_x, end_x) - area.x, 1), name)
        x = next_x
    return buttons


def highlight_area(frame: Frame, area: Area) -> None:
    """Give the cells of `area` the selection background, keeping their text."""
    background = get_cell_style("white", "selected") & (BACKGROUND_MASK | REVERSE_VIDEO)
    for index in frame.list_cell_indexes(area):
        frame.cell_styles[index] = frame.cell_styles[index] & ~BACKGROUND_MASK | background
