"""Composite frames into pixels, redrawing only the map cells and screen cells that changed."""

from functools import cache, lru_cache
from itertools import zip_longest

import numpy as np

from game.art.image_ops import GLYPH_WIDTH, TILE_SIZE, Mask, Pixels, make_bold
from game.backends.raster.sprite_cache import get_glyph_mask
from game.backends.raster.tile_compositor import (
    PackedPixels,
    composite_icon,
    composite_tiles,
    find_dirty_tiles,
    unpack_pixels,
)
from game.content.registry import clear_on_content_change
from game.core.masks import mask_to_points
from game.ui.core.colours import (
    BACKGROUND_SHIFT,
    BOLD,
    TRANSPARENT,
    UNDERLINED,
)
from game.ui.core.frame import WIDE_CONTINUATION, Frame, PanelImage
from game.ui.core.icons import FIRST_ICON_CODE_POINT, get_icon_sprite
from game.ui.core.tile_layers import TileLayers

_TILE_HALVES = slice(GLYPH_WIDTH), slice(GLYPH_WIDTH, TILE_SIZE)  # a tile is two screen cells wide
_CURSOR_ROWS = slice(TILE_SIZE - 2, TILE_SIZE)
_LINES_AND_BLOCKS = range(0x2500, 0x25A0)  # these must join their neighbours, so are never bold


class Compositor:
    """A pixel buffer for frames of one size."""

    def __init__(self, columns: int, rows: int) -> None:
        self.size = columns, rows
        self.packed_pixels: PackedPixels = np.zeros(
            (rows * TILE_SIZE, columns * GLYPH_WIDTH), np.uint32
        )
        self._cells = self.packed_pixels.reshape(rows, TILE_SIZE, columns, GLYPH_WIDTH).swapaxes(
            1, 2
        )
        self._map_pixels: PackedPixels = np.zeros(
            (rows, columns, TILE_SIZE, GLYPH_WIDTH), np.uint32
        )
        self._glyphs = np.zeros((rows, columns), np.uint32)
        self._cell_styles = np.zeros((rows, columns), np.uint64)
        self._tiles: TileLayers | None = None
        self._images: list[PanelImage] = []

    def draw(self, frame: Frame) -> Mask:
        """Draw `frame`; return the [y, x] mask of the cells that were redrawn."""
        glyphs = np.array(frame.glyphs, np.uint32).reshape(self._glyphs.shape)
        cell_styles = np.array(frame.cell_styles, np.uint64).reshape(self._cell_styles.shape)
        dirty_mask: Mask = (glyphs != self._glyphs) | (cell_styles != self._cell_styles)
        self._glyphs, self._cell_styles = glyphs, cell_styles
        if frame.tiles:
            self._draw_map(frame.tiles, dirty_mask)
        self._mark_changed_images(frame.images, dirty_mask)
        transparent_mask = (cell_styles & TRANSPARENT) > 0
        self._draw_transparent_cells(dirty_mask & transparent_mask)
        is_opaque = ~transparent_mask | (glyphs >= FIRST_ICON_CODE_POINT)
        indexes = (dirty_mask & is_opaque).nonzero()
        if indexes[0].size:
            # Thin strokes are hard to read beside sprites.
            bold_flag = BOLD * frame.capabilities.bitmap_font
            styles = cell_styles[indexes] | np.uint64(bold_flag)
            self._cells[indexes] = list(
                map(_render_cell, glyphs[indexes].tolist(), styles.tolist())
            )
        if frame.cursor_visible and frame.cursor and frame.area.contains_point(*frame.cursor):
            x, y = frame.cursor
            self._cells[y, x, _CURSOR_ROWS] = 0xFFFFFF
            cell_styles[y, x] = 0  # marks the cell dirty for the next frame
            dirty_mask[y, x] = True
        return dirty_mask

    def to_rgb(self) -> Pixels:
        return unpack_pixels(self.packed_pixels)

    def _mark_changed_images(self, images: list[PanelImage], dirty_mask: Mask) -> None:
        for old, new in zip_longest(self._images, images):
            if old and new and old.area == new.area:
                # One 64-bit value holds the comparisons of a cell's row of `GLYPH_WIDTH` pixels.
                changed_rows = np.not_equal(old.pixels, new.pixels, order="C").view(np.uint64)
                shape = new.area.height, TILE_SIZE, new.area.width
                dirty_mask[new.area.slices] |= changed_rows.reshape(shape).any(axis=1)
            else:
                for image in filter(None, (old, new)):
                    dirty_mask[image.area.slices] = True
        self._images = images

    def _draw_transparent_cells(self, dirty_mask: Mask) -> None:
        indexes = dirty_mask.nonzero()
        self._cells[indexes] = self._map_pixels[indexes]
        for image in self._images:
            indexes = dirty_mask[image.area.slices].nonzero()
            self._cells[image.area.slices][indexes] = image.get_cell_pixels()[indexes]

    def _draw_map(self, tiles: TileLayers, dirty_mask: Mask) -> None:
        changed_cells = mask_to_points(find_dirty_tiles(self._tiles, tiles))
        self._tiles = tiles
        if not changed_cells:
            return
        xs, ys = np.array(changed_cells).T
        packed_pixels = composite_tiles(tiles, changed_cells)
        rows, columns = ys + tiles.screen_origin[1], xs * 2 + tiles.screen_origin[0]
        for half in (0, 1):
            self._map_pixels[rows, columns + half] = packed_pixels[..., _TILE_HALVES[half]]
            dirty_mask[rows, columns + half] = True


@clear_on_content_change
@lru_cache(maxsize=4096)
def _render_cell(code: int, cell_style: int) -> PackedPixels:
    """Return the [y, x] pixels of the glyph or the half of an icon that `code` denotes."""
    background = cell_style >> BACKGROUND_SHIFT & 0xFFFFFF
    if code >= FIRST_ICON_CODE_POINT:
        icon, half = get_icon_sprite(code)
        return composite_icon(icon, background)[:, _TILE_HALVES[half]]
    mask = _get_cell_mask(code, bool(cell_style & BOLD))
    pixels = np.where(mask, np.uint32(cell_style & 0xFFFFFF), np.uint32(background))
    if cell_style & UNDERLINED:
        pixels[-1] = cell_style & 0xFFFFFF
    return pixels


@cache
def _get_cell_mask(code: int, is_bold: bool) -> Mask:
    mask = get_glyph_mask(" " if code == WIDE_CONTINUATION else chr(code))
    return make_bold(mask) if is_bold and code not in _LINES_AND_BLOCKS else mask
