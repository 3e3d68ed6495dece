"""`check`: validate the built-in content and a mod directory."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from operator import call

from game.cli.common.parallel import add_jobs_option, map_parallel
from game.cli.main import EXIT_USER_ERROR, parse_directory, print_error
from game.content.diagnostics import Diagnostic, create_diagnostic, format_diagnostics
from game.content.loader import RawTable, load_builtin_tables
from game.content.mod_loader import read_mod_directory, require_mod_files
from game.content.registry import get_content, get_mod_tables
from game.core.errors import UserError
from game.mapgen.mod_checks.default_aim import find_self_aimed_abilities
from game.mapgen.mod_checks.sample_generation import (
    check_mod_rooms,
    check_sample_floor,
    check_sample_plans,
    check_standalone_room,
    list_affected_floors,
    locate_floor_error,
)
from game.mapgen.mod_checks.unused_entries import find_unused_entries
from game.storage.mods import ModSet, activate_mods, validate_mods

Check = Callable[[], list[str]]  # returns error messages; must be picklable


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "directory", nargs="?", type=parse_directory, metavar="DIR", help="a directory of mods"
    )
    add_jobs_option(parser)


def run_command(args: Namespace) -> int:
    directory, builtin_tables = args.directory or args.mods, load_builtin_tables()
    if directory:
        require_mod_files(directory)
    mod_tables, errors = read_mod_directory(directory) if directory else ([], [])
    if directory:  # an invalid mod can exceed the limits, so nothing is generated from it
        errors += validate_mods(mod_tables)
        if not errors:
            activate_mods(ModSet(tables=mod_tables))
            errors = _check_plans() or _run_checks(_list_generation_checks(mod_tables), args)
    else:
        errors = _check_builtin_content(args)
    warnings: list[str] = []
    if not errors:
        unused_entries = find_unused_entries(mod_tables) if mod_tables else []
        self_aimed_abilities = find_self_aimed_abilities(mod_tables or builtin_tables)
        warnings = format_diagnostics([*unused_entries, *self_aimed_abilities])
    if args.json:
        result = {
            "ok": not errors,
            "entries": len(builtin_tables),
            "modded": len(mod_tables),
            "mistakes": errors,
            "warnings": warnings,
        }
        print(json.dumps(result | ({"error": errors[0]} if errors else {})))
    elif not errors:
        mod_summary = f", and {len(mod_tables)} in {directory}" if directory else ""
        print(f"No errors in the game's {len(builtin_tables)} entries{mod_summary}.")
    for line in () if args.json else errors + warnings:
        print_error(line)
    return EXIT_USER_ERROR if errors else 0


def _check_builtin_content(args: Namespace) -> list[str]:
    """Validate the built-in tables in one process, while the others generate from them."""
    validate = partial(validate_mods, [])
    try:
        get_content()
    except UserError:  # names only the first error
        return validate()
    if plan_errors := _check_plans():
        return validate() or plan_errors
    return _run_checks([validate, *_list_generation_checks([])], args)


def _run_checks(checks: list[Check], args: Namespace) -> list[str]:
    """Return the errors of the first of `checks` that fails; its cause usually fails the rest."""
    return next(filter(None, map_parallel(call, checks, len(checks), "check", args)), [])


def _list_generation_checks(mod_tables: list[RawTable]) -> list[Check]:
    """Generate the rooms of the mod (without one, of the game), then the floors that it affects."""
    check_rooms = _check_mod_rooms if mod_tables else _check_builtin_rooms
    floor_ids = list_affected_floors(mod_tables)
    return [check_rooms, *(partial(_check_floor, floor_id) for floor_id in floor_ids)]


def _check_plans() -> list[str]:
    return [f"the dungeon plan {message}"] if (message := check_sample_plans()) else []


def _check_builtin_rooms() -> list[str]:
    return format_diagnostics(
        create_diagnostic(table, message)
        for table in load_builtin_tables()
        if table.family == "room" and (message := check_standalone_room(table.id))
    )


def _check_mod_rooms() -> list[str]:
    mod_tables = get_mod_tables()
    return format_diagnostics(list(check_mod_rooms(mod_tables)) or _check_mod_puzzles(mod_tables))


def _check_floor(floor_id: str) -> list[str]:
    if not (message := check_sample_floor(floor_id)):
        return []
    tables = load_builtin_tables() + get_mod_tables()
    return format_diagnostics([locate_floor_error(floor_id, message, tables)])


def _check_mod_puzzles(mod_tables: list[RawTable]) -> Iterator[Diagnostic]:
    """Play the `solutions` of each room in `mod_tables`; `sweep` plays those of built-in rooms."""
    for table in mod_tables:
        if table.family == "room" and get_content().room[table.id].solutions:
            from game.debug.puzzle_checker import check_sample_puzzle  # imports the whole engine

            if message := check_sample_puzzle(table.id):
                yield create_diagnostic(table, message)
