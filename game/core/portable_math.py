"""Float functions whose results are bit-identical on every platform and Python version.

IEEE 754 fixes the results of +, -, *, / and sqrt. It does not fix those of the C library's `sin`,
`cos` and `pow` (which implements `**`), and the built-in `sum` changed in Python 3.12.
"""

import math
from collections.abc import Iterable

# Of the Taylor series of sin(x) / x in x * x, highest first; enough for x up to pi / 2.
_SINE_COEFFICIENTS = [(-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(11))]


def sum_in_order(values: Iterable[float]) -> float:
    """Add `values` left to right without error compensation, as `sum` does in Python 3.11.

    >>> sum_in_order([0.1] * 10)
    0.9999999999999999
    """
    total: float = 0
    for value in values:
        total += value
    return total


def compute_power(base: float, exponent: int) -> float:
    """Return `base ** exponent`, correctly rounded. `exponent` must not be negative.

    >>> compute_power(1.5, 3)
    3.375
    """
    numerator, denominator = base.as_integer_ratio()
    power: float = numerator**exponent / denominator**exponent
    return power


def compute_sine(angle: float) -> float:
    """Return the sine of `angle`, in radians, to within 1e-14 over a few turns."""
    half_turn_count = round(angle / math.pi)
    remainder, total = angle - half_turn_count * math.pi, 0.0
    squared_remainder = remainder * remainder
    for coefficient in _SINE_COEFFICIENTS:
        total = total * squared_remainder + coefficient
    return total * (-remainder if half_turn_count % 2 else remainder)


def compute_cosine(angle: float) -> float:
    return compute_sine(angle + math.pi / 2)
