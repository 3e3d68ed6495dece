"""Serializes a run into the rows of a `SaveDatabase`, and reads it back."""

import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct, msgpack

from game.storage.command_runner import Checkpoint, CommandRunner, JournalEntry
from game.storage.content_manifest import (
    ContentManifest,
    find_missing_content,
    get_content_manifest,
)
from game.storage.errors import SaveLoadError, create_corruption_error
from game.storage.mods import ModSet, activate_mods
from game.storage.save_database import SaveDatabase
from game.storage.save_summary import SaveSummary

if TYPE_CHECKING:
    from game.recording.recording import Recording

T = TypeVar("T")
# Floor id, and the map cell at the top left of the screen.
CameraState = tuple[str, int, int] | None
# The camera, the message rows as serialized by the UI, and the quickslots.
UiState = tuple[CameraState, bytes, tuple[str, ...]]
SEGMENT_LENGTH = 500  # entries per history segment; bounds the size of each write


class RunOrigin(Struct, frozen=True, forbid_unknown_fields=True):
    """The initial parameters of a run. With its journal entries, they reproduce it."""

    seed: str
    role: str
    scored: bool
    started: str  # local time, as 20270131-235959
    mods: ModSet = ModSet()


class SaveHeader(Struct, forbid_unknown_fields=True):
    """The `head` row: the last checkpoint, without the stored floors."""

    command_count: int
    state: bytes
    floor_ids: list[str]
    segment_count: int
    recent_entries: list[JournalEntry]  # after the last segment, up to `command_count`
    camera_state: CameraState = None
    message_state: bytes = b""
    quickslot_ids: tuple[str, ...] = ()


def _encode_part(value: object, compression_level: int = 6) -> bytes:
    return zlib.compress(msgpack.encode(value), compression_level)


class SaveFile:
    """A run's last checkpoint and command history, stored in a `SaveDatabase`."""

    def __init__(self, database: SaveDatabase, origin: RunOrigin, checkpoint: Checkpoint) -> None:
        self.database, self.origin = database, origin
        self.checkpoint = checkpoint
        self.journal_entries: list[JournalEntry] = []  # after `checkpoint`
        self._segment_count = 0
        self._recent_entries: list[JournalEntry] = []
        self._manifest: ContentManifest = {}
        self.ui_state: UiState = None, b"", ()

    @classmethod
    def create_in_memory(
        cls, origin: RunOrigin, checkpoint: Checkpoint, summary: SaveSummary
    ) -> "SaveFile":
        """Create a save in memory. `SaveDatabase.move_to` writes it to a file."""
        save_file = cls(SaveDatabase(), origin, Checkpoint(0, b"", {}, checkpoint.mods))
        save_file.database.write_parts(
            {"origin": _encode_part(origin), "mods": _encode_part(checkpoint.mods)}
        )
        save_file.write_checkpoint(checkpoint, summary, save_file.ui_state)
        return save_file

    @classmethod
    def from_database(cls, database: SaveDatabase) -> "SaveFile":
        """Check and migrate `database`, and read its last checkpoint."""
        database.check_integrity()
        database.migrate_rows()
        head = _decode_part(database, "head", SaveHeader)
        floors = {floor_id: database.read_part(f"floor {floor_id}") for floor_id in head.floor_ids}
        checkpoint = Checkpoint(
            head.command_count, head.state, floors, _decode_part(database, "mods", ModSet)
        )
        save_file = cls(database, _decode_part(database, "origin", RunOrigin), checkpoint)
        save_file._segment_count, save_file._recent_entries = (
            head.segment_count,
            head.recent_entries,
        )
        save_file.ui_state = head.camera_state, head.message_state, head.quickslot_ids
        save_file._manifest = _decode_part(database, "vocabulary", ContentManifest)
        return save_file

    def load_checkpoint(self) -> CommandRunner:
        """Restore the last checkpoint. Raise `SaveLoadError` if a content id is missing."""
        try:
            activate_mods(self.checkpoint.mods)
            if not (
                missing_content := ", ".join(
                    find_missing_content(self.checkpoint, self._manifest, get_content_manifest())[
                        :3
                    ]
                )
            ):
                return CommandRunner.from_checkpoint(self.checkpoint)
        except Exception as error:  # the checksums matched, so the game has changed, not the file
            missing_content = f"{type(error).__name__}: {str(error)[:200]}"
        problem = f"in need of something that this version lacks ({missing_content})"
        raise SaveLoadError(self.database.name, f"{problem}; it has been left untouched")

    def load_recording(self) -> "Recording":
        """Return the recording up to the checkpoint, or else an empty one that starts there."""
        from game.recording.recording import INDEX_PART, Recording  # not needed for the first frame

        database, command_count = self.database, self.checkpoint.command_count
        if database.has_part(INDEX_PART):
            try:
                recording = Recording.from_parts(database.read_part)
            except ValueError as error:
                raise create_corruption_error(database.name, f"{INDEX_PART}: {error}") from None
            if recording.end_index == command_count + 1:
                return recording
        return Recording.create_empty(command_count, database.read_part)

    def read_journal_entries(self) -> list[JournalEntry] | None:
        """Return the entries after the checkpoint, or None if one cannot be decoded."""
        rows = self.database.read_journal(self.checkpoint.command_count)
        try:
            return [msgpack.decode(row, type=JournalEntry) for row in rows]
        except ValueError:
            return None

    def read_all_entries(self) -> list[JournalEntry]:
        """Return every journal entry since the start of the run."""
        segments = (
            _decode_part(self.database, f"chapter {index}", list[JournalEntry])
            for index in range(self._segment_count)
        )
        return [
            entry
            for entries in (*segments, self._recent_entries, self.journal_entries)
            for entry in entries
        ]

    def append_entry(self, entry: JournalEntry) -> None:
        """Commit `entry` to the journal."""
        self.database.append_journal_row(
            self.checkpoint.command_count + len(self.journal_entries), msgpack.encode(entry)
        )
        self.journal_entries.append(entry)

    def write_checkpoint(
        self,
        checkpoint: Checkpoint,
        summary: SaveSummary,
        ui_state: UiState,
        *uncommitted_entries: JournalEntry,
        recording_parts: Mapping[str, bytes] = {},
    ) -> None:
        """Write `checkpoint`, and move the journal and any `uncommitted_entries` into the
        history.
        """
        previous_checkpoint, segment_count, recent_entries = (
            self.checkpoint,
            self._segment_count,
            [*self._recent_entries, *self.journal_entries, *uncommitted_entries],
        )
        parts = {
            f"floor {floor_id}": data
            for floor_id, data in checkpoint.floors.items()
            if data is not previous_checkpoint.floors.get(floor_id)
        }
        if checkpoint.mods is not previous_checkpoint.mods:
            parts["mods"] = _encode_part(checkpoint.mods)
        if get_content_manifest() != self._manifest:
            parts["vocabulary"] = _encode_part(get_content_manifest())
        if len(recent_entries) >= SEGMENT_LENGTH:
            parts[f"chapter {segment_count}"] = _encode_part(
                recent_entries, zlib.Z_BEST_COMPRESSION
            )
            segment_count, recent_entries = segment_count + 1, []
        head = SaveHeader(
            checkpoint.command_count,
            checkpoint.state,
            list(checkpoint.floors),
            segment_count,
            recent_entries,
            *ui_state,
        )
        parts |= recording_parts
        parts["head"] = _encode_part(head)
        parts["summary"] = summary.to_json()
        self.database.write_parts(
            parts,
            [
                f"floor {floor_id}"
                for floor_id in previous_checkpoint.floors
                if floor_id not in checkpoint.floors
            ],
        )
        self.checkpoint, self.journal_entries, self._segment_count, self._recent_entries = (
            checkpoint,
            [],
            segment_count,
            recent_entries,
        )
        self._manifest, self.ui_state = get_content_manifest(), ui_state


def _decode_part(database: SaveDatabase, name: str, part_type: type[T]) -> T:
    try:
        return msgpack.decode(zlib.decompress(database.read_part(name)), type=part_type)
    except (ValueError, zlib.error) as error:
        raise create_corruption_error(database.name, f"{name}: {error}") from None
