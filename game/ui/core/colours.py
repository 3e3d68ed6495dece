"""Named colours, and cell styles packed into one integer.

A cell style holds both the RGB colours and their explicitly assigned ANSI indexes, so one frame
serves every colour depth and rows can be compared or copied as integer arrays.
"""

from functools import cache
from typing import Literal, NamedTuple

Rgb = tuple[int, int, int]
ColourDepth = Literal["auto", "truecolor", "256", "16", "none"]
TileMode = Literal["auto", "kitty", "sixel", "off"]


class DisplaySettings(NamedTuple):
    """Settings that affect rendering. Every field name after `depth` must match `Settings`."""

    depth: ColourDepth = "auto"
    ascii: bool = False
    colour_blind: bool = False
    animations: bool = True
    mouse: bool = True
    zoom: int = 0  # window scale factor; 0 derives it from the window size
    map_zoom: int = 0  # the same, for the map layer
    terminal_zoom: int = 1  # rows for each tile in a terminal
    minimap: bool = True
    full_screen: bool = False
    rainbow: bool = True  # draw the rainbow bridge in colour
    tiles: TileMode = "auto"  # the graphics protocol of a terminal
    narrate: bool = False  # a screen reader is in use, so pictures are omitted


class Colour(NamedTuple):
    rgb: int  # 0xRRGGBB
    ansi: int  # 0-15; explicit, because the nearest match maps dark greys to blue


COLOURS = {
    "white": Colour(0xF2EFE6, 15),
    "grey": Colour(0xA9A9B2, 7),
    "dark": Colour(0x70727F, 8),
    "red": Colour(0xFF5449, 9),
    "crimson": Colour(0xD02F4F, 1),
    "orange": Colour(0xFF9433, 9),
    "brown": Colour(0xB0773F, 3),
    "tan": Colour(0xDBB98A, 3),
    "yellow": Colour(0xFFF066, 11),
    "gold": Colour(0xF2BF30, 11),
    "lime": Colour(0xA8F04F, 10),
    "green": Colour(0x48B857, 2),
    "teal": Colour(0x2FB0A0, 6),
    "cyan": Colour(0x4FE3F0, 14),
    "ice": Colour(0xBFE3FF, 14),
    "blue": Colour(0x5C9DFF, 12),
    "navy": Colour(0x5566D6, 4),
    "violet": Colour(0xA274F2, 5),
    "magenta": Colour(0xEE55E0, 13),
    "pink": Colour(0xFFA3C2, 13),
    # Backgrounds.
    "black": Colour(0x0A0A0E, 0),
    "panel": Colour(0x171821, 0),
    "dark_slot": Colour(0x1F212D, 0),
    "slot": Colour(0x272A39, 0),
    "selected": Colour(0x33406B, 4),
}

# Greens shift to blue and reds to orange, so that no pair differs only on the red-green axis.
COLOUR_BLIND_COLOURS = COLOURS | {
    "red": Colour(0xFF6A1F, 9),
    "crimson": Colour(0xC4501A, 1),
    "orange": Colour(0xFFAE42, 11),
    "lime": Colour(0x9FF5DC, 14),
    "green": Colour(0x35B8D9, 6),
    "teal": Colour(0x5B9AA0, 6),
}

# Bits 0-23: foreground RGB; 24-47: background RGB; 48-51 and 52-55: their ANSI indexes.
BACKGROUND_SHIFT, ANSI_SHIFT, ANSI_BACKGROUND_SHIFT = 24, 48, 52
FOREGROUND_MASK = 0xFFFFFF | 0xF << ANSI_SHIFT
BACKGROUND_MASK = 0xFFFFFF << BACKGROUND_SHIFT | 0xF << ANSI_BACKGROUND_SHIFT
BOLD = 1 << 56
FAINT = 1 << 57  # monochrome only: replaces a dim colour
REVERSE_VIDEO = 1 << 58  # monochrome only: replaces a background colour
TRANSPARENT = 1 << 59  # tile mode: the tile layer is shown instead of the cell
UNDERLINED = 1 << 60


def get_named_colour(name: str, colour_blind: bool = False) -> Colour:
    return (COLOUR_BLIND_COLOURS if colour_blind else COLOURS)[name]


def pack_cell_style(foreground: Colour, background: Colour, flags: int = 0) -> int:
    """Return `foreground`, `background` and `flags` packed into one integer."""
    return (
        foreground.rgb
        | background.rgb << BACKGROUND_SHIFT
        | foreground.ansi << ANSI_SHIFT
        | background.ansi << ANSI_BACKGROUND_SHIFT
        | flags
    )


def unpack_cell_style(cell_style: int) -> tuple[Colour, Colour]:
    """Return the `(foreground, background)` colours of `cell_style`."""
    return (
        Colour(cell_style & 0xFFFFFF, cell_style >> ANSI_SHIFT & 0xF),
        Colour(
            cell_style >> BACKGROUND_SHIFT & 0xFFFFFF, cell_style >> ANSI_BACKGROUND_SHIFT & 0xF
        ),
    )


@cache
def get_cell_style(
    colour: str, background: str, bold: bool = False, colour_blind: bool = False
) -> int:
    """Return the packed cell style for the colour names `colour` and `background`."""
    flags = BOLD * bold | FAINT * (colour == "dark")
    flags |= REVERSE_VIDEO * (background not in ("black", "panel", "dark_slot", "slot"))
    return pack_cell_style(
        get_named_colour(colour, colour_blind), get_named_colour(background, colour_blind), flags
    )


def split_rgb(rgb: int) -> Rgb:
    """Return the `(red, green, blue)` channels of `rgb`.

    >>> split_rgb(0xFF8000)
    (255, 128, 0)
    """
    return rgb >> 16 & 0xFF, rgb >> 8 & 0xFF, rgb & 0xFF


def mix_colours(start: int, end: int, fraction: float) -> int:
    """Interpolate linearly from the RGB value `start` to `end` by `fraction` (0 to 1).

    >>> hex(mix_colours(0x000000, 0xFF8040, 0.5))
    '0x804020'
    """
    mixed = 0
    for shift in (16, 8, 0):
        channel = start >> shift & 0xFF
        mixed |= round(channel + ((end >> shift & 0xFF) - channel) * fraction) << shift
    return mixed


def scale_brightness(rgb: int, peak: int) -> int:
    """Scale `rgb` so that its largest channel equals `peak`; keeps thin glyphs legible on black.

    >>> hex(scale_brightness(0x306020, 208))
    '0x68d045'
    """
    red, green, blue = (value * peak // max(*split_rgb(rgb), 1) for value in split_rgb(rgb))
    return red << 16 | green << 8 | blue
