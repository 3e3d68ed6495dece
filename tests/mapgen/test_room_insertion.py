"""Insertion of any room into any floor."""

from random import Random

import pytest

from game.content.registry import get_content
from game.core.errors import UserError
from game.core.geometry import compute_distance
from game.core.pathfinding import flood_fill
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.mapgen.json_export import serialize_floor
from game.mapgen.room_insertion import find_nearest_allowed_floor, insert_room
from game.model.blueprint import ItemSpawn
from game.model.terrain import get_terrain_table


def insert_test_room(blueprint, room, content_floor_id="", floor=None):
    floor, occupied_cells = floor or blueprint.floor, [spawn.position for spawn in blueprint.spawns]
    return insert_room(
        floor, room, content_floor_id, Random(room), floor.arrival_position, occupied_cells
    )


@pytest.mark.parametrize("floor_id", ["D:1", "D:13", "D:25", "D:26", "Vaults:2", "Gehenna:3"])
def test_every_room_is_joined_to_every_kind_of_floor(floor_id):
    blueprint = generate_floor(create_dungeon_plan("graft"), floor_id)
    before = serialize_floor(blueprint, "")
    for room_id, spec in get_content().room.items():
        floor, spawns, door_front, cleared_cells = insert_test_room(blueprint, room_id)
        room = floor.rooms[-1]
        assert room.id == room_id
        assert compute_distance(door_front, room.doors[0]) == 1 and not room.rect.contains_point(
            door_front
        )
        assert flood_fill(get_terrain_table().walkable[floor.terrain], floor.arrival_position)[
            door_front
        ], room_id
        assert floor.arrival_position == blueprint.floor.arrival_position
        assert all(
            floor.get_terrain(position).stair and link.destination
            for position, link in floor.exits.items()
        )
        assert blueprint.floor.exits.items() <= floor.exits.items()
        assert not any(spawn.position in cleared_cells for spawn in blueprint.spawns), room_id
        ground_item_ids = [
            s.item.id for s in spawns if isinstance(s, ItemSpawn) and s.position == door_front
        ]
        assert ground_item_ids == list(spec.asks)
    assert serialize_floor(blueprint, "") == before


def test_successive_rooms_do_not_overwrite_each_other():
    blueprint = generate_floor(create_dungeon_plan("graft"), "D:2")
    floor, painted = blueprint.floor, []
    for room_id in ("hidden_maze", "kobold_den", "library", "goo_arena", "hidden_well", "morgue"):
        floor = insert_test_room(blueprint, room_id, floor=floor).floor
        area = floor.rooms[-1].rect.slices
        painted.append((area, floor.terrain[area].copy()))
    assert all((floor.terrain[area] == terrain).all() for area, terrain in painted)


def test_room_uses_the_content_of_the_nearest_allowed_floor():
    assert find_nearest_allowed_floor(get_content().room["kobold_den"], "D:1", 1) == "D:7"
    assert find_nearest_allowed_floor(get_content().room["kobold_den"], "Orc:2", 11) == "Orc:2"
    assert find_nearest_allowed_floor(get_content().room["rat_king"], "Lair:3", 11) == "D:5"


def test_errors_suggest_the_nearest_room_or_floor():
    blueprint = generate_floor(create_dungeon_plan("graft"), "D:1")
    with pytest.raises(UserError, match="nearest: kobold_den"):
        insert_test_room(blueprint, "kobld_den")
    with pytest.raises(UserError, match="morgue is never built at D:2; nearest: D:16"):
        insert_test_room(blueprint, "morgue", "D:2")
