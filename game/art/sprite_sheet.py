"""The prebuilt sheet of sprite and glyph arrays, loaded without parsing the sources."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from game.art.image_ops import UNDEAD_RAMPS, Mask, Pixels, apply_undead_template
from game.content.inheritance import EXTENDS_KEY, is_amendment
from game.content.registry import cache_per_content, get_mod_tables
from game.core.directories import ASSETS_DIRECTORY

SHEET_PATH = ASSETS_DIRECTORY / "tiles" / "sheet.npz"


@dataclass(frozen=True)
class SpriteSheet:
    sprites: dict[str, Pixels]  # "family/id": 16 x 16 x RGBA
    glyphs: dict[str, Mask]  # one character: 16 rows of 8

    def find_sprite(self, name: str) -> Pixels | None:
        """Return the sprite `name`, or None.

        Fall back to the base monster with an undead template applied, then to the item class's
        sprite.
        """
        if name in self.sprites:
            return self.sprites[name]
        base, _, template = name.rpartition("_")
        if template in UNDEAD_RAMPS and base in self.sprites:
            return apply_undead_template(self.sprites[base], template)
        return self.sprites.get(name.partition("_of_")[0])

    def save_archive(self, path: Path = SHEET_PATH) -> None:
        np.savez_compressed(
            path,
            names=np.array(list(self.sprites), str),
            sprites=np.array(list(self.sprites.values()), np.uint8),
            codepoints=np.array([ord(character) for character in self.glyphs], np.int32),
            glyphs=np.array(list(self.glyphs.values()), np.bool_),
        )


@cache_per_content
def load_sheet() -> SpriteSheet:
    """Return the built-in sheet, overlaid with the sprites of the active mods."""
    sheet = load_builtin_sheet()
    if not (tables := get_mod_tables()):
        return sheet
    from game.art.mod_sprites import render_mod_sprites  # only modded runs need it

    sprites = sheet.sprites | render_mod_sprites(tables)[0]
    parents = {
        f"{table.family}/{table.id}": f"{table.family}/{table.keys[EXTENDS_KEY]}"
        for table in tables
        if EXTENDS_KEY in table.keys and not is_amendment(table)
    }
    for name, ancestor in parents.items():  # a derived entry defaults to its parent's sprite
        while ancestor not in sprites and ancestor in parents:
            ancestor = parents[ancestor]
        if ancestor in sprites:
            sprites.setdefault(name, sprites[ancestor])
    return SpriteSheet(sprites, sheet.glyphs)


@cache
def load_builtin_sheet(path: Path = SHEET_PATH) -> SpriteSheet:
    """Load the sheet built by `python -m game.art`. Its arrays are shared: copy before mutating."""
    with np.load(path) as archive:
        return SpriteSheet(
            dict(zip(archive["names"].tolist(), archive["sprites"], strict=True)),
            dict(zip(map(chr, archive["codepoints"]), archive["glyphs"], strict=True)),
        )
