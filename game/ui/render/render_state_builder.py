"""Build a `RenderState` from what the player knows."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from game.descriptions.appearance import build_creature_renderables
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor
from game.rules.telegraphs import get_telegraphed_cells
from game.ui.render.render_state import RenderState


def build_render_state(world: World) -> RenderState:
    """Return the current floor's render state. It shares the floor's arrays: use it for
    one frame.
    """
    return replace(
        _build_remembered_state(world.floor, world.run.appearances),
        creatures=build_creature_renderables(world),
        player_position=world.get_position(PLAYER_ID),
        telegraphed_cells=get_telegraphed_cells(world),
        identified=world.run.identified,
        turn=world.run.turn,
    )


def build_inactive_floor_state(floor: Floor, appearances: Mapping[str, str]) -> RenderState:
    """Return the render state of a visited `floor` that the player is not on."""
    return replace(
        _build_remembered_state(floor, appearances), visible=np.zeros_like(floor.visible)
    )


def _build_remembered_state(floor: Floor, appearances: Mapping[str, str]) -> RenderState:
    return RenderState(
        floor_id=floor.floor_id,
        palette=floor.palette,
        terrain=floor.memory,
        visible=floor.visible,
        searched=floor.searched,
        tints=floor.tints,
        fields=floor.fields,
        sightings=floor.remembered_entities,
        appearances=appearances,
        creatures={},
    )
