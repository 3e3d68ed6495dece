"""Handler for the `Move` command, including bump actions on creatures, walls and fixtures."""

from game.actions.dialogue import handle_dialogue, run_dialogue_line
from game.actions.melee import attack_creature
from game.actions.pickup import consume_key, use_fixture
from game.actions.preconditions import get_flag_status_name, require_confirmation
from game.content.registry import get_content, get_monster_spec
from game.core.geometry import DIRECTIONS, Point, add_points, get_neighbours
from game.core.grammar import add_indefinite_article, format_count
from game.core.rng import roll_chance
from game.ecs.components import Creature, Fixture, Inventory
from game.ecs.events import ItemLanded, Noise
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.command_errors import CommandRejectedError
from game.model.terrain import get_terrain_table
from game.rules.combat import perform_melee_attack
from game.rules.entity_factory import move_fixture
from game.rules.environment import apply_force, set_terrain
from game.rules.movement import (
    is_fall_fatal,
    move_creature,
    swap_creatures,
)
from game.rules.naming import get_definite_name
from game.rules.occupancy import can_occupy_terrain, find_blocking_fixture
from game.rules.player_knowledge import get_known_hazard
from game.rules.protection import STATUS_WARNING_TURNS, get_flight_turns
from game.rules.stats import get_stats
from game.rules.weapon_moves import find_lunge_target, perform_lunge

DIG_TICKS = 2 * TICKS_PER_TURN
DIG_NOISE_RADIUS = 4
SQUEEZE_TICKS = 3 * TICKS_PER_TURN
CONFUSED_MOVE_PERCENT = 50


def handle_move(world: World, command: commands.Move) -> int:
    if command.direction not in DIRECTIONS:
        raise CommandRejectedError("That is not a direction.")
    player_position, stats = world.get_position(PLAYER_ID), get_stats(world, PLAYER_ID)
    if "confused" in stats.flags:
        return _move_confused(world, command)
    destination = add_points(player_position, command.direction)
    if other_entity := world.creature_by_position.get(destination):
        return _handle_creature_bump(world, command, other_entity)
    if world.floor.get_terrain(destination).solid and not can_occupy_terrain(
        world.floor.get_terrain(destination), stats.flags
    ):
        return _handle_wall_bump(world, command, destination)
    if "pinned" in stats.flags:
        world.log_message("movement.pinned", status=get_flag_status_name(world, "pinned"))
        return TICKS_PER_TURN
    if fixture_entity := find_blocking_fixture(world, destination):
        return _handle_fixture_bump(world, command, fixture_entity)
    _confirm_hazardous_move(world, command, destination)
    lunge_target = find_lunge_target(world, command.direction)
    move_creature(world, PLAYER_ID, destination)
    return perform_lunge(world, lunge_target) if lunge_target else stats.move_ticks


def _confirm_hazardous_move(world: World, command: commands.Move, destination: Point) -> None:
    """Confirm entering a known hazard, unless it is the field that the player is already in."""
    player_position, terrain_spec = (
        world.get_position(PLAYER_ID),
        world.floor.get_remembered_terrain(destination),
    )
    if hazard := get_known_hazard(world, destination):
        field_names = [get_content().field[field].name for field in world.floor.fields]
        if hazard not in field_names or hazard != get_known_hazard(world, player_position):
            is_fatal = terrain_spec.hazard == "death" or is_fall_fatal(world)
            fatal_warning = " It will kill you." * (hazard == terrain_spec.name and is_fatal)
            require_confirmation(command, f"Really step into the {hazard}?{fatal_warning}")
    elif terrain_spec.hazard and not world.floor.get_remembered_terrain(player_position).hazard:
        turns = get_flight_turns(world)
        if turns <= STATUS_WARNING_TURNS:
            duration_text = format_count(turns, "more turn")
            require_confirmation(
                command,
                f"You will float for only {duration_text}. Go out over the {terrain_spec.name}?",
            )


def _move_confused(world: World, command: commands.Move) -> int:
    player_position, stats = world.get_position(PLAYER_ID), get_stats(world, PLAYER_ID)
    adjacent_terrain = [
        world.floor.get_remembered_terrain(position) for position in get_neighbours(player_position)
    ]
    if "flying" not in stats.flags and (
        hazard_terrain := next(
            (terrain_spec for terrain_spec in adjacent_terrain if terrain_spec.hazard), None
        )
    ):
        require_confirmation(
            command, f"You are confused, and may stumble into the {hazard_terrain.name}. Go on?"
        )
    is_random_direction = roll_chance(world.rng, CONFUSED_MOVE_PERCENT)
    destination = add_points(
        player_position, world.rng.choice(DIRECTIONS) if is_random_direction else command.direction
    )
    other_entity = world.creature_by_position.get(destination)
    can_attack = stats.flags.isdisjoint(("afraid", "charmed"))
    if (
        other_entity
        and can_attack
        and world.get_component(other_entity, Creature).faction == "hostile"
    ):
        return perform_melee_attack(world, PLAYER_ID, other_entity)
    if (
        other_entity
        or world.floor.get_terrain(destination).solid
        or find_blocking_fixture(world, destination)
        or "pinned" in stats.flags
    ):
        world.log_message("movement.confused")
    else:
        move_creature(world, PLAYER_ID, destination)
    return stats.move_ticks


def _handle_creature_bump(world: World, command: commands.Move, other_entity: int) -> int:
    creature = world.get_component(other_entity, Creature)
    if creature.faction == "hostile":
        return attack_creature(world, command, other_entity)
    spec, player_position = get_monster_spec(creature.kind), world.get_position(PLAYER_ID)
    player_flags, other_flags = (
        get_stats(world, PLAYER_ID).flags,
        get_stats(world, other_entity).flags,
    )
    can_swap = (
        "pinned" not in player_flags
        and "pinned" not in other_flags
        and can_occupy_terrain(world.floor.get_terrain(player_position), other_flags)
        and can_occupy_terrain(
            world.floor.get_terrain(world.get_position(other_entity)), player_flags
        )
    )
    has_dialogue = creature.faction == "peaceful" and (spec.talk or spec.offers)
    if has_dialogue and (spec.offers or spec.proper or not can_swap):
        return handle_dialogue(world, command, other_entity)
    if not can_swap:
        raise CommandRejectedError(f"You cannot get past {get_definite_name(world, other_entity)}.")
    _confirm_hazardous_move(world, command, world.get_position(other_entity))
    if creature.faction == "peaceful":
        run_dialogue_line(world, other_entity)
    swap_creatures(world, PLAYER_ID, other_entity)
    return get_stats(world, PLAYER_ID).move_ticks


def can_dig(world: World) -> bool:
    """Return whether the player or any inventory item has the `digging` flag."""
    inventory_items = world.get_component(PLAYER_ID, Inventory).items.values()
    return "digging" in get_stats(world, PLAYER_ID).flags or any(
        "digging" in item.spec.flags for item in inventory_items
    )


def _dig_cell(world: World, position: Point, name: str) -> int:
    world.log_message("terrain.broken", terrain=name)
    apply_force(world, world.floor.create_mask([position]), "dig")
    world.emit_event(Noise(position, DIG_NOISE_RADIUS))
    return DIG_TICKS


def _handle_wall_bump(world: World, command: commands.Move, position: Point) -> int:
    floor = world.floor
    if not floor.contains_point(position):
        raise CommandRejectedError("You can go no further that way.")
    terrain_spec = floor.get_terrain(position)
    apparent_terrain = get_content().terrain[terrain_spec.looks_like or terrain_spec.id]
    if terrain_spec.key:
        consume_key(world, terrain_spec.key, terrain_spec.name)
        set_terrain(
            world,
            floor.create_mask([position]),
            get_terrain_table().code_by_id[terrain_spec.reacts["open"]],
        )
        return TICKS_PER_TURN
    if "dig" not in apparent_terrain.reacts or not can_dig(world):
        raise CommandRejectedError(
            f"The way is blocked by {add_indefinite_article(apparent_terrain.name)}."
            if apparent_terrain.fuel
            else ""
        )
    if floor.no_dig[position]:
        raise CommandRejectedError(f"The {apparent_terrain.name} is too hard to dig.")
    if "digging" not in get_stats(world, PLAYER_ID).flags and not apparent_terrain.on_react:
        require_confirmation(command, f"Dig through the {apparent_terrain.name}?")
    return _dig_cell(world, position, apparent_terrain.name)


def _handle_fixture_bump(world: World, command: commands.Move, fixture_entity: int) -> int:
    position, spec = (
        world.get_position(fixture_entity),
        get_content().fixture[world.get_component(fixture_entity, Fixture).id],
    )
    if not spec.pushable:
        return use_fixture(world, command, fixture_entity)
    push_destination = add_points(position, command.direction)
    terrain_spec = world.floor.get_terrain(push_destination)
    if not (
        terrain_spec.solid
        or terrain_spec.stair
        or push_destination in world.creature_by_position
        or find_blocking_fixture(world, push_destination)
    ):
        _confirm_hazardous_move(world, command, position)
        if terrain_spec.hazard:
            world.log_message(
                "terrain.swallowed_fixture", terrain=terrain_spec.name, fixture=spec.name
            )
        move_fixture(world, fixture_entity, push_destination)
        world.emit_event(ItemLanded(push_destination))
        move_creature(world, PLAYER_ID, position)
        return get_stats(world, PLAYER_ID).move_ticks
    if spec.reacts.get("dig", True) is not True and can_dig(world):
        return _dig_cell(world, position, spec.name)
    from game.rules.squeezing import can_squeeze_past_boulder  # lazy import: loads the solver

    if not can_squeeze_past_boulder(world):
        raise CommandRejectedError(
            f"The {spec.name} will not move that way. Push it from another side, or break it."
        )
    require_confirmation(
        command, f"The {spec.name} will not move. Squeeze past it, taking three turns?"
    )
    move_creature(world, PLAYER_ID, position)
    return SQUEEZE_TICKS
