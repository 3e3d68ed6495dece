"""Movement, knockback, teleportation and falling."""

from game.core.geometry import Point, add_points, compute_distance, get_square_area
from game.core.masks import Mask, mask_to_points
from game.core.pathfinding import UNREACHABLE, compute_distance_map, flood_fill
from game.core.rng import roll_triangular
from game.ecs.components import AI, Creature, Health
from game.ecs.events import Moved
from game.ecs.run_state import FloorTransition
from game.ecs.world import PLAYER_ID, World
from game.model.terrain import get_terrain_table
from game.rules.damage import (
    apply_damage,
    compute_mitigated_damage,
    is_damage_immune,
    kill_creature,
)
from game.rules.factions import is_affected_by
from game.rules.fov import has_line_of_fire
from game.rules.naming import log_creature_message
from game.rules.occupancy import (
    can_occupy_terrain,
    find_blocking_fixture,
    find_nearest_free_cell,
    is_cell_free,
    iter_cells_by_distance,
)
from game.rules.passability import get_reachable_mask
from game.rules.stats import get_max_hp, get_stats
from game.rules.status_effects import is_invulnerable, remove_statuses_broken_by

FALL_DAMAGE_DIVISOR = 5  # fall damage is maximum HP divided by this
PREFERRED_TELEPORT_DISTANCE = 10  # minimum, in cells, unless no destination is that far


def move_creature(world: World, entity: int, destination: Point) -> None:
    """Move `entity` to `destination` and emit `Moved`."""
    origin = world.get_position(entity)
    world.set_position(entity, destination)
    world.emit_event(Moved(entity, origin, destination))


def swap_creatures(world: World, first: int, second: int) -> None:
    first_position, second_position = world.get_position(first), world.get_position(second)
    move_creature(world, first, second_position)
    move_creature(world, second, first_position)


def is_immovable(world: World, entity: int) -> bool:
    """Return whether `entity` is a pinned or invulnerable monster, which cannot be displaced."""
    is_pinned = "pinned" in get_stats(world, entity).flags
    return entity != PLAYER_ID and (is_pinned or is_invulnerable(world, entity))


def push_creature(
    world: World, entity: int, direction: Point, steps: int, source: int | None
) -> None:
    """Push `entity` up to `steps` cells in `direction`. Wall damage scales with the remaining
    steps.
    """
    if direction == (0, 0):
        return
    if is_immovable(world, entity):
        log_creature_message(world, entity, "movement.resisted")
        return
    stats, position, remaining_steps = get_stats(world, entity), world.get_position(entity), steps
    while remaining_steps:
        next_position = add_points(position, direction)
        terrain_spec = world.floor.get_terrain(next_position)
        # A boss stops at any hazard, and the player at a lethal one.
        stops_at_hazard = "boss" in stats.tags or (
            entity == PLAYER_ID and terrain_spec.hazard == "death"
        )
        if terrain_spec.hazard and stops_at_hazard:
            remaining_steps = 0
        elif (
            terrain_spec.solid
            or "open" in terrain_spec.reacts  # a closed door
            or next_position in world.creature_by_position
            or find_blocking_fixture(world, next_position)
        ):
            break
        else:
            position, remaining_steps = next_position, remaining_steps - 1
    if position != world.get_position(entity):
        move_creature(world, entity, position)
    if remaining_steps and world.floor.get_terrain(add_points(position, direction)).solid:
        raw_damage = roll_triangular(world.rng, (remaining_steps, 3 * remaining_steps))
        amount = compute_mitigated_damage(world, entity, raw_damage, "physical", apply_armour=False)
        log_creature_message(world, entity, "damage.collision", amount=amount)
        apply_damage(world, entity, amount, source, "being thrown against a wall")


def get_random_placement_mask(world: World, reachable_mask: Mask) -> Mask:
    """Return the empty, plain cells of `reachable_mask` that are valid random destinations.

    Exclude no-teleport cells and monster, hidden and special rooms.
    """
    floor, terrain_table = world.floor, get_terrain_table()
    placement_mask: Mask = reachable_mask & terrain_table.plain[floor.terrain] & ~floor.no_teleport
    placement_mask &= ~floor.create_mask([*world.creature_by_position, *world.objects_by_position])
    for room in floor.rooms:
        if room.kind in ("monster", "hidden", "special"):
            placement_mask[room.rect.slices] = False
    return placement_mask


def _get_teleport_mask(world: World, entity: int) -> Mask:
    """Return the cells that `entity` can walk to.

    For a player with no path to an exit or the arrival cell, use the arrival cell's region instead.
    """
    floor, reachable_mask = world.floor, get_reachable_mask(world, world.get_position(entity))
    is_disconnected = entity == PLAYER_ID and not any(
        map(reachable_mask.item, [floor.arrival_position, *floor.exits])
    )
    return get_reachable_mask(world, floor.arrival_position) if is_disconnected else reachable_mask


def _find_connected_cell(world: World, position: Point) -> Point:
    """Return the nearest free cell connected to the arrival cell, so the player is not left
    isolated.
    """
    floor, passable = world.floor, get_terrain_table().walkable | get_terrain_table().secret
    connected_mask = (
        compute_distance_map(passable[floor.terrain], floor.arrival_position) < UNREACHABLE
    )
    candidate_positions = (
        neighbour
        for neighbour in iter_cells_by_distance(world, position)
        if connected_mask.item(neighbour) and is_cell_free(world, neighbour)
    )
    return next(candidate_positions, position)


def eject_if_sealed_in(world: World) -> None:
    """Move the player out of an area that walls or locks cut off from the arrival cell."""
    floor, terrain_table, position = world.floor, get_terrain_table(), world.get_position(PLAYER_ID)
    open_mask = (~terrain_table.solid | terrain_table.secret).take(floor.terrain)
    if not flood_fill(open_mask, floor.arrival_position).item(position):
        world.log_message("movement.ejected")
        move_creature(world, PLAYER_ID, _find_connected_cell(world, position))


def teleport_creature(
    world: World, entity: int, max_distance: int, ignores_ward: bool = False
) -> None:
    """Move `entity` to a random cell within `max_distance`, preferring cells away from enemies.

    With `max_distance` 0, choose a distant cell anywhere that it can walk to. That fails on a
    `no_teleport` cell, unless `ignores_ward`.
    """
    floor, origin, flags = world.floor, world.get_position(entity), get_stats(world, entity).flags
    if is_immovable(world, entity):
        log_creature_message(world, entity, "movement.resisted")
        return
    if floor.no_teleport[origin] and not (max_distance or ignores_ward):
        log_creature_message(world, entity, "movement.teleport_warded")
        return
    if max_distance:
        candidate_positions = [
            position
            for position in get_square_area(origin, max_distance).list_points()
            if is_cell_free(world, position, flags.difference(["flying"]))
            and position not in world.objects_by_position
            and has_line_of_fire(floor, origin, position)
        ]
        if entity == PLAYER_ID:  # never isolate the player behind lava or bars
            candidate_positions = list(
                filter(get_reachable_mask(world, origin).item, candidate_positions)
            )
        enemy_positions = [
            position
            for position, other_entity in world.creature_by_position.items()
            if is_affected_by(world, entity, other_entity, "foes")
        ]
        enemy_distances = [
            min(
                [compute_distance(position, enemy_position) for enemy_position in enemy_positions]
                + [3]
            )
            for position in candidate_positions
        ]
        candidate_positions = [
            position
            for position, enemy_distance in zip(candidate_positions, enemy_distances, strict=True)
            if enemy_distance == max(enemy_distances)
        ]
    else:
        placement_mask = get_random_placement_mask(world, _get_teleport_mask(world, entity))
        candidate_positions = [
            position
            for position in mask_to_points(placement_mask)
            if can_occupy_terrain(floor.get_terrain(position), flags)
        ]
        candidate_positions = [
            position
            for position in candidate_positions
            if compute_distance(position, origin) >= PREFERRED_TELEPORT_DISTANCE
        ] or candidate_positions
    if not candidate_positions:
        log_creature_message(world, entity, "movement.no_destination")
        return
    if max_distance:
        log_creature_message(world, entity, "movement.blinked")
    elif entity == PLAYER_ID:
        world.log_message("movement.player_teleported")
    else:
        log_creature_message(world, entity, "movement.monster_teleported")
    move_creature(world, entity, world.rng.choice(candidate_positions))
    if entity != PLAYER_ID and not max_distance:
        world.get_component(entity, AI).sees_player = False


def apply_terrain_effects(world: World, entity: int) -> None:
    """Apply the wall, water, chasm or lava effect at the position of `entity`."""
    position = world.get_position(entity)
    terrain_spec, flags = world.floor.get_terrain(position), get_stats(world, entity).flags
    if terrain_spec.solid and not can_occupy_terrain(terrain_spec, flags):
        if entity == PLAYER_ID:  # the nearest free cell may be inside a locked room
            move_creature(world, entity, _find_connected_cell(world, position))
        else:
            move_creature(world, entity, find_nearest_free_cell(world, position) or position)
    elif "flying" in flags:
        return
    elif terrain_spec.wet and (not terrain_spec.hazard or "aquatic" in flags):
        remove_statuses_broken_by(world, entity, "water")
    elif terrain_spec.hazard == "fall":
        apply_fall(world, entity)
    elif terrain_spec.hazard and not is_damage_immune(world, entity):
        if entity == PLAYER_ID:
            world.log_message("death.player_dropped", terrain=terrain_spec.name)
        else:
            log_creature_message(world, entity, "death.monster_perished", terrain=terrain_spec.name)
        kill_creature(world, entity, None, terrain_spec.doom)


def apply_fall(world: World, entity: int) -> None:
    """Drop the player to the floor below, or kill an ordinary monster.

    A boss, an immovable monster or a player with no floor below takes fall damage and stays on this
    floor.
    """
    position = world.get_position(entity)
    if entity == PLAYER_ID and world.floor.floor_below_id:
        world.log_message("movement.fell")
        world.pending_transition = FloorTransition(world.floor.floor_below_id, "fall")
    elif (
        entity == PLAYER_ID
        or world.get_component(entity, Creature).boss
        or is_immovable(world, entity)
    ):
        log_creature_message(world, entity, "movement.fall_avoided")
        if world.floor.get_terrain(position).hazard:
            move_creature(world, entity, _find_connected_cell(world, position))
        apply_fall_damage(world, entity)
    else:
        log_creature_message(world, entity, "death.monster_fell")
        kill_creature(world, entity, None, "fell")


def apply_fall_damage(world: World, entity: int) -> None:
    amount = _compute_fall_damage(world, entity)
    log_creature_message(world, entity, "damage.fall", amount=amount)
    apply_damage(world, entity, amount, None, "a fall")


def _compute_fall_damage(world: World, entity: int) -> int:
    return compute_mitigated_damage(
        world, entity, get_max_hp(world, entity) // FALL_DAMAGE_DIVISOR, "physical", False
    )


def is_fall_fatal(world: World) -> bool:
    """Return whether fall damage would kill the player."""
    return _compute_fall_damage(world, PLAYER_ID) >= world.get_component(PLAYER_ID, Health).hp
