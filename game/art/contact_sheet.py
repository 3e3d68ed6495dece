"""Renders enlarged, labelled sprites on a dark background for visual review."""

import textwrap
from pathlib import Path

import numpy as np

from game.art.image_ops import GLYPH_WIDTH, TILE_SIZE, Mask, Pixels, scale_image
from game.art.png import write_png

ZOOM = 4
COLUMN_COUNT = 12
_LABEL_LENGTH = 12
_LABEL_LINES = 2
_CELL_WIDTH = (_LABEL_LENGTH + 1) * GLYPH_WIDTH
_CELL_HEIGHT = TILE_SIZE * (ZOOM + _LABEL_LINES) + 4
_BACKGROUND_COLOUR = (46, 44, 52)
_LABEL_COLOUR = (200, 200, 190)


def write_contact_sheet(path: Path, sprites: dict[str, Pixels], glyphs: dict[str, Mask]) -> None:
    row_count = -(-len(sprites) // COLUMN_COUNT)
    image = np.full(
        (row_count * _CELL_HEIGHT, COLUMN_COUNT * _CELL_WIDTH, 3), _BACKGROUND_COLOUR, np.uint8
    )
    for index, (name, pixels) in enumerate(sprites.items()):
        row, column = divmod(index, COLUMN_COUNT)
        cell = image[row * _CELL_HEIGHT :, column * _CELL_WIDTH :]
        _draw_sprite(cell[4:, (_CELL_WIDTH - TILE_SIZE * ZOOM) // 2 :], pixels)
        _draw_label(cell[4 + TILE_SIZE * ZOOM :, 4:], name.partition("/")[2], glyphs)
    write_png(path, image)


def _draw_sprite(area: Pixels, pixels: Pixels) -> None:
    scaled_pixels = scale_image(pixels, ZOOM)
    opacity = scaled_pixels[..., 3:] / 255
    area[: TILE_SIZE * ZOOM, : TILE_SIZE * ZOOM] = (
        scaled_pixels[..., :3] * opacity + (1 - opacity) * _BACKGROUND_COLOUR
    )


def _draw_label(area: Pixels, label: str, glyphs: dict[str, Mask]) -> None:
    for row, line in enumerate(
        textwrap.wrap(label.replace("_", " "), _LABEL_LENGTH)[:_LABEL_LINES]
    ):
        for column, character in enumerate(line.center(_LABEL_LENGTH)):
            if character in glyphs:
                x, y = column * GLYPH_WIDTH, row * TILE_SIZE
                area[y : y + TILE_SIZE, x : x + GLYPH_WIDTH][glyphs[character]] = _LABEL_COLOUR
