"""Whole-floor generation: a small seed sweep, the sweep's invariants, and monster placement."""

import os
import subprocess
import sys
from collections import defaultdict
from copy import deepcopy
from random import Random
from statistics import fmean

import pytest

from game.content.registry import get_content, get_monster_spec
from game.core.geometry import compute_distance
from game.core.masks import count_neighbourhood
from game.mapgen.builders.decoration import place_door_clue
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.builders.terrain_generators import TERRAIN_GENERATORS
from game.mapgen.core.floor_ids import get_regions_by_floor, is_boss_floor
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.generator import generate_floor
from game.mapgen.json_export import serialize_floor
from game.mapgen.sweep.dungeon_sweep import validate_dungeon, validate_seed
from game.mapgen.validation.floor import validate_floor
from game.mapgen.validation.reachability import get_spawn_items
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn
from game.model.floor import Floor
from game.model.items import Item
from game.model.terrain import get_terrain_table


@pytest.fixture(scope="module")
def dungeon():
    plan = create_dungeon_plan("sample")
    return {floor_id: generate_floor(plan, floor_id) for floor_id in get_regions_by_floor()}


@pytest.mark.parametrize("seed", range(6))
def test_sampled_seeds_pass_the_sweep(seed):
    assert validate_seed(str(seed)) == []


def find_room(dungeon, floor_id, room_id):
    return next(room for room in dungeon[floor_id].floor.rooms if room.id == room_id)


def add_extra_upgrade(dungeon):
    dungeon["D:7"].spawns.append(ItemSpawn(Item("scroll_of_upgrade"), (1, 1)))


def add_upgrade_in_branch(dungeon):
    dungeon["Orc:1"].spawns.append(ItemSpawn(Item("scroll_of_upgrade"), (1, 1)))


def remove_all_spawns(dungeon):
    dungeon["D:3"].spawns.clear()


def add_hidden_room_to_first_floor(dungeon):
    dungeon["D:1"].floor.rooms.append(find_room(dungeon, "D:5", "rat_king"))


def move_rat_king_to_entrance(dungeon):
    floor = dungeon["D:5"].floor
    find_room(dungeon, "D:5", "rat_king").rect = floor.get_room_at(floor.arrival_position).rect


def reveal_secret_door(dungeon):
    dungeon["D:5"].floor.terrain[find_room(dungeon, "D:5", "rat_king").doors[0]] = (
        get_terrain_table().code_by_id["door"]
    )


def remove_clues(dungeon):
    dungeon["D:5"].spawns[:] = [s for s in dungeon["D:5"].spawns if not isinstance(s, FixtureSpawn)]


def remove_branch_return_exit(dungeon):
    del dungeon["Elf:1"].floor.exits[dungeon["Elf:1"].floor.arrival_position]


def enable_fall_past_boss(dungeon):
    dungeon["D:10"].floor.floor_below_id = "D:11"


def remove_shop(dungeon):
    dungeon["D:6"].floor.rooms.remove(find_room(dungeon, "D:6", "shop"))


@pytest.mark.parametrize(
    ("corrupt_dungeon", "expected_error"),
    [
        (add_extra_upgrade, "D:6-10: contains 4 of scroll_of_upgrade"),
        (add_upgrade_in_branch, "Orc:1: contains an item that is limited by `rations`"),
        (remove_all_spawns, "D:3: has no food"),
        (add_hidden_room_to_first_floor, "D:1: has 1 hidden rooms"),
        (move_rat_king_to_entrance, "touches the entrance room"),
        (reveal_secret_door, "the doors of rat_king"),
        (remove_clues, "has no clue"),
        (remove_branch_return_exit, "Elf:1: has no return exit"),
        (enable_fall_past_boss, "D:10: can be passed without killing tengu"),
        (remove_shop, "shop is at depths [11, 16, 21]"),
    ],
)
def test_sweep_detects_a_violated_invariant(dungeon, corrupt_dungeon, expected_error):
    corrupted = deepcopy(dungeon)
    assert validate_dungeon(corrupted) == []
    corrupt_dungeon(corrupted)
    assert expected_error in "\n".join(validate_dungeon(corrupted))


def test_a_floor_does_not_depend_on_the_order_of_visits(dungeon):
    plan = create_dungeon_plan("sample")
    for floor_id in reversed(dungeon):
        assert serialize_floor(generate_floor(plan, floor_id), "") == serialize_floor(
            dungeon[floor_id], ""
        )
    assert plan == create_dungeon_plan("sample")


def test_floors_are_the_same_in_any_process():
    script = (
        "from game.mapgen.builders.dungeon_plan import create_dungeon_plan\n"
        "from game.mapgen.core.floor_ids import get_regions_by_floor\n"
        "from game.mapgen.generator import generate_floor\n"
        "from game.mapgen.json_export import serialize_floor\n"
        "plan = create_dungeon_plan('7')\n"
        "for floor_id in get_regions_by_floor():\n"
        "    print(serialize_floor(generate_floor(plan, floor_id), ''))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second


def test_floors_of_rooms_have_a_loop(dungeon):
    for depth in range(1, 26):
        rooms = dungeon[f"D:{depth}"].floor.rooms
        assert len({door for room in rooms for door in room.doors}) >= len(rooms)


def test_most_monsters_are_asleep_and_none_is_near_the_arrival(dungeon):
    asleep_flags = []
    for floor_id, blueprint in dungeon.items():
        floor = blueprint.floor
        for spawn in blueprint.spawns:
            room = floor.get_room_at(spawn.position)
            is_public = room is None or get_content().room[room.id].is_through_room
            if (
                isinstance(spawn, MonsterSpawn)
                and is_public
                and spawn.id in floor.summon_monster_ids
            ):
                assert compute_distance(spawn.position, floor.arrival_position) > 8, floor_id
                assert not is_boss_floor(floor_id)
                asleep_flags.append(spawn.asleep)
    assert 0.6 < sum(asleep_flags) / len(asleep_flags) < 0.85


def test_every_branch_has_an_entry_warning_and_a_final_boss(dungeon):
    links = [link for blueprint in dungeon.values() for link in blueprint.floor.exits.values()]
    for region in get_content().region.values():
        if region.branch not in ("D", "Mine"):
            assert any(link.destination == f"{region.branch}:1" and link.warning for link in links)
            last = dungeon[f"{region.branch}:{region.floors[1]}"]
            assert any(
                get_monster_spec(s.id).boss for s in last.spawns if isinstance(s, MonsterSpawn)
            )
            assert not last.floor.floor_below_id


def test_a_hidden_room_sometimes_lies_behind_one_or_two_mazes():
    counts = set()
    for seed in range(40):
        plan = create_dungeon_plan(str(seed))
        rooms = generate_floor(plan, "D:3").floor.rooms
        if sum(room.kind == "hidden" for room in rooms) == 1:
            counts.add(sum(room.id == "maze_connection" for room in rooms))
    assert counts == {0, 1, 2}


@pytest.mark.parametrize("style", TERRAIN_GENERATORS)
@pytest.mark.parametrize("size", [(38, 15), (40, 20), (78, 20), (40, 36), (78, 36)])
def test_a_style_fills_any_size_that_a_region_may_ask_for(style, size):
    for seed in range(5):
        passable_mask, _ = TERRAIN_GENERATORS[style](Random(seed), size)
        assert passable_mask.shape == size and 0.2 < passable_mask.mean() < 0.9


def test_no_region_is_mostly_corridors(dungeon):
    corridor_fractions = defaultdict(list)
    for floor_id, blueprint in dungeon.items():
        passable_mask = ~get_terrain_table().solid[blueprint.floor.terrain]
        corridor_fractions[get_regions_by_floor()[floor_id].id].append(
            (count_neighbourhood(passable_mask)[passable_mask] <= 3).mean()
        )
    assert {
        region for region in corridor_fractions if fmean(corridor_fractions[region]) > 0.15
    } == set()


@pytest.mark.parametrize("seed", ["1", "unpopulated"])
def test_unpopulated_floor_has_the_same_terrain_rooms_and_items(seed):
    def get_contents(blueprint):
        items = [(s.position, item) for s in blueprint.spawns for item in get_spawn_items(s)]
        floor = blueprint.floor
        return floor.terrain.tobytes(), floor.rooms, floor.exits, items

    plan = create_dungeon_plan(seed)
    for floor_id in get_regions_by_floor():
        populated = generate_floor(plan, floor_id)
        assert get_contents(generate_floor(plan, floor_id, False)) == get_contents(populated)
        assert validate_floor(populated) == []


def test_adjacent_secret_doors_share_a_clue_if_no_cell_is_free():
    builder = MapBuilder(Blueprint(Floor.create_filled("D:1", 5, 5, "wall")), Random(1))
    builder.set_terrain((2, 2), "floor")
    for door in ((1, 2), (2, 1)):
        place_door_clue(builder, door, (2, 2))
    assert [spawn.position for spawn in builder.blueprint.spawns] == [(2, 2)]
