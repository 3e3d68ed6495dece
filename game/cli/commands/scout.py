"""`scout`: list the notable content of each seed, or find the seeds that contain an id."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from msgspec import Struct

from game.cli.common.parallel import add_jobs_option, map_parallel
from game.cli.common.seed_range import SEEDS_HELP, parse_seed_range
from game.content.registry import find_monster_spec, get_content, get_item_class
from game.core.errors import resolve_name
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.core.floor_ids import list_floor_ids
from game.mapgen.generator import generate_floor
from game.mapgen.validation.reachability import get_spawn_items
from game.model.blueprint import Blueprint, ItemSpawn, MonsterSpawn
from game.model.items import Item

NOTABLE_ROOM_KINDS = ("special", "hidden", "quest", "monster")
FLOOR_GROUP_COUNT = 8
MIN_NOTABLE_ITEM_LEVEL = 2


class ScoutEntry(Struct, frozen=True):
    """A room, branch entrance, monster, fixture or item on a generated floor."""

    floor_id: str
    kind: str
    id: str
    label: str
    notable: bool


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument("--seeds", required=True, metavar="A-B", help=SEEDS_HELP)
    parser.add_argument(
        "--find", metavar="ID", help="list only the seeds with this room, item, monster or fixture"
    )
    add_jobs_option(parser)


def run_command(args: Namespace) -> int:
    seeds, match_count = parse_seed_range(args.seeds), 0
    target_id = None if args.find is None else _resolve_content_id(args.find)
    for entries, seed in zip(_iter_seed_entries(seeds, target_id, args), seeds, strict=True):
        if entries:
            match_count += 1
            _print_entries(str(seed), entries, args.json)
    if not match_count and not args.json:
        print(f"No seed in {args.seeds} has {target_id}.")
    return 0


def _resolve_content_id(text: str) -> str:
    registry = get_content()
    if find_monster_spec(registry, text.lower()):
        return text.lower()
    return resolve_name(
        "id", text, [*registry.room, *registry.item, *registry.monster, *registry.fixture]
    )


def _iter_seed_entries(
    seeds: range, target_id: str | None, args: Namespace
) -> Iterator[list[ScoutEntry]]:
    """Yield the entries with `target_id`, or else the notable ones, of each of `seeds`."""
    if target_id and _is_planned_room(target_id):  # the plan suffices, so skip floor generation
        find_room = partial(_find_planned_room, target_id)
        yield from map_parallel(find_room, map(str, seeds), len(seeds), "seed", args)
        return
    # With fewer seeds than processes, each seed's floors are divided among them.
    floor_ids, part_count = list_floor_ids(), FLOOR_GROUP_COUNT if len(seeds) < args.jobs else 1
    size = -(-len(floor_ids) // part_count)
    groups = [floor_ids[start : start + size] for start in range(0, len(floor_ids), size)]
    cases, unit = (
        ((str(s), group) for s in seeds for group in groups),
        "part" if groups[1:] else "seed",
    )
    scan = partial(_scan_floors, target_id)
    results = map_parallel(scan, cases, len(seeds) * len(groups), unit, args)
    for _ in seeds:
        yield list(chain.from_iterable(islice(results, len(groups))))


def _find_planned_room(room_id: str, seed: str) -> list[ScoutEntry]:
    return [
        ScoutEntry(floor_id, "room", room_id, room_id, True)
        for floor_id, floor_plan in create_dungeon_plan(seed).floors.items()
        if room_id in dict(floor_plan.list_rooms())
    ]


def _scan_floors(target_id: str | None, case: tuple[str, list[str]]) -> list[ScoutEntry]:
    seed, floor_ids = case
    plan = create_dungeon_plan(seed)
    entries = (
        entry
        for floor_id in floor_ids
        for entry in _iter_floor_entries(
            generate_floor(plan, floor_id, is_populated=bool(target_id))
        )
    )
    return list(
        dict.fromkeys(
            entry for entry in entries if (entry.id == target_id if target_id else entry.notable)
        )
    )


def _is_planned_room(target_id: str) -> bool:
    """Return whether `target_id` names only a room that the dungeon plan allocates."""
    registry = get_content()
    if any(target_id in family for family in (registry.item, registry.monster, registry.fixture)):
        return False
    return target_id in registry.room and registry.room[target_id].kind not in (
        "standard",
        "connection",
    )


def _iter_floor_entries(blueprint: Blueprint) -> Iterator[ScoutEntry]:
    floor_id = blueprint.floor.floor_id
    for room in blueprint.floor.rooms:
        yield ScoutEntry(floor_id, "room", room.id, room.id, room.kind in NOTABLE_ROOM_KINDS)
    for floor_exit in blueprint.floor.exits.values():
        if floor_exit.warning:
            yield ScoutEntry(
                floor_id, "entrance", floor_exit.destination, f"to {floor_exit.destination}", True
            )
    for spawn in blueprint.spawns:
        if isinstance(spawn, MonsterSpawn):
            yield ScoutEntry(floor_id, "monster", spawn.id, spawn.id, False)
        elif not isinstance(spawn, ItemSpawn):
            yield ScoutEntry(
                floor_id, get_content().fixture[spawn.id].kind, spawn.id, spawn.id, False
            )
        for item in get_spawn_items(spawn):
            is_notable = (
                item.level >= MIN_NOTABLE_ITEM_LEVEL
                and get_item_class(item.id).slot
                and not item.cursed
            )
            yield ScoutEntry(floor_id, "item", item.id, _format_item_label(item), bool(is_notable))


def _format_item_label(item: Item) -> str:
    return " ".join(filter(None, (f"+{item.level}" if item.level else "", item.brand, item.id)))


def _print_entries(seed: str, entries: list[ScoutEntry], as_json: bool) -> None:
    if as_json:
        rows = [
            {"place": entry.floor_id, "kind": entry.kind, "id": entry.id, "label": entry.label}
            for entry in entries
        ]
        print(json.dumps({"seed": seed, "found": rows}))
        return
    print(f"seed {seed}")
    for floor_id in dict.fromkeys(entry.floor_id for entry in entries):
        print(
            f"  {floor_id:<11}",
            ", ".join(entry.label for entry in entries if entry.floor_id == floor_id),
        )
