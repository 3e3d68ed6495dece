"""Passability and reachability masks of the actual floor, regardless of player knowledge."""

from game.core.geometry import Point
from game.core.masks import Mask
from game.core.pathfinding import UNREACHABLE, compute_distance_map
from game.ecs.components import Position
from game.ecs.fixture_components import Obstacle
from game.ecs.world import World
from game.model.terrain import get_terrain_table


def get_passable_mask(world: World, allowed_terrain: Mask) -> Mask:
    """Return the mask of cells with no blocking fixture and a terrain code set in
    `allowed_terrain`.
    """
    passable_mask = allowed_terrain.take(world.floor.terrain)
    for _, (_, position) in world.get_components(Obstacle, Position):
        passable_mask[position.point] = False
    return passable_mask


def get_reachable_mask(world: World, start: Point) -> Mask:
    """Return the mask of cells reachable by walking from `start`."""
    return (
        compute_distance_map(get_passable_mask(world, get_terrain_table().walkable), start)
        < UNREACHABLE
    )
