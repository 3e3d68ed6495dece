"""The rules that involve the player can be reached from the keys."""

import re
from pathlib import Path
from typing import get_args

import pytest

import game.ui
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.model.blueprint import ItemSpawn
from game.model.floor import FloorExit
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.fov import update_player_perception
from tests.support.combat_fixture import CombatFixture
from tests.support.ui_driver import UiDriver


def test_the_interface_can_send_every_player_command():
    source = "".join(p.read_text("utf-8") for p in Path(game.ui.__file__).parent.rglob("*.py"))
    names = [c.__name__ for c in get_args(commands.Command) if not issubclass(c, commands.Cheat)]
    unsent_names = [name for name in names if not re.search(rf"\b{name}\b", source)]
    assert set(unsent_names) <= {"StartChallenges"}  # sent through `create_challenge_commands`


@pytest.mark.parametrize(
    ("item_id", "has_stairs", "keys"),
    [
        ("pick_axe", False, ">y"),
        ("pick_axe", True, ">dy"),
        ("wand_of_digging", False, "za<enter>y"),
    ],
)
@pytest.mark.parametrize("is_diggable", [False, True])
def test_digging_down_works_only_on_a_diggable_floor(item_id, has_stairs, keys, is_diggable):
    arena = CombatFixture()
    floor = arena.world.floor
    floor.can_dig_down = is_diggable
    if has_stairs:
        floor.terrain[3, 3] = get_terrain_table().code_by_id["exit"]
        floor.exits[3, 3] = FloorExit("D:2")
        update_player_perception(arena.world)
    arena.give_item(item_id)
    UiDriver(arena.game).send_keys(keys)
    assert arena.world.floor.floor_id == ("D:2" if is_diggable else "D:1")


def test_mummy_trap_ignores_a_step_and_triggers_on_pickup():
    arena = CombatFixture(depth=12)
    arena.spawn_fixture("mummy_trap", (9, 5), hidden=True)
    arena.spawn_entity(ItemSpawn(Item("ration"), (9, 5), is_display_item=True))
    driver = UiDriver(arena.game)
    driver.send_keys("l")
    assert arena.get_monsters() == {}
    driver.send_keys("g")
    assert len(arena.get_monsters()) == 8
    assert all("mummy" in monster_id for monster_id in arena.get_monsters().values())


@pytest.mark.parametrize(
    ("glyph", "item_id", "keys"),
    [
        ("S", "ration", "slll"),
        ("L", "iron_key", "llll"),
        ("#", "pick_axe", "llyll"),
        ("B", "potion_of_liquid_flame", "tall<enter>" + "." * 15 + "lll"),
        (":", "potion_of_levitation", "qalll"),
    ],
)
def test_each_kind_of_room_entrance_can_be_passed(glyph, item_id, keys):
    arena = CombatFixture(f"####### #@.{glyph}..# #######")
    arena.give_item(item_id)
    UiDriver(arena.game).send_keys(keys)
    assert arena.world.get_position(PLAYER_ID) == (4, 1)


def test_boulder_is_pushed_by_walking_into_it():
    arena = CombatFixture()
    arena.spawn_fixture("boulder", (9, 5))
    UiDriver(arena.game).send_keys("l")
    assert arena.get_fixtures_at((10, 5)) == ["boulder"]
