"""Input that takes no turn reveals nothing that the player does not know."""

import pytest

from game.content.registry import get_content
from game.ecs.world import PLAYER_ID
from game.effects.context import EffectContext
from game.effects.dispatch import apply_power
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.rooms.placement import compute_shop_price
from game.model import commands
from game.model.items import Item
from game.rules.combat import get_attacker_name
from game.rules.fov import update_fov
from game.rules.item_stats import get_item_slot
from game.rules.status_effects import apply_status
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import EAST, MapFixture
from tests.support.ui_driver import UiDriver

DISGUISED_CLASSES = [spec.id for spec in get_content().item_class.values() if spec.looks]
# Inventory, details, throwing, selling, paying an altar, and the target menu of an upgrade.
FREE_KEY_SEQUENCES = ["i", "ia", "q", "r", "w", "z", "t", "tah", "la", "laa", "ga", "rb", "\\"]


def list_item_ids(item_class):
    return [spec.id for spec in get_content().item.values() if spec.item_class == item_class]


def record_screens(item_id, baseline_id):
    """Return the screens of `FREE_KEY_SEQUENCES` while `item_id` looks like `baseline_id`."""
    arena = MapFixture("##### #.@.# #####")
    looks = arena.world.run.appearances
    looks[item_id], looks[baseline_id] = looks[baseline_id], looks[item_id]
    arena.world.run.identified[:] = []
    arena.give_item(item_id, known=not get_item_slot(Item(item_id)))
    arena.give_item("runestone_of_enchantment")
    arena.spawn_monster("shopkeeper", (3, 1))
    arena.spawn_fixture("alchemy_pot", (2, 1))
    driver, screens = UiDriver(arena.game), []
    for keys in FREE_KEY_SEQUENCES:
        screens.append(driver.read_screen_text(keys))
        while not driver.is_on_game_screen:
            driver.app.top.on_cancel()
    assert (arena.world.run.turn, arena.world.run.identified) == (0, [])
    return screens


@pytest.mark.parametrize("item_class", DISGUISED_CLASSES)
def test_unidentified_items_of_a_class_give_the_same_screens(item_class):
    baseline_id, *other_ids = list_item_ids(item_class)
    expected_screens = record_screens(baseline_id, baseline_id)
    for item_id in other_ids:
        assert record_screens(item_id, baseline_id) == expected_screens, item_id


@pytest.mark.parametrize("item_class", DISGUISED_CLASSES)
def test_shop_price_does_not_identify_an_item(item_class):
    assert len({compute_shop_price(Item(item_id), 6) for item_id in list_item_ids(item_class)}) == 1


@pytest.mark.parametrize("has_other_items", [False, True])
def test_no_consumable_is_identified_and_kept(has_other_items):
    for item_id in [*list_item_ids("scroll"), *list_item_ids("potion")]:
        arena = CombatFixture(role="knight", bare=not has_other_items)
        arena.world.run.identified[:] = []
        letter = arena.give_item(item_id)
        count = arena.inventory.items[letter].count
        if not arena.game.step(commands.Use(letter)).ok:
            arena.execute_command(commands.Wait())
        remaining = sum(i.count for i in arena.inventory.items.values() if i.id == item_id)
        assert remaining == count - 1, item_id


def create_scroll_arena():
    arena = MapFixture()
    arena.give_item("scroll_of_upgrade")
    arena.give_item("dagger")
    return arena


def test_cancelling_an_unknown_scroll_warns_and_then_spends_it():
    arena = create_scroll_arena()
    driver = UiDriver(arena.game)
    assert "Cancel, and waste it?" in driver.read_unwrapped_text("ra<esc>")
    assert "Upgrade which item?" in driver.read_unwrapped_text("n")
    assert "The scroll of upgrade is wasted." in driver.read_unwrapped_text("<esc>y")
    assert (list(arena.inventory.items), arena.world.run.turn) == (["b"], 1)


def test_cancelling_a_known_scroll_is_free():
    arena = create_scroll_arena()
    arena.world.run.identified.append("scroll_of_upgrade")
    UiDriver(arena.game).send_keys("ra<esc>")
    assert (list(arena.inventory.items), arena.world.run.turn) == (["a", "b"], 0)


def test_pending_scroll_reopens_its_prompt_after_a_restore():
    arena = create_scroll_arena()
    arena.game.step(commands.Use("a"))
    driver = UiDriver(restore_snapshot(create_snapshot(arena.game), {}))
    assert "Upgrade which item?" in driver.read_unwrapped_text("l")
    assert "a +1 dagger" in driver.read_unwrapped_text("b")


def test_blind_player_is_not_told_who_used_an_ability():
    named_ids = []
    for spec in get_content().monster.values():
        for ability in spec.abilities:
            arena = CombatFixture()
            world, position = arena.world, arena.world.get_position(PLAYER_ID)
            apply_status(world, PLAYER_ID, "blinded", 9)
            update_fov(world)
            monster = arena.spawn_monster(spec.id, (4, 5))
            context = EffectContext(world, monster, position, 1, get_attacker_name(world, monster))
            apply_power(context, ability, position)
            is_adjacent = any(world.floor.visible[p] for p in arena.get_monsters())
            if not is_adjacent and spec.name.lower() in arena.log_text.lower():
                named_ids.append(f"{spec.id}: {arena.log_text}")
    assert named_ids == []


def test_hidden_trap_in_a_doorway_is_not_revealed_for_free():
    arena = MapFixture("##### #@+.# #####")
    arena.move_player(EAST, EAST)
    arena.spawn_fixture("fire_trap", (2, 1), hidden=True)
    UiDriver(arena.game).send_keys("c")
    assert arena.world.run.turn == 3
