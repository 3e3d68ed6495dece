"""Warnings, hints and figures agree with what an action or a status really does."""

from game.core.geometry import get_square_area
from game.ecs.components import StatusEffects
from game.ecs.world import PLAYER_ID
from game.model.terrain import get_terrain_table
from game.rules.movement import push_creature
from game.rules.telegraphs import get_telegraphed_cells, is_player_tracked
from game.ui.hud.key_hints import get_explored_floor_hints
from tests.support.action_harness import ADJACENT_POSITION, ActionHarness
from tests.support.build_harness import BuildHarness
from tests.support.combat_fixture import CombatFixture
from tests.support.console_harness import ConsoleHarness
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST


def test_character_sheet_gives_status_damage_at_the_level_of_the_hero():
    harness = ConsoleHarness()
    harness.run_commands("level 20")
    harness.world.get_component(PLAYER_ID, StatusEffects).statuses["bleeding"] = 5
    assert "deals 3-5" in harness.send_keys("@<end>")


def test_pushing_a_rooted_monster_reports_that_it_stays():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.world.get_component(harness.enemy, StatusEffects).statuses["rooted"] = 5
    push_creature(harness.world, harness.enemy, EAST, 2, PLAYER_ID)
    assert harness.world.get_position(harness.enemy) == ADJACENT_POSITION
    assert "without moving" in harness.log_text


def test_area_ability_asks_if_its_filters_exclude_every_monster():
    harness = BuildHarness("inquisitor")
    assert "would affect no monster" in harness.send_keys("a")
    assert not harness.get_ability_cooldown()


def test_aiming_a_harmless_area_does_not_warn_about_the_hero():
    harness = ConsoleHarness()
    harness.run_commands("give mourners_bell", "spawn monster rat", "keys we")
    screen_text = harness.send_keys("ze")
    assert "confirm" in screen_text
    assert "YOU" not in screen_text


def test_floor_without_a_way_down_has_no_stairs_hint():
    harness = ConsoleHarness()
    harness.run_commands("god", "goto D:26", "reveal")
    hints = get_explored_floor_hints(harness.driver.app.top.controller.auto_runner)
    assert "descend" not in hints
    harness.run_commands("goto D:2", "reveal")
    assert "descend" in get_explored_floor_hints(harness.driver.app.top.controller.auto_runner)


def test_portal_without_a_destination_is_described_as_closed():
    harness = ConsoleHarness()
    harness.run_commands("goto Ascent:3", "kill all")
    screen_text = harness.send_keys("x")
    assert "closed portal" in screen_text
    assert "leads nowhere" in screen_text


def test_cracking_roof_marks_exactly_the_cells_that_it_damages():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.spawn_fixture("cracking_roof", ADJACENT_POSITION)
    expected_cells = set(get_square_area(ADJACENT_POSITION, 1).list_points())
    assert set(get_telegraphed_cells(harness.world)) == expected_cells
    harness.wait_turns(3)
    assert harness.get_hp() < 50
    assert get_telegraphed_cells(harness.world) == []


def test_stare_of_yog_dzewa_stops_marking_a_hero_that_it_cannot_see():
    fight = CombatFixture()
    boss = fight.spawn_hunting_monster("yog_dzewa", (10, 5))
    fight.damage_to_percent(boss, 90)
    for _ in range(20):
        if not is_player_tracked(fight.world):
            fight.wait_turns()
    assert is_player_tracked(fight.world)
    fight.world.floor.terrain[8, :] = get_terrain_table().code_by_id["wall"]
    fight.wait_turns()
    assert fight.get_ai_state(boss).windup
    assert not is_player_tracked(fight.world)


def test_resting_waits_for_the_end_of_a_lockdown():
    harness = ConsoleHarness()
    statuses = harness.world.get_component(PLAYER_ID, StatusEffects).statuses
    statuses["locked_down"] = 10
    harness.send_keys("Z")
    assert "locked_down" not in statuses


def test_offer_asks_for_a_spare_item_if_only_a_vital_one_is_carried():
    harness = ConsoleHarness("7")
    harness.run_commands("spawn feature alchemy_pot", "give scroll_of_upgrade")
    position = harness.find_fixtures("alchemy_pot", get_square_area(harness.position, 3))[0]
    harness.run_commands("teleport {} {}".format(*position))
    assert "needs a spare scroll" in harness.send_keys("g")
