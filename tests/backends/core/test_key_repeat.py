from itertools import accumulate
from random import Random

import pytest

from game.backends.core.key_repeat import KeyRepeatDetector


def classify_presses(intervals):
    """Return the repeat flag of a first press and of one press after each of `intervals`."""
    detector = KeyRepeatDetector()
    return [detector.record_press(".", time) for time in accumulate(intervals, initial=0)]


@pytest.mark.parametrize("rate", [5, 6, 7, 8, 9, 10, 30])
def test_held_key_is_detected_from_its_fourth_repeat(rate):
    rng = Random(rate)
    intervals = [1 / rate + rng.uniform(-0.002, 0.002) for _ in range(40)]
    flags = classify_presses([0.5, *intervals])
    assert not any(flags[:2]) and all(flags[4:])


def test_detection_resumes_after_a_delayed_event():
    assert all(classify_presses([0.15] * 4 + [0.19, 0.12] + [0.15] * 3)[-3:])


@pytest.mark.parametrize("intervals", [[0.18, 0.2, 0.17, 0.19, 0.21, 0.16] * 5, [0.3] * 30])
def test_irregular_or_slow_presses_are_deliberate(intervals):
    assert not any(classify_presses(intervals))


def test_press_after_a_pause_is_deliberate():
    assert classify_presses([0.2] * 5 + [0.4, 0.2])[-3:] == [True, False, False]


def test_alternating_keys_are_deliberate():
    detector = KeyRepeatDetector()
    assert not any(detector.record_press(name, index * 0.05) for index, name in enumerate("hl" * 9))
