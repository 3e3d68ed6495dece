"""The base class of the graphics protocol encoders."""

from collections.abc import Iterable, Mapping

import numpy as np

from game.art.image_ops import GLYPH_WIDTH, TILE_SIZE
from game.backends.raster.tile_compositor import PackedPixels
from game.backends.terminal.graphics.image_grid import ImageCells
from game.backends.terminal.graphics.probe import GraphicsMode


class ImageEncoder:
    """Converts changes of image cells to escape sequences. Its output may move the cursor and
    change the foreground colour.
    """

    supports_last_row = True

    def __init__(self, mode: GraphicsMode, pixels_by_id: Mapping[int, PackedPixels]) -> None:
        self._mode, self._pixels_by_id = mode, pixels_by_id
        self._source_indexes = compute_source_indexes(mode.cell_size)

    def encode_changes(self, old_cells: ImageCells, cells: ImageCells) -> str:
        """Return the output that updates the screen from `old_cells` to `cells`."""
        raise NotImplementedError

    def release_images(self, image_ids: Iterable[int]) -> str:
        """Forget `image_ids`, and return the output that frees them in the terminal."""
        raise NotImplementedError

    def _scale_image(self, image_id: int) -> PackedPixels:
        """Return image `image_id` at the size of two cells. Terminals would blur it."""
        return self._pixels_by_id[image_id].take(self._source_indexes)


def compute_source_indexes(cell_size: tuple[int, int]) -> ImageCells:
    """Return the nearest-neighbour index into a flattened tile for each pixel of two cells.

    `cell_size` is `(width, height)` in pixels. Each half is sampled alike, so that no source pixel
    crosses from one cell to the other.
    """
    width, height = cell_size
    columns = (2 * np.arange(width) + 1) * GLYPH_WIDTH // (2 * width)
    rows = (2 * np.arange(height) + 1) * TILE_SIZE // (2 * height)
    return np.asarray(rows[:, None] * TILE_SIZE + np.r_[columns, columns + GLYPH_WIDTH], np.int32)


def format_cursor_position(index: int, column_count: int) -> str:
    """Return the sequence that moves the cursor to the row-major cell `index`."""
    row, column = divmod(index, column_count)
    return f"\x1b[{row + 1};{column + 1}H"
