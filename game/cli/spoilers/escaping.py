"""Escapes the Markdown syntax in a mod's text."""

import re
from typing import Any

from game.content.loader import RawTable
from game.content.mod_assets import ASSET_FAMILIES

# `format_table` escapes `|`, and an underscore inside a word is not emphasis.
_SPECIAL_CHARACTER = re.compile(r"[\\`*\[\]<>&~#]|(?<![^\W_])_|_(?![^\W_])")
_MAP_CHARACTER_KEYS = ("glyph", "map", "legend", "sets", "at", "reach", "enclosure", "trail")


def escape_markdown(text: str) -> str:
    r"""Return `text` on one line, with a backslash before each Markdown metacharacter.

    >>> print(escape_markdown("*a* <b> c_d\n_e"))
    \*a\* \<b\> c_d \_e
    """
    return _SPECIAL_CHARACTER.sub(r"\\\g<0>", text).replace("\n", " ")


def escape_tables(tables: list[RawTable]) -> list[RawTable]:
    """Return the content entries of `tables` with every string escaped.

    Descriptions embed names in generated sentences, so escaping must precede rendering. Ids are
    escaped too, which keeps references consistent.
    """
    return [
        RawTable(table.file, table.family, escape_markdown(table.id), _escape_value(table.keys))
        for table in tables
        if table.family not in ASSET_FAMILIES
    ]


def _escape_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            escape_markdown(key): child if key in _MAP_CHARACTER_KEYS else _escape_value(child)
            for key, child in value.items()
        }
    if isinstance(value, list):
        return [_escape_value(child) for child in value]
    return escape_markdown(value) if isinstance(value, str) else value
