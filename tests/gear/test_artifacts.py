"""The defining move, charge source and growth of each artifact."""

import pytest
from msgspec.structs import replace

from game.bot.bot import Bot
from game.bot.gear_tactics import MAPPING_INTERVAL_TURNS
from game.bot.strategies import STRATEGIES
from game.content.registry import get_content
from game.debug.console import Console
from game.ecs.components import AI, Fixture, Inventory
from game.ecs.events import Attacked, ItemUsed, RoomEntered
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.builders.unique_items import iter_unique_items
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.blueprint import ItemSpawn
from game.rules.item_stats import get_max_charges
from game.rules.secret_doors import create_secret_doors
from game.rules.status_effects import apply_status
from game.storage.session import Session
from game.systems.base import dispatch_pending_events
from tests.support.action_harness import (
    ADJACENT_POSITION,
    ActionHarness,
    get_item_ids_by_class,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.keyboard_harness import KeyboardHarness

ARTIFACT_IDS = sorted(get_item_ids_by_class("artifact"))
USE_KEYS, AIM_KEYS = "za", "za<enter>"


def create_corridor_harness(item_id, cells, enemy_x=None):
    """Return a harness on the one row `cells`, whose first cell is (1, 1)."""
    wall = "#" * (len(cells) + 2)
    options = {"enemy_position": (enemy_x, 1)} if enemy_x else {"enemy": None}
    return KeyboardHarness(item_id, f"{wall} #{cells}# {wall}", **options)


def test_cloak_hides_the_player_for_a_surprise_attack():
    harness = KeyboardHarness("moth_cloak", enemy=None)
    harness.spawn_monster("dummy", ADJACENT_POSITION)
    harness.send_keys(USE_KEYS)
    assert "invisible" in harness.get_statuses()
    assert "unawares" in harness.send_keys("l")
    assert harness.item.recharge_turns_left == 75


def test_chain_pulls_an_enemy_adjacent():
    harness = create_corridor_harness("gaolers_chain", "@......", enemy_x=7)
    assert "You cast the Gaoler's Chain." in harness.send_keys(AIM_KEYS)
    assert harness.world.get_position(harness.enemy) == (2, 1)


def test_chain_springs_a_mummy_trap_from_a_distance():
    harness = KeyboardHarness("gaolers_chain", enemy=None)
    harness.spawn_fixture("mummy_trap", (13, 5), hidden=True)
    harness.spawn_item("long_sword", (13, 5))
    harness.send_keys("zalllll<enter>")
    assert [item.id for item in harness.get_items_at(harness.position)] == ["long_sword"]
    assert min(x for x, _ in harness.get_monsters()) >= 11


def test_lantern_maps_a_room_behind_a_wall_and_finds_its_door():
    harness = create_corridor_harness("surveyors_lantern", "@...S...")
    create_secret_doors(harness.world)
    harness.send_keys(USE_KEYS)
    assert harness.get_terrain_id((5, 1)) == "door"
    assert harness.world.floor.get_remembered_terrain((7, 1)).id == "floor"


def test_satchel_lays_a_mine_that_explodes_only_under_a_creature():
    harness = KeyboardHarness("sappers_satchel")
    harness.send_keys("zakk<enter>")
    assert harness.get_fixtures_at((11, 3)) == ["land_mine"]
    harness.send_keys(AIM_KEYS)
    assert harness.get_hp(harness.enemy) < 100


def test_shell_floods_the_floor_and_pushes_an_enemy_into_a_chasm():
    harness = create_corridor_harness("tide_shell", "@...::", enemy_x=3)
    harness.send_keys(AIM_KEYS)
    assert (harness.get_terrain_id((2, 1)), harness.get_monsters()) == ("water", {})


def test_censer_burns_an_enemy_and_the_bookshelf_behind_it():
    harness = create_corridor_harness("ember_censer", "@...B.", enemy_x=3)
    harness.send_keys(AIM_KEYS)
    assert "burning" in harness.get_statuses(harness.enemy)
    harness.wait_turns(6)
    assert harness.get_terrain_id((5, 1)) == "embers"


def test_flute_crosses_lava_and_freezes_a_wading_enemy():
    harness = create_corridor_harness("rime_flute", "@==~.", enemy_x=4)
    harness.send_keys(f"{AIM_KEYS}ll")
    assert harness.position == (3, 1)
    assert "frozen" in harness.get_statuses(harness.enemy)


def test_jar_shocks_along_water():
    harness = create_corridor_harness("storm_jar", "@~~~~", enemy_x=5)
    harness.send_keys(USE_KEYS)
    assert harness.get_hp(harness.enemy) < 100
    assert "paralysed" in harness.get_statuses(harness.enemy)


def test_hourglass_stops_enemies_while_the_player_walks():
    harness = KeyboardHarness("cracked_hourglass", enemy=None)
    harness.spawn_monster("dummy", ADJACENT_POSITION)
    harness.send_keys(f"{USE_KEYS}hhh")
    assert (harness.position, harness.get_monsters()) == ((5, 5), {ADJACENT_POSITION: "dummy"})


def test_bell_summons_an_ally_at_the_target():
    harness = KeyboardHarness("mourners_bell")
    harness.send_keys(AIM_KEYS)
    assert [x >= 10 for (x, _), kind in harness.get_monsters().items() if kind == "wraith"] == [
        True
    ]


def test_trowel_blocks_a_corridor():
    harness = create_corridor_harness("masons_trowel", "@.....")
    harness.send_keys("zall<enter>")
    harness.spawn_monster("dummy", (5, 1))
    harness.wait_turns(5)
    assert harness.get_fixtures_at((3, 1)) == ["boulder"]
    assert all(x > 3 for x, _ in harness.get_monsters())


def test_sandals_root_an_enemy_and_block_sight():
    harness = KeyboardHarness("bramble_sandals", enemy_position=(10, 5))
    harness.send_keys(USE_KEYS)
    assert "rooted" in harness.get_statuses(harness.enemy)
    assert not harness.world.floor.visible[10, 5]


def test_mask_poisons_an_enemy_but_not_the_player():
    harness = create_corridor_harness("plague_mask", "@...", enemy_x=3)
    harness.send_keys(AIM_KEYS)
    harness.wait_turns(5)
    assert harness.get_hp(harness.enemy) < 95
    assert harness.get_hp() >= 50


def test_spurs_leap_over_a_trap():
    harness = create_corridor_harness("cricket_spurs", "@....")
    trap = harness.spawn_fixture("bear_trap", (3, 1))
    harness.send_keys("zallll<enter>")
    assert (harness.position, harness.world.get_component(trap, Fixture).use_count) == ((5, 1), 0)


def enter_room(harness):
    harness.world.emit_event(RoomEntered("laboratory", "special"))
    dispatch_pending_events(harness.world)


def attack_unaware_enemy(harness):
    harness.world.get_component(harness.enemy, AI).sees_player = False
    harness.send_keys("l")


def kill_burning_enemy(harness):
    apply_status(harness.world, harness.enemy, "burning", 5)
    harness.set_hp(harness.enemy, 1)
    harness.send_keys("l")


def find_trap(harness):
    harness.spawn_fixture("bear_trap", (7, 5), hidden=True)
    harness.send_keys("s")


def step_on_trap(harness):
    harness.spawn_fixture("bear_trap", (7, 5), hidden=True)
    harness.send_keys("h")


def step_into_water(harness):
    harness.world.floor.terrain[7, 5] = list(get_content().terrain).index("water")
    harness.send_keys("h")


def emit_missed_attack(harness):
    harness.world.emit_event(Attacked(harness.enemy, PLAYER_ID, False, None))
    dispatch_pending_events(harness.world)


CHARGE_SOURCES = {
    "moth_cloak": (attack_unaware_enemy, 25),
    "gaolers_chain": (lambda harness: harness.throw_item("rock", ADJACENT_POSITION), 34),
    "surveyors_lantern": (enter_room, 13),
    "sappers_satchel": (find_trap, 50),
    "tide_shell": (step_into_water, 3),
    "ember_censer": (kill_burning_enemy, 75),
    "rime_flute": (emit_missed_attack, 13),
    "storm_jar": (KeyboardHarness.receive_enemy_hit, 8),
    "cracked_hourglass": (lambda harness: harness.execute_command(commands.Goto("D:2")), 100),
    "mourners_bell": (kill_burning_enemy, 13),
    "masons_trowel": (step_on_trap, 100),
    "bramble_sandals": (lambda harness: harness.use_item("ration"), 100),
    "plague_mask": (lambda harness: harness.use_item("potion_of_haste"), 50),
    "cricket_spurs": (lambda harness: harness.send_keys("h"), 1),
}


@pytest.mark.parametrize("item_id", ARTIFACT_IDS)
def test_artifact_charges_from_its_source_and_not_from_time(item_id):
    harness = KeyboardHarness(
        item_id, item_options={"recharge_turns_left": 100}, enemy_position=ADJACENT_POSITION
    )
    harness.wait_turns(3)
    assert harness.item.recharge_turns_left == 100
    perform_action, expected_percent = CHARGE_SOURCES[item_id]
    perform_action(harness)
    assert harness.item.recharge_turns_left == 100 - expected_percent


def test_empty_artifact_reports_its_progress():
    harness = KeyboardHarness("moth_cloak", item_options={"recharge_turns_left": 75})
    assert "The Moth Cloak has only 25% of a charge." in harness.send_keys(USE_KEYS)


def test_growth_waits_for_depth_and_survives_a_save():
    harness = KeyboardHarness("moth_cloak", enemy=None)

    def use_cloak():
        harness.inventory.items["a"] = replace(harness.item, recharge_turns_left=0)
        harness.execute_command(commands.Use("a"))

    for _ in range(6):
        use_cloak()
    assert (harness.item.level, harness.item.use_count) == (0, 2)
    restored_world = restore_snapshot(create_snapshot(harness.game), {}).world
    assert restored_world.get_component(PLAYER_ID, Inventory).items["a"] == harness.item
    harness.world.run.max_depth = 3
    use_cloak()
    assert (harness.item.level, harness.charge_count, get_max_charges(harness.item)) == (1, 0, 2)


@pytest.mark.parametrize(("level", "is_confused"), [(2, False), (3, True)])
def test_second_effect_needs_level_3(level, is_confused):
    harness = KeyboardHarness(
        "moth_cloak", item_options={"level": level}, enemy_position=ADJACENT_POSITION
    )
    harness.send_keys(USE_KEYS)
    assert ("confused" in harness.get_statuses(harness.enemy)) == is_confused


def test_third_artifact_replaces_a_worn_one():
    harness = KeyboardHarness("moth_cloak", enemy=None)
    harness.equip_item("storm_jar")
    harness.give_item("tide_shell")
    assert "Take which off?" in harness.send_keys("wc")
    harness.send_keys("a")
    assert harness.inventory.equipped == ["b", "c"]


def test_console_lists_fourteen_artifacts_with_distinct_verbs():
    session = Session.create_unsaved(KeyboardHarness("moth_cloak").game)
    assert Console(session).execute_line("list artifacts").lines == [" ".join(ARTIFACT_IDS)]
    assert len({get_content().item[item_id].use_verb for item_id in ARTIFACT_IDS}) == 14


def test_each_run_has_four_distinct_artifacts_and_the_first_is_in_the_sewers():
    first_ids = set()
    for seed in range(150):
        floor_ids, item_ids = zip(*iter_unique_items(str(seed)), strict=True)
        assert floor_ids[0] in ("D:2", "D:3", "D:4")
        assert len(set(item_ids)) == 4
        first_ids.add(item_ids[0])
    assert sorted(first_ids) == ARTIFACT_IDS


def test_planned_artifact_is_on_its_floor():
    floor_id, item_id = next(iter_unique_items("gear"))
    blueprint = generate_floor(create_dungeon_plan("gear"), floor_id)
    assert item_id in [spawn.item.id for spawn in blueprint.spawns if isinstance(spawn, ItemSpawn)]


@pytest.mark.parametrize("item_id", ARTIFACT_IDS)
def test_careful_bot_wears_and_uses_artifact(item_id):
    harness = ActionHarness(enemy=None)
    harness.set_hp(PLAYER_ID, 100)
    harness.give_item(item_id)
    used_ids = []

    def execute_command(command):
        result = harness.game.step(command)
        used_ids.extend(event.item.id for event in result.events if isinstance(event, ItemUsed))
        return result

    bot = Bot(harness.world, execute_command, STRATEGIES["careful"])
    bot.take_turn()
    assert harness.inventory.equipped == ["a"]
    bot.navigator.turn_count = MAPPING_INTERVAL_TURNS - 1
    bot.take_turn()
    x, y = harness.world.get_position(PLAYER_ID)
    enemy_id = "sniping_dummy" if item_id in ("cricket_spurs", "gaolers_chain") else "dummy"
    harness.spawn_monster(enemy_id, (x + 4, y))
    for _ in range(12):
        bot.take_turn()
    assert item_id in used_ids
