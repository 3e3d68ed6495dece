"""Per-seed allocation of rooms, items and feelings to floors, so that floors generate
independently.
"""

from collections.abc import Callable
from itertools import islice
from random import Random

from msgspec import Struct

from game.content.registry import get_content
from game.content.schemas.regions import GuaranteedRoom, RegionSpec
from game.content.schemas.rooms import RoomSpec, is_floor_selected
from game.core.floor_id import FloorId, QuestPortal
from game.core.rng import choose_weighted, create_rng, roll_chance, roll_range
from game.mapgen.builders.altars import choose_altar_floors
from game.mapgen.builders.cache_plan import choose_evidence_floors
from game.mapgen.builders.unique_items import iter_unique_items
from game.mapgen.builders.unique_monsters import choose_unique_monsters
from game.mapgen.core.floor_ids import (
    find_matching_floor_ids,
    get_fixed_rooms,
    get_floor_depth,
    get_regions_by_floor,
    get_relative_floor_id,
    is_boss_floor,
)
from game.mapgen.rooms.monster_rooms import get_allowed_monster_rooms
from game.model.floor import FloorExit
from game.model.item_generation import to_id_tuple

MONSTER_ROOM_CHANCE = 10
MAX_PROMISED_SPECIAL_ROOMS = 2  # on one floor; the third may be the landing of a weak floor
QUEUE_HEAD_WEIGHTS = (6, 3, 1)  # weights of the first three eligible specs
COMMON_QUEST = "Arc"  # open to every role


class FloorPlan(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The rooms, items and feeling allocated to one floor."""

    rooms: list[str] = []  # excludes standard rooms and `exit_rooms`
    exit_rooms: list[tuple[str, FloorExit]] = []  # rooms with a stair or a portal out of the branch
    items: list[str] = []
    feeling: str | None = None
    features: list[str] = []  # fixture ids
    monsters: list[str] = []  # the ids of uniques
    evidence: str = ""  # id of the fixture that locates this floor's buried cache

    def list_rooms(self) -> list[tuple[str, FloorExit | None]]:
        """Return `(room_id, floor_exit)` for every planned room; the exit is None for `rooms`."""
        return [*((room, None) for room in self.rooms), *self.exit_rooms]


class DungeonPlan(Struct, forbid_unknown_fields=True):
    """All generation decisions that span floors, derived from `seed`."""

    seed: str
    floors: dict[str, FloorPlan]
    branch_entrances: dict[str, str]  # parent floor id by side branch
    fallback_quest: str  # `quest:other` for roles whose own quest is COMMON_QUEST


class RoomQueue:
    """Room specs of one kind, shuffled once and drawn from near the front."""

    def __init__(self, rng: Random, kind: str) -> None:
        self.rng = rng
        rooms = get_content().room.values()
        self.room_specs = [
            room for room in rooms if room.kind == kind and room.is_random and not room.role
        ]
        rng.shuffle(self.room_specs)

    def draw_room(self, predicate: Callable[[RoomSpec], bool]) -> RoomSpec | None:
        """Choose one of the first specs that satisfy `predicate`; return None if none does.

        The spec moves to the back of the queue, or is removed if it is `once`.
        """
        candidates = list(islice(filter(predicate, self.room_specs), len(QUEUE_HEAD_WEIGHTS)))
        if not candidates:
            return None
        room_spec = self.rng.choices(candidates, QUEUE_HEAD_WEIGHTS[: len(candidates)])[0]
        self.room_specs = [other for other in self.room_specs if other is not room_spec] + [
            room_spec
        ] * (not room_spec.once)
        return room_spec


def create_dungeon_plan(seed: str) -> DungeonPlan:
    """Return the deterministic plan for `seed`."""
    rng = create_rng(seed, "plan")
    floors = {
        floor_id: FloorPlan([room.id for room in get_fixed_rooms(floor_id)])
        for floor_id in get_regions_by_floor()
    }
    quests = sorted({role.quest for role in get_content().role.values()} - {COMMON_QUEST, ""})
    plan = DungeonPlan(seed, floors, {}, rng.choice(quests or [COMMON_QUEST]))
    hidden_queue, special_queue = RoomQueue(rng, "hidden"), RoomQueue(rng, "special")
    for region in {spec.id: spec for spec in get_regions_by_floor().values()}.values():
        floor_ids = [
            p
            for p, spec in get_regions_by_floor().items()
            if spec is region and not is_boss_floor(p)
        ]
        if region.entrance:
            plan.branch_entrances[region.branch] = _assign_guaranteed_room(
                plan, rng, region.entrance
            )
        for guaranteed_room in region.promises:
            _assign_guaranteed_room(plan, rng, guaranteed_room)
        _assign_quota_items(plan, rng, region, floor_ids)
        _assign_feelings(plan, rng, region)
        _assign_hidden_rooms(plan, hidden_queue, region)
        for floor_id in floor_ids:
            _assign_special_rooms(plan, special_queue, floor_id)
    _assign_monster_rooms(plan, rng)
    for floor_id, altar_id in choose_altar_floors(seed).items():
        floors[floor_id].features.append(altar_id)
    for floor_id, fixture_id in choose_evidence_floors(seed).items():
        floors[floor_id].evidence = fixture_id
    for floor_id, monster_id in choose_unique_monsters(seed):
        floors[floor_id].monsters.append(monster_id)
    for floor_id, item_id in iter_unique_items(seed):
        floors[floor_id].items.append(item_id)
    return plan


def resolve_quest_portal(plan: DungeonPlan, role: str, portal: QuestPortal) -> str:
    """Return the floor id that `portal` ("quest:own" or "quest:other") leads to for `role`."""
    own_quest = get_content().role[role].quest or COMMON_QUEST
    other_quest = plan.fallback_quest if own_quest == COMMON_QUEST else COMMON_QUEST
    return str(FloorId(own_quest if portal == "quest:own" else other_quest, 1))


def _count_rooms(floor_plan: FloorPlan, kind: str) -> int:
    return sum(get_content().room[room].kind == kind for room, _ in floor_plan.list_rooms())


def _assign_guaranteed_room(plan: DungeonPlan, rng: Random, guaranteed_room: GuaranteedRoom) -> str:
    """Assign the room to whichever of two random floors has fewer rooms; return that floor's id."""
    room_id = rng.choice(to_id_tuple(guaranteed_room.room))
    floor_ids = find_matching_floor_ids(guaranteed_room.places)
    if get_content().room[room_id].kind == "special":
        floor_ids = [
            floor_id
            for floor_id in floor_ids
            if _count_rooms(plan.floors[floor_id], "special") < MAX_PROMISED_SPECIAL_ROOMS
        ] or floor_ids
    choices = rng.choices(floor_ids, k=2)
    floor_id = min(
        choices, key=lambda p: len(plan.floors[p].rooms) + len(plan.floors[p].exit_rooms)
    )
    if guaranteed_room.leads:
        link = FloorExit(guaranteed_room.leads, warning=guaranteed_room.warning)
        plan.floors[floor_id].exit_rooms.append((room_id, link))
    else:
        plan.floors[floor_id].rooms.append(room_id)
    return floor_id


def _assign_quota_items(
    plan: DungeonPlan, rng: Random, region: RegionSpec, floor_ids: list[str]
) -> None:
    for item, count in region.rations.items():
        shuffled_floor_ids = rng.sample(floor_ids, len(floor_ids))
        for index in range(count):
            plan.floors[shuffled_floor_ids[index % len(shuffled_floor_ids)]].items.append(item)


def _assign_feelings(plan: DungeonPlan, rng: Random, region: RegionSpec) -> None:
    for floor_id in find_matching_floor_ids(region.feelings_on):
        allows_hidden_rooms = is_floor_selected(region.hidden_on, floor_id)
        feelings = get_content().feeling.values()
        weights = {f.id: f.weight for f in feelings if allows_hidden_rooms or not f.hidden_rooms}
        if weights and roll_chance(rng, region.feeling_chance):
            plan.floors[floor_id].feeling = choose_weighted(rng, weights)


def _assign_hidden_rooms(plan: DungeonPlan, room_queue: RoomQueue, region: RegionSpec) -> None:
    floor_ids = find_matching_floor_ids(region.hidden_on)
    chosen_floor_ids = room_queue.rng.sample(
        floor_ids, min(roll_range(room_queue.rng, region.hidden_rooms), len(floor_ids))
    )
    for floor_id in floor_ids:
        floor_plan = plan.floors[floor_id]
        extra_count = (
            get_content().feeling[floor_plan.feeling].hidden_rooms if floor_plan.feeling else 0
        )
        for _ in range((floor_id in chosen_floor_ids) + extra_count):
            if room_spec := room_queue.draw_room(lambda room: True):
                floor_plan.rooms.append(room_spec.id)


def _assign_special_rooms(plan: DungeonPlan, room_queue: RoomQueue, floor_id: str) -> None:
    region, rooms, next_floor_id = (
        get_regions_by_floor()[floor_id],
        plan.floors[floor_id].rooms,
        get_relative_floor_id(floor_id, 1),
    )
    depth, allows_room_below = (
        get_floor_depth(floor_id),
        bool(next_floor_id) and not is_boss_floor(next_floor_id),
    )

    def is_eligible(room: RoomSpec) -> bool:
        return (
            room.id not in rooms
            and not (room.group and any(get_content().room[r].group == room.group for r in rooms))
            and not (room.once and _is_room_planned(plan, room.id))
            and room.is_eligible(region.id, depth)
            and (allows_room_below or not room.below)
        )

    existing_count = sum(get_content().room[room].kind == "special" for room in rooms)
    for _ in range(roll_range(room_queue.rng, region.special_rooms) - existing_count):
        if room_spec := room_queue.draw_room(is_eligible):
            rooms.append(room_spec.id)
            if room_spec.below:
                plan.floors[next_floor_id].rooms.append(room_spec.below)


def _is_room_planned(plan: DungeonPlan, room_id: str) -> bool:
    return any(room_id in floor_plan.rooms for floor_plan in plan.floors.values())


def _list_monster_room_candidates(plan: DungeonPlan, floor_id: str) -> list[str]:
    if is_boss_floor(floor_id) or _count_rooms(plan.floors[floor_id], "monster"):
        return []
    return [
        room.id
        for room in get_allowed_monster_rooms(floor_id)
        if not (room.once and _is_room_planned(plan, room.id))
    ]


def _assign_monster_rooms(plan: DungeonPlan, rng: Random) -> None:
    """Roll the flat chance on every floor, then give a room to each region with
    `always_monster_room` that has none.
    """
    for floor_id, floor_plan in plan.floors.items():
        if roll_chance(rng, MONSTER_ROOM_CHANCE) and (
            room_ids := _list_monster_room_candidates(plan, floor_id)
        ):
            floor_plan.rooms.append(rng.choice(room_ids))
    regions = get_regions_by_floor()
    for region_id in dict.fromkeys(r.id for r in regions.values() if r.always_monster_room):
        floor_ids = [floor_id for floor_id, region in regions.items() if region.id == region_id]
        if any(_count_rooms(plan.floors[floor_id], "monster") for floor_id in floor_ids):
            continue
        if valid_ids := [f for f in floor_ids if _list_monster_room_candidates(plan, f)]:
            floor_id = rng.choice(valid_ids)
            room_id = rng.choice(_list_monster_room_candidates(plan, floor_id))
            plan.floors[floor_id].rooms.append(room_id)
