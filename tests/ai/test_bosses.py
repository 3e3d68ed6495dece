"""Boss phases, telegraphs and shields."""

import pytest

from game.content.registry import get_content, get_monster_spec
from game.core.geometry import compute_distance
from game.ecs.components import Creature
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.damage import is_damage_immune
from game.rules.quest_flags import set_flag
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import DEFAULT_MAP, EAST

BOSS_IDS = [spec.id for spec in get_content().monster.values() if spec.boss and not spec.peaceful]


def kill_shielding_minions(fight, boss):
    for kind in get_monster_spec(fight.world.get_component(boss, Creature).kind).shielded_by:
        for minion in fight.find_monsters(kind):
            fight.damage_to_percent(minion, 0)


@pytest.mark.parametrize("kind", BOSS_IDS)
def test_boss_telegraphs_an_attack_and_enters_each_phase(kind):
    fight, spec = CombatFixture(depth=15), get_monster_spec(kind)
    boss = fight.spawn_hunting_monster(kind, (12, 5))
    fight.wait_until(lambda: fight.get_ai_state(boss).windup)
    assert any(ability.warns in fight.log_text for ability in spec.abilities if ability.windup)
    for number, phase in enumerate(spec.phases, 1):
        fight.damage_to_percent(boss, int(phase.below))
        assert fight.get_ai_state(boss).phase == number
        kill_shielding_minions(fight, boss)
    fight.damage_to_percent(boss, 0)
    assert f"killed:{kind}" in fight.world.run.flags
    assert fight.get_monsters() == {}


def test_shielded_boss_takes_no_damage_and_the_reason_is_logged():
    fight = CombatFixture()
    boss = fight.spawn_hunting_monster("dwarf_king", (10, 5))
    fight.damage_to_percent(boss, 60)
    assert fight.find_monsters("dwarf_monk")
    before = fight.get_hp(boss)
    fight.damage_to_percent(boss, 0)
    assert fight.get_hp(boss) == before
    assert "is shielded by" in fight.log_text
    kill_shielding_minions(fight, boss)
    fight.damage_to_percent(boss, 55)
    assert fight.get_hp(boss) < before


def test_pylon_spawns_at_least_four_cells_from_dm_300():
    fight = CombatFixture()
    boss = fight.spawn_hunting_monster("dm_300", (9, 5))
    fight.damage_to_percent(boss, 60)
    distances = [
        compute_distance(fight.world.get_position(pylon), (9, 5))
        for pylon in fight.find_monsters("power_pylon")
    ]
    assert len(distances) == 1
    assert min(distances) >= 4


def test_allied_minion_does_not_shield_the_boss():
    fight = CombatFixture()
    king = fight.spawn_hunting_monster("dwarf_king", (12, 5))
    fight.spawn_monster("dwarf_monk", (3, 3), side="ally")
    assert not is_damage_immune(fight.world, king)


def test_each_rune_weakens_yog_dzewa():
    fight, hp_values = CombatFixture(), []
    for y, rune in enumerate(("lair", "orc", "elf"), 1):
        hp_values.append(fight.get_hp(fight.spawn_monster("yog_dzewa", (1, y))))
        set_flag(fight.world, f"took:rune_of_{rune}")
    assert hp_values[0] > hp_values[1] > hp_values[2]


@pytest.mark.parametrize("wet", [False, True])
def test_goo_regenerates_only_in_water(wet):
    fight = CombatFixture(DEFAULT_MAP.replace(".", "~") if wet else DEFAULT_MAP)
    goo = fight.spawn_hunting_monster("goo", (9, 5))
    fight.damage_to_percent(goo, 70)
    damaged_hp = fight.get_hp(goo)
    fight.wait_turns(5)
    assert (fight.get_hp(goo) > damaged_hp) == wet


def test_attacking_a_shielded_boss_requires_confirmation():
    fight = CombatFixture(depth=15)
    fight.spawn_hunting_monster("dwarf_king", (9, 5))
    fight.spawn_monster("dwarf_monk", (2, 2))
    input_request = fight.game.step(commands.Move(EAST)).input_request
    assert input_request.prompt == "The Dwarf King is shielded by a dwarf monk. Strike anyway?"


@pytest.mark.parametrize(("kind", "follows"), [("tengu", True), ("rat", False)])
def test_only_a_boss_tracks_the_player_without_line_of_sight(kind, follows):
    fight = CombatFixture("""
        #########
        #@..#...#
        #...#...#
        #...#...#
        #.......#
        #########
    """)
    hunter = fight.spawn_hunting_monster(kind, (5, 1))
    fight.get_ai_state(hunter).goal = (5, 1)
    fight.wait_turns(2)
    assert (fight.get_ai_state(hunter).state == "hunting") == follows


def test_telegraph_excludes_wall_and_lava_cells():
    fight = CombatFixture(depth=15)
    fight.world.floor.terrain[2, 2] = get_terrain_table().code_by_id["lava"]
    fight.world.set_position(PLAYER_ID, (1, 1))
    boss = fight.spawn_hunting_monster("dwarf_king", (5, 1))
    fight.wait_until(lambda: fight.get_ai_state(boss).windup)
    assert set(fight.get_ai_state(boss).windup.cells) == {(1, 1), (2, 1), (1, 2)}


@pytest.mark.parametrize("kind", BOSS_IDS)
def test_boss_is_stationary_until_it_sees_the_player(kind):
    fight = CombatFixture("#######\n#@#...#\n###...#\n#######")
    boss = fight.spawn_monster(kind, (4, 1))
    fight.wait_turns(30)
    assert fight.world.get_position(boss) == (4, 1)


@pytest.mark.parametrize("boss_dead", [False, True])
@pytest.mark.parametrize("floor_id", ["D:5", "D:10", "D:15", "D:20", "D:25"])
def test_boss_greeting_is_logged_only_while_the_boss_is_alive(floor_id, boss_dead):
    game = Game.start_run("greeting", "knight")
    game.step(commands.Goto(floor_id))
    floor = game.world.floor
    (greeting,) = [trigger.effects[0].text for trigger in floor.triggers if trigger.area]
    if boss_dead:
        game.step(commands.KillAll())
    stairs_position = next(
        position for position, floor_exit in floor.exits.items() if floor_exit.required_flags
    )
    game.step(commands.TeleportTo(stairs_position))
    assert (greeting in [line.text for line in game.world.run.log]) != boss_dead
