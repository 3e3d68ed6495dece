"""Floor validation on small valid and deliberately invalid maps."""

import pytest

from game.core.errors import UserError
from game.core.geometry import Rect
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.mapgen.validation.floor import validate_floor
from game.mapgen.validation.reachability import get_item_tools
from game.mapgen.validation.retry import generate_until_valid
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn
from game.model.floor import Floor, FloorExit, Room
from game.model.items import Item
from game.model.terrain import get_terrain_table

TERRAIN_BY_GLYPH = {
    "#": "wall", "<": "entrance", ">": "exit", "L": "locked_door", "S": "secret_door",
    ":": "chasm", "B": "barricade", "+": "door", "}": "lava",
}  # fmt: skip
ITEM_BY_GLYPH = {
    "k": "iron_key", "g": "golden_key", "f": "potion_of_liquid_flame", "$": "gold",
    "l": "potion_of_levitation", "p": "pick_axe",
}  # fmt: skip
FIXTURE_BY_GLYPH = {"^": "bear_trap", "0": "boulder", "C": "golden_chest"}


def parse_blueprint(*rows, room=None, kind="special"):
    """Build a blueprint from `rows`; `room` is the 5x3 area at the right, with a door on
    its left.
    """
    rows = rows if len(rows) > 1 else ("#" * len(rows[0]), rows[0], "#" * len(rows[0]))
    floor, spawns = Floor.create_filled("D:2", len(rows[0]), len(rows)), []
    for y, row in enumerate(rows):
        for x, symbol in enumerate(row):
            floor.terrain[x, y] = get_terrain_table().code_by_id[
                TERRAIN_BY_GLYPH.get(symbol, "floor")
            ]
            if symbol == "<":
                floor.arrival_position = x, y
            elif symbol == ">":
                floor.exits[x, y] = FloorExit("D:3")
            elif symbol == "v":
                floor.landing_position = x, y
            elif symbol in ITEM_BY_GLYPH:
                spawns.append(ItemSpawn(Item(ITEM_BY_GLYPH[symbol]), (x, y)))
            elif symbol in FIXTURE_BY_GLYPH:
                contents = (Item("gold"),) * (symbol == "C")
                spawns.append(FixtureSpawn(FIXTURE_BY_GLYPH[symbol], (x, y), contents=contents))
    if room:
        left = floor.width - 5
        floor.rooms.append(Room(room, kind, Rect(left, 0, 5, 3), [(left, 1)]))
    return Blueprint(floor, spawns)


@pytest.mark.parametrize("row", ["#<.+.>#", "#><kL$#", "#><kLkL$#", "#><.S$#", "#><^$#", "#><gC#"])
def test_valid_floors_pass(row):
    assert validate_floor(parse_blueprint(row)) == []


@pytest.mark.parametrize("row", ["#<#>#", "#<S>#", "#<kL>#", "#<^>#", "#<0>#", "#<l:>#", "#<fB>#"])
def test_the_exit_needs_no_secret_item_or_trap(row):
    assert "no direct path reaches the exit to D:3" in validate_floor(parse_blueprint(row))[0]


def test_the_exit_is_not_behind_a_monster_room():
    blueprint = parse_blueprint("#<.+...+>")
    assert validate_floor(blueprint) == []
    blueprint.floor.rooms.append(Room("kobold_den", "monster", Rect(3, 0, 5, 3), [(3, 1)]))
    assert validate_floor(blueprint) == ["no direct path reaches the exit to D:3 at (8, 1)"]


@pytest.mark.parametrize(
    "row",
    [
        "#><L$#",  # no key
        "#><Lk#",  # behind its own lock
        "#kL><Lk#",  # each behind a lock
        "#$L><kLk#",  # the key can be spent on the wrong door
    ],
)
def test_lock_needs_a_key_that_is_reachable_first(row):
    assert (
        "needs iron_key, which is not obtainable first" in validate_floor(parse_blueprint(row))[0]
    )


@pytest.mark.parametrize("row", ["#><C#", "#><gCC#", "#><#$#", "#><l:$#"])
def test_unreachable_loot_is_an_error(row):
    assert any("is unobtainable" in error for error in validate_floor(parse_blueprint(row)))


def test_a_room_needs_its_solution_outside_it():
    assert validate_floor(parse_blueprint("#><fB..$#", room="storeroom")) == []
    assert (
        "storeroom needs potion_of_liquid_flame"
        in validate_floor(parse_blueprint("#><.B.f$#", room="storeroom"))[0]
    )


def test_the_solution_must_really_open_the_room():
    assert validate_floor(parse_blueprint("#><l+::$#", room="chasm_island")) == []
    assert validate_floor(parse_blueprint("#><l+:B$#", room="chasm_island")) == [
        "gold in chasm_island is unobtainable"
    ]
    assert validate_floor(parse_blueprint("#><f+.:$#", room="storeroom")) == [
        "gold in storeroom is unobtainable"
    ]


def test_two_rooms_that_hold_each_others_solution_are_a_cycle():
    assert validate_floor(parse_blueprint("#fL><kB..$#", room="storeroom")) == []
    assert (
        len(
            [
                f
                for f in validate_floor(parse_blueprint("#fL><.B..k#", room="storeroom"))
                if "first" in f
            ]
        )
        == 2
    )


def test_landing_needs_a_path_to_the_arrival():
    assert validate_floor(parse_blueprint("#><.Lvk$#", room="weak_floor_vault")) == []
    assert (
        "no exit is reachable from the landing"
        in validate_floor(parse_blueprint("#><.Lv.$#", room="weak_floor_vault"))[0]
    )


def test_stairs_and_exits_must_match():
    blueprint = parse_blueprint("#<.>#")
    blueprint.floor.exits = {(2, 1): FloorExit("D:3")}
    assert len(validate_floor(blueprint)) == 2


def test_blocking_boulder_must_be_pushable_aside():
    assert (
        validate_floor(parse_blueprint("#######", "#<0..>#", "###..##", "#######"), strict=False)
        == []
    )
    assert validate_floor(parse_blueprint("#<0..>#"), strict=False)
    assert validate_floor(parse_blueprint("#<00.>#"), strict=False)


def test_tools_are_used_in_non_strict_validation():
    assert validate_floor(parse_blueprint("#<}>#"), strict=False)
    assert validate_floor(parse_blueprint("#<}>#"), frozenset({"fly"}), strict=False) == []
    assert validate_floor(parse_blueprint("#<p#0>#"), strict=False) == []
    assert validate_floor(parse_blueprint("#<#p>#"), strict=False)
    undiggable = parse_blueprint("#<p#>#")
    undiggable.floor.no_dig[:] = True
    assert validate_floor(undiggable, strict=False)


def test_tools_are_derived_from_item_effects():
    assert "fire" in get_item_tools("potion_of_liquid_flame")
    assert get_item_tools("potion_of_levitation") == {"fly"}
    assert get_item_tools("potion_of_healing") == set()


def test_a_real_floor_fails_without_its_keys():
    plan = create_dungeon_plan("keys")
    floor_id = next(
        floor_id for floor_id, floor in plan.floors.items() if "laboratory" in floor.rooms
    )
    blueprint = generate_floor(plan, floor_id)
    assert validate_floor(blueprint) == []
    keys = [s for s in blueprint.spawns if isinstance(s, ItemSpawn) and s.item.id == "iron_key"]
    blueprint.spawns[:] = [spawn for spawn in blueprint.spawns if spawn not in keys]
    assert "laboratory needs iron_key, which is not obtainable first" in validate_floor(blueprint)


def test_invalid_floor_is_regenerated():
    attempts = iter([parse_blueprint("#<#>#"), parse_blueprint("#<.>#")])
    assert (
        validate_floor(generate_until_valid("1", "D:2", lambda rng: next(attempts), validate_floor))
        == []
    )
    with pytest.raises(UserError, match=r"D:2 cannot be built.*no direct path"):
        generate_until_valid("1", "D:2", lambda rng: parse_blueprint("#<#>#"), validate_floor)
