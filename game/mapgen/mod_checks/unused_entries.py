"""Finds the entries of a mod that can never appear in a run."""

from collections.abc import Iterator
from typing import Any

from game.content.diagnostics import Diagnostic, create_diagnostic
from game.content.inheritance import resolve_tables
from game.content.loader import RawTable, load_builtin_tables
from game.content.registry import SCHEMA_BY_FAMILY, get_content
from game.core.floor_id import split_floor_id
from game.mapgen.mod_checks.room_fit import list_room_floors

# The families that are checked, and how an entry of each gets into a run.
REMEDY_BY_FAMILY = {
    "monster": "add it to a region's `monsters`, a room or a summon",
    "item": "give it a `weight`, or add it to a room, a monster's `loot` or a role's `kit`",
    "fixture": "add it to a region's `features` or `traps`, or to a room",
    "room": "give it `always`, or a `weight`, `regions` and `depths` that some floor matches",
    "region": "give it an `entrance` whose `leads` is its first floor",
    "level": "add a stair or portal whose `leads` is in its branch",
    "spell": "add it to a role or to a `learn` effect",
    "talent": "add it to a role's `talents`",
}
# Keys and families that mention an id without generating it.
_NON_GENERATING_KEYS = ("name", "text", "tags", "only", "unless", "shielded_by", "branch")
_NON_GENERATING_FAMILIES = ("sound",)


def find_unused_entries(mod_tables: list[RawTable]) -> list[Diagnostic]:
    """Return a warning for each new entry that no reachable entry or random table generates.

    The mod must be valid and active.
    """
    builtin_tables = load_builtin_tables()
    builtin_keys = {(table.family, table.id) for table in builtin_tables}
    content_tables = [table for table in mod_tables if table.family in SCHEMA_BY_FAMILY]
    tables, _ = resolve_tables(builtin_tables + content_tables, SCHEMA_BY_FAMILY)
    unreached = [table for table in tables if table.family not in _NON_GENERATING_FAMILIES]
    references: set[str] = set()
    for region in get_content().region.values():  # an entrance is generated in another branch
        references.update(_iter_references(region.entrance and region.entrance.leads, "leads"))
    for table in builtin_tables:
        if table.family in ("region", "level"):
            references.update(_list_entry_names(table))

    def is_reached(table: RawTable) -> bool:
        return (
            table.family not in REMEDY_BY_FAMILY
            or (table.family, table.id) in builtin_keys
            or not references.isdisjoint(_list_entry_names(table))
        )

    references.update(c.id for c in get_content().item_class.values() if c.weight)
    references.update(
        table.id
        for table in content_tables
        if table.family == "room" and list_room_floors(get_content().room[table.id])
    )
    while reached := {id(table): table for table in unreached if is_reached(table)}:
        unreached = [table for table in unreached if id(table) not in reached]
        for table in reached.values():
            references.update(_iter_references(table.keys))
    return [
        create_diagnostic(table, f"warning: never generated; {REMEDY_BY_FAMILY[table.family]}")
        for table in unreached
    ]


def _list_entry_names(table: RawTable) -> list[str]:
    """Return the references that generate the entry `table`."""
    content = get_content()
    match table.family:
        case "monster":
            tags = [f"tag:{tag}" for tag in content.monster[table.id].tags]
            return [table.id, *tags, *(f"{table.id}_{template}" for template in content.template)]
        case "item" if content.item[table.id].weight:
            return [table.id, content.item[table.id].item_class]
        case "region":
            return [f"branch:{table.keys['branch']}"]
        case "level":
            return [f"branch:{split_floor_id(table.keys['place'])[0]}"]
    return [table.id]


def _iter_references(value: Any, key: str = "") -> Iterator[str]:
    """Yield each string in `value`; any of them may be an id."""
    if isinstance(value, dict):
        for name, child in value.items():
            if name not in _NON_GENERATING_KEYS:
                yield name
                yield from _iter_references(child, name)
    elif isinstance(value, list):
        for child in value:
            yield from _iter_references(child, key)
    elif isinstance(value, str) and key in ("leads", "quest"):
        yield f"branch:{split_floor_id(value)[0]}"
    elif isinstance(value, str):
        yield f"tag:{value}" if key == "tag" else value
