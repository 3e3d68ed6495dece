"""Measures how often a tomb kills a hero from a careful bot's run, at full health.

Usage: python -m tests.tools.tomb_trials SEED...

The floor's monsters are killed first, so the hero has their experience.

The hero takes the bait unprepared and stands its ground with `weapons` alone, with `healing` as
well, or uses `everything`, including escapes. `prepared` follows the tomb's solution, and then
fights with weapons alone.
"""

import sys
from collections import defaultdict
from itertools import cycle, product

from game.bot.combat_tactics import attack_in_reach
from game.bot.strategies import CAREFUL_TACTICS
from game.bot.survival_tactics import use_healing
from game.content.registry import get_content
from game.model import commands
from tests.support.console_harness import ConsoleHarness
from tests.support.tomb_solutions import TOMB_SOLUTIONS, TombSolver
from tests.tools.balance_trials import Trial, collect_snapshots

TRIAL_DEPTHS = (2, 3, 4, 7, 9, 12, 14, 17, 19, 22)
UNPREPARED_TACTICS = {
    "weapons": (),
    "healing": (use_healing,),
    "everything": CAREFUL_TACTICS[: CAREFUL_TACTICS.index(attack_in_reach)],
}
REPETITION_COUNT = 3  # of each unprepared trial
MAX_IDLE_TURNS = 12  # with no enemy in reach


def run_tomb_trial(snapshot, room_id, approach, rng_seed=0):
    """Return whether the hero dies."""
    trial = Trial(snapshot)
    trial.world.rng.seed(rng_seed)
    harness = ConsoleHarness(game=trial.game)
    trial.run_cheats(commands.SpawnRoom(room_id))
    solver = TombSolver(harness)
    if approach == "prepared":
        solver.run_solution()
    else:
        trial.run_cheats(commands.TeleportTo(solver.find_fixture("mummy_trap")))
        trial.run_cheats(commands.PickUp(confirmed=True))
    bot = trial.create_bot((*UNPREPARED_TACTICS.get(approach, ()), attack_in_reach, wait_turn))
    idle_turns = 0
    for _ in trial.iter_decisions():
        if idle_turns > MAX_IDLE_TURNS or not harness.list_hostiles():
            break
        bot.take_turn()
        idle_turns = idle_turns + 1 if bot.last_tactic is wait_turn else 0
    return trial.run.outcome == "died"


def wait_turn(observation, navigator):
    return commands.Wait()


def print_death_rates(snapshots):
    """Run every approach on each `(depth, snapshot)`; the prepared tombs take turns."""
    results = defaultdict(list)
    for (depth, snapshot), room_id in zip(snapshots, cycle(TOMB_SOLUTIONS)):
        for approach, rng_seed in product(UNPREPARED_TACTICS, range(REPETITION_COUNT)):
            has_died = run_tomb_trial(snapshot, "mummy_tomb", approach, rng_seed)
            results[approach, "all"].append(has_died)
            results[approach, f"D:{depth:02}"].append(has_died)
        has_died = run_tomb_trial(snapshot, room_id, "prepared")
        results["prepared", "all"].append(has_died)
        results["prepared", room_id].append(has_died)
    for (approach, group), deaths in sorted(results.items()):
        print(f"{approach:<10} {group:<21} {sum(deaths)}/{len(deaths)}")


if __name__ == "__main__":
    print_death_rates(
        (depth, snapshot)
        for seed, role in zip(sys.argv[1:], cycle(get_content().role))
        for depth, snapshot in collect_snapshots(seed, role).items()
        if depth in TRIAL_DEPTHS
    )
