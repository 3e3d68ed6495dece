"""A terminal emulator that decodes sixel and kitty graphics to pixels, and answers queries.

It is written from the protocols' specifications and shares no code with the encoders.
"""

import base64
import re
import unicodedata
import zlib
from typing import NamedTuple

import numpy as np
import pyte
from pyte.graphics import FG_BG_256
from pyte.screens import Char

from game.backends.raster.compositor import Compositor
from game.ui.core.colours import TRANSPARENT
from game.ui.core.icons import FIRST_ICON_CODE_POINT

_SEQUENCE = re.compile(
    r"(\x1bPtmux;(?:[^\x1b]|\x1b\x1b)*+\x1b\\|\x1b[P_][^\x1b]*\x1b\\"
    r"|\x1b\[(?:>q|16t|c|\?1;1;0S|\?(?:2026|1004)[hl]))"
)
_SIXEL_HEADER = re.compile(r'\x1bP0;1q"1;1;(\d+);(\d+)')
_SIXEL_TOKEN = re.compile(r"#(\d+)(?:;2;(\d+);(\d+);(\d+))?|(?:!(\d+))?([?-~])|([$-])")
_SIXEL_MARKER = "\ufffc"  # occupies a cell that shows sixel pixels, until text overwrites it
_PLACEHOLDER = "\U0010eeee"
# The protocol's table: marks of combining class 230 that no precomposed character contains.
_EXCLUDED_MARKS = {*range(0x300, 0x305), *range(0x306, 0x30D), 0x30F, 0x311, 0x313, 0x314, 0x342}
_DIACRITICS = [
    chr(code)
    for code in range(0x300, 0x500)
    if unicodedata.combining(chr(code)) == 230
    and not (code in _EXCLUDED_MARKS or unicodedata.decomposition(chr(code)))
]
SIXEL_TOLERANCE = 1  # sixel colours are percentages


class TerminalProfile(NamedTuple):
    """What a terminal answers. Empty `attributes` means that it answers nothing."""

    name: str = ""
    attributes: str = "62;22"
    has_kitty_graphics: bool = False
    reports_cell_size: bool = True
    colour_count: int = 256
    is_in_tmux: bool = False


PROFILES = {
    "placeholders": TerminalProfile("kitty(0.41.1)", has_kitty_graphics=True),
    "placements": TerminalProfile("kitty(0.26.5)", has_kitty_graphics=True),
    "sixel": TerminalProfile("foot(1.13.1)", "62;4;22"),
    "tmux": TerminalProfile("ghostty 1.1.3", has_kitty_graphics=True, is_in_tmux=True),
}


def decode_sixel(sequence, colour_count=256):
    """Return the [y, x, RGB] pixels of `sequence`, which must set every pixel and no other."""
    header = _SIXEL_HEADER.match(sequence)
    width, height = int(header[1]), int(header[2])
    registers, palette = [[None] * width for _ in range(height)], {}
    x = y = register = 0
    for token in _SIXEL_TOKEN.findall(sequence, header.end(), len(sequence) - 2):
        number, red, green, blue, count, sixel, control = token
        if sixel:
            count, bits = int(count or 1), ord(sixel) - ord("?")
            assert x + count <= width
            for bit in range(6):
                if bits >> bit & 1:
                    registers[y + bit][x : x + count] = [register] * count
            x += count
        elif control:
            x, y = 0, y + 6 * (control == "-")
        else:
            register = int(number)
            if red:
                palette[register] = [round(int(value) * 2.55) for value in (red, green, blue)]
    assert max(palette) < colour_count
    return np.array([palette[index] for index in range(len(palette))], np.uint8)[
        np.array(registers)
    ]


def _decode_placeholder(row, x):
    """Return the row, column and high id byte. Without diacritics, continue the previous cell."""
    if diacritics := row[x].data[1:]:
        return tuple(map(_DIACRITICS.index, diacritics))
    assert row[x - 1].data.startswith(_PLACEHOLDER) and row[x - 1].fg == row[x].fg
    image_row, column, high_byte = _decode_placeholder(row, x - 1)
    return image_row, column + 1, high_byte


def scale_cells(rgb, cell_size):
    """Return the compositor's image `rgb` as cells of `cell_size`: (row, column, y, x, RGB)."""
    width, height = cell_size
    source_rows = ((np.arange(height) + 0.5) * 16 / height).astype(int)
    source_columns = ((np.arange(width) + 0.5) * 8 / width).astype(int)
    cells = rgb.reshape(len(rgb) // 16, 16, -1, 8, 3).swapaxes(1, 2)
    return cells[:, :, source_rows][:, :, :, source_columns]


class GraphicsTerminal:
    def __init__(self, profile, columns=80, rows=24, cell_size=(10, 20)):
        self.profile, self.cell_size = profile, cell_size
        self.screen = pyte.Screen(columns, rows)
        self.images = {}  # kitty image id: pixels
        self.placements = {}  # (image id, placement id): (x, y, pixels)
        self._stream = pyte.Stream(self.screen)
        self._sixel_cells = {}
        self._upload = None  # the keys and payload of an incomplete upload

    def feed_output(self, text):
        """Emulate `text`, which must not end within a sequence; return the replies."""
        replies = ""
        for index, part in enumerate(_SEQUENCE.split(text)):
            if index % 2 == 0:
                self._stream.feed(part)
            elif part.startswith("\x1bPtmux;"):
                assert self.profile.is_in_tmux
                replies += self._apply_sequence(part[7:-2].replace("\x1b\x1b", "\x1b"))
            elif self.profile.is_in_tmux:
                assert part.startswith("\x1b["), "tmux does not forward unwrapped graphics"
                replies += {"\x1b[>q": "\x1bP>|tmux 3.4\x1b\\", "\x1b[c": "\x1b[?1;2;4c"}.get(
                    part, ""
                )
            else:
                replies += self._apply_sequence(part)
        return replies if self.profile.attributes else ""

    def get_image_cells(self):
        """Return the [y, x, RGB] pixels of each (x, y) cell that shows an image."""
        width, cells = self.cell_size[0], {}
        for y, row in self.screen.buffer.items():
            for x, character in row.items():
                if character.data == _SIXEL_MARKER:
                    cells[x, y] = self._sixel_cells[x, y]
                elif character.data.startswith(_PLACEHOLDER):
                    image_row, column, high_byte = _decode_placeholder(row, x)
                    assert image_row == 0
                    image = self.images[high_byte << 24 | FG_BG_256.index(character.fg, 16)]
                    cells[x, y] = image[:, column * width : (column + 1) * width]
        for x, y, pixels in self.placements.values():
            for column, half in enumerate(np.hsplit(pixels, pixels.shape[1] // width), x):
                assert (column, y) not in cells, "placements overlap"
                cells[column, y] = half
        return cells

    def assert_shows_frame(self, frame):
        """Compare every cell with `frame`: its text, or else the compositor's pixels."""
        compositor = Compositor(frame.width, frame.height)
        compositor.draw(frame)
        image_cells = self.get_image_cells()
        expected_cells = scale_cells(compositor.to_rgb(), self.cell_size)
        actual_cells = expected_cells.copy()
        for index, (glyph, cell_style) in enumerate(
            zip(frame.glyphs, frame.cell_styles, strict=True)
        ):
            y, x = divmod(index, frame.width)
            character = self.screen.buffer[y][x]
            if not (cell_style & TRANSPARENT or glyph >= FIRST_ICON_CODE_POINT):
                assert (x, y) not in image_cells, (x, y)
                assert character.data == chr(glyph), (x, y)
            elif (x, y) in image_cells:
                actual_cells[y, x] = image_cells[x, y]
            else:
                assert character.data == " ", (x, y)
                actual_cells[y, x] = list(bytes.fromhex(character.bg))
        errors = np.abs(actual_cells.astype(np.int16) - expected_cells).max(axis=(2, 3, 4))
        tolerance = SIXEL_TOLERANCE if self._sixel_cells else 0
        assert np.argwhere(errors > tolerance).tolist() == []

    def _apply_sequence(self, sequence):
        profile, (width, height) = self.profile, self.cell_size
        if sequence.startswith("\x1bP"):
            self._draw_sixel(decode_sixel(sequence, profile.colour_count))
        elif sequence.startswith("\x1b_G"):
            assert profile.name, "a terminal without a name may print this as text"
            return self._apply_kitty_command(sequence[3:-2]) if profile.has_kitty_graphics else ""
        return {
            "\x1b[>q": f"\x1bP>|{profile.name}\x1b\\" * bool(profile.name),
            "\x1b[16t": f"\x1b[6;{height};{width}t" * profile.reports_cell_size,
            "\x1b[c": f"\x1b[?{profile.attributes}c",
            "\x1b[?1;1;0S": f"\x1b[?1;0;{profile.colour_count}S",
        }.get(sequence, "")

    def _draw_sixel(self, pixels):
        (width, height), cursor = self.cell_size, self.screen.cursor
        assert len(pixels) == height
        assert cursor.y < self.screen.lines - 1, "sixel on the last row scrolls the screen"
        for x, cell in enumerate(np.hsplit(pixels, pixels.shape[1] // width), cursor.x):
            self.screen.buffer[cursor.y][x] = Char(_SIXEL_MARKER)
            self._sixel_cells[x, cursor.y] = cell
        cursor.y += 1

    def _apply_kitty_command(self, body):
        control, _, payload = body.partition(";")
        keys = dict(pair.split("=") for pair in control.split(","))
        assert len(payload) <= 4096
        if keys.get("a") == "q":
            return f"\x1b_Gi={keys['i']};OK\x1b\\"
        assert keys["q"] == "2"
        has_more_chunks = keys.get("m") == "1"
        if self._upload:
            keys, payload = self._upload[0], self._upload[1] + payload
        self._upload = (keys, payload) if has_more_chunks else None
        image_id, cursor = int(keys["i"]), self.screen.cursor
        if keys["a"] in "tT" and not has_more_chunks:
            assert (keys["f"], keys["o"]) == ("24", "z")
            rgb = np.frombuffer(zlib.decompress(base64.b64decode(payload)), np.uint8)
            self.images[image_id] = rgb.reshape(int(keys["v"]), int(keys["s"]), 3)
        elif keys["a"] == "p":
            pixels = self.images[image_id][:, int(keys.get("x", 0)) :]
            pixels = pixels[:, : int(keys["w"])] if "w" in keys else pixels
            assert pixels.shape[1] == int(keys["c"]) * self.cell_size[0]
            self.placements[image_id, keys["p"]] = cursor.x, cursor.y, pixels
        elif keys["a"] == "d" and keys["d"] == "i":
            del self.placements[image_id, keys["p"]]
        elif keys["a"] == "d":
            self.images.pop(image_id, None)
            self.placements = {k: v for k, v in self.placements.items() if k[0] != image_id}
        return ""
