"""Track unanswered queries, and use their replies to limit the output in flight.

A terminal answers a query only after it has processed all earlier output. This measures the whole
link, including the buffers of ssh and of the terminal, which a full tty buffer does not reveal.
"""

import math
from collections import deque

from game.backends.terminal.graphics.probe import ATTRIBUTES_QUERY

_CHECKPOINT_INTERVAL = 12_000  # characters of output between queries
_MAX_UNACKNOWLEDGED_LENGTH = 36_000  # characters; above this, frames are dropped
_ACKNOWLEDGEMENT_TIMEOUT_SECONDS = 5.0  # a lost reply must not freeze the display


class FlowControl:
    """Counts output in characters. Every `now` parameter is a monotonic time in seconds."""

    def __init__(self) -> None:
        self._last_activity_time = -math.inf  # of the last query or reply
        self._written_length = self._acknowledged_length = self._queried_length = 0
        self._barrier_length = 0  # no frame is sent until this much output is acknowledged
        self._open_queries: deque[int] = deque()  # `_written_length` at each query
        self.has_replied = False

    @property
    def has_open_query(self) -> bool:
        return bool(self._open_queries)

    def record_output(self, text: str, now: float) -> None:
        self._written_length += len(text)
        if text.endswith(ATTRIBUTES_QUERY):
            self._open_queries.append(self._written_length)
            self._queried_length, self._last_activity_time = self._written_length, now

    def record_reply(self, now: float) -> None:
        """Record a reply to the device attributes query."""
        if self._open_queries:
            self._acknowledged_length = self._open_queries.popleft()
        self.has_replied, self._last_activity_time = True, now

    def pause_until_acknowledged(self) -> None:
        """Drop frames until the terminal has answered every query sent so far."""
        self._barrier_length = self._queried_length

    def append_checkpoint(self, text: str) -> str:
        """Return `text`, followed by a query if one is due and the terminal answers queries."""
        is_due = self._written_length + len(text) - self._queried_length >= _CHECKPOINT_INTERVAL
        return text + ATTRIBUTES_QUERY if text and is_due and self.has_replied else text

    def get_congestion_deadline(self, now: float) -> float | None:
        """Return the time until which to wait for a reply, or None if a frame may be sent now."""
        if not (self.has_replied and self._open_queries):
            return None
        deadline = self._last_activity_time + _ACKNOWLEDGEMENT_TIMEOUT_SECONDS
        if now >= deadline:
            self.abandon_queries()
            return None
        unacknowledged_length = self._written_length - self._acknowledged_length
        is_paused = self._acknowledged_length < self._barrier_length
        return deadline if is_paused or unacknowledged_length > _MAX_UNACKNOWLEDGED_LENGTH else None

    def abandon_queries(self) -> None:
        """Stop waiting for replies, and send no checkpoint until one arrives."""
        self._open_queries.clear()
        self._acknowledged_length, self.has_replied = self._written_length, False
