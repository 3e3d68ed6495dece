"""Draw the animated scene in a few coarse steps, because each distinct tile costs output."""

from collections.abc import Iterable, Iterator

from msgspec.structs import astuple

from game.core.geometry import Point
from game.ui.core.colours import TRANSPARENT, get_cell_style
from game.ui.core.frame import Frame
from game.ui.core.map_layer import FloatingSprite
from game.ui.core.tile_layers import CellSprite, ShiftedStack
from game.ui.render.ambient_sprites import AmbientSprites
from game.ui.render.animation import Particle
from game.ui.render.camera import Viewport
from game.ui.render.glyph_renderer import slice_frame_layer
from game.ui.render.marker_sprites import iter_overlay_sprites, iter_particle_sprites
from game.ui.render.render_state import Overlay, RenderState
from game.ui.render.scene_animator import SLIDE_SECONDS, SceneAnimator
from game.ui.render.tile_renderer import TileRenderer

STEP_SECONDS = SLIDE_SECONDS / 2  # a slide has one intermediate frame
_TILE_PIXELS, _OFFSET_PIXELS = 16, 4  # offsets are rounded, so that few tiles are distinct


class SteppedRenderer:
    def __init__(self, scene: SceneAnimator) -> None:
        self._scene, self._tile_renderer = scene, TileRenderer()

    def render(
        self,
        frame: Frame,
        viewport: Viewport,
        render_state: RenderState,
        overlay: Overlay,
        particles: Iterable[Particle],
        now: float,
    ) -> None:
        """Draw the scene one step after `now`, so that a key's first frame shows movement."""
        time, colour_blind = now + STEP_SECONDS, frame.display_settings.colour_blind
        if time < self._scene.end_time:
            frame.request_tick(STEP_SECONDS)
        creature_parts = list(split_into_cells(self._scene.sample_actors(time)))
        sprites = [
            # The creature flashes; a separate mark would add two images to every blow.
            *iter_particle_sprites((p for p in particles if p.kind != "hit"), colour_blind),
            *iter_overlay_sprites(Overlay(overlay.cursor), colour_blind),
            *self._scene.sample_effects(time),
        ]
        scene_sprites = [*creature_parts, *split_into_cells(sprites)]
        if frame.display_settings.animations:
            ambient = AmbientSprites(render_state).sample_turn(render_state.turn)
            scene_sprites[:0] = split_into_cells(ambient)
        frame.tiles = self._tile_renderer.build_layers(
            frame,
            viewport,
            render_state,
            overlay,
            scene_sprites,
            covered_cells=dict(creature_parts),
        )
        slice_frame_layer(frame, frame.glyphs, viewport)[:] = ord(" ")
        slice_frame_layer(frame, frame.cell_styles, viewport)[:] = (
            get_cell_style("white", "black") | TRANSPARENT
        )


def split_into_cells(sprites: Iterable[FloatingSprite]) -> Iterator[tuple[Point, CellSprite]]:
    """Yield the part of each of `sprites` that lies in each map cell.

    >>> [(cell, part.offset) for cell, part in split_into_cells([FloatingSprite((2.5, 1), ())])]
    [((2, 1), (8, 0)), ((3, 1), (-8, 0))]
    """
    for position, stack, buried_rows in map(astuple, sprites):
        (x, dx), (y, dy) = (
            divmod(_round_offset(coordinate * _TILE_PIXELS), _TILE_PIXELS)
            for coordinate in position
        )
        if not (dx or dy or buried_rows):
            yield from (((x, y), sprite) for sprite in stack)
            continue
        for column in range(1 + bool(dx)):
            for row in range(1 + bool(dy)):
                offset = dx - column * _TILE_PIXELS, dy - row * _TILE_PIXELS
                yield (x + column, y + row), ShiftedStack(stack, offset, _round_offset(buried_rows))


def _round_offset(pixels: float) -> int:
    return round(pixels / _OFFSET_PIXELS) * _OFFSET_PIXELS
