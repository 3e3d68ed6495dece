"""Repair rooms that their random placement steps left impassable."""

import numpy as np
import tcod.path

from game.core.geometry import Point
from game.core.masks import Mask, mask_to_points
from game.core.pathfinding import compute_distance_map, flood_fill
from game.mapgen.rooms.room_view import RoomView
from game.model.terrain import get_terrain_table

# Any detour is cheaper than changing terrain, which is cheaper than removing an obstacle.
TERRAIN_CHANGE_COST = 1_000
OBSTACLE_REMOVAL_COST = 5_000


def connect_room_interior(room_view: RoomView, path_terrain: str) -> None:
    """Change the fewest cells that connect every door, stair and spawn.

    Solid cells become `path_terrain`. Cells that stay unreachable are reserved and closed to
    teleports.
    """
    safe_mask = room_view.get_safe_mask() & room_view.interior_mask
    if safe_mask.tobytes() == room_view.interior_mask.tobytes():
        return
    goals = room_view.thresholds + mask_to_points(
        (room_view.occupied | room_view.reserved) & safe_mask
    )
    # Orthogonal paths are also visible.
    reachable_mask = safe_mask & flood_fill(safe_mask, goals[0], diagonal=False)
    if not all(map(reachable_mask.item, goals)):
        _clear_paths(room_view, goals, safe_mask, path_terrain)
        reachable_mask = flood_fill(safe_mask, goals[0], diagonal=False)
    if np.count_nonzero(unreachable_mask := safe_mask & ~reachable_mask):
        room_view.reserved |= unreachable_mask
        room_view.get_array_view(room_view.builder.floor.no_teleport)[unreachable_mask] = True


def _clear_paths(
    room_view: RoomView, goals: list[Point], safe_mask: Mask, path_terrain: str
) -> None:
    """Clear the cheapest path from the first of `goals` to each other; update `safe_mask`."""
    builder, terrain_table = room_view.builder, get_terrain_table()
    obstacles = room_view.get_array_view(builder.obstacles)
    cost = (
        np.where(safe_mask, 1, np.where(obstacles, OBSTACLE_REMOVAL_COST, TERRAIN_CHANGE_COST))
        * room_view.interior_mask
    )
    distances = compute_distance_map(cost, goals[0], diagonal_cost=0)
    cells_to_clear: list[Point] = [] if safe_mask[goals[0]] else [goals[0]]
    for goal in goals:
        if distances[goal] >= TERRAIN_CHANGE_COST:
            route = tcod.path.hillclimb2d(distances, goal, True, False).tolist()
            cells_to_clear += [(x, y) for x, y in route if not safe_mask[x, y]]
    for position in cells_to_clear:
        if obstacles[position]:
            builder.remove_spawns(room_view.to_floor_position(position))
        terrain_spec = terrain_table.specs[room_view.terrain[position]]
        if terrain_spec.solid or terrain_spec.hazard:
            room_view.terrain[position] = terrain_table.code_by_id[
                "bridge" if terrain_spec.hazard else path_terrain
            ]
        safe_mask[position] = True
