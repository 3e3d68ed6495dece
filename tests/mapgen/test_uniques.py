"""Placement of uniques and escorts, and the gear of uniques."""

from statistics import median_low

import pytest

from game.content.registry import get_content, get_monster_spec
from game.core.floor_id import MAIN_BRANCH, FloorId
from game.core.geometry import compute_distance
from game.descriptions.contextual import describe_monster
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.builders.population import GROUP_RADIUS
from game.mapgen.builders.unique_monsters import choose_unique_monsters
from game.mapgen.core.floor_ids import get_regions_by_floor
from game.mapgen.generator import generate_floor
from game.model.blueprint import MonsterSpawn
from game.rules.stats import get_stats
from tests.support.combat_fixture import CombatFixture

UNIQUES = [spec for spec in get_content().monster.values() if spec.unique_on]


def list_monster_spawns(plan, floor_id):
    return [s for s in generate_floor(plan, floor_id).spawns if isinstance(s, MonsterSpawn)]


def test_each_run_has_four_to_six_distinct_uniques_and_all_twenty_occur():
    seen_ids = set()
    for seed in range(150):
        floor_ids, monster_ids = zip(*choose_unique_monsters(str(seed)), strict=True)
        main_count = sum(FloorId.parse(floor_id).branch == MAIN_BRANCH for floor_id in floor_ids)
        assert 4 <= main_count <= len(set(monster_ids)) == len(monster_ids) <= 6
        seen_ids.update(monster_ids)
    assert len(seen_ids) == len(UNIQUES) == 20


def test_planned_uniques_are_generated():
    plan = create_dungeon_plan("uniques")
    for floor_id, monster_id in choose_unique_monsters("uniques"):
        assert [spawn.id for spawn in list_monster_spawns(plan, floor_id)].count(monster_id) == 1


def test_escorts_spawn_beside_their_leader():
    plan = create_dungeon_plan("escorts")
    floors = [list_monster_spawns(plan, floor_id) for floor_id in ("D:9", "D:13", "D:18", "D:19")]
    has_escort = [
        any(
            other.id in escort_ids
            and compute_distance(other.position, leader.position) <= GROUP_RADIUS
            for other in spawns
        )
        for spawns in floors
        for leader in spawns
        if (escort_ids := get_monster_spec(leader.id).escorts)
    ]
    assert has_escort
    assert all(has_escort)


@pytest.mark.parametrize("spec", UNIQUES, ids=lambda spec: spec.id)
def test_unique_shows_and_drops_its_gear(spec):
    fight = CombatFixture(depth=spec.level)
    monster = fight.spawn_monster(spec.id, (3, 3), asleep=True)
    description = " ".join(describe_monster(fight.world, monster))
    fight.damage_to_percent(monster, 0)
    assert spec.gear
    for gear in spec.gear:
        assert get_content().item[gear.item].name in description
        assert gear.item in [item.id for item in fight.get_items_at((3, 3))]


def test_gear_changes_the_stats_of_its_owner():
    fight = CombatFixture()
    assert get_stats(fight.world, fight.spawn_monster("skerrit", (3, 3))).reach == 2
    assert get_stats(fight.world, fight.spawn_monster("hilde_anvilborn", (5, 3))).armour[1] > 0


def test_a_main_dungeon_unique_hits_at_least_as_hard_as_its_median_neighbour():
    content = get_content()
    uniques = [spec for spec in content.monster.values() if "D:" in (spec.unique_on or "")]
    assert uniques
    for spec in uniques:
        region = get_regions_by_floor()[spec.unique_on.split("-")[0]]
        median_damage = median_low(sum(content.monster[key].damage) for key in region.monsters)
        assert sum(spec.damage) >= median_damage, spec.id
