"""Letters and default targets do not shift."""

from random import Random

import pytest

from game.content.registry import get_content, get_item_class
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model import commands
from game.model.items import Item
from game.rules.inventory import add_to_inventory, remove_from_inventory
from game.rules.spell_letters import get_spell_letters
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver

ITEM_IDS = [s.id for s in get_content().item.values() if not get_item_class(s.id).currency]


@pytest.mark.parametrize("item_count", [26, 51])
def test_spell_keeps_its_letter_when_the_inventory_fills(item_count):
    arena = MapFixture(role="priest")
    for _ in range(item_count):
        arena.give_item("wand_of_frost")
    arena.give_item("honeypot")
    assert "Aim smite where?" in UiDriver(arena.game).read_unwrapped_text("zA")


def test_spell_letters_survive_any_gain_or_loss_of_spells_and_items():
    arena, rng, expected_letters = MapFixture(role="priest"), Random("letters"), {}
    spell_ids = list(get_content().spell)
    for spell_id in rng.sample(spell_ids, len(spell_ids)):
        arena.player.spells = [*arena.player.spells[-2:], spell_id]
        arena.give_item(rng.choice(ITEM_IDS))
        arena.execute_command(commands.Wait())
        letters = get_spell_letters(arena.world)
        current_letters = [letters[s] for s in dict.fromkeys(arena.player.spells)]
        assert all(current_letters) and len(set(current_letters)) == len(current_letters)
        assert all(letters[s] == k for s, k in expected_letters.items() if s in arena.player.spells)
        expected_letters = letters


def test_every_missile_gets_its_letter_back():
    for item_id in [item_id for item_id in ITEM_IDS if get_item_class(item_id).missile]:
        arena = MapFixture()
        letter = arena.give_item(item_id)
        missile = remove_from_inventory(arena.world, letter)
        assert arena.give_item("potion_of_haste") != letter
        assert add_to_inventory(arena.inventory, missile) == letter


def test_player_reassigns_items_and_spells_and_a_restore_keeps_them():
    arena = MapFixture(role="priest", bare=False)
    weapon, armour = arena.inventory.items["a"], arena.inventory.items["b"]
    UiDriver(arena.game).send_keys("#ab#AS")
    assert (arena.inventory.items["b"], arena.inventory.items["a"]) == (weapon, armour)
    assert arena.world.run.turn == 0
    driver = UiDriver(restore_snapshot(create_snapshot(arena.game), {}))
    assert "Aim smite where?" in driver.read_unwrapped_text("zS")
    assert "must be a-z or A-Z, not '7'" in driver.read_unwrapped_text("<esc>#a7")


def test_transmuted_item_joins_a_matching_stack():
    arena = MapFixture()
    scroll_letter = arena.give_item("scroll_of_transmutation")
    potion_ids = [item_id for item_id in ITEM_IDS if Item(item_id).spec.item_class == "potion"]
    letters = [arena.give_item(item_id) for item_id in potion_ids]
    arena.execute_command(commands.Use(scroll_letter, choice=letters[-1]))
    item_ids = [item.id for item in arena.inventory.items.values()]
    assert len(item_ids) == len(set(item_ids)) == len(potion_ids) - 1


def test_default_target_is_the_hunter_and_not_a_nearer_sleeper():
    arena = CombatFixture()
    arena.give_item("dart")
    arena.spawn_monster("rat", (7, 5), asleep=True)
    arena.spawn_hunting_monster("ogre", (13, 5))
    driver = UiDriver(arena.game)
    driver.send_keys("ta")
    assert driver.app.top.position == (13, 5)
    driver.send_keys("<esc><tab>")
    assert arena.world.get_position(PLAYER_ID)[0] == 9


def test_throw_menu_preselects_no_equipment_or_unknown_item():
    arena = MapFixture()
    for item_id in ("plate_armour", "long_sword", "potion_of_strength"):
        arena.give_item(item_id)
    driver = UiDriver(arena.game)
    assert "Throw what?" in driver.read_unwrapped_text("t<enter>")
    assert "Throw the long sword where?" in driver.read_unwrapped_text("<down><enter>")
