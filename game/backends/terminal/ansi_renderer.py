"""Convert frame differences to a minimal string of ANSI escape sequences."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache, partial

from game.ui.core.colours import (
    BOLD,
    FAINT,
    REVERSE_VIDEO,
    UNDERLINED,
    Colour,
    ColourDepth,
    pack_cell_style,
    split_rgb,
    unpack_cell_style,
)
from game.ui.core.frame import WIDE_CONTINUATION, Frame

SgrCodes = tuple[str, str, str, str]  # background, underline, weight and foreground
_RESET_SGR_CODES = ("", "24", "", "")

# ssh and sudo forward TERM but not COLORTERM.
_TRUECOLOR_TERMS = ("xterm-kitty", "xterm-ghostty", "alacritty", "foot", "wezterm")
_COLOUR_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
_ANSI_16_RGB = (
    *(0x000000, 0xCD3131, 0x0DBC79, 0xB58900, 0x2452C8, 0xBC3FBC, 0x11A8CD, 0xC5C5C5),
    *(0x666666, 0xF14C4C, 0x23D18B, 0xF5F543, 0x3B8EEA, 0xD670D6, 0x29D8EB, 0xFFFFFF),
)
_SPACE = ord(" ")
_MIN_ABSOLUTE_MOVE_LENGTH = len("\x1b[1;1H")
_ASCII_FALLBACKS = {
    character: plain
    for plain, characters in {
        "-": "─═╌–—",
        "|": "│║",
        "+": "┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬╭╮╰╯†",
        "#": "█▓▒▀▄■━",
        ".": "·∙░…",
        "*": "•☼♦",
        "<": "←◄",
        ">": "→►",
        "^": "↑▲",
        "v": "↓▼",
        "x": "×",
        "/": "¬",
        "'": "‘’",
        '"': "“”",
    }.items()
    for character in characters
}


def detect_colour_depth(environment: Mapping[str, str]) -> ColourDepth:
    """Return the colour depth that the variables in `environment` indicate.

    >>> detect_colour_depth({"TERM": "tmux-256color"}), detect_colour_depth({"TERM": "linux"})
    ('256', '16')
    """
    term = environment.get("TERM", "")
    if environment.get("NO_COLOR") or re.match(r"vt\d|dumb", term):
        return "none"
    # Only Windows consoles leave TERM unset, and they all take true colour.
    if environment.get("COLORTERM") in ("truecolor", "24bit") or not term or "direct" in term:
        return "truecolor"
    if term.startswith(_TRUECOLOR_TERMS):
        return "truecolor"
    return "256" if "256" in term else "16"


def get_xterm_rgb(palette_index: int) -> int:
    """Return the RGB value of xterm palette entry `palette_index` (16 to 255)."""
    if palette_index >= 232:
        return (8 + 10 * (palette_index - 232)) * 0x010101
    palette_index -= 16
    return (
        _COLOUR_CUBE_LEVELS[palette_index // 36] << 16
        | _COLOUR_CUBE_LEVELS[palette_index // 6 % 6] << 8
        | _COLOUR_CUBE_LEVELS[palette_index % 6]
    )


@cache
def find_nearest_xterm_index(rgb: int) -> int:
    """Return the xterm palette index (16 to 255) closest to `rgb`.

    >>> (
    ...     find_nearest_xterm_index(0xFF0000),
    ...     find_nearest_xterm_index(0x0A0A0E),
    ...     find_nearest_xterm_index(0x10304F),
    ... )
    (196, 232, 23)
    """
    channel_values = split_rgb(rgb)
    # The cube has no dark tones.
    if max(channel_values) - min(channel_values) < (46 if max(channel_values) < 75 else 28):
        return 232 + max(0, min(23, round((sum(channel_values) / 3 - 8) / 10)))
    red, green, blue = (
        min(range(6), key=lambda i: abs(_COLOUR_CUBE_LEVELS[i] - value)) for value in channel_values
    )
    palette_index = 16 + 36 * red + 6 * green + blue
    return palette_index if palette_index > 16 else 234


def quantize_cell_style(cell_style: int, depth: ColourDepth) -> int:
    """Return `cell_style` with the RGB colours that a typical terminal of `depth` displays."""
    colours = unpack_cell_style(cell_style)
    if depth == "none":
        foreground_rgb = (
            0xFFFFFF if cell_style & BOLD else 0x707070 if cell_style & FAINT else 0xC0C0C0
        )
        rgb_values = [0, foreground_rgb] if cell_style & REVERSE_VIDEO else [foreground_rgb, 0]
    elif depth == "16":
        rgb_values = [_ANSI_16_RGB[colour.ansi] for colour in _ensure_contrast(*colours)]
    else:
        rgb_values = [
            get_xterm_rgb(find_nearest_xterm_index(c.rgb)) if depth == "256" else c.rgb
            for c in colours
        ]
    return pack_cell_style(Colour(rgb_values[0], 0), Colour(rgb_values[1], 0))


def _ensure_contrast(foreground: Colour, background: Colour) -> tuple[Colour, Colour]:
    """Toggle the brightness of `foreground` if it has the same ANSI index as `background`."""
    if foreground.ansi == background.ansi:
        foreground = foreground._replace(ansi=foreground.ansi ^ 8)
    return foreground, background


def _format_colour_code(colour: Colour, depth: ColourDepth, base: int) -> str:
    """Return the SGR parameters for `colour`; `base` is 30 for foreground and 40 for background."""
    if depth == "truecolor":
        return "{};2;{};{};{}".format(base + 8, *split_rgb(colour.rgb))
    if depth == "256":
        return f"{base + 8};5;{find_nearest_xterm_index(colour.rgb)}"
    return str(base + colour.ansi % 8 + 60 * (colour.ansi > 7))


def _compute_sgr_codes(cell_style: int, depth: ColourDepth) -> SgrCodes:
    """Return the SGR codes of `cell_style`; styles that look identical at `depth` give
    equal codes.
    """
    underline = "4" if cell_style & UNDERLINED else "24"
    if depth == "none":
        weight = "22;1" if cell_style & BOLD else "22;2" if cell_style & FAINT else "22"
        return "7" if cell_style & REVERSE_VIDEO else "27", underline, weight, ""
    foreground, background = _ensure_contrast(*unpack_cell_style(cell_style))
    # With 16 colours, bold changes the colour.
    weight = "1" if cell_style & BOLD and depth != "16" else "22"
    return (
        _format_colour_code(background, depth, 40),
        underline,
        weight,
        _format_colour_code(foreground, depth, 30),
    )


@cache
def _to_ascii(glyph: int) -> str:
    character = chr(glyph)
    fallback = _ASCII_FALLBACKS.get(character) or unicodedata.normalize("NFKD", character)[0]
    return fallback if fallback.isascii() and fallback.isprintable() else "?"


def _format_axis_move(finals: str, characters: tuple[str, str], delta: int) -> str:
    """Return the shortest move by `delta` cells along one axis.

    `finals` holds the CSI final bytes and `characters` any one-cell control characters, each for
    the negative and the positive direction.
    """
    count, character = abs(delta), characters[delta > 0]
    if count == 0 or (character and count < 4):
        return character * count
    return f"\x1b[{count if count > 1 else ''}{finals[delta > 0]}"


# In raw mode a line feed keeps the column.
_format_vertical_move = cache(partial(_format_axis_move, "AB", ("", "\n")))
_format_horizontal_move = cache(partial(_format_axis_move, "DC", ("\b", "")))


def _format_cursor_move(cursor_index: int, index: int, width: int) -> str:
    """Return the shorter of a relative and an absolute move. `cursor_index` is -1 if unknown."""
    row, column = divmod(index, width)
    relative = ""
    if cursor_index >= 0:
        relative = _format_vertical_move(row - cursor_index // width)
        relative += _format_horizontal_move(column - cursor_index % width)
        if len(relative) < _MIN_ABSOLUTE_MOVE_LENGTH:
            return relative
    absolute = f"\x1b[{row + 1};{column + 1}H"
    return relative if 0 < len(relative) < len(absolute) else absolute


@lru_cache(maxsize=4096)
def _format_sgr_change(old: SgrCodes, new: SgrCodes) -> str:
    changed = [code for code, old_code in zip(new, old, strict=True) if code != old_code]
    return f"\x1b[{';'.join(changed)}m" if changed else ""


def _find_changed_indexes(previous_frame: Frame, frame: Frame) -> list[int]:
    import numpy as np  # deferred, to keep numpy out of the start-up time

    differs = np.not_equal(frame.glyphs, previous_frame.glyphs) | np.not_equal(
        frame.cell_styles, previous_frame.cell_styles
    )
    indexes: list[int] = differs.nonzero()[0].tolist()
    return indexes


def _sort_groups(groups: Iterable[SgrCodes], current: SgrCodes, final: SgrCodes) -> list[SgrCodes]:
    """Sort `groups` for the fewest bytes, given the `current` codes and those under the cursor.

    Groups that share a colour are adjacent. Within a background, the `current` foreground is first
    and the `final` one is last, which shortens the move to the cursor's cell.
    """
    return sorted(
        groups,
        key=lambda codes: (
            codes[0] != current[0],
            codes[0],
            codes[3] != current[3],
            codes[3] == final[3],
            codes[3],
            codes[2] != current[2],
        ),
    )


class AnsiRenderer:
    """Tracks the terminal's contents and emits only the differences."""

    def __init__(self, depth: ColourDepth, ascii_only: bool) -> None:
        self._get_sgr_codes, self._ascii_only = (
            cache(partial(_compute_sgr_codes, depth=depth)),
            ascii_only,
        )
        self._previous_frame: Frame | None = None
        self._current_sgr = _RESET_SGR_CODES
        self._cursor_index = -1  # index into the frame; -1 if unknown
        self._cursor_visible = False

    def render_frame(self, frame: Frame) -> str:
        """Return the output that updates the terminal from the previous frame to `frame`."""
        output: list[str] = []
        previous_frame = self._previous_frame
        if previous_frame is None or (previous_frame.width, previous_frame.height) != (
            frame.width,
            frame.height,
        ):
            previous_frame, dirty_indexes = (
                self._clear_screen(frame, output),
                list(range(len(frame.glyphs))),
            )
        else:
            dirty_indexes = _find_changed_indexes(previous_frame, frame)
        self._previous_frame = frame
        changes = self._group_changed_cells(previous_frame, frame, dirty_indexes)
        final_index, final_sgr = -1, self._current_sgr
        if frame.cursor and frame.area.contains_point(*frame.cursor):
            final_index = frame.cursor[1] * frame.width + frame.cursor[0]
            final_sgr = self._get_sgr_codes(frame.cell_styles[final_index])
        for codes in _sort_groups(changes, self._current_sgr, final_sgr):
            self._set_sgr(codes, output)
            self._write_cells(frame, changes[codes], output)
        if final_index >= 0:
            output.append(_format_cursor_move(self._cursor_index, final_index, frame.width))
            self._cursor_index = final_index
        if frame.cursor_visible != self._cursor_visible:
            self._cursor_visible = frame.cursor_visible
            output.append("\x1b[?25h" if frame.cursor_visible else "\x1b[?25l")
        return "".join(output)

    def _clear_screen(self, frame: Frame, output: list[str]) -> Frame:
        blank_frame = Frame(frame.width, frame.height)
        output.append("\x1b[0m\x1b[?25l")
        self._current_sgr, self._cursor_index, self._cursor_visible = _RESET_SGR_CODES, -1, False
        self._set_sgr(self._get_sgr_codes(blank_frame.cell_styles[0]), output)
        # Spaces, because not every terminal erases with the current background.
        output += (f"\x1b[{row + 1}H{' ' * frame.width}" for row in range(frame.height))
        return blank_frame

    def _group_changed_cells(
        self, previous_frame: Frame, frame: Frame, dirty_indexes: list[int]
    ) -> dict[SgrCodes, list[int]]:
        """Return the indexes of visibly changed cells, grouped by SGR codes.

        An SGR change costs more bytes than a cursor move, so each group is written together.
        """
        changes, get_sgr_codes = defaultdict(list), self._get_sgr_codes
        glyphs, cell_styles, old_glyphs, old_cell_styles = (
            frame.glyphs,
            frame.cell_styles,
            previous_frame.glyphs,
            previous_frame.cell_styles,
        )
        for index in dirty_indexes:
            codes, glyph = get_sgr_codes(cell_styles[index]), glyphs[index]
            if glyph == old_glyphs[index]:
                old_codes = get_sgr_codes(old_cell_styles[index])
                if codes == old_codes or (glyph == _SPACE and codes[:2] == old_codes[:2]):
                    continue
            changes[codes].append(index)
        return changes

    def _set_sgr(self, codes: SgrCodes, output: list[str]) -> None:
        output.append(_format_sgr_change(self._current_sgr, codes))
        self._current_sgr = codes

    def _write_cells(self, frame: Frame, indexes: list[int], output: list[str]) -> None:
        glyphs, width, cursor_index = frame.glyphs, frame.width, self._cursor_index
        encode_glyph = _to_ascii if self._ascii_only else chr
        for index in indexes:
            glyph = glyphs[index]
            if glyph == WIDE_CONTINUATION and not self._ascii_only:
                continue
            if index == cursor_index + 1 and index % width and self._is_blank(frame, cursor_index):
                output.append(" ")  # shorter than a cursor move
            elif index != cursor_index:
                output.append(_format_cursor_move(cursor_index, index, width))
            output.append(encode_glyph(glyph))
            # Terminals disagree about the cursor after the last column, and about wide glyphs.
            cursor_index = (
                index + 1 if (index + 1) % width and glyphs[index + 1] != WIDE_CONTINUATION else -1
            )
        self._cursor_index = cursor_index

    def _is_blank(self, frame: Frame, index: int) -> bool:
        """Return whether a space written with the current SGR codes renders cell `index`
        correctly.
        """
        background_codes = self._get_sgr_codes(frame.cell_styles[index])[:2]
        return frame.glyphs[index] == _SPACE and background_codes == self._current_sgr[:2]
