"""Handlers for the `Wait`, `Search`, `Close` and `TakeStairs` commands."""

from game.actions.dig_down import can_dig_down, confirm_dig_down
from game.actions.move import DIG_TICKS
from game.actions.preconditions import get_flag_status_name, require_confirmation
from game.content.registry import get_content
from game.core.geometry import Point, get_neighbours
from game.ecs.components import Health
from game.ecs.events import Searched, Waited
from game.ecs.run_state import TICKS_PER_TURN, FloorTransition
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.command_errors import CommandRejectedError
from game.rules.branch_rules import find_floor_rule
from game.rules.damage import apply_damage
from game.rules.environment import apply_force_to_terrain
from game.rules.movement import apply_fall
from game.rules.naming import format_item_name
from game.rules.player_knowledge import is_creature_visible
from game.rules.quest_flags import has_flag
from game.rules.search import (
    SEARCH_RADIUS,
    describe_room_occupants,
    find_adjacent_unentered_room,
    list_audible_prizes,
)
from game.rules.stats import get_stats
from game.rules.stranding import is_player_stranded, rescue_player

SCRAMBLE_HP_DIVISOR = 2  # of current HP, so that the cost is never fatal
SCRAMBLE_TICKS = 3 * TICKS_PER_TURN


def handle_wait(world: World, command: commands.Wait) -> int:
    world.emit_event(Waited(PLAYER_ID))
    return TICKS_PER_TURN


def _scramble_back(world: World, command: commands.Search) -> int:
    health = world.get_component(PLAYER_ID, Health)
    hp_cost = health.hp // SCRAMBLE_HP_DIVISOR
    require_confirmation(
        command, f"You are cut off from every stair. Scramble back, for {hp_cost} health?"
    )
    world.log_message("branch.scrambled")
    apply_damage(world, PLAYER_ID, hp_cost, None, "a scramble")
    rescue_player(world)
    return SCRAMBLE_TICKS


def handle_search(world: World, command: commands.Search) -> int:
    """Search the nearby cells. For a stranded player, a repeated search finds a way back."""
    player_position = world.get_position(PLAYER_ID)
    if world.floor.searched[player_position] and is_player_stranded(world):
        return _scramble_back(world, command)
    if room := find_adjacent_unentered_room(world, player_position):
        world.log_message("search.listened", occupants=describe_room_occupants(world, room))
        for item in list_audible_prizes(world, room):
            world.log_message("search.prize_heard", item=format_item_name(world, item))
    world.emit_event(
        Searched(
            player_position, SEARCH_RADIUS + int(get_stats(world, PLAYER_ID).bonuses["search"])
        )
    )
    return TICKS_PER_TURN


def _is_known_obstructed(world: World, position: Point) -> bool:
    occupant = world.creature_by_position.get(position)
    return position in world.floor.remembered_entities or bool(
        occupant and is_creature_visible(world, occupant)
    )


def handle_close(world: World, command: commands.Close) -> int:
    adjacent_cells = get_neighbours(world.get_position(PLAYER_ID))
    adjacent_terrain = [
        (position, world.floor.get_terrain(position))
        for position in adjacent_cells
        if command.target in (None, position)
    ]
    doors = [
        position
        for position, terrain_spec in adjacent_terrain
        if "close" in terrain_spec.reacts
        and not get_content().terrain[terrain_spec.reacts["close"]].solid
    ]
    unobstructed_doors = [
        position
        for position in doors
        if position not in world.creature_by_position and position not in world.objects_by_position
    ]
    if not unobstructed_doors and not all(_is_known_obstructed(world, door) for door in doors):
        world.log_message("terrain.door_stuck")  # costs a turn, so probing is not free
        return TICKS_PER_TURN
    if not unobstructed_doors:
        raise CommandRejectedError(
            "Something is in the way." if doors else "There is no open door beside you."
        )
    apply_force_to_terrain(world, world.floor.create_mask(unobstructed_doors[:1]), "close")
    world.log_message("terrain.door_closed")
    return TICKS_PER_TURN


def handle_take_stairs(world: World, command: commands.TakeStairs) -> int:
    """Dig through the floor where that is possible, or take the exit at the player's position."""
    player_position = world.get_position(PLAYER_ID)
    if can_dig_down(world):
        confirm_dig_down(world, command)
        apply_fall(world, PLAYER_ID)
        return DIG_TICKS
    if not (floor_exit := world.floor.exits.get(player_position)):
        stair = world.floor.get_terrain(player_position).stair
        if stair == "up":
            raise CommandRejectedError("The way out has closed behind you. The Amulet lies below.")
        raise CommandRejectedError(
            "The way back has closed behind you." if stair else "There are no stairs here."
        )
    for flag in ("pinned", "sealed"):
        if flag in get_stats(world, PLAYER_ID).flags:
            raise CommandRejectedError(f"You are {get_flag_status_name(world, flag)}.")
    if not all(has_flag(world, flag) for flag in floor_exit.required_flags):
        raise CommandRejectedError(floor_exit.rejection_message or "The way is sealed.")
    if floor_exit.warning and not has_flag(world, f"visited:{floor_exit.destination}"):
        rule = find_floor_rule(floor_exit.destination)
        rule_text = f" {rule.text}" if rule else ""
        require_confirmation(command, f"{floor_exit.warning}{rule_text} Go on?")
    world.pending_transition = FloorTransition(floor_exit.destination, "stairs")
    return TICKS_PER_TURN
