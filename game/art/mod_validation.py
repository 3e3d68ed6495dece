"""Validates the sprites and palettes of a mod."""

from collections.abc import Collection, Iterator

import msgspec

from game.art.mod_sprites import render_mod_sprites
from game.art.palettes import MATERIALS, Palette, load_builtin_palette_tables
from game.art.sprite_loader import SpriteFile
from game.art.sprite_sheet import load_builtin_sheet
from game.content.diagnostics import Diagnostic, create_diagnostic, format_diagnostics
from game.content.inheritance import resolve_tables
from game.content.loader import RawTable
from game.content.mod_assets import ASSET_FAMILIES, PALETTE_FAMILY, SPRITE_FILE_FAMILY
from game.content.validation import check_entry_keys
from game.content.value_checker import ValueChecker
from game.core.errors import create_unknown_name_error


def validate_mod_art(tables: list[RawTable]) -> list[str]:
    """Return one message per error in the sprites and palettes of `tables`."""
    checker, diagnostics, repaired_tables = ValueChecker({}), [], []
    for table in tables:
        if table.family not in ASSET_FAMILIES:
            continue
        keys = table.keys
        if table.family == SPRITE_FILE_FAMILY:
            keys = checker.check_keys(keys, SpriteFile, ())
        elif table.family == PALETTE_FAMILY:
            keys = check_entry_keys(checker, keys, Palette, (table.family, table.id))
        if not (checker.errors and table.family == PALETTE_FAMILY):
            repaired_tables.append(RawTable(table.file, table.family, table.id, keys))
        diagnostics += [Diagnostic(table.file, *error) for error in checker.errors]
        checker.errors.clear()
    sprites, sprite_errors = render_mod_sprites(repaired_tables)
    palette_tables = [table for table in repaired_tables if table.family == PALETTE_FAMILY]
    if palette_tables:
        diagnostics += _validate_palettes(palette_tables, {*load_builtin_sheet().sprites, *sprites})
    return format_diagnostics(diagnostics + sprite_errors)


def _validate_palettes(tables: list[RawTable], sprites: Collection[str]) -> Iterator[Diagnostic]:
    resolved_tables, inheritance_errors = resolve_tables(
        load_builtin_palette_tables() + tables, {PALETTE_FAMILY: Palette}
    )
    for table, message in inheritance_errors:
        yield create_diagnostic(table, message, "extends")
    for table in resolved_tables:
        palette = msgspec.convert(table.keys, Palette)
        if sorted(palette.colours) != sorted(MATERIALS):
            found, expected = ", ".join(palette.colours) or "no keys", ", ".join(MATERIALS)
            yield create_diagnostic(table, f"found {found}; expected {expected}", "colours")
        missing_sprites = {
            key: name
            for key, name in reversed(palette.list_required_sprites())
            if name not in sprites and f"{name}_0" not in sprites
        }
        for key, name in missing_sprites.items():
            error = create_unknown_name_error("sprite", name, sorted(sprites))
            yield create_diagnostic(table, str(error), key)
