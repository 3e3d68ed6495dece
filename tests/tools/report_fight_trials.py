"""Print the results of the boss and monster room trials as Markdown tables."""

from argparse import ArgumentParser
from itertools import product
from statistics import mean

from game.cli.common.parallel import add_jobs_option, map_parallel
from game.cli.common.seed_range import parse_seed_range
from game.content.registry import get_content
from tests.tools.balance_trials import (
    BOSS_TRIALS,
    ROOM_APPROACHES,
    ROOM_TRIAL_DEPTHS,
    run_all_trials,
)


def format_outcome_rate(trial_results, outcome):
    return f"{mean(trial_result.outcome == outcome for trial_result in trial_results):.0%}"


def format_row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


def iter_report_lines(jobs, args):
    results_by_trial = {}
    for trial_results in map_parallel(run_all_trials, jobs, len(jobs), "hero", args):
        for name, trial_result in trial_results.items():
            results_by_trial.setdefault(name, []).append(trial_result)
    yield format_row("Foe", "Floors", "Hero from", "Heroes", "Won", "Died", "Potions of healing")
    yield "|---" * 7 + "|"
    for boss, boss_trial in BOSS_TRIALS.items():
        if samples := results_by_trial.get(boss):
            label_columns = (
                get_content().monster[boss].name,
                boss_trial.floors,
                f"D:{boss_trial.depth}",
            )
            potions = f"{mean(trial_result.potions_used for trial_result in samples):.1f}"
            yield format_row(
                *label_columns,
                len(samples),
                format_outcome_rate(samples, "won"),
                format_outcome_rate(samples, "died"),
                potions,
            )
    yield ""
    yield format_row(
        "Room", "On", "Heroes", *(f"Died: {approach}" for approach in ROOM_APPROACHES), "Fled"
    )
    yield "|---" * 7 + "|"
    for kind, depth in ROOM_TRIAL_DEPTHS.items():
        if samples := results_by_trial.get((kind, ROOM_APPROACHES[0])):
            deaths = (
                format_outcome_rate(results_by_trial[kind, approach], "died")
                for approach in ROOM_APPROACHES
            )
            fled = format_outcome_rate(results_by_trial[kind, "everything"], "left")
            yield format_row(
                get_content().room[kind].name, f"D:{depth}", len(samples), *deaths, fled
            )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", required=True, metavar="A-B")
    add_jobs_option(parser)
    args = parser.parse_args()
    jobs = list(product(map(str, parse_seed_range(args.seeds)), get_content().role))
    print("\n".join(iter_report_lines(jobs, args)))


if __name__ == "__main__":
    main()
