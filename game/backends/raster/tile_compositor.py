"""Composite individual map tiles and icons. The window and the terminal encoders share this."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from game.art.image_ops import TILE_SIZE, Mask, Pixels
from game.backends.raster.sprite_cache import render_overlay, render_terrain_tile
from game.content.registry import clear_on_content_change
from game.core.geometry import Point
from game.ui.core.colours import get_named_colour, split_rgb
from game.ui.core.icons import IconSprite
from game.ui.core.tile_layers import SpriteInstance, TileLayers

PackedPixels = NDArray[np.uint32]  # one 0xRRGGBB value per pixel

_NEUTRAL_LIGHT = 128
_BATCH_SIZE = 32  # tiles whose floating-point pixels fit in the CPU cache


def _compute_corner_weights() -> NDArray[np.float32]:
    """Return the bilinear light weights of a tile's corners, with shape `(TILE * TILE, 4)`."""
    fractions = (np.arange(TILE_SIZE) + 0.5) / TILE_SIZE
    corner_weights = [
        np.outer(y_weights, x_weights)
        for x_weights in (1 - fractions, fractions)
        for y_weights in (1 - fractions, fractions)
    ]
    stacked_weights = np.stack(corner_weights, axis=-1).reshape(TILE_SIZE * TILE_SIZE, 4)
    return np.asarray(stacked_weights / _NEUTRAL_LIGHT, np.float32)


_CORNER_WEIGHTS = _compute_corner_weights()


def find_dirty_tiles(old: TileLayers | None, new: TileLayers) -> Mask:
    """Return the [x, y] mask of the tiles whose pixels may differ between `old` and `new`."""
    if old is None or _get_layout(old) != _get_layout(new):
        return np.ones(new.terrain_stacks.shape, np.bool_)
    changed_channels = old.light != new.light
    dirty_mask: Mask = (
        changed_channels[..., 0] | changed_channels[..., 1] | changed_channels[..., 2]
    )
    if new.has_smooth_light:
        dirty_mask = dirty_mask[1:] | dirty_mask[:-1]
        dirty_mask = dirty_mask[:, 1:] | dirty_mask[:, :-1]
        dirty_mask[dirty_mask] = new.terrain_stacks[dirty_mask].astype(np.bool_)
    dirty_mask |= old.terrain_stacks != new.terrain_stacks
    for position in old.sprites.keys() | new.sprites.keys():
        if old.sprites.get(position) != new.sprites.get(position):
            dirty_mask[position] = True
    return dirty_mask


def composite_tiles(tiles: TileLayers, positions: Sequence[Point]) -> PackedPixels:
    """Return the lit terrain and sprites at `positions`, with shape `(count, TILE, TILE)`."""
    xs, ys = np.array(positions).T
    stacks = tiles.terrain_stacks[xs, ys]
    pixels = np.array([render_terrain_tile(tiles.palette, stack) for stack in stacks])
    corner_light = _get_corner_light(tiles, xs, ys)
    corner_light[~stacks.astype(np.bool_)] = _NEUTRAL_LIGHT  # unknown cells are not lit
    for start in range(0, len(pixels), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        lit_pixels = (_CORNER_WEIGHTS @ corner_light[batch]).reshape(pixels[batch].shape)
        lit_pixels *= pixels[batch]
        pixels[batch] = lit_pixels.clip(0, 255, out=lit_pixels)
    overlay_indexes = [
        index for index, position in enumerate(positions) if position in tiles.sprites
    ]
    if overlay_indexes:
        overlays = np.array(
            [render_overlay(tuple(tiles.sprites[positions[i]])) for i in overlay_indexes]
        )
        pixels[overlay_indexes] = overlays + pixels[overlay_indexes] * (1 - overlays[..., 3:])
    if tiles.zoom == 1:
        return pack_pixels(pixels)
    columns, rows = (_get_piece_indexes(n[:, None] % tiles.zoom, tiles.zoom) for n in (xs, ys))
    return pack_pixels(pixels)[np.arange(len(xs))[:, None, None], rows[..., None], columns[:, None]]


@clear_on_content_change
@lru_cache(maxsize=2048)
def composite_icon(icon: IconSprite, background: int) -> PackedPixels:
    """Return `icon` over the RGB value `background`, with shape `(TILE, TILE)`."""
    sprite_instance = SpriteInstance(
        icon.sprite,
        get_named_colour(icon.colour).rgb,
        icon.tinted,
        icon.glyph,
        opacity=0.35 if icon.dimmed else 1,
    )
    columns, rows = (_get_piece_indexes(n, icon.scale) for n in icon.piece)
    overlay = render_overlay((sprite_instance,))[np.ix_(rows, columns)]
    pixels = overlay + np.array((*split_rgb(background), 0)) * (1 - overlay[..., 3:])
    return pack_pixels(np.ascontiguousarray(pixels, np.uint8))


def pack_pixels(rgba: Pixels) -> PackedPixels:
    return np.asarray(rgba.view(">u4")[..., 0] >> 8, np.uint32)


def unpack_pixels(packed_pixels: PackedPixels) -> Pixels:
    """Return `packed_pixels` with a trailing RGB axis."""
    return np.stack([packed_pixels >> shift for shift in (16, 8, 0)], axis=-1).astype(np.uint8)


def _get_piece_indexes(piece: int | NDArray[np.intp], scale: int) -> NDArray[np.intp]:
    """Return the source pixels, along one axis, of `piece` of a tile enlarged by `scale`."""
    return (np.arange(TILE_SIZE) + TILE_SIZE * piece) // scale


def _get_layout(tiles: TileLayers) -> tuple[object, ...]:
    return (
        tiles.screen_origin,
        tiles.zoom,
        tiles.palette,
        tiles.terrain_stacks.shape,
        tiles.light.shape,
    )


def _get_corner_light(
    tiles: TileLayers, xs: NDArray[np.intp], ys: NDArray[np.intp]
) -> NDArray[np.float32]:
    """Return the RGBA light at the corners of the tiles at (`xs`, `ys`), shaped `(count, 4, 4)`."""
    corner_light = np.zeros((len(xs), 4, 4), np.float32)
    if tiles.has_smooth_light:
        corners = [tiles.light[xs + dx, ys + dy] for dx in (0, 1) for dy in (0, 1)]
        corner_light[..., :3] = np.stack(corners, axis=1)
    else:
        corner_light[..., :3] = tiles.light[xs, ys, None]
    return corner_light
