"""Choose doors for rooms inserted into existing terrain, and dig connecting corridors."""

import numpy as np
import tcod.path
from numpy.typing import NDArray

from game.content.schemas.rooms import RoomSpec
from game.core.geometry import Point, Rect
from game.core.masks import Mask
from game.core.pathfinding import compute_distance_map
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.rooms.room_painter import get_door_positions

DIGGING_COST = 5


def get_door_front(rect: Rect, door: Point) -> Point:
    """Return the cell just outside `door`, which is on the border of `rect`.

    >>> get_door_front(Rect(2, 2, 5, 5), (2, 4)), get_door_front(Rect(2, 2, 5, 5), (3, 6))
    ((1, 4), (3, 7))
    """
    x, y = door
    return x + (x == rect.right) - (x == rect.x), y + (y == rect.bottom) - (y == rect.y)


def get_accessible_door_positions(builder: MapBuilder, spec: RoomSpec, rect: Rect) -> list[Point]:
    """Return the door positions of `rect` that do not open onto the floor's border."""
    floor_interior = Rect(0, 0, builder.floor.width, builder.floor.height).to_inset()
    return [
        position
        for position in get_door_positions(spec, rect)
        if floor_interior.contains_point(get_door_front(rect, position))
    ]


def compute_digging_costs(
    builder: MapBuilder, start: Point, cost_multipliers: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Return the path cost from `start` to each cell, digging where necessary.

    `cost_multipliers` scales each cell's cost; 0 makes the cell impassable.
    """
    return compute_distance_map(
        np.where(builder.get_safe_mask(), 1, DIGGING_COST) * cost_multipliers,
        start,
        diagonal_cost=0,
    )


def dig_corridor(
    builder: MapBuilder, costs: NDArray[np.int32], start: Point, connected_mask: Mask
) -> list[Point]:
    """Clear the cheapest path from `start` to `connected_mask`; return the changed cells."""
    changed_cells = []
    for x, y in tcod.path.hillclimb2d(costs, start, True, False).tolist():
        if connected_mask[x, y]:
            break
        terrain_spec = builder.floor.get_terrain((x, y))
        if terrain_spec.solid or terrain_spec.hazard:
            builder.set_terrain((x, y), "bridge" if terrain_spec.hazard else "floor")
        if terrain_spec.solid or terrain_spec.hazard or builder.obstacles[x, y]:
            builder.remove_spawns((x, y))
            changed_cells.append((x, y))
    return changed_cells
