"""The move of each weapon family."""

import pytest

from game.actions.player_actions import iter_player_actions
from game.content.schemas.conducts import Restriction
from game.ecs.components import AI, Creature
from game.ecs.world import PLAYER_ID
from game.model import commands
from tests.support.action_harness import ADJACENT_POSITION, PLAYER_POSITION
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.keyboard_harness import KeyboardHarness
from tests.support.map_fixture import EAST


def test_spear_strikes_from_two_cells_without_moving():
    harness = KeyboardHarness("spear", enemy_position=(10, 5))
    harness.set_hp(PLAYER_ID, 100)
    harness.send_keys("<tab>")
    assert (harness.position, harness.get_hp(harness.enemy) < 100) == (PLAYER_POSITION, True)


def test_axe_strikes_other_adjacent_enemies_but_not_peaceful_monsters():
    harness = KeyboardHarness("hand_axe", enemy_position=ADJACENT_POSITION)
    other_enemy, bystander = harness.spawn_dummy((7, 5)), harness.spawn_dummy((8, 4))
    harness.world.get_component(bystander, Creature).faction = "peaceful"
    harness.send_keys("l")
    is_hurt = [harness.get_hp(entity) < 100 for entity in (harness.enemy, other_enemy, bystander)]
    assert is_hurt == [True, True, False]


@pytest.mark.parametrize(
    ("item_id", "enemy_position", "is_hit"),
    [("long_sword", (10, 5), True), ("long_sword", (10, 4), False), ("mace", (10, 5), False)],
)
def test_sword_strikes_when_stepping_straight_at_an_enemy(item_id, enemy_position, is_hit):
    harness = KeyboardHarness(item_id, enemy_position=enemy_position)
    harness.send_keys("l")
    assert (harness.position, harness.world.run.clock) == (ADJACENT_POSITION, 100)
    assert (harness.get_hp(harness.enemy) < 100) == is_hit


def test_frightened_player_does_not_lunge():
    harness = KeyboardHarness("long_sword", enemy_position=(10, 5))
    harness.get_statuses()["frightened"] = 5
    harness.send_keys("l")
    assert harness.get_hp(harness.enemy) == 100


@pytest.mark.parametrize(("item_id", "position"), [("long_sword", (10, 5)), ("hand_axe", (7, 5))])
def test_conduct_counts_lunge_and_cleave_targets(item_id, position):
    harness = KeyboardHarness(item_id, enemy_position=position)
    if item_id == "hand_axe":
        harness.spawn_dummy(ADJACENT_POSITION)
    actions = iter_player_actions(
        harness.world, commands.Move(EAST), [Restriction(action="strike")]
    )
    assert harness.enemy in [action.target for action in actions]


@pytest.mark.parametrize(("keys", "is_stunned"), [(".l", True), ("l", False), ("k.jl", False)])
def test_club_stuns_only_directly_after_waiting(keys, is_stunned):
    harness = KeyboardHarness("club", enemy_position=ADJACENT_POSITION)
    harness.send_keys(keys)
    assert ("staggered" in harness.get_statuses(harness.enemy)) == is_stunned


def test_stun_prevents_attacks_and_cannot_be_chained():
    harness = KeyboardHarness("club", enemy=None)
    harness.world.run.god_mode = True
    harness.send_keys(".")
    enemy = harness.spawn_monster("dummy", ADJACENT_POSITION)
    harness.send_keys("l.")
    assert "dummy hits you" not in harness.log_text
    harness.send_keys(".l")
    assert list(harness.get_statuses(enemy)) == ["steadied"]


@pytest.mark.parametrize("is_aware", [True, False])
def test_dagger_cripples_only_an_unaware_enemy(is_aware):
    harness = KeyboardHarness("dagger", enemy_position=ADJACENT_POSITION)
    harness.world.get_component(harness.enemy, AI).sees_player = is_aware
    harness.send_keys("l")
    assert ("crippled" in harness.get_statuses(harness.enemy)) != is_aware
