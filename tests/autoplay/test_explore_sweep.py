"""Auto-explore complete generated floors. Set UNDERVAULT_FLOORS=500 for the long sweep."""

import os

import pytest

from game.autoplay.cost_map import OBSTACLE_EXPIRY_TURNS
from game.autoplay.explore import explore_floor
from game.autoplay.runner import AutoActionRunner
from game.content.registry import get_content
from game.core.geometry import add_points, get_neighbours
from game.ecs.components import GroundItem
from game.ecs.run_state import RunState
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.core.floor_ids import list_floor_ids
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.terrain import UNKNOWN_TERRAIN
from game.rules.player_knowledge import get_known_hazard, get_visible_enemies, is_harmful_trap
from tests.support.autoplay_driver import run_auto_action

FLOOR_COUNT = int(os.environ.get("UNDERVAULT_FLOORS", 6))
MAX_COMMANDS = 6000


def find_safely_reachable(world):
    """Flood-fill the actual floor, independently of the pathfinding under test."""
    floor, fixtures = world.floor, get_content().fixture
    tell_ids = {spec.tell for spec in fixtures.values()}  # a tell marks a hidden trap
    monster_room_rects = [
        room.rect for room in floor.rooms if room.kind == "monster" and not room.entered
    ]
    harmful_fields = [
        strength for name, strength in floor.fields.items() if get_content().field[name].harmful
    ]

    def is_open(position):
        terrain_spec, sightings = (
            floor.get_terrain(position),
            floor.remembered_entities.get(position, ()),
        )
        return not (
            terrain_spec.solid
            or (
                floor.memory[position] != UNKNOWN_TERRAIN
                and floor.get_remembered_terrain(position).solid
            )  # opened out of sight
            or terrain_spec.hazard
            or position in world.creature_by_position
            or any(rect.contains_point(position) for rect in monster_room_rects)
            or any(
                s.fixture
                and (fixtures[s.fixture].blocks or is_harmful_trap(s) or s.fixture in tell_ids)
                for s in sightings
            )
            or any(
                f[n]
                for f in harmful_fields
                for n in (position, *get_neighbours(position))
                if floor.contains_point(n)
            )
        )

    reached, stack = {world.get_position(PLAYER_ID)}, [world.get_position(PLAYER_ID)]
    while stack:
        new_positions = [
            position
            for position in get_neighbours(stack.pop())
            if position not in reached and is_open(position)
        ]
        reached.update(new_positions)
        stack += new_positions
    return reached


@pytest.mark.parametrize("number", range(FLOOR_COUNT))
def test_explore_terminates_covers_floor_and_avoids_known_hazards(number):
    floor_ids, seed = list_floor_ids(), f"sweep {number}"
    plan, floor_id = create_dungeon_plan(seed), floor_ids[number * 7 % len(floor_ids)]
    game = Game.from_blueprint(
        generate_floor(plan, floor_id), plan, RunState(seed=seed, role="knight", god_mode=True)
    )
    world, floor, runner = game.world, game.world.floor, AutoActionRunner(game)
    forbidden_pickups = {
        world.get_position(e)
        for e, ground_item in world.query(GroundItem)
        if ground_item.is_display_item or ground_item.price
    }
    command_count = 0

    def step(command):
        nonlocal command_count
        command_count += 1
        assert command_count < MAX_COMMANDS, f"exploring {floor_id} does not end"
        if isinstance(command, commands.Move):
            destination = add_points(world.get_position(PLAYER_ID), command.direction)
            room = floor.get_room_at(destination)
            assert not get_known_hazard(world, destination)
            assert not (room and room.kind == "monster" and not room.entered)
        if isinstance(command, commands.PickUp):
            assert world.get_position(PLAYER_ID) not in forbidden_pickups
        result = game.step(command)
        assert result.ok, result.rejection_message or result.input_request
        return result

    # Wait between passes so that temporary gas can disperse.
    for wait_turns in (0, OBSTACLE_EXPIRY_TURNS + 1, OBSTACLE_EXPIRY_TURNS + 1):
        for _ in range(wait_turns):
            step(commands.Wait())
        runner.stop_message = ""
        while not runner.stop_message.startswith("Explored") or get_visible_enemies(world):
            if world.floor is not floor or world.run.outcome != "playing":
                return  # fell through a hidden trapdoor, which is not a known hazard
            if get_visible_enemies(world):
                step(commands.KillAll())
            if not run_auto_action(runner, explore_floor(runner), step):
                # Auto-explore refuses when surrounded by gas; the player must move out.
                is_surrounded_by_gas = runner.stop_message.startswith("Get out of")
                step(
                    commands.TeleportTo(floor.arrival_position)
                    if is_surrounded_by_gas
                    else commands.Wait()
                )
    unexplored = [
        position
        for position in find_safely_reachable(world)
        if floor.memory[position] == UNKNOWN_TERRAIN
    ]
    assert not unexplored, f"{floor_id}: {runner.stop_message}"
