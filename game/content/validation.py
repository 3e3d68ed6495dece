"""Validates content tables, reporting every error with its file, line and key."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from game.content.diagnostics import Diagnostic, create_diagnostic, format_diagnostics
from game.content.forms import Form, get_keys, register_structs
from game.content.inheritance import ADD_KEY, EXTENDS_KEY, resolve_tables
from game.content.loader import RawTable
from game.content.mod_assets import ASSET_FAMILIES
from game.content.registry import SCHEMA_BY_FAMILY, convert_table
from game.content.schemas.base import Entry
from game.content.tag_validation import Vocabularies, validate_tags
from game.content.value_checker import INVALID, KeyPath, ValueChecker

MAX_TAG_ERRORS = 100  # computing suggestions for each error is slow


def validate_tables(
    tables: list[RawTable], external_vocabularies: Vocabularies | None = None
) -> list[str]:
    """Return one message per error in the content entries of `tables`.

    See `validate_tags` for `external_vocabularies`.
    """
    register_structs(*SCHEMA_BY_FAMILY.values())
    tables = [table for table in tables if table.family not in ASSET_FAMILIES]
    ids: dict[str, set[str]] = {family: set() for family in SCHEMA_BY_FAMILY}
    for table in tables:
        ids.get(table.family, set()).add(table.id)
    checker, diagnostics, repaired_tables = ValueChecker(ids), [], []
    for table in tables:
        if (keys := _check_table(checker, table)) is not None:
            repaired_tables.append(RawTable(table.file, table.family, table.id, keys))
        diagnostics += [Diagnostic(table.file, *error) for error in checker.errors]
        checker.errors.clear()
    invalid_paths = {diagnostic.path for diagnostic in diagnostics}
    diagnostics += [
        diagnostic
        for diagnostic in _validate_entries(repaired_tables, external_vocabularies or {})
        if not _is_caused_by_repair(diagnostic.path, invalid_paths)
    ]
    return format_diagnostics(diagnostics)


def _check_table(checker: ValueChecker, table: RawTable) -> dict[str, Any] | None:
    """Return the repaired keys of `table`, or None if its family or id is invalid."""
    path = (table.family, table.id)
    if table.family not in SCHEMA_BY_FAMILY:
        checker.add_unknown_name(path, "family", table.family, SCHEMA_BY_FAMILY)
        return None
    schema = SCHEMA_BY_FAMILY[table.family]
    if checker.check_value(table.id, get_keys(schema)["name"].form, path) is INVALID:
        return None
    return check_entry_keys(checker, {"name": table.id, **table.keys, "id": table.id}, schema, path)


def check_entry_keys(
    checker: ValueChecker, keys: dict[str, Any], schema: type, path: KeyPath
) -> dict[str, Any]:
    """Return the repaired `keys` of an entry, which may use `extends` and `add`."""
    own_keys = {name: value for name, value in keys.items() if name not in (EXTENDS_KEY, ADD_KEY)}
    repaired = checker.check_keys(own_keys, schema, path, is_partial=len(own_keys) < len(keys))
    if ADD_KEY in keys:
        repaired[ADD_KEY] = _check_additions(checker, keys[ADD_KEY], schema, (*path, ADD_KEY))
    if EXTENDS_KEY in keys:
        checker.check_value(keys[EXTENDS_KEY], get_keys(Entry)["name"].form, (*path, EXTENDS_KEY))
        repaired[EXTENDS_KEY] = str(keys[EXTENDS_KEY])
    return repaired


def get_addable_forms(schema: type) -> dict[str, Form]:
    """Return the list or table form of each key of `schema` that `add` accepts."""
    return {
        name: option
        for name, key in get_keys(schema).items()
        for option in (key.form.children if key.form.kind == "union" else (key.form,))
        if option.kind in ("list", "table")
    }


def _check_additions(
    checker: ValueChecker, additions: Any, schema: type, path: KeyPath
) -> dict[str, Any]:
    if not isinstance(additions, dict):
        checker.add_error(path, "expected a table of the lists and tables to add to")
        return {}
    forms, repaired = get_addable_forms(schema), {}
    for name, value in additions.items():
        if name not in forms:
            checker.add_unknown_name((*path, name), "list or table", name, forms)
        elif (result := checker.check_value(value, forms[name], (*path, name))) is not INVALID:
            repaired[name] = result
    return repaired


def _validate_entries(tables: list[RawTable], vocabularies: Vocabularies) -> Iterator[Diagnostic]:
    """Yield the errors that involve several keys or several entries."""
    resolved_tables, inheritance_errors = resolve_tables(tables, SCHEMA_BY_FAMILY)
    for table, message in inheritance_errors:
        yield create_diagnostic(table, message, EXTENDS_KEY if EXTENDS_KEY in table.keys else "")
    entries = []
    for table in resolved_tables:
        try:
            entries.append((table, convert_table(table)))
        except msgspec.ValidationError as error:  # raised by `__post_init__`
            yield create_diagnostic(table, str(error))
    if len(entries) == len(resolved_tables):  # an unparsed table could define any tag
        # A mod may replace the entry that sets a flag which another built-in entry reads.
        declared_flags = {flag for table in tables for flag in _iter_set_flags(table.keys)}
        yield from islice(validate_tags(entries, vocabularies, declared_flags), MAX_TAG_ERRORS)


def _iter_set_flags(value: Any) -> Iterator[str]:
    """Yield the flag of each `set_flag` effect nested in the raw TOML `value`."""
    if isinstance(value, dict):
        if value.get("do") == "set_flag" and isinstance(flag := value.get("flag"), str):
            yield flag
        value = list(value.values())
    if isinstance(value, list | tuple):
        for child in value:
            yield from _iter_set_flags(child)


def _is_caused_by_repair(path: KeyPath, invalid_paths: set[KeyPath]) -> bool:
    """Return whether the value at `path` contains, or is part of, an invalid value."""
    return any(
        path[: len(invalid_path)] == invalid_path[: len(path)] for invalid_path in invalid_paths
    )
