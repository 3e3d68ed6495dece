"""Curses and elixirs."""

from random import Random

import pytest

from game.content.registry import get_content
from game.content.schemas.base import ItemRoll
from game.descriptions.reference import list_offered_items
from game.ecs.components import AI
from game.ecs.world import PLAYER_ID
from game.model.item_generation import generate_item
from game.rules.stats import get_stats
from tests.support.action_harness import (
    ADJACENT_POSITION,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
    InRange,
    collect_side_effects,
    get_item_ids_by_class,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.keyboard_harness import KeyboardHarness
from tests.support.map_fixture import EAST

WATER_MAP = "###### #@~~.# ######"
EXPECTED_ELIXIR_CHANGES = {
    "renewal": {"hp": 50, "you": "regenerating"},
    "might": {"strength": 1, "max_hp": 6, "hp": 6},
    "flight": {"you": "levitating"},
    "shadows": {"you": "unseen"},
    "quicksilver": {"you": "quickened"},
    "clairvoyance": {"you": "mind_vision"},
    "dragonfire": {
        "you": "flame_cloak",
        "damage_dealt": InRange(7, 16),
        "enemy_statuses": "burning",
        "fields": "fire",
    },
    "winter": {"enemy_statuses": "frozen"},
    "plague": {"you": "purified", "fields": "toxic_gas", "damage_dealt": InRange(1, 2)},
    "stillness": {"enemy_statuses": "paralysed"},
    "sanctity": {"you": "purified"},
    "mastery": {"level": 2, "hp": 10, "max_hp": 10, "max_mana": 1},
    "sorcery": {"max_mana": 2, "mana": 2, "you": "recharging"},
}


def create_cursed_harness(item_id, brand, *arguments, **options):
    item_options = {"brand": brand, "cursed": True}
    return KeyboardHarness(item_id, *arguments, item_options=item_options, **options)


def test_evident_curse_is_named_and_confirmed_before_it_is_worn():
    harness = KeyboardHarness("robe", enemy=None)
    harness.give_item("dirk", brand="thunderous", cursed=True)
    assert "a cursed thunderous dirk" in harness.send_keys("w")
    assert "will not come off. Go on?" in harness.send_keys("b")
    assert harness.inventory.equipped == ["a"]
    harness.send_keys("y")
    assert harness.inventory.equipped == ["a", "b"]


def test_curse_of_an_unidentified_ring_is_described():
    harness = KeyboardHarness("robe", enemy=None)
    harness.give_item("ring_of_haste", brand="blinkered", cursed=True)
    screen_text = harness.send_keys("ib")
    assert "senses every creature" in screen_text.lower()
    assert "haste" not in screen_text


def test_cursed_ring_with_a_brand_keeps_its_bonus():
    harness = create_cursed_harness("ring_of_haste", "blinkered")
    assert get_stats(harness.world, PLAYER_ID).move_ticks == 83


def test_thunderous_hit_wakes_a_distant_monster():
    harness = create_cursed_harness("sai", "thunderous", enemy_position=ADJACENT_POSITION)
    sleeper = harness.spawn_monster("dummy", (1, 1), asleep=True)
    harness.send_keys("l")
    assert harness.world.get_component(sleeper, AI).state != "asleep"


def test_smouldering_weapon_burns_its_wielder_except_in_water():
    harness = create_cursed_harness("sai", "smouldering", enemy_position=ADJACENT_POSITION)
    assert "you_burning" in collect_side_effects(harness, lambda: harness.move_player(EAST))
    harness = create_cursed_harness("sai", "smouldering", WATER_MAP, enemy_position=(4, 1))
    harness.send_keys("ll" + "l" * 6)
    assert "You catch fire" not in harness.log_text


def test_binding_weapon_prevents_one_step_after_a_hit():
    harness = create_cursed_harness("dirk", "binding", enemy_position=ADJACENT_POSITION)
    harness.send_keys("lh")
    assert harness.position == PLAYER_POSITION
    harness.send_keys("h")
    assert harness.position == (7, 5)


def test_leaden_armour_slows_in_water():
    harness = create_cursed_harness("robe", "leaden", WATER_MAP, enemy=None)
    harness.send_keys("l")
    assert "slowed" in harness.get_statuses()


def test_parasitic_armour_heals_by_kills_and_not_by_time():
    harness = create_cursed_harness("robe", "parasitic", enemy_position=ADJACENT_POSITION)
    harness.wait_turns(20)
    harness.set_hp(harness.enemy, 1)
    harness.send_keys("l")
    assert harness.get_hp() == 65


def test_skittish_armour_moves_its_wearer_when_struck():
    harness = create_cursed_harness("robe", "skittish", enemy_position=ADJACENT_POSITION)
    collect_side_effects(harness, harness.receive_enemy_hit)
    assert "You blink" in harness.log_text


def test_blinkered_ring_trades_sight_for_telepathy():
    harness = create_cursed_harness("ring_of_haste", "blinkered", enemy_position=(14, 5))
    assert "dummy" in harness.send_keys(".")
    assert (harness.world.floor.visible[11, 5], harness.world.floor.visible[12, 5]) == (True, False)


def test_leeching_ring_causes_bleeding_on_a_zap():
    harness = create_cursed_harness("ring_of_haste", "leeching")
    harness.use_item("wand_of_frost", target=TARGET_POSITION)
    assert "bleeding" in harness.get_statuses()


@pytest.mark.parametrize("name", EXPECTED_ELIXIR_CHANGES)
def test_elixir_causes_expected_changes(name):
    harness = ActionHarness()
    harness.use_item(f"elixir_of_{name}", target=TARGET_POSITION)
    assert harness.get_changes() == EXPECTED_ELIXIR_CHANGES[name]


def test_elixir_of_dissolution_opens_a_wall():
    harness = ActionHarness("######### #@...#..# #########", enemy=None)
    harness.throw_item("elixir_of_dissolution", (5, 1))
    assert harness.get_terrain_id((5, 1)) == "rubble"


def test_each_potion_has_an_elixir_that_is_never_random_loot():
    offers = get_content().fixture["alchemy_pot"].offers
    elixir_by_potion = {
        offer.costs[0].item: item.id
        for offer in offers
        for item in list_offered_items(offer)
        if item.spec.item_class == "elixir"
    }
    assert set(elixir_by_potion) == get_item_ids_by_class("potion")
    assert set(elixir_by_potion.values()) == get_item_ids_by_class("elixir")
    rng = Random(1)
    assert all(generate_item(rng, ItemRoll(), 9).spec.item_class != "elixir" for _ in range(500))


@pytest.mark.parametrize("is_identified", [True, False])
def test_pot_distils_only_an_identified_potion(is_identified):
    harness = KeyboardHarness("robe", enemy=None)
    harness.spawn_fixture("alchemy_pot", PLAYER_POSITION)
    harness.give_item("potion_of_healing")
    harness.give_item("energy_crystal", count=6)
    harness.world.run.identified += ["potion_of_healing"] * is_identified
    harness.send_keys("gu")
    assert ("elixir_of_renewal" in harness.get_inventory_counts()) == is_identified
