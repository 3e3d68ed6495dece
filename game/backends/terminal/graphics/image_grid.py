"""Assign an image id to each distinct tile, and a half of an image to each screen cell."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from game.art.image_ops import TILE_SIZE
from game.art.sprite_sheet import load_sheet
from game.backends.raster.sprite_cache import render_terrain_tile
from game.backends.raster.tile_compositor import (
    PackedPixels,
    composite_icon,
    composite_tiles,
    find_dirty_tiles,
)
from game.backends.terminal.ansi_renderer import quantize_cell_style
from game.content.registry import clear_on_content_change
from game.core.masks import mask_to_points
from game.ui.core.colours import BACKGROUND_SHIFT, TRANSPARENT, ColourDepth
from game.ui.core.frame import Frame, PanelImage
from game.ui.core.icons import FIRST_ICON_CODE_POINT, get_icon_sprite
from game.ui.core.tile_layers import TerrainStack, TileLayers

# Indexed [y, x]. A value is `2 * image_id + half` (0 left, 1 right), or 0 for a text cell.
ImageCells = NDArray[np.int32]

CACHE_CAPACITY = 2048  # images; exceeded only by images that are in use


@clear_on_content_change
@lru_cache(maxsize=2048)
def _get_terrain_pixels(palette: str, stack: TerrainStack) -> bytes:
    """Return a cache key for `stack`. Stacks that differ only in variant often look the same."""
    return render_terrain_tile(palette, stack).tobytes()


class ImageGrid:
    """A least-recently-used cache of composited tiles, updated from the dirty tiles of frames."""

    def __init__(self, capacity: int = CACHE_CAPACITY) -> None:
        self.pixels_by_id: dict[int, PackedPixels] = {}  # each has shape (TILE, TILE)
        self._capacity = capacity
        self._sheet, self._sheet_version = load_sheet(), 0
        self._id_by_key: dict[Hashable, int] = {}  # least recently used first
        self._free_ids: list[int] = []
        self._icon_cells: dict[tuple[int, int], int] = {}  # by code point and cell style
        self._tiles: TileLayers | None = None
        self._map_cells: ImageCells = np.zeros((0, 0), np.int32)

    def assign_images(self, frame: Frame) -> ImageCells:
        """Return the image cells of `frame`, compositing the tiles that are not cached."""
        if load_sheet() is not self._sheet:  # a mod may have replaced sprites
            self._sheet, self._tiles = load_sheet(), None
            self._sheet_version += 1
            self._icon_cells.clear()
        shape = frame.height, frame.width
        glyphs = np.frombuffer(frame.glyphs, np.uint32).reshape(shape)
        cell_styles = np.frombuffer(frame.cell_styles, np.uint64).reshape(shape)
        cells = np.zeros(shape, np.int32)
        if frame.tiles:
            self._update_map_cells(frame.tiles)
            (x, y), (height, width) = frame.tiles.screen_origin, self._map_cells.shape
            window = np.s_[y : y + height, x : x + width]
            np.copyto(cells[window], self._map_cells, where=cell_styles[window] & TRANSPARENT > 0)
        for image in frame.images:
            window = image.area.slices
            is_transparent = cell_styles[window] & TRANSPARENT > 0
            np.copyto(cells[window], self._assign_panel_image(image), where=is_transparent)
        is_icon = glyphs >= FIRST_ICON_CODE_POINT
        cells[is_icon] = [
            self._icon_cells.get(key) or self._add_icon_cell(*key, frame.display_settings.depth)
            for key in zip(glyphs[is_icon].tolist(), cell_styles[is_icon].tolist(), strict=True)
        ]
        return cells

    def evict_images(self, cells: ImageCells) -> list[int]:
        """If the cache is over capacity, free a sixteenth of it and return the freed ids.

        Images in `cells` or on the map are kept.
        """
        if len(self._id_by_key) <= self._capacity:
            return []
        ids_in_use = set((np.union1d(cells, self._map_cells) // 2).tolist())
        unused_keys = [
            key for key, image_id in self._id_by_key.items() if image_id not in ids_in_use
        ]
        excess_count = len(self._id_by_key) - self._capacity * 15 // 16
        evicted_ids = [self._id_by_key.pop(key) for key in unused_keys[:excess_count]]
        for image_id in evicted_ids:
            del self.pixels_by_id[image_id]
        self._free_ids += evicted_ids
        self._icon_cells.clear()
        return evicted_ids

    def _add_icon_cell(self, code_point: int, cell_style: int, depth: ColourDepth) -> int:
        icon, half = get_icon_sprite(code_point)
        key = icon, quantize_cell_style(cell_style, depth) >> BACKGROUND_SHIFT & 0xFFFFFF
        image_id = self._get_image_id(key)
        self.pixels_by_id[image_id] = composite_icon(*key)
        self._icon_cells[code_point, cell_style] = 2 * image_id + half
        return 2 * image_id + half

    def _assign_panel_image(self, image: PanelImage) -> ImageCells:
        """Return the cells of `image`, whose width must be even, as one image for each two."""
        cells: list[int] = []
        for pixels in image.get_cell_pixels(2).reshape(-1, TILE_SIZE, TILE_SIZE):
            image_id = self._get_image_id(pixels.tobytes())
            if image_id not in self.pixels_by_id:
                self.pixels_by_id[image_id] = pixels.copy()
            cells += 2 * image_id, 2 * image_id + 1
        return np.array(cells, np.int32).reshape(image.area.height, -1)

    def _update_map_cells(self, tiles: TileLayers) -> None:
        dirty_mask = find_dirty_tiles(self._tiles, tiles)
        self._tiles, (width, height) = tiles, dirty_mask.shape
        if self._map_cells.shape != (height, 2 * width):
            self._map_cells = np.zeros((height, 2 * width), np.int32)
        positions = mask_to_points(dirty_mask)
        stacks = tiles.terrain_stacks[dirty_mask].tolist()
        image_ids, uncached_positions, zoom = [], {}, tiles.zoom
        for position, stack, light in zip(
            positions, stacks, tiles.light[dirty_mask].tolist(), strict=True
        ):
            sprites = tuple(tiles.sprites.get(position, ()))
            piece = zoom, position[0] % zoom, position[1] % zoom
            # An unknown cell stays a space, which costs no image.
            image_id = (
                self._get_image_id(
                    (_get_terrain_pixels(tiles.palette, stack), *light, sprites, piece)
                )
                if stack or sprites
                else 0
            )
            if image_id and image_id not in self.pixels_by_id:
                uncached_positions[image_id] = position
            image_ids.append(image_id)
        if uncached_positions:
            images = composite_tiles(tiles, list(uncached_positions.values()))
            # Copied, because a view would keep the whole batch in memory.
            self.pixels_by_id.update(zip(uncached_positions, map(np.copy, images), strict=True))
        (xs, ys), left_halves = dirty_mask.nonzero(), 2 * np.array(image_ids, np.int32)
        self._map_cells[ys, 2 * xs] = left_halves
        self._map_cells[ys, 2 * xs + 1] = left_halves + (left_halves > 0)

    def _get_image_id(self, key: Hashable) -> int:
        """Return the id of `key`, allocating one if necessary, and mark it most recently used."""
        key = self._sheet_version, key
        image_id = self._id_by_key.pop(key, 0) or (
            self._free_ids.pop() if self._free_ids else len(self._id_by_key) + 1
        )
        self._id_by_key[key] = image_id
        return image_id
