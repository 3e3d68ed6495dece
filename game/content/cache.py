"""Caches what is parsed from the assets, because parsing would dominate start-up time.

The files are pickles in the package's `__pycache__`, and are trusted like the bytecode beside them.
"""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

from msgspec import Struct, structs

from game.core.files import write_file_atomically

CACHE_DIRECTORY = Path(__file__).with_name("__pycache__")
CHECKSUM_SIZE = 4

T = TypeVar("T")


def load_cached(name: str, source_paths: list[str], parse: Callable[[], T]) -> T:
    """Return the result of `parse`, cached until a file in `source_paths` changes."""
    cache_path, paths = CACHE_DIRECTORY / f"{name}.pickle", [*source_paths, __file__]
    file_stats = zip(paths, map(os.stat, paths), strict=True)
    cache_key = ascii([(path, stat.st_mtime_ns, stat.st_size) for path, stat in file_stats])
    with suppress(OSError):
        stored = memoryview(cache_path.read_bytes())
        checksum, data = stored[:CHECKSUM_SIZE], stored[CHECKSUM_SIZE:]
        if checksum == _compute_checksum(cache_key, data):  # neither stale nor damaged
            return cast(T, pickle.loads(data))
    result, buffer = parse(), BytesIO()
    _StructPickler(buffer).dump(result)
    pickled = buffer.getvalue()
    with suppress(OSError):  # an installation may be read-only
        write_file_atomically(cache_path, _compute_checksum(cache_key, pickled) + pickled)
    return result


def _compute_checksum(cache_key: str, data: bytes | memoryview) -> bytes:
    return crc32(data, crc32(cache_key.encode())).to_bytes(CHECKSUM_SIZE)


class _FieldName(str):
    """Is loaded as an interned string, which a call matches to a keyword without comparing text."""


class _StructPickler(pickle.Pickler):
    """Omits the fields of a `Struct` that have their default value, as most of the content's do."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, _FieldName):
            return sys.intern, (str(value),)
        if not isinstance(value, Struct):
            return NotImplemented
        defaults = _get_defaults(type(value))
        values = zip(defaults, structs.astuple(value), strict=True)
        fields = {name: field for name, field in values if field is not defaults[name]}
        return _create_struct, (type(value), fields)


@cache
def _get_defaults(struct_type: type[Struct]) -> dict[str, object]:
    return {_FieldName(field.name): field.default for field in structs.fields(struct_type)}


def _create_struct(struct_type: type[Struct], fields: dict[str, object]) -> Struct:
    return struct_type(**fields)
