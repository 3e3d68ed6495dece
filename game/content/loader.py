"""Loads TOML files into unvalidated tables."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec

from game.content.cache import load_cached
from game.core.directories import ASSETS_DIRECTORY
from game.core.errors import UserError

MAX_FILE_BYTES = 2_000_000
EXPECTED_TABLE_MESSAGE = "expected a table, with a header such as [monster.some_id]"


class RawTable(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    """One unvalidated `[family.id]` table and the name of its source file."""

    file: str
    family: str
    id: str
    keys: dict[str, Any]


def read_toml(path: Path) -> dict[str, Any]:
    """Parse the TOML file at `path`. Raise `UserError` if it is unreadable, invalid or
    too large.
    """
    import tomllib  # imported lazily: unused on a cache hit

    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return tomllib.loads(text := path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise UserError(_format_syntax_error(path, str(error), text)) from None
    except UnicodeDecodeError:
        raise UserError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (OSError, ValueError, RecursionError) as error:
        raise UserError(f"{path}: {error}") from None


def _format_syntax_error(path: Path, error: str, text: str) -> str:
    """Return `error` with the line of `text` that it cites, escaped to expose non-ASCII text."""
    lines = text.rstrip("\n").split("\n")
    match = re.search(r"at line (\d+)", error)
    line_number = min(int(match[1]), len(lines)) if match else len(lines)
    return f"{path}:{line_number}: {error}: {lines[line_number - 1][:120]!a}"


def read_tables(path: Path, display_name: str) -> list[RawTable]:
    """Return the tables in `path`, with `display_name` as their source file."""
    tables, invalid_paths = split_tables(read_toml(path), display_name)
    if invalid_paths:
        raise UserError(f"{display_name}: {'.'.join(invalid_paths[0])}: {EXPECTED_TABLE_MESSAGE}")
    return tables


def split_tables(
    document: dict[str, Any], file: str
) -> tuple[list[RawTable], list[tuple[str, ...]]]:
    """Return the `[family.id]` tables of `document`, and the key path of every other value."""
    tables, invalid_paths = [], list[tuple[str, ...]]()
    for family, entries in document.items():
        if not isinstance(entries, dict):
            invalid_paths.append((family,))
            continue
        for entry_id, keys in entries.items():
            if isinstance(keys, dict):
                tables.append(RawTable(file, family, entry_id, keys))
            else:
                invalid_paths.append((family, entry_id))
    return tables, invalid_paths


def list_files(directory: Path, suffix: str) -> list[str]:
    """Return the paths in the tree `directory` that end with `suffix`. Faster than `Path.rglob`."""
    return [
        f"{parent}{os.sep}{name}"
        for parent, _, names in os.walk(directory)
        for name in sorted(names)
        if name.endswith(suffix) and not name.startswith(".")  # such as an editor's lock file
    ]


def list_builtin_files() -> list[str]:
    """Return the paths of the built-in content files, in load order."""
    paths = (
        path
        for directory_name in ("data", "levels", "sounds")
        for path in list_files(ASSETS_DIRECTORY / directory_name, ".toml")
    )
    return sorted(paths, key=lambda path: path.replace(os.sep, "/"))


def load_builtin_tables() -> list[RawTable]:
    paths = list_builtin_files()

    def parse_files() -> list[RawTable]:
        return [
            table
            for path in map(Path, paths)
            for table in read_tables(path, path.relative_to(ASSETS_DIRECTORY).as_posix())
        ]

    return load_cached("tables", [*paths, __file__], parse_files)


def load_asset_file(name: str) -> dict[str, Any]:
    """Return the parsed TOML file `name`, relative to the assets directory."""
    path = ASSETS_DIRECTORY / name
    return load_cached(name.replace("/", "."), [str(path)], lambda: read_toml(path))
