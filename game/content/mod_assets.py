"""Separates a mod's sprites and palettes from its content entries.

They are stored as `RawTable`s, so that a save embeds them with the rest of the mod.
"""

import struct
import warnings
from pathlib import Path
from typing import Any

from game.core.errors import UserError

SPRITE_FILE_FAMILY = "sprites"  # one table for each file, with the keys of `SpriteFile`
IMAGE_FAMILY = "image"  # one table for each PNG file, with its hex-encoded pixels in `rgba`
PALETTE_FAMILY = "palette"
ASSET_FAMILIES = (SPRITE_FILE_FAMILY, IMAGE_FAMILY, PALETTE_FAMILY)

SPRITE_FAMILIES = ("monster", "role", "item", "fixture", "terrain", "field", "mark")
IMAGE_SIZE = 16
_SPRITE_FILE_KEYS = ("sprite", "part", "outline", "shade", "palette_from")
_PNG_HEADER = struct.Struct(">16sII")  # signature and IHDR prefix, width, height


def extract_sprite_keys(document: dict[str, Any]) -> dict[str, Any]:
    """Remove and return the top-level keys of `document` that belong to the sprite file format.

    In `[palette]`, a string is a sprite colour and a table is a floor palette.
    """
    keys = {name: document.pop(name) for name in _SPRITE_FILE_KEYS if name in document}
    if isinstance(palette := document.get(PALETTE_FAMILY), dict):
        names = [name for name, value in palette.items() if not isinstance(value, dict)]
        if names:
            keys["palette"] = {name: palette.pop(name) for name in names}
    return keys


def nest_floor_palettes(document: dict[str, Any]) -> None:
    """Move each top-level palette, as in assets/view/palettes.toml, to `[palette.NAME]`."""
    for name, value in list(document.items()):
        is_palette = isinstance(value, dict) and "colours" in value and "paving" in value
        if is_palette and isinstance(palettes := document.setdefault(PALETTE_FAMILY, {}), dict):
            palettes[name] = document.pop(name)


def is_sprite_image(path: Path) -> bool:
    """Return whether `path` has the form FAMILY/ID.png."""
    return path.suffix.lower() == ".png" and path.parent.name in SPRITE_FAMILIES


def read_image_keys(path: Path) -> dict[str, Any]:
    """Return the keys of the table for the PNG file `path`. Raise `UserError` if it is invalid."""
    import tcod.image  # slow to import

    with path.open("rb") as file:
        header = file.read(_PNG_HEADER.size).ljust(_PNG_HEADER.size)
    signature, width, height = _PNG_HEADER.unpack(header)
    if not signature.startswith(b"\x89PNG"):
        raise UserError(f"{path}: not a PNG file")
    if (width, height) != (IMAGE_SIZE, IMAGE_SIZE):  # checked first: decoding allocates the image
        raise UserError(f"{path}: found {width}x{height} pixels; expected 16x16")
    try:
        # tcod is pinned, and this is its only image loader that keeps the alpha channel.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return {"rgba": tcod.image.load(path).tobytes().hex()}
    except RuntimeError:
        raise UserError(f"{path}: corrupt PNG data") from None
