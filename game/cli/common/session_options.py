"""Options and set-up shared by the subcommands that open a run."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from game.core.directories import get_saves_directory
from game.core.errors import UserError, resolve_name
from game.storage.save_directory import SaveDirectory
from game.ui.core.colours import TileMode

if TYPE_CHECKING:
    from game.debug.console import Console
    from game.storage.session import Session
    from game.ui.app import Application

DEFAULT_ROLE = "archeologist"


def add_run_options(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help="resume the run with this name, or start it")
    parser.add_argument("--role", help="the role of a new run (listed below)")
    parser.add_argument("--seed", help="the seed of a new run: any text (default: random)")
    add_challenge_option(parser)


def add_challenge_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--challenge",
        action="append",
        default=[],
        metavar="ID",
        help="a challenge for a new run (listed below); repeatable",
    )


def resolve_challenge_ids(args: Namespace) -> list[str]:
    """Return the distinct ids in `args.challenge`. Raise `UserError` for an unknown one."""
    from game.content.registry import get_content

    ids = (resolve_name("challenge", key, get_content().challenge) for key in args.challenge)
    return list(dict.fromkeys(ids))


def add_screen_options(parser: ArgumentParser) -> None:
    parser.add_argument("--window", action="store_true", help="use a window, not the terminal")
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII only")
    parser.add_argument(
        "--tiles",
        choices=get_args(TileMode),
        help="how a terminal draws the map (default: auto; off is glyphs)",
    )


def get_save_directory(args: Namespace) -> SaveDirectory:
    return SaveDirectory(get_saves_directory(args.saves), args.mods)


def choose_seed(args: Namespace) -> str:
    """Return `args.seed`, or a random seed if it is None."""
    return os.urandom(4).hex() if args.seed is None else str(args.seed)


def resume_session(directory: SaveDirectory, args: Namespace) -> "Session":
    """Open the save `args.name`. If `args.role` or `args.seed` differs, use the saved value and add
    a notice.
    """
    from game.content.registry import get_content
    from game.rules.challenges import get_challenges

    session = directory.open_session(args.name)
    run = session.game.world.run
    try:
        role = (
            run.role if args.role is None else resolve_name("role", args.role, get_content().role)
        )
        challenge_ids = resolve_challenge_ids(args)
    except UserError:
        session.close()
        raise
    if role != run.role or args.seed not in (None, run.seed):
        session.notices.append(
            f"Resumed the saved {run.role} of seed {run.seed!r}; a new run needs a new name."
        )
    elif set(challenge_ids) - {challenge.id for challenge in get_challenges(session.game.world)}:
        session.notices.append("Resumed as it was saved: --challenge applies only to a new run.")
    return session


def create_application(args: Namespace, directory: SaveDirectory | None = None) -> "Application":
    """Create the `Application` with the user's settings and a debug console factory."""
    from game.ui.app import Application
    from game.ui.core.settings import load_settings

    settings = load_settings(get_saves_directory(args.saves) / "settings.toml")
    settings = settings._replace(
        ascii=settings.ascii or args.ascii, tiles=args.tiles or settings.tiles
    )
    app: Application = Application(settings, directory, lambda run: create_console(run, app))
    return app


def create_console(session: "Session", app: "Application") -> "Console":
    """Return a `Console` for `session` whose `keys` and `screen` commands drive `app`."""
    from game.backends.headless import HeadlessDriver
    from game.debug.console import Console

    def get_headless_driver() -> HeadlessDriver:
        if app.is_finished:  # on first use, or after the script has exited with `S`
            app.start_game(session)
        return HeadlessDriver(app)

    def capture_screen(png_path: Path | None) -> list[str]:
        if png_path:
            get_headless_driver().save_png(png_path)
        return get_headless_driver().render_lines()

    return Console(
        session, keys=lambda text: get_headless_driver().send_keys(text), screen=capture_screen
    )


def run_application(app: "Application", window: bool, new_save_path: Path | None = None) -> int:
    """Run `app` in a window or the terminal, and return the exit status.

    `new_save_path` is a newly created save, which is deleted if the backend is unavailable.
    """
    from game.backends.core.main_loop import BackendUnavailableError
    from game.storage.filenames import escape_unprintable

    if app.settings.sound is None:
        app.settings = app.settings._replace(sound=window)
    if window:
        from game.backends.sdl.backend import run_in_window as run_backend
    else:
        from game.backends.terminal.backend import run_in_terminal as run_backend
    try:
        run_backend(app)
    except BackendUnavailableError as error:
        if new_save_path:
            app.close()
            new_save_path.unlink()
        raise UserError(str(error)) from None
    if app.exit_message:
        print(escape_unprintable(app.exit_message))
    return 0
