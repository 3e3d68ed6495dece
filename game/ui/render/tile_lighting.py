"""Sprite-mode lighting: interpolated between cell corners, or one of a few levels for each cell."""

from typing import NamedTuple

import numpy as np

from game.content.registry import cache_per_content
from game.core.geometry import Rect
from game.core.masks import Grid, Mask, dilate_mask
from game.model.terrain import UNKNOWN_TERRAIN
from game.ui.render.render_state import RenderState
from game.ui.render.terrain_styles import get_palette, get_terrain_styles

# RGB light levels; 128 leaves a sprite unchanged.
_REMEMBERED_LIGHT = np.array([70, 73, 92], np.float32)
_AMBIENT_LIGHT = np.array([102, 103, 114], np.float32)
_DAYLIGHT = np.array([128, 126, 122], np.float32)
_TORCH_LIGHT = np.array([66, 50, 20], np.float32)
_GLOW_LIGHT = np.array([56, 30, 4], np.float32)
_MIN_LANDMARK_LIGHT = 120  # keeps stairs easy to find
_TORCH_RADIUS = 4.2  # cells; brightness falls to 1/e at this distance
_FRONTIER_GAIN = np.float32(0.35)
_GLOW_REACH = 2  # cells beyond a light source that affect a corner's light

# Flat light has few levels, because a terminal receives each lit tile as a separate image and
# every change of level adds output. They are listed, because rounding channels shifts the hue.
# None is centred on the player, because a step would then resend every tile on its edge.
_REMEMBERED, _VISIBLE, _BRIGHT = range(3)
_FLAT_LIGHT_LEVELS = np.array(
    [_REMEMBERED_LIGHT, *(_AMBIENT_LIGHT + _TORCH_LIGHT * gain for gain in (0.45, 0.8))], np.uint8
)


class LightingTables(NamedTuple):
    """Masks indexed by terrain code."""

    walls: Mask
    light_sources: Mask
    landmarks: Mask


@cache_per_content
def get_lighting_tables(palette: str) -> LightingTables:
    has_torches, styles = get_palette(palette).deco == "torch", get_terrain_styles()
    return LightingTables(
        np.array([style.shape == "wall" for style in styles]),
        np.array([style.glows or (style.carved and has_torches) for style in styles]),
        np.array([style.landmark for style in styles]),
    )


def compute_flat_light(render_state: RenderState, map_rect: Rect) -> Grid:
    """Return the RGB light of each cell of `map_rect`, with shape `(width, height, 3)`."""
    levels = np.full(render_state.terrain.shape, _VISIBLE, np.uint8)
    if (light_sources := _find_light_sources(render_state)).any():
        levels[dilate_mask(light_sources)] = _BRIGHT
    levels *= render_state.visible
    landmarks = get_lighting_tables(render_state.palette).landmarks.take(render_state.terrain)
    levels[landmarks] = _BRIGHT
    return _FLAT_LIGHT_LEVELS.take(levels[map_rect.slices], axis=0)


def compute_smooth_light(render_state: RenderState, map_rect: Rect) -> Grid:
    """Return the RGB light at the corners of `map_rect`, shaped `(width + 1, height + 1, 3)`."""
    left, top = max(map_rect.x - _GLOW_REACH, 0), max(map_rect.y - _GLOW_REACH, 0)
    right, bottom = map_rect.x + map_rect.width, map_rect.y + map_rect.height
    window = np.s_[left : right + _GLOW_REACH, top : bottom + _GLOW_REACH]
    tables, terrain = get_lighting_tables(render_state.palette), render_state.terrain[window]
    known_counts, visible_counts, wall_counts, glow = map(
        _sum_at_corners,
        (
            terrain != UNKNOWN_TERRAIN,
            render_state.visible[window],
            tables.walls.take(terrain),
            _find_light_sources(render_state)[window],
        ),
    )
    # Only corners of visible cells differ from the remembered light.
    xs, ys = visible_counts.nonzero()
    blurred_glow = _sum_at_corners(_sum_at_corners(glow))[xs + 1, ys + 1]
    visible_light = np.minimum(blurred_glow / np.float32(14), 0.7)[:, None] * _GLOW_LIGHT
    if render_state.player_position:
        x, y = render_state.player_position
        squared_distances = (xs + left - x - 0.5) ** 2 + (ys + top - y - 0.5) ** 2
        torch = np.exp(-squared_distances / _TORCH_RADIUS**2, dtype=np.float32)
        visible_light += _AMBIENT_LIGHT + torch[:, None] * _TORCH_LIGHT
    else:
        visible_light += _DAYLIGHT
    visible_fractions = visible_counts[xs, ys] / np.maximum(known_counts[xs, ys], np.float32(1))
    light = np.tile(_REMEMBERED_LIGHT, (*known_counts.shape, 1))
    light[xs, ys] += (visible_light - _REMEMBERED_LIGHT) * visible_fractions[:, None]
    if render_state.player_position:
        # Fade floor next to unknown cells, to distinguish it from walls.
        light *= np.where((known_counts < 4) & (wall_counts == 0), _FRONTIER_GAIN, 1)[..., None]
        landmark_corners = _sum_at_corners(tables.landmarks.take(terrain)).nonzero()
        light[landmark_corners] = np.maximum(light[landmark_corners], _MIN_LANDMARK_LIGHT)
    light = light[map_rect.x - left : right - left + 1, map_rect.y - top : bottom - top + 1]
    return np.asarray(np.minimum(light, 255), np.uint8)


def _find_light_sources(render_state: RenderState) -> Mask:
    """Return the mask of visible cells that glow or burn."""
    tables = get_lighting_tables(render_state.palette)
    light_sources = tables.light_sources.take(render_state.terrain)
    for field, strength in render_state.fields.items():
        if render_state.get_field_spec(field).force == "fire":
            light_sources |= strength > 0
    return light_sources & render_state.visible


def _sum_at_corners(grid: Mask | Grid) -> Grid:
    """Return, for each cell corner, the sum of the four cells of `grid` that share it."""
    padded = np.zeros((grid.shape[0] + 2, grid.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = grid
    pair_sums = padded[1:] + padded[:-1]
    return np.asarray(pair_sums[:, 1:] + pair_sums[:, :-1])
