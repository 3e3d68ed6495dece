"""Stores a run's visited floors, compressed once saved."""

import zlib
from collections.abc import Iterator, Mapping, MutableMapping


class FloorStore(MutableMapping[str, bytes]):
    """Maps floor ids to serialized floors. Compresses on a snapshot, and decompresses on access."""

    def __init__(self, compressed: Mapping[str, bytes]) -> None:
        self._compressed = dict(compressed)
        self._uncompressed: dict[str, bytes] = {}

    def compress_floors(self) -> dict[str, bytes]:
        """Return every floor compressed. An unchanged floor is the same object on each call."""
        for floor_id, data in self._uncompressed.items():
            self._compressed[floor_id] = zlib.compress(data)
        self._uncompressed.clear()
        return dict(self._compressed)

    def __getitem__(self, floor_id: str) -> bytes:
        return self._uncompressed.get(floor_id) or zlib.decompress(self._compressed[floor_id])

    def __setitem__(self, floor_id: str, data: bytes) -> None:
        self._compressed[floor_id], self._uncompressed[floor_id] = b"", data

    def __delitem__(self, floor_id: str) -> None:
        del self._compressed[floor_id]
        self._uncompressed.pop(floor_id, None)

    def __contains__(self, floor_id: object) -> bool:
        return floor_id in self._compressed

    def __iter__(self) -> Iterator[str]:
        return iter(self._compressed)

    def __len__(self) -> int:
        return len(self._compressed)
