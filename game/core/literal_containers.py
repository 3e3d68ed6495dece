"""Container annotations that let mypy check the left operand of `in`.

The built-in containers declare `__contains__(object)`, so `"flyng" in flags` type-checks even for
a `frozenset[Flag]`. These types accept only their element type. At run time they are aliases of
`tuple`, `frozenset` and `dict`, so they cost nothing and msgspec decodes them as usual.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeVar

T = TypeVar("T")
V = TypeVar("V")

if TYPE_CHECKING:

    class LiteralTuple(Protocol[T]):
        def __contains__(self, element: T, /) -> bool: ...
        def __iter__(self) -> Iterator[T]: ...
        def __len__(self) -> int: ...

    class LiteralSet(LiteralTuple[T], Protocol[T]):
        def __hash__(self) -> int: ...
        def isdisjoint(self, other: Iterable[T], /) -> bool: ...
        def intersection(self, other: Iterable[T], /) -> "LiteralSet[T]": ...
        def difference(self, other: Iterable[T], /) -> "LiteralSet[T]": ...

    class LiteralDict(dict[T, V]):
        def __contains__(self, key: T, /) -> bool: ...  # type: ignore[override]

else:
    LiteralTuple = tuple[T, ...]
    LiteralSet = frozenset
    LiteralDict = dict
