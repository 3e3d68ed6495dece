"""Looping animation of visible water, lava, fire and torches."""

import math
from collections.abc import Iterator
from heapq import nsmallest

import numpy as np

from game.content.registry import cache_per_content
from game.core.masks import Mask, mask_to_points
from game.ui.core.map_layer import FloatingSprite, SpriteStack
from game.ui.core.tile_layers import SpriteInstance
from game.ui.render.render_state import RenderState
from game.ui.render.terrain_styles import get_palette, get_terrain_styles

_Loop = tuple[SpriteStack, ...]  # one stack for each step; an empty stack draws nothing
_RIPPLE: _Loop = (*((SpriteInstance(f"mark/ripple_{n}"),) for n in range(3)), *[()] * 5)
_FLAME: _Loop = tuple((SpriteInstance(f"mark/flame_{n}"),) for n in (0, 1, 2, 1, 0, 2))
_FIRE: _Loop = (
    (SpriteInstance("field/fire", opacity=0.7, flipped=True),),
    (),
    (SpriteInstance("field/fire", opacity=0.7, brightness=0.8),),
)
_MAX_SPRITES_PER_TURN = 3  # in a terminal, each one that changes costs an image


class AmbientSprites:
    def __init__(self, render_state: RenderState) -> None:
        self._centre = render_state.player_position or (0, 0)
        terrain, visible = render_state.terrain, render_state.visible
        liquids, torches, walls = _get_terrain_masks(render_state.palette)
        loop_by_position = {
            position: _RIPPLE
            for position in mask_to_points(liquids.take(terrain) & visible)
            if position not in render_state.sightings  # ripples would be drawn over the item
        }
        for x, y in mask_to_points(torches.take(terrain) & visible):
            # A torch shows only on a wall's south face.
            if y + 1 == terrain.shape[1] or not walls[terrain.item(x, y + 1)]:
                loop_by_position[x, y] = _FLAME
        for field, strength in render_state.fields.items():
            if render_state.get_field_spec(field).force == "fire":
                loop_by_position |= dict.fromkeys(mask_to_points((strength > 0) & visible), _FIRE)
        self._loop_by_position = loop_by_position

    def __bool__(self) -> bool:
        return bool(self._loop_by_position)

    def sample_sprites(self, step: int) -> Iterator[FloatingSprite]:
        for (x, y), loop in self._loop_by_position.items():
            if stack := loop[(step + x * x * 3 + y * 5 + x * y) % len(loop)]:
                yield FloatingSprite((x, y), stack)

    def sample_turn(self, turn: int) -> list[FloatingSprite]:
        """Return the sprites nearest to the player, for a view that is static between turns."""
        return nsmallest(
            _MAX_SPRITES_PER_TURN,
            self.sample_sprites(turn),
            key=lambda sprite: math.dist(sprite.position, self._centre),
        )


@cache_per_content
def _get_terrain_masks(palette: str) -> tuple[Mask, Mask, Mask]:
    """Return the liquid, torch and wall masks, indexed by terrain code."""
    styles, has_torches = get_terrain_styles(), get_palette(palette).deco == "torch"
    return (
        np.array([style.depth >= 0.5 for style in styles]),
        np.array([style.carved and has_torches for style in styles]),
        np.array([style.shape in ("wall", "void") for style in styles]),
    )
