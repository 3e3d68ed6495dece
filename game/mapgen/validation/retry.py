"""Regenerate a floor until it passes validation."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from game.core.errors import UserError
from game.core.rng import create_rng
from game.mapgen.core.deadline import GenerationTimeoutError, check_deadline
from game.mapgen.core.errors import GenerationFailedError

MAX_GENERATION_ATTEMPTS = 100

T = TypeVar("T")


def generate_until_valid(
    seed: str,
    floor_id: str,
    generate_attempt: Callable[[Random], T],
    validate: Callable[[T], list[str]],
) -> T:
    """Return the first result of `generate_attempt` for which `validate` reports no error.

    An attempt that raises `GenerationFailedError` is retried. Raise `UserError` after
    `MAX_GENERATION_ATTEMPTS` failures.
    """
    rng, errors = create_rng(seed, "floor", floor_id), [""]
    for _ in range(MAX_GENERATION_ATTEMPTS):
        try:
            check_deadline()
            attempt = generate_attempt(rng)
            check_deadline()
            if not (errors := validate(attempt)):
                return attempt
        except GenerationFailedError as error:
            errors = [str(error)]
        except GenerationTimeoutError as timeout_error:
            if errors[0]:
                timeout_error.add_note(f"in the last attempt, {errors[0]}")
            raise
    raise UserError(
        f"{floor_id} cannot be built in {MAX_GENERATION_ATTEMPTS} attempts; last error: {errors[0]}"
    )
