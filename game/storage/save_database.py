"""A save file: an SQLite database of checksummed rows, locked by one process at a time."""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from weakref import WeakValueDictionary
from zlib import crc32

from game.core.files import write_file_atomically
from game.storage import migrations
from game.storage.database_errors import (
    FOREIGN_FILE_PROBLEM,
    LOCKED_FILE_PROBLEM,
    create_write_error,
    translate_read_errors,
    translate_write_errors,
)
from game.storage.errors import SaveLoadError, SaveWriteError, create_corruption_error
from game.storage.filenames import decode_file_stem
from game.storage.save_image import (
    SQLITE_MAGIC,
    compute_row_checksum,
    connect_in_memory,
    get_log_path,
    install_log,
    lock_file,
    read_image,
    set_log_aside,
)
from game.storage.write_ahead_log import (
    NO_STATE_ID,
    PAGE_SIZE,
    STAMP_MAGIC,
    STATE_ID_SIZE,
    find_state_id,
)

APPLICATION_ID = int.from_bytes(b"UVLT")
MAX_LOG_COMMITS = 800  # a snapshot after this many commits also checkpoints the log
_SQLITE_HEADER_SIZE = 100
_SCHEMA = f"""
PRAGMA page_size = {PAGE_SIZE};
PRAGMA auto_vacuum = FULL;
CREATE TABLE part (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE journal (position INTEGER PRIMARY KEY, data BLOB NOT NULL);
"""
# The operating system releases the lock when the process ends. Every checkpoint needs a new stamp,
# so none is automatic. The cache holds every page, in case the file is overwritten in place.
_FILE_SETTINGS = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE; ROLLBACK;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA checkpoint_fullfsync = ON;
PRAGMA wal_autocheckpoint = 0;
PRAGMA cache_size = -65536;
"""

FileId = tuple[int, int]  # device and inode

# POSIX locks do not exclude the process that holds them, and reading the file would release them.
_open_databases: "WeakValueDictionary[FileId, SaveDatabase]" = WeakValueDictionary()


class SaveDatabase:
    """Named parts that are replaced together, and a journal of the commands since.

    It is an in-memory copy, and changes no file, until `open_for_writing` or `move_to`.
    """

    def __init__(self, path: Path | None = None, timeout_seconds: float = 0) -> None:
        """Read the save at `path`, or create an empty database if `path` is None."""
        self.path, self.name = path, decode_file_stem(path.stem) if path else ""
        self.notices: list[str] = []  # for the player, about files that were set aside
        self._timeout_seconds = timeout_seconds
        self._file_id: FileId | None = None  # None while the database is in memory
        self._file_signature: tuple[object, ...] = ()
        self._log_id: FileId | None = None
        self._state_id = NO_STATE_ID  # of the file, as of the last checkpoint
        self._file_checksum = 0  # likewise
        self._commit_count = 0  # since the last checkpoint
        self._migrated_rows: migrations.SaveRows | None = None
        if path is None:
            self._connection = sqlite3.connect(":memory:", isolation_level=None)
            self._connection.executescript(_SCHEMA)
            self._connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self._connection.execute(f"PRAGMA user_version = {migrations.FORMAT}")
            return
        with translate_read_errors(self.name):
            if _get_file_id(path) in _open_databases:
                raise SaveLoadError(self.name, LOCKED_FILE_PROBLEM)
            with lock_file(path, timeout_seconds) as file:
                image = read_image(path, file).data
            if not image.startswith(SQLITE_MAGIC):
                raise SaveLoadError(self.name, FOREIGN_FILE_PROBLEM)
            self._file_checksum = _compute_image_checksum(image)
            self._connection = connect_in_memory(image)
        with self.close_on_error(), translate_read_errors(self.name):
            if self._read_pragma("application_id") != APPLICATION_ID:
                raise SaveLoadError(self.name, FOREIGN_FILE_PROBLEM)
            self._check_format()

    def close(self) -> None:
        if self._file_id:
            if self._commit_count > 1:  # SQLite checkpoints on closing
                with suppress(sqlite3.Error):
                    self._write_stamp()
            _open_databases.pop(self._file_id, None)
            self._file_id = None
        self._connection.close()

    @contextmanager
    def close_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def check_integrity(self) -> None:
        """Check the b-tree structure, which row checksums do not cover."""
        with translate_read_errors(self.name):
            if (result := self._read_pragma("integrity_check")) != "ok":
                raise create_corruption_error(self.name, str(result).splitlines()[-1])

    def migrate_rows(self) -> None:
        """Upgrade the in-memory copy to `FORMAT`. `open_for_writing` stores the result."""
        with translate_read_errors(self.name):
            version = int(self._read_pragma("user_version"))
            if version == migrations.FORMAT:
                return
            parts = self._connection.execute("SELECT name, data FROM part").fetchall()
            journal = self._connection.execute("SELECT position, data FROM journal").fetchall()
            rows = migrations.SaveRows(
                {name: self._verify_row(name, row) for name, row in parts},
                {index: self._verify_row(index, row) for index, row in journal},
            )
            for source_version in range(version, migrations.FORMAT):
                try:
                    rows = migrations.MIGRATIONS[source_version](rows)
                except Exception as error:
                    problem = f"not convertible from format {source_version} ({error!a:.200})"
                    raise SaveLoadError(
                        self.name, f"{problem}; it has been left untouched"
                    ) from None
            self._replace_all_rows(rows)
            self._migrated_rows = rows

    def read_part(self, name: str) -> bytes:
        with translate_read_errors(self.name):
            query = "SELECT data FROM part WHERE name = ?"
            row = self._connection.execute(query, (name,)).fetchone()
        return self._verify_row(name, row and row[0])

    def has_part(self, name: str) -> bool:
        with translate_read_errors(self.name):
            query = "SELECT 1 FROM part WHERE name = ?"
            return bool(self._connection.execute(query, (name,)).fetchone())

    def read_journal(self, start_index: int) -> list[bytes]:
        with translate_read_errors(self.name):
            rows = self._connection.execute("SELECT data FROM journal ORDER BY position").fetchall()
        return [self._verify_row(index, row[0]) for index, row in enumerate(rows, start_index)]

    def open_for_writing(self) -> None:
        """Lock and open the file. A commit then survives a kill, and a power cut after `flush`."""
        assert self.path
        with translate_read_errors(self.name):
            with lock_file(self.path, self._timeout_seconds) as file:
                image = read_image(self.path, file)
                self._require_unchanged(image.data)
                if install_log(self.path, image):
                    self.notices.append(
                        f"The log {get_log_path(self.path).name!r} belongs to another state of "
                        "this save, so it was set aside and not applied."
                    )
            self._connection.close()
            # Not a URI: SQLite rejects the authority in that of a Windows network path.
            self._connection = sqlite3.connect(
                self.path.absolute(), timeout=self._timeout_seconds, isolation_level=None
            )
            self._connection.executescript(_FILE_SETTINGS)
            self._require_unchanged(self._connection.serialize())
        self._file_id, self._state_id = _get_file_id(self.path), find_state_id(image.data)
        if self._file_id:
            _open_databases[self._file_id] = self
        self._commit_count = 0
        with translate_write_errors(self.path):
            if image.log or self._state_id == NO_STATE_ID:
                self.flush()
            else:
                self._record_file_signature()
                self._try_start_log()
            if self._migrated_rows:
                self._ensure_log_started()
                self._replace_all_rows(self._migrated_rows)
                self._migrated_rows = None
                self.flush()

    def append_journal_row(self, index: int, data: bytes) -> None:
        try:  # no context manager: this runs between every key and its frame
            if not self._commit_count:
                self._ensure_log_started()
            row = index, compute_row_checksum(index, data) + data
            self._connection.execute("INSERT INTO journal VALUES (?, ?)", row)
            self._commit_count += 1
        except sqlite3.Error as error:
            raise create_write_error(self.path, error) from None

    def write_parts(self, parts: Mapping[str, bytes], deleted_names: Iterable[str] = ()) -> None:
        """Replace `parts`, delete `deleted_names` and empty the journal, in one transaction."""
        with translate_write_errors(self.path):
            self._ensure_log_started()
            with self._connection:
                self._connection.execute("BEGIN")
                self._connection.execute("DELETE FROM journal")
                keys = [(name,) for name in deleted_names]
                self._connection.executemany("DELETE FROM part WHERE name = ?", keys)
                self._insert_rows("part", parts.items())
        self._commit_count += 1
        if self._commit_count >= MAX_LOG_COMMITS and not self.is_file_replaced():
            with suppress(SaveWriteError):  # the transaction is committed, and the log can grow
                self.flush()

    def flush(self) -> None:
        """Checkpoint the whole log into the file, sync the file, and start a new log."""
        if not self._file_id:
            return
        with translate_write_errors(self.path):
            try:
                state_id = self._write_stamp()
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._record_file_signature()
            self._state_id, self._commit_count = state_id, 0
            self._file_checksum = _compute_image_checksum(self._connection.serialize())
        self._try_start_log()

    def is_file_replaced(self) -> bool:
        """Return whether another program has deleted, replaced or modified the open files."""
        return bool(self._file_id) and self._read_file_signature() != self._file_signature

    def move_to(self, path: Path) -> None:
        """Write the database to the new file `path`, and continue in that file."""
        if os.path.lexists(path):
            raise SaveLoadError(decode_file_stem(path.stem), "there already")
        self._rewrite_file(path)

    def restore_file(self) -> None:
        """Write the database to `path` again. Keep a different file there as a conflict copy."""
        assert self.path
        path, conflict_path = self.path, _find_conflict_path(self.path)
        try:
            with lock_file(path) as file:
                other_image = file.read()
            own_checksums = (
                self._file_checksum,
                _compute_image_checksum(self._connection.serialize()),
            )
            if _compute_image_checksum(other_image) not in own_checksums:
                write_file_atomically(conflict_path, other_image)
                self.notices.append(
                    f"Another program replaced this save. Its file is now {conflict_path.name!r}."
                )
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (BlockingIOError, PermissionError):  # in use or read-only, so it keeps the name
            self._rewrite_file(conflict_path)
            self.notices.append(
                f"Another program replaced this save. This run is now {conflict_path.name!r}."
            )
            return
        except OSError as error:
            raise SaveWriteError(f"cannot save in {path.parent}: {error.strerror}") from None
        self._rewrite_file(path)

    def _rewrite_file(self, path: Path) -> None:
        with translate_write_errors(self.path):
            with closing(connect_in_memory(self._connection.serialize())) as connection:
                _store_stamp(connection, NO_STATE_ID)
                image = connection.serialize()
            image = image[:18] + b"\2\2" + image[20:]  # WAL mode
        try:
            write_file_atomically(path, image)
            self.close()
            if self._log_id and _get_file_id(get_log_path(path)) == self._log_id:
                get_log_path(path).unlink()  # `image` includes all of it
            set_log_aside(path)
        except OSError as error:
            raise SaveWriteError(f"cannot save in {path.parent}: {error.strerror}") from None
        self.path, self.name = path, decode_file_stem(path.stem)
        self._file_checksum, self._timeout_seconds = _compute_image_checksum(image), 1
        with self.close_on_error():
            self.open_for_writing()

    def _require_unchanged(self, image: bytes) -> None:
        if _compute_image_checksum(image) != self._file_checksum:
            raise SaveLoadError(self.name, "being changed by another program; open it again")

    def _read_file_signature(self) -> tuple[object, ...]:
        assert self.path
        try:
            status = self.path.stat()
        except OSError:
            return ()
        # Windows updates an open file's timestamp lazily, and cannot replace an open file.
        version = None if sys.platform == "win32" else (status.st_size, status.st_mtime_ns)
        return status.st_dev, status.st_ino, version, _get_file_id(get_log_path(self.path))

    def _record_file_signature(self) -> None:
        assert self.path
        self._file_signature = self._read_file_signature()
        self._log_id = _get_file_id(get_log_path(self.path))

    def _write_stamp(self) -> bytes:
        state_id = _store_stamp(self._connection, self._state_id)
        self._commit_count += 1
        return state_id

    def _ensure_log_started(self) -> None:
        if self._file_id and not self._commit_count:
            self._write_stamp()

    def _try_start_log(self) -> None:
        """Write the log's first stamp now, so that the next key does not wait for it."""
        with suppress(sqlite3.Error):  # the next write retries, and reports the error
            self._ensure_log_started()

    def _insert_rows(self, table: str, rows: Iterable[tuple[str | int, bytes]]) -> None:
        values = [(key, compute_row_checksum(key, data) + data) for key, data in rows]
        self._connection.executemany(f"REPLACE INTO {table} VALUES (?, ?)", values)

    def _replace_all_rows(self, rows: migrations.SaveRows) -> None:
        with self._connection:
            self._connection.execute("BEGIN")
            self._connection.execute("DELETE FROM part")
            self._connection.execute("DELETE FROM journal")
            self._insert_rows("part", rows.parts.items())
            self._insert_rows("journal", rows.journal.items())
            self._connection.execute(f"PRAGMA user_version = {migrations.FORMAT}")

    def _check_format(self) -> None:
        version, newest = int(self._read_pragma("user_version")), migrations.FORMAT
        if version > newest:
            problem = f"from a newer version of the game (format {version}; this reads {newest})"
            raise SaveLoadError(self.name, f"{problem}; it has been left untouched")
        if version < newest and version not in migrations.MIGRATIONS:
            raise create_corruption_error(self.name, f"no format {version}")

    def _read_pragma(self, name: str) -> int | str:
        value: int | str = self._connection.execute(f"PRAGMA {name}").fetchone()[0]
        return value

    def _verify_row(self, key: str | int, row: object) -> bytes:
        """Return `row` without its checksum, or raise if the checksum does not match."""
        if not isinstance(row, bytes) or row[:4] != compute_row_checksum(key, row[4:]):
            raise create_corruption_error(self.name, f"bad checksum on {key}")
        return row[4:]


def _store_stamp(connection: sqlite3.Connection, base_id: bytes) -> bytes:
    """Commit a stamp that links `base_id` to a new state id, and return the new id."""
    state_id = os.urandom(STATE_ID_SIZE)
    with connection:
        connection.execute("BEGIN")
        connection.execute("CREATE TABLE IF NOT EXISTS stamp (data BLOB NOT NULL)")
        connection.execute("DELETE FROM stamp")
        connection.execute("INSERT INTO stamp VALUES (?)", (STAMP_MAGIC + base_id + state_id,))
    return state_id


def _compute_image_checksum(image: bytes) -> int:
    """Return the CRC of `image` without the header, whose counters SQLite changes on opening."""
    return crc32(memoryview(image)[_SQLITE_HEADER_SIZE:])


def _get_file_id(path: Path) -> FileId | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _find_conflict_path(path: Path) -> Path:
    candidates = (path.with_stem(f"{path.stem[:45]}-conflict-{number}") for number in count(1))
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))
