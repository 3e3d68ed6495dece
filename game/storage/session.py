"""A run in progress. Each command is committed before its result is returned."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from game.content.messages import preload_topics
from game.core.errors import UserError
from game.ecs.events import Event
from game.engine.game import CommandResult, Game, preload_handlers
from game.model.commands import Command
from game.rules.fov import precompute_adjacent_views
from game.storage.command_runner import Action, CommandRunner, JournalEntry
from game.storage.content_manifest import (
    find_missing_content,
    get_content_manifest,
    read_content_manifest,
)
from game.storage.errors import SaveLoadError, SaveWriteError
from game.storage.mods import (
    ModSet,
    activate_mods,
    get_active_mods,
    has_different_content,
    read_mods,
)
from game.storage.morgue import get_output_stem, summarize_run, write_crash_report, write_morgue
from game.storage.recorder import record_frame, replay_and_record
from game.storage.save_database import SaveDatabase
from game.storage.save_file import RunOrigin, SaveFile, UiState

if TYPE_CHECKING:
    from game.recording.recording import Recording

SNAPSHOT_INTERVAL = 100  # commands between snapshots; bounds the replay on a resume or rollback
MIN_HISTORY_LENGTH = 100  # commands that `get_previous_states` covers, once that many are played
MAX_RECENT_EVENTS = 100


class Session:
    """Executes commands, journals them, and rolls back those that fail."""

    def __init__(
        self,
        name: str,
        save_file: SaveFile,
        runner: CommandRunner,
        recording: "Recording | None",
        directory: Path | None,
    ) -> None:
        self.name = name
        self.notices = save_file.database.notices  # warnings for the player, in order
        self.events: deque[Event] = deque(maxlen=MAX_RECENT_EVENTS)
        self.last_error = ""  # the last crash or write error, for scripts
        # Set by the UI, and restored on resuming.
        self.camera_state, self.message_state, self.quickslot_ids = save_file.ui_state
        self.morgue_path: Path | None = None
        self.morgue_error = ""  # why the morgue file could not be written
        self.mods_directory = Path(runner.mods.directory) if runner.mods.directory else None
        self._save_file, self._runner, self._directory = save_file, runner, directory
        # A frame is captured when the game is next idle, or else before the next command. It is
        # saved with the next snapshot; after a kill, replaying the journal captures it again.
        if recording:
            self._recording = recording
        # (checkpoint, later entries) pairs.
        self._history = deque([(save_file.checkpoint, list(save_file.journal_entries))], maxlen=2)
        self._snapshot_floor_id = self.game.world.floor.floor_id  # as of the last snapshot
        self._is_flushed = True
        self._is_mid_command = False  # the in-memory state is partly updated
        self._is_close_deferred = self._is_closed = False

    @classmethod
    def create_unsaved(
        cls, game: Game, directory: Path | None = None, name: str = "Nobody"
    ) -> "Session":
        """Wrap `game` in an in-memory session. With no `directory` for crash reports, exceptions
        propagate.
        """
        run, runner = game.world.run, CommandRunner(game, get_active_mods())
        origin = RunOrigin(
            run.seed, run.role, run.scored, time.strftime("%Y%m%d-%H%M%S"), runner.mods
        )
        save_file = SaveFile.create_in_memory(
            origin, runner.create_checkpoint(), summarize_run(name, game)
        )
        return cls(name, save_file, runner, None, directory)

    @classmethod
    def start_run(
        cls,
        seed: str,
        role: str,
        scored: bool,
        mods: ModSet,
        directory: Path,
        setup: Iterable[Command],
    ) -> "Session":
        """Start a new run, in memory until `save_as`."""
        activate_mods(mods)
        session = cls.create_unsaved(
            Game.start_run(seed, role, scored and not mods.tables), directory
        )
        for command in setup:
            if not (result := session.execute_action(command)).ok:
                raise UserError(result.rejection_message)
        return session

    @classmethod
    def resume_run(cls, database: SaveDatabase, directory: Path) -> "Session":
        """Load the checkpoint in `database`, replay its journal, and open it for writing."""
        save_file = SaveFile.from_database(database)
        journal_entries, runner = save_file.read_journal_entries(), save_file.load_checkpoint()
        recording = save_file.load_recording()
        if journal_entries is not None and replay_and_record(runner, journal_entries, recording):
            save_file.journal_entries = journal_entries
        else:
            runner = CommandRunner.from_checkpoint(save_file.checkpoint)
            recording = save_file.load_recording()
        session = cls(database.name, save_file, runner, recording, directory)
        database.open_for_writing()
        if save_file.journal_entries is not journal_entries:
            session.notices.append(
                "The game has changed, and the last moves of this run no longer play the same: "
                f"it resumes from its snapshot, at turn {runner.game.world.run.turn}."
            )
            session._write_snapshot()
        session._write_morgue_if_finished()
        return session

    def save_as(self, path: Path) -> None:
        """Move the run to the new file `path`."""
        if self._save_file.journal_entries:
            self._write_snapshot()
        self._save_file.database.move_to(path)
        self.name = self._save_file.database.name

    @property
    def game(self) -> Game:
        """The current game. Do not cache it: a rollback or a reload replaces the object."""
        return self._runner.game

    @cached_property
    def _recording(self) -> "Recording":
        return self._save_file.load_recording()

    @property
    def mods(self) -> ModSet:
        return self._runner.mods

    def execute_action(self, action: Action) -> CommandResult:
        """Execute and commit `action`. If `SaveWriteError` is raised, it has been rolled back."""
        record_frame(self._runner, self._recording)
        # `run_idle_tasks` has not been called.
        if len(self._save_file.journal_entries) >= 2 * SNAPSHOT_INTERVAL:
            self._try_write_snapshot()
        self._is_mid_command = True
        try:
            result, entry = self._runner.apply_action(action)
            if entry:
                self._commit_entry(entry)
                self.events.extend(result.events)
        except SaveWriteError as write_error:
            self._roll_back()
            self.last_error = str(write_error)
            raise
        except Exception as error:
            self._roll_back()
            if self._directory is None:
                raise
            self.last_error = self._report_crash(self._directory, action, error)
            return CommandResult(False, rejection_message=self.last_error)
        self._is_mid_command = False
        if entry and self.game.world.run.outcome != "playing":
            with suppress(SaveWriteError):  # `pause` retries, and reports the error
                self._restore_replaced_file()
            self._write_morgue_if_finished()
        return result

    def reload_content(self) -> CommandResult:
        """Reread the built-in content and the run's mods from disk."""
        mods = read_mods(self.mods_directory, self.mods, force_reload=True)
        if missing_content := find_missing_content(
            self._runner.create_checkpoint(), get_content_manifest(), read_content_manifest(mods)
        ):
            raise UserError(f"this run needs the {missing_content[0]}, which is no longer defined")
        return self.execute_action(mods)

    def update_mods(self, directory: Path) -> None:
        """Apply the mods in `directory` to an unscored run. A scored run needs `reload_content`."""
        self.mods_directory, run = directory, self.game.world.run
        new_mods = read_mods(directory, self.mods)
        if run.outcome != "playing" or not has_different_content(new_mods, self.mods):
            return
        if run.scored:
            self.notices.append("This run is scored, so it goes on without the mods.")
        else:
            notice = "The mods have changed since this run was saved; it now uses the new ones."
            self.notices.append(self.execute_action(new_mods).rejection_message or notice)

    def run_idle_tasks(self) -> None:
        """Do one increment of deferred work while waiting for input."""
        record_frame(self._runner, self._recording)
        self._recording.encode_pending_frames()
        preload_topics()
        preload_handlers()
        journal_entries = self._save_file.journal_entries
        if journal_entries and (
            len(journal_entries) >= SNAPSHOT_INTERVAL
            or self._snapshot_floor_id != self.game.world.floor.floor_id
        ):
            self._try_write_snapshot()
        with suppress(SaveWriteError):  # `pause` retries, and reports the error
            self._restore_replaced_file()
        with suppress(Exception):  # a generation error is reported when the floor is entered
            self.game.preload_adjacent_floor()
        if self.game.world.run.outcome == "playing":
            precompute_adjacent_views(self.game.world)

    def sync_to_disk(self) -> None:
        """Write a snapshot, and block until it is on disk."""
        self._restore_replaced_file()
        # Interrupted, as by Ctrl-C; the journal has every completed command.
        if self._is_mid_command:
            return
        if self._save_file.journal_entries or self._get_ui_state() != self._save_file.ui_state:
            self._write_snapshot()
        if not self._is_flushed:
            self._save_file.database.flush()
            self._is_flushed = True

    def close(self) -> None:
        if self._is_closed:
            return
        try:
            self.sync_to_disk()
        except SaveWriteError as write_error:
            if self._save_file.database.path and not self._save_file.database.is_file_replaced():
                raise SaveWriteError(
                    f"{write_error}; every turn played is saved all the same"
                ) from None
            raise
        finally:
            if not self._is_close_deferred:
                self._is_closed = True
                self._save_file.database.close()

    @contextmanager
    def suspend_close(self) -> Iterator["Session"]:
        """Keep the session open until the block ends, even if `close` is called, then close it."""
        self._is_close_deferred = True
        try:
            yield self
        finally:
            self._is_close_deferred = False
            self.close()

    def get_previous_states(self, command_count: int) -> list[Game]:
        """Return the states before the last `command_count` commands, oldest first, since the save
        was opened.
        """
        checkpoint, entries = (
            self._history[0][0],
            [entry for _, entries in self._history for entry in entries],
        )
        reload_indices = [
            n + 1 for n, entry in enumerate(entries) if isinstance(entry.action, ModSet)
        ]
        first_index = max(len(entries) - command_count, 0, *reload_indices)
        runner, checkpoints = CommandRunner.from_checkpoint(checkpoint), []
        for index, entry in enumerate(entries):
            if index >= first_index:
                checkpoints.append(runner.create_checkpoint())
            if not runner.replay_entries([entry]):
                break
        activate_mods(self.mods)
        return [CommandRunner.from_checkpoint(checkpoint).game for checkpoint in checkpoints]

    def _restore_replaced_file(self) -> None:
        """Write the save again if its path no longer names the file that receives commits."""
        if self._save_file.database.is_file_replaced():
            self._save_file.database.restore_file()
            self.name = self._save_file.database.name

    def _commit_entry(self, entry: JournalEntry) -> None:
        # Snapshot an ending: a later release may not reproduce the journal.
        if self.game.world.run.outcome != "playing" or isinstance(entry.action, ModSet):
            self._write_snapshot(entry)
        else:
            self._save_file.append_entry(entry)
            self._history[-1][1].append(entry)
            self._is_flushed = False

    def _get_ui_state(self) -> UiState:
        return self.camera_state, self.message_state, self.quickslot_ids

    def _write_snapshot(self, *uncommitted_entries: JournalEntry) -> None:
        checkpoint, summary = self._runner.create_checkpoint(), summarize_run(self.name, self.game)
        record_frame(self._runner, self._recording)
        self._save_file.write_checkpoint(
            checkpoint,
            summary,
            self._get_ui_state(),
            *uncommitted_entries,
            recording_parts=self._recording.encode_parts(),
        )
        self._recording.mark_saved()
        self._snapshot_floor_id, self._is_flushed = self.game.world.floor.floor_id, False
        self._history[-1][1].extend(uncommitted_entries)
        if len(self._history[-1][1]) >= MIN_HISTORY_LENGTH:
            self._history.append((checkpoint, []))

    def _try_write_snapshot(self) -> None:
        # The journal is complete, and its next write reports the error.
        with suppress(SaveWriteError):
            self._restore_replaced_file()
            self._write_snapshot()

    def _roll_back(self) -> None:
        self._runner = CommandRunner.from_checkpoint(self._save_file.checkpoint)
        if not self._runner.replay_entries(self._save_file.journal_entries):
            raise SaveWriteError(f"the journal of {self.name!r} does not reproduce; open it again")
        self._recording.discard_frame(self._runner.command_count + 1)
        self._is_mid_command = False

    def _report_crash(self, directory: Path, action: Action, error: Exception) -> str:
        path = directory / "reports" / f"{self._get_output_stem()}-{self._runner.command_count}.txt"
        message = f"That met a bug and was undone ({type(error).__name__}: {str(error)[:200]})."
        try:
            actions = [entry.action for entry in self._save_file.read_all_entries()]
            write_crash_report(path, self._save_file.origin, [*actions, action], error)
        except (OSError, SaveLoadError) as report_error:
            return f"{message} No report could be written: {report_error}"
        return f"{message} The report is in {path}"

    def _write_morgue_if_finished(self) -> None:
        if (
            self._directory
            and self._save_file.database.path
            and self.game.world.run.outcome != "playing"
        ):
            path = self._directory / "morgue" / f"{self._get_output_stem()}.txt"
            try:
                write_morgue(path, self.name, self.game)
                self.morgue_path = path
            except OSError as error:
                self.morgue_error = (
                    f"Cannot write the morgue file in {path.parent}: {error.strerror}. "
                    "Keep this save: it holds the result, and opening it tries again."
                )

    def _get_output_stem(self) -> str:
        return get_output_stem(self.name, self._save_file.origin)
