"""Draw list of the sprite-mode map: terrain sprite stacks, lighting and overlay sprites."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.core.geometry import Point


class TerrainLayer(NamedTuple):
    """One layer of a cell's terrain. `sprite` is a name in the `terrain/` family."""

    sprite: str
    variant: int = 0  # taken modulo the sprite's variant count
    cutout_masks: tuple[str, ...] = ()  # sprites whose shapes are cut out of this one
    shore: bool = False  # brighten the cut edge
    tint: int | None = None


class SpriteInstance(NamedTuple):
    """A sprite drawn over the lit terrain."""

    sprite: str
    colour: int = 0xFFFFFF
    tinted: bool = False
    glyph: str = "?"  # fallback if a mod provides no sprite
    brightness: float = 1
    opacity: float = 1
    flipped: bool = False
    cutout_masks: tuple[str, ...] = ()  # as in TerrainLayer
    silhouette: bool = False  # every pixel takes `colour`
    is_fallen: bool = False  # lies on its side


class HealthBar(NamedTuple):
    """A health bar along the bottom of a cell."""

    width_pixels: int
    colour: int


class ShiftedStack(NamedTuple):
    """The part of a stack of sprites that shows in a cell when the stack is not aligned with it."""

    stack: tuple[SpriteInstance | HealthBar, ...]
    offset: tuple[int, int]  # pixels from the cell's corner to the stack's
    buried_rows: int = 0  # as in FloatingSprite


HEALTH_BAR_WIDTH = 14
CellSprite = SpriteInstance | HealthBar | ShiftedStack
TerrainStack = tuple[TerrainLayer, ...]


class TileLayers(NamedTuple):
    """The visible map, indexed [x, y] from its top-left cell."""

    screen_origin: tuple[int, int]  # screen cell of the top-left map cell
    palette: str
    terrain_stacks: NDArray[np.object_]  # one TerrainStack per cell; empty draws black
    # RGB at each cell corner (smooth light) or for each cell; 128 leaves a sprite unchanged.
    light: NDArray[np.uint8]
    sprites: dict[Point, list[CellSprite]]
    zoom: int = 1  # each map cell is repeated `zoom` times on both axes, and shows one piece

    @property
    def has_smooth_light(self) -> bool:
        return self.light.shape[:2] != self.terrain_stacks.shape

    def enlarge_tiles(self, zoom: int) -> "TileLayers":
        """Return these layers, which must have flat light, at `zoom` times their size."""
        pieces = list(product(range(zoom), repeat=2))
        return self._replace(
            terrain_stacks=self.terrain_stacks.repeat(zoom, axis=0).repeat(zoom, axis=1),
            light=self.light.repeat(zoom, axis=0).repeat(zoom, axis=1),
            sprites={
                (x * zoom + column, y * zoom + row): sprites
                for (x, y), sprites in self.sprites.items()
                for column, row in pieces
            },
            zoom=zoom,
        )
