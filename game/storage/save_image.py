"""Reads a save and its write-ahead log as bytes.

SQLite merges a log into its database merely by opening and closing it. A save is therefore
validated in memory, and SQLite opens the file only after the save has been accepted.
"""

import errno
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from game.core.files import write_file_atomically
from game.storage.write_ahead_log import NO_STATE_ID, WriteAheadLog, find_state_id, parse_log

SQLITE_MAGIC = b"SQLite format 3\0"
SQLITE_ERRORS = (sqlite3.Error, UnicodeDecodeError, MemoryError)
_LOCK_OFFSET, _LOCK_SIZE = 0x40000002, 510  # the byte range that SQLite locks
_LOCK_RETRY_SECONDS = 0.01


class SaveImage(NamedTuple):
    """A save's database, with the log that belongs to it applied."""

    data: bytes
    log_path: Path | None = None
    log: WriteAheadLog | None = None


def get_log_path(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def compute_row_checksum(key: str | int, data: bytes) -> bytes:
    """Return the CRC of `key` and `data`, so that one row cannot be mistaken for another."""
    return zlib.crc32(data, zlib.crc32(str(key).encode())).to_bytes(4)


def connect_in_memory(image: bytes) -> sqlite3.Connection:
    """Open a private copy of the database `image`."""
    connection = sqlite3.connect(":memory:", isolation_level=None)
    # Bytes 18 and 19 select WAL mode, which an in-memory database does not support.
    connection.deserialize(image[:18] + b"\1\1" + image[20:])
    return connection


@contextmanager
def lock_file(path: Path, timeout_seconds: float = 0) -> Iterator[BinaryIO]:
    """Open `path` under SQLite's lock. Raise `BlockingIOError` if another process holds it.

    On POSIX, closing the file releases every lock that this process has on it.
    """
    deadline = time.monotonic() + timeout_seconds
    with path.open("r+b", buffering=0) as file:
        while not _try_lock(file):
            if time.monotonic() >= deadline:
                raise BlockingIOError(errno.EAGAIN, "locked by another process", str(path))
            time.sleep(_LOCK_RETRY_SECONDS)
        yield file


def _try_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek_to(_LOCK_OFFSET)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, _LOCK_SIZE)
            file.seek_to(0)
        else:
            import fcntl

            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, _LOCK_SIZE, _LOCK_OFFSET)
    except (BlockingIOError, PermissionError):
        return False
    return True


def read_image(path: Path, file: BinaryIO) -> SaveImage:
    """Read the locked `file` and apply its log: the one named after `path`, or an orphan."""
    if (magic := file.read(len(SQLITE_MAGIC))) != SQLITE_MAGIC:
        return SaveImage(magic)
    data = magic + file.read()
    state_id = find_state_id(data)
    for log_path, log in _iter_candidate_logs(path):
        if not log.commit_count:
            continue
        if log.base_id != NO_STATE_ID:
            is_match = state_id == log.base_id or state_id in log.written_ids
        else:
            is_match = state_id in {NO_STATE_ID, *log.written_ids} and _is_continuation(data, log)
        if is_match:
            return SaveImage(log.apply_to(data), log_path, log)
    return SaveImage(data)


def install_log(path: Path, image: SaveImage) -> bool:
    """Give `image.log` the name that SQLite reads. Return whether another log was set aside."""
    log_path = get_log_path(path)
    if image.log_path == log_path:
        return False
    was_set_aside = set_log_aside(path)
    if image.log and image.log_path:
        write_file_atomically(log_path, image.log.data)
        if image.log.base_id != NO_STATE_ID:  # a log with no stamp may match another save too
            image.log_path.unlink(missing_ok=True)
    return was_set_aside


def set_log_aside(path: Path) -> bool:
    """Rename the log of `path` to `NAME.save-wal.N`, or delete it if it holds no data.

    Return whether it was kept. It may belong to a save that has been renamed.
    """
    log_path = get_log_path(path)
    try:
        log = parse_log(log_path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return False
    stamp_commit_count = int(log.base_id != NO_STATE_ID)
    if log.commit_count <= stamp_commit_count:
        log_path.unlink()
        return False
    candidates = (log_path.with_name(f"{log_path.name}.{number}") for number in count(1))
    log_path.rename(next(candidate for candidate in candidates if not candidate.exists()))
    return True


def _iter_candidate_logs(path: Path) -> Iterator[tuple[Path, WriteAheadLog]]:
    """Yield the log named after `path`, then the logs that have no save, longest first."""
    with suppress(FileNotFoundError):
        yield get_log_path(path), parse_log(get_log_path(path).read_bytes())
    orphans = []
    for log_path in sorted(path.parent.glob("*.save-wal*")):
        save_name, _, suffix = log_path.name.rpartition("-wal")
        is_set_aside = suffix[1:].isdigit()
        if is_set_aside or not (suffix or os.path.lexists(path.with_name(save_name))):
            with suppress(OSError):
                orphans.append((log_path, parse_log(log_path.read_bytes())))
    yield from sorted(orphans, key=lambda orphan: -orphan[1].commit_count)


def _is_continuation(image: bytes, log: WriteAheadLog) -> bool:
    """Return whether a log with no stamp gives an intact, later state of the run in `image`."""
    if not (after := _read_progress(log.apply_to(image))):
        return False
    before = _read_progress(image)  # None after an interrupted checkpoint
    return not before or (before[0] == after[0] and before[1] <= after[1])


def _read_progress(image: bytes) -> tuple[bytes, int] | None:
    """Return the origin row and command count of a format 1 `image`; None if inconsistent."""
    from msgspec import msgpack  # the title screen otherwise never imports msgspec

    try:
        with closing(connect_in_memory(image)) as connection:
            if connection.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
                return None
            parts = dict(connection.execute("SELECT name, data FROM part"))
            journal = dict(connection.execute("SELECT position, data FROM journal"))
        rows = (parts | journal).items()
        if any(row[:4] != compute_row_checksum(key, row[4:]) for key, row in rows):
            return None
        head = msgpack.decode(zlib.decompress(parts["head"][4:]))
        expected_parts = {f"floor {floor_id}" for floor_id in head["floors"]}
        expected_parts |= {f"chapter {index}" for index in range(head["chapters"])}
        end = head["position"] + len(journal)
        if expected_parts <= set(parts) and sorted(journal) == [*range(head["position"], end)]:
            return parts["origin"], end
    except (*SQLITE_ERRORS, zlib.error, KeyError, TypeError, ValueError):
        pass
    return None
