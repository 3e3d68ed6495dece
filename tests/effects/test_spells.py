"""Effects of each spell and role ability, cast at level 1."""

import pytest

from game.content.registry import get_content
from game.ecs.components import Health
from game.model import commands
from tests.support.action_harness import (
    ADJACENT_POSITION,
    ANY,
    TARGET_POSITION,
    ActionHarness,
    InRange,
)
from tests.support.dummy_content import dummy_content  # noqa: F401

EXPECTED_CAST_CHANGES = {
    "throw_flame": {"mana": -2, "damage_dealt": InRange(2, 7), "enemy_statuses": "burning"},
    "cloak_of_flame": {"mana": -3, "you": "flame_cloak"},
    "fireball": {
        "mana": -5,
        "damage_dealt": InRange(6, 12),
        "enemy_statuses": "burning",
        "fields": "fire",
    },
    "frostbite": {"mana": -2, "damage_dealt": InRange(2, 6), "enemy_statuses": "chilled"},
    "armour_of_ice": {"mana": -3, "you": "ice_armour"},
    "cone_of_cold": {
        "mana": -5,
        "damage_dealt": InRange(4, 11),
        "enemy_statuses": "chilled",
        "fields": "frost",
    },
    "spark": {"mana": -2, "damage_dealt": InRange(1, 9)},
    "gale": {"mana": -3, "enemy_position": (14, 5)},
    "blink": {"mana": -3, "at": ANY},
    "stone_arrow": {"mana": -2, "damage_dealt": InRange(5, 12)},
    "petrify": {"mana": -4, "enemy_statuses": "petrifying"},
    "agony": {"mana": -4, "damage_dealt": 45},
    "haunt": {"mana": -6, "allies": "wraith wraith"},
    "torment": {"mana": -5, "damage_dealt": 40, "hp": -20},
    "mend_wounds": {"mana": -4, "hp": InRange(4, 8)},
    "smite": {"mana": -3, "damage_dealt": InRange(3, 8)},
    "bless": {"mana": -3, "you": "blessed"},
    "survey": {"enemy_statuses": "marked vulnerable"},
    "skullcracker": {
        "damage_dealt": InRange(3, 9),
        "enemy_statuses": "confused",
        "enemy_position": (12, 5),
    },
    "flying_kick": {"at": (10, 5), "damage_dealt": InRange(2, 8), "enemy_position": (13, 5)},
    "stand_fast": {"you": "on_guard"},
    "rebuke": {"enemy_statuses": "weakened", "enemy_position": (12, 5)},
    "berserk": {"you": "enraged regenerating"},
    "thunderfall": {"at": (10, 5), "enemy_statuses": "slowed", "damage_dealt": InRange(3, 8)},
}
EXPECTED_UNDEAD_IDS = {"animate_dead": "rat_zombie", "raise_spectres": "rat_spectre"}


# The powers of the gods, aimed at an enemy with 30 of its 100 HP.
EXPECTED_POWER_CHANGES = {
    "conscript": {"damage_dealt": -50},
    "war_cry": {"you": "enraged"},
    "dissolve": {"damage_dealt": ANY, "enemy_statuses": "corroded", "terrain": "floor wall water"},
    "bud": {"allies": "slime slime"},
    "pyre": {"fields": "fire"},
    "furnace_heart": {"hp": 50, "fields": "fire"},
    "call_to_account": {"enemy_statuses": "rooted vulnerable", "enemy_position": (9, 5)},
    "hallow": {"hp": 40},
    "send_ravens": {"you": "raven_sight"},
    "gungnir": {"damage_dealt": ANY},
    "sow_discord": {"enemy_statuses": "confused"},
    "slip_away": {"you": "invisible", "allies": "mirror_image mirror_image"},
}


def test_every_spell_is_tested():
    """`tests/builds` covers the abilities of subclasses and talents."""
    sources = (*get_content().subclass.values(), *get_content().talent.values())
    assert set(get_content().spell) == {
        *(key for source in sources for key in (*source.grants, *source.replaces.values())),
        *EXPECTED_CAST_CHANGES,
        *EXPECTED_UNDEAD_IDS,
        *EXPECTED_POWER_CHANGES,
        "tunnel",
        "vampiric_touch",
    }


@pytest.mark.parametrize("spell", EXPECTED_CAST_CHANGES)
def test_casting_spell_causes_expected_changes(spell):
    harness = ActionHarness()
    harness.cast_spell(spell)
    assert harness.get_changes() == EXPECTED_CAST_CHANGES[spell]


@pytest.mark.parametrize("power_id", EXPECTED_POWER_CHANGES)
def test_invoking_power_causes_expected_changes(power_id):
    harness = ActionHarness()
    god = next(god for god in get_content().god.values() if power_id in god.grants)
    harness.world.get_component(harness.enemy, Health).hp = 30
    harness.execute_command(commands.SetGod(god.id))
    harness.execute_command(commands.SetPiety(100))
    harness.record_baseline()
    harness.execute_command(commands.Cast(power_id, target=TARGET_POSITION, confirmed=True))
    assert harness.get_changes() == EXPECTED_POWER_CHANGES[power_id]


@pytest.mark.parametrize("spell", EXPECTED_UNDEAD_IDS)
def test_corpses_rise_as_allies(spell):
    harness = ActionHarness(enemy=None)
    harness.spawn_fixture("corpse", TARGET_POSITION, detail="rat")
    harness.cast_spell(spell)
    assert harness.get_changes() == {
        "mana": ANY,
        "allies": EXPECTED_UNDEAD_IDS[spell],
        "fixtures": "",
    }


def test_raised_undead_attack_enemies():
    harness = ActionHarness(enemy_position=(13, 5))
    harness.spawn_fixture("corpse", ADJACENT_POSITION, detail="yak")
    harness.cast_spell("animate_dead")
    harness.wait_turns(12)
    assert harness.get_hp(harness.enemy) < 100


def test_tunnel_digs_three_cells():
    harness = ActionHarness("####### #@##### #######", enemy=None)
    harness.cast_spell("tunnel", (2, 1))
    assert [harness.get_terrain_id((x, 1)) for x in (2, 4, 5)] == ["rubble", "rubble", "wall"]


def test_vampiric_touch_heals_fraction_of_damage():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.cast_spell("vampiric_touch", ADJACENT_POSITION)
    assert harness.get_changes() == {"mana": -2, "damage_dealt": InRange(2, 7), "hp": InRange(1, 4)}


def test_petrifying_expires_into_petrified():
    harness = ActionHarness()
    harness.cast_spell("petrify")
    harness.wait_turns()
    assert list(harness.get_statuses(harness.enemy)) == ["petrified"]


def test_rebuke_damages_and_frightens_undead():
    harness = ActionHarness(enemy="undead_dummy")
    harness.cast_spell("rebuke")
    assert harness.get_changes() == {
        "damage_dealt": InRange(3, 7),
        "enemy_statuses": "frightened weakened",
        "enemy_position": ANY,
    }


def test_survey_finds_a_door_and_takes_no_time():
    harness = ActionHarness("####### #@...S. #######", enemy=None)
    harness.execute_command(commands.Cast("survey"))
    assert (harness.get_terrain_id((5, 1)), harness.world.run.clock) == ("door", 0)
    assert harness.assert_rejected(commands.Cast("survey")) == "Survey will be ready in 70 turns."


def test_stand_fast_reduces_damage_and_counterattacks():
    harness = ActionHarness(enemy=None, role="knight")
    enemy = harness.spawn_monster("dummy", ADJACENT_POSITION)
    harness.execute_command(commands.Cast("stand_fast"))
    harness.wait_turns(3)
    assert "The dummy hits you (6)." in harness.log_text
    assert harness.get_hp(enemy) < 100


def test_cloak_of_flame_grants_fire_immunity():
    harness = ActionHarness(enemy=None)
    harness.cast_spell("cloak_of_flame")
    harness.use_item("potion_of_liquid_flame")
    harness.wait_turns(2)
    assert list(harness.get_statuses()) == ["flame_cloak"]
    assert harness.get_hp() >= 50
