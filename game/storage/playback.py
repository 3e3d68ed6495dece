"""The frames of a saved run, for watching. `game.storage.replay` re-simulates a run instead."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from game.core.errors import UserError
from game.recording.frames import RecordedFrame
from game.recording.recording import Bookmark, BookmarkKind, Recording
from game.storage.errors import SaveLoadError, create_corruption_error
from game.storage.mods import ModSet, activate_mods, get_active_mods
from game.storage.recorder import replay_and_record
from game.storage.replay import Replay
from game.storage.save_database import SaveDatabase
from game.storage.save_file import SaveFile


class Playback:
    """A seekable sequence of frames, one per command. It never writes to the save.

    Commands from before the recording starts, as in a format 1 save, are simulated on demand as
    far as they reproduce. The rest of them are skipped.
    """

    def __init__(self, database: SaveDatabase) -> None:
        """Take ownership of `database`, which must be the in-memory copy of a save."""
        self.name, self._database = database.name, database
        self._previous_mods = get_active_mods()
        save_file = SaveFile.from_database(database)
        self._recording = save_file.load_recording()
        self._record_journal(save_file)
        self._simulated = Recording.create_empty(0, database.read_part)
        self.last_index = self._recording.end_index - 1
        self.frame_index, self.frame = 0, RecordedFrame()
        self.notice = ""  # explains the gap between the simulated and the recorded frames
        self.seek_to(0)

    @property
    def bookmarks(self) -> list[Bookmark]:
        self._simulated.encode_pending_frames()
        self._recording.encode_pending_frames()
        return self._simulated.index.bookmarks + self._recording.index.bookmarks

    @property
    def is_at_gap(self) -> bool:
        """Whether the frames just before or after `frame_index` are missing."""
        edges = self._simulated.end_index - 1, self._recording.start_index
        return bool(self.notice) and self.frame_index in edges

    def close(self) -> None:
        self._database.close()
        activate_mods(self._previous_mods)

    def seek_to(self, frame_index: int) -> None:
        """Move to `frame_index`; if it is missing, to the next frame in the direction of travel."""
        frame_index = max(0, min(frame_index, self.last_index))
        source = self._recording
        if frame_index < source.start_index:
            self._simulate_until(lambda: self._simulated.end_index > frame_index)
            last_simulated = self._simulated.end_index - 1
            if frame_index <= last_simulated:
                source = self._simulated
            elif last_simulated >= 0 and self.frame_index != last_simulated:
                source, frame_index = self._simulated, last_simulated
            else:
                frame_index = source.start_index
        try:
            self.frame = source.get_frame(frame_index)
        except (ValueError, LookupError) as error:
            raise create_corruption_error(self.name, f"frame {frame_index}: {error}") from None
        self.frame_index = frame_index

    def find_bookmark(self, kind: BookmarkKind, is_forward: bool) -> Bookmark | None:
        """Return the nearest bookmark of `kind` after or before `frame_index`."""

        def find_nearest(bookmarks: list[Bookmark]) -> Bookmark | None:
            marks = [mark for mark in bookmarks if mark.kind == kind]
            if is_forward:
                return next((m for m in marks if m.frame_index > self.frame_index), None)
            return next((m for m in reversed(marks) if m.frame_index < self.frame_index), None)

        if is_forward and self.frame_index < self._recording.start_index:
            self._simulate_until(lambda: bool(find_nearest(self._simulated.index.bookmarks)))
        return find_nearest(self.bookmarks)

    def _record_journal(self, save_file: SaveFile) -> None:
        """Add the frames of the snapshot, if it has none, and of the commands after it."""
        try:
            runner = save_file.load_checkpoint()  # also activates the sprites of the run's mods
        except SaveLoadError:
            if self._recording.end_index == self._recording.start_index:
                raise
            activate_mods(ModSet())
            return
        replay_and_record(runner, save_file.read_journal_entries() or [], self._recording)

    @cached_property
    def _replay(self) -> Replay:
        return Replay(self._database)

    def _simulate_until(self, is_done: Callable[[], bool]) -> None:
        simulated, start_index = self._simulated, self._recording.start_index
        while simulated.end_index < start_index and not (self.notice or is_done()):
            problem = "its commands cannot be played by this version"
            with suppress(UserError):
                self._replay.seek_to(simulated.end_index)
                if not (problem := self._replay.error_message):
                    simulated.capture_frame(simulated.end_index, self._replay.game.world)
                    simulated.encode_pending_frames()
            if problem:
                self.notice = (
                    f"This run has no recording before command {start_index}, and {problem}. "
                    "The replay skips to its saved state."
                )
