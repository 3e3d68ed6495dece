"""`console`: run debug console commands from a file or standard input, without a display."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TextIO

from game.cli.common.session_options import (
    DEFAULT_ROLE,
    add_run_options,
    choose_seed,
    create_console,
    get_save_directory,
    resume_session,
)
from game.cli.main import EXIT_USER_ERROR, print_error
from game.core.errors import UserError
from game.debug.console import Console, create_error_reply
from game.model.commands import create_challenge_commands
from game.storage.session import Session
from game.ui.app import Application

MAX_LINE_LENGTH = 1_000_000


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="the script to run (default: standard input)",
    )
    add_run_options(parser)
    parser.add_argument(
        "--unscore", action="store_true", help="allow commands that make a scored run unscored"
    )


def run_command(args: Namespace) -> int:
    with _open_script(args.file) as script, _open_session(args).suspend_close() as session:
        for notice in session.notices:
            print_error(notice)
        notice_count = len(session.notices)
        if script.isatty():
            print_error("type `help` for the commands, and end the input to leave")
        # Use default settings so that scripts do not depend on the user's key bindings.
        app: Application = Application(console_factory=lambda run: create_console(run, app))
        app.is_scripted = True
        console = create_console(session, app)
        console.can_unscore = args.unscore or args.name is None  # an unnamed run is not kept
        status = _execute_script(console, script, args.json)
    for warning in filter(None, [*session.notices[notice_count:], session.morgue_error]):
        print_error(warning)
    return status


def _open_script(file: str) -> TextIO:
    source = 0 if file == "-" else file
    try:
        return open(source, encoding="utf-8-sig", errors="replace", closefd=file != "-")
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from None


def _open_session(args: Namespace) -> Session:
    directory, seed = get_save_directory(args), choose_seed(args)
    role = DEFAULT_ROLE if args.role is None else args.role
    setup, is_scored = create_challenge_commands(args.challenge), bool(args.challenge)
    if args.name is None:
        return directory.create_unsaved_session(role, seed, is_scored, setup)
    if directory.find_save(args.name):
        return resume_session(directory, args)
    return directory.create_session(args.name, role, seed, is_scored, setup)


def _iter_command_lines(script: TextIO) -> Iterator[tuple[int, str]]:
    for line_number, line in enumerate(iter(lambda: script.readline(MAX_LINE_LENGTH + 1), ""), 1):
        if len(line := line.removesuffix("\n")) > MAX_LINE_LENGTH:
            raise UserError(
                f"line {line_number} is over the limit of {MAX_LINE_LENGTH:,} characters"
            )
        if "\0" in line:
            raise UserError(
                f"line {line_number} has a NUL byte, as UTF-16 does; save the file as UTF-8"
            )
        if line.strip() and not line.lstrip().startswith("#"):
            yield line_number, line


def _execute_script(console: Console, script: TextIO, as_json: bool) -> int:
    """Execute every line of `script`, continuing after failures, and return the exit status.

    With `as_json`, a failure is a normal reply and does not affect the status.
    """
    status = 0
    for line_number, line in _iter_command_lines(script):
        has_invalid_utf8 = "\N{REPLACEMENT CHARACTER}" in line
        reply = (
            create_error_reply("this line is not UTF-8 text")
            if has_invalid_utf8
            else console.execute_line(line)
        )
        if as_json:
            print(json.dumps(reply.data), flush=True)
        elif not reply.ok:
            print_error(f"line {line_number}: {reply.lines[0]}")
            status = EXIT_USER_ERROR
        elif reply.lines:
            print(*reply.lines, sep="\n", flush=True)
    return status
