"""Whole-dungeon invariants, stated independently of the content and checked on built floors."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from game.content.registry import get_content
from game.core.floor_id import MAIN_BRANCH, FloorId
from game.core.geometry import compute_distance
from game.core.masks import mask_to_points
from game.mapgen.builders.dungeon_plan import DungeonPlan, create_dungeon_plan
from game.mapgen.builders.room_layout import is_touching
from game.mapgen.core.floor_ids import get_regions_by_floor, list_floor_ids
from game.mapgen.generator import generate_floor
from game.mapgen.rooms.monster_rooms import is_monster_room_allowed
from game.mapgen.sweep.room_guarantees import REGION_DEPTHS, check_room_guarantees
from game.mapgen.sweep.secret_sweep import (
    check_puzzle_rewards,
    check_region_cache,
    check_trap_tells,
)
from game.mapgen.validation.floor import validate_floor
from game.mapgen.validation.reachability import get_spawn_items
from game.model.blueprint import Blueprint, FixtureSpawn, MonsterSpawn
from game.model.terrain import get_terrain_table

Dungeon = dict[str, Blueprint]

BOSS_BY_DEPTH = {5: "goo", 10: "tengu", 15: "dm_300", 20: "dwarf_king", 25: "yog_dzewa"}
DEPTHS_WITHOUT_HIDDEN_ROOMS = (1, 10, 15, 20, 21, 25, 26)
ITEM_QUOTAS = {"scroll_of_upgrade": 3, "potion_of_strength": 2}
FIXED_ROOM_DEPTHS = {"shop": [6, 11, 16, 21], "demon_spawner": [21, 22, 23, 24], "rat_king": [5]}
UNIQUE_ROOM_DEPTH_RANGES = {
    "mass_grave": range(2, 5),
    "ritual_site": range(6, 10),
    "blacksmith": range(12, 15),
}
MIN_ORE_VEINS = 12


def validate_seed(
    seed: str, check_floor: Callable[[DungeonPlan, Blueprint], Iterable[str]] | None = None
) -> list[str]:
    """Generate every floor for `seed`; return one message per exception or violated invariant.

    `check_floor` is an additional check from a higher layer.
    """
    plan, dungeon, errors = create_dungeon_plan(seed), {}, []
    for floor_id in list_floor_ids():
        try:
            dungeon[floor_id] = generate_floor(plan, floor_id)
            if check_floor:
                errors += [f"{floor_id}: {text}" for text in check_floor(plan, dungeon[floor_id])]
        except Exception as error:  # report the failure and continue the sweep
            errors.append(f"{floor_id}: {type(error).__name__}: {error}")
    return errors or validate_dungeon(dungeon)


def validate_dungeon(dungeon: Dungeon) -> list[str]:
    """Return one message per violated invariant.

    `dungeon` must contain every procedural floor; prefab floors are optional.
    """
    errors = [
        *_check_region_quotas(dungeon),
        *_check_room_depths(dungeon),
        *check_room_guarantees(dungeon),
        *_check_floor_connectivity(dungeon),
    ]
    for floor_id in get_regions_by_floor():
        blueprint = dungeon[floor_id]
        floor_errors = (
            *validate_floor(blueprint),  # generation validates a floor before populating it
            *_check_floor_invariants(blueprint),
            *_check_hidden_rooms(blueprint),
            *check_trap_tells(blueprint),
            *check_puzzle_rewards(blueprint),
            *_check_monster_rooms(blueprint),
        )
        errors += [f"{floor_id}: {error}" for error in floor_errors]
    return errors


def _get_main_depth(blueprint: Blueprint) -> int:
    """Return the floor number in the main branch, or 0 in a side branch."""
    branch, number = FloorId.parse(blueprint.floor.floor_id)
    return number if branch == MAIN_BRANCH else 0


def _count_items(blueprint: Blueprint) -> Counter[str]:
    items = (item for spawn in blueprint.spawns for item in get_spawn_items(spawn))
    return Counter(
        item.id for item in items for _ in range(item.count if item.id in ITEM_QUOTAS else 1)
    )


def _get_room_ids(blueprint: Blueprint, kind: str) -> list[str]:
    return [room.id for room in blueprint.floor.rooms if room.kind == kind]


def _check_floor_invariants(blueprint: Blueprint) -> Iterator[str]:
    floor, depth, items = blueprint.floor, _get_main_depth(blueprint), _count_items(blueprint)
    if floor.width > 78 or floor.height > 36:
        yield f"is {floor.width} by {floor.height}"
    if not any(get_content().item[item].item_class == "food" for item in items):
        yield "has no food"
    if not 0 < depth < 26 and any(items[item] for item in ITEM_QUOTAS):
        yield "contains an item that is limited by `rations`"
    if (
        0 < depth < 26
        and depth not in BOSS_BY_DEPTH
        and not 1 <= len(_get_room_ids(blueprint, "special")) <= 3
    ):
        yield f"has {len(_get_room_ids(blueprint, 'special'))} special rooms"
    if depth in BOSS_BY_DEPTH:
        boss, exits = (
            BOSS_BY_DEPTH[depth],
            [
                floor_exit
                for floor_exit in floor.exits.values()
                if floor_exit.destination == str(FloorId(MAIN_BRANCH, depth + 1))
            ],
        )
        if floor.floor_below_id or any(
            f"killed:{boss}" not in link.required_flags for link in exits
        ):
            yield f"can be passed without killing {boss}"
        if not any(isinstance(s, MonsterSpawn) and s.id == boss for s in blueprint.spawns):
            yield f"lacks {boss}"
    vein_count = (floor.terrain == get_terrain_table().code_by_id["gold_vein"]).sum()
    if floor.floor_id == "Mine:1" and vein_count < MIN_ORE_VEINS:
        yield f"has only {vein_count} veins of ore"
    monster_counts = Counter(
        spawn.position for spawn in blueprint.spawns if isinstance(spawn, MonsterSpawn)
    )
    if monster_counts[floor.arrival_position] or max(monster_counts.values(), default=0) > 1:
        yield "has two creatures in one cell"


def _check_hidden_rooms(blueprint: Blueprint) -> Iterator[str]:
    floor, depth = blueprint.floor, _get_main_depth(blueprint)
    hidden_rooms = [room for room in floor.rooms if room.kind == "hidden"]
    has_extra_room = floor.feeling == "secrets"
    max_count = 0 if not depth or depth in DEPTHS_WITHOUT_HIDDEN_ROOMS else 1 + has_extra_room
    if not has_extra_room <= len(hidden_rooms) <= max_count:
        yield f"has {len(hidden_rooms)} hidden rooms, with the feeling {floor.feeling}"
    mazes = [room for room in floor.rooms if get_content().room[room.id].role == "maze"]
    for room in hidden_rooms + mazes:
        doors = [floor.get_terrain(door).id for door in room.doors]
        if doors != ["secret_door"] * (1 if room.kind == "hidden" else 2):
            yield f"the doors of {room.id} are {doors}"
    entrance_room = floor.get_room_at(floor.arrival_position)
    if any(
        room.id == "rat_king" and entrance_room and is_touching(room.rect, entrance_room.rect)
        for room in hidden_rooms
    ):
        yield "the Rat King's room touches the entrance room"
    fixtures = (spawn for spawn in blueprint.spawns if isinstance(spawn, FixtureSpawn))
    clues = [spawn.position for spawn in fixtures if get_content().fixture[spawn.id].clue]
    for door in mask_to_points(get_terrain_table().secret[floor.terrain]):
        if not any(compute_distance(door, clue) <= 2 for clue in clues):
            yield f"the secret door at {door} has no clue"


def _check_monster_rooms(blueprint: Blueprint) -> Iterator[str]:
    floor = blueprint.floor
    rooms = [room for room in floor.rooms if room.kind == "monster"]
    if len(rooms) > (_get_main_depth(blueprint) not in BOSS_BY_DEPTH):
        yield f"has {len(rooms)} monster rooms"
    for room in rooms:
        if not is_monster_room_allowed(get_content().room[room.id], floor.floor_id):
            yield f"{room.id} is not valid here"
        monsters = [spawn for spawn in blueprint.spawns if isinstance(spawn, MonsterSpawn)]
        room_monsters = [spawn for spawn in monsters if room.rect.contains_point(spawn.position)]
        if len(room_monsters) > 27 or not all(spawn.asleep for spawn in room_monsters):
            yield f"{room.id} has too many monsters, or one awake"


def _check_region_quotas(dungeon: Dungeon) -> Iterator[str]:
    for depths in REGION_DEPTHS:
        floors, name = (
            [dungeon[str(FloorId(MAIN_BRANCH, depth))] for depth in depths],
            f"D:{depths[0]}-{depths[-1]}",
        )
        yield from (f"{name}: {error}" for error in check_region_cache(floors))
        items = sum(map(_count_items, floors), Counter[str]())
        for item, count in ITEM_QUOTAS.items():
            if items[item] != count:
                yield f"{name}: contains {items[item]} of {item}"
        hidden_room_count = sum(
            room != "rat_king" for floor in floors for room in _get_room_ids(floor, "hidden")
        )
        hidden_room_count -= sum(floor.floor.feeling == "secrets" for floor in floors)
        if hidden_room_count not in (2, 3):
            yield f"{name}: has {hidden_room_count} hidden rooms"
        if not any("laboratory" in _get_room_ids(floor, "special") for floor in floors):
            yield f"{name}: has no laboratory"


def _check_room_depths(dungeon: Dungeon) -> Iterator[str]:
    def get_room_depths(room: str) -> list[int]:
        return [_get_main_depth(b) for b in dungeon.values() for r in b.floor.rooms if r.id == room]

    for room, expected in FIXED_ROOM_DEPTHS.items():
        if get_room_depths(room) != expected:
            yield f"{room} is at depths {get_room_depths(room)}"
    for room, allowed in UNIQUE_ROOM_DEPTH_RANGES.items():
        if [depth in allowed for depth in get_room_depths(room)] != [True]:
            yield f"{room} is at depths {get_room_depths(room)}"
    for room in ("kobold_den", "bee_hive"):
        if len(get_room_depths(room)) > 1:
            yield f"{room} is built twice"
    if [11 <= depth <= 14 for depth in get_room_depths("portal_room")] != [True, True]:
        yield f"the quest portals are at depths {get_room_depths('portal_room')}"


def _check_floor_connectivity(dungeon: Dungeon) -> Iterator[str]:
    """Check that every procedural floor is reachable from D:1 and every exit has a return exit."""
    destinations = {
        floor_id: [link.destination for link in dungeon[floor_id].floor.exits.values()]
        for floor_id in get_regions_by_floor()
    }
    reached = ["D:1"]
    for floor_id in reached:
        for destination in destinations[floor_id]:
            if destination in destinations and destination not in reached:
                reached.append(destination)
            if destination in destinations and floor_id not in destinations[destination]:
                yield f"{destination}: has no return exit to {floor_id}"
        floor = dungeon[floor_id].floor
        if (
            "weak_floor" in _get_room_ids(dungeon[floor_id], "special")
            and not dungeon[floor.floor_below_id].floor.landing_position
        ):
            yield f"{floor_id}: its weak floor has no landing below"
    yield from (
        f"{floor_id}: is unreachable from D:1"
        for floor_id in destinations
        if floor_id not in reached
    )
