"""The careful bot's purchases, on a small map."""

from game.model.blueprint import ItemSpawn
from game.model.commands import PickUp, SetGod
from game.model.items import Item
from game.rules.fov import update_player_perception
from tests.bot.test_tactics import run_bot
from tests.support.map_fixture import MapFixture

SHOP_MAP = """
    #######
    #@....#
    #.....#
    #.....#
    #######
"""


def create_shop(gold, price_by_item_id):
    arena = MapFixture(SHOP_MAP, role="knight")
    arena.player.gold = gold
    arena.spawn_monster("shopkeeper", (3, 3))
    for x, (item_id, price) in enumerate(price_by_item_id.items(), start=2):
        arena.world.run.identified.append(item_id)
        arena.spawn_entity(ItemSpawn(Item(item_id), (x, 1), price))
    update_player_perception(arena.world)
    return arena


def test_bot_buys_healing_before_a_nearer_consumable():
    arena = create_shop(100, {"bomb": 60, "potion_of_healing": 90})
    run_bot(arena, 15)
    assert arena.player.gold == 10


def test_bot_spends_remaining_gold_on_consumables_but_not_on_worse_equipment():
    arena = create_shop(190, {"cloth_armour": 30, "bomb": 60, "potion_of_healing": 90})
    arena.inventory.equipped.append(arena.give_item("leather_armour"))
    run_bot(arena, 15)
    assert arena.player.gold == 40


def test_bot_pays_to_have_an_item_identified():
    arena = create_shop(170, {})
    arena.give_item("potion_of_acid")
    run_bot(arena, 10)
    assert "potion_of_acid" in arena.world.run.identified
    assert arena.player.gold == 20


def test_bot_ignores_wares_if_its_god_forbids_buying():
    arena = create_shop(100, {"potion_of_healing": 90})
    arena.execute_command(SetGod("loki"))
    assert not any(isinstance(command, PickUp) for command in run_bot(arena, 10))
