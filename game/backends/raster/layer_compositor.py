"""Composite a frame as two layers that are scaled separately: the map, and the text above it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.art.image_ops import GLYPH_WIDTH, TILE_SIZE, Pixels, scale_image
from game.backends.raster.compositor import Compositor
from game.backends.raster.sprite_cache import render_overlay
from game.backends.raster.surface import Surface
from game.backends.raster.tile_compositor import (
    PackedPixels,
    composite_tiles,
    find_dirty_tiles,
    pack_pixels,
    unpack_pixels,
)
from game.content.registry import clear_on_content_change
from game.core.masks import mask_to_points
from game.ui.core.colours import get_named_colour, mix_colours
from game.ui.core.frame import Frame, MapLayer
from game.ui.core.map_layer import SpriteStack
from game.ui.core.tile_layers import TileLayers

_BLACK = get_named_colour("black").rgb
_TEXT_BACKGROUND_ALPHA = 0xE0  # the map shows faintly through black text cells


class MapView(NamedTuple):
    """Map pixels, to be scaled by `zoom` and drawn with their corner at `origin`."""

    pixels: PackedPixels
    origin: tuple[int, int]
    zoom: int
    is_moving: bool  # later views will differ, not counting ambient animation


class MapCompositor:
    """Keeps the whole floor composited, so that scrolling only copies pixels."""

    def __init__(self) -> None:
        self._floor_pixels: PackedPixels = np.zeros((0, 0), np.uint32)
        self._floor_tiles: TileLayers | None = None
        self._view = Surface(np.zeros((1, 1), np.uint32), has_alpha=False)
        self._layer: MapLayer | None = None
        self._layout: tuple[int, tuple[int, int]] | None = None  # the last zoom and display size
        self._is_deferred = False

    def defer_view(self, layer: MapLayer, display_size: tuple[int, int]) -> bool:
        """Return whether the last view may stand in for the first one of `layer`.

        An animation starts from the last view, so the frame that draws a turn's HUD can omit the
        map. It is never omitted twice in a row, as an automatic action would otherwise cause.
        """
        self._is_deferred = (
            layer.is_moving
            and layer is not self._layer
            and self._layout == (layer.zoom, display_size)
            and not self._is_deferred
        )
        return self._is_deferred

    def render_view(self, layer: MapLayer, now: float, display_size: tuple[int, int]) -> MapView:
        """Return pixels that cover `display_size` and show `layer` at time `now`.

        The next call overwrites them.
        """
        if layer is not self._layer:
            self._update_floor(layer.get_floor())
        self._layer, self._layout = layer, (layer.zoom, display_size)
        sample, zoom = layer.sample_scene(now), layer.zoom
        half_width, half_height = (length // (2 * zoom) + 2 for length in display_size)
        left = round(sample.centre[0] * TILE_SIZE) - half_width
        top = round(sample.centre[1] * TILE_SIZE) - half_height
        if self._view.pixels.shape != (shape := (2 * half_height, 2 * half_width)):
            self._view = Surface(np.empty(shape, np.uint32), has_alpha=False)
        pixels, floor_pixels = self._view.pixels, self._floor_pixels
        pixels.fill(_BLACK)
        if overlap := _clip_image(pixels.shape, floor_pixels.shape, -left, -top):
            pixels[overlap[0]] = floor_pixels[overlap[1]]
        for sprite in sample.sprites:
            (x, y), buried_rows = sprite.position, sprite.buried_rows
            self._view.draw_surface(
                _get_stack_surface(sprite.stack, buried_rows),
                round(x * TILE_SIZE) - left,
                round(y * TILE_SIZE) - top + buried_rows,
            )
        if sample.wash_opacity > 0:
            channels = pixels.view(np.uint8)
            channels[:] = channels * np.uint16(256 * (1 - sample.wash_opacity)) >> 8
            pixels += mix_colours(0, sample.wash_colour, sample.wash_opacity * 0.99)
        origin = (
            display_size[0] // 2 - half_width * zoom,
            display_size[1] // 2 - half_height * zoom,
        )
        return MapView(pixels, origin, zoom, sample.is_moving)

    def _update_floor(self, tiles: TileLayers) -> None:
        width, height = tiles.terrain_stacks.shape
        if self._floor_pixels.shape != (shape := (height * TILE_SIZE, width * TILE_SIZE)):
            self._floor_pixels = np.empty(shape, np.uint32)
        dirty_mask, self._floor_tiles = find_dirty_tiles(self._floor_tiles, tiles), tiles
        if positions := mask_to_points(dirty_mask):
            xs, ys = dirty_mask.nonzero()
            cells = self._floor_pixels.reshape(height, TILE_SIZE, width, TILE_SIZE)
            cells[ys, :, xs] = composite_tiles(tiles, positions)


class TextCompositor:
    """The text and panel images of frames of one size, as 0xAARRGGBB pixels."""

    def __init__(self, columns: int, rows: int) -> None:
        self.size, self._compositor = (columns, rows), Compositor(columns, rows)
        self.pixels: PackedPixels = np.zeros_like(self._compositor.packed_pixels)
        self._had_tiles = False

    def draw(self, frame: Frame) -> range:
        """Draw `frame`, and return the range of pixel rows that changed."""
        if self._had_tiles and not frame.tiles:  # its transparent cells would keep the old tiles
            self._compositor = Compositor(*self.size)
        self._had_tiles = frame.tiles is not None
        rows, columns = self._compositor.draw(frame).nonzero()
        if not rows.size:
            return range(0)
        shape = frame.height, TILE_SIZE, frame.width, GLYPH_WIDTH
        cells = self._compositor.packed_pixels.reshape(shape)[rows, :, columns]
        # A transparent cell is all zeros.
        alpha = np.where(cells == _BLACK, np.uint32(_TEXT_BACKGROUND_ALPHA), np.uint32(255))
        self.pixels.reshape(shape)[rows, :, columns] = cells | alpha * (cells > 0) << 24
        return range(rows[0] * TILE_SIZE, (rows[-1] + 1) * TILE_SIZE)


def flatten_layers(frame: Frame, layer: MapLayer, now: float) -> Pixels:
    """Return the RGB image that a window would show for `frame` at time `now`."""
    text_compositor, map_compositor = TextCompositor(frame.width, frame.height), MapCompositor()
    text_compositor.draw(frame)
    text = text_compositor.pixels.repeat(frame.text_zoom, 0).repeat(frame.text_zoom, 1)
    height, width = text.shape
    pixels, (x, y), zoom, _ = map_compositor.render_view(layer, now, (width, height))
    map_rgb = scale_image(unpack_pixels(pixels), zoom)[-y : height - y, -x : width - x]
    alpha = (text >> 24)[..., None]
    flattened = (unpack_pixels(text) * alpha + map_rgb * (255 - alpha)) // 255
    return np.asarray(flattened, np.uint8)


def _clip_image(
    target_shape: tuple[int, ...], image_shape: tuple[int, ...], x: int, y: int
) -> tuple[tuple[slice, slice], tuple[slice, slice]] | None:
    """Return the target and image slices of an image placed at (`x`, `y`), or None if outside."""
    left, right = max(x, 0), min(x + image_shape[1], target_shape[1])
    top, bottom = max(y, 0), min(y + image_shape[0], target_shape[0])
    if left >= right or top >= bottom:
        return None
    return np.s_[top:bottom, left:right], np.s_[top - y : bottom - y, left - x : right - x]


@clear_on_content_change
@lru_cache(maxsize=1024)
def _get_stack_surface(stack: SpriteStack, buried_rows: int) -> Surface:
    """Return the composite of `stack`, without its last `buried_rows` pixel rows."""
    overlay = render_overlay(stack)[: TILE_SIZE - buried_rows]
    alpha = overlay[..., 3]
    straight_rgba = np.rint(overlay / np.maximum(alpha, 1e-3)[..., None]).astype(np.uint8)
    pixels = pack_pixels(straight_rgba)
    pixels |= np.rint(alpha * 255).astype(np.uint32) << np.uint32(24)
    return Surface(pixels, has_alpha=True)
