"""The save format version, and the migrations that upgrade older saves."""

from collections.abc import Callable
from typing import NamedTuple

FORMAT = 2


class SaveRows(NamedTuple):
    """Every row of a save, without checksums."""

    parts: dict[str, bytes]  # by name; the title screen reads `summary` without migrating it
    journal: dict[int, bytes]  # by command index; each is uncompressed MessagePack


def _migrate_to_format_2(rows: SaveRows) -> SaveRows:
    # Imported here, because the title screen reads FORMAT and must not load msgspec.
    from game.storage.format_2 import migrate_journal_row, migrate_part

    return SaveRows(
        {name: migrate_part(name, data) for name, data in rows.parts.items()},
        {index: migrate_journal_row(data) for index, data in rows.journal.items()},
    )


# MIGRATIONS[n] converts the rows of format n to format n + 1.
MIGRATIONS: dict[int, Callable[[SaveRows], SaveRows]] = {1: _migrate_to_format_2}
