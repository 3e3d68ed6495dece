"""Terrain generators for side branches; each returns a passable mask and door positions."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from random import Random

import numpy as np
import tcod.bsp
import tcod.los
import tcod.random
from numpy.typing import NDArray

from game.content.schemas.regions import LayoutStyle
from game.core.geometry import ORTHOGONALS, Point, Rect, compute_squared_distance, get_square_area
from game.core.masks import Mask, count_neighbourhood, dilate_mask
from game.core.portable_math import compute_cosine, compute_sine
from game.core.rng import roll_chance
from game.mapgen.core.mask_ops import (
    ArrayShape,
    create_interior_mask,
    generate_heightmap,
    sample_mask,
    select_patches,
)

GeneratedTerrain = tuple[Mask, list[Point]]


def _apply_majority_filter(passable_mask: Mask, iteration_count: int) -> Mask:
    for _ in range(iteration_count):
        passable_mask = count_neighbourhood(passable_mask) >= 5
    return passable_mask


def _draw_polyline(passable_mask: Mask, points: list[Point]) -> None:
    for start, end in pairwise(points):
        passable_mask[tuple(tcod.los.bresenham(start, end).T)] = True


def _create_ellipse_mask(
    shape: ArrayShape, centre: Point, radius_x: float, radius_y: float
) -> Mask:
    xs, ys = np.arange(shape[0])[:, np.newaxis], np.arange(shape[1])
    inside: Mask = ((xs - centre[0]) / radius_x) ** 2 + ((ys - centre[1]) / radius_y) ** 2 <= 1
    return inside


def generate_cellular_caves(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate cellular-automaton caves with many pillars and dead ends."""
    passable_mask = sample_mask(rng, create_interior_mask(shape), 53)
    for _ in range(2):
        neighbour_counts = count_neighbourhood(passable_mask)
        passable_mask = (neighbour_counts >= 5) & ~sample_mask(rng, neighbour_counts == 9, 30)
    return _apply_majority_filter(passable_mask, 1), []


def generate_noise_clearings(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate wide clearings from two noise octaves, biased to rock at the border."""
    xs, ys = np.ogrid[-1 : 1 : shape[0] * 1j, -1 : 1 : shape[1] * 1j]
    border_bias = np.square(xs * xs * xs) + np.square(ys * ys * ys)
    heights = (
        generate_heightmap(rng, shape, 4)
        + 0.5 * generate_heightmap(rng, shape, 1.6)
        + 1.2 * border_bias
    )
    return heights < _compute_quantile(heights, 0.56), []


def _compute_quantile(values: NDArray[np.floating], fraction: float) -> float:
    """Return `np.quantile` for a `fraction` below 1, without importing numpy.ma (15 ms, 2 MB)."""
    index, weight = divmod((values.size - 1) * fraction, 1)
    low, high = np.sort(values, axis=None)[int(index) : int(index) + 2].tolist()
    return float(low + (high - low) * weight)


def generate_elliptical_cavities(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate overlapping elliptical cavities."""
    passable_mask = np.zeros(shape, np.bool_)
    for _ in range(shape[0] * shape[1] // 12):
        centre = rng.randrange(5, shape[0] - 5), rng.randrange(3, shape[1] - 3)
        radius = rng.uniform(2, 3.6)
        if not (passable_mask[centre] or passable_mask[get_square_area(centre, 2).slices].any()):
            passable_mask |= _create_ellipse_mask(shape, centre, radius * 1.5, radius)
    return passable_mask, []


def generate_linked_caverns(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate one large pillared cavern among small irregular ones, joined by corridors."""
    width, height = shape
    main_centre = rng.randint(width // 3, width * 2 // 3), height // 2 + rng.randint(-2, 2)
    main_cavern = _create_ellipse_mask(shape, main_centre, rng.uniform(10, 13), rng.uniform(5, 6.5))
    passable_mask, claimed, centres = main_cavern.copy(), dilate_mask(main_cavern), [main_centre]
    for _ in range(width * height // 12):
        centre = rng.randrange(4, width - 4), rng.randrange(3, height - 3)
        (x, y), radii = centre, (rng.uniform(2.5, 5), rng.uniform(1.8, 3))
        if claimed[x - 2, y] or claimed[x + 2, y] or claimed[x, y - 1] or claimed[x, y + 1]:
            continue  # the smallest cavern has these cells, and most candidates end here
        cavern = _create_ellipse_mask(shape, centre, *radii)
        if not (cavern & claimed).any():
            passable_mask |= cavern
            claimed |= dilate_mask(cavern)
            centres.append(centre)
    passable_mask = _apply_majority_filter(
        passable_mask ^ sample_mask(rng, dilate_mask(passable_mask) & ~main_cavern, 20), 1
    )
    for centre in centres:
        for other in sorted(centres, key=partial(compute_squared_distance, centre))[1:3]:
            _draw_polyline(passable_mask, [centre, (other[0], centre[1]), other])
    pillars = np.zeros(shape, np.bool_)
    pillars[main_centre[0] % 4 :: 4, main_centre[1] % 3 :: 3] = True
    return passable_mask & ~sample_mask(
        rng, pillars & (count_neighbourhood(main_cavern) == 9), 85
    ), []


def generate_radial_corridors(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate radial and ring corridors, with a chamber at many intersections."""
    width, height = shape
    hub = width // 2 + rng.randint(-6, 6), height // 2
    spoke_count, phase = rng.randint(8, 10), rng.random()

    def compute_intersection(spoke: int, radius_fraction: float) -> Point:
        angle = math.tau * (spoke + phase) / spoke_count
        x = hub[0] + compute_cosine(angle) * radius_fraction * width / 2 + rng.uniform(-1, 1)
        y = hub[1] + compute_sine(angle) * radius_fraction * height / 2
        return min(max(round(x), 2), width - 3), min(max(round(y), 2), height - 3)

    passable_mask = _create_ellipse_mask(shape, hub, 6, 3)
    rings = [
        [compute_intersection(spoke, radius_fraction) for spoke in range(spoke_count)]
        for radius_fraction in (0.55, 1)
    ]
    for inner, outer in zip(*rings, strict=True):
        _draw_polyline(passable_mask, [hub, inner, outer])
    for ring in rings:
        for a, b in pairwise([*ring, ring[0]]):
            if roll_chance(rng, 80):
                _draw_polyline(passable_mask, [a, b])
            if roll_chance(rng, 55):
                passable_mask |= _create_ellipse_mask(
                    shape, a, rng.uniform(2.5, 4.5), rng.uniform(1.5, 2.5)
                )
    passable_mask[1:] |= passable_mask[:-1].copy()
    return passable_mask, []


def _split_bsp(rng: Random, area: Rect, min_size: tuple[int, int]) -> list[Rect]:
    tree = tcod.bsp.BSP(*area)
    tree.split_recursive(6, *min_size, 1.8, 1.2, tcod.random.Random(seed=rng.getrandbits(31)))
    return [Rect(n.x, n.y, n.width, n.height) for n in tree.pre_order() if not n.children]


def _choose_door_positions(
    rng: Random, passable_mask: Mask, room: Rect, percent: float
) -> list[Point]:
    """Choose at most one door per wall of `room`, where both sides are passable."""
    x, y = room.centre
    doors = []
    for dx, dy in ORTHOGONALS:
        door_x = (x + rng.randint(-1, 1), room.right, room.x)[dx]
        door_y = (y + rng.randint(-1, 1), room.bottom, room.y)[dy]
        is_in_bounds = (
            0 < door_x < passable_mask.shape[0] - 1 and 0 < door_y < passable_mask.shape[1] - 1
        )
        if (
            is_in_bounds
            and passable_mask[door_x + dx, door_y + dy]
            and passable_mask[door_x - dx, door_y - dy]
        ):
            doors += [(door_x, door_y)] * roll_chance(rng, percent)
    return doors


def _generate_bsp_rooms(
    rng: Random, shape: ArrayShape, area: Rect, min_size: tuple[int, int]
) -> GeneratedTerrain:
    """Generate wall-sharing BSP rooms: some with columns, some with cut corners, a few solid."""
    passable_mask = np.zeros(shape, np.bool_)
    rooms = [Rect(x, y, w + 1, h + 1) for x, y, w, h in _split_bsp(rng, area, min_size)]
    rooms = [room for room in rooms if roll_chance(rng, 88)]
    for room in rooms:
        inside = passable_mask[room.to_inset().slices]
        inside[:] = True
        if min(inside.shape) >= 5 and roll_chance(rng, 45):
            inside[1:-1:2, [1, -2]] = False
        elif roll_chance(rng, 60):
            inside[[0, 0, -1, -1], [0, -1, 0, -1]] = False
    doors: list[Point] = []
    for room in rooms:
        room_doors = _choose_door_positions(rng, passable_mask, room, 75)
        doors += [(x, y) for x, y in room_doors if x == room.right or y == room.bottom]
    return passable_mask, doors


def generate_bsp_halls(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate BSP rooms over the whole floor."""
    return _generate_bsp_rooms(rng, shape, Rect(0, 0, shape[0] - 1, shape[1] - 1), (8, 6))


def generate_mirrored_palace(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate two mirrored wings of BSP rooms around a large elliptical courtyard."""
    width, height = shape
    passable_mask, doors = _generate_bsp_rooms(
        rng, shape, Rect(0, 0, width // 2 - 1, height - 1), (7, 5)
    )
    court = _create_ellipse_mask(
        shape, (width // 2, height // 2), rng.uniform(9, 13), height / 2 - 3
    )
    passable_mask |= court
    court_with_walls = dilate_mask(court)
    doors = [door for door in doors if not court_with_walls[door]]
    return passable_mask | passable_mask[::-1], doors + [(width - 1 - x, y) for x, y in doors]


def generate_street_blocks(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate closed rooms separated by wide corridors."""
    passable_mask, doors = create_interior_mask(shape), []
    for x, y, width, height in _split_bsp(rng, Rect(3, 3, shape[0] - 4, shape[1] - 4), (9, 7)):
        block = Rect(x, y, width - 2, height - 2)
        if roll_chance(rng, 15):
            passable_mask[block.slices][::2, ::2] = False
            continue
        passable_mask[block.slices] = False
        passable_mask[block.to_inset().slices] = True
        candidate_doors = _choose_door_positions(rng, passable_mask, block, 100)
        doors += rng.sample(candidate_doors, min(len(candidate_doors), rng.randint(1, 2)))
    return passable_mask, doors


def _carve_burial_chamber(rng: Random, passable_mask: Mask, centre: Point) -> None:
    """Carve a round or square chamber at `centre`, usually with a solid centre cell."""
    if roll_chance(rng, 50):
        passable_mask |= _create_ellipse_mask(passable_mask.shape, centre, 3.4, 2.4)
    else:
        passable_mask[get_square_area(centre, rng.randint(1, 2)).slices] = True
    passable_mask[centre] = roll_chance(rng, 35)


def _create_church_mask(rng: Random, shape: ArrayShape, crossing: Point) -> Mask:
    """Return a cross-shaped hall with columns, centred on `crossing`, with one rounded end."""
    (x, y), direction = crossing, rng.choice((-1, 1))
    passable_mask, nave = (
        _create_ellipse_mask(shape, (x + 8 * direction, y), 4.5, 3.4),
        Rect(x - 11 - 3 * direction, y - 3, 23, 7),
    )
    passable_mask[nave.slices] = passable_mask[Rect(x - 2, y - 6, 5, 13).slices] = True
    for column in range(nave.x + 2, nave.right, 2):
        passable_mask[column, [y - 2, y + 2]] = abs(column - x) <= 2
    return passable_mask


def generate_catacomb_grid(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate a cross-shaped hall in a grid of chambers and short corridors with alcoves."""
    passages, passable_mask = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
    columns, rows = range(4, shape[0] - 3, 8), range(3, shape[1] - 2, 6)
    church = _create_church_mask(
        rng, shape, (rng.choice(columns[3:-3] or columns[2:3]), rng.choice(rows[1:-1] or rows))
    )
    church_with_walls = dilate_mask(church)
    for x, y in product(columns, rows):
        if x != columns[-1] and roll_chance(rng, 85):
            passages[x : x + 9, y] = passable_mask[x + 2 : x + 7 : 2, y - 1 : y + 2] = True
        if y != rows[-1] and roll_chance(rng, 70):
            passages[x, y : y + 7] = True
    passable_mask |= passages
    for x, y in product(columns, rows):
        passage_count = sum(passages[x + dx, y + dy] for dx, dy in ORTHOGONALS)
        # Every dead end gets a chamber.
        if passage_count == 1 or (passage_count and roll_chance(rng, 40)):
            _carve_burial_chamber(rng, passable_mask, (x, y))
    entrances = passages & church_with_walls & dilate_mask(~church_with_walls)
    return passable_mask & ~church_with_walls | church | entrances, []


def generate_ruined_halls(rng: Random, shape: ArrayShape) -> GeneratedTerrain:
    """Generate BSP rooms, then remove patches of their walls."""
    passable_mask, _ = _generate_bsp_rooms(
        rng, shape, Rect(0, 0, shape[0] - 1, shape[1] - 1), (6, 4)
    )
    return passable_mask | select_patches(rng, ~passable_mask, 30, 1.3), []


# Keyed by a region's `style` in TOML. The style "rooms" uses `build_room_floor` instead.
TERRAIN_GENERATORS: dict[LayoutStyle, Callable[[Random, ArrayShape], GeneratedTerrain]] = {
    "caves": generate_cellular_caves,
    "wilds": generate_noise_clearings,
    "cells": generate_elliptical_cavities,
    "galleries": generate_linked_caverns,
    "web": generate_radial_corridors,
    "halls": generate_bsp_halls,
    "palace": generate_mirrored_palace,
    "streets": generate_street_blocks,
    "catacombs": generate_catacomb_grid,
    "ruins": generate_ruined_halls,
}
