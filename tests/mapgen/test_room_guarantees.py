"""The sweep reports each violated guarantee about rooms."""

from copy import deepcopy

import pytest

from game.content.registry import get_content
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.mapgen.sweep.room_guarantees import REGION_DEPTHS, check_room_guarantees
from game.mapgen.sweep.secret_sweep import check_region_cache, check_trap_tells
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn


@pytest.fixture(scope="module")
def dungeon():
    plan = create_dungeon_plan("guarantees")
    return {f"D:{depth}": generate_floor(plan, f"D:{depth}") for depth in range(1, 26)}


def list_errors(dungeon):
    errors = list(check_room_guarantees(dungeon))
    for depths in REGION_DEPTHS:
        errors += check_region_cache([dungeon[f"D:{depth}"] for depth in depths])
    for blueprint in dungeon.values():
        errors += check_trap_tells(blueprint)
    return errors


def get_fixture_spec(spawn):
    return get_content().fixture[spawn.id if isinstance(spawn, FixtureSpawn) else "chest"]


def is_tell(spawn):
    return any(get_fixture_spec(spawn).id == spec.tell for spec in get_content().fixture.values())


def test_generated_dungeon_has_no_violation(dungeon):
    assert list_errors(dungeon) == []


def test_every_monster_room_declares_a_prize_and_several_devices():
    """The sweep checks only what a room declares, so that a mod's room needs neither."""
    hordes = [spec.horde for spec in get_content().room.values() if spec.kind == "monster"]
    assert len(hordes) >= 9 and all(horde.prize and len(horde.exploits) > 1 for horde in hordes)


@pytest.mark.parametrize(
    ("is_removed", "expected"),
    [
        (lambda s: isinstance(s, FixtureSpawn) and s.link, "has no device outside it"),
        (lambda s: isinstance(s, FixtureSpawn) and s.id == "mummy_trap", "first tomb"),
        (lambda s: isinstance(s, MonsterSpawn) and s.carries, "one prize"),
        (lambda s: isinstance(s, MonsterSpawn), "6 to 10 sleepers"),
        (lambda s: isinstance(s, ItemSpawn) and s.exclusive_group, "5 identified items"),
        (lambda s: isinstance(s, ItemSpawn) and s.price >= 650, "costs 650 gold"),
        (lambda s: isinstance(s, ItemSpawn) and s.item.id != "ration", "repeats most of the stock"),
        (lambda s: get_fixture_spec(s).buried, "has 0 buried caches"),
        (lambda s: get_fixture_spec(s).locates, "its evidence is missing"),
        (is_tell, "has no tell"),
    ],
)
def test_missing_spawn_is_reported(dungeon, is_removed, expected):
    corrupted = {
        floor_id: Blueprint(blueprint.floor, [s for s in blueprint.spawns if not is_removed(s)])
        for floor_id, blueprint in dungeon.items()
    }
    assert any(expected in error for error in list_errors(corrupted))


@pytest.mark.parametrize(
    ("is_removed", "expected"),
    [
        (lambda room: room.kind == "monster", "D:16-19: has no monster room"),
        (lambda room: room.id == "choice_vault", "D:1-4: has 0 choice vaults"),
    ],
)
def test_missing_room_is_reported(dungeon, is_removed, expected):
    dungeon = deepcopy(dungeon)
    for blueprint in dungeon.values():
        blueprint.floor.rooms = [room for room in blueprint.floor.rooms if not is_removed(room)]
    assert expected in list_errors(dungeon)


def test_unidentified_bait_is_reported(dungeon):
    dungeon = deepcopy(dungeon)
    for blueprint in dungeon.values():
        for spawn in blueprint.spawns:
            if isinstance(spawn, ItemSpawn):
                spawn.is_identified = False
    assert any("has an unidentified bait" in error for error in list_errors(dungeon))
