"""Reads SQLite write-ahead logs, and matches each to the file state that it continues.

SQLite applies any log that has the database's name, even if the database has been replaced. So each
save has a stamp row: `STAMP_MAGIC`, the id of the state in the file, and a new random id. The stamp
is rewritten in a log's first transaction and before each checkpoint. A log belongs to a file only
if the file's id is the log's base id, or one that the log wrote (an interrupted checkpoint).

The binary layout is that of https://www.sqlite.org/fileformat2.html#the_write_ahead_log.
"""

import struct
from functools import lru_cache
from typing import NamedTuple

PAGE_SIZE = 1024
STAMP_MAGIC = b"UVLTSTMP"
STATE_ID_SIZE = 8
NO_STATE_ID = bytes(STATE_ID_SIZE)  # the first release wrote no stamp

_HEADER_SIZE, _FRAME_HEADER_SIZE = 32, 24
_BYTE_ORDER_BY_MAGIC = {b"\x37\x7f\x06\x82": "<", b"\x37\x7f\x06\x83": ">"}
_STAMP_PATTERN = struct.Struct(f"{len(STAMP_MAGIC)}s{STATE_ID_SIZE}s{STATE_ID_SIZE}s")


class WriteAheadLog(NamedTuple):
    """The committed transactions of a log, up to its first invalid frame."""

    data: bytes
    pages: dict[int, bytes]  # the last version of each page, by 1-based page number
    page_count: int  # of the database, after the last commit
    commit_count: int
    base_id: bytes  # NO_STATE_ID unless the first transaction wrote a stamp
    written_ids: frozenset[bytes]

    def apply_to(self, image: bytes) -> bytes:
        """Return the database `image` as a checkpoint of this log would leave it."""
        size = self.page_count * PAGE_SIZE
        merged = bytearray(image[:size].ljust(size, b"\0"))
        for page_number, page in self.pages.items():
            if page_number <= self.page_count:
                merged[(page_number - 1) * PAGE_SIZE : page_number * PAGE_SIZE] = page
        return bytes(merged)


def find_state_id(image: bytes) -> bytes:
    """Return the id in the stamp of the database `image`, or `NO_STATE_ID`."""
    for offset in range(0, len(image) - PAGE_SIZE + 1, PAGE_SIZE):
        if stamp := _parse_stamp(image[offset : offset + PAGE_SIZE]):
            return stamp[1]
    return NO_STATE_ID


@lru_cache(maxsize=4)  # listing a directory compares an orphaned log with every save
def parse_log(data: bytes) -> WriteAheadLog:
    """Parse the contents of a `-wal` file. An invalid header gives a log with no commits."""
    pages: dict[int, bytes] = {}
    pending_pages: dict[int, bytes] = {}
    written_ids, base_id, page_count, commit_count = set(), NO_STATE_ID, 0, 0
    byte_order = _BYTE_ORDER_BY_MAGIC.get(data[:4])
    frame_size = _FRAME_HEADER_SIZE + PAGE_SIZE
    if byte_order and len(data) >= _HEADER_SIZE:
        checksum = _update_checksum((0, 0), data[:24], byte_order)
        end = len(data) if checksum == struct.unpack_from(">2I", data, 24) else 0
        for offset in range(_HEADER_SIZE, end - frame_size + 1, frame_size):
            number, commit_size, salt, *expected = struct.unpack_from(">2I8s2I", data, offset)
            page = data[offset + _FRAME_HEADER_SIZE : offset + frame_size]
            checksum = _update_checksum(checksum, data[offset : offset + 8] + page, byte_order)
            if not number or salt != data[16:24] or checksum != tuple(expected):
                break
            pending_pages[number] = page
            if commit_size:
                for stamp in filter(None, map(_parse_stamp, pending_pages.values())):
                    base_id = base_id if commit_count else stamp[0]
                    written_ids.add(stamp[1])
                pages |= pending_pages
                pending_pages, page_count, commit_count = {}, commit_size, commit_count + 1
    return WriteAheadLog(data, pages, page_count, commit_count, base_id, frozenset(written_ids))


def _parse_stamp(page: bytes) -> tuple[bytes, bytes] | None:
    """Return (base id, state id). The stamp is its table's only cell, so it ends its page."""
    magic, base_id, state_id = _STAMP_PATTERN.unpack_from(page, PAGE_SIZE - _STAMP_PATTERN.size)
    return (base_id, state_id) if magic == STAMP_MAGIC else None


def _update_checksum(checksum: tuple[int, int], data: bytes, byte_order: str) -> tuple[int, int]:
    first, second = checksum
    for even_word, odd_word in struct.iter_unpack(f"{byte_order}2I", data):
        first = (first + even_word + second) & 0xFFFFFFFF
        second = (second + odd_word + first) & 0xFFFFFFFF
    return first, second
