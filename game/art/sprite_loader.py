"""Loads and validates the TOML sources of the sprites and the font."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

PaletteKey = Annotated[str, msgspec.Meta(pattern=r"^[^\s.]$")]
HexColour = Annotated[str, msgspec.Meta(pattern=r"^#([0-9a-fA-F]{2}){3,4}$")]
SpriteName = Annotated[str, msgspec.Meta(pattern=r"^[a-z]+/\S+$")]


class ArtError(ValueError):
    """A source is malformed. The message names the file, the drawing and the cause."""


class Drawing(msgspec.Struct, forbid_unknown_fields=True):
    """A sprite or a reusable part. Layer order, bottom to top: `under`, `body`, `pixels`,
    `parts`.
    """

    under: list[str] = []
    body: str = ""
    pixels: str = ""
    parts: list[str] = []
    at: tuple[int, int] = (0, 0)
    mirror: bool = False
    flip: bool = False
    turn: int = 0
    palette: dict[PaletteKey, HexColour] = {}
    outline: bool | None = None
    shade: bool | None = None


class SpriteFile(msgspec.Struct, forbid_unknown_fields=True):
    outline: bool = False
    shade: bool = False
    palette_from: str = ""
    palette: dict[PaletteKey, HexColour] = {}
    part: dict[str, Drawing] = {}
    sprite: dict[SpriteName, Drawing] = {}


class FontFile(msgspec.Struct, forbid_unknown_fields=True):
    glyphs: dict[str, str]
    left: int = 0
    top: int = 0


Source = TypeVar("Source", SpriteFile, FontFile)


@contextmanager
def add_error_context(location: str) -> Iterator[None]:
    """Re-raise validation errors as `ArtError`, with `location` prefixed to the message."""
    try:
        yield
    except (ValueError, msgspec.MsgspecError) as error:
        raise ArtError(f"{location}: {error}") from None


def read_sources(directory: Path, schema: type[Source]) -> Iterator[tuple[str, Source]]:
    """Yield (relative name, decoded `schema`) for each TOML file under `directory`,
    sorted by path.
    """
    for path in sorted(directory.rglob("*.toml")):
        name = path.relative_to(directory.parent).as_posix()
        with add_error_context(name):
            source = msgspec.toml.decode(path.read_text("utf-8-sig"), type=schema)
        yield name, source


def parse_reference(reference: str) -> tuple[str, int, int]:
    """Parse "name" or "name@x,y" into (name, dx, dy).

    >>> parse_reference("crown@0,-2"), parse_reference("crown")
    (('crown', 0, -2), ('crown', 0, 0))
    """
    match = re.fullmatch(r"([^@]+)(?:@(-?\d+), ?(-?\d+))?", reference)
    if not match:
        raise ArtError(f"{reference} should be a name or name@x,y")
    name, dx, dy = match.groups("0")
    return name, int(dx), int(dy)


def validate_rows(rows: list[str]) -> None:
    """Raise `ArtError` unless `rows` is non-empty and rectangular."""
    if not rows:
        raise ArtError("the grid is empty")
    for row_number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ArtError(f"row {row_number} ({row}) is {len(row)} wide, the first {len(rows[0])}")
