"""The sprites drawn over creatures: particles, labels and the cursor."""

from collections.abc import Iterable, Iterator

from game.core.geometry import Point
from game.ui.core.colours import get_named_colour
from game.ui.core.map_layer import FloatingSprite
from game.ui.core.tile_layers import SpriteInstance
from game.ui.render.animation import Particle
from game.ui.render.render_state import Overlay


def iter_particle_sprites(
    particles: Iterable[Particle], colour_blind: bool
) -> Iterator[FloatingSprite]:
    for position, kind, colour in particles:
        yield _create_marker(position, f"mark/{kind}", colour, colour_blind)


def iter_overlay_sprites(overlay: Overlay, colour_blind: bool) -> Iterator[FloatingSprite]:
    for position, (text, colour) in overlay.labels.items():
        yield _create_marker(position, "mark/area", colour, colour_blind)
        yield _create_marker(position, f"tag/{text}", colour, colour_blind)
    if overlay.cursor:
        yield FloatingSprite(overlay.cursor, (SpriteInstance("mark/target"),))


def _create_marker(position: Point, sprite: str, colour: str, colour_blind: bool) -> FloatingSprite:
    rgb = get_named_colour(colour, colour_blind).rgb
    return FloatingSprite(position, (SpriteInstance(sprite, rgb, tinted=True),))
