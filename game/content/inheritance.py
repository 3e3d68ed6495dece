"""Resolves `extends` and `add`, which derive an entry from another or amend an existing one."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from game.content.loader import RawTable
from game.core.errors import create_unknown_name_error

EXTENDS_KEY, ADD_KEY = "extends", "add"
MAX_INHERITANCE_DEPTH = 40
_UNINHERITED_KEYS = ("name", "plural")

EntryKey = tuple[str, str]  # (family, id)


def is_derived(table: RawTable) -> bool:
    return EXTENDS_KEY in table.keys or ADD_KEY in table.keys


def is_amendment(table: RawTable) -> bool:
    """Return whether `table` modifies the existing entry with its id, instead of replacing it."""
    return is_derived(table) and table.keys.get(EXTENDS_KEY, table.id) == table.id


def resolve_tables(
    tables: list[RawTable], schemas: Mapping[str, type]
) -> tuple[list[RawTable], list[tuple[RawTable, str]]]:
    """Return one complete table for each entry, and (table, message) for each unresolved table.

    The last definition of an id takes effect, and then every amendment in order. A parent is
    resolved first, so file order does not affect `extends`.
    """
    resolver = _Resolver(tables, schemas)
    resolved_tables = [resolver.resolve_entry(key) for key in resolver.definitions]
    return [table for table in resolved_tables if table], resolver.errors


class _Resolver:
    def __init__(self, tables: list[RawTable], schemas: Mapping[str, type]) -> None:
        self.definitions = {(t.family, t.id): t for t in tables if not is_amendment(t)}
        self.errors: list[tuple[RawTable, str]] = []
        self._schemas = schemas
        self._resolved: dict[EntryKey, RawTable | None] = {}
        self._amendments: dict[EntryKey, list[RawTable]] = {}
        for table in filter(is_amendment, tables):
            self._amendments.setdefault((table.family, table.id), []).append(table)
            self._check_parent(table, table.id)

    def resolve_entry(self, key: EntryKey, descendants: tuple[str, ...] = ()) -> RawTable | None:
        if key not in self._resolved:
            table = self._inherit_keys(self.definitions[key], descendants)
            for amendment in self._amendments.get(key, ()):
                table = table and self._merge_keys(table.keys, amendment)
            self._resolved[key] = table
        return self._resolved[key]

    def _check_parent(self, table: RawTable, parent_id: str) -> bool:
        if (table.family, parent_id) in self.definitions:
            return True
        ids = [entry_id for family, entry_id in self.definitions if family == table.family]
        self.errors.append((table, str(create_unknown_name_error(table.family, parent_id, ids))))
        return False

    def _inherit_keys(self, table: RawTable, descendants: tuple[str, ...]) -> RawTable | None:
        if not is_derived(table):
            return table
        parent_id, chain = str(table.keys[EXTENDS_KEY]), (*descendants, table.id)
        if parent_id in chain:
            cycle = " -> ".join((*chain[chain.index(parent_id) :], parent_id))
            self.errors.append((table, f"inheritance cycle: {cycle}"))
        elif len(chain) > MAX_INHERITANCE_DEPTH:
            self.errors.append((table, f"more than the limit of {MAX_INHERITANCE_DEPTH} ancestors"))
        elif self._check_parent(table, parent_id) and (
            parent := self.resolve_entry((table.family, parent_id), chain)
        ):
            keys = {key: v for key, v in parent.keys.items() if key not in _UNINHERITED_KEYS}
            return self._merge_keys(keys, table)
        return None

    def _merge_keys(self, inherited_keys: dict[str, Any], table: RawTable) -> RawTable:
        keys = inherited_keys | table.keys
        keys.pop(EXTENDS_KEY, None)
        for name, addition in keys.pop(ADD_KEY, {}).items():
            if isinstance(addition, dict):
                keys[name] = keys.get(name, {}) | addition
            else:
                current = keys[name] if name in keys else self._get_default(table.family, name)
                keys[name] = [*(current if isinstance(current, list) else [current]), *addition]
        return RawTable(table.file, table.family, table.id, keys)

    def _get_default(self, family: str, name: str) -> list[Any]:
        defaults = {f.encode_name: f.default for f in structs.fields(self._schemas[family])}
        return list(default) if isinstance(default := defaults.get(name), tuple) else []
