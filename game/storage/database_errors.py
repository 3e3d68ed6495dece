"""Converts SQLite and file errors to save errors that name the cause."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from game.storage.errors import SaveLoadError, SaveWriteError, create_corruption_error
from game.storage.save_image import SQLITE_ERRORS

FOREIGN_FILE_PROBLEM = (
    "not an Undervault save, or its first bytes are damaged; it has been left untouched"
)
LOCKED_FILE_PROBLEM = "open in another copy of the game"
_PROBLEM_BY_ERROR_CODE = {
    sqlite3.SQLITE_BUSY: LOCKED_FILE_PROBLEM,
    sqlite3.SQLITE_NOTADB: FOREIGN_FILE_PROBLEM,
    sqlite3.SQLITE_CANTOPEN: "unreadable, or in a directory that cannot be written",
    sqlite3.SQLITE_READONLY: "read-only, or in a directory that cannot be written",
    sqlite3.SQLITE_FULL: "on a full disk",
    sqlite3.SQLITE_IOERR: "on a disk that is full, read-only or failing",
}


def _describe_error(error: Exception) -> str:
    return _PROBLEM_BY_ERROR_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")


def create_write_error(path: Path | None, error: sqlite3.Error) -> SaveWriteError:
    problem = _describe_error(error)
    return SaveWriteError(f"cannot write {path}: {f'it is {problem}' if problem else error}")


@contextmanager
def translate_read_errors(save_name: str) -> Iterator[None]:
    """Raise `SaveLoadError` for any SQLite or file error in the block."""
    try:
        yield
    except BlockingIOError:
        raise SaveLoadError(save_name, LOCKED_FILE_PROBLEM) from None
    except OSError as error:
        raise SaveLoadError(save_name, f"unreadable or read-only ({error.strerror})") from None
    except SQLITE_ERRORS as error:
        if problem := _describe_error(error):
            raise SaveLoadError(save_name, problem) from None
        raise create_corruption_error(save_name, error) from None


@contextmanager
def translate_write_errors(path: Path | None) -> Iterator[None]:
    """Raise `SaveWriteError` for any SQLite error in the block."""
    try:
        yield
    except sqlite3.Error as error:
        raise create_write_error(path, error) from None
