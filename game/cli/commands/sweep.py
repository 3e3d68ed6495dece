"""`sweep`: generate and validate every floor of many seeds."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TypeVar

from game.cli.common.parallel import add_jobs_option, map_parallel
from game.cli.common.seed_range import SEEDS_HELP, parse_seed_range
from game.debug.puzzle_checker import check_puzzle_rooms
from game.mapgen.core.floor_ids import get_prefabs_by_floor, list_floor_ids
from game.mapgen.sweep.dungeon_sweep import validate_seed
from game.mapgen.sweep.prefab_sweep import (
    iter_prefab_variants,
    validate_prefab_variant,
    validate_prefabs,
)

Case = TypeVar("Case")

_proven_layouts: set[Hashable] = set()  # one set per worker process


def configure_parser(parser: ArgumentParser) -> None:
    mode_options = parser.add_mutually_exclusive_group(required=True)
    mode_options.add_argument("--seeds", metavar="A-B", help=SEEDS_HELP)
    mode_options.add_argument(
        "--layouts", action="store_true", help="check every layout of each drawn level"
    )
    parser.add_argument("--drawn", action="store_true", help="check only the drawn levels")
    parser.add_argument(
        "--distinct",
        action="store_true",
        help="play each layout of a puzzle room once, not on every floor that has it",
    )
    add_jobs_option(parser)


def run_command(args: Namespace) -> int:
    if args.layouts:
        layouts = list(iter_prefab_variants())
        names = (f"{floor_id} #{number}" for floor_id, number in layouts)
        failure_count = _run_sweep(
            args, "layout", len(layouts), names, validate_prefab_variant, layouts
        )
        counts = Counter(floor_id for floor_id, _ in layouts)
        counts_text = ", ".join(
            f"{count} of {floor_id}" for floor_id, count in counts.items() if count > 1
        )
        summary_text = f"{len(layouts)} layouts ({counts_text})"
    else:
        seeds = parse_seed_range(args.seeds)
        validate, floor_ids = (
            (validate_prefabs, get_prefabs_by_floor())
            if args.drawn
            else (partial(_validate_seed_with_puzzles, args.distinct), list_floor_ids())
        )
        failure_count = _run_sweep(
            args, "seed", len(seeds), map(str, seeds), validate, map(str, seeds)
        )
        summary_text = f"{len(seeds)} seeds of {len(floor_ids)} floors"
    if not args.json:
        print(f"{summary_text}: {failure_count} with a fault")
    return int(failure_count > 0)


def _validate_seed_with_puzzles(skips_proven_layouts: bool, seed: str) -> list[str]:
    proven_layouts = _proven_layouts if skips_proven_layouts else None
    return validate_seed(seed, partial(check_puzzle_rooms, proven_layouts=proven_layouts))


def _run_sweep(
    args: Namespace,
    unit: str,
    count: int,
    names: Iterable[str],
    validate: Callable[[Case], list[str]],
    cases: Iterable[Case],
) -> int:
    """Print the errors that `validate` returns for each of `cases`; return the number of failing
    cases.
    """
    failure_count = 0
    for errors, name in zip(map_parallel(validate, cases, count, unit, args), names, strict=True):
        failure_count += bool(errors)
        if args.json:
            print(json.dumps({unit: name, "problems": errors}))
        for error in () if args.json else errors:
            print(f"{unit} {name}: {error}")
    return failure_count
