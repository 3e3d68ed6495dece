"""`play`: open the title screen, or start or resume a run directly."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from game.cli.common.session_options import (
    DEFAULT_ROLE,
    add_run_options,
    add_screen_options,
    choose_seed,
    create_application,
    get_save_directory,
    resolve_challenge_ids,
    resume_session,
    run_application,
)
from game.core.errors import UserError, resolve_name
from game.storage.save_directory import SaveDirectory

if TYPE_CHECKING:
    from game.model.commands import Command
    from game.ui.app import Application


def configure_parser(parser: ArgumentParser) -> None:
    add_run_options(parser)
    add_screen_options(parser)
    parser.add_argument("--debug", action="store_true", help="start an unscored run")
    parser.add_argument(
        "--place", dest="floor_id", metavar="PLACE", help="with --debug: the starting floor"
    )
    parser.add_argument("--room", metavar="ID", help="with --debug: start at this room's door")


def run_command(args: Namespace) -> int:
    if (args.floor_id, args.room) != (None, None) and not args.debug:
        raise UserError("--place and --room need --debug")
    directory = get_save_directory(args)
    app = create_application(args, directory)
    if args.mods:  # load now so that errors print before the UI takes the terminal
        from game.storage.mods import activate_mods, read_mods

        activate_mods(read_mods(args.mods))
    if args.name is not None and directory.find_save(args.name):
        _resume_run(app, directory, args)
    elif args.role is not None or args.debug:
        from game.model.commands import create_challenge_commands

        role = DEFAULT_ROLE if args.role is None else args.role
        name = _start_run(app, directory, args, role, create_challenge_commands(args.challenge))
        return run_application(app, args.window, new_save_path=directory.find_save(name))
    elif args.name is not None or args.seed is not None or args.challenge:
        _show_role_menu(app, directory, args)
    else:
        app.show_title()
    return run_application(app, args.window)


def _resume_run(app: "Application", directory: SaveDirectory, args: Namespace) -> None:
    session = resume_session(directory, args)
    if args.debug:
        session.notices.append("Resumed as it was saved: --debug applies only to a new run.")
    app.start_game(session)


def _start_run(
    app: "Application",
    directory: SaveDirectory,
    args: Namespace,
    role: str,
    challenge_commands: "list[Command]",
) -> str:
    from game.content.registry import get_content

    role, setup_commands = (
        resolve_name("role", role, get_content().role),
        [*challenge_commands, *_build_setup_commands(args)],
    )
    create_session = directory.create_session if args.name else directory.create_numbered_session
    name = args.name or ("Debug" if args.debug else role.capitalize())
    session = create_session(name, role, choose_seed(args), not args.debug, setup_commands)
    app.start_game(session)
    return session.name


def _build_setup_commands(args: Namespace) -> "list[Command]":
    from game.content.registry import get_content
    from game.mapgen.core.floor_ids import parse_floor_id
    from game.model.commands import Goto, SpawnRoom

    setup_commands: list[Command] = []
    if args.floor_id is not None:
        setup_commands.append(Goto(parse_floor_id(args.floor_id)))
    if args.room is not None:
        setup_commands.append(SpawnRoom(resolve_name("room", args.room, get_content().room)))
    return setup_commands


def _show_role_menu(app: "Application", directory: SaveDirectory, args: Namespace) -> None:
    from game.ui.screens.role_select import RoleMenu

    app.show_title()
    app.push(RoleMenu(partial(_start_run, app, directory, args), resolve_challenge_ids(args)))
