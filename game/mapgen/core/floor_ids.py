"""The floors of the active content: enumeration, name resolution and region look-up."""

from game.content.registry import cache_per_content, get_content
from game.content.schemas.prefabs import PrefabSpec
from game.content.schemas.regions import RegionSpec
from game.content.schemas.rooms import RoomSpec, is_floor_selected
from game.core.errors import UserError, resolve_name
from game.core.floor_id import MAIN_BRANCH, FloorId, split_floor_id


@cache_per_content
def get_regions_by_floor() -> dict[str, RegionSpec]:
    """Return regions by floor id: the main branch from the top, then side branches by depth."""
    specs = sorted(
        get_content().region.values(), key=lambda r: (r.branch != MAIN_BRANCH, r.depths, r.id)
    )
    return {
        str(FloorId(spec.branch, number)): spec
        for spec in specs
        for number in range(spec.floors[0], spec.floors[1] + 1)
    }


@cache_per_content
def get_prefabs_by_floor() -> dict[str, PrefabSpec]:
    """Return the prefab specs by floor id."""
    return {level.place: level for level in get_content().level.values()}


def list_floor_ids() -> list[str]:
    """Return every floor id: procedural floors first, then prefabs."""
    return list(dict.fromkeys([*get_regions_by_floor(), *sorted(get_prefabs_by_floor())]))


def list_main_floor_ids() -> list[str]:
    return [
        floor_id
        for floor_id, region in get_regions_by_floor().items()
        if region.branch == MAIN_BRANCH
    ]


def parse_floor_id(text: str) -> str:
    """Return the canonical floor id for `text`, ignoring case and resolving region aliases.

    >>> parse_floor_id("lair:2"), parse_floor_id("DEPTHS:1")
    ('Lair:2', 'D:16')
    """
    floor_id_by_name = {floor_id: floor_id for floor_id in list_floor_ids()}
    for floor_id, region in get_regions_by_floor().items():
        if region.alias:
            floor_id_by_name[str(FloorId(region.alias, get_index_in_region(floor_id) + 1))] = (
                floor_id
            )
    branch, number = split_floor_id(text.strip().lower())
    branch_floor_ids = [
        floor_id
        for floor_id in floor_id_by_name
        if FloorId.parse(floor_id).branch.lower() == branch
    ]
    if branch_floor_ids and not any(
        str(FloorId.parse(floor_id).number) == number for floor_id in branch_floor_ids
    ):
        nearest = branch_floor_ids[: max(int(number[:9]), 1) if number.isdecimal() else 1][-1]
        range_hint = f"the floors there are {branch_floor_ids[0]} to {branch_floor_ids[-1]}"
        raise UserError(f"unknown place {text.strip()[:60]!r}: {range_hint}; nearest: {nearest}")
    return floor_id_by_name[resolve_name("place", text.strip(), floor_id_by_name)]


@cache_per_content
def find_matching_floor_ids(floor_pattern: str | None) -> list[str]:
    """Return the procedural floor ids that match `floor_pattern`."""
    return [
        floor_id
        for floor_id in get_regions_by_floor()
        if is_floor_selected(floor_pattern, floor_id)
    ]


def get_index_in_region(floor_id: str) -> int:
    """Return the zero-based index of `floor_id` within its region."""
    return FloorId.parse(floor_id).number - get_regions_by_floor()[floor_id].floors[0]


def get_floor_depth(floor_id: str) -> int:
    """Return the depth of `floor_id`, interpolated over its region's depth range.

    >>> [get_floor_depth(floor_id) for floor_id in ("D:7", "Lair:1", "Lair:8")]
    [7, 9, 16]
    """
    (top, bottom), (first, last) = (
        get_regions_by_floor()[floor_id].depths,
        get_regions_by_floor()[floor_id].floors,
    )
    return top + round((bottom - top) * get_index_in_region(floor_id) / max(last - first, 1))


def get_relative_floor_id(floor_id: str, offset: int, is_prefab: bool = False) -> str:
    """Return the id `offset` floors below `floor_id` in its branch, or "" if there is none.

    Search prefab floors if `is_prefab`, otherwise procedural floors.
    """
    target_id = str(FloorId.parse(floor_id).add_offset(offset))
    return (
        target_id
        if target_id in (get_prefabs_by_floor() if is_prefab else get_regions_by_floor())
        else ""
    )


@cache_per_content
def get_fixed_rooms(floor_id: str) -> list[RoomSpec]:
    """Return the rooms that `floor_id` has for every seed."""
    return [room for room in _get_all_fixed_rooms() if is_floor_selected(room.always, floor_id)]


@cache_per_content
def _get_all_fixed_rooms() -> list[RoomSpec]:
    return [room for room in get_content().room.values() if room.always]


@cache_per_content
def is_boss_floor(floor_id: str) -> bool:
    """Return whether `floor_id` has a boss arena; a branch guardian's lair does not count."""
    return any(room.kind == "boss" and room.role != "lair" for room in get_fixed_rooms(floor_id))
