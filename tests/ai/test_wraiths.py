"""Containers that summon wraiths are visible as such, and the careful bot respects that."""

import pytest

from game.bot.bot import Bot
from game.bot.strategies import STRATEGIES
from game.ecs.components import Fixture
from game.ecs.world import PLAYER_ID
from game.model.blueprint import FixtureSpawn
from game.model.items import Item
from game.rules.combat import compute_hit_probability
from game.rules.entity_factory import spawn_entity
from game.rules.fov import update_player_perception
from game.rules.stats import get_stats
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


def create_container(fixture_id, is_cursed, position=(9, 5)):
    """Return a game with a level 1 player, and the container east of the player."""
    game = MapFixture()
    spawn = FixtureSpawn(fixture_id, position, contents=(Item("dagger", cursed=is_cursed),))
    entity = spawn_entity(game.world, spawn)
    update_player_perception(game.world)
    return game, entity


@pytest.mark.parametrize("is_cursed", [False, True])
def test_remains_are_frosted_exactly_when_opening_them_summons_a_wraith(is_cursed):
    game, _ = create_container("skeletal_remains", is_cursed)
    driver = UiDriver(game.game)
    assert ("frosted" in driver.read_unwrapped_text("l")) == is_cursed
    assert ("wraith appears" in driver.read_unwrapped_text("g")) == is_cursed


def test_new_player_hits_a_first_floor_wraith_at_least_one_time_in_four():
    game, _ = create_container("skeletal_remains", is_cursed=True)
    UiDriver(game.game).send_keys("lg")
    (wraith,) = (e for e in game.world.creature_by_position.values() if e != PLAYER_ID)
    accuracy = get_stats(game.world, PLAYER_ID).accuracy
    assert compute_hit_probability(accuracy, get_stats(game.world, wraith).evasion) >= 0.25


@pytest.mark.parametrize(
    ("fixture_id", "is_cursed", "is_opened"),
    [("skeletal_remains", False, True), ("skeletal_remains", True, False), ("tomb", False, False)],
)
def test_new_careful_bot_opens_only_a_harmless_container(fixture_id, is_cursed, is_opened):
    game, entity = create_container(fixture_id, is_cursed)
    bot = Bot(game.world, game.game.step, STRATEGIES["careful"])
    for _ in range(20):
        bot.take_turn()
    assert game.world.has_component(entity, Fixture) != is_opened
