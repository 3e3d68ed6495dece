"""A conduct applies to every command with the forbidden result, not only the obvious one."""

import pytest

from game.ecs.components import AI, StatusEffects
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.fov import update_player_perception
from tests.support.action_harness import ADJACENT_POSITION, PLAYER_POSITION
from tests.systems.test_gods import ReligionHarness

EAST = (1, 0)


def get_prompt(harness, command):
    update_player_perception(harness.world)
    request = harness.game.step(command).input_request
    return request.prompt if request else ""


def prepare_pick(harness):
    harness.give_item("pick_axe")
    return commands.TakeStairs


def prepare_wand(harness):
    letter = harness.give_item("wand_of_digging")
    harness.world.run.identified.append("wand_of_digging")
    return lambda **options: commands.Use(letter, target=PLAYER_POSITION, **options)


def prepare_chasm(harness):
    harness.set_terrain(ADJACENT_POSITION, "chasm")
    return lambda **options: commands.Move(EAST, **options)


def prepare_trapdoor(harness):
    harness.spawn_fixture("trapdoor", ADJACENT_POSITION)
    return lambda **options: commands.Move(EAST, **options)


def prepare_expiring_flight(harness):
    harness.world.get_component(PLAYER_ID, StatusEffects).statuses["levitating"] = 1
    harness.set_terrain(PLAYER_POSITION, "chasm")
    return commands.Wait


def create_descent_harness(god_id):
    harness = ReligionHarness(god_id)
    harness.world.floor.floor_below_id, harness.world.floor.can_dig_down = "D:2", True
    harness.add_hidden_room((14, 5))
    harness.spawn_dummy((4, 4), "rat")
    return harness


@pytest.mark.parametrize("god_id", ["odin", "beogh"])
@pytest.mark.parametrize(
    "prepare_descent",
    [prepare_pick, prepare_wand, prepare_chasm, prepare_trapdoor, prepare_expiring_flight],
)
def test_a_deliberate_fall_is_a_descent(god_id, prepare_descent):
    harness = create_descent_harness(god_id)
    create_command = prepare_descent(harness)
    assert "forbids you to" in get_prompt(harness, create_command(confirmed=True))
    assert harness.world.floor.floor_id == "D:1"
    harness.execute_command(create_command(confirmed=True, accepts_violation=True))
    assert harness.world.floor.floor_id == "D:2"
    assert 30 <= harness.piety < 35  # entering a room earns Odin's piety


def test_an_involuntary_fall_is_not_a_violation():
    harness = create_descent_harness("beogh")
    harness.spawn_fixture("trapdoor", ADJACENT_POSITION, hidden=True)
    assert get_prompt(harness, commands.Move(EAST)) == ""
    assert (harness.world.floor.floor_id, harness.piety) == ("D:2", 50)


@pytest.mark.parametrize(
    ("god_id", "item_id"),
    [
        ("moloch", "seed_of_sungrass"),
        ("moloch", "elixir_of_renewal"),
        ("tyr", "elixir_of_shadows"),
        ("tyr", "seed_of_fadeleaf"),
        ("tyr", "scroll_of_teleportation"),
    ],
)
def test_an_item_is_judged_by_its_effect(god_id, item_id):
    harness = ReligionHarness(god_id)
    harness.execute_command(commands.Give(item_id))
    letter = next(key for key, item in harness.inventory.items.items() if item.id == item_id)
    assert "forbids you to use" in get_prompt(harness, commands.Use(letter))


def test_a_missile_aimed_past_a_sleeping_enemy_attacks_it():
    harness = ReligionHarness("tyr")
    enemy = harness.spawn_dummy(ADJACENT_POSITION, "rat")
    harness.world.get_component(enemy, AI).state = "asleep"
    throw = commands.Throw(harness.give_item("dart"), target=(11, 5))
    assert "Tyr forbids you to aim" in get_prompt(harness, throw)


def test_an_offer_that_costs_gold_is_a_purchase():
    harness = ReligionHarness("loki")
    harness.player.gold = 500
    harness.spawn_fixture("lawful_altar", PLAYER_POSITION)
    assert "Loki forbids you to buy" in get_prompt(harness, commands.PickUp(offer=0))
    assert harness.player.gold == 500
