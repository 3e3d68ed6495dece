"""Moves the player and followers between floors."""

from game.core.floor_id import FloorId
from game.core.geometry import Point, compute_distance
from game.core.masks import mask_to_points
from game.core.pathfinding import compute_distance_map
from game.ecs.components import AI, Component, Creature, Health, NextTurn, Position
from game.ecs.events import FloorEntered, Moved
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.engine.serialization import SerializedFloor, serialize_floor
from game.model.blueprint import Blueprint
from game.model.terrain import get_terrain_table
from game.rules.damage import FULL_REGENERATION_TURNS, restore_hp
from game.rules.entity_factory import spawn_entity, update_weakened_hp
from game.rules.fov import update_player_perception
from game.rules.ground_items import drop_item
from game.rules.movement import get_random_placement_mask
from game.rules.occupancy import find_nearest_free_cell
from game.rules.passability import get_passable_mask, get_reachable_mask
from game.rules.quest_flags import set_flag
from game.rules.secret_doors import create_secret_doors
from game.rules.stats import get_stats
from game.rules.status_effects import advance_status_timers
from game.systems.boss_recovery import heal_bosses_on_return

MAX_FOLLOW_DISTANCE = 4  # allies within this path distance follow the player

PartyComponents = list[tuple[Component, ...]]  # the player is first


def leave_floor(world: World, with_followers: bool) -> tuple[PartyComponents, bytes]:
    """Remove the player and any followers; return their components and the serialized floor."""
    departing = [PLAYER_ID] + [
        e for e, _ in world.query(AI) if with_followers and _can_follow_player(world, e)
    ]
    party = [world.get_all_components(entity) for entity in departing]
    for entity in departing:
        world.delete_entity(entity)
    return party, serialize_floor(world)


def _can_follow_player(world: World, monster: int) -> bool:
    position, player_position = world.get_position(monster), world.get_position(PLAYER_ID)
    if (distance_to_target := compute_distance(position, player_position)) > MAX_FOLLOW_DISTANCE:
        return False
    faction, flags = world.get_component(monster, Creature).faction, get_stats(world, monster).flags
    if not flags.isdisjoint(("pinned", "aquatic", "helpless")):
        return False
    is_hunting = world.get_component(monster, AI).state == "hunting"
    if faction == "ally":
        return (
            compute_distance_map(
                get_passable_mask(world, ~get_terrain_table().solid), player_position
            ).item(position)
            <= MAX_FOLLOW_DISTANCE
        )
    return distance_to_target == 1 and is_hunting and "relentless" in flags


def enter_floor(
    world: World, player_components: tuple[Component, ...], floor: Blueprint | SerializedFloor
) -> None:
    """Make `floor` the current floor, and create the player entity without placing it on
    the map.
    """
    world.load_floor(floor.floor, [(PLAYER_ID, player_components)])
    world.remove_from_map(PLAYER_ID)
    if isinstance(floor, Blueprint):
        for spawn_spec in floor.spawns:
            spawn_entity(world, spawn_spec)
        create_secret_doors(world)
        return
    for entity, components in floor.entities:
        world.skip_entity_ids(entity - 1)
        world.create_entity(*components)
    world.skip_entity_ids(floor.last_entity_id)
    create_secret_doors(world)  # a format 1 floor has none
    elapsed_turns = (world.run.clock - floor.departure_tick) // TICKS_PER_TURN
    heal_bosses_on_return(world, elapsed_turns)
    for entity, ai_state in world.query(AI):
        world.get_component(entity, NextTurn).ready_tick = world.run.clock
        ai_state.windup = None
        update_weakened_hp(world, entity)
        advance_status_timers(world, entity, elapsed_turns)
        restore_hp(
            world,
            entity,
            world.get_component(entity, Health).base_max_hp
            * elapsed_turns
            // FULL_REGENERATION_TURNS,
        )


def choose_landing_position(world: World) -> Point:
    """Return a random fall destination outside boss rooms with a walkable path to the floor's
    entrance.
    """
    floor = world.floor
    candidate_mask = get_random_placement_mask(
        world, get_reachable_mask(world, floor.arrival_position)
    )
    for room in floor.rooms:
        if room.kind == "boss":
            candidate_mask[room.rect.slices] = False
    candidate_positions = mask_to_points(candidate_mask)
    return world.rng.choice(candidate_positions) if candidate_positions else floor.arrival_position


def place_party(
    world: World, followers: PartyComponents, position: Point, is_first_visit: bool
) -> None:
    """Place the player at `position` and `followers` nearby, then emit the arrival events."""
    floor, run = world.floor, world.run
    if (occupant := world.creature_by_position.get(position)) and (
        free_position := find_nearest_free_cell(world, position)
    ):
        world.set_position(occupant, free_position)
    world.set_position(PLAYER_ID, position)
    for components in followers:
        if candidate_position := find_nearest_free_cell(world, position):
            entity = world.create_entity(
                Position(candidate_position),
                *(component for component in components if type(component) is not Position),
            )
            ai_state = world.get_component(entity, AI)
            ai_state.home, ai_state.goal, ai_state.path, ai_state.windup = (
                candidate_position,
                None,
                [],
                None,
            )
            world.get_component(entity, NextTurn).ready_tick = run.clock
    for item in run.fallen_items.pop(floor.floor_id, []):
        drop_item(world, item, choose_landing_position(world))
    run.max_depth = max(run.max_depth, floor.depth)
    update_player_perception(world)
    if is_first_visit:
        title = (
            "" if floor.title in ("", FloorId.parse(floor.floor_id).branch) else f", {floor.title}"
        )
        world.log_message("movement.floor_reached", floor=f"{floor.floor_id}{title}")
        if floor.arrival_message:
            world.log_message("content.text", text=floor.arrival_message, tone="warning")
    set_flag(world, f"visited:{floor.floor_id}")
    world.emit_event(FloorEntered(floor.floor_id, is_first_visit))
    world.emit_event(Moved(PLAYER_ID, position, position))
