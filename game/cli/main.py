"""The `undervault` entry point. Subcommand modules are imported on demand."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn

from game import __version__
from game.core.errors import UserError, create_unknown_name_error, resolve_name
from game.core.lazy_package import defer_package_init, skip_numpy_docstrings, skip_tcod_dll_check
from game.storage.filenames import escape_unprintable

COMMANDS = {
    "play": "play the game (the default)",
    "map": "print the floors of a seed",
    "room": "print one room by itself",
    "console": "run console commands from a file or standard input, with no screen",
    "scout": "list the notable rooms and loot of seeds, or find seeds that have one",
    "bot": "have a bot play whole runs",
    "replay": "watch a saved run, or check that it reproduces",
    "check": "validate the game's content and a directory of mods",
    "schema": "print the JSON Schema of content files, for editors",
    "guide": "write the spoiler guide from the game's data",
    "sweep": "build and check every floor of many seeds",
}
COMMANDS_LOADING_OWN_MODS = ("play", "console", "replay", "check")
EXIT_USER_ERROR, EXIT_INTERRUPTED = 2, 130


class CommandLineParser(ArgumentParser):
    """An `ArgumentParser` that raises `UserError` instead of exiting."""

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see {self.prog} --help")

    def format_help(self) -> str:
        from game.cli.common.help_text import format_help_epilog  # loads the content

        self.formatter_class = RawDescriptionHelpFormatter  # uses the terminal's width
        return f"{super().format_help()}\n{format_help_epilog(self._option_string_actions)}\n"


def main(argv: list[str] | None = None) -> int:
    """Run the command line `argv` (default: `sys.argv[1:]`) and return the exit status."""
    # Otherwise importing numpy starts one thread per core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Its `__init__.py` imports all of SDL's wrappers, which only the window needs.
    defer_package_init("tcod")
    skip_tcod_dll_check()
    skip_numpy_docstrings()
    gc.set_threshold(150_000)  # above start-up allocations; the main loop collects when idle
    atexit.register(gc.freeze)  # skips a full collection at exit, which takes 40 ms
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # Windows defaults to a legacy code page for files
    try:
        status = _dispatch_command(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)  # flush inside the `try` so that write errors are reported
        return status
    except BrokenPipeError:
        _discard_stdout()
        return 0
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except UnicodeEncodeError as error:
        print_error(f"{error.object[error.start]!a} cannot be written in {error.encoding}")
    except UserError as user_error:
        print_error(str(user_error))
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        if not error.filename:  # the error may come from stdout itself
            _discard_stdout()
    return EXIT_USER_ERROR


def print_error(text: str) -> None:
    """Print `text` to stderr with the program name, escaping unprintable characters."""
    print(f"undervault: {escape_unprintable(text)}", file=sys.stderr)


def _discard_stdout() -> None:
    """Redirect stdout to the null device, so that the flush at interpreter exit cannot
    fail again.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch_command(arguments: list[str]) -> int:
    if "--version" in arguments:
        print("Undervault", __version__)
        return 0
    arguments, command_index = _normalize_arguments(arguments), 0
    while command_index < len(arguments) and arguments[command_index].partition("=")[0] in (
        "--json",
        "--saves",
        "--mods",
    ):
        command_index += 2 if arguments[command_index] in ("--saves", "--mods") else 1
    has_command = command_index < len(arguments) and not arguments[command_index].startswith("-")
    command = resolve_name("command", arguments[command_index], COMMANDS) if has_command else "play"
    module = import_module(f"game.cli.commands.{command}")
    parser = _create_parser(command, has_command)
    module.configure_parser(parser)
    args, unknown_arguments = parser.parse_known_args(
        arguments[:command_index] + arguments[command_index + has_command :]
    )
    if options := [
        argument.partition("=")[0] for argument in unknown_arguments if argument.startswith("-")
    ]:
        raise create_unknown_name_error("option", options[0], parser._option_string_actions)
    if unknown_arguments:
        parser.error(f"unexpected {unknown_arguments[0][:60]!r}")
    if args.mods and command not in COMMANDS_LOADING_OWN_MODS:
        from game.storage.mods import activate_mods, read_mods

        activate_mods(read_mods(args.mods))
    status: int = module.run_command(args)
    return status


def _normalize_arguments(arguments: list[str]) -> list[str]:
    """Rewrite `arguments` for argparse: `help X` becomes `X --help`, and seeds and names may start
    with a dash.

    >>> (
    ...     _normalize_arguments(["map", "--seed", "-x", "--name", "--json"]),
    ...     _normalize_arguments(["help", "map"]),
    ... )
    (['map', '--seed=-x', '--name', '--json'], ['map', '--help'])
    """
    normalized: list[str] = []
    for argument in arguments:
        if normalized[-1:] in (["--seed"], ["--name"]) and not argument.startswith("--"):
            normalized[-1] += f"={argument}"
        else:
            normalized.append(argument)
    return (
        [*normalized[1:], "--help"]
        if normalized and normalized[0].lower() == "help"
        else normalized
    )


def parse_directory(text: str) -> Path:
    """Convert `text` to a `Path`. Reject an empty string, so that an unset shell variable does not
    select the current directory.
    """
    if not text:
        raise ArgumentTypeError("the directory path is empty")
    return Path(text)


def _create_parser(command: str, has_command: bool) -> CommandLineParser:
    command_list = "".join(f"\n  {name:<9} {description}" for name, description in COMMANDS.items())
    parser = CommandLineParser(
        prog=f"undervault {command}" if has_command else "undervault",
        usage=None if has_command else "undervault [COMMAND] [OPTIONS]",
        description=COMMANDS[command]
        if has_command
        else f"Undervault, a roguelike.\n\ncommands:{command_list}\n\n"
        "`undervault help COMMAND` lists a command's options. Those of play follow.",
        # Without a width, every `add_argument` measures the terminal, which imports shutil.
        formatter_class=partial(RawDescriptionHelpFormatter, width=80),
        allow_abbrev=False,
    )
    common = parser.add_argument_group("options of every command")
    # `_dispatch_command` handles --version before it imports a subcommand.
    common.add_argument("--version", action="store_true", help="print the version and exit")
    common.add_argument("--json", action="store_true", help="print one JSON object per line")
    common.add_argument(
        "--saves",
        type=parse_directory,
        metavar="DIR",
        help="the save directory (default: $UNDERVAULT_SAVES if set; see below)",
    )
    common.add_argument(
        "--mods", type=parse_directory, metavar="DIR", help="a directory of content to add"
    )
    return parser
