"""The portable float functions are accurate and have pinned results."""

import math

import pytest

from game.core.portable_math import compute_cosine, compute_power, compute_sine, sum_in_order


def test_sum_in_order_does_not_compensate_rounding_errors():
    assert sum_in_order([1e16, 1.0, -1e16]) == 0


def test_sine_and_cosine_agree_with_the_c_library():
    for angle in (step / 100 for step in range(-1300, 1300)):
        assert compute_sine(angle) == pytest.approx(math.sin(angle), abs=1e-14)
        assert compute_cosine(angle) == pytest.approx(math.cos(angle), abs=1e-14)


def test_sine_and_cosine_have_the_same_bits_on_every_platform():
    assert compute_sine(11.0) == -0.9999902065507036
    assert compute_cosine(-12.3) == 0.9647326178866098


@pytest.mark.parametrize(
    ("base", "exponent", "expected"),
    [(1.4, 0, 1), (1.4, 2, 1.4 * 1.4), (0.0, 0, 1), (0.5, 4, 0.0625)],
)
def test_power_is_correctly_rounded(base, exponent, expected):
    assert compute_power(base, exponent) == expected
