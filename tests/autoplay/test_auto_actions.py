"""Auto-explore, travel, rest, run, search and fight on small maps."""

import pytest

from game.autoplay.actions import fight_nearest_threat, rest_until_recovered, run_in_direction
from game.autoplay.explore import explore_floor
from game.autoplay.runner import AutoActionRunner
from game.autoplay.search import search_clues
from game.autoplay.travel import travel_to_cell, travel_to_floor
from game.content.registry import get_monster_spec
from game.core.geometry import Rect
from game.ecs.components import Health
from game.ecs.world import PLAYER_ID
from game.engine.game import CommandResult, Game
from game.model import commands
from game.model.blueprint import ItemSpawn
from game.model.floor import Room
from game.model.items import Item
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.status_effects import apply_status
from tests.support.autoplay_driver import run_auto_action
from tests.support.map_fixture import EAST, MapFixture

TWO_ROOMS_MAP = """
###############
#.....#.......#
#.@...+.......#
#.....#.......#
###############
"""
CORRIDORS_MAP = """
###########
#@...######
####.###.##
####......#
########.##
###########
"""


def run_action(arena, action_factory, *arguments, runner=None):
    runner = runner or AutoActionRunner(arena.game)
    run_auto_action(runner, action_factory(runner, *arguments), arena.game.step)
    return runner


def explore_until_finished(arena):
    runner = AutoActionRunner(arena.game)
    for _ in range(10):
        if run_action(arena, explore_floor, runner=runner).finished:
            return runner
    raise AssertionError("exploring does not end")


def test_explore_collects_free_items_and_reports_completion():
    arena = MapFixture(TWO_ROOMS_MAP)
    arena.spawn_item("ration", (12, 1))
    assert explore_until_finished(arena).stop_message == "Explored: nothing is left."
    assert [item.id for item in arena.inventory.items.values()] == ["ration"]


@pytest.mark.parametrize("found", [False, True])
def test_explore_skips_cells_with_display_or_shop_items(found):
    arena = MapFixture(TWO_ROOMS_MAP)
    arena.player.gold = 999
    arena.spawn_fixture("mummy_trap", (9, 2), hidden=not found)
    arena.spawn_entity(ItemSpawn(Item("long_sword"), (9, 2), is_display_item=True))
    arena.spawn_item("dart", (9, 2))
    arena.spawn_entity(ItemSpawn(Item("ration"), (11, 2), price=5))
    assert "a long sword, not taken" in explore_until_finished(arena).stop_message
    assert not arena.inventory.items
    assert not arena.get_monsters()


def test_explore_stops_for_monster_and_refuses_while_pursued():
    arena = MapFixture(TWO_ROOMS_MAP)
    arena.spawn_monster("rat", (13, 2), asleep=True)
    runner = run_action(arena, explore_floor)
    assert (runner.stop_message, runner.stopped_by_danger) == ("You see a rat.", True)
    arena.spawn_monster("sewer_crab", (9, 2))
    turn = arena.world.run.turn
    assert "Not with a sewer crab in view" in run_action(arena, explore_floor).stop_message
    assert arena.world.run.turn == turn


def test_explore_reports_monster_room_without_entering():
    arena = MapFixture(TWO_ROOMS_MAP)
    room = Room("kobold_den", "monster", Rect(6, 0, 9, 5), [(6, 2)])
    arena.world.floor.rooms.append(room)
    assert "the door of a crowded room" in explore_until_finished(arena).stop_message
    assert arena.get_terrain_id((6, 2)) == "door"


def test_explore_reports_blocking_trap_without_crossing():
    arena = MapFixture(CORRIDORS_MAP)
    arena.spawn_fixture("fire_trap", (3, 1))
    assert "past the fire trap" in explore_until_finished(arena).stop_message
    assert arena.get_fixtures_at((3, 1)) == ["fire_trap"]
    assert arena.world.floor.memory[9, 3] == UNKNOWN_TERRAIN


def test_explore_avoids_aquatic_threat_zone():
    arena = MapFixture("######### #@..~~~.# #...~~~.# #########")
    arena.spawn_monster("piranha", (5, 1))
    arena.spawn_item("ration", (7, 1))
    assert "out of reach" in explore_until_finished(arena).stop_message
    assert arena.get_hp() == 20


def test_damage_interrupts_rest():
    arena = MapFixture()
    apply_status(arena.world, PLAYER_ID, "poisoned", 9)
    assert run_action(arena, rest_until_recovered).stopped_by_danger
    assert arena.world.run.turn == 1


def test_resting_ends_at_full_health():
    arena = MapFixture()
    arena.world.get_component(PLAYER_ID, Health).hp = 15
    assert run_action(arena, rest_until_recovered).stop_message.startswith("You rest for")
    assert arena.get_hp() == 20
    assert run_action(arena, rest_until_recovered).stop_message == "You need no rest."


def test_a_run_follows_bends_and_stops_at_a_fork():
    arena = MapFixture(CORRIDORS_MAP)
    run_action(arena, run_in_direction, EAST)
    assert arena.world.get_position(PLAYER_ID) == (8, 3)


def test_a_run_stops_short_of_a_chasm():
    arena = MapFixture("######## #......# #@...:.# #......# ########")
    run_action(arena, run_in_direction, EAST)
    assert arena.world.get_position(PLAYER_ID) == (4, 2)


def test_fight_approaches_then_attacks_and_refuses_at_low_hp():
    arena = MapFixture()
    crab = arena.spawn_monster("sewer_crab", (10, 5), asleep=True)
    run_action(arena, fight_nearest_threat)
    assert arena.world.get_position(PLAYER_ID)[0] == 9
    run_action(arena, fight_nearest_threat)
    assert "the sewer crab" in arena.log_text
    arena.world.get_component(PLAYER_ID, Health).hp = 9
    turn = arena.world.run.turn
    assert "too badly hurt" in run_action(arena, fight_nearest_threat).stop_message
    assert arena.world.run.turn == turn
    assert arena.world.is_alive(crab)


def test_auto_search_searches_each_clue_once():
    arena = MapFixture(TWO_ROOMS_MAP.replace("+", "S"))
    arena.spawn_fixture("draught", (5, 1))
    run_action(arena, search_clues)
    assert arena.get_terrain_id((6, 2)) == "door"
    turn = arena.world.run.turn
    assert run_action(arena, search_clues).stop_message.startswith("No clue")
    assert arena.world.run.turn == turn


def test_travel_reaches_cell_on_another_floor():
    game = Game.start_run("travel", "knight")
    start_position = game.world.get_position(PLAYER_ID)
    for floor_id in ("D:1", "D:2", "D:3"):
        for cheat in (commands.Goto(floor_id), commands.KillAll(), commands.RevealFloor()):
            game.step(cheat)
    game.step(commands.ToggleGod())
    runner = AutoActionRunner(game)
    for _ in range(30):
        run_auto_action(runner, travel_to_floor(runner, "D:1", start_position), game.step)
        game.step(commands.KillAll())
    assert (game.world.floor.floor_id, game.world.get_position(PLAYER_ID)) == (
        "D:1",
        start_position,
    )
    run_auto_action(runner, travel_to_floor(runner, "D:9"), game.step)
    assert runner.stop_message == "You know of no way to D:9."


def test_fight_attacks_at_weapon_reach():
    arena = MapFixture()
    arena.inventory.equipped.append(arena.give_item("bullwhip"))
    arena.spawn_monster("sewer_crab", (10, 5), asleep=True)
    run_action(arena, fight_nearest_threat)
    assert arena.world.get_position(PLAYER_ID) == (8, 5)
    assert "the sewer crab" in arena.log_text


def test_explore_opens_only_safe_containers():
    arena = MapFixture(TWO_ROOMS_MAP)
    arena.spawn_fixture("barrel", (9, 1), contents=(Item("ration"),))
    arena.spawn_fixture("chest", (12, 3), contents=(Item("mace"),))
    assert "a chest, unopened" in explore_until_finished(arena).stop_message
    assert [item.id for item in arena.inventory.items.values()] == ["ration"]


def test_stop_message_distinguishes_new_monster_from_visible_ones():
    arena = MapFixture(TWO_ROOMS_MAP)
    arena.spawn_monster("rat", (1, 1), asleep=True)
    runner = AutoActionRunner(arena.game)
    runner.start(rest_until_recovered(runner))
    arena.spawn_monster("rat", (5, 3), asleep=True)
    runner.handle_result(CommandResult(True))
    assert runner.stop_message == "You see another rat."


def test_inscription_does_not_interrupt_travel():
    arena = MapFixture("####### #@....# #######")
    arena.spawn_fixture("headstone", (3, 1), detail="Here lies")
    assert run_action(arena, travel_to_cell, (5, 1)).finished
    assert "Here lies" in arena.log_text


def test_explore_first_leaves_gas_in_doorway():
    arena = MapFixture("########## #..@+....# ##########")
    arena.spawn_fixture("gas_vent", (5, 1))
    arena.wait_turns(3)
    runner = run_action(arena, explore_floor)
    assert arena.world.get_position(PLAYER_ID) == (4, 1)
    run_action(arena, explore_floor, runner=runner)
    assert arena.world.get_position(PLAYER_ID)[0] < 4


@pytest.mark.parametrize(("flight", "expected_x"), [("boots", 1), (12, 1), (0, 6)])
def test_travel_crosses_chasm_only_with_enough_flight_to_return(flight, expected_x):
    arena = MapFixture("######## #@.::..# ########")
    if flight == "boots":
        arena.execute_command(commands.Equip(arena.give_item("boots_of_levitation")))
    else:
        apply_status(arena.world, PLAYER_ID, "levitating", flight)  # 0 turns is permanent
    run_action(arena, travel_to_cell, (6, 1))
    assert arena.world.get_position(PLAYER_ID) == (expected_x, 1)


def test_fight_approaches_monster_across_unknown_cells():
    arena = MapFixture("########### #@........# ###########")
    floor = arena.world.floor
    floor.lit[:7], floor.memory[5:7] = False, UNKNOWN_TERRAIN
    arena.spawn_monster("rat", (8, 1), asleep=True)
    assert floor.memory[5, 1] == UNKNOWN_TERRAIN
    run_action(arena, fight_nearest_threat)
    assert arena.world.get_position(PLAYER_ID) == (2, 1)


def test_floor_cache_refreshes_after_floor_change_and_identification():
    game = Game.start_run("atlas", "knight")
    floor_cache, player_position = (
        AutoActionRunner(game).floor_cache,
        game.world.get_position(PLAYER_ID),
    )

    def list_landmark_names():
        game.step(commands.Goto("D:2"))
        return [
            landmark.name
            for landmark in floor_cache.get_landmarks(floor_cache.get_floor("D:1"))
            if landmark.position == player_position
        ]

    before = list_landmark_names()
    game.step(commands.Goto("D:1"))
    game.step(commands.SpawnEntity("item", "potion_of_haste", target=player_position))
    assert len(list_landmark_names()) == len(before) + 1
    game.world.run.identified.append("potion_of_haste")
    assert "a potion of haste" in list_landmark_names()


def test_travel_reports_blocking_locked_door():
    arena = MapFixture(TWO_ROOMS_MAP.replace("+", "L"))
    arena.game.step(commands.RevealFloor())
    assert "past the locked door (4 E)" in run_action(arena, travel_to_cell, (12, 2)).stop_message


def test_fight_skips_shielded_enemy():
    arena = MapFixture()
    arena.spawn_monster("dwarf_king", (7, 5))
    arena.spawn_monster(get_monster_spec("dwarf_king").shielded_by[0], (11, 5))
    assert next(fight_nearest_threat(AutoActionRunner(arena.game))) == commands.Move(EAST)


@pytest.mark.parametrize(("kind", "stops"), [("warrior", False), ("shopkeeper", True)])
def test_only_notable_npc_interrupts_explore(kind, stops):
    arena = MapFixture("######### #@...#### ####.#### ####....# ####....# #########")
    arena.spawn_monster(kind, (7, 4))
    assert run_action(arena, explore_floor).stop_message.startswith(
        "You see" if stops else "Explored"
    )


def test_explore_retreats_from_threat_zone_to_visited_cells():
    arena = MapFixture("########## #.....+..# ####.###.# ####.###.# ##...###@# ##########")
    arena.spawn_monster("sentry", (1, 1), asleep=True)
    reason = explore_until_finished(arena).stop_message
    x, _ = arena.world.get_position(PLAYER_ID)
    assert x > 6 and f"past a sentry ({x - 1} W)" in reason


def test_exploring_stops_for_only_the_first_clue_on_a_floor():
    arena = MapFixture(f"{'#' * 40} #@{'.' * 37}# {'#' * 40}")
    for x in (14, 30):
        arena.spawn_fixture("draught", (x, 1))
    runner = AutoActionRunner(arena.game)
    reasons = [run_action(arena, explore_floor, runner=runner).stop_message for _ in range(2)]
    assert "You see a draught" in reasons[0]
    assert reasons[1].startswith("Explored. Left: a draught, unsearched")


def test_monster_room_is_reported_with_its_monsters_and_by_fight():
    arena = MapFixture("########### #.....+...# #.#####...# #@#####...# ###########")
    arena.world.floor.terrain[6, 1] = get_terrain_table().code_by_id["open_door"]
    arena.world.floor.rooms.append(Room("kobold_den", "monster", Rect(6, 0, 5, 5), [(6, 1)]))
    arena.spawn_monster("kobold", (8, 1), asleep=True)
    runner = run_action(arena, explore_floor)
    assert "You see a kobold. You see the door of a crowded room" in runner.stop_message
    assert (
        "is in a crowded room"
        in run_action(arena, fight_nearest_threat, runner=runner).stop_message
    )


def test_the_summary_names_each_kind_of_service():
    arena = MapFixture("####### #@....# #######")
    arena.spawn_fixture("alchemy_pot", (2, 1))
    arena.spawn_fixture("well_of_health", (4, 1))
    assert (
        "an alchemy pot (1 E); a well of health (3 E)" in explore_until_finished(arena).stop_message
    )


def test_explore_stops_once_per_npc_type():
    arena = MapFixture(f"{'#' * 40} #@{'.' * 37}# #{'.' * 38}# {'#' * 40}")
    for x in (14, 30):
        arena.spawn_monster("camelot_knight", (x, 2))
    runner = run_action(arena, explore_floor)
    assert runner.stop_message == "You see a knight of Camelot."
    assert run_action(arena, explore_floor, runner=runner).finished


def test_travel_reports_gas_in_preference_to_narrower_chasm():
    arena = MapFixture("########### #@........# #.#######.# #.........# ###########")
    floor = arena.world.floor
    floor.terrain[5, 3] = get_terrain_table().code_by_id["chasm"]
    floor.memory[:] = floor.terrain
    floor.fields["toxic_gas"] = floor.create_mask([(4, 1), (5, 1), (6, 1)]).astype("uint8") * 9
    assert "past toxic gas" in run_action(arena, travel_to_cell, (9, 2)).stop_message


def test_fight_attacks_aquatic_monster_only_when_already_in_reach():
    arena = MapFixture("######### #@..~~~.# #...~~~.# #########")
    arena.spawn_monster("piranha", (4, 1))
    assert "cannot leave the water" in run_action(arena, fight_nearest_threat).stop_message
    assert arena.world.run.turn == 0
    arena.game.step(commands.Move(EAST))
    arena.game.step(commands.Move(EAST))
    turn = arena.world.run.turn
    assert run_action(arena, fight_nearest_threat).stop_message == ""
    assert arena.world.run.turn == turn + 1
