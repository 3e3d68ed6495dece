"""Cached static layer of the text-mode map: terrain and the top object of each cell."""

import numpy as np

from game.descriptions.appearance import create_remembered_renderable
from game.ui.core.colours import BACKGROUND_MASK, DisplaySettings
from game.ui.render.glyph_autotile import compute_form_indexes
from game.ui.render.glyph_colours import build_terrain_tables, get_foreground_style
from game.ui.render.render_state import RenderState
from game.ui.render.terrain_styles import get_terrain_styles

_OBJECT_FADE_BY_BAND = (0.35, 0, 0)


class GlyphCache:
    """`glyphs` is indexed [x, y] and `cell_styles` [band, x, y]; a move only reselects
    light bands.
    """

    def __init__(self) -> None:
        self._terrain_cache_key: tuple[object, ...] = ()
        self._objects_cache_key: tuple[object, ...] = ()

    def update(self, render_state: RenderState, display_settings: DisplaySettings) -> None:
        map_bytes = (
            render_state.terrain.shape,
            render_state.terrain.tobytes(),
            render_state.searched.tobytes(),
        )
        terrain_key = map_bytes, render_state.floor_id, display_settings, get_terrain_styles()
        terrain_changed = terrain_key != self._terrain_cache_key
        objects_changed = (
            render_state.sightings,
            render_state.appearances,
            display_settings,
            get_terrain_styles(),
        ) != self._objects_cache_key
        if terrain_changed:
            self._terrain_cache_key, self._form_indexes = (
                terrain_key,
                compute_form_indexes(render_state),
            )
        if objects_changed:
            self._objects_cache_key = (
                dict(render_state.sightings),
                dict(render_state.appearances),
                display_settings,
                get_terrain_styles(),
            )
            self._collect_objects(render_state, display_settings.colour_blind)
        if terrain_changed or objects_changed:
            glyph_table, style_table = build_terrain_tables(render_state.palette, display_settings)
            self.glyphs, self.cell_styles = (
                glyph_table.take(self._form_indexes),
                style_table.take(self._form_indexes, 1),
            )
            xs, ys = self.object_indexes
            self.glyphs[xs, ys] = self._object_glyphs
            self.cell_styles[:, xs, ys] = (
                self.cell_styles[:, xs, ys] & BACKGROUND_MASK | self._object_styles
            )

    def _collect_objects(self, render_state: RenderState, colour_blind: bool) -> None:
        occupied_cells = {
            position: sightings
            for position, sightings in render_state.sightings.items()
            if sightings
        }
        top_objects = [
            create_remembered_renderable(sightings[-1], render_state.appearances)
            for sightings in occupied_cells.values()
        ]
        self.object_indexes = tuple(np.array(list(occupied_cells), np.intp).reshape(-1, 2).T)
        self._object_glyphs = np.array(
            [ord(renderable.glyph) for renderable in top_objects], np.uint32
        )
        cell_styles = [
            [
                get_foreground_style(renderable.colour, colour_blind, fade)
                for renderable in top_objects
            ]
            for fade in _OBJECT_FADE_BY_BAND
        ]
        self._object_styles = np.array(cell_styles, np.uint64)
