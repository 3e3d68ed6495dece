"""`replay`: watch or export a saved run, or verify that it reproduces."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from game.cli.common.parallel import track_progress
from game.cli.common.session_options import (
    add_screen_options,
    create_application,
    get_save_directory,
    run_application,
)
from game.core.errors import UserError
from game.engine.snapshot import compute_state_hash
from game.storage.replay import Replay


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name of a saved run")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument(
        "--verify", action="store_true", help="simulate the run again; status 1 if it differs"
    )
    modes.add_argument("--export", type=Path, metavar="FILE.cast", help="write it as asciicast v2")
    add_screen_options(parser)


def run_command(args: Namespace) -> int:
    directory = get_save_directory(args)
    if args.verify:
        return _verify_replay(directory.load_replay(args.name), args.json)
    if args.export and args.export.suffix.lower() != ".cast":  # it could overwrite a save
        raise UserError(f"--export: the file name must end in .cast, and {args.export} does not")
    app, playback = create_application(args), directory.open_playback(args.name)
    if args.export:
        from game.cli.common.replay_export import export_asciicast  # deferred: it imports the UI

        with closing(playback):
            export_asciicast(playback, args.export, app.display_settings, args.json)
        return 0
    app.show_replay(playback)
    return run_application(app, args.window)


def _verify_replay(replay: Replay, as_json: bool) -> int:
    for _ in track_progress(
        map(replay.seek_to, replay.checkpoint_indices), len(replay.checkpoint_indices), "stretch"
    ):
        pass
    ok = replay.verify_commands()
    turn, digest = replay.game.world.run.turn, compute_state_hash(replay.game)
    if as_json:
        result = {"ok": ok, "commands": replay.command_index, "turn": turn, "hash": digest}
        failure = {"error": replay.error_message, "rules_differ": replay.has_different_rules}
        print(json.dumps(result if ok else result | failure))
    elif ok:
        print(
            f"{replay.name} reproduces: {replay.command_index} commands, turn {turn}, hash {digest}"
        )
    else:
        print(f"{replay.name} does not reproduce: {replay.error_message}")
        if replay.has_different_rules:
            print(
                "The rules or content of this version differ from those that it was played under. "
                "Without --verify, the replay shows what was recorded."
            )
    return int(not ok)
