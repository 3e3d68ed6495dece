"""Dungeon plan allocation over many seeds, and floor id parsing."""

from collections import Counter
from random import Random

import msgspec
import pytest

from game.content.registry import get_content
from game.core.errors import UserError
from game.mapgen.builders.dungeon_plan import (
    DungeonPlan,
    RoomQueue,
    create_dungeon_plan,
    resolve_quest_portal,
)
from game.mapgen.core.floor_ids import list_floor_ids, parse_floor_id


@pytest.fixture(scope="module")
def plans():
    return [create_dungeon_plan(str(seed)) for seed in range(400)]


def get_rooms_of_kind(floor, kind):
    return [room for room in floor.rooms if get_content().room[room].kind == kind]


def test_plan_round_trips_through_msgpack():
    plan = create_dungeon_plan("any text ☃")
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(plan), type=DungeonPlan) == plan


def test_room_queue_weights_its_first_three_specs_6_3_1():
    room_queue, index_counts = RoomQueue(Random(1), "hidden"), Counter()
    assert len(room_queue.room_specs) == 12
    for _ in range(10_000):
        before = [room_spec.id for room_spec in room_queue.room_specs]
        room_spec = room_queue.draw_room(lambda room: True)
        index_counts[before.index(room_spec.id)] += 1
        assert room_queue.room_specs[-1] is room_spec
    assert {n: count / 100 for n, count in index_counts.items()} == pytest.approx(
        {0: 60, 1: 30, 2: 10}, abs=1.5
    )


def test_one_valid_floor_in_ten_has_a_monster_room(plans):
    # These floors allow a monster room even after the den and the hive are used.
    floor_ids = [f"{branch}:{n}" for branch in ("Elf", "Slime", "Vaults", "Orc") for n in (1, 2, 3)]
    floor_ids += ["Crypt:2", "Vaults:4", "Dis:1", "Lair:5", "Lair:6", "Lair:7"]
    rooms = [
        len(get_rooms_of_kind(plan.floors[floor_id], "monster"))
        for plan in plans
        for floor_id in floor_ids
    ]
    assert 100 * sum(rooms) / len(rooms) == pytest.approx(10, abs=1)


def test_region_that_rolls_no_monster_room_is_given_exactly_one(plans):
    counts = [
        sum(len(get_rooms_of_kind(plan.floors[f"D:{top + n}"], "monster")) for n in range(4))
        for plan in plans
        for top in (11, 16, 21)
    ]
    assert min(counts) == 1
    assert sum(counts) / len(counts) == pytest.approx(4 * 0.1 + 0.9**4, abs=0.025)


def test_no_run_has_two_dens_or_two_hives(plans):
    runs = [Counter(room for floor in p.floors.values() for room in floor.rooms) for p in plans]
    assert max(run["kobold_den"] for run in runs) == max(run["bee_hive"] for run in runs) == 1


def test_secrets_feeling_occurs_only_on_floors_that_allow_hidden_rooms(plans):
    floor_ids = {
        floor_id
        for p in plans
        for floor_id, floor in p.floors.items()
        if floor.feeling == "secrets"
    }
    assert floor_ids == {f"D:{n}" for n in range(2, 25) if n % 5 and n != 21}


def test_branch_entrances_cover_exactly_the_allowed_floors(plans):
    entrances_by_branch = {
        branch: {plan.branch_entrances[branch] for plan in plans}
        for branch in plans[0].branch_entrances
    }
    assert entrances_by_branch == {
        "Mine": {"D:12", "D:13", "D:14"},
        "Lair": {"D:8", "D:9", "D:11"},
        "Orc": {"D:9", "D:11", "D:12"},
        "Elf": {"Orc:3", "Orc:4"},
        "Spider": {"Lair:3", "Lair:4", "Lair:5", "Lair:6"},
        "Slime": {"Lair:6", "Lair:7", "Lair:8"},
        "Vaults": {"D:13", "D:14"},
        "Crypt": {"Vaults:2", "Vaults:3"},
        "Gehenna": {"D:21"},
        "Cocytus": {"D:22"},
        "Tartarus": {"D:23"},
        "Dis": {"D:24"},
    }


def test_every_role_can_reach_its_own_quest_and_the_tomb(plans):
    assert [
        resolve_quest_portal(plans[0], "monk", portal) for portal in ("quest:own", "quest:other")
    ] == [
        "Mon:1",
        "Arc:1",
    ]
    assert resolve_quest_portal(plans[0], "archeologist", "quest:own") == "Arc:1"
    others = {resolve_quest_portal(plan, "archeologist", "quest:other") for plan in plans}
    assert others == {"Cav:1", "Mon:1", "Kni:1", "Pri:1", "Bar:1", "Val:1"}


def test_floor_id_parsing_ignores_case():
    assert list_floor_ids()[:26] == [f"D:{n}" for n in range(1, 27)]
    assert all(parse_floor_id(floor_id.upper()) == floor_id for floor_id in list_floor_ids())
    assert parse_floor_id("depths:5") == "D:20"


@pytest.mark.parametrize("text", ["", "D:0", "D:27", "Depths:6", "Liar:2", "D:one"])
def test_unknown_floor_id_raises_user_error(text):
    with pytest.raises(UserError, match=r"unknown place.*nearest"):
        parse_floor_id(text)


@pytest.mark.parametrize(
    ("text", "nearest"), [("D:27", "D:26"), ("lair", "Lair:1"), ("d:0", "D:1")]
)
def test_out_of_range_floor_id_suggests_the_nearest_floor(text, nearest):
    with pytest.raises(UserError, match=f"nearest: {nearest}$"):
        parse_floor_id(text)
