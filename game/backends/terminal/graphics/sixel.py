"""The sixel encoder: one image for each run of dirty cells in a row.

A band is six pixel rows, and is drawn in one pass for each colour. A tile's passes are encoded
once and cached, so a run only concatenates strings.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from game.backends.raster.tile_compositor import PackedPixels, unpack_pixels
from game.backends.terminal.graphics.encoder import ImageEncoder, format_cursor_position
from game.backends.terminal.graphics.image_grid import ImageCells
from game.backends.terminal.graphics.probe import GraphicsMode
from game.ui.core.colours import split_rgb

_BAND_HEIGHT = 6
_EMPTY_SIXEL = "?"  # a sixel's character is this plus its bits, with the top pixel in bit 0
_REPEATED_SIXEL = re.compile(r"(.)\1{3,}")
_MAX_IMAGE_WIDTH = 1000  # pixels; xterm crops wider images


class _Band(NamedTuple):
    fill_colour: int  # painted first over the whole band, so it needs no pass of its own
    fill_data: str
    passes: list[tuple[int, int, int, str]]  # colour, start x, end x, and the data between them


class _EncodedTile(NamedTuple):
    width: int
    colours: dict[int, None]  # an ordered set
    bands: list[_Band]


class SixelEncoder(ImageEncoder):
    """Text written over a sixel image erases it, so nothing has to be deleted."""

    supports_last_row = False  # an image there scrolls the screen

    def __init__(self, mode: GraphicsMode, pixels_by_id: Mapping[int, PackedPixels]) -> None:
        super().__init__(mode, pixels_by_id)
        # Keyed by the first cell's value and the cell count (1 or 2).
        self._encoded_tiles: dict[tuple[int, int], _EncodedTile] = {}

    def encode_changes(self, old_cells: ImageCells, cells: ImageCells) -> str:
        return "".join(
            format_cursor_position(index, cells.shape[1])
            + _format_image(tiles, colours, self._mode.cell_size[1])
            for index, tiles, colours in self._iter_runs(old_cells, cells)
        )

    def release_images(self, image_ids: Iterable[int]) -> str:
        for image_id in image_ids:
            for key in ((2 * image_id, 2), (2 * image_id, 1), (2 * image_id + 1, 1)):
                self._encoded_tiles.pop(key, None)
        return ""

    def _iter_runs(
        self, old_cells: ImageCells, cells: ImageCells
    ) -> Iterator[tuple[int, list[_EncodedTile], dict[int, None]]]:
        """Yield the first cell index, tiles and colours of each run that fits one image."""
        indexes = np.flatnonzero((cells != old_cells) & (cells > 0))
        cell_by_index = dict(zip(indexes.tolist(), cells.take(indexes).tolist(), strict=True))
        column_count = cells.shape[1]
        max_cell_count = _MAX_IMAGE_WIDTH // self._mode.cell_size[0]
        start = end = 0
        tiles: list[_EncodedTile] = []
        colours: dict[int, None] = {}
        for index, cell in cell_by_index.items():
            if index < end:
                continue
            is_whole = cell % 2 == 0 and cell_by_index.get(index + 1) == cell + 1
            tile = self._get_encoded_tile(cell, 1 + is_whole)
            if tiles and (
                index != end
                or index % column_count == 0
                or index + 2 - start > max_cell_count
                or len(colours | tile.colours) > self._mode.colour_count
            ):
                yield start, tiles, colours
                tiles, colours = [], {}
            if not tiles:
                start = index
            tiles.append(tile)
            colours |= tile.colours
            end = index + 1 + is_whole
        if tiles:
            yield start, tiles, colours

    def _get_encoded_tile(self, cell: int, cell_count: int) -> _EncodedTile:
        if (cell, cell_count) not in self._encoded_tiles:
            cell_width = self._mode.cell_size[0]
            pixels = self._scale_image(cell >> 1)[:, cell % 2 * cell_width :]
            self._encoded_tiles[cell, cell_count] = _encode_tile(
                pixels[:, : cell_count * cell_width], self._mode.colour_count
            )
        return self._encoded_tiles[cell, cell_count]


def _quantize_pixels(
    pixels: PackedPixels, max_colour_count: int
) -> tuple[PackedPixels, np.typing.NDArray[np.intp]]:
    """Return the most frequent colours of `pixels`, and the index of each pixel's nearest one."""
    colours, counts = np.unique(pixels, return_counts=True)
    indexes = colours.searchsorted(pixels)
    if len(colours) <= max_colour_count:
        return colours, indexes
    kept_colours = colours[np.argsort(-counts, kind="stable")[:max_colour_count]]
    differences = unpack_pixels(colours)[:, None].astype(np.int32) - unpack_pixels(kept_colours)
    return kept_colours, (differences**2).sum(axis=-1).argmin(axis=1)[indexes]


def _encode_tile(pixels: PackedPixels, max_colour_count: int) -> _EncodedTile:
    palette, colour_indexes = _quantize_pixels(pixels, max_colour_count)
    (height, width), colours = pixels.shape, palette.tolist()
    band_indexes, bit_indexes = np.divmod(np.arange(height)[:, None], _BAND_HEIGHT)
    shape = -(-height // _BAND_HEIGHT), len(colours), width
    bits = np.zeros(shape, np.uint8)
    np.add.at(bits, (band_indexes, colour_indexes, np.arange(width)), np.uint8(1 << bit_indexes))
    text, column_counts = (bits + ord(_EMPTY_SIXEL)).tobytes().decode(), (bits > 0).sum(axis=-1)
    bands = []
    for band_index, counts in enumerate(column_counts.tolist()):
        fill_index, passes = counts.index(max(counts)), []
        for colour_index, column_count in enumerate(counts):
            if column_count and colour_index != fill_index:
                offset = (band_index * len(colours) + colour_index) * width
                passes.append((colours[colour_index], *_trim_sixels(text[offset : offset + width])))
        row_count = min(height - band_index * _BAND_HEIGHT, _BAND_HEIGHT)
        fill_data = _format_repeat(chr(ord(_EMPTY_SIXEL) + (1 << row_count) - 1), width)
        bands.append(_Band(colours[fill_index], fill_data, passes))
    return _EncodedTile(width, dict.fromkeys(colours), bands)


@lru_cache(maxsize=8192)  # tiles that differ only in light share their data
def _trim_sixels(sixels: str) -> tuple[int, int, str]:
    """Return the start and end of the non-empty part of `sixels`, and that part compressed.

    >>> _trim_sixels("??~~~~~A?")
    (2, 8, '!5~A')
    """
    trimmed, end = sixels.strip(_EMPTY_SIXEL), len(sixels.rstrip(_EMPTY_SIXEL))
    data = _REPEATED_SIXEL.sub(lambda match: _format_repeat(match[1], len(match[0])), trimmed)
    return end - len(trimmed), end, data


@cache
def _format_repeat(sixel: str, count: int) -> str:
    return sixel * count if count < 4 else f"!{count}{sixel}"


@lru_cache(maxsize=4096)
def _format_colour(rgb: int) -> str:
    return ";2;{};{};{}".format(*((value * 100 + 127) // 255 for value in split_rgb(rgb)))


def _format_image(tiles: Sequence[_EncodedTile], colours: Iterable[int], height: int) -> str:
    selectors = {colour: f"#{register}" for register, colour in enumerate(colours)}
    bands = []
    for band_index in range(len(tiles[0].bands)):
        data_by_colour: dict[int, str] = {}
        end_by_colour: dict[int, int] = {}
        fill_pass, current_colour, x = "", -1, 0
        for tile in tiles:
            fill_colour, fill_data, passes = tile.bands[band_index]
            fill_pass += selectors[fill_colour] * (fill_colour != current_colour) + fill_data
            for colour, start, end, data in passes:
                gap = _format_repeat(_EMPTY_SIXEL, x + start - end_by_colour.get(colour, 0))
                prefix = data_by_colour.get(colour) or selectors[colour]
                data_by_colour[colour], end_by_colour[colour] = f"{prefix}{gap}{data}", x + end
            current_colour, x = fill_colour, x + tile.width
        bands.append("$".join([fill_pass, *data_by_colour.values()]))
    palette = "".join(selector + _format_colour(colour) for colour, selector in selectors.items())
    # The second parameter leaves unset pixels alone: the last band may overlap the next row.
    return f'\x1bP0;1q"1;1;{x};{height}{palette}{"-".join(bands)}\x1b\\'
