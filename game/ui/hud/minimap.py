"""The remembered floor in pixels, or in half blocks with glyphs. A click selects a map cell."""

from functools import cache, lru_cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from game.content.registry import cache_per_content
from game.core.geometry import Point
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.ui.core.colours import get_named_colour, scale_brightness
from game.ui.core.frame import Area, Frame, PanelImage
from game.ui.render.render_state import RenderState
from game.ui.render.terrain_styles import get_palette, get_terrain_styles
from game.ui.widgets.portrait import create_half_block

CELL_PIXELS = 8, 16  # width and height of a text cell
_BACKGROUND, _WALL, _FLOOR = 0x101119, 0x8A8CA0, 0x34384A
_SNAP_DISTANCE = 2  # map cells
_MAX_COMPACT_SIZE = 16, 5
_TERMINAL_MARKER_STEP = 4  # map cells; in a terminal, each move of the marker costs an image
# A half block shows the highest rank among its map cells, except that a wall hides floor.
_UNKNOWN_RANK, _WALL_RANK, _FLOOR_RANK, _LANDMARK_RANK, _PLAYER_RANK = range(5)
_RANK_COLOURS = _BACKGROUND, 0x62657A, 0x2A2D3C, 0x4FE3F0, 0xFFFFFF


def compute_compact_size(render_state: RenderState) -> tuple[int, int]:
    """Return the even column count and the row count that show two pixels for each map cell."""
    width, height = (-(-2 * length // CELL_PIXELS[1]) for length in render_state.terrain.shape)
    return min(2 * width, _MAX_COMPACT_SIZE[0]), min(height, _MAX_COMPACT_SIZE[1])


class Minimap:
    """Draws itself on construction, and keeps the geometry for `find_position`."""

    def __init__(self, frame: Frame, area: Area, render_state: RenderState) -> None:
        self.area, self._terrain = area, render_state.terrain
        self._scale = 1.0  # pixels for each map cell
        self._origin = 0, 0  # of the map, in pixels
        if frame.capabilities.sprites:
            self._draw_pixels(frame, render_state)
        else:
            self._draw_half_blocks(frame, render_state)

    def find_position(self, x: float, y: float) -> Point | None:
        """Return the known passable cell nearest to the screen point (`x`, `y`), or None."""
        map_x = ((x - self.area.x) * CELL_PIXELS[0] - self._origin[0]) / self._scale - 0.5
        map_y = ((y - self.area.y) * CELL_PIXELS[1] - self._origin[1]) / self._scale - 0.5
        is_passable = np.array([not spec.solid for spec in get_terrain_table().specs])
        xs, ys = np.nonzero(is_passable[self._terrain] & (self._terrain != UNKNOWN_TERRAIN))
        distances = np.hypot(xs - map_x, ys - map_y)
        if not distances.size or distances.min() > _SNAP_DISTANCE + CELL_PIXELS[0] / self._scale:
            return None
        return xs.item(distances.argmin()), ys.item(distances.argmin())

    def _draw_pixels(self, frame: Frame, render_state: RenderState) -> None:
        area, marker_step = self.area, 1
        if not frame.capabilities.map_layer:
            render_state, marker_step = replace(render_state, creatures={}), _TERMINAL_MARKER_STEP
        height, width = area.height * CELL_PIXELS[1], area.width * CELL_PIXELS[0]
        cells = _compute_cell_colours(render_state, frame.display_settings.colour_blind).T
        self._scale = scale = max(1, min(height // cells.shape[0], width // cells.shape[1]))
        image = cells.repeat(scale, axis=0).repeat(scale, axis=1)[:height, :width]
        top, left = (height - image.shape[0]) // 2, (width - image.shape[1]) // 2
        self._origin = left, top
        pixels = np.full((height, width), _WALL // 2 & 0x7F7F7F, np.uint32)
        pixels[1:-1, 1:-1] = _BACKGROUND
        target = pixels[top : top + image.shape[0], left : left + image.shape[1]]
        np.copyto(target, image, where=image != _BACKGROUND)
        if render_state.player_position:
            x, y = (n - n % marker_step for n in render_state.player_position)
            margin = int(marker_step == 1)
            columns, rows = (
                slice(max(n * scale - margin, 0), (n + marker_step) * scale + margin)
                for n in (x, y)
            )
            target[rows, columns] = 0xFFFFFF
        frame.make_transparent(area)
        frame.images.append(PanelImage(area, pixels))

    def _draw_half_blocks(self, frame: Frame, render_state: RenderState) -> None:
        (_, _, width, height), (map_width, map_height) = self.area, self._terrain.shape
        step = max(map_width / width, map_height / (2 * height), 1)  # map cells to a half block
        self._scale = CELL_PIXELS[0] / step
        ranks = _get_terrain_ranks().take(self._terrain)
        blocks = _reduce_ranks(ranks.tobytes(), map_height, step, (width, 2 * height)).copy()
        if render_state.player_position:
            x, y = (int((n + 0.5) / step) for n in render_state.player_position)
            blocks[y, x] = _PLAYER_RANK
        for layer, table in zip(
            (frame.glyphs, frame.cell_styles), _get_block_tables(), strict=True
        ):
            grid = np.frombuffer(layer, layer.typecode).reshape(frame.height, frame.width)
            grid[self.area.slices] = table[blocks[::2], blocks[1::2]]


@lru_cache(maxsize=1)  # most keys reveal no terrain
def _reduce_ranks(
    rank_bytes: bytes, map_height: int, step: float, size: tuple[int, int]
) -> NDArray[np.uint8]:
    """Return the [y, x] ranks of `size` half blocks, each of which spans `step` map cells."""
    ranks = np.frombuffer(rank_bytes, np.uint8).reshape(-1, map_height)
    xs, ys = (np.arange(0, length - 0.5, step).astype(int) for length in ranks.shape)
    highest = np.maximum.reduceat(np.maximum.reduceat(ranks, xs), ys, axis=1)
    wall_counts = np.add.reduceat(np.add.reduceat(ranks == _WALL_RANK, xs), ys, axis=1)
    highest[(wall_counts > step) & (highest == _FLOOR_RANK)] = _WALL_RANK
    blocks = np.zeros(size[::-1], np.uint8)
    blocks[: len(ys), : len(xs)] = highest.T
    return blocks


@cache
def _get_block_tables() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Return the code points and the cell styles, indexed by the upper and the lower rank."""
    blocks = [create_half_block(upper, lower) for upper in _RANK_COLOURS for lower in _RANK_COLOURS]
    table = np.array([(ord(glyph), cell_style) for glyph, cell_style in blocks], np.uint64)
    return table[:, 0].reshape(len(_RANK_COLOURS), -1), table[:, 1].reshape(len(_RANK_COLOURS), -1)


@cache_per_content
def _get_terrain_ranks() -> NDArray[np.uint8]:
    rank_by_shape = {"void": _UNKNOWN_RANK, "wall": _WALL_RANK}
    ranks = [
        _LANDMARK_RANK if style.landmark else rank_by_shape.get(style.shape, _FLOOR_RANK)
        for style in get_terrain_styles()
    ]
    return np.array(ranks, np.uint8)


def _compute_cell_colours(render_state: RenderState, colour_blind: bool) -> NDArray[np.uint32]:
    colours = _get_terrain_colours(render_state.palette, colour_blind).take(render_state.terrain)
    for position, sightings in render_state.sightings.items():
        if sightings[-1].item:
            colours[position] = get_named_colour("cyan", colour_blind).rgb
    for position, renderable in render_state.creatures.items():
        is_friendly = renderable.status_icon in ("ally", "peaceful") or not renderable.entity
        colours[position] = get_named_colour("lime" if is_friendly else "red", colour_blind).rgb
    return colours


@cache_per_content
def _get_terrain_colours(palette: str, colour_blind: bool) -> NDArray[np.uint32]:
    """Return the minimap colour of each terrain code."""
    materials, colours = get_palette(palette).colours, []
    for style in get_terrain_styles():
        rgb = materials.get(style.colour) or get_named_colour(style.colour, colour_blind).rgb
        if style.landmark or style.shape == "door":
            colours.append(rgb)
        elif style.shape in ("pool", "drop"):
            colours.append(scale_brightness(rgb, 110))
        else:
            colours.append({"void": _BACKGROUND, "wall": _WALL}.get(style.shape, _FLOOR))
    return np.array(colours, np.uint32)
