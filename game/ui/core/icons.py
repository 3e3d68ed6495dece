"""Inline icons: a sprite in tile mode, a glyph in text mode."""

from array import array
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, Self

from game.ui.core.colours import TRANSPARENT
from game.ui.core.frame import Frame, measure_text_width

FIRST_ICON_CODE_POINT = 0xF0000  # private-use plane; `Frame` never emits it for text


class IconSprite(NamedTuple):
    sprite: str
    colour: str
    tinted: bool
    glyph: str
    dimmed: bool = False
    # A sprite enlarged by `scale` is drawn as `scale` by `scale` icons; `piece` is (column, row).
    scale: int = 1
    piece: tuple[int, int] = (0, 0)


class Icon(str):
    """Span text holding a glyph, which tile mode replaces with a sprite two cells wide."""

    sprite: str
    tinted: bool

    def __new__(cls, text: str, sprite: str, tinted: bool = False) -> Self:
        icon = super().__new__(cls, text)
        icon.sprite, icon.tinted = sprite, tinted
        return icon


_icon_sprites: list[IconSprite] = []


@cache
def _register_icon_sprite(icon_sprite: IconSprite) -> int:
    """Return the first of the two code points assigned to `icon_sprite`."""
    _icon_sprites.append(icon_sprite)
    return FIRST_ICON_CODE_POINT + 2 * (len(_icon_sprites) - 1)


def get_icon_sprite(code_point: int) -> tuple[IconSprite, int]:
    """Return the sprite for `code_point` and which half it denotes (0 left, 1 right)."""
    index, half = divmod(code_point - FIRST_ICON_CODE_POINT, 2)
    return _icon_sprites[index], half


def draw_icon(
    frame: Frame, x: int, y: int, icon: IconSprite, background: str, scale: int = 1
) -> None:
    """Draw `icon` over `2 * scale` columns and `scale` rows. `frame` must support sprites."""
    for row in range(scale):
        frame.draw_text(x, y + row, "  " * scale, background=background)
        if x >= 0 and x + 2 * scale <= frame.width and 0 <= y + row < frame.height:
            start = (y + row) * frame.width + x
            frame.glyphs[start : start + 2 * scale] = _get_row_code_points(icon, scale, row)


@cache
def _get_row_code_points(icon: IconSprite, scale: int, row: int) -> "array[int]":
    pieces = (icon._replace(scale=scale, piece=(column, row)) for column in range(scale))
    return array("I", [_register_icon_sprite(piece) + half for piece in pieces for half in (0, 1)])


def draw_icons(frame: Frame, x: int, y: int, spans: Iterable[tuple[str, str]], end_x: int) -> None:
    """Replace the `Icon` glyphs of `spans`, already drawn from `x` to `end_x`, with sprite codes.

    Icons are stored as cells, so later drawing overwrites them like any text.
    """
    for text, colour in spans:
        if (
            isinstance(text, Icon)
            and x + 1 < min(end_x, frame.width)
            and frame.area.contains_point(x, y)
        ):
            code_point, cell_index = (
                _register_icon_sprite(IconSprite(text.sprite, colour, text.tinted, text)),
                y * frame.width + x,
            )
            if (
                x
                and frame.glyphs[cell_index - 1] == ord(" ")
                and not frame.cell_styles[cell_index - 1] & TRANSPARENT
            ):
                cell_index -= 1  # preserves the space before the name
            frame.glyphs[cell_index], frame.glyphs[cell_index + 1] = code_point, code_point + 1
        x += measure_text_width(text)
