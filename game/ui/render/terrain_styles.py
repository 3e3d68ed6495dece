"""Terrain styles and palettes, loaded from assets/view/."""

from functools import cache
from typing import Literal

import msgspec

from game.art.palettes import Palette, load_palettes
from game.content.loader import load_asset_file
from game.content.registry import cache_per_content
from game.model.terrain import get_terrain_table

TINT_COLOURS = (
    "grey",
    "red",
    "orange",
    "yellow",
    "green",
    "blue",
    "violet",
)  # indexed by Floor.tints


class TerrainStyle(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A terrain's appearance in text and sprite mode. The field names are TOML keys."""

    # Controls autotiling; "pool" has rounded edges, and "drop" is a pool with a north edge sprite.
    shape: Literal["void", "flat", "wall", "door", "pool", "drop"] = "flat"
    rough: bool = False  # a wall drawn as rock in every palette
    tinted: bool = False  # coloured by Floor.tints

    # Text mode. A colour is a colour name or a palette material.
    glyph: str = "·"
    ascii: str = "."
    colour: str = "floor"
    ground: str = "floor"  # the background is a dark shade of this
    depth: float = 0.22  # background intensity, 0 to 1
    bold: bool = False
    landmark: bool = False  # stays bright when out of sight

    # Sprite mode. Sprite names omit `terrain/` and the variant number.
    surface: str = ""  # pool sprite; adjacent pools with the same surface merge
    floats_on: str = ""  # a surface that shows around this one's edge, where the two meet
    alone: str = ""  # sprite for a single-cell pool
    shore: bool = False  # a bright line where the surface meets ground
    sprite: str = ""  # drawn on the paving, surface or wall
    special: bool = False  # uses the palette's special flooring
    turns: bool = False  # has a `_side` sprite, for a row that runs north and south
    carved: bool = False  # draws the palette's `deco` sprite
    glows: bool = False

    def is_masonry(self, palette: Palette) -> bool:
        return self.shape == "wall" and not self.rough and palette.walls == "masonry"


def get_palette(name: str) -> Palette:
    """Return the palette `name`, or "cavern" if a mod's level names an unknown one."""
    return load_palettes().get(name) or load_palettes()["cavern"]


@cache
def load_terrain_styles() -> dict[str, TerrainStyle]:
    return msgspec.convert(load_asset_file("view/terrain.toml"), dict[str, TerrainStyle])


@cache_per_content
def get_terrain_styles() -> list[TerrainStyle]:
    """Return styles indexed by terrain code; a mod's terrain gets its glyph on floor or rock."""
    return [
        load_terrain_styles().get(spec.id)
        or TerrainStyle(
            "wall" if spec.solid else "flat", rough=True, glyph=spec.glyph, ascii=spec.glyph
        )
        for spec in get_terrain_table().specs
    ]
