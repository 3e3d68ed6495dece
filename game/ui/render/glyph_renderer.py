"""Text-mode map renderer: the lit static layer, then fields, creatures and overlays."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from game.core.geometry import Point
from game.ui.core.colours import (
    BACKGROUND_MASK,
    FOREGROUND_MASK,
    REVERSE_VIDEO,
    ColourDepth,
    get_named_colour,
    pack_cell_style,
)
from game.ui.core.frame import Frame
from game.ui.render.animation import Particle
from game.ui.render.camera import Viewport
from game.ui.render.glyph_cache import GlyphCache
from game.ui.render.glyph_colours import (
    BAND_REMEMBERED,
    BAND_TORCHLIT,
    BAND_VISIBLE,
    get_background_style,
    get_creature_style,
    get_foreground_style,
)
from game.ui.render.render_state import Overlay, RenderState

_TORCH_RADIUS = 3
_TORCH_MASK = np.hypot(*np.ogrid[-3:4, -3:4]) < _TORCH_RADIUS + 0.4
_UNICODE_FIELD_GLYPHS = {"gas": "░", "fuel": "▲"}  # their ASCII glyphs also mean food and traps


class GlyphRenderer:
    def __init__(self) -> None:
        self._glyph_cache = GlyphCache()

    def render(
        self,
        frame: Frame,
        viewport: Viewport,
        render_state: RenderState,
        overlay: Overlay,
        particles: Sequence[Particle],
    ) -> None:
        colour_blind, glyph_cache = frame.display_settings.colour_blind, self._glyph_cache
        glyph_cache.update(render_state, frame.display_settings)
        glyphs, cell_styles = (
            glyph_cache.glyphs.copy(),
            _apply_lighting(glyph_cache.cell_styles, render_state, frame.display_settings.depth),
        )
        for field, strength in render_state.fields.items():
            spec, field_mask = (
                render_state.get_field_spec(field),
                (strength > 0) & render_state.visible,
            )
            cell_styles[field_mask] = cell_styles[
                field_mask
            ] & FOREGROUND_MASK | get_background_style(spec.colour, 0.3, colour_blind, False)
            field_mask[glyph_cache.object_indexes] = False
            unicode_glyph = (
                None if frame.display_settings.ascii else _UNICODE_FIELD_GLYPHS.get(spec.spreads)
            )
            glyphs[field_mask] = ord(unicode_glyph or spec.glyph)
            cell_styles[field_mask] = cell_styles[
                field_mask
            ] & BACKGROUND_MASK | get_foreground_style(spec.colour, colour_blind)
        for position in render_state.telegraphed_cells:
            if not render_state.sightings.get(position):
                glyphs[position], cell_styles[position] = (
                    ord("×"),
                    get_foreground_style("yellow", colour_blind),
                )
        for position, renderable in render_state.creatures.items():
            glyphs[position], cell_styles[position] = (
                ord(renderable.glyph),
                get_creature_style(renderable, cell_styles.item(position), colour_blind),
            )

        def highlight_cells(
            cells: Sequence[Point], colour: str, opacity: float, glyph: str = ""
        ) -> None:
            for position in filter(viewport.map_rect.contains_point, cells):
                cell_styles[position] = cell_styles.item(
                    position
                ) & ~BACKGROUND_MASK | get_background_style(colour, opacity, colour_blind, True)
                if glyph and position not in render_state.creatures:
                    glyphs[position] = ord(glyph)
                    cell_styles[position] = cell_styles.item(
                        position
                    ) & ~FOREGROUND_MASK | get_foreground_style(colour, colour_blind)

        highlight_cells(render_state.telegraphed_cells, "red", 0.5)
        highlight_cells(overlay.area, "orange", 0.4)
        highlight_cells(overlay.path, "blue", 0.35, "•")
        for particle in particles:
            highlight_cells(
                [particle.position],
                particle.colour,
                0.5,
                "*" if particle.kind in ("missile", "blast") else "",
            )
        if overlay.cursor and viewport.map_rect.contains_point(overlay.cursor):
            cell_styles[overlay.cursor] = pack_cell_style(
                get_named_colour("black"), get_named_colour("yellow"), REVERSE_VIDEO
            )

        visible_slices = viewport.map_rect.slices
        slice_frame_layer(frame, frame.glyphs, viewport)[:] = glyphs[visible_slices].T
        slice_frame_layer(frame, frame.cell_styles, viewport)[:] = cell_styles[visible_slices].T


def slice_frame_layer(
    frame: Frame, layer: "array[int]", viewport: Viewport
) -> NDArray[np.unsignedinteger]:
    """Return a writable view of the part of `layer` that `viewport` covers, indexed [y, x]."""
    (x, y), (_, _, width, height) = viewport.screen_origin, viewport.map_rect
    grid = np.frombuffer(layer, layer.typecode).reshape(frame.height, frame.width)
    return grid[y : y + height * viewport.cell_height, x : x + width * viewport.cell_width]


def _apply_lighting(
    bands: NDArray[np.uint64], render_state: RenderState, colour_depth: ColourDepth
) -> NDArray[np.uint64]:
    cell_styles: NDArray[np.uint64] = np.where(
        render_state.visible, bands[BAND_VISIBLE], bands[BAND_REMEMBERED]
    )
    if render_state.player_position and colour_depth != "256":  # 256 colours lack a dark warm tone
        x, y = (
            render_state.player_position[0] - _TORCH_RADIUS,
            render_state.player_position[1] - _TORCH_RADIUS,
        )
        torch_window = np.s_[max(x, 0) : x + len(_TORCH_MASK), max(y, 0) : y + len(_TORCH_MASK)]
        visible_mask = render_state.visible[torch_window]
        torch_mask = _TORCH_MASK[max(-x, 0) :, max(-y, 0) :][
            : visible_mask.shape[0], : visible_mask.shape[1]
        ]
        np.copyto(
            cell_styles[torch_window],
            bands[BAND_TORCHLIT][torch_window],
            where=visible_mask & torch_mask,
        )
    return cell_styles
