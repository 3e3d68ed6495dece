"""The statistics behind the published win rates."""

from collections import Counter
from itertools import islice

import pytest

from game.bot.runner import RunResult
from tests.tools.measure_win_rates import (
    Sample,
    compute_wilson_interval,
    format_table,
    iter_builds,
)


@pytest.mark.parametrize(
    ("win_count", "run_count", "expected"), [(0, 10, (0, 0.2775)), (50, 100, (0.4038, 0.5962))]
)
def test_wilson_interval_matches_reference_values(win_count, run_count, expected):
    assert compute_wilson_interval(win_count, run_count) == pytest.approx(expected, abs=1e-4)


def test_one_cycle_pairs_each_subclass_with_each_god_once():
    builds = list(islice(iter_builds(), 98))
    assert len(set(builds)) == 98
    assert set(Counter(god_id for _, _, god_id in builds[:14]).values()) == {2}


def test_a_stuck_run_counts_as_a_loss():
    samples = [
        Sample("lancer", "none", RunResult("1", "knight", "careful", outcome, floor_id, 9, 1, ""))
        for outcome, floor_id in (("won", "D:26"), ("stuck", "D:4"))
    ]
    table = format_table("Subclass", samples, lambda sample: sample.subclass_id)
    assert table.endswith("| lancer | 2 | 1 (50%) | 9.5% to 90.5% | 15.0 ± 21.6 |")
