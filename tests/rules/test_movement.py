"""Falls and teleports leave the player on a cell that is connected to an exit."""

from random import Random

import pytest

from game.content.registry import get_content
from game.ecs.world import PLAYER_ID
from game.engine.floor_transition import choose_landing_position
from game.engine.game import Game
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.blueprint import FixtureSpawn
from game.rules.entity_factory import spawn_entity
from tests.support.action_harness import ActionHarness
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST

CHASM_ISLAND_MAP = "########### #.@.::::.:# ###########"
CONNECTED_CELLS = {(1, 1), (2, 1), (3, 1)}


def test_fall_with_no_floor_below_moves_player_to_connected_cell():
    harness = ActionHarness(CHASM_ISLAND_MAP, enemy=None)
    harness.world.floor.floor_below_id = ""
    harness.world.set_position(PLAYER_ID, (8, 1))
    harness.move_player(EAST)
    assert harness.world.get_position(PLAYER_ID) == (3, 1) and harness.get_hp() < 50


def test_fall_does_not_bypass_secret_door():
    harness = ActionHarness("######## #@::..:# #.##.### #.S..### ########", enemy=None)
    harness.world.floor.floor_below_id = ""
    harness.world.set_position(PLAYER_ID, (5, 1))
    harness.move_player(EAST)
    assert harness.world.get_position(PLAYER_ID) == (5, 1)


@pytest.mark.parametrize("start", [(6, 1), (8, 1)], ids=["in mid-air", "on an island"])
def test_teleport_moves_isolated_player_to_connected_cell(start):
    harness = ActionHarness(CHASM_ISLAND_MAP.replace(":", "="), enemy=None)
    harness.use_item("potion_of_levitation")
    harness.world.set_position(PLAYER_ID, start)
    harness.use_item("scroll_of_teleportation")
    assert harness.world.get_position(PLAYER_ID) in CONNECTED_CELLS


@pytest.mark.parametrize("floor_id", ["D:5", "D:10", "D:15", "D:20", "D:25"])
def test_fall_never_lands_in_boss_room(floor_id):
    game = Game.start_run("falling", "knight")
    game.step(commands.Goto(floor_id))
    boss_room_rect = next(room.rect for room in game.world.floor.rooms if room.kind == "boss")
    landing_positions = {choose_landing_position(game.world) for _ in range(30)}
    assert len(landing_positions) > 1 and not any(
        map(boss_room_rect.contains_point, landing_positions)
    )


def test_teleport_trap_works_in_a_warded_cell():
    harness = ActionHarness("############ #@.........# ############", enemy=None)
    harness.world.floor.no_teleport[:4] = True
    spawn_entity(harness.world, FixtureSpawn("teleport_trap", (2, 1), hidden=True))
    harness.move_player(EAST)
    assert harness.world.get_position(PLAYER_ID)[0] >= 4


@pytest.mark.parametrize("floor_id", ["D:2", "D:13", "D:22", "Gehenna:1"])
def test_traps_walls_and_hazards_outside_private_rooms_are_not_warded(floor_id):
    blueprint = generate_floor(create_dungeon_plan("wards"), floor_id)
    public_mask = ~MapBuilder(blueprint, Random(0)).get_safe_mask()
    for room in blueprint.floor.rooms:
        if not get_content().room[room.id].is_through_room:
            public_mask[room.rect.slices] = False
    assert public_mask.any() and not (public_mask & blueprint.floor.no_teleport).any()
