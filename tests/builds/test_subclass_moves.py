"""The defining move of each subclass, played through the keys."""

from game.content.registry import get_content
from game.ecs.components import Creature
from game.ecs.world import PLAYER_ID
from tests.support.action_harness import ADJACENT_POSITION, PLAYER_POSITION, TARGET_POSITION
from tests.support.build_harness import BuildHarness
from tests.support.dummy_content import dummy_content  # noqa: F401

USE_ABILITY = "a<enter>"  # the cursor starts on the nearest enemy


def test_every_subclass_has_a_test():
    tested_names = " ".join(globals())
    assert [key for key in get_content().subclass if f"test_{key}_" not in tested_names] == []


def test_trapper_lifts_a_trap_and_sets_it_under_an_enemy():
    harness = BuildHarness("trapper", enemy_position=TARGET_POSITION)
    harness.spawn_fixture("poison_dart_trap", (7, 5), hidden=True)
    assert "Snares 4/4" in harness.send_keys("s")
    assert not harness.get_fixtures_at((7, 5))
    harness.send_keys(USE_ABILITY)
    assert "poisoned" in harness.get_statuses(harness.enemy)
    harness.send_keys("...." + USE_ABILITY)
    assert "rooted" in harness.get_statuses(harness.enemy)
    assert harness.get_resources() == {"snares": 2}


def test_embalmer_commands_the_mummies_of_a_tomb():
    harness = BuildHarness("embalmer", enemy_position=(1, 1))
    harness.spawn_fixture("mummy_trap", PLAYER_POSITION, hidden=True)
    harness.spawn_item("ration", PLAYER_POSITION)
    harness.send_keys("g")
    assert len(harness.get_allies()) == 8
    assert "frightened" not in harness.get_statuses()


def test_firebringer_spends_embers_and_loses_them_in_water():
    harness = BuildHarness("firebringer")
    harness.send_keys(USE_ABILITY)
    assert "burning" in harness.get_statuses(harness.enemy)
    harness.send_keys("l")
    assert harness.get_resources() == {"embers": 4}
    harness.set_terrain((7, 5), "water")
    assert "Embers 0/6" in harness.send_keys("h")


def test_pack_leader_has_a_wolf_and_tames_a_wounded_animal():
    harness = BuildHarness("pack_leader", enemy="yak", enemy_position=TARGET_POSITION)
    assert len(harness.get_allies()) == 1
    harness.set_hp(harness.enemy, 400)
    harness.send_keys(USE_ABILITY)
    assert harness.world.get_component(harness.enemy, Creature).faction == "ally"
    assert len(harness.get_allies()) == 3


def test_dancer_turns_steps_into_a_second_blow_and_vaults():
    harness = BuildHarness("dancer")
    assert "Flow 3/3" in harness.send_keys("khn")
    harness.send_keys("l")
    assert harness.log_text.count("the dummy (") == 2
    assert harness.get_resources() == {"flow": 0}
    harness.send_keys(USE_ABILITY)
    assert harness.world.get_position(PLAYER_ID) == ADJACENT_POSITION
    assert harness.world.get_position(harness.enemy) == PLAYER_POSITION


def test_ascetic_waits_for_chi_and_spends_it_on_a_flurry():
    harness = BuildHarness("ascetic")
    harness.set_resources(0)
    assert "takes 4 chi; you have 0" in harness.send_keys("a")
    harness.send_keys(".." + USE_ABILITY)
    assert harness.log_text.count("the dummy (") == 2
    assert harness.world.get_position(harness.enemy) == TARGET_POSITION


def test_sentinel_keeps_guard_while_stepping():
    harness = BuildHarness("sentinel", enemy_position=(10, 5))
    harness.send_keys("al")
    assert "walled" in harness.get_statuses()
    assert harness.world.get_position(harness.enemy) == TARGET_POSITION


def test_lancer_charges_through_a_line_of_enemies():
    harness = BuildHarness("lancer")
    second_enemy = harness.spawn_dummy(TARGET_POSITION)
    harness.send_keys(USE_ABILITY)
    assert harness.world.get_position(PLAYER_ID) == (12, 5)
    assert harness.get_enemy_damage() > 0 and harness.get_hp(second_enemy) < 100
    initial_cooldown = harness.get_ability_cooldown()
    harness.send_keys("l")
    assert harness.get_ability_cooldown() == initial_cooldown - 5


def test_inquisitor_condemns_with_a_spell_and_collects_with_a_blow():
    harness = BuildHarness("inquisitor")
    harness.send_keys("zA<enter>")
    assert "condemned" in harness.get_statuses(harness.enemy)
    smite_damage = harness.get_enemy_damage()
    harness.send_keys("a")
    assert harness.get_enemy_damage() > smite_damage
    initial_mana = harness.player.mana
    harness.send_keys("l")
    assert harness.player.mana == initial_mana + 2
    assert "condemned" not in harness.get_statuses(harness.enemy)


def test_baptist_floods_the_ground_and_spreads_spells_through_it():
    harness = BuildHarness("baptist", enemy_position=(10, 5))
    harness.send_keys("a")
    assert harness.get_terrain_id((10, 5)) == "water"
    font_damage = harness.get_enemy_damage()
    harness.send_keys("zB")  # mend wounds, which deals no damage of its own
    assert harness.get_enemy_damage() > font_damage


def test_berserker_builds_rage_for_a_rampage_and_loses_it_by_waiting():
    harness = BuildHarness("berserker")
    harness.send_keys("l" * 7)
    assert "frenzied" in harness.get_statuses()
    second_enemy = harness.spawn_dummy((7, 5))
    harness.send_keys("a")
    assert harness.get_hp(second_enemy) < 100
    assert "Rage 0/10" in harness.send_keys(".")


def test_wrecker_drives_an_enemy_back_and_opens_the_wall():
    harness = BuildHarness("wrecker")
    harness.set_terrain((10, 5), "wall")
    harness.send_keys(USE_ABILITY)
    assert harness.get_terrain_id((10, 5)) == "rubble"
    assert "slams into the wall" in harness.log_text


def test_stormrider_lands_as_lightning_that_follows_water():
    harness = BuildHarness("stormrider", enemy_position=TARGET_POSITION)
    for x in range(10, 15):
        harness.set_terrain((x, 5), "water")
    distant_enemy = harness.spawn_dummy((14, 5))
    harness.send_keys(USE_ABILITY)
    assert harness.get_hp(distant_enemy) < 100
    assert harness.get_resources() == {"static": 5 - 4}


def test_rimeborn_freezes_a_chilled_enemy_on_the_third_blow():
    harness = BuildHarness("rimeborn")
    harness.send_keys(USE_ABILITY + "ll")
    assert set(harness.get_statuses(harness.enemy)) == {"chilled"}
    harness.send_keys("l")
    assert "frozen" in harness.get_statuses(harness.enemy)
