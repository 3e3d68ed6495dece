"""Detection of auto-repeat from timing, for terminals, which do not report key releases."""

from collections import deque

FAST_INTERVAL_SECONDS = 0.11  # deliberate presses of one key are slower than this
MAX_STEADY_INTERVAL_SECONDS = 0.22  # a rate of 5 a second, with a margin
MAX_INTERVAL_SPREAD_SECONDS = 0.006  # deliberate presses vary by more than this
MAX_JITTER_SECONDS = 0.012  # accepted deviation from a repeat interval that is already detected
MIN_INTERVAL_COUNT, MAX_INTERVAL_COUNT = 3, 6


class KeyRepeatDetector:
    """Classifies a press as auto-repeat if it follows the same key quickly or at a steady interval.

    A held key is steady from its first repeat, so `MIN_INTERVAL_COUNT` intervals suffice at the
    start of a sequence. Later, `MAX_INTERVAL_COUNT` are required, so that a long sequence of
    deliberate presses does not match by chance.
    """

    def __init__(self) -> None:
        self._last_key_name, self._last_key_time = "", 0.0
        self._intervals: deque[float] = deque(maxlen=MAX_INTERVAL_COUNT)
        self._repeat_interval: float | None = None

    def record_press(self, key_name: str, time_seconds: float) -> bool:
        """Record a press of `key_name` at `time_seconds`; return whether it is auto-repeat."""
        interval, is_same_key = time_seconds - self._last_key_time, key_name == self._last_key_name
        self._last_key_name, self._last_key_time = key_name, time_seconds
        intervals = self._intervals
        if not is_same_key or interval > MAX_STEADY_INTERVAL_SECONDS:
            intervals.clear()
            self._repeat_interval = None
            return False
        intervals.append(interval)
        if (
            len(intervals) >= MIN_INTERVAL_COUNT
            and max(intervals) - min(intervals) <= MAX_INTERVAL_SPREAD_SECONDS
        ):
            self._repeat_interval = sum(intervals) / len(intervals)
        return interval <= FAST_INTERVAL_SECONDS or (
            self._repeat_interval is not None
            and abs(interval - self._repeat_interval) <= MAX_JITTER_SECONDS
        )
