"""Fairness invariants: no exploits, no lost vital items, no information leaks and no unwarned
deaths.
"""

import pytest

from game.core.geometry import Rect
from game.core.grammar import to_plural
from game.descriptions.contextual import describe_monster
from game.ecs.components import AI, Creature, GroundItem, Health, Inventory, NextTurn
from game.ecs.events import Attacked
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.model.blueprint import ItemSpawn
from game.model.floor import FloorExit, Room
from game.model.items import Item
from game.rules.combat import resolve_strike
from game.rules.damage import kill_creature, remove_monster
from game.rules.entity_factory import spawn_summon
from game.rules.inventory import add_to_inventory, remove_from_inventory
from game.rules.naming import format_item_name, format_monster_name
from game.rules.quest_flags import set_flag
from game.rules.search import describe_room_occupants
from game.rules.status_effects import apply_status
from game.systems.base import dispatch_pending_events
from tests.support.action_harness import (
    ADJACENT_POSITION,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST, WEST

LAVA_ISLAND_MAP = """
#########
#@.====.#
#########
"""


def create_stairs_harness(enemy):
    harness = ActionHarness(enemy=enemy, enemy_position=ADJACENT_POSITION)
    harness.world.floor.exits[PLAYER_POSITION] = FloorExit("D:2")
    activate_enemy(harness)
    return harness


def activate_enemy(harness):
    harness.world.get_component(harness.enemy, NextTurn).ready_tick = 0
    harness.world.get_component(harness.enemy, AI).state = "hunting"


def kill_and_dispatch_events(harness, entity, killer=PLAYER_ID):
    kill_creature(harness.world, entity, killer, "")
    dispatch_pending_events(harness.world)


def test_adjacent_enemy_attacks_player_taking_stairs():
    harness = create_stairs_harness("dummy")
    harness.execute_command(commands.TakeStairs())
    assert (harness.world.floor.floor_id, harness.get_hp(), harness.world.run.clock) == (
        "D:2",
        40,
        100,
    )


def test_push_off_stairs_cancels_transition_with_message():
    harness = create_stairs_harness("shoving_dummy")
    harness.execute_command(commands.TakeStairs())
    assert harness.world.floor.floor_id == "D:1"
    assert "forced off the stairs" in harness.log_text


def test_an_ally_follows_on_the_stairs_unless_a_wall_is_between():
    harness = ActionHarness("####### #.@#..# #######", enemy=None)
    harness.world.floor.exits[2, 1] = FloorExit("D:2")
    harness.spawn_monster("dummy", (1, 1), side="ally")
    harness.spawn_monster("undead_dummy", (4, 1), side="ally")
    harness.execute_command(commands.TakeStairs())
    assert harness.get_discrete_state()["allies"] == "dummy"


def test_player_acts_between_consecutive_paralyses():
    harness = ActionHarness(enemy="numbing_dummy", enemy_position=ADJACENT_POSITION)
    activate_enemy(harness)
    for _ in range(4):
        before = harness.world.run.clock
        harness.execute_command(commands.Wait())
        assert harness.world.run.clock - before <= 300
    assert "You are paralysed" in harness.log_text


def test_counterattack_does_not_trigger_counterattack():
    harness = ActionHarness(enemy="duelling_dummy", enemy_position=ADJACENT_POSITION)
    apply_status(harness.world, PLAYER_ID, "on_guard", 9)
    events = harness.execute_command(commands.Move(EAST)).events
    assert [event.attacker for event in events if isinstance(event, Attacked)] == [
        PLAYER_ID,
        harness.enemy,
    ]


def test_the_death_is_the_last_line_of_the_log():
    harness = ActionHarness(enemy=None)
    harness.set_hp(PLAYER_ID, 1)
    harness.spawn_fixture("poison_dart_trap", ADJACENT_POSITION, hidden=True)
    harness.move_player(EAST)
    assert harness.world.run.log[-1].text == "You die, killed by a poison dart trap."


def test_key_dropped_over_lava_lands_on_reachable_cell():
    harness = ActionHarness(LAVA_ISLAND_MAP, enemy="keyed_dummy", enemy_position=(6, 1))
    kill_and_dispatch_events(harness, harness.enemy)
    assert harness.get_items_at((2, 1)) == [Item("iron_key")]


def test_despawned_monster_drops_inventory():
    harness = ActionHarness()
    add_to_inventory(harness.world.get_component(harness.enemy, Inventory), Item("ration"))
    remove_monster(harness.world, harness.enemy)
    dispatch_pending_events(harness.world)
    assert harness.get_items_at(TARGET_POSITION) == [Item("ration")]


def test_only_non_summoned_monster_drops_loot():
    harness = ActionHarness(enemy="rich_dummy")
    kill_and_dispatch_events(
        harness,
        spawn_summon(harness.world, "rich_dummy", ADJACENT_POSITION, "hostile", harness.enemy),
    )
    kill_and_dispatch_events(harness, harness.enemy)
    assert (harness.get_items_at(ADJACENT_POSITION), harness.get_items_at(TARGET_POSITION)) == (
        [],
        [Item("ration")],
    )


def test_killing_ally_does_not_trigger_on_kill_hook():
    harness = ActionHarness()
    harness.player.talents.append("waste_nothing")
    kill_and_dispatch_events(
        harness, harness.spawn_monster("dummy", ADJACENT_POSITION, side="ally")
    )
    assert harness.player.food == 130
    kill_and_dispatch_events(harness, harness.enemy)
    assert harness.player.food > 130


@pytest.mark.parametrize("is_regrown", [True, False])
def test_regrown_grass_drops_no_items(is_regrown):
    harness, drop_count = ActionHarness('##### #@".# #####', enemy=None), 0
    world = harness.world
    grass_code, floor_code = world.floor.terrain[2, 1], world.floor.terrain[3, 1]
    for _ in range(80):
        world.floor.terrain[2, 1] = floor_code if is_regrown else grass_code
        if is_regrown:
            harness.execute_command(
                commands.Use(wand := harness.give_item("wand_of_regrowth"), target=(2, 1))
            )
            remove_from_inventory(world, wand)
        assert harness.get_terrain_id((2, 1)) == "high_grass"
        harness.player.food = 500
        harness.move_player(EAST, WEST)
        drop_count += len(world.query(GroundItem))
    assert bool(drop_count) != is_regrown


def test_weakness_flag_applies_to_already_spawned_monster():
    harness = ActionHarness(enemy="runic_dummy")
    harness.execute_command(commands.Goto("D:2"))
    set_flag(harness.world, "took:rune_of_lair")
    harness.execute_command(commands.Goto("D:1"))
    assert harness.get_hp(harness.enemy) == 50


def test_split_monsters_have_equal_level_and_base_hp():
    harness = ActionHarness(enemy=None, depth=9)
    resolve_strike(
        harness.world,
        PLAYER_ID,
        harness.spawn_monster("splitting_dummy", TARGET_POSITION, scaled=True),
        always_hits=True,
    )
    dispatch_pending_events(harness.world)
    levels_and_hp = [
        (creature.level, harness.world.get_component(entity, Health).base_max_hp)
        for entity, creature in harness.world.query(Creature)
    ]
    assert levels_and_hp[1:] == [(9, 300), (9, 300)]


def test_ally_does_not_fire_through_player():
    harness = ActionHarness()
    harness.spawn_monster("beaming_dummy", (7, 5), side="ally")
    harness.wait_turns(3)
    assert harness.get_hp(harness.enemy) == 100
    harness.move_player((0, 1), (0, 1))
    assert harness.get_hp(harness.enemy) < 100


def test_expiring_levitation_warns_and_prompts_before_lava():
    harness = ActionHarness(LAVA_ISLAND_MAP, enemy=None)
    apply_status(harness.world, PLAYER_ID, "levitating", 6)
    harness.move_player(EAST)
    assert "You are starting to sink!" in harness.log_text
    prompt = harness.assert_rejected(commands.Move(EAST))
    assert prompt == "You will float for only 5 more turns. Go out over the lava?"


def test_chasm_prompt_warns_of_fatal_fall():
    harness = ActionHarness("#### #@:# ####", enemy=None)
    assert harness.assert_rejected(commands.Move(EAST)) == "Really step into the chasm?"
    harness.set_hp(PLAYER_ID, 20)
    assert (
        harness.assert_rejected(commands.Move(EAST))
        == "Really step into the chasm? It will kill you."
    )


def test_each_consecutive_trap_requires_confirmation():
    harness = ActionHarness(enemy=None)
    for position in (PLAYER_POSITION, ADJACENT_POSITION):
        harness.spawn_fixture("spiked_pit", position)
    assert harness.assert_rejected(commands.Move(EAST)) == "Really step into the spiked pit?"


def test_throwing_levitation_boots_over_chasm_causes_fall():
    harness = ActionHarness("#### #@:# ####", enemy=None)
    boots = harness.equip_item("boots_of_levitation")
    harness.world.run.flags["val:done"] = 0  # releases the boots
    harness.move_player(EAST)
    harness.execute_command(commands.Throw(boots, target=(1, 1), confirmed=True))
    assert harness.world.floor.floor_id == "D:2"


def test_blink_destination_is_reachable_by_walking():
    harness = ActionHarness("######## #@.=...# ########", enemy=None)
    for _ in range(10):
        harness.cast_spell("blink", None)
        assert harness.world.get_position(PLAYER_ID)[0] < 3


def test_bumping_mimic_while_frightened_costs_turn():
    harness = ActionHarness(enemy="mimic", enemy_position=ADJACENT_POSITION)
    apply_status(harness.world, PLAYER_ID, "frightened", 9)
    harness.execute_command(commands.Move(EAST))
    assert (harness.world.run.turn, "is alive!" in harness.log_text) == (1, True)


def test_rejection_does_not_reveal_unseen_corpse():
    harness = ActionHarness(enemy=None)
    harness.world.floor.lit[:] = False
    harness.move_player(WEST)
    harness.spawn_fixture("corpse", (12, 5), detail="rat")
    harness.player.spells.append("animate_dead")
    assert "no corpse" in harness.assert_rejected(commands.Cast("animate_dead"))


def test_sale_prompts_with_price_and_shopkeeper_is_remembered():
    harness = ActionHarness(enemy="shopkeeper", enemy_position=ADJACENT_POSITION)
    sell_command = commands.Move(EAST, offer=0, choice=harness.give_item("ration", count=2))
    assert harness.assert_rejected(sell_command).startswith("Sell 2 rations for ")
    assert harness.world.floor.npc_positions == {"shopkeeper": ADJACENT_POSITION}
    kill_and_dispatch_events(harness, harness.enemy)
    assert harness.world.floor.npc_positions == {}


def test_names_have_correct_articles_and_plurals():
    world = ActionHarness().world
    assert format_item_name(world, Item("leather_armour", level=1)) == "+1 leather armour"
    assert format_monster_name("dwarf_king") == "the Dwarf King"
    assert to_plural("yak simulacrum") == "yak simulacra"


def test_thrown_item_reveals_mimic():
    harness = ActionHarness(enemy="mimic")
    harness.throw_item("ration")
    assert "The mimic comes to life!" in harness.log_text


@pytest.mark.parametrize(("price", "expect_theft"), [(0, True), (9, False)])
def test_thief_triggers_mummy_trap_but_ignores_shop_items(price, expect_theft):
    harness = ActionHarness(enemy="thieving_dummy")
    harness.spawn_fixture("mummy_trap", TARGET_POSITION, hidden=True)
    harness.spawn_entity(ItemSpawn(Item("mace"), TARGET_POSITION, price, is_display_item=True))
    harness.wait_turns()
    assert bool(harness.world.get_component(harness.enemy, Inventory).items) == expect_theft
    assert len(harness.get_monsters()) == (9 if expect_theft else 1)


@pytest.mark.parametrize(
    ("monster_ids", "expected_text"),
    [
        ("rat rat orc yak lich", "about 6 creatures (some rats)"),
        ("rat rat rat orc lich", "about 6 creatures (mostly rats)"),
        ("rat rat rat orc orc", "about 6 creatures (rats and orcs)"),
        ("rat rat rat rat rat", "about 6 rats"),
    ],
)
def test_listening_does_not_report_a_mixed_group_as_one_type(monster_ids, expected_text):
    harness = ActionHarness(enemy=None)
    for x, kind in enumerate(monster_ids.split(), start=2):
        harness.spawn_dummy((x, 2), kind)
    room = Room("morgue", "monster", Rect(0, 0, 8, 4))
    assert describe_room_occupants(harness.world, room) == f"{expected_text}, awake"


def test_dig_down_prompt_warns_of_fatal_fall():
    harness = ActionHarness(enemy=None)
    harness.world.floor.can_dig_down = True
    harness.give_item("pick_axe")
    assert "kill you" not in harness.assert_rejected(commands.TakeStairs())
    harness.set_hp(PLAYER_ID, 20)
    assert "kill you" in harness.assert_rejected(commands.TakeStairs())


def test_lethal_self_damage_requires_confirmation():
    harness = ActionHarness()
    command = commands.Use(harness.equip_item("staff_of_dispater"), target=TARGET_POSITION)
    harness.execute_command(command)
    harness.set_hp(PLAYER_ID, 7)
    assert "may kill you" in harness.assert_rejected(command)


def test_altar_prompts_for_payment_with_single_candidate():
    harness = ActionHarness(enemy=None)
    harness.spawn_fixture("altar_of_beogh", PLAYER_POSITION)
    harness.give_item("dagger", level=5)
    assert harness.assert_rejected(commands.PickUp(offer=1)) == "Give up which?"


@pytest.mark.parametrize(("kind", "expect_boss_rules"), [("tengu", True), ("rat", False)])
def test_only_boss_description_includes_boss_rules(kind, expect_boss_rules):
    harness = ActionHarness(enemy=kind)
    assert (
        "1/3 of the time" in " ".join(describe_monster(harness.world, harness.enemy))
    ) == expect_boss_rules
