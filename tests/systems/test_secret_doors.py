"""Secret doors are entities that a search queries."""

from game.ecs.components import SecretDoor
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model.commands import Search
from game.model.terrain import get_terrain_table
from game.rules.environment import set_terrain
from tests.support.map_fixture import MapFixture

NEAR_DOOR, FAR_DOOR = (2, 0), (6, 0)


def get_door_states(world):
    return {door.point: door.is_found for _, (door,) in world.get_components(SecretDoor)}


def test_search_finds_only_doors_in_range_and_the_result_is_saved():
    fixture = MapFixture("########\n#@.....#\n########")
    world = fixture.world
    door_mask = world.floor.create_mask([NEAR_DOOR, FAR_DOOR])
    set_terrain(world, door_mask, get_terrain_table().code_by_id["secret_door"])
    assert get_door_states(world) == {NEAR_DOOR: False, FAR_DOOR: False}
    fixture.execute_command(Search())
    assert world.floor.get_terrain(NEAR_DOOR).id == "door"
    restored_world = restore_snapshot(create_snapshot(fixture.game), {}).world
    assert get_door_states(restored_world) == {NEAR_DOOR: True, FAR_DOOR: False}
