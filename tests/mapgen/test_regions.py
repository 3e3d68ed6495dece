"""Differences between the main-branch regions, and between floor feelings."""

from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from game.content.registry import get_content
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.builders.room_graph import RoomGraphBuilder
from game.mapgen.builders.room_layout import RoomLayout
from game.mapgen.core.floor_ids import get_regions_by_floor, list_floor_ids
from game.mapgen.generator import generate_floor
from game.model.blueprint import FixtureSpawn
from game.model.terrain import get_terrain_table

REGION_FIRST_DEPTHS = range(1, 26, 5)


def count_hidden_rooms(plan, depth):
    rooms = plan.floors[f"D:{depth}"].rooms
    return sum(get_content().room[room].kind == "hidden" for room in rooms)


def test_each_region_has_its_own_look_traps_and_six_monsters():
    main_regions = [get_regions_by_floor()[f"D:{top}"] for top in REGION_FIRST_DEPTHS]
    assert all(len(region.monsters) >= 6 for region in main_regions)
    for a, b in combinations(main_regions, 2):
        assert a.palette != b.palette and a.patches != b.patches
        assert a.traps.keys() != b.traps.keys()
        assert len(a.monsters.keys() - b.monsters.keys()) >= 5


def test_entrance_rooms_vary_with_depth():
    floors = (
        generate_floor(create_dungeon_plan(str(n)), f"D:{top + 1}").floor
        for top in REGION_FIRST_DEPTHS
        for n in range(4)
    )
    entrances = {(floor.depth, floor.get_room_at(floor.arrival_position).id) for floor in floors}
    assert len({room for _, room in entrances}) >= 5


def test_rooms_form_one_loop_or_a_figure_of_eight(monkeypatch):
    loops, add_loop = Counter(), RoomLayout.add_loop
    monkeypatch.setattr(
        RoomLayout,
        "add_loop",
        lambda *arguments: (add_loop(*arguments), loops.update(arguments[:1])),
    )
    layouts = [
        RoomGraphBuilder(create_dungeon_plan("1"), "D:22", Random(n)).build_layout()
        for n in range(20)
    ]
    assert {loops[layout] for layout in layouts} == {1, 2}


def test_a_region_has_two_or_three_hidden_rooms_and_a_secretive_floor_one_more():
    budgets, per_floor_counts = set(), set()
    for plan in map(create_dungeon_plan, map(str, range(100))):
        for top in REGION_FIRST_DEPTHS:
            counts = [
                (plan.floors[f"D:{depth}"].feeling == "secrets", count_hidden_rooms(plan, depth))
                for depth in range(top, top + 4)
            ]
            budgets.add(sum(count - has_secrets_feeling for has_secrets_feeling, count in counts))
            per_floor_counts.update(counts)
    assert budgets == {2, 3}
    assert per_floor_counts == {(False, 0), (False, 1), (True, 1), (True, 2)}


def make_terrain_counter(*ids):
    return lambda blueprint: sum(
        (blueprint.floor.terrain == get_terrain_table().code_by_id[i]).sum() for i in ids
    )


def get_fixture_specs(blueprint):
    return [get_content().fixture[s.id] for s in blueprint.spawns if isinstance(s, FixtureSpawn)]


METRIC_BY_FEELING = {
    "chasms": make_terrain_counter("chasm"),
    "water": make_terrain_counter("water"),
    "grass": make_terrain_counter("grass", "high_grass"),
    "dark": lambda blueprint: (~blueprint.floor.lit).sum(),
    "large": lambda blueprint: sum(room.kind == "standard" for room in blueprint.floor.rooms),
    "traps": lambda blueprint: sum(
        fixture.kind == "trap" for fixture in get_fixture_specs(blueprint)
    ),
}


@pytest.mark.parametrize("feeling", sorted(get_content().feeling.keys() - {"secrets"}))
def test_feeling_sets_the_greeting_and_increases_its_metric(feeling):
    def generate_floors(feeling_id):
        for seed in range(8):
            plan = create_dungeon_plan(str(seed))
            plan.floors["D:7"].feeling, plan.floors["D:7"].rooms = feeling_id, []
            yield generate_floor(plan, "D:7")

    blueprints, measure = list(generate_floors(feeling)), METRIC_BY_FEELING[feeling]
    assert {blueprint.floor.arrival_message for blueprint in blueprints} == {
        get_content().feeling[feeling].text
    }
    assert fmean(map(measure, blueprints)) > 1.15 * fmean(map(measure, generate_floors(None)))


def test_dewcatchers_and_seedpods_grow_only_in_the_secret_garden():
    plans = (create_dungeon_plan(str(seed)) for seed in range(20))
    plan = next(p for p in plans if any("hidden_garden" in f.rooms for f in p.floors.values()))
    room_ids = set()
    for blueprint in (generate_floor(plan, floor_id) for floor_id in list_floor_ids()):
        for spawn in blueprint.spawns:
            if isinstance(spawn, FixtureSpawn) and spawn.id in ("dewcatcher", "seedpod"):
                room_ids.add(getattr(blueprint.floor.get_room_at(spawn.position), "id", None))
    assert room_ids == {"hidden_garden"}
