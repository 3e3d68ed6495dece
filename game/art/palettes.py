"""Floor palettes, from assets/view/palettes.toml and the active mods."""

from typing import Literal

import msgspec

from game.content.inheritance import resolve_tables
from game.content.loader import RawTable, load_asset_file
from game.content.mod_assets import PALETTE_FAMILY
from game.content.registry import cache_per_content, get_mod_tables
from game.content.schemas.base import Colour

PALETTE_FILE = "view/palettes.toml"
MATERIALS = ("floor", "wall", "water", "grass", "accent")  # the rows of terrain/materials


class Palette(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The material colours and terrain sprites of a region or level."""

    colours: dict[str, int]  # 0xRRGGBB for each of floor, wall, water, grass and accent
    paving: str  # the sprite `terrain/PAVING`
    special: str  # the sprites `terrain/SPECIAL` and `terrain/SPECIAL_trim_SIDE`
    walls: Literal["masonry", "rock"]
    face: str  # the sprite `terrain/face_FACE`
    deco: str  # the sprite `terrain/deco_DECO`
    basic_wall: Colour  # the wall colour in a 16-colour terminal

    def list_required_sprites(self) -> list[tuple[str, str]]:
        """Return (key, sprite name) for each sprite that drawing this palette requires."""
        trims = [f"{self.special}_trim_{side}" for side in ("north", "east", "south", "west")]
        return [
            ("paving", f"terrain/{self.paving}"),
            *(("special", f"terrain/{name}") for name in (self.special, *trims)),
            ("face", f"terrain/face_{self.face}"),
            ("deco", f"terrain/deco_{self.deco}"),
        ]


def load_builtin_palette_tables() -> list[RawTable]:
    return [
        RawTable(PALETTE_FILE, PALETTE_FAMILY, name, keys)
        for name, keys in load_asset_file(PALETTE_FILE).items()
    ]


@cache_per_content
def load_palettes() -> dict[str, Palette]:
    mod_tables = [table for table in get_mod_tables() if table.family == PALETTE_FAMILY]
    tables, _ = resolve_tables(
        load_builtin_palette_tables() + mod_tables, {PALETTE_FAMILY: Palette}
    )
    return {table.id: msgspec.convert(table.keys, Palette) for table in tables}
