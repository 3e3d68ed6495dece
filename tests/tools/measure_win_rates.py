"""Play bot runs on random seeds, and report the win rates as Markdown tables.

`play` appends each result to a JSON Lines file as soon as it is known, so an interrupted
measurement can be continued. `report` reads that file.
"""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import cycle, islice
from math import sqrt
from pathlib import Path
from random import SystemRandom
from statistics import mean, stdev

import msgspec

from game.bot.runner import NO_GOD, RunResult, play_run
from game.bot.strategies import STRATEGIES
from game.cli.common.parallel import add_jobs_option, map_parallel
from game.content.registry import get_content
from game.core.floor_id import FloorId

Z_SCORE = 1.96  # for a 95% interval
EACH_CHALLENGE = "each"
DEADLIEST_FLOOR_COUNT = 5


class Sample(msgspec.Struct):
    """A result with the build assigned to it, which the run may have ended too early to show."""

    subclass_id: str
    god_id: str
    result: RunResult


def iter_builds():
    """Yield (role, subclass, god) endlessly; any prefix is nearly balanced in all three."""
    content = get_content()
    subclasses = [(role.id, key) for role in content.role.values() for key in role.subclasses]
    gods = [*content.god, NO_GOD]
    SystemRandom().shuffle(subclasses)
    SystemRandom().shuffle(gods)
    for offset in cycle(range(len(gods))):
        for index, subclass in enumerate(subclasses):
            yield *subclass, gods[(index + offset) % len(gods)]


def play_sample(job):
    (role, subclass_id, god_id), style, challenge_ids = job
    seed = str(SystemRandom().randrange(10**6, 10**9))
    result = play_run(
        seed, role, style, god_id=god_id, subclass_id=subclass_id, challenge_ids=challenge_ids
    )
    return Sample(subclass_id, god_id, result)


def append_samples(args):
    is_each = args.challenge == [EACH_CHALLENGE]
    challenge_sets = [[key] for key in get_content().challenge] if is_each else [args.challenge]
    jobs = [
        (build, args.style, challenge_ids)
        for build in islice(iter_builds(), args.runs)
        for challenge_ids in challenge_sets
    ]
    for sample in map_parallel(play_sample, jobs, len(jobs), "run", args):
        with args.file.open("ab") as file:
            file.write(msgspec.json.encode(sample) + b"\n")


def compute_wilson_interval(win_count, run_count):
    centre = win_count + Z_SCORE**2 / 2
    radius = Z_SCORE * sqrt(win_count * (run_count - win_count) / run_count + Z_SCORE**2 / 4)
    return tuple((centre + sign * radius) / (run_count + Z_SCORE**2) for sign in (-1, 1))


def format_table(heading, samples, get_label):
    """Return a table with one row for each value of `get_label(sample)`."""
    groups = defaultdict(list)
    for sample in samples:
        groups[get_label(sample)].append(sample.result)
    lines = [f"| {heading} | Runs | Won | 95% interval | Mean last floor |", "|---" * 5 + "|"]
    for label, results in sorted(groups.items()):
        run_count, win_count = len(results), sum(result.outcome == "won" for result in results)
        low, high = compute_wilson_interval(win_count, run_count)
        depths = [FloorId.parse(result.place).number for result in results]
        margin = Z_SCORE * stdev(depths) / sqrt(run_count) if run_count > 1 else float("inf")
        lines.append(
            f"| {label} | {run_count} | {win_count} ({win_count / run_count:.0%}) "
            f"| {abs(low):.1%} to {high:.1%} | {mean(depths):.1f} ± {margin:.1f} |"
        )
    return "\n".join(lines)


def describe_deaths(samples):
    floor_counts = Counter(s.result.place for s in samples if s.result.outcome == "died")
    shares = ", ".join(
        f"{floor_id} {count / floor_counts.total():.0%}"
        for floor_id, count in floor_counts.most_common(DEADLIEST_FLOOR_COUNT)
    )
    return f"Floors with the most of the {floor_counts.total()} deaths: {shares}."


def iter_report_sections(samples):
    unchallenged = [sample for sample in samples if not sample.result.challenges]
    careful = [sample for sample in unchallenged if sample.result.style == "careful"]
    yield format_table("Style", unchallenged, lambda sample: sample.result.style)
    yield describe_deaths(careful)
    yield format_table("Role", careful, lambda sample: sample.result.role)
    yield format_table("Subclass", careful, lambda sample: sample.subclass_id)
    yield format_table("God", careful, lambda sample: sample.god_id)
    if challenged := [sample for sample in samples if sample.result.challenges]:
        yield format_table("Challenges", challenged, lambda s: ", ".join(s.result.challenges))
    failures = [sample for sample in samples if sample.result.outcome in ("stuck", "crashed")]
    yield f"{len(failures)} of {len(samples)} runs crashed or stuck."
    yield from map(str, failures)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("play", "report"))
    parser.add_argument("file", type=Path, help="the results, one JSON object on each line")
    parser.add_argument("--runs", type=int, default=98, help="98 covers each subclass and god")
    parser.add_argument("--style", choices=STRATEGIES, default="careful")
    parser.add_argument(
        "--challenge",
        action="append",
        default=[],
        choices=[*get_content().challenge, EACH_CHALLENGE],
        help=f"repeatable; {EACH_CHALLENGE} plays --runs runs with each challenge alone",
    )
    add_jobs_option(parser)
    args = parser.parse_args()
    if args.action == "play":
        append_samples(args)
    samples = msgspec.json.Decoder(Sample).decode_lines(args.file.read_bytes())
    print("\n\n".join(iter_report_sections(samples)))


if __name__ == "__main__":
    main()
