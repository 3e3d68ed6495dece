"""Generates sample rooms and floors, to find the errors that only generation reveals."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from game.content.diagnostics import Diagnostic, create_diagnostic
from game.content.loader import RawTable, load_builtin_tables
from game.content.registry import cache_per_content, get_content
from game.content.schemas.rooms import RoomSpec
from game.core.errors import UserError
from game.core.rng import create_rng
from game.mapgen.builders.dungeon_plan import DungeonPlan, create_dungeon_plan
from game.mapgen.core.deadline import GenerationTimeoutError, limit_generation_time
from game.mapgen.core.floor_ids import (
    find_matching_floor_ids,
    get_prefabs_by_floor,
    get_regions_by_floor,
    is_boss_floor,
    list_floor_ids,
)
from game.mapgen.generator import generate_floor
from game.mapgen.mod_checks.room_fit import (
    FitResults,
    find_undersized_floor,
    get_max_size,
    list_room_floors,
)
from game.mapgen.room_insertion import build_standalone_room, find_nearest_allowed_floor

SEED = "check"
PLAN_SAMPLE_COUNT = 5
ROOM_SAMPLE_COUNT = 5
TIMEOUT_SECONDS = 1.0  # of CPU time; a built-in floor takes about 0.01
# Any floor can use a new entry of the first families, or a replaced entry of the second.
_GLOBAL_FAMILIES = ("feeling", "item_class", "template", "terrain")
_SHARED_FAMILIES = ("field", "fixture", "item", "monster", "room")


@cache_per_content
def get_sample_plan() -> DungeonPlan:
    return create_dungeon_plan(SEED)


def capture_generation_error(generate: Callable[[], object]) -> str | None:
    """Call `generate` under a time limit, and return a message if it fails."""
    try:
        with limit_generation_time(TIMEOUT_SECONDS):
            generate()
    except UserError as user_error:
        return str(user_error)
    except GenerationTimeoutError as timeout_error:
        cause = "".join(f"; {note}" for note in getattr(timeout_error, "__notes__", ()))
        return f"not generated within the limit of {TIMEOUT_SECONDS:g} s{cause}"
    except Exception as error:  # schema-valid data can still be impossible to generate
        return f"cannot be built ({type(error).__name__}: {error})"
    return None


def check_sample_plans(sample_count: int = PLAN_SAMPLE_COUNT) -> str | None:
    """Return a message if the dungeon plan of a sample seed cannot be created."""
    return capture_generation_error(
        lambda: [get_sample_plan(), *(create_dungeon_plan(str(n)) for n in range(1, sample_count))]
    )


def list_affected_floors(mod_tables: list[RawTable]) -> list[str]:
    """Return the floors whose generation `mod_tables` can break; every floor if it is empty."""
    if not mod_tables:
        return list_floor_ids()
    builtin_keys = {(table.family, table.id) for table in load_builtin_tables()}
    keys = {(table.family, table.id) for table in mod_tables}
    if any(
        family in _GLOBAL_FAMILIES
        or (family in _SHARED_FAMILIES and (family, entry_id) in builtin_keys)
        for family, entry_id in keys
    ):
        return list_floor_ids()
    content, floor_plans = get_content(), get_sample_plan().floors
    rooms = [room for room in content.room.values() if ("room", room.id) in keys]
    affected_ids = {
        *(f for f, region in get_regions_by_floor().items() if ("region", region.id) in keys),
        *(f for f, level in get_prefabs_by_floor().items() if ("level", level.id) in keys),
        *(f for room in rooms if room.is_through_room for f in list_room_floors(room)),
        *(
            f
            for f, plan in floor_plans.items()
            for room_id, _ in plan.list_rooms()
            if ("room", room_id) in keys
        ),
        *(
            f
            for region in content.region.values()
            if ("region", region.id) in keys
            for guarantee in (region.entrance, *region.promises)
            if guarantee
            for f in find_matching_floor_ids(guarantee.places)
        ),
    }
    return [floor_id for floor_id in list_floor_ids() if floor_id in affected_ids]


def check_sample_floor(floor_id: str) -> str | None:
    return capture_generation_error(lambda: generate_floor(get_sample_plan(), floor_id))


def check_standalone_room(room_id: str, sample_count: int = 1) -> str | None:
    def generate_samples() -> None:
        floor_id = find_nearest_allowed_floor(get_content().room[room_id], "", 2)
        for index in range(sample_count):
            build_standalone_room(room_id, floor_id, create_rng(SEED, index))

    return capture_generation_error(generate_samples)


def check_mod_rooms(tables: list[RawTable]) -> Iterator[Diagnostic]:
    """Yield an error for each room in `tables` that is too large or cannot be generated."""
    fit_results: FitResults = {}
    for table in {table.id: table for table in tables if table.family == "room"}.values():
        room = get_content().room[table.id]
        if message := capture_generation_error(partial(_require_room_fit, room, fit_results)):
            yield create_diagnostic(table, message, "map" if room.map else "width")
        elif message := check_standalone_room(room.id, ROOM_SAMPLE_COUNT) or _check_on_floor(room):
            yield create_diagnostic(table, message)


def _require_room_fit(room: RoomSpec, fit_results: FitResults) -> None:
    if floor_id := find_undersized_floor(room, get_sample_plan(), fit_results):
        width, height = get_max_size(room)
        raise UserError(
            f"found a size of up to {width}x{height}, which does not fit on {floor_id} with its "
            "other rooms; expected a smaller room, or `always` with a floor that has space"
        )


def _check_on_floor(room: RoomSpec) -> str | None:
    """Generate a floor with `room`, if it is one that the sample plan might not select."""
    floor_id = find_nearest_allowed_floor(room, "", 2)
    is_optional = room.kind in ("hidden", "special", "monster") and room.weight and not room.role
    if not is_optional or is_boss_floor(floor_id):
        return None
    plan = get_sample_plan()
    plan = replace(
        plan, floors=plan.floors | {floor_id: replace(plan.floors[floor_id], rooms=[room.id])}
    )
    return capture_generation_error(lambda: generate_floor(plan, floor_id))


def locate_floor_error(floor_id: str, message: str, tables: list[RawTable]) -> Diagnostic:
    """Return a diagnostic at the last of `tables` that defines the region or level `floor_id`."""
    level = get_prefabs_by_floor().get(floor_id)
    entry_key = ("level", level.id) if level else ("region", get_regions_by_floor()[floor_id].id)
    table = next(table for table in reversed(tables) if (table.family, table.id) == entry_key)
    return create_diagnostic(table, message if floor_id in message else f"{floor_id}: {message}")
