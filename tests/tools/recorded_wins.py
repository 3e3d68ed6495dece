"""Verify or record the winning runs that are stored in tests/bot/wins/ as a seed and commands.

Usage: `python -m tests.tools.recorded_wins verify [NAME...] [--saves DIR]`, or `record` in place
of `verify`. A name is a role, `all_runes` or `three_challenges`; the default is all of them.

Any change to the rules or content can alter a run, so this is not part of the test suite.
"""

import lzma
import sys
from argparse import ArgumentParser
from pathlib import Path

import msgspec

from game.bot.branch_goals import list_branch_goals
from game.content.registry import get_content
from game.engine.game import Game
from game.model.commands import Command, create_challenge_commands
from game.rules.quest_flags import has_flag
from game.storage.save_directory import SaveDirectory
from tests.tools.win_search import WinSearch

WINS_DIRECTORY = Path(__file__).parents[1] / "bot" / "wins"
SEEDS = [str(seed) for seed in range(1, 21)]
ALL_RUNES, THREE_CHALLENGES = "all_runes", "three_challenges"
DEFAULT_ROLE = "knight"  # for a recording that is not named after a role
CHALLENGE_IDS = ("darkness", "no_retreat", "grave_robber")


class RecordedWin(msgspec.Struct):
    seed: str
    role: str
    turns: int
    commands: list[Command]


def get_win_path(name):
    return WINS_DIRECTORY / f"{name}.json.xz"


def load_win(name):
    return msgspec.json.decode(lzma.decompress(get_win_path(name).read_bytes()), type=RecordedWin)


def list_required_goals(name):
    """Return the branch goals that the recording `name` must reach before it wins."""
    goals = list_branch_goals().values()
    return [goal for goal in goals if not goal.leader_id] if name == ALL_RUNES else []


def has_reached_goals(game, goals):
    return all(has_flag(game.world, flag) for goal in goals for flag in goal.goal_flags)


def is_reproducible(win, session=None, goals=()):
    """Return whether `win.commands` reaches `goals` and wins a scored run on turn `win.turns`."""
    game = session.game if session else Game.start_run(win.seed, win.role)
    execute_command = session.execute_action if session else game.step
    all_applied = all(execute_command(command).state_changed for command in win.commands)
    run = game.world.run
    is_won = (run.outcome, run.scored, run.turn) == ("won", True, win.turns)
    return all_applied and is_won and has_reached_goals(game, goals)


def verify_win(name, save_directory=None):
    """Return the recording `name` if it reproduces, else None; save it in `save_directory`."""
    if not get_win_path(name).exists():
        return None
    win, goals = load_win(name), list_required_goals(name)
    if save_directory is None:
        return win if is_reproducible(win, goals=goals) else None
    session = SaveDirectory(save_directory).create_session(name, win.role, win.seed)
    won = is_reproducible(win, session, goals)
    session.close()
    return win if won else None


def record_win(name):
    """Return the stored win if it reproduces; else search for one, on the stored seed first."""
    if stored_win := verify_win(name):
        return stored_win
    role, goals = name if name in get_content().role else DEFAULT_ROLE, list_required_goals(name)
    setup_commands = create_challenge_commands(CHALLENGE_IDS if name == THREE_CHALLENGES else ())
    stored_seeds = [load_win(name).seed] if get_win_path(name).exists() else []
    for seed in dict.fromkeys(stored_seeds + SEEDS):
        game = Game.start_run(seed, role)
        for command in setup_commands:
            game.step(command)
        search = WinSearch(game, [goal.branch for goal in goals])
        if search.find_win() and has_reached_goals(search.game, goals):
            commands = setup_commands + search.commands
            win = RecordedWin(seed, role, search.game.world.run.turn, commands)
            if not is_reproducible(win, goals=goals):
                raise RuntimeError(f"{name}, seed {seed}: the replay differs from the search")
            WINS_DIRECTORY.mkdir(exist_ok=True)
            get_win_path(name).write_bytes(lzma.compress(msgspec.json.encode(win)))
            return win
        run, floor = search.game.world.run, search.game.world.floor
        outcome = run.end_cause or "stuck"
        print(f"{name}: seed {seed} abandoned on {floor.floor_id} ({outcome})", file=sys.stderr)
    return None


def main():
    all_names = [*get_content().role, ALL_RUNES, THREE_CHALLENGES]
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("job", choices=["verify", "record"])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(all_names))
    parser.add_argument("--saves", type=Path, metavar="DIR", help="save each here, to watch it")
    args, failed = parser.parse_args(), False
    if unknown_names := [name for name in args.names if name not in all_names]:
        parser.error(f"unknown NAME {unknown_names[0]}; choose from {', '.join(all_names)}")
    for name in args.names or all_names:
        win = record_win(name) if args.job == "record" else verify_win(name, args.saves)
        failed |= win is None
        status = f"seed {win.seed}, won on turn {win.turns}" if win else "FAILED"
        print(f"{name:<18}{status}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
