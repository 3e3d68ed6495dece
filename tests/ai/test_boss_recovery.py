"""No boss can be worn down for free by resting, hovering, reach or stairs."""

import pytest

from game.content.registry import get_content
from game.ecs.components import Creature, Health
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model import commands
from game.rules.damage import is_damage_immune
from game.rules.stats import get_health_percent, get_stats
from game.rules.status_effects import apply_status
from game.systems.boss_recovery import WITHDRAWAL_TURNS
from tests.support.combat_fixture import CombatFixture

BOSSES = [spec for spec in get_content().monster.values() if spec.boss and not spec.peaceful]
for_each_boss = pytest.mark.parametrize("spec", BOSSES, ids=lambda spec: spec.id)
LAVA_MAP = """
    #########
    #===....#
    #===....#
    #@==....#
    #########
"""


@for_each_boss
def test_boss_heals_fully_before_a_resting_player_does(spec):
    fight = CombatFixture("#########\n#@#.....#\n###.....#\n#########")
    boss = fight.spawn_hunting_monster(spec.id, (5, 1))
    fight.world.get_component(boss, Health).hp = spec.hp // 2
    fight.wait_turns(40)  # the player regains 20% in this time
    assert get_health_percent(fight.world, boss) == 100


@for_each_boss
def test_boss_answers_or_is_immune_to_a_hovering_player_with_reach(spec):
    fight = CombatFixture(LAVA_MAP.replace("@", "="), depth=spec.level)
    world = fight.world
    apply_status(world, PLAYER_ID, "levitating", 200)
    fight.inventory.equipped.append(fight.give_item("spear", level=20))
    boss = fight.spawn_hunting_monster(spec.id, (5, 2))
    world.set_position(boss, (4, 2))
    world.set_position(PLAYER_ID, (2, 2))
    fight.damage_to_percent(boss, 90)
    fight.wait_turns(WITHDRAWAL_TURNS - 1)
    for _ in range(8):
        if world.is_alive(boss):
            fight.game.step(commands.Attack(target=world.get_position(boss), confirmed=True))
            fight.wait_turns()
    if {"flying", "pinned"}.isdisjoint(spec.flags):
        assert is_damage_immune(world, boss)
        assert get_health_percent(world, boss) == 100
    else:
        assert fight.damage_taken


def test_withdrawal_ends_when_the_player_can_be_reached():
    fight = CombatFixture(LAVA_MAP)
    boss = fight.spawn_hunting_monster("lord_surtur", (4, 2))
    fight.damage_to_percent(boss, 80)
    fight.wait_turns(2)
    assert is_damage_immune(fight.world, boss)
    fight.world.set_position(PLAYER_ID, (7, 1))
    fight.wait_turns()
    assert not is_damage_immune(fight.world, boss)


def test_boss_that_is_under_attack_does_not_recover():
    fight = CombatFixture()
    boss = fight.spawn_hunting_monster("lord_surtur", (9, 5))
    for hp_percent in range(99, 54, -1):
        fight.damage_to_percent(boss, hp_percent)
        assert not get_stats(fight.world, boss).bonuses["regeneration"]


def test_every_boss_heals_while_the_player_is_on_another_floor():
    game = Game.start_run("stairs", "knight")
    world = game.world
    world.run.god_mode = True
    for spec in BOSSES:
        assert game.step(commands.SpawnEntity("monster", spec.id)).ok
    for entity, creature in world.query(Creature):
        if creature.boss:
            world.get_component(entity, Health).hp //= 2
    game.step(commands.Goto("D:2"))
    world.run.clock += 40 * TICKS_PER_TURN
    world.run.next_turn_tick += 40 * TICKS_PER_TURN
    game.step(commands.Goto("D:1"))
    percents = [get_health_percent(world, e) for e, c in world.query(Creature) if c.boss]
    assert percents == [100] * len(BOSSES)
