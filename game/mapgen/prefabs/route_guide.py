"""The trail and murals that lead through a prefab's secret doors to its down stair."""

from itertools import pairwise

import numpy as np

from game.content.registry import get_content
from game.content.schemas.secrets import RouteGuide
from game.core.geometry import Point
from game.core.masks import Mask, mask_to_points
from game.core.pathfinding import find_cheapest_path
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.core.offsets import format_offset
from game.model.blueprint import FixtureSpawn
from game.model.terrain import get_terrain_table

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
TRAIL_COST, GROUND_COST, SECRET_DOOR_COST, TRAP_COST = 1, 3, 15, 200


def place_route_guide(builder: MapBuilder, guide: RouteGuide, site_mask: Mask) -> None:
    """Paint the trail and place the murals of `guide`; `site_mask` holds the cells of `sites`."""
    floor, terrain_table = builder.floor, get_terrain_table()
    route = _find_route(builder, guide)
    door_indexes = [i for i, cell in enumerate(route) if terrain_table.secret[floor.terrain[cell]]]
    if not door_indexes:
        raise GenerationFailedError("`guide` needs a secret door on the route to the down stair")
    for cell in route[: door_indexes[0]]:
        if floor.get_terrain(cell).id in guide.over:
            builder.set_terrain(cell, guide.trail)
    approach = _list_vacant_cells(builder, route[: door_indexes[0]])
    if len(approach) < 2:
        raise GenerationFailedError("`guide` needs two vacant cells before the first secret door")
    sites_text = _format_sites_text(builder, guide, site_mask, route[-1])
    builder.add_spawn(FixtureSpawn(guide.mural, approach[-2], detail=sites_text))
    murals = {approach[-1]: [route[door_indexes[0]]]}
    for start, end in pairwise([*door_indexes, len(route) - 1]):
        vacant_cells = _list_vacant_cells(builder, route[start + 1 : end])
        # With no vacant cell between two doors, the previous mural describes both.
        position = vacant_cells[0] if vacant_cells else next(reversed(murals))
        murals.setdefault(position, []).append(route[end])
    for position, targets in murals.items():
        sentences = (
            (guide.stair_text if target == route[-1] else guide.door_text).replace(
                "{where}", format_offset(position, target)
            )
            for target in targets
        )
        builder.add_spawn(FixtureSpawn(guide.mural, position, detail=" ".join(sentences)))


def _list_vacant_cells(builder: MapBuilder, cells: list[Point]) -> list[Point]:
    return [p for p in cells if builder.floor.get_terrain(p).plain and not builder.occupied[p]]


def _find_route(builder: MapBuilder, guide: RouteGuide) -> list[Point]:
    """Return the cheapest path to the down stair, which avoids traps where it can."""
    floor, terrain_table = builder.floor, get_terrain_table()
    costs = (terrain_table.walkable & ~terrain_table.wet).take(floor.terrain) * np.int16(
        GROUND_COST
    )
    costs[floor.terrain == terrain_table.code_by_id[guide.trail]] = TRAIL_COST
    costs[terrain_table.secret.take(floor.terrain)] = SECRET_DOOR_COST
    costs[builder.obstacles] = TRAP_COST
    for spawn in builder.blueprint.spawns:
        if isinstance(spawn, FixtureSpawn) and get_content().fixture[spawn.id].blocks:
            costs[spawn.position] = 0
    stairs = floor.create_mask(p for p in floor.exits if floor.get_terrain(p).stair == "down")
    if not (reversed_path := find_cheapest_path(costs, floor.arrival_position, stairs)):
        raise GenerationFailedError("`guide` needs a dry route to a down stair")
    return reversed_path[::-1]


def _format_sites_text(
    builder: MapBuilder, guide: RouteGuide, site_mask: Mask, stair: Point
) -> str:
    sites = sorted(mask_to_points(site_mask), key=lambda position: position[1])
    ordinal_by_site = dict(zip(sites, ORDINALS, strict=False))
    baited_sites = [
        spawn.position
        for spawn in builder.blueprint.spawns
        if isinstance(spawn, FixtureSpawn)
        and spawn.position in ordinal_by_site
        and get_content().fixture[spawn.id].trigger == "removal"
    ]
    if stair not in ordinal_by_site or not baited_sites:
        raise GenerationFailedError("`guide.sites` must include the down stair and a removal trap")
    text = guide.sites_text.replace("{stair}", ordinal_by_site[stair])
    return text.replace("{bait}", ordinal_by_site[baited_sites[0]])
