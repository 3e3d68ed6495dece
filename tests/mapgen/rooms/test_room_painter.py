"""Invariants of painted rooms, and the semantics of placement steps."""

from collections import Counter

import msgspec
import pytest

from game.content.loader import RawTable
from game.content.registry import get_content, parse_table
from game.content.schemas.rooms import RoomSpec
from game.core.errors import UserError
from game.core.floor_id import FloorId
from game.core.geometry import DIRECTIONS, get_neighbours
from game.core.masks import mask_to_points
from game.model.item_generation import get_unidentified_price
from game.model.terrain import get_terrain_table
from tests.support.room_harness import PaintedRoom, sample_rooms

ROOMS = list(get_content().room.values())
# Terrain that each required item makes passable.
PASSABLE_BY_ITEM = {
    "potion_of_levitation": ("chasm", "fixtures"),
    "potion_of_liquid_flame": ("barricade", "bookshelf"),
    "potion_of_frost": ("lava",),
}


def make_kind_parametrization(*kinds):
    return pytest.mark.parametrize(
        "spec", [r for r in ROOMS if r.kind in kinds], ids=lambda r: r.id
    )


def paint_test_room(*steps, seed=0, **keys):
    table = {"id": "test", "name": "test", "kind": "special", "width": [7, 7], "height": [7, 7]}
    return PaintedRoom(msgspec.convert(table | keys | {"place": steps}, RoomSpec), seed)


def test_there_are_enough_rooms_and_each_region_has_its_own():
    kinds = Counter(spec.kind for spec in ROOMS if not spec.role)
    assert kinds["standard"] >= 24 and kinds["special"] >= 18
    for depth, region in zip(
        range(2, 26, 5), ("sewers", "prison", "caves", "city", "halls"), strict=True
    ):
        region_rooms = [
            spec for spec in ROOMS if spec.kind == "standard" and spec.is_eligible(region, depth)
        ]
        assert sum(bool(spec.regions) for spec in region_rooms) >= 5
        assert sum(spec.role == "entrance" for spec in region_rooms) == 2


@make_kind_parametrization("standard", "connection", "boss")
def test_safe_path_connects_every_door_stair_and_reward(spec):
    for seed in range(24):
        room = PaintedRoom(spec, seed, door_count=min(1 + seed % 4, spec.door_limit))
        reached = room.find_reachable_cells()
        stairs = (
            room.find_terrain_cells("entrance")
            + room.find_terrain_cells("exit")
            + room.find_terrain_cells("portal")
        )
        spawn_positions = [
            s.position
            for s in room.items + room.monsters + room.fixtures
            if getattr(s, "contents", 1)
        ]
        assert reached >= {*room.doors, *stairs, *spawn_positions}, seed
        if spec.role in ("entrance", "exit", "branch", "portal"):
            assert len(stairs) == 1
        vacant = get_terrain_table().walkable[room.floor.terrain] & ~room.builder.obstacles
        assert reached >= set(mask_to_points(vacant & ~room.builder.reserved)), seed


@pytest.mark.parametrize(  # test_puzzle_rooms.py plays the rooms that have `solutions`
    "spec",
    [spec for spec in ROOMS if spec.kind in ("special", "quest") and not spec.solutions],
    ids=lambda spec: spec.id,
)
def test_required_items_make_every_reward_reachable(spec):
    also_passable = [
        terrain_id for item in spec.asks for terrain_id in PASSABLE_BY_ITEM.get(item, ())
    ]
    for room in sample_rooms(spec, 16, depth=spec.depths[0] or 6):
        prizes = {s.position for s in room.items} | {
            f.position for f in room.fixtures if f.contents
        }
        assert room.find_reachable_cells(also_passable, DIRECTIONS) >= prizes
        if also_passable and spec.door != "barricade" and spec.id != "spider_larder":
            assert prizes and not prizes & room.find_reachable_cells(directions=DIRECTIONS)
    assert (spec.door == "locked_door") == ("iron_key" in spec.asks or spec.role == "landing")


@make_kind_parametrization("standard", "connection", "special", "hidden", "quest", "boss")
def test_room_stays_within_its_walls_and_is_deterministic(spec):
    room, repainted = PaintedRoom(spec, 5), PaintedRoom(spec, 5)
    assert room.spawns == repainted.spawns and (room.floor.terrain == repainted.floor.terrain).all()
    assert {spawn.position for spawn in room.spawns} <= set(room.interior_cells)
    assert not any(room.floor.get_terrain(spawn.position).solid for spawn in room.spawns)
    # Only a hidden removal trap may lie under another fixture.
    fixtures = [f for f in room.fixtures if not (f.hidden and f.id == "mummy_trap")]
    assert len({fixture.position for fixture in fixtures}) == len(fixtures)
    assert set(mask_to_points(~get_terrain_table().solid[room.floor.terrain])) <= {
        *room.interior_cells,
        *room.doors,
    }


def test_the_bait_lies_on_show_on_a_hidden_trap_with_room_for_eight_mummies():
    for room in sample_rooms("mummy_tomb", 20):
        (bait,), (trap,) = room.items, room.get_fixtures("mummy_trap")
        assert bait.is_display_item and trap.hidden and bait.position == trap.position
        assert bait.item.level >= 2 and not bait.item.cursed
        assert room.find_reachable_cells() >= set(get_neighbours(trap.position))


def test_a_shop_prices_everything_by_depth():
    for depth, markup, top_price in ((7, 3, 650), (19, 6, 1250), (23, 7, 1700)):
        for shop in sample_rooms("shop", 10, depth=depth):
            showpiece, *stock = shop.items
            assert len(stock) == 13 and showpiece.price == top_price
            for shop_item in stock:
                spec = shop_item.item.spec
                has_appearances = get_content().item_class[spec.item_class].looks
                price = get_unidentified_price(spec.item_class) if has_appearances else spec.price
                assert shop_item.price == price * shop_item.item.count * markup > 0


def test_weak_floor_vault_contains_the_landing_and_a_key():
    for vault in sample_rooms(get_content().room["weak_floor"].below, 10):
        assert (
            vault.floor.landing_position in vault.interior_cells
            and "iron_key" in vault.get_item_ids()
        )


def test_an_arena_keeps_its_stair_shut_until_its_boss_dies():
    arenas = [spec for spec in ROOMS if spec.id.endswith("_arena")]
    assert [spec.always for spec in arenas] == ["D:5", "D:10", "D:15", "D:20", "D:25"]
    for arena in map(PaintedRoom, arenas):
        (boss,), (link,) = arena.monsters, arena.floor.exits.values()
        assert (link.destination, link.required_flags) == ("Below:1", (f"killed:{boss.id}",))


def test_each_branch_ends_in_a_guardian_a_rune_and_a_relic():
    # The Mine belongs to a side quest, and has no rune.
    lairs = [PaintedRoom(s) for s in ROOMS if s.role == "lair" and s.always != "Mine:1"]
    assert len({m.id for lair in lairs for m in lair.monsters if m.boss}) == len(lairs) == 11
    for lair in lairs:
        rune = "rune_of_" + FloorId.parse(lair.spec.always).branch.lower()
        prizes = [spawn.item for spawn in lair.items if spawn.is_display_item]
        assert prizes[0].id == rune and prizes[1].spec.item_class == "charm"


def test_far_is_opposite_the_door_whichever_wall_that_is_in():
    walls = set()
    for seed in range(20):
        room = paint_test_room({"item": "gold", "at": "far_centre"}, seed=seed, door_at="middle")
        (dx, dy), (x, y), (cx, cy) = room.doors[0], room.items[0].position, room.rect.centre
        assert (3 * (x - cx), 3 * (y - cy)) == (2 * (cx - dx), 2 * (cy - dy))
        walls.add((dx, dy))
    assert len(walls) == 4


def test_named_masks_intersect_and_persist_between_steps():
    room = paint_test_room(
        {"at": "edge", "mark": "rim"}, {"terrain": "water", "at": ["rim", "not corners"]}
    )
    assert len(room.find_terrain_cells("water")) == 12


def test_spawns_avoid_each_other_and_the_threshold():
    room = paint_test_room({"item": "gold", "count": 20}, {"feature": "statue", "count": 20})
    assert len({spawn.position for spawn in room.spawns}) == len(room.spawns) == 24


def test_connectivity_repair_bridges_a_chasm_with_minimal_changes():
    room = paint_test_room(
        {"terrain": "chasm", "at": "divide"}, {"item": "gold", "at": "far"}, joined=True
    )
    assert (
        len(room.find_terrain_cells("bridge")) == 1
        and room.items[0].position in room.find_reachable_cells()
    )


def test_a_misspelt_shape_is_named():
    with pytest.raises(UserError, match="unknown shape 'center'; nearest: centre"):
        paint_test_room({"terrain": "water", "at": "center"})


@pytest.mark.parametrize(
    ("keys", "expected_error"),
    [
        ({"map": "...\n.."}, "differ in length"),
        ({"width": [9, 5]}, "low to high"),
        (
            {"place": [{"item": "gold", "count": -1}]},
            r"low to high, in 0 to 1000 - at `\$.place\[0\]`",
        ),
        ({"always": "D-5"}, "always"),
    ],
)
def test_invalid_room_is_rejected_when_parsed(keys, expected_error):
    with pytest.raises(UserError, match=f"mine.toml: room.mine: .*{expected_error}"):
        parse_table(RawTable("mine.toml", "room", "mine", {"kind": "special"} | keys))
