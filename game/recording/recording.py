"""A run's frames, in compressed segments that each start with a keyframe."""

import bz2
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Raw, Struct, msgpack

from game.ecs.world import World
from game.recording.capture import capture_frame
from game.recording.deltas import EMPTY_FRAME, decode_frame, encode_frame
from game.recording.frames import RecordedFrame

SEGMENT_LENGTH = 1500  # frames; bounds the work of a seek and of a write
CLOSE_CALL_DIVISOR = 4  # a close call is a fall to max HP / CLOSE_CALL_DIVISOR or below
CLOSE_CALL_SPACING = 50  # frames within which another fall is the same close call
INDEX_PART = "recording"
_BZ2_BLOCK_UNIT, _MAX_BZ2_LEVEL = 100_000, 9  # the level is the block size in units

BookmarkKind = Literal["floor", "boss", "close call"]


class Bookmark(NamedTuple):
    frame_index: int
    turn: int
    kind: BookmarkKind
    floor_id: str
    label: str


class RecordingIndex(Struct, forbid_unknown_fields=True):
    """Frame N is the view after N commands."""

    segment_starts: list[int]
    end_index: int  # one past the last frame
    bookmarks: list[Bookmark] = []


class Recording:
    """Appends frames and reads them back. `read_part` returns what `encode_parts` produced."""

    def __init__(self, index: RecordingIndex, read_part: Callable[[str], bytes]) -> None:
        self.index, self._read_part = index, read_part
        # The last segment and those with unsaved frames, by start index.
        self._open_segments: dict[int, list[Raw]] = {}
        self._pending_frames: list[RecordedFrame] = []  # captured, and not yet encoded
        self._previous_frame: RecordedFrame | None = None
        self._last_decoded = -1, EMPTY_FRAME  # a frame index and that frame
        self._get_saved_segment = lru_cache(maxsize=1)(self._read_segment)
        self._has_unsaved_frames = False

    @classmethod
    def create_empty(cls, start_index: int, read_part: Callable[[str], bytes]) -> "Recording":
        recording = cls(RecordingIndex([start_index], start_index), read_part)
        recording._open_segments[start_index] = []
        return recording

    @classmethod
    def from_parts(cls, read_part: Callable[[str], bytes]) -> "Recording":
        """Read the index and the last segment. Raise `ValueError` if one cannot be decoded."""
        index = msgpack.decode(_decompress_part(read_part(INDEX_PART)), type=RecordingIndex)
        recording, start_index = cls(index, read_part), index.segment_starts[-1]
        recording._open_segments[start_index] = recording._read_segment(start_index)
        return recording

    @property
    def start_index(self) -> int:
        return self.index.segment_starts[0]

    @property
    def end_index(self) -> int:
        return self.index.end_index + len(self._pending_frames)

    def capture_frame(self, frame_index: int, world: World) -> None:
        """Append the view of `world`, unless frame `frame_index` is recorded already."""
        if frame_index == self.end_index:
            self._pending_frames.append(capture_frame(world))
            self._has_unsaved_frames = True

    def encode_pending_frames(self) -> None:
        index = self.index
        for frame in self._pending_frames:
            # Evaluated in full first: it reads `index.bookmarks`.
            index.bookmarks += list(self._detect_bookmarks(frame))
            if index.end_index - index.segment_starts[-1] >= SEGMENT_LENGTH:
                index.segment_starts.append(index.end_index)
                self._open_segments[index.end_index] = []
            segment = self._open_segments[index.segment_starts[-1]]
            segment.append(encode_frame(self._previous_frame if segment else None, frame))
            self._previous_frame = frame
            index.end_index += 1
        self._pending_frames = []

    def discard_frame(self, frame_index: int) -> None:
        """Remove the last frame if it is `frame_index`, whose command was rolled back."""
        self.encode_pending_frames()
        index = self.index
        if frame_index == index.end_index - 1:
            self._open_segments[index.segment_starts[-1]].pop()
            index.bookmarks = [mark for mark in index.bookmarks if mark.frame_index < frame_index]
            index.end_index, self._previous_frame = frame_index, None
            self._last_decoded = -1, EMPTY_FRAME

    def encode_parts(self) -> dict[str, bytes]:
        """Return the parts that have changed since `mark_saved`."""
        self.encode_pending_frames()
        if not self._has_unsaved_frames:
            return {}
        values = {get_segment_name(start): deltas for start, deltas in self._open_segments.items()}
        return {
            name: _compress_part(msgpack.encode(value))
            for name, value in (*values.items(), (INDEX_PART, self.index))
        }

    def mark_saved(self) -> None:
        start_index = self.index.segment_starts[-1]
        self._open_segments = {start_index: self._open_segments[start_index]}
        self._has_unsaved_frames = False

    def get_frame(self, frame_index: int) -> RecordedFrame:
        """Return frame `frame_index`. Raise `ValueError` if its segment cannot be decoded."""
        self.encode_pending_frames()
        starts = self.index.segment_starts
        start_index = starts[bisect_right(starts, frame_index) - 1]
        deltas = self._open_segments.get(start_index) or self._get_saved_segment(start_index)
        index, frame = self._last_decoded
        if not start_index <= index <= frame_index:
            index, frame = start_index - 1, EMPTY_FRAME
        for delta in deltas[index + 1 - start_index : frame_index + 1 - start_index]:
            frame = decode_frame(frame, delta)
        self._last_decoded = frame_index, frame
        return frame

    def _read_segment(self, start_index: int) -> list[Raw]:
        data = _decompress_part(self._read_part(get_segment_name(start_index)))
        return msgpack.decode(data, type=list[Raw])

    def _detect_bookmarks(self, frame: RecordedFrame) -> Iterator[Bookmark]:
        scene, bookmarks, frame_index = frame.scene, self.index.bookmarks, self.index.end_index

        def create_bookmark(kind: BookmarkKind, label: str) -> Bookmark:
            return Bookmark(frame_index, frame.turn, kind, scene.floor_id, label)

        if not bookmarks or bookmarks[-1].floor_id != scene.floor_id:
            yield create_bookmark("floor", scene.floor_title)
        for name in dict.fromkeys(monster.name for monster in scene.monsters if monster.is_boss):
            if not any(mark[2:] == ("boss", scene.floor_id, name) for mark in bookmarks):
                yield create_bookmark("boss", name)
        previous_hp = self._previous_frame.scene.hp if self._previous_frame else 0
        if 0 < scene.hp <= scene.max_hp // CLOSE_CALL_DIVISOR < previous_hp and not any(
            mark.kind == "close call" and frame_index - mark.frame_index < CLOSE_CALL_SPACING
            for mark in bookmarks
        ):
            yield create_bookmark("close call", f"HP {scene.hp}/{scene.max_hp}")


def get_segment_name(start_index: int) -> str:
    return f"{INDEX_PART} {start_index}"


def _compress_part(data: bytes) -> bytes:
    """Compress `data` as one bz2 block, which is a seventh smaller than zlib's output.

    The block is no larger than necessary, because bz2 allocates eight times its size.
    """
    return bz2.compress(data, min(len(data) // _BZ2_BLOCK_UNIT + 1, _MAX_BZ2_LEVEL))


def _decompress_part(data: bytes) -> bytes:
    try:
        return bz2.decompress(data)
    except OSError as error:
        raise ValueError(error) from None
