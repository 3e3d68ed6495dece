"""Fill one room from its spec, after a builder has chosen its rectangle and doors."""

from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from game.content.schemas.rooms import RoomSpec
from game.core.geometry import Point, Rect
from game.core.rng import Range, roll_range
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.rooms.connectivity import connect_room_interior
from game.mapgen.rooms.monster_rooms import assign_prize, populate_monster_room
from game.mapgen.rooms.placement import run_placement_steps
from game.mapgen.rooms.room_view import PLAIN_WALL_IDS, Orientation, RoomView
from game.model.floor import FloorExit, Room
from game.model.terrain import get_terrain_table

# Other map characters are the room's floor. Each character is also a named mask.
ROOM_LEGEND = {
    "#": "wall", "%": "rock", ",": "floor_special", "~": "water", ":": "chasm", "=": "bridge",
    '"': "high_grass", "+": "door", "|": "iron_bars", "}": "lava",
}  # fmt: skip


def get_max_room_size(spec: RoomSpec) -> tuple[int, int]:
    """Return the largest `(width, height)` that `spec` allows, including walls."""
    if spec.map:
        width, height = _parse_room_map(spec.map).shape
        return width + 2, height + 2
    return spec.width[1], spec.height[1]


def roll_room_size(spec: RoomSpec, rng: Random) -> tuple[int, int]:
    """Return a random `(width, height)` for `spec`, including walls."""
    if spec.map:
        return get_max_room_size(spec)

    def roll_side(value_range: Range) -> int:
        return (
            roll_range(rng, (value_range[0] // 2, (value_range[1] - 1) // 2)) * 2 + 1
            if spec.odd
            else roll_range(rng, value_range)
        )

    return roll_side(spec.width), roll_side(spec.height)


def get_door_positions(spec: RoomSpec, rect: Rect) -> list[Point]:
    """Return the wall cells of `rect` where `spec` allows a door."""
    is_centred = spec.door_at == "middle"
    xs = [rect.centre[0]] if is_centred else range(rect.x + 1, rect.right)
    ys = [rect.centre[1]] if is_centred else range(rect.y + 1, rect.bottom)
    horizontal_walls = [(x, y) for y in (rect.y, rect.bottom) for x in xs]
    return horizontal_walls + [(x, y) for x in (rect.x, rect.right) for y in ys]


def paint_room(
    builder: MapBuilder, spec: RoomSpec, room: Room, floor_exit: FloorExit | None = None
) -> None:
    """Paint the terrain and spawns of `room`; its stair or portal, if any, gets `floor_exit`."""
    room_view = RoomView(
        builder,
        room.rect,
        room.doors,
        _choose_orientation(spec, room, builder.rng),
        floor_exit=floor_exit,
    )
    terrain_codes = get_terrain_table().code_by_id
    room_view.terrain[1:-1, 1:-1] = terrain_codes[spec.floor]
    for door in room.doors:
        if spec.door_terrain or builder.floor.get_terrain(door).id in PLAIN_WALL_IDS:
            builder.set_terrain(door, spec.door_terrain or "door")
    if spec.wall:
        room_view.terrain[room_view.get_named_mask("walls")] = terrain_codes[spec.wall]
    for threshold in room_view.thresholds:
        room_view.reserved[threshold] = True
    if spec.map:
        _apply_room_map(room_view, spec)
    if spec.horde:
        populate_monster_room(room_view, spec.horde)
    run_placement_steps(room_view, spec.place)
    if spec.horde and room.doors:
        assign_prize(room_view, spec.horde)
    must_connect = (
        spec.kind not in ("special", "hidden", "monster") if spec.joined is None else spec.joined
    )
    if must_connect and room.doors:
        connect_room_interior(room_view, spec.path or spec.floor)
    if not must_connect or any(
        builder.floor.get_terrain(door).solid for door in room.doors if spec.door_terrain
    ):
        room_view.get_array_view(builder.floor.no_teleport)[room_view.interior_mask] = True


def _get_first_door(room: Room) -> Point:
    return room.doors[0] if room.doors else (room.rect.x, room.rect.centre[1])


def get_room_orientation(room: Room) -> Orientation:
    """Return the orientation that puts the first door of `room` on the left."""
    (x, y), rect = _get_first_door(room), room.rect
    if x in (rect.x, rect.right):
        return Orientation(False, x == rect.right, room.mirrored)
    return Orientation(True, y == rect.bottom, room.mirrored)


def _choose_orientation(spec: RoomSpec, room: Room, rng: Random) -> Orientation:
    """Roll `room.mirrored` and return its orientation, unless the room's map cannot rotate."""
    (x, y), rect = _get_first_door(room), room.rect
    if spec.map and rect.width != rect.height and x not in (rect.x, rect.right):
        return Orientation(False, x > rect.centre[0], y == rect.bottom)
    room.mirrored = rng.random() < 0.5
    return get_room_orientation(room)


@cache
def _parse_room_map(text: str) -> NDArray[np.str_]:
    return np.array([list(row) for row in text.split()]).T


def _apply_room_map(room_view: RoomView, spec: RoomSpec) -> None:
    character_grid = _parse_room_map(spec.map)
    width, height = character_grid.shape
    area = Rect(
        (room_view.width - width) // 2, (room_view.height - height) // 2, width, height
    ).slices
    legend = ROOM_LEGEND | spec.legend
    for character in dict.fromkeys("".join(spec.map.split())):
        mask = room_view.named_masks[character] = room_view.create_mask()
        mask[area] = character_grid == character
        room_view.terrain[mask] = get_terrain_table().code_by_id[legend.get(character, spec.floor)]
