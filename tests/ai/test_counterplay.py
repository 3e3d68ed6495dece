"""Abilities whose answer is not a sidestep, and the mechanics of the main-branch bosses."""

import pytest

from game.autoplay.actions import fight_nearest_threat
from game.autoplay.runner import AutoActionRunner
from game.content.registry import get_content, get_monster_spec
from game.content.schemas.effects import Summon, iter_nested_effects
from game.ecs.components import Health, StatusEffects
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.damage import is_damage_immune
from game.rules.status_effects import apply_status
from tests.support.autoplay_driver import run_auto_action
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import DEFAULT_MAP, EAST, NORTH

PILLAR_MAP = """
    ###########
    #.........#
    #..#......#
    #..#......#
    #.........#
    ###########
"""
TRACKING_ABILITIES = [
    pytest.param(spec, ability, id=f"{spec.id}-{ability.name}")
    for spec in get_content().monster.values()
    for ability in spec.abilities
    if ability.tracks
]


def start_windup(spec, ability):
    """Return a fight in which only `ability` is off cooldown, and the monster winding it up."""
    map_text = PILLAR_MAP if "on:water" in ability.unless else PILLAR_MAP.replace(".", "~")
    fight = CombatFixture(map_text, depth=spec.level)
    fight.world.set_position(PLAYER_ID, (4, 1))
    monster = fight.spawn_hunting_monster(spec.id, (4 + min(ability.range, 3), 1))
    cooldowns = fight.world.get_component(monster, StatusEffects).cooldowns
    cooldowns.update({other.name: 10**9 for other in spec.abilities if other is not ability})
    fight.get_ai_state(monster).phase = min(ability.phases, default=0)
    fight.world.get_component(monster, Health).hp = int(spec.hp * ability.below / 100)
    fight.wait_until(lambda: fight.get_ai_state(monster).windup)
    return fight, monster


def get_fight_key_refusal(fight):
    runner = AutoActionRunner(fight.game)
    run_auto_action(runner, fight_nearest_threat(runner), fight.game.step)
    return runner.stop_message


def is_ability_logged(fight, ability):
    return ability.says in fight.log_text


@pytest.mark.parametrize(("spec", "ability"), TRACKING_ABILITIES)
@pytest.mark.parametrize("is_hidden", [False, True])
def test_tracking_ability_follows_a_sidestep_but_not_into_cover(spec, ability, is_hidden):
    fight, _ = start_windup(spec, ability)
    fight.world.set_position(PLAYER_ID, (2, 3) if is_hidden else (4, 2))
    fight.wait_turns(ability.windup)
    assert is_ability_logged(fight, ability) != is_hidden


@pytest.mark.parametrize(("hp_percent", "is_interrupted"), [(80, False), (55, True)])
def test_enough_damage_interrupts_a_windup(hp_percent, is_interrupted):
    spec = get_monster_spec("yog_dzewa")
    fight, boss = start_windup(spec, spec.abilities[0])
    fight.damage_to_percent(boss, hp_percent)
    assert ("breaks off the attack" in fight.log_text) == is_interrupted


def test_yog_dzewa_is_not_shielded_by_its_fists():
    fight = CombatFixture()
    boss = fight.spawn_hunting_monster("yog_dzewa", (10, 5))
    fight.damage_to_percent(boss, 70)
    assert fight.find_monsters("burning_fist")
    assert not is_damage_immune(fight.world, boss)


@pytest.mark.parametrize("is_attacked", [False, True])
def test_parrying_tengu_deals_damage_only_when_struck(is_attacked):
    fight = CombatFixture()
    fight.get_ai_state(fight.spawn_hunting_monster("tengu", (9, 5))).sees_player = True
    fight.player.strength = 30
    apply_status(fight.world, fight.find_monsters("tengu")[0], "parrying", 30)
    for _ in range(20):
        fight.execute_command(commands.Move(EAST) if is_attacked else commands.Wait())
    assert bool(fight.damage_taken) == is_attacked


def test_charge_from_a_pylon_shorts_dm_300():
    fight = CombatFixture()
    boss = fight.spawn_hunting_monster("dm_300", (9, 5))
    fight.damage_to_percent(fight.spawn_monster("power_pylon", (2, 2)), 0)
    apply_status(fight.world, boss, "petrified", 9)  # so that the attack cannot miss
    assert "charged" in fight.get_statuses()
    fight.execute_command(commands.Move(EAST))
    assert "shorted" in fight.get_statuses(boss)
    assert "charged" not in fight.get_statuses()


def test_water_shorts_dm_300():
    fight = CombatFixture(DEFAULT_MAP)
    boss = fight.spawn_hunting_monster("dm_300", (9, 5))
    fight.world.floor.terrain[9, 5] = get_terrain_table().code_by_id["water"]
    fight.wait_turns()
    assert "shorted" in fight.get_statuses(boss)


def test_transfixed_player_takes_damage_only_by_moving():
    fight = CombatFixture()
    apply_status(fight.world, PLAYER_ID, "transfixed", 5)
    fight.wait_turns()
    assert not fight.damage_taken
    fight.move_player(NORTH)
    assert fight.damage_taken


def test_at_most_a_third_of_bosses_summon_at_a_phase_change():
    bosses = [spec for spec in get_content().monster.values() if spec.boss and not spec.peaceful]
    summoner_ids = [
        spec.id
        for spec in bosses
        if any(isinstance(e, Summon) for p in spec.phases for e in iter_nested_effects(p.effects))
    ]
    assert 3 * len(summoner_ids) <= len(bosses), summoner_ids


def test_fight_key_refuses_a_parrying_enemy():
    fight = CombatFixture()
    apply_status(fight.world, fight.spawn_hunting_monster("tengu", (9, 5)), "parrying", 3)
    assert "return the blow" in get_fight_key_refusal(fight)


def test_fight_key_does_not_advise_a_sidestep_from_a_tracking_ability():
    spec = get_monster_spec("gnoll_slinger")
    fight, _ = start_windup(spec, spec.abilities[0])
    assert "following you" in get_fight_key_refusal(fight)
