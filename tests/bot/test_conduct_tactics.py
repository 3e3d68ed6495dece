"""When the bot keeps its god's conduct, and when it violates it to survive."""

import pytest

from game.bot.bot import Bot
from game.bot.inventory_view import InventoryView
from game.bot.observation import Observation
from game.bot.religion_tactics import HEALING_PIETY_RESERVE, is_piety_reserved
from game.bot.strategies import STRATEGIES, Strategy
from game.bot.survival_tactics import retreat_upstairs
from game.content.registry import get_content
from game.ecs.components import Health
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.blueprint import MonsterSpawn
from game.model.commands import Cast, Goto, SetGod, Wait
from game.rules.entity_factory import spawn_entity
from game.rules.resources import set_resource
from tests.support.map_fixture import MapFixture


def create_worshipper(god_id, piety):
    arena = MapFixture()
    arena.execute_command(SetGod(god_id))
    set_resource(arena.world, "piety", piety)
    return arena


@pytest.mark.parametrize(("hp", "should_drink"), [(20, False), (2, True)])
def test_bot_drinks_a_forbidden_potion_only_if_the_next_turn_could_be_fatal(hp, should_drink):
    arena = create_worshipper("moloch", piety=0)
    letter = arena.give_item("potion_of_healing")
    arena.world.run.identified.append("potion_of_healing")
    x, y = arena.world.get_position(PLAYER_ID)
    arena.spawn_monster("gnoll_scout", (x + 1, y))
    arena.world.get_component(PLAYER_ID, Health).hp = hp
    Bot(arena.world, arena.game.step, STRATEGIES["careful"]).take_turn()
    assert (letter not in arena.inventory.items) == should_drink


@pytest.mark.parametrize(("surplus", "is_reserved"), [(0, False), (-1, True)])
def test_bot_keeps_piety_for_several_heals(surplus, is_reserved):
    cost = get_content().spell["pyre"].cost["piety"]
    world = create_worshipper("moloch", HEALING_PIETY_RESERVE + cost + surplus).world
    assert is_piety_reserved(Observation(world, InventoryView(world)), Cast("pyre")) == is_reserved


def test_bot_flees_by_stairs_that_its_god_forbids():
    game = Game.start_run("1", "knight")
    for command in (Goto("D:2"), SetGod("beogh")):
        game.step(command)
    world = game.world
    position = next(
        position
        for position in world.floor.list_neighbours(world.get_position(PLAYER_ID))
        if world.floor.get_terrain(position).plain
    )
    spawn_entity(world, MonsterSpawn("gnoll_scout", position, asleep=False))
    game.step(Wait())
    world.get_component(PLAYER_ID, Health).hp = 5  # survives one more stab
    Bot(world, game.step, Strategy("idle", (retreat_upstairs,))).take_turn()
    assert world.floor.floor_id == "D:1"
