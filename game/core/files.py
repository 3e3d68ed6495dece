"""Synced, atomic file writes."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def write_file_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, creating its directory if necessary.

    After a crash or a power failure, `path` holds either its old contents or all of `data`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary_path.open("xb") as file:
            file.write(data)
            file.flush()
            _sync_descriptor(file.fileno())
        temporary_path.replace(path)
    finally:
        with suppress(OSError):
            temporary_path.unlink()
    with suppress(OSError):  # Windows and some network file systems cannot sync a directory
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            _sync_descriptor(descriptor)
        finally:
            os.close(descriptor)


def _sync_descriptor(descriptor: int) -> None:
    if sys.platform == "darwin":  # fsync on macOS does not flush the drive's cache
        import fcntl

        with suppress(OSError):  # not every file system supports F_FULLFSYNC
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
