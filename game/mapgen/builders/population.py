"""Populate a floor with monsters and items."""

from random import Random

from game.content.registry import get_content, get_monster_spec
from game.content.schemas.base import ItemRoll
from game.core.geometry import Point, compute_distance, get_square_area
from game.core.masks import Mask, count_neighbourhood, mask_to_points
from game.core.portable_math import sum_in_order
from game.core.rng import choose_weighted, roll_chance, roll_range
from game.mapgen.builders.decoration import can_block_cell
from game.mapgen.builders.region_builder import RegionBuilder, get_far_cells, get_monster_weights
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.mask_ops import choose_cell
from game.model.blueprint import FixtureSpawn, ItemSpawn, MonsterSpawn
from game.model.item_generation import generate_item, roll_item
from game.model.items import Item
from game.model.terrain import get_terrain_table

MONSTER_FREE_RADIUS = 8  # around the arrival
GROUP_RADIUS = 2
GROUP_SPACING = 4
_ANY_ITEM_ROLL, _GOLD_ROLL = ItemRoll(), ItemRoll(item="gold")


def _pop_random_cell(builder: RegionBuilder, candidate_mask: Mask) -> Point:
    position = choose_cell(builder.rng, candidate_mask)
    if position is None:
        raise GenerationFailedError("no free cell remains")
    candidate_mask[position] = False
    return position


def place_items(builder: RegionBuilder, include_random: bool) -> None:
    """Place required items on safely reachable cells, and random loot if `include_random`.

    Items that the plan or a room requires are never put in containers.
    """
    region, rng, depth = builder.region, builder.rng, builder.depth
    candidate_mask = (
        builder.get_public_mask()
        & builder.get_vacant_mask()
        & get_terrain_table().plain.take(builder.floor.terrain)
    )
    room_item_ids = [
        item for room in builder.floor.rooms for item in get_content().room[room.id].asks
    ]
    required_items = [Item(item) for item in (*room_item_ids, *builder.floor_plan.items)]
    required_items += [
        item for item_roll in region.supplies if (item := roll_item(rng, item_roll, depth))
    ]
    for item in required_items:
        builder.add_spawn(ItemSpawn(item, _pop_random_cell(builder, candidate_mask)))
    if not include_random:
        return
    for _ in range(roll_range(rng, region.gold)):
        builder.add_spawn(
            ItemSpawn(
                generate_item(rng, _GOLD_ROLL, depth), _pop_random_cell(builder, candidate_mask)
            )
        )
    container_weights = region.containers | region.mimics
    container_weights[""] = max(100 - sum_in_order(container_weights.values()), 0)
    for _ in range(round(roll_range(rng, region.loot) * builder.feeling.size)):
        item, position = (
            generate_item(rng, _ANY_ITEM_ROLL, depth),
            _pop_random_cell(builder, candidate_mask),
        )
        container_id = choose_weighted(rng, container_weights)
        if (
            not container_id
            or _is_near_arrival(builder, position)
            or not can_block_cell(builder.get_safe_mask(), position)
        ):
            builder.add_spawn(ItemSpawn(item, position))
        elif container_id in region.mimics:
            builder.add_spawn(MonsterSpawn(container_id, position, scaled=True, carries=(item,)))
        else:
            builder.add_spawn(FixtureSpawn(container_id, position, contents=(item,)))


def place_planned_features(builder: RegionBuilder) -> None:
    """Place the features of the floor's plan on safely reachable cells away from the walls."""
    for fixture_id in builder.floor_plan.features:
        candidate_mask = (
            builder.get_public_mask()
            & builder.get_vacant_mask()
            & get_terrain_table().plain.take(builder.floor.terrain)
            & (count_neighbourhood(builder.get_safe_mask()) >= 8)
        )
        builder.add_spawn(FixtureSpawn(fixture_id, _pop_random_cell(builder, candidate_mask)))


def _is_near_arrival(builder: RegionBuilder, position: Point) -> bool:
    return compute_distance(position, builder.floor.arrival_position) <= MONSTER_FREE_RADIUS


def _list_group_cells(rng: Random, candidate_mask: Mask, centre: Point) -> list[Point]:
    """Return the cells of `candidate_mask` around `centre`, nearest first, with random ties."""
    columns, rows = get_square_area(centre, GROUP_RADIUS).slices
    cells = [
        (x + columns.start, y + rows.start)
        for x, y in mask_to_points(candidate_mask[columns, rows])
    ]
    return sorted(cells, key=lambda position: compute_distance(position, centre) + rng.random())


def _get_monster_mask(builder: RegionBuilder) -> Mask:
    """Return the vacant public cells, away from the arrival, that allow a monster."""
    mask = builder.get_public_mask() & builder.get_vacant_mask()
    mask[get_square_area(builder.floor.arrival_position, MONSTER_FREE_RADIUS).slices] = False
    return mask & builder.get_allowed_mask("monsters")


def place_residents(builder: RegionBuilder) -> None:
    """Place each of the region's `residents` that no room has placed, far from the arrival."""
    spawned_ids = [s.id for s in builder.blueprint.spawns if isinstance(s, MonsterSpawn)]
    for monster in builder.region.residents:
        if monster not in spawned_ids:
            position = _pop_random_cell(
                builder, _get_monster_mask(builder) & get_far_cells(builder)
            )
            builder.add_spawn(MonsterSpawn(monster, position, asleep=True, boss=True))


def place_monster_groups(builder: RegionBuilder) -> None:
    """Place monsters in separated groups; the members of a group share one sleep state."""
    region, rng, weights = builder.region, builder.rng, get_monster_weights(builder.floor_id)
    candidate_mask = _get_monster_mask(builder)
    remaining_count = (
        round(roll_range(rng, region.population) * builder.feeling.size) if weights else 0
    )
    unique_ids = list(builder.floor_plan.monsters)
    while (unique_ids or remaining_count > 0) and (
        group_centre := choose_cell(rng, candidate_mask)
    ):
        if unique_ids:
            monster, asleep = unique_ids.pop(), False
        else:
            monster, asleep = choose_weighted(rng, weights), roll_chance(rng, region.asleep)
        spec = get_monster_spec(monster)
        pack_size = min(roll_range(rng, spec.pack), max(remaining_count, 0) + 1)
        member_ids = [monster] * pack_size + list(spec.escorts)
        group_cells = (
            _list_group_cells(rng, candidate_mask, group_centre)
            if member_ids[1:]
            else [group_centre]
        )
        for member_id, position in zip(member_ids, group_cells, strict=False):
            builder.add_spawn(MonsterSpawn(member_id, position, asleep, scaled=region.scaled))
            remaining_count -= 1
        candidate_mask[get_square_area(group_centre, GROUP_SPACING).slices] = False
