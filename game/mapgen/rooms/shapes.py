"""Shape masks for a rectangle of any size. The entrance is on the left, so "far" is the right."""

from collections.abc import Callable
from functools import cache
from random import Random

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from game.core.geometry import ORTHOGONALS
from game.core.masks import Mask

IntArray = NDArray[np.int64]


class CoordinateGrid(Struct, frozen=True):
    """Per-cell coordinates of a rectangle, as (width, height) arrays."""

    width: int
    height: int
    x: IntArray
    y: IntArray
    edge_distance_x: IntArray  # cells to the nearest edge
    edge_distance_y: IntArray
    centre_offset_x: NDArray[np.float64]  # 0 at the centre, nearly 1 at either edge
    centre_offset_y: NDArray[np.float64]


@cache
def _get_coordinate_grid(width: int, height: int) -> CoordinateGrid:
    x, y = np.indices((width, height))
    edge_distance_x, edge_distance_y = np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y)
    return CoordinateGrid(
        width,
        height,
        x,
        y,
        edge_distance_x,
        edge_distance_y,
        1 - (2 * edge_distance_x + 1) / width,
        1 - (2 * edge_distance_y + 1) / height,
    )


FIXED_SHAPES: dict[str, Callable[[CoordinateGrid], Mask]] = {
    "inside": lambda b: b.x >= 0,
    "edge": lambda b: (b.edge_distance_x == 0) | (b.edge_distance_y == 0),
    "corners": lambda b: (b.edge_distance_x == 0) & (b.edge_distance_y == 0),
    "sides": lambda b: b.edge_distance_y == 0,
    "near": lambda b: b.x == 0,
    "far": lambda b: b.x == b.width - 1,
    "far_centre": lambda b: (b.x == b.width - 1) & (b.y == b.height // 2),
    "near_half": lambda b: b.x < b.width // 2,
    "divide": lambda b: b.x == b.width // 2,
    "far_half": lambda b: b.x > b.width // 2,
    "aisle": lambda b: b.edge_distance_y == (b.height - 1) // 2,
    "centre": lambda b: (b.x == b.width // 2) & (b.y == b.height // 2),
    "middle": lambda b: (
        (b.edge_distance_x == (b.width - 1) // 2) & (b.edge_distance_y == (b.height - 1) // 2)
    ),
    "quad": lambda b: np.isin(b.width // 2 - b.x, (0, 1)) & np.isin(b.height // 2 - b.y, (0, 1)),
    "disc": lambda b: b.centre_offset_x**2 + b.centre_offset_y**2 <= 1,
    "diamond": lambda b: b.centre_offset_x + b.centre_offset_y <= 1.1,
    "cross": lambda b: (b.centre_offset_x < 0.42) | (b.centre_offset_y < 0.42),
    "grid": lambda b: (b.edge_distance_x % 2 == 0) & (b.edge_distance_y % 2 == 0),
    "columns": lambda b: b.edge_distance_x % 2 == 0,
    "rows": lambda b: b.edge_distance_y % 2 == 0,
    "bays": lambda b: b.x % 3 == 2,
    "checker": lambda b: (b.x + b.y) % 2 == 0,
}


def create_shape_mask(name: str, width: int, height: int) -> Mask:
    """Return the mask of the fixed shape `name`.

    >>> int(create_shape_mask("edge", 4, 3).sum())
    10
    """
    return FIXED_SHAPES[name](_get_coordinate_grid(width, height))


def generate_white_noise(rng: Random, width: int, height: int) -> IntArray:
    """Return a (width, height) array of independent integers in [0, 65536)."""
    values = np.frombuffer(rng.randbytes(2 * width * height), "<u2")
    return values.reshape(width, height).astype(np.int64)


def generate_smooth_noise(rng: Random, width: int, height: int) -> IntArray:
    """Return white noise averaged over a 3x3 window, as a (width, height) array."""
    noise = generate_white_noise(rng, width + 2, height + 2)
    noise = noise[:-2] + noise[1:-1] + noise[2:]
    return (noise[:, :-2] + noise[:, 1:-1] + noise[:, 2:]) // 9


def generate_cave_mask(rng: Random, width: int, height: int) -> Mask:
    """Return a disc with a noisy boundary."""
    grid = _get_coordinate_grid(width, height)
    return (
        grid.centre_offset_x**2 + grid.centre_offset_y**2
        <= generate_smooth_noise(rng, width, height) / 14_000 - 1.45
    )


def generate_maze_mask(rng: Random, width: int, height: int) -> Mask:
    """Return the walls of a perfect maze: exactly one path joins any two cells."""
    odd_width, odd_height = width - 1 + width % 2, height - 1 + height % 2
    walls = np.ones((odd_width, odd_height), np.bool_)
    unvisited = {(x, y) for x in range(0, odd_width, 2) for y in range(0, odd_height, 2)}
    stack = [(rng.randrange(0, odd_width, 2), rng.randrange(0, odd_height, 2))]
    while stack:
        x, y = stack[-1]
        unvisited.discard((x, y))
        walls[x, y] = False
        if directions := [
            (dx, dy) for dx, dy in ORTHOGONALS if (x + 2 * dx, y + 2 * dy) in unvisited
        ]:
            dx, dy = rng.choice(directions)
            walls[x + dx, y + dy] = False
            stack.append((x + 2 * dx, y + 2 * dy))
        else:
            stack.pop()
    # For an even size, duplicate one line of walls to fill the extra cell.
    for axis, (size, target_size) in enumerate(((odd_width, width), (odd_height, height))):
        if size < target_size:
            line = rng.randrange(1, size, 2) if size > 1 else 0
            walls = walls.take(sorted([*range(size), line]), axis)
    return walls


def generate_partition_mask(rng: Random, width: int, height: int) -> Mask:
    """Return walls that split the rectangle recursively, each with an opening."""
    walls = np.zeros((width, height), np.bool_)
    parts = [walls]
    while parts:
        part = parts.pop()
        part = part if part.shape[0] >= part.shape[1] else part.T
        length, breadth = part.shape
        if length >= 6 and breadth >= 3:
            split_index = rng.randrange(2, length - 2)
            opening_index = rng.randrange(breadth - 1)
            part[split_index, :opening_index] = part[split_index, opening_index + 2 :] = True
            parts += [part[:split_index], part[split_index + 1 :]]
    return walls


def generate_stream_mask(rng: Random, width: int, height: int) -> Mask:
    """Return a random-walk band from top to bottom, perpendicular to the entrance direction."""
    band = np.zeros((width, height), np.bool_)
    x = width // 2
    for y in range(height):
        band[max(x - 1, 0) : x + 1, y] = True
        x = max(min(x + rng.choice((-1, 0, 0, 1)), width - 2), min(2, width - 1))
        band[max(x - 1, 0) : x + 1, y] = True
    return band


RANDOM_SHAPES: dict[str, Callable[[Random, int, int], Mask]] = {
    "cave": generate_cave_mask,
    "maze": generate_maze_mask,
    "partitions": generate_partition_mask,
    "stream": generate_stream_mask,
}
