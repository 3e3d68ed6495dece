"""Monster rooms: eligibility, monster probabilities and rewards."""

import json
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from game.content.registry import get_content, get_monster_spec
from game.core.geometry import Rect
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.rooms.monster_rooms import (
    choose_monster,
    compute_monster_percentages,
    get_allowed_monster_rooms,
)
from game.mapgen.rooms.placement import run_placement_steps
from game.mapgen.rooms.room_view import RoomView
from game.model.blueprint import Blueprint, ItemSpawn
from game.model.floor import Floor, FloorExit
from tests.support.room_harness import PaintedRoom, sample_rooms

EXPECTED_ROWS = json.loads(
    Path(__file__).with_name("expected_odds.json").read_text(encoding="utf-8")
)
BRANCH_LENGTHS = {
    "D": 26,
    "Lair": 8,
    "Orc": 4,
    "Elf": 3,
    "Spider": 3,
    "Slime": 6,
    "Vaults": 5,
    "Mine": 1,
}
BRANCH_LENGTHS |= dict.fromkeys(("Crypt", "Gehenna", "Cocytus", "Tartarus", "Dis"), 3)
FLOOR_IDS = [f"{branch}:{n}" for branch, last in BRANCH_LENGTHS.items() for n in range(1, last + 1)]
parametrize_rows = pytest.mark.parametrize(
    "row", EXPECTED_ROWS, ids=lambda row: f"{row['room']}-{row['places'][0]}"
)
SAMPLE_COUNT = 20_000  # the standard error is at most 0.35 points
TOLERANCE_PERCENT = 1.2


def test_a_room_is_valid_exactly_where_the_table_lists_it():
    for floor_id in FLOOR_IDS:
        expected = {row["room"] for row in EXPECTED_ROWS if floor_id in row["places"]}
        assert {spec.id for spec in get_allowed_monster_rooms(floor_id)} == expected, floor_id


@parametrize_rows
def test_monster_percentages_match_the_table_on_every_floor(row):
    horde = get_content().room[row["room"]].horde
    for floor_id in row["places"]:
        assert compute_monster_percentages(horde.monsters, floor_id) == pytest.approx(
            row["monsters"], abs=0.05
        )
        assert compute_monster_percentages(horde.bosses, floor_id) == pytest.approx(
            row.get("boss", {}), abs=0.05
        )


def get_table_key(monster, listed):
    return monster if monster in listed else monster.rpartition("_")[2]


@parametrize_rows
def test_sampled_monsters_match_the_table(row):
    weights = compute_monster_percentages(
        get_content().room[row["room"]].horde.monsters, row["places"][0]
    )
    rng = Random(2)
    counts = Counter(choose_monster(rng, weights, 18) for _ in range(SAMPLE_COUNT))
    percentages = Counter()
    for monster, count in counts.items():
        assert get_monster_spec(monster)
        percentages[get_table_key(monster, row["monsters"])] += 100 * count / SAMPLE_COUNT
    assert percentages == pytest.approx(row["monsters"], abs=TOLERANCE_PERCENT)


@parametrize_rows
def test_painted_room_is_filled_with_listed_sleeping_monsters(row):
    for floor_id in row["places"]:
        for room in sample_rooms(row["room"], 4, floor_id=floor_id, depth=18):
            assert 6 <= room.rect.width <= 9 and 5 <= room.rect.height <= 9
            capacity = min(27, len(room.interior_cells))
            may_lose_one = row["room"] in ("morgue", "jelly_pit")
            assert (
                capacity - may_lose_one
                <= len({m.position for m in room.monsters})
                == len(room.monsters)
            )
            assert len(room.monsters) <= capacity
            assert sum(m.boss for m in room.monsters) == ("boss" in row)
            for monster in room.monsters:
                listed = row["boss" if monster.boss else "monsters"]
                assert monster.asleep and get_table_key(monster.id, listed) in listed


def test_only_the_den_and_the_hive_are_unique_per_run():
    once = {spec.id for spec in get_content().room.values() if spec.horde and spec.once}
    assert once == {"kobold_den", "bee_hive"}


def test_zombie_bases_are_neither_undead_nor_bosses():
    rng = Random(0)
    for _ in range(300):
        base = choose_monster(rng, {"zombie": 1}, 18).removesuffix("_zombie")
        assert "undead" not in get_monster_spec(base).tags and not get_monster_spec(base).boss


BOSS_POSITION, FOLLOWER_POSITIONS = (2, 1), [(1, 1)]


def measure_reward_rates(room, floor_id, depth=12, room_count=SAMPLE_COUNT):
    """Run the steps of `room` for one follower and a boss; return counts per 100 rooms."""
    floor = Floor.create_filled(floor_id, 4, 3, get_content().room[room].floor)
    floor.depth, floor.floor_below_id = depth, "Below:1"
    builder = MapBuilder(Blueprint(floor), Random(1))
    room_view = RoomView(builder, Rect(0, 0, 4, 3))
    room_view.named_masks = {
        "boss": room_view.create_mask([BOSS_POSITION]),
        "crowd": room_view.create_mask(FOLLOWER_POSITIONS),
        "horde": room_view.interior_mask,
    }
    initial_terrain, counts = floor.terrain.copy(), Counter()
    for _ in range(room_count):
        run_placement_steps(room_view, get_content().room[room].place)
        counts[floor.get_terrain(FOLLOWER_POSITIONS[0]).id] += 1
        for spawn in builder.blueprint.spawns:
            name = spawn.item.id if isinstance(spawn, ItemSpawn) else spawn.id
            if name == "gold":
                counts["over 199"] += spawn.item.count > 199
            counts[name] += 1
            counts[name, "boss" if spawn.position == BOSS_POSITION else "crowd"] += 1
        floor.terrain[:] = initial_terrain
        builder.blueprint.spawns.clear()
        builder.occupied[:] = builder.reserved[:] = False
    return Counter({key: 100 * count / room_count for key, count in counts.items()})


def make_approx_percent(percent):
    return pytest.approx(percent, abs=TOLERANCE_PERCENT)


def test_orcs_lie_on_gold_and_their_boss_perhaps_on_an_altar():
    percentages = measure_reward_rates("orc_barracks", "D:12")
    assert percentages["gold", "crowd"] == make_approx_percent(11.11)
    assert percentages["gold", "boss"] == 100
    assert (
        percentages["altar_of_beogh", "boss"]
        == percentages["altar_of_beogh"]
        == make_approx_percent(50)
    )


def test_every_bee_may_lie_on_food():
    percentages = measure_reward_rates("bee_hive", "D:12")
    assert percentages["honeycomb"] / 2 == make_approx_percent(48)
    assert percentages["royal_jelly"] / 2 == pytest.approx(2, abs=0.5)


@pytest.mark.parametrize(
    ("floor_id", "depth", "large"), [("Lair:4", 12, 20.83), ("D:20", 20, 37.04)]
)
def test_the_zoo_has_a_small_or_a_large_pile_and_perhaps_a_box(floor_id, depth, large):
    percentages = measure_reward_rates("mythical_zoo", floor_id, depth)
    assert percentages["gold", "boss"] == 100
    # Small piles never exceed 199.
    assert percentages["over 199"] == make_approx_percent(large * 3 / 4)
    assert percentages["box_of_beasts", "boss"] == make_approx_percent(15)


def test_jiyva_has_altars_outside_slime_only():
    assert measure_reward_rates("jelly_pit", "D:17")["altar_of_jiyva"] == make_approx_percent(50)
    assert measure_reward_rates("jelly_pit", "Lair:8", room_count=100)["altar_of_jiyva"] > 0
    assert measure_reward_rates("jelly_pit", "Slime:2", room_count=100)["altar_of_jiyva"] == 0


def test_a_morgue_in_hell_has_a_way_down_instead_of_a_book():
    percentages = measure_reward_rates("morgue", "Dis:1")
    assert (percentages["exit"], percentages["hatch"], percentages["necronomicon"]) == (
        make_approx_percent(60),
        make_approx_percent(20),
        0,
    )
    for room in sample_rooms("morgue", 20, floor_id="Gehenna:2", depth=24):
        ways = room.find_terrain_cells("exit") + room.find_terrain_cells("hatch")
        assert room.floor.exits == dict.fromkeys(ways, FloorExit("Below:1"))
        assert not any(spawn.position in ways for spawn in room.spawns)


@pytest.mark.parametrize(
    ("floor_id", "percent", "expected_corpse"),
    [
        ("D:17", 33, "dwarf_monk"),
        ("Crypt:1", 33, "dire_elephant"),
        ("Tartarus:1", 33, "draconian"),
        ("Gehenna:1", 40, "fire_giant"),
        ("Cocytus:1", 40, "ice_dragon"),
        ("Dis:1", 40, "iron_troll"),
    ],
)
def test_morgue_corpses_suit_the_branch(floor_id, percent, expected_corpse):
    rooms = sample_rooms("morgue", 400, floor_id=floor_id, depth=20)
    corpses = [corpse.detail for room in rooms for corpse in room.get_fixtures("corpse")]
    cell_count = sum(len(room.find_terrain_cells("floor_deco")) for room in rooms)
    assert 100 * len(corpses) / cell_count == make_approx_percent(percent)
    assert expected_corpse in corpses and all(get_monster_spec(corpse) for corpse in set(corpses))
    for room in rooms:
        books = [item.position for item in room.items if item.item.id == "necronomicon"]
        boss = [monster.position for monster in room.monsters if monster.boss]
        assert books == (boss if floor_id in ("D:17", "Crypt:1") else [])


@pytest.mark.parametrize(
    ("floor_id", "brands"),
    [
        ("Gehenna:1", {"flaming"}),
        ("Cocytus:2", {"freezing"}),
        ("Tartarus:1", {"draining"}),
        ("Dis:1", {"flaming", "freezing", "draining", "shocking", "venom", "vampiric"}),
    ],
)
def test_hell_morgue_monsters_carry_branded_weapons(floor_id, brands):
    monsters = [
        m for room in sample_rooms("morgue", 20, floor_id=floor_id, depth=24) for m in room.monsters
    ]
    soldiers = [m for m in monsters if m.id in ("skeletal_warrior", "vampire_knight")]
    assert {m.carries[0].id for m in soldiers} == {"great_mace", "glaive", "battleaxe"}
    armed = soldiers + [m for m in monsters if m.id == "reaper"]
    assert {m.carries[0].brand for m in armed} == brands
    weapon_count = sum(not item.known for m in monsters for item in m.carries)
    assert weapon_count == len(armed)  # the prize is the only identified item


@pytest.mark.parametrize(
    ("room", "floor_id", "broken"),
    [
        ("bee_hive", "Spider:1", True),
        ("bee_hive", "Lair:1", False),
        ("jelly_pit", "Slime:3", True),
        ("jelly_pit", "D:18", False),
    ],
)
def test_walls_are_broken_in_spider_and_slime(room, floor_id, broken):
    painted = PaintedRoom(room, floor_id=floor_id)
    assert (
        any(
            position not in painted.interior_cells
            for position in painted.find_terrain_cells("floor")
        )
        == broken
    )
