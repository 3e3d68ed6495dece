"""mypy rejects a misspelled flag, tag, hook, trigger, force or break cause."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

HEADER = """\
from game.content.schemas.creatures import StatusSpec
from game.content.schemas.environment import FixtureSpec, TerrainSpec
from game.rules.stats import Stats
stats: Stats; status: StatusSpec; fixture: FixtureSpec; terrain: TerrainSpec
"""
# (expression, valid name); the misspelled form omits the last letter.
CASES = [
    ("{!r} in stats.flags", "flying"),
    ("{!r} not in status.flags", "helpless"),
    ("stats.flags.isdisjoint(('pinned', {!r}))", "confused"),
    ("{!r} in stats.tags", "boss"),
    ("{!r} in status.tags", "construct"),
    ("stats.hooks[{!r}]", "on_hit"),
    ("{!r} in status.broken_by", "water"),
    ("fixture.trigger == {!r}", "pressure"),
    ("{!r} in terrain.reacts", "open"),
]


def test_mypy_rejects_only_misspelled_names() -> None:
    pytest.importorskip("mypy")
    valid_lines = [expression.format(name) for expression, name in CASES]
    misspelled_lines = [expression.format(name[:-1]) for expression, name in CASES]
    lines = [*HEADER.splitlines(), *valid_lines, *misspelled_lines]
    # Skipping site-packages avoids analysing numpy and tcod, which would dominate the run time.
    options = (
        "--config-file= --strict --no-site-packages --ignore-missing-imports "
        f"--follow-imports=silent --cache-dir={os.devnull}"
    )
    result = subprocess.run(
        [sys.executable, "-m", "mypy", *options.split(), "-c", "\n".join(lines)],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=False,
    )
    line_numbers = re.findall(r"^<string>:(\d+): error", result.stdout, re.MULTILINE)
    rejected_lines = [lines[int(number) - 1] for number in line_numbers]
    assert rejected_lines == misspelled_lines, result.stdout + result.stderr
