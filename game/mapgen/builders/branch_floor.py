"""Build a side-branch floor: generate the terrain of the whole floor, then insert rooms."""

from random import Random

import numpy as np

from game.content.registry import get_content
from game.content.schemas.rooms import MAX_WIDTH, RoomSpec
from game.core.geometry import Point, Rect
from game.core.masks import Mask, count_neighbourhood
from game.core.pathfinding import flood_fill
from game.mapgen.builders.corridors import (
    compute_digging_costs,
    dig_corridor,
    get_accessible_door_positions,
    get_door_front,
)
from game.mapgen.builders.decoration import paint_terrain_patches
from game.mapgen.builders.dungeon_plan import DungeonPlan
from game.mapgen.builders.region_builder import RegionBuilder, get_far_cells
from game.mapgen.builders.room_layout import is_touching
from game.mapgen.builders.terrain_generators import TERRAIN_GENERATORS
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.floor_ids import get_regions_by_floor
from game.mapgen.core.mask_ops import choose_cell, create_interior_mask
from game.mapgen.rooms.room_painter import get_max_room_size, paint_room, roll_room_size
from game.model.floor import FloorExit, Room
from game.model.terrain import get_terrain_table

MIN_COMPONENT_CELLS = 9  # a smaller disconnected area is filled, not connected
MIN_OPEN_FRACTION = 0.25  # of the cells outside rooms
ARRIVAL_MARGIN = 16  # columns at one end, kept free of rooms
COLUMNS_PER_ROOM = 15
ROOM_EDGE_MARGIN = 2  # columns at the far end that only a boss room may occupy


def build_branch_floor(plan: DungeonPlan, floor_id: str, rng: Random) -> RegionBuilder:
    """Build the terrain, stairs and rooms of `floor_id` with its region's terrain generator."""
    builder = RegionBuilder(plan, floor_id, rng, _get_floor_size(plan, floor_id))
    floor, shape = builder.floor, builder.floor.terrain.shape
    passable_mask, doors = TERRAIN_GENERATORS[builder.region.style](rng, shape)
    builder.set_terrain(passable_mask & create_interior_mask(shape), "floor")
    starts_east = rng.random() < 0.5
    planned_rooms = [
        (get_content().room[room], link) for room, link in builder.floor_plan.list_rooms()
    ]
    planned_rooms.sort(key=lambda entry: entry[0].kind != "boss")
    for spec, _ in planned_rooms:
        floor.rooms.append(_reserve_room(builder, spec, starts_east))
    room_mask = builder.get_all_rooms_mask()
    for door in doors:
        if not room_mask[door]:
            builder.set_terrain(door, "door")
    paint_terrain_patches(builder, builder.region.patches, ~room_mask)

    arrival_zone = np.zeros(shape, np.bool_)
    arrival_zone[slice(-ARRIVAL_MARGIN, None) if starts_east else slice(ARRIVAL_MARGIN)] = True
    floor.arrival_position = _find_stair_position(builder, arrival_zone)
    builder.place_stair(floor.arrival_position, "entrance", builder.up_exit)
    _connect_components(builder, room_mask)
    _remove_invalid_doors(builder, doors)
    if floor.floor_below_id:
        exit_zone = get_far_cells(builder) & ~builder.get_near_arrival_mask()
        builder.place_stair(
            _find_stair_position(builder, exit_zone), "exit", FloorExit(floor.floor_below_id)
        )
    for (spec, link), room in zip(planned_rooms, floor.rooms, strict=True):
        paint_room(builder, spec, room, link)
    return builder


def _get_floor_size(plan: DungeonPlan, floor_id: str) -> tuple[int, int]:
    """Return the region's floor size, enlarged if the planned rooms would not fit."""
    width, height = get_regions_by_floor()[floor_id].size
    planned_rooms = plan.floors[floor_id].list_rooms()
    width = max(width, ARRIVAL_MARGIN + COLUMNS_PER_ROOM * len(planned_rooms))
    for room_id, _ in planned_rooms:
        room_width, room_height = get_max_room_size(get_content().room[room_id])
        width = max(width, ARRIVAL_MARGIN + room_width + ROOM_EDGE_MARGIN)
        height = max(height, room_height)
    return min(width, MAX_WIDTH), height


def _find_stair_position(builder: RegionBuilder, allowed_mask: Mask) -> Point:
    """Return a vacant cell of `allowed_mask` with the most safe neighbours."""
    safe_counts = count_neighbourhood(builder.get_safe_mask()) * (
        allowed_mask & builder.get_vacant_mask()
    )
    position = choose_cell(builder.rng, safe_counts == max(safe_counts.max(), 1))
    if position is None:
        raise GenerationFailedError("no free cell for a stair")
    return position


def _reserve_room(builder: RegionBuilder, spec: RoomSpec, starts_east: bool) -> Room:
    """Wall off a rectangle for `spec` away from the arrival; a boss room goes at the far end."""
    floor, rng = builder.floor, builder.rng
    width, height = roll_room_size(spec, rng)
    max_x = floor.width - width - (0 if spec.kind == "boss" else ROOM_EDGE_MARGIN)
    for _ in range(40):
        x = max_x if spec.kind == "boss" else rng.randint(ARRIVAL_MARGIN, max_x)
        x = floor.width - width - x if starts_east else x
        rect = Rect(x, rng.randint(0, floor.height - height), width, height)
        if not any(is_touching(rect.to_inset(-2), room.rect) for room in floor.rooms):
            break
    else:
        raise GenerationFailedError(f"no space for {spec.id}")
    builder.set_terrain(rect.slices, builder.region.wall)
    candidate_positions, walkable = (
        get_accessible_door_positions(builder, spec, rect),
        builder.get_safe_mask(),
    )
    if not candidate_positions:
        raise GenerationFailedError(f"no door for {spec.id}")
    door = rng.choice(
        [position for position in candidate_positions if walkable[get_door_front(rect, position)]]
        or candidate_positions
    )
    builder.reserved[get_door_front(rect, door)] = True
    return Room(spec.id, spec.kind, rect, [door])


def _connect_components(builder: RegionBuilder, room_mask: Mask) -> None:
    """Dig corridors to every room and disconnected area; fill areas that are too small."""
    floor = builder.floor
    costs = compute_digging_costs(
        builder,
        floor.arrival_position,
        (create_interior_mask(room_mask.shape) & ~room_mask).astype(np.int32),
    )
    for room in floor.rooms:
        door_front = get_door_front(room.rect, room.doors[0])
        dig_corridor(
            builder, costs, door_front, flood_fill(builder.get_safe_mask(), floor.arrival_position)
        )
    passable_mask = builder.get_safe_mask()
    connected_mask = flood_fill(passable_mask, floor.arrival_position)
    disconnected_mask = passable_mask & ~connected_mask
    while np.count_nonzero(disconnected_mask):
        candidates = disconnected_mask.ravel().nonzero()[0]
        x, y = divmod(int(candidates[costs.ravel()[candidates].argmin()]), floor.height)
        component_mask = flood_fill(disconnected_mask, (x, y))
        if np.count_nonzero(component_mask) < MIN_COMPONENT_CELLS:
            builder.set_terrain(component_mask, builder.region.wall)
        else:
            dig_corridor(builder, costs, (x, y), connected_mask)
            connected_mask |= component_mask
        disconnected_mask &= ~component_mask
    if np.count_nonzero(connected_mask) < MIN_OPEN_FRACTION * np.count_nonzero(~room_mask):
        raise GenerationFailedError("too few passable cells")


def _remove_invalid_doors(builder: RegionBuilder, doors: list[Point]) -> None:
    """Replace with floor each door whose wall or approach a room, pool or corridor changed."""
    solid = get_terrain_table().solid.take(builder.floor.terrain)
    for x, y in doors:
        sides = solid[x - 1, y], solid[x + 1, y], not solid[x, y - 1], not solid[x, y + 1]
        if builder.floor.get_terrain((x, y)).id == "door" and any(sides) and not all(sides):
            builder.set_terrain((x, y), "floor")
