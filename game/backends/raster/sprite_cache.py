"""Render and cache the sprites of a frame's tile layers in the colours of a palette."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from game.art.image_ops import OUTLINE_COLOUR, TILE_SIZE, Mask, Pixels, add_outline, apply_tint
from game.art.palettes import MATERIALS
from game.art.sprite_sheet import load_sheet
from game.backends.raster.labels import LABEL_FAMILIES, render_label
from game.content.registry import clear_on_content_change
from game.core.masks import dilate_mask
from game.ui.core.colours import get_named_colour, mix_colours, split_rgb
from game.ui.core.tile_layers import (
    HEALTH_BAR_WIDTH,
    CellSprite,
    HealthBar,
    ShiftedStack,
    SpriteInstance,
    TerrainLayer,
    TerrainStack,
)
from game.ui.render.terrain_styles import get_palette

# [y, x, RGBA], with colours already multiplied by an alpha of 0 to 1.
PremultipliedPixels = NDArray[np.float32]

_SHADOW = 0x0A0618


@clear_on_content_change
@lru_cache(maxsize=4096)
def render_terrain_tile(palette: str, stack: TerrainStack) -> Pixels:
    """Return the unlit RGBA pixels of the terrain `stack` in `palette`."""
    layer = np.full(
        (TILE_SIZE, TILE_SIZE, 4), (*split_rgb(get_named_colour("black").rgb), 1), np.float32
    )
    for piece in stack:
        layer = _composite_over(_render_terrain_piece(palette, piece), layer)
    return layer.astype(np.uint8)


@clear_on_content_change
@lru_cache(maxsize=2048)
def render_overlay(sprite_instances: tuple[CellSprite, ...]) -> PremultipliedPixels:
    """Return the composite of `sprite_instances`, ordered bottom to top, for one map cell."""
    *below, top = sprite_instances
    if isinstance(top, ShiftedStack):
        layer = _render_shifted_stack(top)
    else:
        layer = _to_premultiplied(
            _render_bar(top) if isinstance(top, HealthBar) else _render_sprite(top)
        )
    return _composite_over(layer, render_overlay(tuple(below))) if below else layer


def get_glyph_mask(character: str) -> Mask:
    glyphs = load_sheet().glyphs
    return glyphs.get(character, glyphs["\ufffd"])


@clear_on_content_change
@lru_cache(maxsize=2048)
def _render_terrain_piece(palette: str, piece: TerrainLayer) -> PremultipliedPixels:
    names = _list_variants(piece.sprite)
    pixels = _apply_palette(palette, names[piece.variant % len(names)]).copy()
    if piece.tint is not None:
        pixels = apply_tint(pixels, split_rgb(piece.tint))
    if piece.cutout_masks:
        cutout_mask = _build_cutout_mask(piece.cutout_masks)
        if piece.shore:
            for shore_mask, gain in (
                (dilate_mask(dilate_mask(dilate_mask(cutout_mask))), 1.14),
                (dilate_mask(cutout_mask), 1.25),
            ):
                pixels[shore_mask, :3] = np.minimum(pixels[shore_mask, :3] * gain + 6, 255)
        pixels[cutout_mask] = 0
        # A shadow on the bank.
        pixels[dilate_mask(~cutout_mask) & cutout_mask, 3] = 90 if piece.shore else 40
    return _to_premultiplied(pixels)


def _build_cutout_mask(mask_names: tuple[str, ...]) -> Mask:
    sprites = load_sheet().sprites
    return np.asarray(np.any([sprites[f"terrain/{name}"][..., 3] for name in mask_names], axis=0))


@clear_on_content_change
@cache
def _list_variants(sprite: str) -> list[str]:
    """Return the numbered variants of `sprite`, with the first listed twice to double its
    weight.
    """
    sprites, name = load_sheet().sprites, f"terrain/{sprite}"
    numbered = [f"{name}_{number}" for number in range(10) if f"{name}_{number}" in sprites]
    return numbered[:1] + numbered or [name]


@clear_on_content_change
@cache
def _apply_palette(palette: str, name: str) -> Pixels:
    sprites = load_sheet().sprites
    source, key_colours = sprites[name], sprites["terrain/materials"]
    pixels = source.copy()
    for row, material in enumerate(MATERIALS):
        for column, tone in enumerate(_build_colour_ramp(get_palette(palette).colours[material])):
            pixels[(source == key_colours[row, column]).all(axis=-1), :3] = tone
    return pixels


def _build_colour_ramp(base: int) -> Pixels:
    """Return five RGB tones of `base`, from shadow to highlight."""
    dark = np.array(
        [
            split_rgb(mix_colours(base, _SHADOW, shadow_fraction))
            for shadow_fraction in (0.78, 0.27, 0)
        ]
    )
    light = dark[-1] * 1.13 + (6, 5, 0), dark[-1] * 1.25 + (42, 40, 26)
    return np.minimum([*dark, *light], 255).astype(np.uint8)


def _render_sprite(sprite_instance: SpriteInstance) -> Pixels:
    sheet = load_sheet()
    pixels = sheet.find_sprite(sprite_instance.sprite)
    is_flipped = sprite_instance.flipped and pixels is not None  # a glyph is never mirrored
    family, _, text = sprite_instance.sprite.partition("/")
    if family in LABEL_FAMILIES:
        pixels = render_label(family, text, split_rgb(sprite_instance.colour))
    elif pixels is None:
        pixels = np.zeros((TILE_SIZE, TILE_SIZE, 4), np.uint8)
        pixels[:, 4:12][get_glyph_mask(sprite_instance.glyph)] = (
            *split_rgb(sprite_instance.colour),
            255,
        )
        pixels = add_outline(pixels)
    elif sprite_instance.tinted or (
        sprite_instance.sprite.startswith("item/") and sprite_instance.sprite not in sheet.sprites
    ):
        pixels = apply_tint(pixels, split_rgb(sprite_instance.colour))
    faded: Pixels = (pixels * (*[sprite_instance.brightness] * 3, sprite_instance.opacity)).astype(
        np.uint8
    )
    if sprite_instance.silhouette:
        faded[..., :3] = split_rgb(sprite_instance.colour)
    if sprite_instance.is_fallen:
        faded = np.rot90(faded, -1).copy()
    if sprite_instance.cutout_masks:
        faded[_build_cutout_mask(sprite_instance.cutout_masks)] = 0
    return faded[:, ::-1] if is_flipped else faded


def _render_shifted_stack(shifted: ShiftedStack) -> PremultipliedPixels:
    stack, (dx, dy), buried_rows = shifted
    padded = np.zeros((3 * TILE_SIZE, 3 * TILE_SIZE, 4), np.float32)
    centre = np.s_[TILE_SIZE + buried_rows : 2 * TILE_SIZE, TILE_SIZE : 2 * TILE_SIZE]
    padded[centre] = render_overlay(stack)[: TILE_SIZE - buried_rows]
    top, left = TILE_SIZE - dy, TILE_SIZE - dx
    return padded[top : top + TILE_SIZE, left : left + TILE_SIZE].copy()


def _render_bar(bar: HealthBar) -> Pixels:
    pixels = np.zeros((TILE_SIZE, TILE_SIZE, 4), np.uint8)
    pixels[-3:, : HEALTH_BAR_WIDTH + 2] = OUTLINE_COLOUR
    pixels[-2:, 1 : 1 + bar.width_pixels] = (*split_rgb(bar.colour), 255)
    return pixels


def _to_premultiplied(pixels: Pixels) -> PremultipliedPixels:
    layer = pixels.astype(np.float32)
    layer[..., 3] /= 255
    layer[..., :3] *= layer[..., 3:]
    return layer


def _composite_over(top: PremultipliedPixels, bottom: PremultipliedPixels) -> PremultipliedPixels:
    return top + bottom * (1 - top[..., 3:])
