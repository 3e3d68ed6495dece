"""Cheat command handlers. Each validates its input before changing any state."""

from itertools import islice

from game.actions.builds import add_talent, set_subclass
from game.content.limits import MAX_FLOOR_ITEMS
from game.content.registry import get_content, get_item_class, get_monster_spec
from game.content.schemas.modifiers import FlagSet
from game.core.errors import create_unknown_name_error, resolve_name
from game.core.geometry import Point
from game.core.rng import create_rng
from game.ecs.components import Creature, Fixture, Player, Position, StatusEffects
from game.ecs.run_state import FloorTransition
from game.ecs.world import PLAYER_ID, World
from game.mapgen.core.floor_ids import parse_floor_id
from game.mapgen.room_insertion import insert_room
from game.model import commands
from game.model.blueprint import FixtureSpawn, ItemSpawn, MonsterSpawn
from game.model.command_errors import CommandRejectedError
from game.model.items import Item
from game.rules.damage import kill_creature
from game.rules.entity_factory import spawn_entity
from game.rules.fov import record_cell_objects
from game.rules.inventory import give_item, identify_item_type
from game.rules.movement import move_creature
from game.rules.occupancy import NO_MOVEMENT_FLAGS, is_cell_free, iter_cells_by_distance
from game.rules.progression import (
    MAX_FOOD,
    MAX_PLAYER_LEVEL,
    restore_player_resources,
    set_player_level,
)
from game.rules.religion import get_god, join_religion
from game.rules.resources import set_resource
from game.rules.search import reveal_map_area, reveal_secrets
from game.rules.secret_doors import create_secret_doors
from game.rules.status_effects import remove_status

MAX_SPAWN_COUNT = 1000  # per command
MAX_STACK_COUNT = 1_000_000


def execute_cheat(world: World, command: commands.Cheat) -> int:
    """Execute `command`, mark the run as unscored and return its cost of 0 ticks."""
    match command:
        case commands.SpawnRoom():
            _spawn_room(world, command)
        case commands.SpawnEntity():
            _spawn_entities(world, command)
        case commands.Give():
            for item in _create_items(world, command.item, command.count):
                identify_item_type(world, item)
                give_item(world, item)
        case commands.HealFully():
            _restore_player(world)
        case commands.SetLevel(level=level):
            if not 1 <= level <= MAX_PLAYER_LEVEL:
                raise CommandRejectedError(f"the level must be from 1 to {MAX_PLAYER_LEVEL}")
            set_player_level(world, level)
        case commands.SetSubclass():
            set_subclass(world, command.subclass)
        case commands.AddTalent():
            add_talent(world, command.talent)
        case commands.SetGod(god=god_id):
            gods = get_content().god
            join_religion(world, gods[resolve_name("god", god_id, gods)])
        case commands.SetPiety(piety=piety):
            _set_piety(world, piety)
        case commands.ToggleGod():
            world.run.god_mode = not world.run.god_mode
        case commands.RevealFloor():
            full_mask = ~world.floor.create_mask(())
            reveal_secrets(world, full_mask)
            reveal_map_area(world, full_mask)
            for position in sorted(world.objects_by_position):
                record_cell_objects(world, position)
        case commands.KillAll():
            for entity, creature in world.query(Creature):
                if creature.faction == "hostile":
                    kill_creature(world, entity, None, "")
        case commands.Goto(floor_id=floor_id):
            world.pending_transition = FloorTransition(parse_floor_id(floor_id), "goto")
        case commands.TeleportTo(to=destination):
            if destination != world.get_position(PLAYER_ID):
                _require_free_cell(world, destination)
                move_creature(world, PLAYER_ID, destination)
    world.run.scored = False
    return 0


def _set_piety(world: World, piety: int) -> None:
    if not (god := get_god(world)):
        raise CommandRejectedError("piety needs a god; use `worship GOD` first")
    if not 0 <= piety <= (maximum := get_content().resource[god.piety].maximum):
        raise CommandRejectedError(f"piety must be from 0 to {maximum}")
    set_resource(world, god.piety, piety)


def _restore_player(world: World) -> None:
    for status in list(world.get_component(PLAYER_ID, StatusEffects).statuses):
        if get_content().status[status].harmful:
            remove_status(world, PLAYER_ID, status)
    world.get_component(PLAYER_ID, Player).food = MAX_FOOD
    restore_player_resources(world)


def _create_items(world: World, item_id: str, count: int) -> list[Item]:
    if item_id not in get_content().item:
        raise create_unknown_name_error("item", item_id, get_content().item)
    is_stackable = get_item_class(item_id).stacks or get_item_class(item_id).currency
    _validate_count(count, MAX_STACK_COUNT if is_stackable else MAX_SPAWN_COUNT)
    items = [Item(item_id, count)] if is_stackable else [Item(item_id)] * count
    if world.count_ground_items() + len(items) > MAX_FLOOR_ITEMS:
        raise CommandRejectedError(f"a floor holds at most {MAX_FLOOR_ITEMS:,} items")
    return items


def _validate_count(count: int, maximum: int) -> None:
    if not 1 <= count <= maximum:
        raise CommandRejectedError(f"the count must be from 1 to {maximum:,}")


def _require_free_cell(
    world: World, position: Point, flags: FlagSet = frozenset(["flying"])
) -> None:
    if not world.floor.contains_point(position):
        raise CommandRejectedError(
            f"{position[0]} {position[1]} is off the {world.floor.width}x{world.floor.height} map"
        )
    if not is_cell_free(world, position, flags):
        obstacle = (
            "occupied"
            if position in world.creature_by_position or position in world.objects_by_position
            else world.floor.get_terrain(position).name
        )
        raise CommandRejectedError(f"{position[0]} {position[1]} is {obstacle}")


def _spawn_entities(world: World, command: commands.SpawnEntity) -> None:
    start, kind = command.target or world.get_position(PLAYER_ID), command.kind
    flags: FlagSet = frozenset(
        get_monster_spec(command.id).flags if kind == "monster" else NO_MOVEMENT_FLAGS
    )
    if command.target and (kind == "monster" or start not in world.creature_by_position):
        _require_free_cell(world, start, flags)
    if kind == "item":
        for item in _create_items(world, command.id, command.count):
            spawn_entity(world, ItemSpawn(item, start, is_display_item=True))
        return
    if kind == "fixture" and command.id not in get_content().fixture:
        raise create_unknown_name_error("trap", command.id, get_content().fixture)
    _validate_count(command.count, MAX_SPAWN_COUNT)

    def is_valid_position(position: Point) -> bool:
        if kind == "monster":
            return is_cell_free(world, position, flags.difference(["phasing"]))
        return position == command.target or (
            is_cell_free(world, position) and not world.get_components_at(position, Fixture)
        )

    candidate_positions = list(
        islice(filter(is_valid_position, iter_cells_by_distance(world, start)), command.count)
    )
    if len(candidate_positions) < command.count:
        raise CommandRejectedError(f"there is room for only {len(candidate_positions)}")
    for position in candidate_positions:
        spawn_entity(
            world,
            MonsterSpawn(command.id, position)
            if kind == "monster"
            else FixtureSpawn(command.id, position),
        )


def _spawn_room(world: World, command: commands.SpawnRoom) -> None:
    rng = create_rng(
        world.run.seed, "spawn room", world.floor.floor_id, world.run.turn, world.last_entity_id
    )
    occupied_cells = sorted({*world.creature_by_position, *world.objects_by_position})
    insertion = insert_room(
        world.floor,
        command.room,
        command.as_floor_id,
        rng,
        world.get_position(PLAYER_ID),
        occupied_cells,
    )
    cleared_cells = set(insertion.cleared_cells)
    for entity, position in world.query(Position):
        if entity != PLAYER_ID and position.point in cleared_cells:
            world.delete_entity(entity)
    world.set_floor(insertion.floor)
    if (occupant := world.creature_by_position.get(insertion.door_front, PLAYER_ID)) != PLAYER_ID:
        world.set_position(occupant, world.get_position(PLAYER_ID))
    world.set_position(PLAYER_ID, insertion.door_front)
    for spawn_spec in insertion.spawns:
        spawn_entity(world, spawn_spec)
    create_secret_doors(world)
