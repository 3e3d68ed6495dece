"""Adds the states of a `CommandRunner` to a `Recording`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from game.storage.command_runner import CommandRunner, JournalEntry

if TYPE_CHECKING:
    from game.recording.recording import Recording


def record_frame(runner: CommandRunner, recording: "Recording") -> None:
    """Add the current frame of `runner` to `recording`, unless it is there already."""
    recording.capture_frame(runner.command_count, runner.game.world)


def replay_and_record(
    runner: CommandRunner, entries: Iterable[JournalEntry], recording: "Recording"
) -> bool:
    """Record the current frame and that of each entry, and return whether all reproduce."""
    record_frame(runner, recording)
    for entry in entries:
        if not runner.replay_entries([entry]):
            return False
        record_frame(runner, recording)
    return True
