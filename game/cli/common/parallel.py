"""Process pool and progress bar for long-running subcommands."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from game.core.errors import UserError
from game.storage.mods import ModSet, activate_mods, get_active_mods

Case = TypeVar("Case")
Result = TypeVar("Result")
MAX_JOBS = 256


def add_jobs_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=int,
        default=os.cpu_count() or 1,
        metavar="N",
        help="worker processes (default: one per core)",
    )


def track_progress(results: Iterable[Result], total: int, unit: str) -> Iterator[Result]:
    """Yield `results`, showing a progress bar after one second if stderr is a terminal.

    The bar is cleared before each yield so that the caller can print.
    """
    if total <= 1 or not sys.stderr.isatty():
        yield from results
        return
    from tqdm import tqdm  # slow to import

    with tqdm(total=total, unit=unit, delay=1, mininterval=0, miniters=1, leave=False) as bar:
        for result in results:
            bar.clear()
            yield result
            bar.update()


def map_parallel(
    function: Callable[[Case], Result],
    cases: Iterable[Case],
    total: int,
    unit: str,
    args: Namespace,
) -> Iterator[Result]:
    """Yield `function(case)` for each of `cases` in order, using `args.jobs` processes and a
    progress bar.
    """
    if not 1 <= args.jobs <= MAX_JOBS:
        raise UserError(f"--jobs must be from 1 to {MAX_JOBS}, not {args.jobs}")
    if (process_count := min(args.jobs, total)) <= 1:
        yield from track_progress(map(function, cases), total, unit)
        return
    from multiprocessing import Pool  # slow to import

    with Pool(process_count, _initialize_worker, (get_active_mods(),)) as pool:
        yield from track_progress(pool.imap(function, cases), total, unit)


def _initialize_worker(mods: ModSet) -> None:
    # Otherwise Ctrl-C prints a traceback in each worker.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    activate_mods(mods)
