"""Effects of each trap, plant and container."""

import pytest

from game.ecs.components import AI
from game.model import commands
from game.model.items import Item
from tests.support.action_harness import (
    ADJACENT_POSITION,
    ANY,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
    InRange,
    get_fixture_ids_by_kind,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST, WEST

# For an unarmoured player who steps on the fixture at depth 1.
EXPECTED_STEP_CHANGES = {
    "worn_dart_trap": {"hp": InRange(-5, -2)},
    "poison_dart_trap": {"hp": InRange(-4, -1), "you": "poisoned"},
    "rockfall_trap": {"hp": InRange(-9, -2)},
    "disintegration_trap": {"hp": InRange(-18, -14)},
    "summoning_trap": {"hostiles": ANY},
    "pit": {"hp": InRange(-4, -1), "you": "rooted", "fixtures": "pit"},
    "spiked_pit": {"hp": InRange(-7, -3), "you": "bleeding rooted", "fixtures": "spiked_pit"},
    "bear_trap": {"hp": InRange(-5, -2), "you": "crippled rooted"},
    "land_mine": {"hp": InRange(-11, -4)},
    "fire_trap": {"you": "burning", "fields": "fire"},
    "frost_trap": {"you": "chilled", "fields": "frost"},
    "shock_trap": {"hp": InRange(-7, -2)},
    "toxic_gas_trap": {"hp": InRange(-2, -1), "fields": "toxic_gas"},
    "confusion_trap": {"you": "confused", "fields": "confusion_gas"},
    "teleport_trap": {"at": ANY},
    "ooze_trap": {"you": "oozed"},
    "flash_trap": {"you": "blinded"},
    "web_trap": {"you": "rooted", "fields": "web"},
    "firebloom": {"you": "burning", "fields": "fire"},
    "sorrowmoss": {"you": "poisoned"},
    "blindweed": {"you": "blinded crippled"},
    "sungrass": {"you": "regenerating"},
    "earthroot": {"you": "barkskin"},
    "fadeleaf": {"at": ANY},
    "stormvine": {"you": "confused"},
    "swiftthistle": {"you": "hasted"},
    "starflower": {"you": "blessed recharging"},
    "blandfruit_bush": {},
    "dewcatcher": {"hp": InRange(20, 30)},
    "seedpod": {},
}
ALARM_TRAP_IDS = ["squeaky_board", "alarm_trap"]
INDIVIDUALLY_TESTED = {"rolling_boulder_trap", "mummy_trap", "trapdoor", "icecap", "mageroyal"}


def step_on_fixture(fixture, harness=None):
    harness = harness or ActionHarness(enemy=None)
    harness.spawn_fixture(
        fixture, ADJACENT_POSITION, hidden=fixture in get_fixture_ids_by_kind("trap")
    )
    harness.move_player(EAST)
    return harness


def test_every_trap_and_plant_is_tested():
    assert get_fixture_ids_by_kind("trap") | get_fixture_ids_by_kind("plant") == {
        *EXPECTED_STEP_CHANGES,
        *ALARM_TRAP_IDS,
        *INDIVIDUALLY_TESTED,
    }


@pytest.mark.parametrize("fixture", EXPECTED_STEP_CHANGES)
def test_stepping_on_fixture_causes_expected_changes(fixture):
    assert (
        step_on_fixture(fixture).get_changes()
        == {"at": ADJACENT_POSITION} | EXPECTED_STEP_CHANGES[fixture]
    )


def test_bush_and_seedpod_give_items():
    assert step_on_fixture("blandfruit_bush").get_inventory_counts() == {"blandfruit": 1}
    seeds = step_on_fixture("seedpod").get_inventory_counts()
    assert sum(seeds.values()) in (2, 3)
    assert all(seed.startswith("seed_of_") for seed in seeds)


def test_an_icecap_freezes_everything_around_it():
    harness = ActionHarness(enemy_position=(12, 5))
    harness.spawn_fixture("icecap", TARGET_POSITION)
    harness.throw_item("rock")
    assert harness.get_changes() == {"enemy_statuses": "frozen", "ground_items": "rock"}


def test_mageroyal_cures_and_restores_mana():
    harness = ActionHarness(enemy=None)
    harness.get_statuses()["weakened"], harness.player.mana = 50, 0
    step_on_fixture("mageroyal", harness)
    assert (harness.get_statuses(), harness.player.mana) == ({}, 4)


@pytest.mark.parametrize("trap", ALARM_TRAP_IDS)
def test_alarm_trap_wakes_sleeping_monster(trap):
    harness = ActionHarness("############# #######.@..#. #############", enemy=None)
    sleeping_monster = harness.spawn_monster("dummy", (12, 1), asleep=True)
    harness.spawn_fixture(trap, (9, 1), hidden=True)
    harness.move_player(EAST)
    assert harness.world.get_component(sleeping_monster, AI).state != "asleep"


def test_a_trapdoor_drops_the_hero_a_floor():
    assert step_on_fixture("trapdoor").world.floor.floor_id == "D:2"


def test_a_boulder_rolls_over_its_trap():
    harness = ActionHarness(enemy=None)
    harness.spawn_fixture("boulder", (9, 2))
    step_on_fixture("rolling_boulder_trap", harness)
    assert harness.get_changes()["hp"] == InRange(-17, -8)
    assert harness.get_fixtures_at((9, 9)) == ["boulder"]


def test_thrown_item_triggers_trap():
    harness = ActionHarness(enemy=None)
    harness.spawn_fixture("fire_trap", TARGET_POSITION, hidden=True)
    harness.throw_item("rock")
    assert harness.get_changes() == {"fields": "fire", "ground_items": "rock"}


@pytest.mark.parametrize(("trap", "expect_triggered"), [("bear_trap", False), ("flash_trap", True)])
def test_flying_player_triggers_only_presence_traps(trap, expect_triggered):
    harness = ActionHarness(enemy=None)
    harness.equip_item("boots_of_levitation")
    assert step_on_fixture(trap, harness).get_fixtures_at(ADJACENT_POSITION) == (
        [] if expect_triggered else [trap]
    )


def test_monster_triggers_trap():
    harness = ActionHarness()
    harness.spawn_fixture("bear_trap", (12, 5), hidden=True)
    harness.cast_spell("skullcracker")
    assert "rooted" in harness.get_statuses(harness.enemy)


def test_monster_does_not_trigger_summoning_trap():
    harness = ActionHarness()
    harness.spawn_fixture("summoning_trap", (12, 5), hidden=True)
    harness.cast_spell("skullcracker")
    assert harness.world.get_position(harness.enemy) == (12, 5)
    assert harness.get_fixtures_at((12, 5)) == ["summoning_trap"]


def test_known_trap_requires_confirmation():
    harness = ActionHarness()
    harness.spawn_fixture("pit", ADJACENT_POSITION)
    assert harness.assert_rejected(commands.Move(EAST)) == "Really step into the pit?"


def test_moving_removes_barkskin():
    harness = step_on_fixture("earthroot")
    harness.move_player(WEST)
    assert not harness.get_statuses()


def test_a_gas_vent_never_stops():
    harness = ActionHarness(enemy=None)
    harness.spawn_fixture("gas_vent", (1, 1))
    harness.wait_turns(30)
    assert harness.world.floor.fields["toxic_gas"][2, 1]


@pytest.mark.parametrize(
    ("container", "cursed", "expect_wraith"),
    [
        ("chest", True, False),
        ("barrel", False, False),
        ("skeletal_remains", False, False),
        ("skeletal_remains", True, True),
        ("tomb", False, True),
    ],
)
def test_opening_container_takes_contents_and_may_summon_wraith(container, cursed, expect_wraith):
    harness = ActionHarness(enemy=None)
    harness.spawn_fixture(container, PLAYER_POSITION, contents=(Item("mace", cursed=cursed),))
    harness.execute_command(commands.PickUp())
    assert list(harness.inventory.items.values()) == [Item("mace", cursed=cursed)]
    assert ("wraith" in harness.get_monsters().values()) == expect_wraith


@pytest.mark.parametrize("chest", ["locked_chest", "golden_chest"])
def test_locked_chest_consumes_golden_key(chest):
    harness = ActionHarness()
    harness.spawn_fixture(chest, PLAYER_POSITION, contents=(Item("mace"),))
    harness.give_item("iron_key")
    assert harness.assert_rejected(commands.PickUp()).endswith("chest needs a golden key.")
    harness.give_item("golden_key")
    harness.execute_command(commands.PickUp())
    assert (harness.get_items_at(PLAYER_POSITION), harness.get_inventory_counts()) == (
        [],
        {"iron_key": 1, "mace": 1},
    )


def test_mimic_stays_disguised_until_bumped():
    harness = ActionHarness(enemy=None)
    harness.spawn_monster("mimic", TARGET_POSITION)
    harness.wait_turns(3)
    assert harness.get_monsters() == {TARGET_POSITION: "mimic"}
    assert "mimic" not in harness.log_text
    harness.move_player(EAST, EAST, EAST)
    assert "mimic" in harness.log_text
