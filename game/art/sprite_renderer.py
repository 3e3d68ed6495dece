"""Renders sprites: composes key grids, then colours, shades and outlines them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from game.art.image_ops import (
    SIDE_OFFSETS,
    TILE_SIZE,
    Pixels,
    add_outline,
    blend_colours,
    shift_grid,
)
from game.art.sprite_loader import (
    ArtError,
    Drawing,
    SpriteFile,
    add_error_context,
    parse_reference,
    read_sources,
    validate_rows,
)
from game.core.directories import ASSETS_DIRECTORY

KeyGrid = NDArray[np.str_]

EMPTY_KEY = "."
ERASE_KEY = "_"
MAX_PART_DEPTH = 20
_HIGHLIGHT_COLOUR = (255, 248, 220)
_SHADOW_COLOUR = (24, 16, 52)


@dataclass(frozen=True)
class _SourceEntry:
    drawing: Drawing
    file: SpriteFile
    filename: str


@dataclass(frozen=True)
class _Layout:
    """An uncoloured drawing with its palettes, so that a referencing drawing can recolour it."""

    keys: KeyGrid
    defaults: dict[str, str]  # from the files' palettes
    overrides: dict[str, str]  # from the drawings' own palettes; these take precedence


def read_sprite_files(assets_directory: Path = ASSETS_DIRECTORY) -> dict[str, SpriteFile]:
    """Return the sprite sources by relative path, with `palette_from` applied."""
    filename_by_name: dict[str, str] = {}
    files = dict(read_sources(assets_directory / "tiles", SpriteFile))
    for filename, file in files.items():
        if file.palette_from:
            if file.palette_from not in files:
                raise ArtError(f"{filename}: there is no {file.palette_from} to take colours from")
            file.palette = files[file.palette_from].palette | file.palette
        for name in (*file.part, *file.sprite):
            if name in filename_by_name:
                raise ArtError(f"{filename}: {name} is also in {filename_by_name[name]}")
            filename_by_name[name] = filename
    return files


class SpriteRenderer:
    """Renders the drawings of a set of files, which may refer to each other."""

    def __init__(self, files: dict[str, SpriteFile]) -> None:
        self._entries: dict[str, _SourceEntry] = {}
        self._layouts: dict[str, _Layout] = {}
        for filename, file in files.items():
            self.add_file(filename, file)

    def add_file(self, filename: str, file: SpriteFile) -> None:
        """Add the drawings of `file`, replacing any with the same names."""
        for name, drawing in (*file.part.items(), *file.sprite.items()):
            self._entries[name] = _SourceEntry(drawing, file, filename)

    def render_sprite(self, name: str) -> Pixels:
        entry = self._entries[name]
        drawing, file = entry.drawing, entry.file
        with add_error_context(entry.filename):
            layout = self._get_layout(name, ())
        with add_error_context(f"{entry.filename}: {name}"):
            pixels = _apply_palette(layout.keys, layout.defaults | layout.overrides)
        if file.shade if drawing.shade is None else drawing.shade:
            _apply_shading(pixels, layout.keys)
        if file.outline if drawing.outline is None else drawing.outline:
            return add_outline(pixels)
        return pixels

    def _get_layout(self, name: str, ancestors: tuple[str, ...]) -> _Layout:
        if name not in self._layouts:  # otherwise nested parts take exponential time
            with add_error_context(name):
                if name not in self._entries:
                    raise ArtError("no such part or sprite")
                if name in ancestors:
                    raise ArtError("it contains itself")
                if len(ancestors) > MAX_PART_DEPTH:
                    raise ArtError(f"nested beyond the limit of {MAX_PART_DEPTH} levels")
                self._layouts[name] = self._compose_layout(self._entries[name], (*ancestors, name))
        return self._layouts[name]

    def _compose_layout(self, entry: _SourceEntry, ancestors: tuple[str, ...]) -> _Layout:
        drawing = entry.drawing
        keys = np.full((TILE_SIZE, TILE_SIZE), EMPTY_KEY)
        defaults: dict[str, str] = {}
        overrides: dict[str, str] = {}

        def apply_layers(references: list[str]) -> None:
            for reference in filter(None, references):
                referenced_name, dx, dy = parse_reference(reference)
                layout = self._get_layout(referenced_name, ancestors)
                _composite_keys(keys, layout.keys, dx, dy)
                defaults.update(layout.defaults)
                overrides.update(layout.overrides)

        apply_layers([*drawing.under, drawing.body])
        if drawing.pixels:
            own_keys = create_key_grid(drawing.pixels.split(), *drawing.at, TILE_SIZE)
            _composite_keys(keys, own_keys, 0, 0)
            if drawing.mirror:
                _composite_keys(keys, np.fliplr(own_keys), 0, 0)
        apply_layers(drawing.parts)
        rotated_keys = np.rot90(np.fliplr(keys) if drawing.flip else keys, -drawing.turn)
        return _Layout(rotated_keys, defaults | entry.file.palette, overrides | drawing.palette)


def create_key_grid(rows: list[str], x: int, y: int, width: int) -> KeyGrid:
    """Return a (`TILE_SIZE`, `width`) grid with `rows` at (`x`, `y`). Raise `ArtError` on
    overflow.
    """
    validate_rows(rows)
    if min(x, y) < 0 or x + len(rows[0]) > width or y + len(rows) > TILE_SIZE:
        raise ArtError(f"{len(rows[0])}x{len(rows)} pixels at {x},{y} overflow {width}x{TILE_SIZE}")
    grid = np.full((TILE_SIZE, width), EMPTY_KEY)
    grid[y : y + len(rows), x : x + len(rows[0])] = [list(row) for row in rows]
    return grid


def _composite_keys(canvas: KeyGrid, layer: KeyGrid, dx: int, dy: int) -> None:
    y, x = np.nonzero(layer != EMPTY_KEY)
    in_bounds = (x + dx >= 0) & (x + dx < TILE_SIZE) & (y + dy >= 0) & (y + dy < TILE_SIZE)
    canvas[y[in_bounds] + dy, x[in_bounds] + dx] = layer[y[in_bounds], x[in_bounds]]


def _apply_palette(keys: KeyGrid, palette: dict[str, str]) -> Pixels:
    pixels = np.zeros((TILE_SIZE, TILE_SIZE, 4), np.uint8)
    for key in np.unique(keys).tolist():
        if key in (EMPTY_KEY, ERASE_KEY):
            continue
        colour = palette.get(key) or palette.get(key.lower())
        if colour is None:
            raise ArtError(f"{key!r} is not in the palette")
        key_mask = keys == key
        pixels[key_mask] = list(bytes.fromhex(colour[1:].ljust(8, "f")))
        if key not in palette:
            pixels[key_mask, :3] = blend_colours(pixels[key_mask, :3], _SHADOW_COLOUR, 0.5)
    return pixels


def _apply_shading(pixels: Pixels, keys: KeyGrid) -> None:
    """Shade each region of a lowercase key in place, lit from the upper left."""
    material = np.char.lower(keys)
    detail = np.char.isdigit(keys)  # digit keys (eyes, highlights) do not delimit a region
    above, below, left, right = (
        ((shift_grid(material, *step) != material) & (shift_grid(detail, *step) == 0)).astype(int)
        for step in SIDE_OFFSETS
    )
    light = np.where(np.char.islower(keys), above + left - below - right, 0)
    pixels[light > 0, :3] = blend_colours(pixels[light > 0, :3], _HIGHLIGHT_COLOUR, 0.26)
    pixels[light < 0, :3] = blend_colours(pixels[light < 0, :3], _SHADOW_COLOUR, 0.26)
