"""Have an invulnerable careful bot enter, clear and leave branches, starting at each entrance.

Usage: python -m tests.tools.visit_branches SEED BRANCH...
"""

import sys

from game.bot.bot import Bot
from game.bot.branch_goals import list_branch_goals
from game.bot.itinerary import Itinerary
from game.bot.smoke_run import SmokeRun
from game.bot.strategies import STRATEGIES
from game.content.registry import get_content
from game.ecs.world import PLAYER_ID
from game.model import commands

MAX_DECISIONS = 9000


def find_entrance_floor_id(game, branch):
    goal = list_branch_goals()[branch]
    if not goal.leader_id:
        return game.plan.branch_entrances[
            branch if goal.parent_branch == "D" else goal.parent_branch
        ]
    return next(
        floor_id
        for floor_id, plan in game.plan.floors.items()
        if any(floor_exit.destination == "quest:own" for _, floor_exit in plan.exit_rooms)
    )


def visit_branch(seed, branch):
    """Return (whether `branch` was cleared and left, the game)."""
    roles = get_content().role.values()
    game = SmokeRun(seed, next((role.id for role in roles if role.quest == branch), "knight")).game
    floor_id = find_entrance_floor_id(game, branch)
    game.step(commands.Goto(floor_id))
    itinerary = Itinerary(game, [branch])
    bot = Bot(game.world, game.step, itinerary.extend_strategy(STRATEGIES["careful"]))
    for _ in range(MAX_DECISIONS):
        bot.take_turn()
        if branch in itinerary.list_cleared_branches() and game.world.floor.floor_id == floor_id:
            return True, game
        if bot.navigator.turn_count > MAX_DECISIONS // 3:
            break
    return False, game


if __name__ == "__main__":
    for name in sys.argv[2:]:
        is_cleared, finished_game = visit_branch(sys.argv[1], name)
        world = finished_game.world
        status = "cleared" if is_cleared else f"FAILED at {world.get_position(PLAYER_ID)}"
        print(f"{name}: {status} on {world.floor.floor_id}, turn {world.run.turn}", flush=True)
