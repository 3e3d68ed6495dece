"""Sprites made of text in the small font: `label/TEXT` floats, and `tag/TEXT` is a price tag."""

import numpy as np

from game.art.image_ops import OUTLINE_COLOUR, TILE_SIZE, Pixels, add_outline
from game.art.sprite_sheet import load_sheet

LABEL_FAMILIES = ("label", "tag")
_TEXT_HEIGHT = 5


def render_label(family: str, text: str, rgb: tuple[int, int, int]) -> Pixels:
    """Return `text` centred at the top of a tile, or on a plate at its bottom for a tag."""
    columns = []
    for character in text:
        mask = load_sheet().sprites[f"font/{character}"][:_TEXT_HEIGHT, :, 3] > 0
        columns.append(mask[:, : np.flatnonzero(mask.any(axis=0))[-1] + 2])
    text_mask = np.hstack(columns)[:, :-1][:, :TILE_SIZE]
    width = text_mask.shape[1]
    x, y = (TILE_SIZE - width) // 2, TILE_SIZE - _TEXT_HEIGHT if family == "tag" else 1
    pixels = np.zeros((TILE_SIZE, TILE_SIZE, 4), np.uint8)
    if family == "tag":
        pixels[y - 1 :, max(x - 1, 0) : x + width + 1] = OUTLINE_COLOUR
    pixels[y : y + _TEXT_HEIGHT, x : x + width][text_mask] = (*rgb, 255)
    return pixels if family == "tag" else add_outline(pixels)
