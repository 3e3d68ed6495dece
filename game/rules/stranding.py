"""Detection and rescue of a player who has no path to an exit."""

import numpy as np

from game.content.registry import get_content
from game.core.masks import Mask
from game.core.pathfinding import flood_fill
from game.ecs.components import Creature, Fixture
from game.ecs.world import PLAYER_ID, World
from game.model.terrain import get_terrain_table
from game.rules.movement import move_creature
from game.rules.occupancy import is_cell_free, iter_cells_by_distance
from game.rules.passability import get_passable_mask
from game.rules.protection import PERMANENT_TURNS, get_flight_turns
from game.rules.quest_flags import has_flag


def _get_traversable_mask(world: World) -> Mask:
    """Return the cells that the player can pass by walking, searching or using a carried key."""
    table = get_terrain_table()
    has_key = np.array([bool(s.key) and has_flag(world, f"has:{s.key}") for s in table.specs])
    can_fly = get_flight_turns(world) == PERMANENT_TURNS
    mask = get_passable_mask(
        world, (~table.solid if can_fly else table.walkable) | table.secret | has_key
    )
    for entity, fixture in world.query(Fixture):
        if get_content().fixture[fixture.id].pushable:  # see `can_squeeze_past_boulder`
            mask[world.get_position(entity)] = True
    return mask


def is_player_stranded(world: World) -> bool:
    """Return whether the player, on firm ground, has no path to an exit or the arrival cell.

    Enclosure with a hostile boss is excluded, because killing the boss may open the way.
    """
    floor, position = world.floor, world.get_position(PLAYER_ID)
    terrain = floor.get_terrain(position)
    if terrain.hazard or terrain.solid:
        return False
    reachable_mask = flood_fill(_get_traversable_mask(world), position)
    if any(map(reachable_mask.item, (floor.arrival_position, *floor.exits))):
        return False
    return not any(
        creature.boss
        and creature.faction == "hostile"
        and reachable_mask.item(world.get_position(entity))
        for entity, creature in world.query(Creature)
    )


def rescue_player(world: World) -> None:
    """Move the player to the nearest free cell that has a walkable path to the arrival cell."""
    floor, table = world.floor, get_terrain_table()
    connected_mask = flood_fill(
        get_passable_mask(world, table.walkable | table.secret), floor.arrival_position
    )
    destinations = (
        position
        for position in iter_cells_by_distance(world, world.get_position(PLAYER_ID))
        if connected_mask.item(position)
        and is_cell_free(world, position)
        and position not in world.objects_by_position
    )
    if destination := next(destinations, None):
        move_creature(world, PLAYER_ID, destination)
