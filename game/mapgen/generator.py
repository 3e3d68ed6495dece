"""Entry point of floor generation."""

from random import Random

from game.core.pathfinding import clear_pathfinders
from game.mapgen import builders, prefabs
from game.mapgen.builders.caches import place_buried_cache
from game.mapgen.builders.decoration import (
    paint_terrain_patches,
    place_false_clues,
    place_features,
    place_secret_door_clues,
    place_traps,
)
from game.mapgen.builders.dungeon_plan import DungeonPlan
from game.mapgen.builders.exploits import place_exploit
from game.mapgen.builders.lighting import apply_darkness
from game.mapgen.builders.population import (
    place_items,
    place_monster_groups,
    place_planned_features,
    place_residents,
)
from game.mapgen.builders.region_builder import RegionBuilder
from game.mapgen.builders.room_floor import build_room_floor
from game.mapgen.core.deadline import check_deadline
from game.mapgen.core.floor_ids import get_prefabs_by_floor, get_regions_by_floor, is_boss_floor
from game.mapgen.core.simplex_noise import clear_sample_grids
from game.mapgen.validation.floor import compute_directly_reachable_mask, validate_floor
from game.mapgen.validation.retry import generate_until_valid
from game.model.blueprint import Blueprint


def generate_floor(plan: DungeonPlan, floor_id: str, is_populated: bool = True) -> Blueprint:
    """Return the validated blueprint of `floor_id`; it depends only on `plan` and `floor_id`.

    If not `is_populated`, it may lack its darkness, false clues, and the features, traps and
    monsters that no room places. Its terrain, rooms and items are the same.
    """
    if floor_id in get_prefabs_by_floor():
        return prefabs.generator.generate_prefab_floor(plan.seed, floor_id)
    builder = generate_until_valid(
        plan.seed,
        floor_id,
        lambda rng: _build_floor_attempt(plan, floor_id, rng),
        lambda builder: validate_floor(builder.blueprint),
    )
    if is_populated:
        _populate_floor(builder)
    return builder.blueprint


def generate_single_floor(plan: DungeonPlan, floor_id: str) -> Blueprint:
    """Like `generate_floor`, but free the 2 MB of caches that speed up a batch of floors."""
    try:
        return generate_floor(plan, floor_id)
    finally:
        clear_sample_grids()
        clear_pathfinders()


def _build_floor_attempt(plan: DungeonPlan, floor_id: str, rng: Random) -> RegionBuilder:
    """Run the stages of a procedural floor that can fail or make it invalid."""
    if get_regions_by_floor()[floor_id].style == "rooms":
        builder = build_room_floor(plan, floor_id, rng)
        paint_terrain_patches(
            builder, builder.feeling.patches + builder.region.patches, ~builder.get_private_mask()
        )
        builder.check_stair_distance()
    else:
        builder = builders.branch_floor.build_branch_floor(plan, floor_id, rng)
    check_deadline()
    floor, has_boss = builder.floor, is_boss_floor(floor_id)
    for room in floor.rooms:
        place_exploit(builder, room)
    place_secret_door_clues(builder, builder.get_public_mask())
    if has_boss:
        floor.floor_below_id = ""  # falling must not bypass the boss
    check_deadline()
    place_items(builder, include_random=not has_boss)
    if not has_boss:
        place_residents(builder)
    place_planned_features(builder)
    place_buried_cache(builder)
    return builder


def _populate_floor(builder: RegionBuilder) -> None:
    """Run the stages that cannot fail, and that disconnect no cell."""
    apply_darkness(builder)
    place_false_clues(builder)
    if not is_boss_floor(builder.floor_id):
        place_features(builder)
        place_traps(builder)
        place_monster_groups(builder)
    # Traps, walls and hazards are never destinations, and must not prevent a teleport from them.
    isolated_mask = builder.get_safe_mask() & ~compute_directly_reachable_mask(builder.blueprint)
    builder.floor.no_teleport |= isolated_mask | builder.get_private_mask()
