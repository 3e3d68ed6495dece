"""Loads, compares and activates mod content, as recorded in saves."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from game.content.loader import RawTable, load_builtin_tables
from game.content.mod_assets import PALETTE_FAMILY
from game.content.registry import build_content, set_content
from game.core.errors import UserError


class ModSet(Struct, frozen=True, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    """Mod tables, stored by value so that a save does not depend on their directory."""

    directory: str = ""
    tables: list[RawTable] = []


_active_mods = ModSet()


def read_mods(
    directory: Path | None, previous_mods: ModSet | None = None, force_reload: bool = False
) -> ModSet:
    """Read and validate the mods in `directory`, keeping entries of `previous_mods` that it no
    longer defines, since a run may use them.

    Mods that are already active are validated again only if `force_reload` is set.
    """
    from game.content.mod_loader import load_mod_tables  # a run without mods never calls this

    builtin_tables, tables = load_builtin_tables(), load_mod_tables(directory) if directory else []
    defined_keys = {(table.family, table.id) for table in builtin_tables + tables}
    tables += [
        previous_table
        for previous_table in (previous_mods or ModSet()).tables
        if (previous_table.family, previous_table.id) not in defined_keys
    ]
    mods = ModSet(str(directory.resolve()) if directory else "", tables)
    if force_reload or has_different_content(mods, _active_mods):
        _require_valid_mods(tables)
    return mods


def validate_mods(tables: list[RawTable]) -> list[str]:
    """Return one message per error in the mod `tables` and the built-in content."""
    # Imported lazily: only modded runs need them.
    from game.art.mod_validation import validate_mod_art
    from game.content.validation import validate_tables

    all_tables = load_builtin_tables() + tables
    return validate_tables(all_tables, get_external_names(tables)) + validate_mod_art(tables)


def get_external_names(tables: Iterable[RawTable] = ()) -> dict[str, list[str]]:
    """Return the shape and palette names, which are not content, including those in `tables`."""
    from game.art.palettes import load_builtin_palette_tables
    from game.mapgen.rooms.room_view import COMPUTED_MASKS
    from game.mapgen.rooms.shapes import FIXED_SHAPES, RANDOM_SHAPES

    all_tables = (*load_builtin_palette_tables(), *tables)
    return {
        "shape": [*COMPUTED_MASKS, *FIXED_SHAPES, *RANDOM_SHAPES],
        "palette": [table.id for table in all_tables if table.family == PALETTE_FAMILY],
    }


def _require_valid_mods(tables: list[RawTable]) -> None:
    if errors := validate_mods(tables):
        suffix = f" (and {len(errors) - 1} more: run `undervault check`)" if errors[1:] else ""
        raise UserError(errors[0] + suffix)


def has_different_content(old: ModSet, new: ModSet) -> bool:
    """Return whether the tables of `old` and `new` differ, ignoring file paths."""
    contents = [
        [(table.family, table.id, table.keys) for table in mods.tables] for mods in (old, new)
    ]
    return contents[0] != contents[1]


def activate_mods(mods: ModSet, force_reload: bool = False) -> None:
    """Rebuild the content with `mods` if they changed. `force_reload` always rereads the built-in
    files.
    """
    global _active_mods
    if force_reload or (mods is not _active_mods and has_different_content(mods, _active_mods)):
        set_content(build_content(load_builtin_tables() + mods.tables), mods.tables)
    _active_mods = mods


def get_active_mods() -> ModSet:
    return _active_mods
