"""Region decoration: terrain patches, features, traps and secret-door clues."""

from operator import ne

import numpy as np

from game.content.registry import cache_per_content, get_content
from game.content.schemas.regions import TerrainPatch
from game.core.geometry import ORTHOGONALS, Point, add_points, get_square_area
from game.core.masks import Mask, count_neighbourhood, dilate_mask, mask_to_points
from game.core.pathfinding import DistanceMap, compute_distance_map
from game.core.rng import choose_weighted, roll_chance, roll_range
from game.mapgen.builders.region_builder import RegionBuilder
from game.mapgen.core.map_builder import MapBuilder, is_obstacle
from game.mapgen.core.mask_ops import choose_cell, create_interior_mask, select_patches
from game.model.blueprint import FixtureSpawn
from game.model.terrain import get_terrain_table

FALSE_CLUE_COUNT_RANGE = (1, 2)
TRAP_FREE_RADIUS = 3  # around the arrival
_NEIGHBOUR_RING = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def paint_terrain_patches(
    builder: RegionBuilder, layers: tuple[TerrainPatch, ...], allowed_mask: Mask
) -> None:
    """Paint each patch of `layers`, in order, on the vacant cells of `allowed_mask`."""
    terrain_table, terrain = get_terrain_table(), builder.floor.terrain
    vacant_mask = allowed_mask & ~builder.occupied & ~builder.reserved
    zones = {
        category: vacant_mask & builder.get_allowed_mask(category)
        for category in ("water", "grass")
    }
    for patch in layers:
        candidate_mask = terrain == terrain_table.code_by_id[patch.over]
        candidate_mask &= zones["grass" if get_content().terrain[patch.terrain].fuel else "water"]
        if get_content().terrain[patch.over].solid:
            candidate_mask &= dilate_mask(~terrain_table.solid.take(terrain))
            candidate_mask &= (
                create_interior_mask(terrain.shape) | get_content().terrain[patch.terrain].opaque
            )
        if patch.inset:
            margin = terrain_table.solid.take(terrain)
            for _ in range(patch.inset):
                margin = dilate_mask(margin)
            candidate_mask &= ~margin
        patch_mask = select_patches(
            builder.rng, candidate_mask, patch.cover, patch.scale, patch.winding
        )
        builder.set_terrain(patch_mask, patch.terrain)


def can_block_cell(safe_mask: Mask, position: Point) -> bool:
    """Return whether `position` can be blocked without disconnecting `safe_mask`.

    True if its safe neighbours form one contiguous arc.
    """
    x, y = position
    ring = [safe_mask.item(x + dx, y + dy) for dx, dy in _NEIGHBOUR_RING]
    return bool(sum(map(ne, ring, ring[1:])) <= 2)


def place_features(builder: RegionBuilder) -> None:
    counts = builder.region.features.items()
    _place_fixtures(
        builder, [f for f, count in counts for _ in range(roll_range(builder.rng, count))]
    )


def place_traps(builder: RegionBuilder) -> None:
    region, rng = builder.region, builder.rng
    count = round(roll_range(rng, region.trap_count) * builder.feeling.traps) if region.traps else 0
    _place_fixtures(builder, [choose_weighted(rng, region.traps) for _ in range(count)])


def _place_fixtures(builder: RegionBuilder, fixture_ids: list[str]) -> None:
    """Place `fixture_ids` on cells that no path depends on."""
    if not fixture_ids:
        return
    region, rng = builder.region, builder.rng
    safe_mask = builder.get_safe_mask()
    candidate_mask = (
        builder.get_public_mask() & builder.get_vacant_mask() & builder.get_allowed_mask("traps")
    )
    candidate_mask &= ~get_terrain_table().wet.take(builder.floor.terrain) & (
        count_neighbourhood(safe_mask) >= 6
    )
    candidate_mask &= ~dilate_mask(builder.obstacles)  # a chest may have only one free side
    candidate_mask[get_square_area(builder.floor.arrival_position, TRAP_FREE_RADIUS).slices] = False
    for fixture in fixture_ids:
        while position := choose_cell(rng, candidate_mask):
            candidate_mask[position] = False
            if can_block_cell(safe_mask, position):
                hidden = fixture in region.traps and roll_chance(rng, region.hidden_traps)
                builder.add_spawn(FixtureSpawn(fixture, position, hidden))
                if hidden:
                    builder.add_tell(fixture, position)
                safe_mask[position] = False
                candidate_mask[get_square_area(position, 1).slices] = False
                break


@cache_per_content
def _get_clue_ids() -> list[str]:
    return [fixture.id for fixture in get_content().fixture.values() if fixture.clue]


def place_door_clue(builder: MapBuilder, door: Point, door_front: Point) -> None:
    """Place a clue next to `door_front`, within search range of the secret `door`."""
    floor = builder.floor
    candidate_positions = [
        position
        for position in get_square_area(door_front, 1).list_points()
        if floor.contains_point(position)
        and floor.get_terrain(position).plain
        and not builder.occupied[position]
    ]
    clue_id = builder.rng.choice(_get_clue_ids())
    position = builder.rng.choice(candidate_positions or [door_front])
    if candidate_positions or not _has_clue(builder, position):  # adjacent doors can share one
        builder.add_spawn(FixtureSpawn(clue_id, position))


def _has_clue(builder: MapBuilder, position: Point) -> bool:
    return any(
        isinstance(spawn, FixtureSpawn)
        and spawn.position == position
        and spawn.id in _get_clue_ids()
        for spawn in builder.blueprint.spawns
    )


def place_secret_door_clues(builder: MapBuilder, public_mask: Mask) -> None:
    """Place a clue on each side of a secret door that is in `public_mask`.

    If no side is, use the side that the player reaches first.
    """
    floor, distances = builder.floor, None
    for door in mask_to_points(get_terrain_table().secret.take(floor.terrain)):
        sides = [
            position
            for direction in ORTHOGONALS
            if not floor.get_terrain(position := add_points(door, direction)).solid
        ]
        door_fronts = [position for position in sides if public_mask[position]]
        if not door_fronts:
            distances = _compute_discovery_distances(builder) if distances is None else distances
            door_fronts = sorted(sides, key=distances.item)[:1]
        for door_front in door_fronts:
            place_door_clue(builder, door, door_front)


def _compute_discovery_distances(builder: MapBuilder) -> DistanceMap:
    """Return path costs from the arrival, in which secret doors and blockers are expensive."""
    terrain_table, floor = get_terrain_table(), builder.floor
    cost = np.where(terrain_table.secret, 100, ~terrain_table.solid).take(floor.terrain)
    for spawn in builder.blueprint.spawns:
        if isinstance(spawn, FixtureSpawn) and get_content().fixture[spawn.id].blocks:
            cost[spawn.position] = 10_000
    return compute_distance_map(cost, floor.arrival_position)


def place_false_clues(builder: RegionBuilder) -> None:
    """Place a few clues far from any secret door, if the region can have hidden rooms."""
    if not builder.region.hidden_on:
        return
    terrain_table, terrain = get_terrain_table(), builder.floor.terrain
    walls = terrain == terrain_table.code_by_id[builder.region.wall]
    candidate_mask = (
        builder.get_public_mask()
        & builder.get_vacant_mask()
        & terrain_table.plain.take(terrain)
        & (count_neighbourhood(walls) >= 3)
        & ~dilate_mask(dilate_mask(dilate_mask(terrain_table.secret.take(terrain))))
    )
    for _ in range(roll_range(builder.rng, FALSE_CLUE_COUNT_RANGE)):
        if position := choose_cell(builder.rng, candidate_mask & ~builder.occupied):
            clue = FixtureSpawn(builder.rng.choice(_get_clue_ids()), position)
            if not is_obstacle(clue) or can_block_cell(builder.get_safe_mask(), position):
                builder.add_spawn(clue)  # only a mod's clue can be an obstacle
