"""Detect the graphics protocol of a terminal from its replies to queries, without doing I/O.

Queries are sent in batches. Terminals answer in order, and all answer the device attributes query,
so its reply ends a batch.
"""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from game.ui.core.colours import TileMode

GraphicsProtocol = Literal["placeholders", "placements", "sixel"]

ATTRIBUTES_QUERY = "\x1b[c"
ATTRIBUTES_REPLY = re.compile(r"\x1b\[\?([\d;]*)c")
_VERSION_QUERY = "\x1b[>q"
_VERSION_REPLY = r"\x1bP>\|(.*?)(?:\x1b\\|\x07)"
_CELL_SIZE_QUERY = "\x1b[16t"
_CELL_SIZE_REPLY = r"\x1b\[6;(\d{1,5});(\d{1,5})t"
_KITTY_QUERY = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
_KITTY_REPLY = "\x1b_Gi=31;OK\x1b\\"
_COLOUR_COUNT_QUERY = "\x1b[?1;1;0S"
_COLOUR_COUNT_REPLY = r"\x1b\[\?1;0;([1-9]\d{0,8})S"

_SIXEL_ATTRIBUTE = "4"
_MAX_COLOUR_COUNT = 256
_DEFAULT_CELL_SIZE = (10, 20)  # of a VT340
_CELL_SIZE_RANGE = range(2, 257)  # pixels; other values are treated as unknown
_FIRST_KITTY_WITH_PLACEHOLDERS = (0, 28)


class GraphicsMode(NamedTuple):
    """The parameters of an image encoder."""

    protocol: GraphicsProtocol
    cell_size: tuple[int, int] = _DEFAULT_CELL_SIZE  # width and height in pixels
    is_in_tmux: bool = False
    colour_count: int = _MAX_COLOUR_COUNT  # the most colours in one sixel image


def wrap_for_tmux(sequence: str) -> str:
    """Return `sequence` wrapped so that tmux passes it to the outer terminal."""
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"


class GraphicsProbe:
    """The detection state machine. The caller writes the queries that its methods return."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.is_in_tmux = False  # from the reply: $TMUX is inherited by unrelated terminals
        self.is_started = False
        self._is_konsole = "KONSOLE_VERSION" in environment  # older versions give no name
        self._stage: Literal["identity", "features", "complete"] = "identity"
        self._name = ""  # in lower case, with the version; of the outer terminal under tmux
        self._has_sixel = self._has_kitty_graphics = False
        self._colour_count = _MAX_COLOUR_COUNT
        self._cell_size: tuple[int, int] | None = None

    @property
    def is_complete(self) -> bool:
        return self._stage == "complete"

    @property
    def loses_covered_images(self) -> bool:
        """Whether a window that covers the terminal erases its images. xterm stores only 16."""
        return self._has_sixel and self._name.startswith("xterm")

    def start_detection(self) -> str:
        """Return the first batch of queries, which no terminal prints as text."""
        self.is_started = True
        return _VERSION_QUERY + _CELL_SIZE_QUERY + ATTRIBUTES_QUERY

    def refresh_cell_size(self) -> str:
        """Return the queries to send after a resize, which may be a change of font size."""
        if self.is_in_tmux:  # the reply would go to the active pane, which may be another one
            self._cell_size = None
        return _CELL_SIZE_QUERY + ATTRIBUTES_QUERY if self._cell_size else ""

    def identify_outer_terminal(self) -> str:
        """Forget the terminal that tmux is attached to, and return the query for its name."""
        self._name, self._cell_size, self._stage = "", None, "features"
        return wrap_for_tmux(_VERSION_QUERY)

    def handle_reply(self, reply: str) -> str:
        """Record `reply`, and return any further queries."""
        if match := re.fullmatch(_VERSION_REPLY, reply):
            if match[1].startswith("tmux"):
                self.is_in_tmux = True
            else:
                self._name = match[1].lower()
                self._stage = "complete" if self.is_in_tmux else self._stage
        elif match := re.fullmatch(_CELL_SIZE_REPLY, reply):
            self._cell_size = _validate_cell_size((int(match[2]), int(match[1])))
        elif match := re.fullmatch(_COLOUR_COUNT_REPLY, reply):
            self._colour_count = min(int(match[1]), _MAX_COLOUR_COUNT)
        elif reply == _KITTY_REPLY:
            self._has_kitty_graphics = True
        elif match := ATTRIBUTES_REPLY.fullmatch(reply):
            return self._finish_batch(match[1].split(";"))
        return ""

    def choose_mode(
        self, tile_mode: TileMode, tty_cell_size: tuple[int, int]
    ) -> GraphicsMode | None:
        """Return the mode for the setting `tile_mode` and the replies so far, or None for glyphs.

        `tty_cell_size` is the kernel's cell size in pixels, or zeros if it is unknown.
        """
        cell_size = self._cell_size or _validate_cell_size(tty_cell_size)
        protocol: GraphicsProtocol | None = None
        if tile_mode == "sixel":
            protocol = "sixel"
        elif tile_mode == "kitty":
            protocol = (
                "placeholders" if self.is_in_tmux or self._has_placeholders() else "placements"
            )
        elif tile_mode == "auto" and self.is_complete:
            protocol = self._choose_protocol(can_use_sixel=self._has_sixel and bool(cell_size))
        if protocol is None:
            return None
        return GraphicsMode(
            protocol, cell_size or _DEFAULT_CELL_SIZE, self.is_in_tmux, self._colour_count
        )

    def _finish_batch(self, attributes: list[str]) -> str:
        if self._stage != "identity":
            self._stage = self._stage if self.is_in_tmux else "complete"
            return ""
        if self.is_in_tmux:
            return self.identify_outer_terminal()
        self._has_sixel = _SIXEL_ATTRIBUTE in attributes[1:]
        # A terminal that gives no name may print these queries, or scroll.
        queries = _KITTY_QUERY * bool(self._name or self._is_konsole)
        queries += _COLOUR_COUNT_QUERY * bool(self._name and self._has_sixel)
        self._stage = "features" if queries else "complete"
        return queries + ATTRIBUTES_QUERY if queries else ""

    def _has_placeholders(self) -> bool:
        """Decide by name: Konsole accepts the commands but shows the placeholders as text."""
        if match := re.match(r"kitty\((\d{1,4})\.(\d{1,4})", self._name):
            return (int(match[1]), int(match[2])) >= _FIRST_KITTY_WITH_PLACEHOLDERS
        return self._name.startswith("ghostty")

    def _choose_protocol(self, can_use_sixel: bool) -> GraphicsProtocol | None:
        if self._has_placeholders():
            return "placeholders"
        if self.is_in_tmux:  # tmux reports sixel even if the outer terminal lacks it
            return None
        # Where both exist, sixel is the older and more complete one, except in Konsole.
        is_konsole = self._name.startswith("konsole") or (self._is_konsole and not self._name)
        if self._has_kitty_graphics and (is_konsole or not can_use_sixel):
            return "placements"
        return "sixel" if can_use_sixel else None


def _validate_cell_size(cell_size: tuple[int, int]) -> tuple[int, int] | None:
    return cell_size if all(length in _CELL_SIZE_RANGE for length in cell_size) else None
