"""Named RNG streams and sampling functions."""

from collections.abc import Mapping
from random import Random
from typing import TypeVar

Range = tuple[int, int]
T = TypeVar("T")


def create_rng(seed: str, *names: str | int) -> Random:
    """Return an RNG seeded only by `seed` and `names`, identical in every process.

    >>> create_rng("7", "floor", "D:1").randrange(1000)
    459
    """
    return Random("\x1f".join(map(str, (seed, *names))).encode(errors="backslashreplace"))


def roll_chance(rng: Random, percent: float) -> bool:
    """Return True with probability `percent` / 100. At 100 or more, `rng` is not advanced."""
    return percent >= 100 or rng.random() * 100 < percent


def roll_range(rng: Random, value_range: Range | int) -> int:
    """Sample the inclusive `value_range` uniformly. An int is returned unchanged."""
    if isinstance(value_range, int):
        return value_range
    low, high = value_range
    return low if low >= high else low + int(rng.random() * (high - low + 1))


def roll_triangular(rng: Random, value_range: Range) -> int:
    """Sample the inclusive `value_range` from a symmetric triangular distribution."""
    low, high = value_range
    return low + int((rng.random() + rng.random()) * (high - low + 1) / 2) if high > low else low


def choose_weighted(rng: Random, weights: Mapping[T, float]) -> T:
    """Return a key of `weights`, with probability proportional to its value."""
    return rng.choices(list(weights), list(weights.values()))[0]
