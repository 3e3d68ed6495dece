"""Monster step selection: approach, flee and wander."""

from functools import lru_cache
from math import inf

import numpy as np
import tcod.path
from numpy.typing import NDArray

from game.content.registry import cache_per_content, get_content
from game.content.schemas.modifiers import FlagSet
from game.core.geometry import (
    DIRECTIONS,
    Point,
    compute_distance,
    get_neighbours,
    get_square_area,
    trace_ray,
)
from game.core.masks import Mask
from game.core.pathfinding import UNREACHABLE, compute_distance_map
from game.ecs.components import AI, Fixture
from game.ecs.world import World
from game.model.terrain import get_terrain_table
from game.rules.fov import is_fixture_spent
from game.rules.occupancy import can_occupy_terrain, is_cell_free
from game.rules.passability import get_passable_mask
from game.rules.stats import Stats

MOVEMENT_FLAGS: FlagSet = frozenset(("flying", "aquatic", "phasing"))
WANDER_RADIUS = 10  # maximum distance to a wander destination
HOME_RADIUS = 3  # maximum distance from home when `stay_near_home` is set
MAX_CACHED_DISTANCE_MAPS = 24
VISIBLE_TRAP_COST = 1.5  # in steps


@cache_per_content
def _get_passable_terrain(movement_flags: FlagSet) -> Mask:
    return np.array(
        [can_occupy_terrain(spec, movement_flags) for spec in get_terrain_table().specs]
    )


def _get_passable_mask(world: World, stats: Stats) -> Mask:
    movement_flags = MOVEMENT_FLAGS.intersection(stats.flags)
    return world.get_cached(
        movement_flags,
        (world.floor.terrain.tobytes(), world.query(Fixture)),
        lambda: get_passable_mask(world, _get_passable_terrain(movement_flags)),
    )


def _get_distance_map(world: World, goal: Point, passable: Mask) -> NDArray[np.int32]:
    """Return the distance map to `goal`, cached so that monsters with the same goal share it."""
    entries: list[tuple[tuple[Point, bytes], NDArray[np.int32]]] = world.get_cached(
        "distance maps", passable.shape, list
    )
    key = goal, passable.tobytes()  # unaffected by most terrain changes, such as trampled grass
    for cached_key, distance_map in entries:  # a linear search is faster than hashing the mask
        if cached_key == key:
            return distance_map
    distance_map = compute_distance_map(passable, goal)
    entries.insert(0, (key, distance_map))
    del entries[MAX_CACHED_DISTANCE_MAPS:]
    return distance_map


def can_reach_cell(world: World, position: Point, goal: Point, stats: Stats) -> bool:
    """Return whether a monster at `position` has a route to a cell adjacent to `goal`."""
    if compute_distance(position, goal) <= 1:
        return True
    distance_map = _get_distance_map(world, position, _get_passable_mask(world, stats))
    return bool(distance_map[get_square_area(goal, 1).slices].min() < UNREACHABLE)


def _has_dangerous_fire(world: World, position: Point, stats: Stats) -> bool:
    """Return whether fire at `position` would damage the monster. Monsters do not avoid gas or
    webs.
    """
    for field, strength in world.floor.fields.items():
        spec = get_content().field[field]
        if spec.harmful and spec.spreads == "fuel" and strength.item(position):
            return stats.resistances["fire"] < 100
    return False


def _has_visible_trap(world: World, position: Point) -> bool:
    return position in world.objects_by_position and any(
        _is_step_triggered(fixture) and not fixture.hidden and not is_fixture_spent(fixture)
        for _, fixture in world.get_components_at(position, Fixture)
    )


def _is_step_triggered(fixture: Fixture) -> bool:
    return get_content().fixture[fixture.id].triggers_on_entry()


def _can_enter_cell(world: World, position: Point, stats: Stats) -> bool:
    return is_cell_free(world, position, stats.flags) and not (
        world.floor.fields and _has_dangerous_fire(world, position, stats)
    )


@lru_cache(maxsize=1024)
def _sort_directions_towards(dx: int, dy: int) -> list[Point]:
    """Return the eight directions, those that end nearest to the offset (`dx`, `dy`) first."""
    return sorted(DIRECTIONS, key=lambda step: (step[0] - dx) ** 2 + (step[1] - dy) ** 2)


def choose_step_towards(world: World, position: Point, goal: Point, stats: Stats) -> Point | None:
    """Return the next cell from `position` towards `goal`, or None.

    Sidesteps when the direct path is occupied, so that a group surrounds its target.
    """
    (x, y), creature_by_position = position, world.creature_by_position
    free_cells = [
        neighbour
        for dx, dy in _sort_directions_towards(goal[0] - x, goal[1] - y)
        if (neighbour := (x + dx, y + dy)) not in creature_by_position
    ]
    if not free_cells:
        return None
    direct_step, passable = free_cells[0], _get_passable_mask(world, stats)
    remaining_distance = compute_distance(direct_step, goal)
    if (
        (remaining_distance <= 1 or remaining_distance < compute_distance(position, goal))
        and _can_enter_cell(world, direct_step, stats)
        and not _has_visible_trap(world, direct_step)
        and all(map(passable.item, trace_ray(direct_step, goal, remaining_distance - 1)))
    ):
        return direct_step  # the line is unobstructed, so no path is shorter
    distance_map, (width, height) = _get_distance_map(world, goal, passable), passable.shape
    current_distance = distance_map.item(position)
    best_step, best_cost = None, inf
    for neighbour in free_cells:
        if not (0 <= neighbour[0] < width and 0 <= neighbour[1] < height):
            continue
        if current_distance != UNREACHABLE:
            cost: float = distance_map.item(neighbour)
        elif compute_distance(neighbour, goal) < compute_distance(position, goal):
            cost = 0  # the goal is unreachable, so move as close as the terrain allows
        else:
            continue
        if cost <= current_distance and cost < best_cost:
            cost += VISIBLE_TRAP_COST * _has_visible_trap(world, neighbour)
            if cost < best_cost and _can_enter_cell(world, neighbour, stats):
                best_step, best_cost = neighbour, cost
    return best_step


def choose_step_away(world: World, position: Point, threat: Point, stats: Stats) -> Point | None:
    """Return the safe adjacent cell furthest from `threat`, or None if none increases the
    distance.
    """

    def get_squared_distance(cell: Point) -> int:
        return (cell[0] - threat[0]) ** 2 + (cell[1] - threat[1]) ** 2

    candidates = sorted(
        (
            neighbour
            for neighbour in get_neighbours(position)
            if get_squared_distance(neighbour) > get_squared_distance(position)
        ),
        key=get_squared_distance,
        reverse=True,
    )
    return next(
        (
            candidate
            for candidate in candidates
            if _can_enter_cell(world, candidate, stats) and not _has_visible_trap(world, candidate)
        ),
        None,
    )


def choose_random_step(world: World, position: Point, stats: Stats) -> Point | None:
    """Return a random adjacent cell, or None if that cell is not free."""
    neighbour = world.rng.choice(get_neighbours(position))
    return neighbour if is_cell_free(world, neighbour, stats.flags) else None


def choose_wander_step(
    world: World, position: Point, ai_state: AI, stats: Stats, stay_near_home: bool
) -> Point | None:
    """Return the next cell of the wander path, or None. Paths avoid traps and do not enter notable
    rooms.
    """
    if not ai_state.path:
        if world.rng.random() < 0.8:
            return None
        ai_state.path = _plan_wander_path(
            world, position, stats, ai_state.home if stay_near_home else None
        )
    step = ai_state.path.pop() if ai_state.path else None
    if step and compute_distance(position, step) == 1 and _can_enter_cell(world, step, stats):
        return step
    ai_state.path = []
    return None


def _plan_wander_path(
    world: World, position: Point, stats: Stats, home: Point | None
) -> list[Point]:
    dependencies = world.floor.terrain.tobytes(), world.query(Fixture)
    cache_key = "haunts", MOVEMENT_FLAGS.intersection(stats.flags)
    window = get_square_area(position, WANDER_RADIUS).slices
    left, top = window[0].start, window[1].start
    passable = world.get_cached(
        cache_key, dependencies, lambda: _compute_wander_mask(world, stats)
    )[window]
    distance_map = compute_distance_map(passable, (position[0] - left, position[1] - top))
    xs, ys = ((distance_map > 0) & (distance_map < UNREACHABLE)).nonzero()
    if home:
        near_home = np.maximum(abs(xs + left - home[0]), abs(ys + top - home[1])) <= HOME_RADIUS
        xs, ys = xs[near_home], ys[near_home]
    if not len(xs):
        return []
    index = world.rng.randrange(len(xs))
    path = tcod.path.hillclimb2d(
        distance_map, (xs.item(index), ys.item(index)), True, True
    ).tolist()
    return [(x + left, y + top) for x, y in path[:-1]]


def _compute_wander_mask(world: World, stats: Stats) -> Mask:
    passable = _get_passable_mask(world, stats).copy()
    for room in world.floor.rooms:
        if room.kind in ("monster", "special", "hidden", "quest", "boss"):
            for door in room.doors:
                passable[door] = False
    for entity, fixture in world.query(Fixture):
        if _is_step_triggered(fixture):
            passable[world.get_position(entity)] = False
    return passable
