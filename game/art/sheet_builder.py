"""Builds the sheet of sprites and font glyphs from their TOML sources."""

from pathlib import Path

from game.art.image_ops import (
    GLYPH_WIDTH,
    Mask,
)
from game.art.sprite_loader import (
    ArtError,
    FontFile,
    add_error_context,
    read_sources,
)
from game.art.sprite_renderer import EMPTY_KEY, SpriteRenderer, create_key_grid, read_sprite_files
from game.art.sprite_sheet import SpriteSheet
from game.core.directories import ASSETS_DIRECTORY


def build_sheet(assets_directory: Path = ASSETS_DIRECTORY) -> SpriteSheet:
    """Build the sheet from the TOML sources in `assets_directory`. Raise `ArtError` if one is
    invalid.
    """
    files = read_sprite_files(assets_directory)
    renderer = SpriteRenderer(files)
    sprites = {name: renderer.render_sprite(name) for f in files.values() for name in f.sprite}
    return SpriteSheet(sprites, _build_font(assets_directory / "font"))


def _build_font(directory: Path) -> dict[str, Mask]:
    glyphs: dict[str, Mask] = {}
    for filename, file in read_sources(directory, FontFile):
        for characters, strip in file.glyphs.items():
            with add_error_context(f"{filename}: {characters}"):
                lines = [line.split() for line in strip.strip().splitlines()]
                if {len(line) for line in lines} != {len(characters)}:
                    raise ArtError(f"every line needs {len(characters)} groups of pixels")
                for character, *rows in zip(characters, *lines, strict=True):
                    if character in glyphs:
                        raise ArtError(f"{character!r} is drawn twice")
                    glyphs[character] = (
                        create_key_grid(rows, file.left, file.top, GLYPH_WIDTH) != EMPTY_KEY
                    )
    return glyphs
