"""Maps TOML key paths to line numbers, which neither tomllib nor tomlkit reports."""

import re
from collections import Counter
from collections.abc import Iterator

import msgspec

KeyPath = tuple[str | int, ...]

_TOKEN_PATTERN = r"""(?xs)
    \#[^\n]*                                       # comment
    | \"\"\"(?:\\.|[^\\])*?\"{3,5} | '''.*?'{3,5}      # multi-line string
    | "(?:\\.|[^"\\])*" | '[^']*'                      # string
    | [^\s\#"'\[\]{}=,.]+                              # bare key, or part of a scalar
    | [\[\]{}=,\n]"""


def index_key_lines(text: str) -> dict[KeyPath, int]:
    r"""Return the first line number of each key path in the valid TOML document `text`.

    >>> lines = index_key_lines("[[a.b]]\n[[a.b]]\nc = [\n  1.5,\n  { d = 2 },\n]")
    >>> lines["a", "b", 1], lines["a", "b", 1, "c", 1, "d"]
    (2, 5)
    """
    return _KeyIndexer(text).index_document()


class _KeyIndexer:
    def __init__(self, text: str) -> None:
        self._lines: dict[KeyPath, int] = {}
        self._array_lengths: Counter[KeyPath] = Counter()  # of each array of tables so far
        self._line_number = 1
        self._tokens = self._iter_tokens(text)
        self._token = next(self._tokens, "")

    def _iter_tokens(self, text: str) -> Iterator[str]:
        for match in re.finditer(_TOKEN_PATTERN, text):
            if not match[0].startswith("#"):
                yield match[0]
                self._line_number += match[0].count("\n")

    def _advance_token(self) -> str:
        token, self._token = self._token, next(self._tokens, "")
        return token

    def _skip_tokens(self, *tokens: str) -> None:
        while self._token in tokens:
            self._advance_token()

    def index_document(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        while self._token:
            if self._token == "[":
                table = self._read_header()
            elif self._token != "\n":
                self._read_pair(table)
            self._skip_tokens("\n")
        return self._lines

    def _read_header(self) -> KeyPath:
        self._advance_token()
        is_array = self._token == "["
        self._skip_tokens("[")
        path = self._read_key(())
        if is_array:
            self._array_lengths[path] += 1
            path = (*path, self._array_lengths[path] - 1)
        self._lines[path] = self._line_number
        self._skip_tokens("]")
        return path

    def _read_key(self, path: KeyPath) -> KeyPath:
        while self._token not in ("=", "]", ""):
            if self._array_lengths[path]:
                path = (*path, self._array_lengths[path] - 1)
            name = self._advance_token()
            path = (
                *path,
                msgspec.toml.decode(f"key = {name}")["key"] if name[0] in "\"'" else name,
            )
            self._lines.setdefault(path, self._line_number)
        return path

    def _read_pair(self, table: KeyPath) -> None:
        path = self._read_key(table)
        self._advance_token()
        self._read_value(path)

    def _read_value(self, path: KeyPath) -> None:
        self._lines.setdefault(path, self._line_number)
        if self._token not in ("[", "{"):
            while self._token not in (",", "]", "}", "\n", ""):
                self._advance_token()
            return
        is_array, index = self._advance_token() == "[", 0
        self._skip_tokens("\n")
        while self._token not in ("]", "}", ""):
            if is_array:
                self._read_value((*path, index))
            else:
                self._read_pair(path)
            index += 1
            self._skip_tokens(",", "\n")
        self._advance_token()
