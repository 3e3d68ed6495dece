"""Operations on RGBA images, which are indexed [y, x], unlike map arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Rgb = tuple[int, int, int]

TILE_SIZE = 16
GLYPH_WIDTH = 8
SIDE_OFFSETS = ((0, -1), (0, 1), (-1, 0), (1, 0))  # above, below, left, right
OUTLINE_COLOUR = (16, 12, 22, 255)

# Colour ramp for each undead template, darkest first.
UNDEAD_RAMPS: dict[str, tuple[Rgb, ...]] = {
    "zombie": ((38, 42, 34), (84, 104, 62), (128, 150, 88), (186, 196, 134)),
    "skeleton": ((52, 44, 46), (176, 166, 144), (226, 218, 194), (252, 248, 232)),
    "simulacrum": ((34, 66, 140), (84, 156, 222), (164, 220, 250), (246, 254, 255)),
    "spectre": ((18, 72, 78), (40, 160, 138), (110, 232, 184), (214, 255, 232)),
}
_WOUND_COLOUR = (132, 40, 48)
_LUMA_WEIGHTS = (0.3, 0.59, 0.11)


def shift_grid(grid: NDArray[np.generic], dx: int, dy: int) -> NDArray[np.generic]:
    """Return the value of the 2D `grid` at offset (`dx`, `dy`) from each cell; 0 out of bounds."""
    height, width = grid.shape
    return np.pad(grid, 1)[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]


def blend_colours(colour: NDArray[np.generic], target: Sequence[int], fraction: float) -> Pixels:
    """Interpolate the RGB values in `colour` toward `target` by `fraction` (0 to 1)."""
    mixed: Pixels = (colour.astype(float) * (1 - fraction) + np.array(target) * fraction).astype(
        np.uint8
    )
    return mixed


def scale_image(pixels: Pixels, zoom: int) -> Pixels:
    """Return `pixels` upscaled by the integer `zoom`, nearest-neighbour."""
    return pixels.repeat(zoom, axis=0).repeat(zoom, axis=1)


def make_bold(glyph: Mask) -> Mask:
    """Return `glyph` dilated one pixel to the right, except where that would close a gap.

    >>> make_bold(np.array([[1, 0, 1, 0, 0]], np.bool_)).astype(int).tolist()
    [[1, 0, 1, 1, 0]]
    """
    padded = np.pad(glyph, ((0, 0), (1, 1)))
    return glyph | (padded[:, :-2] & ~padded[:, 2:])


def add_outline(pixels: Pixels) -> Pixels:
    """Return a copy with `OUTLINE_COLOUR` on each transparent pixel adjacent to a visible one."""
    visible = pixels[..., 3] > 0
    sides = [shift_grid(visible, *step) for step in SIDE_OFFSETS]
    result = pixels.copy()
    result[np.any(sides, axis=0) & ~visible] = OUTLINE_COLOUR
    return result


def apply_tint(pixels: Pixels, colour: Rgb) -> Pixels:
    """Return a copy with pure greys tinted: #808080 maps to `colour`; black and white are
    unchanged.

    >>> sample = np.array([[[128, 128, 128, 255], [90, 60, 30, 255]]], np.uint8)
    >>> apply_tint(sample, (200, 0, 0)).tolist()
    [[[200, 0, 0, 255], [90, 60, 30, 255]]]
    """
    red, green, blue, alpha = np.moveaxis(pixels, -1, 0)
    grey = (red == green) & (green == blue) & (alpha > 0)
    result = pixels.copy()
    result[grey, :3] = _sample_ramp(red[grey], (0, 128, 255), ((0, 0, 0), colour, (255, 255, 255)))
    return result


def apply_undead_template(pixels: Pixels, template: str) -> Pixels:
    """Return a copy of a creature's sprite recoloured for `template`, a key of `UNDEAD_RAMPS`."""
    body = (pixels[..., 3] > 0) & (pixels != OUTLINE_COLOUR).any(axis=-1)
    brightness = pixels[body, :3] @ _LUMA_WEIGHTS
    # Ranking by brightness makes both dark and light sprites span the whole ramp.
    ranks = np.searchsorted(np.sort(brightness), brightness, side="right") / len(brightness)
    result = pixels.copy()
    result[body, :3] = _sample_ramp(ranks, (0, 0.25, 0.65, 1), UNDEAD_RAMPS[template])

    y, x = np.indices(body.shape)
    inside = np.all([shift_grid(body, *step) for step in SIDE_OFFSETS], axis=0)
    if template == "zombie":
        result[inside & ((x // 2 * 5 + y * 3) % 11 == 0), :3] = _WOUND_COLOUR
    elif template == "skeleton":
        result[inside & (y >= 7) & (y % 2 == 1) & (x != TILE_SIZE // 2), :3] = UNDEAD_RAMPS[
            template
        ][0]
    elif template == "spectre":
        result[..., 3] = pixels[..., 3] * np.interp(y, (6, TILE_SIZE), (0.9, 0.4))
    return result


def _sample_ramp(
    values: NDArray[np.generic], stops: Sequence[float], ramp: Sequence[Rgb]
) -> Pixels:
    channels = [
        np.interp(values.astype(float), stops, channel_values)
        for channel_values in zip(*ramp, strict=True)
    ]
    return np.stack(channels, axis=-1).astype(np.uint8)
