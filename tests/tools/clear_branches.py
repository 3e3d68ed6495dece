"""For each side branch and quest, find a mortal careful run that clears it and leaves it.

Usage: `python -m tests.tools.clear_branches [BRANCH...] [--seeds A-B]`

Runs start on the first turn, and use no console command and no backtracking. Seeds are tried in
order. The status is 0 if every branch was cleared.
"""

import sys
from argparse import ArgumentParser

from game.bot.bot import Bot
from game.bot.branch_goals import get_branch, list_branch_goals
from game.bot.itinerary import Itinerary
from game.bot.runner import play_until_finished
from game.bot.strategies import STRATEGIES
from game.cli.common.seed_range import parse_seed_range
from game.content.registry import get_content
from game.core.floor_id import MAIN_BRANCH
from game.engine.game import Game

DEFAULT_ROLE = "knight"  # for the branches that are not a role's quest


def play_visits(game, branches):
    """Play until `branches` are cleared and left, or the run ends or sticks.

    Return the turn on which the player regained the main dungeon, by cleared branch.
    """
    itinerary, exit_turns = Itinerary(game, branches), {}
    bot = Bot(game.world, game.step, itinerary.extend_strategy(STRATEGIES["careful"]))

    def record_exits():
        if get_branch(game.world.floor.floor_id) == MAIN_BRANCH:
            for branch in itinerary.list_cleared_branches():
                exit_turns.setdefault(branch, game.world.run.turn)
        return all(branch in exit_turns for branch in branches)

    play_until_finished(bot, should_stop=record_exits)
    return exit_turns


def clear_branches(branches, seeds):
    """Print one line for each run. Return the branches that no run cleared."""
    role_by_quest = {role.quest: role.id for role in get_content().role.values()}
    remaining = list(branches)
    for seed in seeds:
        if not remaining:
            break
        role = next((role_by_quest[b] for b in remaining if b in role_by_quest), DEFAULT_ROLE)
        visits = [branch for branch in remaining if role_by_quest.get(branch, role) == role]
        game = Game.start_run(str(seed), role)
        exit_turns = play_visits(game, visits)
        remaining = [branch for branch in remaining if branch not in exit_turns]
        options = "".join(f" --visit {branch}" for branch in visits)
        print(f"undervault bot --seeds {seed} --role {role}{options}")
        for branch, turn in exit_turns.items():
            print(f"  {branch:<9}cleared and left by turn {turn}")
        if any(branch in remaining for branch in visits):
            outcome = game.world.run.end_cause or "stuck"
            print(f"  ended on {game.world.floor.floor_id}: {outcome}")
        sys.stdout.flush()
    return remaining


def main():
    all_branches = list(list_branch_goals())
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("branches", nargs="*", metavar="BRANCH", help="default: all")
    parser.add_argument("--seeds", default="1-100", metavar="A-B", help="default: 1-100")
    args = parser.parse_args()
    if unknown_names := [name for name in args.branches if name not in all_branches]:
        parser.error(f"unknown BRANCH {unknown_names[0]}; choose from {', '.join(all_branches)}")
    branches = list(dict.fromkeys(args.branches)) or all_branches
    remaining = clear_branches(branches, parse_seed_range(args.seeds))
    print(f"{len(branches) - len(remaining)} of {len(branches)} cleared and left")
    if remaining:
        print(f"Not cleared: {', '.join(remaining)}")
    return int(bool(remaining))


if __name__ == "__main__":
    sys.exit(main())
