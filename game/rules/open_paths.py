"""Where a leap or a summon may put a creature: never past a wall, a lock or a barricade."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.geometry import Point, compute_distance, get_neighbours, trace_ray
from game.core.pathfinding import flood_fill
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor
from game.model.terrain import get_terrain_table
from game.rules.abilities import get_ability_id
from game.rules.fov import has_line_of_fire
from game.rules.occupancy import is_cell_free
from game.rules.passability import get_passable_mask
from game.rules.protection import PERMANENT_TURNS, get_flight_turns
from game.rules.stats import get_stats
from game.rules.targeting import compute_burst_area


def has_open_line(floor: Floor, origin: Point, destination: Point) -> bool:
    """Return whether `destination` is not solid and no wall, bars or closed door hides it from
    `origin`.
    """
    if floor.get_terrain(destination).solid:
        return False
    # Shadowcasting accepts some lines past a corner that a single ray rejects.
    radius = 2 * compute_distance(origin, destination)
    return has_line_of_fire(floor, origin, destination) or destination in compute_burst_area(
        floor, origin, radius, floor.terrain
    )


def clamp_to_open_line(floor: Floor, origin: Point, target: Point) -> Point:
    """Return the cell nearest `target`, on the ray from `origin`, that has an open line."""
    ray = list(trace_ray(origin, target, compute_distance(origin, target)))
    return next((cell for cell in reversed(ray) if has_open_line(floor, origin, cell)), origin)


def iter_connected_cells(floor: Floor, start: Point) -> Iterator[Point]:
    """Yield cells breadth-first from `start`, without crossing walls or closed doors."""
    blocks_projectiles = get_terrain_table().blocks_projectiles
    visited, queue = {start}, deque([start])
    while queue:
        yield (position := queue.popleft())
        for neighbour in get_neighbours(position):
            if (
                neighbour not in visited
                and floor.contains_point(neighbour)
                and not blocks_projectiles.item(floor.terrain.item(neighbour))
            ):
                visited.add(neighbour)
                queue.append(neighbour)


def can_jump_to(world: World, entity: int, position: Point) -> bool:
    """Return whether a leap, dash or swap may take `entity` to `position`, ignoring occupants."""
    origin = world.get_position(entity)
    return (
        has_open_line(world.floor, origin, position)
        and flood_fill(get_passable_mask(world, ~get_terrain_table().solid), origin).item(position)
        and (entity != PLAYER_ID or _can_player_return(world, position))
    )


def find_leap_destination(world: World, entity: int, target: Point) -> Point | None:
    """Return the cell at or next to `target` where `entity` lands, or None if none is valid."""
    origin, flags = world.get_position(entity), get_stats(world, entity).flags
    adjacent_cells = sorted(get_neighbours(target), key=lambda cell: compute_distance(cell, origin))
    for position in (target, *adjacent_cells):
        if position == origin or (
            is_cell_free(world, position, flags) and can_jump_to(world, entity, position)
        ):
            return position
    return None


def _can_player_return(world: World, position: Point) -> bool:
    """Return whether the player could get from `position` to its current cell or to an exit.

    A chasm counts as passable, because a fall is survivable.
    """
    floor, origin = world.floor, world.get_position(PLAYER_ID)
    if get_flight_turns(world) == PERMANENT_TURNS or _has_return_leap(world, position):
        return True
    survivable = np.array([not s.solid and s.hazard != "death" for s in get_terrain_table().specs])
    reachable_mask = flood_fill(get_passable_mask(world, survivable), position)
    return any(map(reachable_mask.item, (origin, floor.arrival_position, *floor.exits)))


def _has_return_leap(world: World, position: Point) -> bool:
    """Return whether the signature ability, which costs only time, can leap back from
    `position`.
    """
    ability, origin = get_content().spell[get_ability_id(world)], world.get_position(PLAYER_ID)
    return (
        not ability.cost
        and ability.power.aim == "smite"
        and any(isinstance(effect, fx.Leap) for effect in ability.power.effects)
        and compute_distance(origin, position) <= ability.power.range
        and not world.floor.get_terrain(origin).hazard
        and not world.floor.get_terrain(position).hazard
    )
