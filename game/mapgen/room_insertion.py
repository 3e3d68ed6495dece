"""Build a single room, standalone or inserted into a floor that is in play."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from game.content.registry import get_content
from game.content.schemas.rooms import RoomSpec, is_floor_selected
from game.core.errors import UserError, resolve_name
from game.core.floor_id import MAIN_BRANCH, FloorId
from game.core.geometry import Point, Rect, compute_distance
from game.core.masks import Mask, dilate_mask, mask_to_points
from game.core.pathfinding import flood_fill
from game.mapgen.builders.corridors import (
    compute_digging_costs,
    dig_corridor,
    get_accessible_door_positions,
    get_door_front,
)
from game.mapgen.builders.decoration import place_door_clue
from game.mapgen.builders.exploits import place_exploit
from game.mapgen.builders.region_builder import create_solid_floor, get_monster_weights
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.floor_ids import get_floor_depth, get_regions_by_floor
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.core.mask_ops import create_interior_mask
from game.mapgen.rooms.monster_rooms import is_monster_room_allowed
from game.mapgen.rooms.room_painter import get_door_positions, paint_room, roll_room_size
from game.model.blueprint import Blueprint, ItemSpawn, Spawn
from game.model.floor import Floor, FloorExit, Room
from game.model.item_generation import to_id_tuple
from game.model.items import Item
from game.model.terrain import get_terrain_table

MAX_FLOOR_WIDTH = 1000  # room insertion does not widen a floor beyond this
CLAIMED_CELL_COST_MULTIPLIER = 40  # corridors cross rooms and occupied cells only as a last resort
_FLOOR_ARRAY_NAMES = (
    "terrain",
    "lit",
    "no_dig",
    "no_teleport",
    "tints",
    "memory",
    "visible",
    "searched",
)


class RoomInsertion(NamedTuple):
    """Result of `insert_room`: the modified copy of the floor and the entities to change."""

    floor: Floor
    spawns: list[Spawn]
    door_front: Point  # the cell outside the room's door
    cleared_cells: list[Point]  # entities on these cells must be deleted


def is_room_allowed(spec: RoomSpec, floor_id: str) -> bool:
    """Return whether normal generation can place `spec` on `floor_id`."""
    if spec.horde:
        return is_monster_room_allowed(spec, floor_id)
    if spec.always:
        return is_floor_selected(spec.always, floor_id)
    region = get_regions_by_floor()[floor_id]
    if spec.kind == "hidden":
        return is_floor_selected(region.hidden_on, floor_id)
    return region.branch == MAIN_BRANCH and replace(spec, weight=1).is_eligible(
        region.id, get_floor_depth(floor_id)
    )


def find_nearest_allowed_floor(spec: RoomSpec, floor_id: str, depth: int) -> str:
    """Return the id of the floor closest to `depth` that allows `spec`.

    Prefer `floor_id` itself; on a tie, prefer its branch.
    """
    branch = FloorId.parse(floor_id).branch if floor_id else ""
    allowed_floor_ids = [
        candidate_id
        for candidate_id in get_regions_by_floor()
        if is_room_allowed(spec, candidate_id)
    ] or list(get_regions_by_floor())
    if floor_id in allowed_floor_ids:
        return floor_id
    return min(
        allowed_floor_ids,
        key=lambda candidate_id: (
            abs(get_floor_depth(candidate_id) - depth),
            get_regions_by_floor()[candidate_id].branch != branch,
        ),
    )


def _get_room_spec_for_floor(room_id: str, floor_id: str) -> RoomSpec:
    spec = get_content().room[resolve_name("room", room_id, get_content().room)]
    if floor_id not in get_regions_by_floor() or (
        spec.horde and not is_room_allowed(spec, floor_id)
    ):
        nearest = find_nearest_allowed_floor(
            spec, floor_id, get_floor_depth(floor_id) if floor_id in get_regions_by_floor() else 1
        )
        raise UserError(f"{spec.id} is never built at {floor_id}; nearest: {nearest}")
    return spec


def build_standalone_room(room_id: str, floor_id: str, rng: Random) -> Blueprint:
    """Return a floor that consists only of `room_id` and its walls."""
    spec = _get_room_spec_for_floor(room_id, floor_id)
    rect = Rect(0, 0, *roll_room_size(spec, rng))
    builder = MapBuilder(Blueprint(create_solid_floor(floor_id, rect.width, rect.height)), rng)
    room = Room(spec.id, spec.kind, rect, [rng.choice(get_door_positions(spec, rect))])
    builder.floor.rooms.append(room)
    builder.floor.arrival_position = room.doors[0]
    paint_room(builder, spec, room, _get_default_exit(spec))
    return builder.blueprint


def insert_room(
    floor: Floor,
    room_id: str,
    content_floor_id: str,
    rng: Random,
    player_position: Point,
    occupied_cells: list[Point],
) -> RoomInsertion:
    """Insert `room_id` in unused rock near `player_position`, or widen the floor to fit it.

    The room is populated as on `content_floor_id` or, if that is empty, as on the nearest floor
    that allows it. Its required items, such as a key, are placed outside its door. `floor` is not
    modified.
    """
    spec = get_content().room[resolve_name("room", room_id, get_content().room)]
    content_floor_id = content_floor_id or find_nearest_allowed_floor(
        spec, floor.floor_id, floor.depth
    )
    size = roll_room_size(_get_room_spec_for_floor(spec.id, content_floor_id), rng)
    rect = _find_unused_rect(floor, size, player_position, occupied_cells)
    if rect is None:
        top = min(max(player_position[1] - size[1] // 2, 1), max(floor.height - size[1] - 1, 1))
        rect = Rect(floor.width + 1, top, *size)
    if rect.right > MAX_FLOOR_WIDTH:
        raise UserError(f"{floor.floor_id} has no space left for another room")
    floor = _pad_floor(floor, rect.right + 2, rect.bottom + 2)
    builder = MapBuilder(Blueprint(floor), rng, content_floor_id, get_floor_depth(content_floor_id))
    builder.set_terrain(rect.slices, "wall")
    floor.lit[rect.slices], floor.no_teleport[rect.slices] = True, False
    door, corridor_cells = _dig_corridor_to_room(
        builder, spec, rect, player_position, occupied_cells
    )
    room = Room(spec.id, spec.kind, rect, [door])
    _paint_inserted_room(builder, spec, room)
    door_front = get_door_front(rect, door)
    if get_terrain_table().secret[floor.terrain[door]]:
        place_door_clue(builder, door, door_front)
    with suppress(GenerationFailedError):  # the room is still usable without its device
        place_exploit(builder, room)
    for item in spec.asks:
        builder.add_spawn(ItemSpawn(Item(item), door_front))
    for position in rect.list_points():
        floor.memory[position], floor.searched[position] = 0, False
    return RoomInsertion(
        floor,
        builder.blueprint.spawns,
        door_front,
        [*rect.list_points(), *corridor_cells, door_front],
    )


def _pad_floor(floor: Floor, width: int, height: int) -> Floor:
    """Return a copy of `floor` padded to at least `width` by `height`."""
    margins = (0, max(width - floor.width, 0)), (0, max(height - floor.height, 0))
    fill = {"terrain": get_terrain_table().code_by_id["wall"], "lit": True}
    return replace(
        floor,
        **{
            a: np.pad(getattr(floor, a), margins, constant_values=fill.get(a, 0))
            for a in _FLOOR_ARRAY_NAMES
        },
        fields={name: np.pad(strength, margins) for name, strength in floor.fields.items()},
        rooms=[replace(room) for room in floor.rooms],
        exits=dict(floor.exits),
        triggers=list(floor.triggers),
        remembered_entities=dict(floor.remembered_entities),
    )


def _get_claimed_mask(floor: Floor, occupied_cells: list[Point]) -> Mask:
    """Return the mask of closed rooms, exits and `occupied_cells`."""
    claimed = np.zeros_like(floor.lit)
    for room in floor.rooms:
        if room.kind not in ("standard", "connection") or len(room.doors) == 1:
            claimed[room.rect.slices] = True
    for position in (*occupied_cells, *floor.exits):
        claimed[position] = True
    return claimed


def _find_unused_rect(
    floor: Floor, size: tuple[int, int], target: Point, occupied_cells: list[Point]
) -> Rect | None:
    """Return the solid rectangle of `size` nearest to `target`, with a one-cell corridor margin."""
    terrain_table, (width, height) = get_terrain_table(), size
    if floor.width < width + 4 or floor.height < height + 4:
        return None
    rock = terrain_table.solid & ~terrain_table.transparent & ~terrain_table.secret
    used = dilate_mask(
        ~rock[floor.terrain] | _get_claimed_mask(floor, occupied_cells)
    ) | ~create_interior_mask(floor.terrain.shape, 2)
    blocked = np.asarray(np.lib.stride_tricks.sliding_window_view(used, size).any(axis=(2, 3)))
    candidate_rects = (Rect(x, y, width, height) for x, y in mask_to_points(~blocked))
    return min(
        candidate_rects, key=lambda rect: compute_distance(rect.centre, target), default=None
    )


def _dig_corridor_to_room(
    builder: MapBuilder,
    spec: RoomSpec,
    rect: Rect,
    player_position: Point,
    occupied_cells: list[Point],
) -> tuple[Point, list[Point]]:
    """Dig to the cheapest door position; return that position and the changed cells."""
    floor, terrain_table = builder.floor, get_terrain_table()
    cost_multipliers = np.where(
        _get_claimed_mask(floor, occupied_cells), CLAIMED_CELL_COST_MULTIPLIER, 1
    ).astype(np.int32)
    cost_multipliers[rect.slices] = 0
    start = (
        player_position
        if terrain_table.walkable[floor.terrain[player_position]]
        else floor.arrival_position
    )
    costs = compute_digging_costs(builder, start, cost_multipliers)
    candidate_positions = get_accessible_door_positions(builder, spec, rect)
    door = min(candidate_positions, key=lambda position: costs.item(get_door_front(rect, position)))
    connected_mask = flood_fill(terrain_table.walkable.take(floor.terrain), start)
    return door, dig_corridor(builder, costs, get_door_front(rect, door), connected_mask)


def _get_default_exit(spec: RoomSpec) -> FloorExit | None:
    for region in get_regions_by_floor().values():
        for guaranteed_room in (region.entrance, *region.promises):
            if (
                guaranteed_room
                and spec.id in to_id_tuple(guaranteed_room.room)
                and guaranteed_room.leads
            ):
                return FloorExit(guaranteed_room.leads, warning=guaranteed_room.warning)
    return None


def _paint_inserted_room(builder: MapBuilder, spec: RoomSpec, room: Room) -> None:
    """Paint `room`, keeping the floor's arrival and replacing stairs that have no destination."""
    floor = builder.floor
    saved_values = floor.arrival_position, floor.landing_position, floor.summon_monster_ids
    floor.summon_monster_ids = (
        list(get_monster_weights(builder.floor_id)) or floor.summon_monster_ids
    )
    link = (
        floor.exits.get(floor.arrival_position)
        if spec.role == "entrance"
        else _get_default_exit(spec)
    )
    floor.rooms.append(room)
    paint_room(builder, spec, room, link)
    floor.arrival_position, floor.landing_position, floor.summon_monster_ids = saved_values
    for position in room.rect.list_points():
        if floor.get_terrain(position).stair and not (
            position in floor.exits and floor.exits[position].destination
        ):
            floor.exits.pop(position, None)
            builder.set_terrain(position, spec.floor)
