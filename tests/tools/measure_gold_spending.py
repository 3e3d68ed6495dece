"""Measures the share of its gold that the careful bot spends in the shop after each region.

Usage: python -m tests.tools.measure_gold_spending SEED...

An interval ends when the bot leaves a shop's floor. Its share is the gold spent, divided by the
gold carried in plus the gold gained. The seeds use the roles in turn. A hero whose god forbids
buying is left out.
"""

import sys
from collections import defaultdict
from itertools import cycle
from statistics import mean
from typing import NamedTuple

from game.bot.bot import Bot
from game.bot.runner import MAX_TURNS_PER_FLOOR
from game.bot.shopping_tactics import is_buying_forbidden
from game.bot.strategies import STRATEGIES
from game.content.registry import get_content
from game.ecs.components import Player
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.mapgen.sweep.room_guarantees import MIN_TOP_PRICES


class Spending(NamedTuple):
    income: int
    spent: int
    remaining: int

    @property
    def spent_percent(self):
        return 100 * self.spent // max(self.spent + self.remaining, 1)


def iter_spending(game):
    """Play `game` until it passes the last shop; yield `(shop_depth, Spending)` for each shop."""
    bot, run = Bot(game.world, game.step, STRATEGIES["careful"]), game.world.run
    gold = game.world.get_component(PLAYER_ID, Player).gold
    for shop_depth in MIN_TOP_PRICES:
        income = spent = 0
        while run.max_depth <= shop_depth:
            if run.outcome != "playing" or bot.navigator.turn_count >= MAX_TURNS_PER_FLOOR:
                return
            bot.take_turn()
            change = game.world.get_component(PLAYER_ID, Player).gold - gold
            gold, income, spent = gold + change, income + max(change, 0), spent + max(-change, 0)
        if not is_buying_forbidden(game.world):
            yield shop_depth, Spending(income, spent, gold)


def print_spending(seeds):
    results = defaultdict(list)
    for seed, role in zip(seeds, cycle(get_content().role)):
        for depth, spending in iter_spending(Game.start_run(seed, role)):
            results[depth].append(spending)
            print(f"{role} {seed} D:{depth}: {spending}", file=sys.stderr)
    print("| Shop | Runs | Income | Spent | Left | Share spent | Runs that spent over half |")
    print("|---|---|---|---|---|---|---|")
    for depth, rows in results.items():
        means = " | ".join(f"{mean(column):.0f}" for column in zip(*rows, strict=True))
        shares = [row.spent_percent for row in rows]
        majority_count = sum(share > 50 for share in shares)
        print(f"| D:{depth} | {len(rows)} | {means} | {mean(shares):.0f}% | {majority_count} |")


if __name__ == "__main__":
    print_spending(sys.argv[1:])
