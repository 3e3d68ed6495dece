"""Application, per-turn effects and removal of statuses."""

import pytest

from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.status_effects import apply_status
from tests.support.action_harness import (
    ADJACENT_POSITION,
    TARGET_POSITION,
    ActionHarness,
    InRange,
    collect_side_effects,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST, WEST


def create_harness_with_status(status, turns, **options):
    harness = ActionHarness(**options)
    apply_status(harness.world, PLAYER_ID, status, turns)
    return harness


@pytest.mark.parametrize(
    ("status", "expected_hp_change"),
    [
        ("poisoned", -10),
        ("burning", InRange(-30, -10)),
        ("bleeding", InRange(-20, -10)),
        ("oozed", InRange(-9, -1)),
        ("regenerating", 10),
    ],
)
def test_status_changes_hp_over_ten_turns(status, expected_hp_change):
    harness = ActionHarness()
    harness.set_hp(harness.enemy, 50)
    apply_status(harness.world, harness.enemy, status, 10)
    harness.wait_turns(13)
    assert (harness.get_hp(harness.enemy) - 50, harness.get_statuses(harness.enemy)) == (
        expected_hp_change,
        {},
    )


def test_barbs_damage_on_move_and_ignore_armour():
    harness = create_harness_with_status("barbed", 20)
    harness.equip_item("cloth_armour", level=9)
    harness.wait_turns(3)
    assert "damage" not in harness.log_text
    harness.move_player(EAST, WEST)
    assert harness.log_text.count("Barbs hurt you") == 2


@pytest.mark.parametrize(("status", "turns"), [("poisoned", 8), ("blinded", 5)])
def test_poison_duration_stacks_and_blindness_does_not(status, turns):
    harness = create_harness_with_status(status, 5)
    apply_status(harness.world, PLAYER_ID, status, 3)
    assert harness.get_statuses() == {status: turns}


def test_harmful_status_duration_is_one_third_on_boss():
    harness = ActionHarness(enemy="boss_dummy")
    apply_status(harness.world, harness.enemy, "frightened", 12)
    assert harness.get_statuses(harness.enemy) == {"frightened": 4}


def test_helpless_player_ignores_second_helpless_status():
    harness = create_harness_with_status("paralysed", 3)
    apply_status(harness.world, PLAYER_ID, "frozen", 9)
    assert harness.get_statuses() == {"paralysed": 3}


@pytest.mark.parametrize(
    ("status", "ticks"), [("hasted", 50), ("chilled", 143), ("crippled", 200), ("slowed", 200)]
)
def test_status_modifies_move_duration(status, ticks):
    harness = create_harness_with_status(status, 10)
    harness.move_player(EAST)
    assert harness.world.run.clock == ticks


@pytest.mark.parametrize(
    ("status", "expected_damage"), [("shielded", 5), ("vulnerable", 13), ("frozen", 15)]
)
def test_status_modifies_damage_taken(status, expected_damage):
    harness = create_harness_with_status(status, 10, enemy_position=ADJACENT_POSITION)
    harness.receive_enemy_hit()
    assert harness.get_changes()["hp"] == -expected_damage


def test_ice_armour_chills_attacker():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)

    def receive_hit_with_ice_armour():
        harness.get_statuses()["ice_armour"] = 5
        harness.receive_enemy_hit()

    assert collect_side_effects(harness, receive_hit_with_ice_armour) == "chilled you_ice_armour"


def test_attacking_ends_invisibility():
    harness = create_harness_with_status("invisible", 10)
    harness.execute_command(commands.Search())
    assert "invisible" in harness.get_statuses()
    harness.throw_item("rock", TARGET_POSITION)
    assert not harness.get_statuses()


def test_hunger_becomes_starvation_and_food_ends_it():
    harness = ActionHarness(enemy=None)
    harness.wait_turns(11)
    assert list(harness.get_statuses()) == ["hungry"]
    harness.wait_turns(119)
    assert list(harness.get_statuses()) == ["starving"]
    harness.record_baseline()
    harness.wait_turns(100)
    assert harness.get_changes() == {"hp": InRange(-25, -4)}
    harness.use_item("ration")
    assert not harness.get_statuses()
