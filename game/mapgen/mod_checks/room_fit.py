"""Finds the floors that a room can be generated on, and tests that it fits on them."""

from contextlib import suppress

from game.content.registry import get_content
from game.content.schemas.rooms import RoomSpec, is_floor_selected
from game.core.rng import create_rng
from game.mapgen.builders.branch_floor import ARRIVAL_MARGIN
from game.mapgen.builders.dungeon_plan import DungeonPlan
from game.mapgen.builders.room_graph import RoomGraphBuilder
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.floor_ids import get_floor_depth, get_regions_by_floor, is_boss_floor
from game.mapgen.rooms.monster_rooms import is_monster_room_allowed

LAYOUT_ATTEMPTS = 3

FitResults = dict[tuple[object, ...], bool]


def list_room_floors(room: RoomSpec) -> list[str]:
    """Return the floors whose generator can select `room`, other than through `below`."""
    selectors = [room.always] + [
        guarantee.places
        for region in get_content().region.values()
        for guarantee in (region.entrance, *region.promises)
        if guarantee and guarantee.room == room.id
    ]
    return [
        floor_id
        for floor_id in get_regions_by_floor()
        if any(is_floor_selected(selector, floor_id) for selector in selectors)
        or _is_randomly_selected(room, floor_id)
    ]


def _is_randomly_selected(room: RoomSpec, floor_id: str) -> bool:
    region = get_regions_by_floor()[floor_id]
    if room.always or is_boss_floor(floor_id):
        return False
    if room.horde:
        return is_monster_room_allowed(room, floor_id)
    if room.kind == "hidden":
        return room.weight > 0 and not room.role and is_floor_selected(region.hidden_on, floor_id)
    if room.kind == "special":
        is_drawn = region.special_rooms[1] > 0 and not room.role
    else:
        is_drawn = room.is_through_room and region.style == "rooms"
    return is_drawn and room.is_eligible(region.id, get_floor_depth(floor_id))


def get_max_size(room: RoomSpec) -> tuple[int, int]:
    """Return the largest (width, height) of `room`, including its walls."""
    rows = room.map.split()
    return (len(rows[0]) + 2, len(rows) + 2) if rows else (room.width[1], room.height[1])


def find_undersized_floor(room: RoomSpec, plan: DungeonPlan, results: FitResults) -> str | None:
    """Return a floor that can select `room` but cannot hold it at its largest size, or None.

    Only the floor with the most planned rooms is tested in each region. `results` holds the
    earlier tests on `plan`, which rooms of the same size and door rules share.
    """
    floor_ids = sorted(list_room_floors(room), key=lambda f: len(plan.floors[f].list_rooms()))
    floor_by_region = {get_regions_by_floor()[floor_id].id: floor_id for floor_id in floor_ids}
    for floor_id in floor_by_region.values():
        key = floor_id, get_max_size(room), room.kind, room.role, room.door_limit, room.door_at
        if key not in results:
            results[key] = _can_fit_room(room, plan, floor_id)
        if not results[key]:
            return floor_id
    return None


def _can_fit_room(room: RoomSpec, plan: DungeonPlan, floor_id: str) -> bool:
    region, size = get_regions_by_floor()[floor_id], get_max_size(room)
    if region.style != "rooms":
        margin = 0 if room.kind == "boss" else ARRIVAL_MARGIN + 2
        return size[0] + margin <= region.size[0] and size[1] <= region.size[1]
    rng = create_rng(plan.seed, "fit", floor_id)
    for _ in range(LAYOUT_ATTEMPTS):
        builder = RoomGraphBuilder(plan, floor_id, rng)
        other_rooms = [planned for planned in builder.planned_rooms if planned[0] != room.id]
        builder.planned_rooms = [(room.id, size), *other_rooms]
        with suppress(GenerationFailedError):
            builder.build_layout()
            return True
    return False
