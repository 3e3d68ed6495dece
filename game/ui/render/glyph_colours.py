"""Text-mode colours of terrain, objects and creatures."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from game.art.palettes import Palette
from game.content.registry import cache_per_content
from game.descriptions.appearance import Renderable
from game.ui.core.colours import (
    BACKGROUND_MASK,
    BOLD,
    FAINT,
    REVERSE_VIDEO,
    UNDERLINED,
    Colour,
    ColourDepth,
    DisplaySettings,
    get_named_colour,
    mix_colours,
    pack_cell_style,
    scale_brightness,
    split_rgb,
    unpack_cell_style,
)
from game.ui.render.glyph_autotile import (
    FORM_CHASM_EDGE,
    FORM_COUNT,
    FORM_DEEP,
    FORM_SEARCHED,
    WALL_GLYPHS,
)
from game.ui.render.terrain_styles import (
    TINT_COLOURS,
    TerrainStyle,
    get_palette,
    get_terrain_styles,
)

# Only three light bands: every band change adds terminal output on each step.
BAND_REMEMBERED, BAND_VISIBLE, BAND_TORCHLIT = range(3)

_BLACK = get_named_colour("black")
_MEMORY_BLUE, _MEMORY_GREY, _TORCH_RGB = 0x1C2234, 0x585858, 0xFFB060
_MAX_FAINT_CHANNEL = 0x3A
_ANSI_COLOUR_BY_MATERIAL = {"floor": "grey", "water": "blue", "grass": "green", "accent": "brown"}
# For indexes unreadable on a coloured background.
_HIGH_CONTRAST_ANSI = {
    1: 9,
    4: 14,
    5: 13,
    8: 7,
    12: 14,
}
_BACKGROUND_BY_STATUS_ICON = {"asleep": "navy", "ally": "green", "peaceful": "teal"}


@cache_per_content
def build_terrain_tables(
    palette_name: str, display_settings: DisplaySettings
) -> tuple[NDArray[np.uint32], NDArray[np.uint64]]:
    """Return glyphs indexed [form_index] and cell styles indexed [band, form_index]."""
    palette, ascii_only, colour_blind = (
        get_palette(palette_name),
        display_settings.ascii,
        display_settings.colour_blind,
    )
    glyphs = np.zeros((len(get_terrain_styles()), FORM_COUNT), np.uint32)
    cell_styles = np.zeros((*glyphs.shape, 3), np.uint64)
    for code, style in enumerate(get_terrain_styles()):

        def compute_styles(
            colour: str, background: str, intensity: float, style: TerrainStyle = style
        ) -> list[int]:
            # Otherwise quantized to grey.
            if display_settings.depth == "256" and style.surface == "water":
                intensity = 0.75
            colour_pair = (
                _resolve_colour(colour, palette, colour_blind),
                _resolve_colour(background, palette, colour_blind),
            )
            return _compute_band_styles(style, *colour_pair, intensity, display_settings.depth)

        glyphs[code] = ord(style.ascii if ascii_only else style.glyph)
        cell_styles[code] = compute_styles(style.colour, style.ground, style.depth)
        if style.shape == "wall":
            if style.is_masonry(palette) and not ascii_only:
                glyphs[code] = list(map(ord, WALL_GLYPHS))
            elif glyphs[code, 0] == ord("▒"):
                glyphs[code, FORM_SEARCHED:] = ord("▓")
                if display_settings.depth in ("16", "none"):  # no dark tone to flatten it with
                    glyphs[code, :FORM_SEARCHED] = ord(style.ascii)
                else:
                    rock_colour = _resolve_colour(style.colour, palette, colour_blind)
                    cell_styles[code, :FORM_SEARCHED] = _compute_rock_styles(rock_colour, 0)
                    cell_styles[code, FORM_SEARCHED:] = _compute_rock_styles(rock_colour, 0.25)
            if ascii_only:
                cell_styles[code, FORM_SEARCHED:] = compute_styles(
                    "dark", style.ground, style.depth
                )
        elif style.tinted:
            tints = TINT_COLOURS if display_settings.rainbow else TINT_COLOURS[:1]
            cell_styles[code, : len(TINT_COLOURS)] = [
                compute_styles(name, name, 0.4) for name in tints
            ]
        elif style.shape == "pool" and style.shore:
            cell_styles[code, FORM_DEEP] = compute_styles(
                style.colour, style.ground, style.depth * 0.7
            )
        elif style.shape == "drop":
            cell_styles[code, FORM_CHASM_EDGE] = compute_styles(
                style.colour, "navy", style.depth * 1.5
            )
    return glyphs.ravel(), cell_styles.reshape(-1, 3).T.copy()


def _resolve_colour(name: str, palette: Palette, colour_blind: bool) -> Colour:
    if name not in palette.colours:
        return get_named_colour(name, colour_blind)
    ansi_colour = get_named_colour(
        _ANSI_COLOUR_BY_MATERIAL.get(name, palette.basic_wall), colour_blind
    )
    # Dim the most common terrain so that creatures stand out.
    peak_brightness = 150 if name == "floor" or (name, palette.walls) == ("wall", "rock") else 208
    return Colour(scale_brightness(palette.colours[name], peak_brightness), ansi_colour.ansi)


def _compute_rock_styles(colour: Colour, contrast: float) -> list[int]:
    """Return one cell style per light band for rock, which is drawn as a solid block.

    `contrast` (0 to 1) makes the glyph's pattern visible. Without it, doors and items stand out.
    """
    visible_rgb = mix_colours(_BLACK.rgb, colour.rgb, 0.62)
    remembered_rgb = mix_colours(_MEMORY_BLUE, colour.rgb, 0.16)
    return [
        pack_cell_style(
            colour._replace(rgb=mix_colours(rgb, colour.rgb, contrast * gain)), Colour(rgb, 0)
        )
        for rgb, gain in ((remembered_rgb, 1.5), (visible_rgb, 4), (visible_rgb, 4))
    ]


def _compute_band_styles(
    style: TerrainStyle,
    colour: Colour,
    background: Colour,
    intensity: float,
    colour_depth: ColourDepth,
) -> list[int]:
    """Return one cell style per light band.

    Torchlight changes only the background, which reduces terminal output.
    """
    visible_rgb = mix_colours(_BLACK.rgb, background.rgb, intensity * 0.6)
    torchlit_rgb = mix_colours(
        mix_colours(_BLACK.rgb, background.rgb, intensity * 0.7), _TORCH_RGB, 0.07
    )
    if style.shore or style.shape not in ("flat", "pool"):
        torchlit_rgb = visible_rgb
    keeps_hue = style.shore or style.tinted or style.shape in ("drop", "door")  # with 16 colours
    faded = Colour(
        mix_colours(
            colour.rgb, _MEMORY_BLUE, 0.2 if style.shape == "door" else 0.45 if keeps_hue else 0.55
        ),
        colour.ansi % 8 if keeps_hue else 8,
    )
    if colour_depth == "256" and not keeps_hue:  # one grey needs fewer escape sequences
        faded = faded._replace(rgb=_MEMORY_GREY)
    remembered_rgb = mix_colours(_BLACK.rgb, visible_rgb, 0.45 if style.shore else 0)
    if colour_depth == "256" and style.shape != "drop":  # the background marks the edge of a drop
        visible_rgb, remembered_rgb = map(_drop_faint_background, (visible_rgb, remembered_rgb))
    remembered_background = Colour(remembered_rgb, 0)
    bold = BOLD * style.bold
    return [
        pack_cell_style(colour, remembered_background, bold)
        if style.landmark
        else pack_cell_style(faded, remembered_background, FAINT),
        pack_cell_style(colour, Colour(visible_rgb, 0), bold),
        pack_cell_style(colour, Colour(torchlit_rgb, 0), bold),
    ]


def _drop_faint_background(rgb: int) -> int:
    """Return black if the 256-colour palette would show `rgb` as a nearly black grey.

    Such a background is barely visible, and switching to it is a tenth of the output of a move.
    """
    return _BLACK.rgb if max(split_rgb(rgb)) <= _MAX_FAINT_CHANNEL else rgb


@cache
def get_foreground_style(name: str, colour_blind: bool, fade: float = 0) -> int:
    colour = get_named_colour(name, colour_blind)
    return pack_cell_style(
        colour._replace(rgb=mix_colours(colour.rgb, _MEMORY_BLUE, fade)), Colour(0, 0)
    )


@cache
def get_background_style(name: str, opacity: float, colour_blind: bool, marked: bool) -> int:
    """Return a background of colour `name` at `opacity`.

    With 16 colours or none, it is visible only if `marked` is true.
    """
    colour = get_named_colour(name, colour_blind)
    background = Colour(
        mix_colours(_BLACK.rgb, colour.rgb, opacity), colour.ansi % 8 if marked else 0
    )
    return pack_cell_style(Colour(0, 0), background, REVERSE_VIDEO * marked)


@lru_cache(maxsize=1024)
def get_creature_style(renderable: Renderable, base_style: int, colour_blind: bool) -> int:
    """Return the cell style of `renderable` drawn over `base_style`."""
    background = base_style & BACKGROUND_MASK
    # Keeps a red monster visible on lava.
    if max(split_rgb(unpack_cell_style(background)[1].rgb)) > 0x50:
        background = get_background_style("black", 1, colour_blind, False)
    if renderable.status_icon in _BACKGROUND_BY_STATUS_ICON:
        background = get_background_style(
            _BACKGROUND_BY_STATUS_ICON[renderable.status_icon], 0.36, colour_blind, True
        )
    elif renderable.hp_fraction < 1 / 3:
        # Reverse video means harmless.
        background = get_background_style("red", 0.36, colour_blind, True) & ~REVERSE_VIDEO
    flags = BOLD | UNDERLINED * (renderable.status_icon in ("ally", "peaceful"))
    colour = unpack_cell_style(
        get_foreground_style(renderable.colour, colour_blind, 0.35 * renderable.dimmed)
    )[0]
    if unpack_cell_style(background)[1].ansi:
        colour = colour._replace(ansi=_HIGH_CONTRAST_ANSI.get(colour.ansi, colour.ansi))
    return background | pack_cell_style(colour, Colour(0, 0), flags)
