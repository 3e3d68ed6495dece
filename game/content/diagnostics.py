"""Formats content errors as `file:line: key: message`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from game.content.inheritance import ADD_KEY
from game.content.loader import RawTable
from game.content.source_lines import KeyPath, index_key_lines
from game.core.directories import ASSETS_DIRECTORY


class Diagnostic(NamedTuple):
    file: str
    path: KeyPath
    message: str


def create_diagnostic(table: RawTable, message: str, key: str = "") -> Diagnostic:
    """Return a diagnostic for `table`, or for its nested `key`, such as "place[1].at"."""
    names = re.findall(r"\[(\d+)\]|([^.\[]+)", key)
    path = (table.family, table.id, *(name or int(index) for index, name in names))
    return Diagnostic(table.file, path, message)


def format_diagnostics(diagnostics: Iterable[Diagnostic]) -> list[str]:
    """Return one line for each distinct diagnostic, ordered by file and line."""
    lines_by_file: dict[str, dict[KeyPath, int]] = {}
    rows = []
    for file, path, message in dict.fromkeys(diagnostics):
        if file not in lines_by_file:
            lines_by_file[file] = _read_key_lines(file)
        line_number = _find_line(lines_by_file[file], path)
        location = f"{file}:{line_number}" if line_number else file
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in path)
        rows.append((file, line_number, ": ".join(filter(None, (location, key[1:], message)))))
    return [text for _, _, text in sorted(rows, key=lambda row: row[:2])]


def _read_key_lines(file: str) -> dict[KeyPath, int]:
    # The source of a table that was stored in a save may have been deleted or changed.
    for path in (Path(file), ASSETS_DIRECTORY / file):
        with suppress(OSError, ValueError, RecursionError):
            return index_key_lines(path.read_text(encoding="utf-8-sig"))
    return {}


def _find_line(lines: dict[KeyPath, int], path: KeyPath) -> int:
    """Return the line of the longest prefix of `path` that is in `lines`, or 0."""
    for length in range(len(path), 0, -1):
        added_path = (*path[:2], ADD_KEY, *path[2:length]) if length > 2 else ()
        if line_number := lines.get(path[:length]) or lines.get(added_path):
            return line_number
    return 0
