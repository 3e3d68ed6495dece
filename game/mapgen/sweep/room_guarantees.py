"""The guarantees about monster rooms, tombs, choice vaults and shops, checked on built floors."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from game.content.registry import get_content
from game.core.floor_id import MAIN_BRANCH, FloorId
from game.core.geometry import compute_distance
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn, Spawn
from game.model.floor import Room

REGION_DEPTHS = [range(top, top + 5) for top in range(1, 26, 5)]
SEWER_SLEEPER_COUNTS = range(6, 11)
MAX_DEVICE_DISTANCE = 4  # from the door of its monster room
CHOICE_COUNT = 5
MIN_TOP_PRICES = {6: 650, 11: 800, 16: 1250, 21: 1700}  # about a region's income, by shop depth
MAX_SHARED_STOCK_PERCENT = 50  # of a shop's item ids that the previous shop also had


def check_room_guarantees(dungeon: Mapping[str, Blueprint]) -> Iterator[str]:
    """Yield one message per violated guarantee."""
    for floor_id, blueprint in dungeon.items():
        for room in blueprint.floor.rooms:
            yield from (f"{floor_id}: {room.id} {error}" for error in _check_room(blueprint, room))
    main_rooms = [
        (depth, room, _get_room_spawns(blueprint, room))
        for depths in REGION_DEPTHS
        for depth in depths
        for blueprint in [dungeon[str(FloorId(MAIN_BRANCH, depth))]]
        for room in blueprint.floor.rooms
    ]
    for depths in REGION_DEPTHS:
        rooms = [room for depth, room, _ in main_rooms if depth in depths[:4]]
        name = f"D:{depths[0]}-{depths[3]}"
        if not any(room.kind == "monster" for room in rooms):
            yield f"{name}: has no monster room"
        if (vault_count := sum(room.id == "choice_vault" for room in rooms)) != 1:
            yield f"{name}: has {vault_count} choice vaults"
    sewer_dens = [
        depth in (3, 4) and sum(isinstance(s, MonsterSpawn) for s in spawns) in SEWER_SLEEPER_COUNTS
        for depth, room, spawns in main_rooms
        if room.kind == "monster" and depth <= 5
    ]
    if sewer_dens != [True]:
        yield "the Sewers lack exactly one monster room of 6 to 10 sleepers on D:3-4"
    tomb_depths = [depth for depth, _, spawns in main_rooms if _get_baits(spawns)]
    if min(tomb_depths, default=0) not in (2, 3, 4):
        yield "the first tomb is not on D:2-4"
    yield from _check_shops(
        {depth: _get_items(spawns) for depth, room, spawns in main_rooms if room.id == "shop"}
    )


def _get_room_spawns(blueprint: Blueprint, room: Room) -> list[Spawn]:
    interior = room.rect.to_inset()
    return [spawn for spawn in blueprint.spawns if interior.contains_point(spawn.position)]


def _get_items(spawns: list[Spawn]) -> list[ItemSpawn]:
    return [spawn for spawn in spawns if isinstance(spawn, ItemSpawn)]


def _get_baits(spawns: list[Spawn]) -> list[ItemSpawn]:
    traps = [s.position for s in spawns if isinstance(s, FixtureSpawn) and s.id == "mummy_trap"]
    return [spawn for spawn in _get_items(spawns) if spawn.position in traps]


def _check_room(blueprint: Blueprint, room: Room) -> Iterator[str]:
    if room.kind not in ("monster", "special"):
        return
    spawns = _get_room_spawns(blueprint, room)
    if not all(bait.is_identified and bait.item.known for bait in _get_baits(spawns)):
        yield "has an unidentified bait"
    if room.id == "choice_vault":
        choices = [s.item for s in _get_items(spawns) if s.exclusive_group and s.is_identified]
        if not len(choices) == len({item.spec.item_class for item in choices}) == CHOICE_COUNT:
            yield f"does not show {CHOICE_COUNT} identified items of different classes"
    if (horde := get_content().room[room.id].horde) and horde.prize:
        monsters = [spawn for spawn in spawns if isinstance(spawn, MonsterSpawn)]
        carriers = [spawn for spawn in monsters if spawn.boss] or monsters
        if sum(item.known and item.level > 0 for s in carriers for item in s.carries) != 1:
            yield "does not have exactly one prize on its boss"
    if (
        horde
        and horde.exploits
        and not any(
            isinstance(spawn, FixtureSpawn)
            and spawn.link
            and room.doors[0] in spawn.link.cells
            and not room.rect.contains_point(spawn.position)
            and compute_distance(spawn.position, room.doors[0]) <= MAX_DEVICE_DISTANCE
            for spawn in blueprint.spawns
        )
    ):
        yield "has no device outside it"


def _check_shops(stock_by_depth: dict[int, list[ItemSpawn]]) -> Iterator[str]:
    for depth, stock in stock_by_depth.items():
        if max((spawn.price for spawn in stock), default=0) < MIN_TOP_PRICES.get(depth, 0):
            yield f"D:{depth}: the shop has no item that costs {MIN_TOP_PRICES[depth]} gold"
    for previous_depth, depth in pairwise(stock_by_depth):
        previous_ids, ids = (
            {spawn.item.id for spawn in stock_by_depth[key]} for key in (previous_depth, depth)
        )
        if 100 * len(ids & previous_ids) > MAX_SHARED_STOCK_PERCENT * len(ids):
            yield f"D:{depth}: the shop repeats most of the stock of D:{previous_depth}"
