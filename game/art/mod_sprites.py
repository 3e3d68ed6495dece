"""Renders the sprites of a mod."""

import msgspec
import numpy as np

from game.art.image_ops import TILE_SIZE, Pixels
from game.art.sprite_loader import ArtError, SpriteFile
from game.art.sprite_renderer import SpriteRenderer, read_sprite_files
from game.content.diagnostics import Diagnostic
from game.content.loader import RawTable
from game.content.mod_assets import IMAGE_FAMILY, SPRITE_FILE_FAMILY


def render_mod_sprites(tables: list[RawTable]) -> tuple[dict[str, Pixels], list[Diagnostic]]:
    """Return the sprites defined by `tables`, and an error for each that cannot be rendered.

    A PNG file takes precedence over a TOML sprite with the same name.
    """
    files = [
        (table, msgspec.convert(table.keys, SpriteFile))
        for table in tables
        if table.family == SPRITE_FILE_FAMILY
    ]
    # Parsing the built-in sources takes about 0.2 s, so it is done only if they are referenced.
    source_files = read_sprite_files() if _has_external_references(files) else {}
    renderer, sprites, errors = SpriteRenderer(source_files), {}, []
    source_files |= {table.id: file for table, file in files}
    for table, file in files:
        if base_file := source_files.get(file.palette_from):
            file.palette = base_file.palette | file.palette
        elif file.palette_from:
            message = f"found {file.palette_from!r}; expected the relative path of a sprite file"
            errors.append(Diagnostic(table.file, ("palette_from",), message))
        renderer.add_file(table.file, file)
    for table, file in files:
        for name in file.sprite:
            try:
                sprites[name] = renderer.render_sprite(name)
            except ArtError as error:
                message = str(error).removeprefix(f"{table.file}: {name}: ")
                errors.append(Diagnostic(table.file, ("sprite", name), message))
    for table in tables:
        if table.family == IMAGE_FAMILY:
            pixels = np.frombuffer(bytes.fromhex(table.keys["rgba"]), np.uint8)
            sprites[table.id] = pixels.reshape(TILE_SIZE, TILE_SIZE, 4)
    return sprites, errors


def _has_external_references(files: list[tuple[RawTable, SpriteFile]]) -> bool:
    defined_names, referenced_names = {""}, set()
    for table, file in files:
        defined_names |= {table.id, *file.part, *file.sprite}
        referenced_names.add(file.palette_from)
        for drawing in (*file.part.values(), *file.sprite.values()):
            layers = (*drawing.under, drawing.body, *drawing.parts)
            referenced_names |= {layer.partition("@")[0] for layer in layers}
    return not referenced_names <= defined_names
