"""Cell selectors that depend on the current contents of a `RoomView`."""

import numpy as np
import tcod.path

from game.content.registry import get_content
from game.content.schemas.rooms import Gradient
from game.core.geometry import DIRECTIONS, add_points, trace_ray
from game.core.masks import Mask, mask_to_points
from game.core.pathfinding import compute_distance_map, flood_fill
from game.core.rng import Range
from game.mapgen.core.mask_ops import choose_cell
from game.mapgen.rooms.room_view import PLAIN_WALL_IDS, RoomView
from game.mapgen.rooms.shapes import generate_smooth_noise, generate_white_noise
from game.model.blueprint import FixtureSpawn
from game.model.terrain import get_terrain_table

TRAIL_COST_EXPONENT = 8  # applied to terrain height; higher values make trails wind more


def select_reachable_cells(room_view: RoomView, starts: Mask, through_doors: bool = True) -> Mask:
    """Return the cells reachable from `starts` without moving a boulder.

    Doors, including secret ones, are passable only if `through_doors`.
    """
    terrain_table, fixtures = get_terrain_table(), get_content().fixture
    blocked = room_view.builder.floor.create_mask(
        spawn.position
        for spawn in room_view.builder.blueprint.spawns
        if isinstance(spawn, FixtureSpawn) and fixtures[spawn.id].blocks
    )
    passable_by_terrain = (
        terrain_table.walkable | terrain_table.secret
        if through_doors
        else terrain_table.walkable & ~terrain_table.blocks_projectiles
    )
    passable = passable_by_terrain.take(room_view.terrain) & ~room_view.get_array_view(blocked)
    reached = room_view.create_mask()
    for start in mask_to_points(starts):
        if not reached[start]:
            reached |= flood_fill(passable, start)
    return reached


def select_trail_cells(room_view: RoomView, origins: Mask, goals: Mask) -> Mask:
    """Return a winding path from a cell of `origins` to one of `goals`, avoiding walls
    and water.
    """
    rng, terrain_table = room_view.builder.rng, get_terrain_table()
    origin, goal = choose_cell(rng, origins), choose_cell(rng, goals)
    if not (origin and goal):
        return room_view.create_mask()
    heights = generate_smooth_noise(rng, room_view.width, room_view.height) / 32_768
    cost = (1 + 20 * np.prod([heights] * TRAIL_COST_EXPONENT, axis=0)).astype(np.int32)
    wet_or_hazardous = (terrain_table.wet | ~(terrain_table.walkable | terrain_table.solid))[
        room_view.terrain
    ]
    cost[room_view.get_terrain_mask(PLAIN_WALL_IDS) | wet_or_hazardous] = 0
    distances = compute_distance_map(cost, origin, diagonal_cost=0)
    return room_view.create_mask(
        [(x, y) for x, y in tcod.path.hillclimb2d(distances, goal, True, False).tolist()]
    )


def select_aligned_cells(room_view: RoomView, origins: Mask, distance_range: Range) -> Mask:
    """Return vacant cells at `distance_range` from `origins` along a clear row, column or
    diagonal.
    """
    safe_mask, selected = (
        room_view.get_safe_mask() & ~get_terrain_table().blocks_projectiles.take(room_view.terrain),
        room_view.create_mask(),
    )
    for origin in mask_to_points(origins):
        for direction in DIRECTIONS:
            for step_count, (x, y) in enumerate(
                trace_ray(origin, add_points(origin, direction), distance_range[1]), 1
            ):
                if not (0 <= x < room_view.width and 0 <= y < room_view.height and safe_mask[x, y]):
                    break
                selected[x, y] = step_count >= distance_range[0]
    return selected & room_view.get_named_mask("vacant")


def sample_radial_gradient(room_view: RoomView, gradient: Gradient) -> Mask:
    """Select cells with probability rising from 0 at the inner radius to 1 at the outer radius."""
    xs, ys = np.ogrid[: room_view.width, : room_view.height]
    distances = np.sqrt((xs - gradient.centre[0]) ** 2 + (ys - gradient.centre[1]) ** 2)
    thresholds = np.interp(distances, gradient.radii, (0, 65_536))
    selected: Mask = (
        generate_white_noise(room_view.builder.rng, room_view.width, room_view.height) < thresholds
    )
    return selected
