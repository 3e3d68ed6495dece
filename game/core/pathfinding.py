"""Distance maps, shortest paths and flood fill on grids."""

from functools import lru_cache

import numpy as np
import tcod.path
from numpy.typing import NDArray

from game.core.geometry import Point
from game.core.masks import Mask

UNREACHABLE = int(np.iinfo(np.int32).max)
DistanceMap = NDArray[np.int32]


@lru_cache(maxsize=256)
def _get_pathfinder(
    shape: tuple[int, ...], straight_cost: int, diagonal_cost: int
) -> tuple[DistanceMap, tcod.path.Pathfinder]:
    """Return a cached cost buffer and its pathfinder.

    Construction is as slow as a search, and `dijkstra2d` leaks 4 kB per call.
    """
    cost = np.zeros(shape, np.int32)
    graph = tcod.path.SimpleGraph(cost=cost, cardinal=straight_cost, diagonal=diagonal_cost)
    return cost, tcod.path.Pathfinder(graph)


def clear_pathfinders() -> None:
    """Free the cached pathfinders; generating a floor leaves one for each room's shape."""
    _get_pathfinder.cache_clear()


def compute_distance_map(
    cost: NDArray[np.generic], start: Point, diagonal_cost: int = 1, straight_cost: int = 1
) -> DistanceMap:
    """Return the minimum path cost from `start` to each cell, or `UNREACHABLE`.

    A 0 in `cost` marks an impassable cell. A `diagonal_cost` of 0 disables diagonal moves.

    >>> compute_distance_map(np.array([[1, 1, 5, 1]]), (0, 0)).tolist()
    [[0, 1, 6, 7]]
    """
    cost_buffer, pathfinder = _get_pathfinder(cost.shape, straight_cost, diagonal_cost)
    cost_buffer[...], pathfinder.distance[...] = cost, UNREACHABLE
    pathfinder.add_root(start)
    pathfinder.resolve()
    distances: DistanceMap = pathfinder.distance.copy()
    return distances


def flood_fill(
    passable: Mask, start: Point, *, diagonal: bool = True, max_steps: int = UNREACHABLE
) -> Mask:
    """Return the cells of `passable` within `max_steps` of `start`, moving in 8 directions, or in
    4 if `diagonal` is False.

    >>> flood_fill(np.array([[True, True, False, True]]), (0, 0)).tolist()
    [[True, True, False, False]]
    """
    return _fill_mask(passable.tobytes(), passable.shape, start, diagonal, max_steps)[0].copy()


def compute_max_distance(passable: Mask, start: Point) -> int:
    """Return the number of steps from `start` to the farthest cell that `flood_fill` reaches.

    >>> compute_max_distance(np.array([[True, True, True, False, True]]), (0, 0))
    2
    """
    return _fill_mask(passable.tobytes(), passable.shape, start, True, UNREACHABLE)[1]


@lru_cache(maxsize=16)  # consecutive generation stages fill the same mask
def _fill_mask(
    cells: bytes, shape: tuple[int, int], start: Point, diagonal: bool, max_steps: int
) -> tuple[Mask, int]:
    """Return the filled mask and its step count.

    The mask is packed into one integer, so that a few bit shifts advance the whole frontier.
    """
    width, height = shape
    stride = height + 1  # one padding cell per column prevents wrap-around
    padded = np.zeros((width, stride), np.bool_)
    padded[:, :height] = np.ndarray(shape, np.bool_, cells)
    packed, reached = np.packbits(padded, bitorder="little"), 1 << start[0] * stride + start[1]
    passable, step_count = int.from_bytes(packed.data, "little") | reached, 0
    while step_count < max_steps:
        column = reached | reached << 1 | reached >> 1
        source = column if diagonal else reached
        expanded = (column | source << stride | source >> stride) & passable
        if expanded == reached:
            break
        reached, step_count = expanded, step_count + 1
    packed = np.frombuffer(reached.to_bytes(len(packed), "little"), np.uint8)
    unpacked = np.ndarray(padded.shape, np.bool_, np.unpackbits(packed, bitorder="little"))
    return unpacked[:, :height], step_count


CostGrid = NDArray[np.int16]


STRAIGHT_STEP_COST, DIAGONAL_STEP_COST = 10, 11  # nearly equal, so ties favour straight paths


def find_cheapest_path(costs: CostGrid, start: Point, goals: Mask) -> list[Point] | None:
    """Return the path from `start` to the nearest cell of `goals`, or None if unreachable.

    The path is reversed: the next step is last. A 0 in `costs` marks an impassable cell.
    """
    if not goals.any():
        return None
    distances = compute_distance_map(costs, start, DIAGONAL_STEP_COST, STRAIGHT_STEP_COST)
    x, y = divmod(int(np.where(goals, distances, UNREACHABLE).argmin()), costs.shape[1])
    if distances[x, y] == UNREACHABLE or not goals[x, y]:
        return None
    return [(x, y) for x, y in tcod.path.hillclimb2d(distances, (x, y), True, True).tolist()[:-1]]
