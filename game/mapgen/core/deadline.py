"""An optional CPU time limit on floor generation, and its interruption by pending input.

Both only abort generation, so they never change which floor a seed produces.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import process_time

_deadline: ContextVar[float | None] = ContextVar("generation_deadline", default=None)
_input_poll: ContextVar[Callable[[], bool] | None] = ContextVar("input_poll", default=None)


class GenerationTimeoutError(Exception):
    """Generation exceeded the limit set by `limit_generation_time`."""


class GenerationInterruptedError(Exception):
    """The poll set by `interrupt_generation_on_input` reported pending input."""


@contextmanager
def limit_generation_time(timeout_seconds: float) -> Iterator[None]:
    token = _deadline.set(process_time() + timeout_seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


@contextmanager
def interrupt_generation_on_input(poll_input: Callable[[], bool]) -> Iterator[None]:
    """Abort time-limited generation when `poll_input` returns True.

    Generation with no time limit is never interrupted, because its caller requires the floor.
    """
    token = _input_poll.set(poll_input)
    try:
        yield
    finally:
        _input_poll.reset(token)


def check_deadline() -> None:
    """Under a time limit, raise `GenerationTimeoutError` if it has been exceeded, or
    `GenerationInterruptedError` if input is pending.
    """
    if (deadline := _deadline.get()) is None:
        return
    if process_time() > deadline:
        raise GenerationTimeoutError
    if (poll_input := _input_poll.get()) is not None and poll_input():
        raise GenerationInterruptedError
