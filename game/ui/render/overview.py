"""Draw every known cell of a floor in one area, reducing the scale if they do not fit."""

import numpy as np
from numpy.typing import NDArray

from game.core.geometry import Point, Rect
from game.core.masks import Mask
from game.model.terrain import UNKNOWN_TERRAIN
from game.ui.core.colours import (
    BACKGROUND_MASK,
    Colour,
    get_named_colour,
    mix_colours,
    pack_cell_style,
    unpack_cell_style,
)
from game.ui.core.frame import Area, Frame
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import RenderState
from game.ui.render.terrain_styles import get_terrain_styles
from game.ui.widgets.portrait import can_draw_portrait, create_half_block

# A screen cell that covers several map cells shows the one with the highest priority.
_UNKNOWN, _WALL, _GROUND, _DOOR, _OBJECT, _LANDMARK, _CREATURE, _PLAYER = range(8)
_WALL_RGB = 0x5C5A66
_GROUND_OPACITY = 0.4  # of a glyph's colour in a half block


def draw_overview(frame: Frame, area: Area, render_state: RenderState) -> dict[Point, Point]:
    """Draw `render_state` centred in `area`; return the map position of each screen cell."""
    floor_width, floor_height = render_state.terrain.shape
    glyph_frame = Frame(floor_width, floor_height, frame.display_settings)
    MapRenderer().draw(glyph_frame, glyph_frame.area, render_state)
    priorities = _compute_priorities(render_state)
    left, top, width, height = _find_bounds(priorities > _UNKNOWN)
    if width > area.width or height > area.height:
        inner_bounds = _find_bounds(priorities > _WALL)
        if inner_bounds.width <= area.width and inner_bounds.height <= area.height:
            left, top, width, height = inner_bounds  # full scale matters more than outer walls
    x_scale, y_scale = -(-width // area.width), -(-height // area.height)
    column_count, row_count = -(-width // x_scale), -(-height // y_scale)
    screen_x = area.x + (area.width - column_count) // 2
    screen_y = area.y + (area.height - row_count) // 2
    uses_half_blocks = y_scale > 1 and can_draw_portrait(frame)
    position_by_cell = {}
    for column, row in Rect(0, 0, column_count, row_count).list_points():
        block = Rect(left + column * x_scale, top + row * y_scale, x_scale, y_scale)
        position = _find_top_position(priorities, block)
        index = position[1] * glyph_frame.width + position[0]
        glyph, cell_style = chr(glyph_frame.glyphs[index]), glyph_frame.cell_styles[index]
        if uses_half_blocks:
            upper_half = block._replace(height=y_scale // 2)
            lower_half = block._replace(y=block.y + y_scale // 2, height=y_scale - y_scale // 2)
            colours = [
                _compute_block_colour(glyph_frame, priorities, half)
                for half in (upper_half, lower_half)
            ]
            if priorities[position] < _DOOR:
                glyph, cell_style = create_half_block(*colours)
            else:
                background = Colour(mix_colours(colours[0], colours[1], 0.5), 0)
                cell_style = cell_style & ~BACKGROUND_MASK | pack_cell_style(
                    Colour(0, 0), background
                )
        cell = screen_x + column, screen_y + row
        frame.draw_styled_text(*cell, glyph, cell_style)
        position_by_cell[cell] = position
        if position == render_state.player_position:
            frame.cursor = cell
    return position_by_cell


def _find_bounds(mask: Mask) -> Rect:
    xs, ys = mask.nonzero()
    return Rect(int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1)


def _compute_priorities(render_state: RenderState) -> NDArray[np.uint8]:
    priority_by_shape = {"wall": _WALL, "door": _DOOR}
    terrain_priorities = np.array(
        [
            _LANDMARK if style.landmark else priority_by_shape.get(style.shape, _GROUND)
            for style in get_terrain_styles()
        ],
        np.uint8,
    )
    terrain_priorities[UNKNOWN_TERRAIN] = _UNKNOWN
    priorities = terrain_priorities.take(render_state.terrain)
    for position, sightings in render_state.sightings.items():
        priorities[position] = max(priorities[position], _OBJECT * bool(sightings))
    for position in render_state.creatures:
        priorities[position] = _PLAYER if position == render_state.player_position else _CREATURE
    return priorities


def _find_top_position(priorities: NDArray[np.uint8], block: Rect) -> Point:
    window = priorities[block.slices]
    dx, dy = divmod(int(window.argmax()), window.shape[1])
    return block.x + dx, block.y + dy


def _compute_block_colour(glyph_frame: Frame, priorities: NDArray[np.uint8], block: Rect) -> int:
    """Return the RGB value that stands for the map cells of `block` in a half block."""
    black = get_named_colour("black").rgb
    if block.y >= glyph_frame.height:
        return black
    x, y = _find_top_position(priorities, block)
    priority = priorities.item(x, y)
    if priority == _WALL or priority > _GROUND:
        return mix_colours(black, _WALL_RGB, 1 if priority == _WALL else 0.25)
    foreground = unpack_cell_style(glyph_frame.cell_styles[y * glyph_frame.width + x])[0]
    return mix_colours(black, foreground.rgb, _GROUND_OPACITY * (priority == _GROUND))
