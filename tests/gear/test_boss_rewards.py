"""Reliquaries and their trophies."""

import pytest

from game.bot.bot import Bot
from game.bot.strategies import STRATEGIES
from game.content.registry import get_content
from game.descriptions.reference import list_offered_items
from game.ecs.components import Creature, Fixture, Inventory
from game.ecs.events import RoomEntered
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model import commands
from game.systems.base import dispatch_pending_events
from tests.support.action_harness import ADJACENT_POSITION, get_item_ids_by_class
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.keyboard_harness import KeyboardHarness
from tests.support.ui_driver import UiDriver

POOL_MAP = "####### #@~~~~# #######"


def kill_boss(floor_id):
    """Return a game in which everything on `floor_id` is dead, and its reliquaries."""
    game = Game.start_run("rewards", "knight", scored=False)
    for command in (commands.ToggleGod(), commands.Goto(floor_id), commands.KillAll()):
        assert game.step(command).ok
    specs = get_content().fixture
    return game, [entity for entity, f in game.world.query(Fixture) if specs[f.id].appears_on]


def get_trophy_ids(game):
    items = game.world.get_component(PLAYER_ID, Inventory).items.values()
    return [item.id for item in items if item.spec.item_class == "trophy"]


@pytest.mark.parametrize("depth", [5, 10, 15, 20, 25])
def test_boss_offers_three_named_trophies_and_gives_one(depth):
    game, (reliquary,) = kill_boss(f"D:{depth}")
    spec = get_content().fixture[game.world.get_component(reliquary, Fixture).id]
    items = [item for offer in spec.offers for item in list_offered_items(offer)]
    game.step(commands.TeleportTo(game.world.get_position(reliquary)))
    driver = UiDriver(game)
    screen_text = driver.read_unwrapped_text("<esc>g")
    assert [item.spec.name in screen_text for item in items] == [True] * 3
    driver.send_keys("bgc")
    assert get_trophy_ids(game) == [items[1].id]


def test_each_trophy_has_exactly_one_offer():
    offers = [offer for spec in get_content().fixture.values() for offer in spec.offers]
    items = [item for offer in offers for item in list_offered_items(offer)]
    offered_ids = [item.id for item in items if item.spec.item_class == "trophy"]
    assert sorted(offered_ids) == sorted(get_item_ids_by_class("trophy"))


def test_careful_bot_claims_and_wears_a_trophy():
    game, _ = kill_boss("D:5")
    bot = Bot(game.world, game.step, STRATEGIES["careful"])
    for _ in range(20):
        bot.take_turn()
    inventory = game.world.get_component(PLAYER_ID, Inventory)
    assert get_trophy_ids(game)[0] in [inventory.items[letter].id for letter in inventory.equipped]


@pytest.mark.parametrize(
    ("item_id", "keys", "key", "expected_value"),
    [
        ("clinging_gland", ".", "enemy_statuses", "rooted"),
        ("swelling_gland", ".l", "enemy_statuses", "corroded oozed"),
        ("smoke_pouch", "s", "fields", "smoke"),
        ("exhaust_valve", "a", "fields", "toxic_gas"),
        ("hollow_crown", "a", "allies", "skeleton skeleton"),
        ("burning_knuckle", "l", "enemy_statuses", "burning"),
        ("lidless_eye", "za<enter>", "enemy_statuses", "gone"),
    ],
)
def test_trophy_changes_state_through_keys(item_id, keys, key, expected_value):
    harness = KeyboardHarness(item_id, enemy_position=ADJACENT_POSITION)
    harness.set_hp(harness.enemy, 30)
    harness.send_keys(keys)
    assert harness.get_discrete_state()[key] == expected_value


def test_rod_of_fealty_converts_a_wounded_enemy():
    harness = KeyboardHarness("rod_of_fealty")
    harness.set_hp(harness.enemy, 50)
    harness.send_keys("za<enter>")
    assert harness.world.get_component(harness.enemy, Creature).faction == "ally"


def test_heart_of_tar_heals_in_water():
    harness = KeyboardHarness("heart_of_tar", POOL_MAP, enemy=None)
    harness.send_keys("l....")
    assert harness.get_hp() >= 60


def test_pylon_coil_shocks_a_pool_only_from_inside_it():
    harness = KeyboardHarness("pylon_coil", POOL_MAP, enemy_position=(5, 1))
    harness.send_keys(".l")
    assert harness.get_hp(harness.enemy) == 100
    harness.send_keys(".")
    assert 86 <= harness.get_hp(harness.enemy) <= 94


def test_drill_bit_digs_a_wall():
    harness = KeyboardHarness("drill_bit", "##### #@#.# #####", enemy=None)
    harness.send_keys("l")
    assert harness.get_terrain_id((2, 1)) == "rubble"


@pytest.mark.parametrize(
    ("item_id", "target", "expected_status"),
    [("throwing_sash", (11, 5), "vulnerable"), ("trip_cord", (11, 4), "staggered")],
)
def test_trophy_applies_a_status_after_a_throw(item_id, target, expected_status):
    harness = KeyboardHarness(item_id)
    harness.spawn_fixture("bear_trap", (11, 4))
    harness.throw_item("rock", target)
    assert expected_status in harness.get_statuses(harness.enemy)


@pytest.mark.parametrize(("room_kind", "is_invisible"), [("monster", True), ("standard", False)])
def test_signet_hides_the_player_by_room_kind(room_kind, is_invisible):
    harness = KeyboardHarness("privy_signet")
    harness.world.emit_event(RoomEntered("orc_barracks", room_kind))
    dispatch_pending_events(harness.world)
    assert ("invisible" in harness.get_statuses()) == is_invisible


def test_brood_sac_summons_on_a_kill():
    harness = KeyboardHarness("brood_sac", enemy_position=ADJACENT_POSITION)
    harness.set_hp(harness.enemy, 1)
    harness.send_keys("l")
    assert harness.get_changes()["allies"] == "wraith"
