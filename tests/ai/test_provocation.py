"""Provocation of peaceful monsters."""

import pytest

from game.ai.provocation import PROVOKED_TURNS
from game.content.registry import get_content
from game.ecs.components import Creature
from game.model import commands
from game.model.blueprint import ItemSpawn
from game.model.items import Item
from tests.support.action_harness import (
    ADJACENT_POSITION,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
)
from tests.support.dummy_content import dummy_content  # noqa: F401

ATTACK_COMMAND = commands.Attack(target=ADJACENT_POSITION, confirmed=True)
PEACEFUL_MONSTER_IDS = [
    s.id for s in get_content().monster.values() if s.peaceful and "invulnerable" not in s.flags
]


def get_creature_faction(harness, entity):
    return harness.world.get_component(entity, Creature).faction


@pytest.mark.parametrize("monster_id", PEACEFUL_MONSTER_IDS)
def test_peaceful_monster_retaliates_when_attacked(monster_id):
    harness = ActionHarness(enemy=None)
    harness.spawn_monster(monster_id, ADJACENT_POSITION)
    harness.execute_command(ATTACK_COMMAND)
    while harness.get_hp() >= 50 and harness.world.run.turn < 30:
        harness.wait_turns()
    assert "turns on you" in harness.log_text and harness.get_hp() < 50


@pytest.mark.parametrize("monster_id", PEACEFUL_MONSTER_IDS)
def test_killing_peaceful_monster_gives_no_xp_or_sellable_loot(monster_id):
    harness = ActionHarness(enemy=monster_id, enemy_position=ADJACENT_POSITION)
    harness.equip_item("dagger", level=30)
    while harness.world.is_alive(harness.enemy):
        harness.execute_command(ATTACK_COMMAND)
    assert harness.player.experience == 0 and "level" not in harness.get_changes()
    assert all(item.spec.vital for item in harness.get_items_at(ADJACENT_POSITION))


def test_killing_peaceful_monster_provokes_witnesses():
    harness = ActionHarness(enemy="page", enemy_position=ADJACENT_POSITION)
    witness = harness.spawn_dummy(TARGET_POSITION, "king_arthur")
    harness.set_hp(harness.enemy, 1)
    harness.equip_item("dagger", level=5)
    harness.execute_command(ATTACK_COMMAND)
    assert (
        not harness.world.is_alive(harness.enemy)
        and get_creature_faction(harness, witness) == "hostile"
    )


def test_shop_is_locked_while_provoked_and_each_attack_resets_timer():
    harness = ActionHarness(enemy="shopkeeper", enemy_position=ADJACENT_POSITION)
    harness.spawn_entity(ItemSpawn(Item("mace"), PLAYER_POSITION, price=100))
    harness.player.gold, harness.player.food = 100, 600
    for _ in range(2):
        harness.execute_command(ATTACK_COMMAND)
        harness.wait_turns(PROVOKED_TURNS - 5)
        assert "locked" in harness.assert_rejected(commands.PickUp(confirmed=True))
    harness.wait_turns(5)
    harness.execute_command(commands.PickUp(confirmed=True))
    assert harness.get_inventory_counts() == {"mace": 1}


def test_shop_items_stay_locked_after_shopkeeper_dies():
    harness = ActionHarness(enemy="shopkeeper", enemy_position=ADJACENT_POSITION)
    harness.spawn_entity(ItemSpawn(Item("mace"), PLAYER_POSITION, price=100))
    harness.player.gold = 100
    harness.equip_item("dagger", level=30)
    while harness.world.is_alive(harness.enemy):
        harness.execute_command(ATTACK_COMMAND)
    assert "locked" in harness.assert_rejected(commands.PickUp(confirmed=True))


def test_gas_does_not_damage_or_provoke_shopkeeper():
    harness = ActionHarness(enemy="shopkeeper")
    harness.throw_item("potion_of_toxic_gas", (11, 3))
    harness.wait_turns(8)
    assert (
        "damage_dealt" not in harness.get_changes()
        and get_creature_faction(harness, harness.enemy) == "peaceful"
    )
