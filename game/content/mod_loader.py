"""Reads a mod directory into unvalidated tables."""

from itertools import islice
from pathlib import Path

from game.content import mod_assets
from game.content.diagnostics import Diagnostic, format_diagnostics
from game.content.loader import EXPECTED_TABLE_MESSAGE, RawTable, read_toml, split_tables
from game.core.errors import UserError

MAX_MOD_FILES, MAX_MOD_BYTES = 2000, 10_000_000


def list_mod_files(directory: Path) -> list[Path]:
    """Return the sorted TOML and sprite PNG paths under `directory`.

    Raise `UserError` if a limit is exceeded.
    """
    if directory.is_file():
        raise UserError(f"{directory} is a file; expected a directory")
    if not directory.is_dir():
        raise UserError(f"{directory}: no such directory")
    # Skip dotfiles, which editors use for lock files and temporary copies.
    mod_paths = (
        path
        for path in directory.rglob("[!.]*")
        if path.suffix.lower() == ".toml" or mod_assets.is_sprite_image(path)
    )
    paths = list(islice(mod_paths, MAX_MOD_FILES + 1))
    if len(paths) > MAX_MOD_FILES:
        raise UserError(f"{directory}: more than the limit of {MAX_MOD_FILES:,} files")
    if sum(path.lstat().st_size for path in paths) > MAX_MOD_BYTES:
        raise UserError(f"{directory}: larger than the limit of {MAX_MOD_BYTES:,} bytes")
    return sorted(paths, key=Path.as_posix)


def read_mod_directory(directory: Path) -> tuple[list[RawTable], list[str]]:
    """Return the tables in `directory`, and the errors in files that cannot be read as tables."""
    tables, errors = [], []
    for path in list_mod_files(directory):
        try:
            if mod_assets.is_sprite_image(path):
                name, keys = f"{path.parent.name}/{path.stem}", mod_assets.read_image_keys(path)
                tables.append(RawTable(str(path), mod_assets.IMAGE_FAMILY, name, keys))
                continue
            document = read_toml(path)
        except UserError as error:
            errors.append(str(error))
            continue
        if keys := mod_assets.extract_sprite_keys(document):
            name = path.relative_to(directory).as_posix()
            tables.append(RawTable(str(path), mod_assets.SPRITE_FILE_FAMILY, name, keys))
        mod_assets.nest_floor_palettes(document)
        file_tables, invalid_paths = split_tables(document, str(path))
        tables += file_tables
        errors += format_diagnostics(
            Diagnostic(str(path), key_path, EXPECTED_TABLE_MESSAGE) for key_path in invalid_paths
        )
    return tables, errors


def load_mod_tables(directory: Path) -> list[RawTable]:
    """Return the tables in `directory`. Raise `UserError` if a file cannot be read."""
    tables, errors = read_mod_directory(directory)
    if errors:
        raise UserError(errors[0])
    return tables


def require_mod_files(directory: Path) -> None:
    """Raise `UserError` if `directory` has no file that a mod can be read from."""
    if not list_mod_files(directory):
        names = sorted(path.name for path in islice(directory.glob("[!.]*"), 3))
        found = f"; found {', '.join(names)}" if names else ""
        raise UserError(f"{directory}: no file name ends in .toml{found}")
