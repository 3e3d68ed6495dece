"""The moving parts of a `MapLayer`."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from game.ui.core.tile_layers import HealthBar, SpriteInstance

MapPoint = tuple[float, float]  # in map cells; whole numbers are top-left corners
SpriteStack = tuple[SpriteInstance | HealthBar, ...]  # bottom first
AMBIENT_STEP_SECONDS = 0.25


class FloatingSprite(Struct, frozen=True, gc=False):
    """Sprites drawn at any position over the floor. A frame creates hundreds."""

    position: MapPoint
    stack: SpriteStack
    buried_rows: int = 0  # pixel rows that are still below the ground


class SceneSample(NamedTuple):
    """Everything on the map that moves, at one instant."""

    centre: MapPoint  # shown at the centre of the frame
    sprites: Sequence[FloatingSprite]
    wash_colour: int = 0  # mixed into the whole map
    wash_opacity: float = 0
    is_moving: bool = False  # later samples will differ, not counting ambient animation
