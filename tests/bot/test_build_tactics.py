"""The careful bot uses hooks, granted abilities, the alchemy pot and strong curses."""

import pytest

from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.resources import get_resource, set_resource
from tests.bot.test_tactics import list_equipped_items, run_bot, spawn_hunting_monster
from tests.support.map_fixture import MapFixture


def create_arena(role, subclass_id, *talent_ids):
    arena = MapFixture(role=role)
    arena.execute_command(commands.SetSubclass(subclass_id))
    for talent_id in talent_ids:
        arena.execute_command(commands.AddTalent(talent_id))
    return arena


def spawn_at_offset(arena, monster_id, dx, dy=0):
    x, y = arena.world.get_position(PLAYER_ID)
    return spawn_hunting_monster(arena, monster_id, (x + dx, y + dy))


def count_items(arena, item_id):
    return sum(item.count for item in arena.inventory.items.values() if item.id == item_id)


def test_ascetic_waits_for_chi_while_an_enemy_approaches():
    arena = create_arena("monk", "ascetic")
    set_resource(arena.world, "chi", 0)
    spawn_at_offset(arena, "skeleton", 4)
    assert run_bot(arena, 1) == [commands.Wait()]
    assert get_resource(arena.world, "chi") == 2


def test_dancer_steps_around_an_enemy_if_steps_strike():
    arena = create_arena("monk", "dancer", "passing_cut")
    arena.execute_command(commands.Equip(arena.give_item("dagger", level=3)))
    spawn_at_offset(arena, "gnoll_brute", 1)
    arena.execute_command(commands.ToggleGod())
    assert any(isinstance(command, commands.Move) for command in run_bot(arena, 4))


def test_trapper_lifts_an_adjacent_trap():
    arena = create_arena("archeologist", "trapper")
    x, y = arena.world.get_position(PLAYER_ID)
    arena.spawn_fixture("bear_trap", (x + 1, y))
    run_bot(arena, 1)
    assert arena.player.carried_traps == ["bear_trap"]


def test_bot_boils_surplus_scrolls_and_brews_healing():
    arena = MapFixture()
    x, y = arena.world.get_position(PLAYER_ID)
    arena.spawn_fixture("alchemy_pot", (x + 2, y))
    arena.execute_command(commands.Give("seed_of_sungrass"))
    arena.execute_command(commands.Give("scroll_of_magic_mapping", 2))
    run_bot(arena, 6)
    assert count_items(arena, "potion_of_healing") == 1
    assert count_items(arena, "scroll_of_magic_mapping") == 0


@pytest.mark.parametrize(("brand", "is_equipped"), [("binding", True), ("", False)])
def test_bot_wields_a_cursed_weapon_only_if_it_is_much_stronger(brand, is_equipped):
    arena = MapFixture(role="knight")
    arena.execute_command(commands.Equip(arena.give_item("short_sword")))
    arena.give_item("short_sword", level=1, brand=brand, cursed=True)
    arena.execute_command(commands.Give("scroll_of_remove_curse"))
    run_bot(arena, 4)
    assert any(item.cursed for item in list_equipped_items(arena)) == is_equipped
