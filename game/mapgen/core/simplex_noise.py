"""2D simplex noise that is bit-identical on every processor.

tcod's macOS arm64 build evaluates noise with fused multiply-add, which rounds unlike x86-64.
Here each float operation is a separate numpy call, so none can be fused, and the terms that
depend on the seed are integers.
"""

from functools import lru_cache
from random import Random

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

_SKEW = np.float32(0.366025403)  # (sqrt(3) - 1) / 2
_UNSKEW = np.float32(0.211324865)  # (3 - sqrt(3)) / 6
_FIXED_POINT_ONE = 8192
_AMPLITUDE = 40  # scales the noise to about (-1, 1)
# Each (x, y) pair is viewed as one element, so that a single `take` copies both.
_GRADIENTS = np.array(
    [(1, 2), (-1, 2), (1, -2), (-1, -2), (2, 1), (2, -1), (-2, 1), (-2, -1)], np.int16
).view(np.int32)
_LATTICE_PERIOD = 256  # bounds the lattice at any scale
_MIN_GRID_WIDTH, _GRID_HEIGHT_STEP = 78, 8  # similar shapes are slices of one cached grid


class _SampleGrid(Struct, frozen=True):
    """The seed-independent terms of the noise, for the three simplex corners of each sample."""

    lattice_size: int
    corner_indexes: NDArray[np.intp]  # (3, width, height), into the lattice
    weights: NDArray[np.int16]  # (3, width, 2 * height): the x and y factors of each gradient


def sample_simplex_noise(
    rng: Random, shape: tuple[int, ...], scale_x: float, scale_y: float
) -> NDArray[np.float32]:
    """Return noise in about (-1, 1) of `shape`, sampled at `(x / scale_x, y / scale_y)`."""
    width, height = shape
    grid_height = -(-height // _GRID_HEIGHT_STEP) * _GRID_HEIGHT_STEP
    grid = _get_sample_grid(max(width, _MIN_GRID_WIDTH), grid_height, scale_x, scale_y)
    lattice = _GRADIENTS.take(np.frombuffer(rng.randbytes(grid.lattice_size), np.uint8) & 7)
    terms = lattice.take(grid.corner_indexes[:, :width]).view(np.int16) * grid.weights[:, :width]
    totals = terms[0] + terms[1] + terms[2]
    noise: NDArray[np.int16] = (totals[:, ::2] + totals[:, 1::2])[:, :height]
    return noise * np.float32(1 / _FIXED_POINT_ONE)


def clear_sample_grids() -> None:
    """Free the cached grids, which take up to 100 kB each."""
    _get_sample_grid.cache_clear()


@lru_cache(maxsize=64)
def _get_sample_grid(width: int, height: int, scale_x: float, scale_y: float) -> _SampleGrid:
    x = (np.arange(width) / scale_x).astype(np.float32)[:, np.newaxis] / 2
    y = (np.arange(height) / scale_y).astype(np.float32) / 2
    skew = (x + y) * _SKEW
    cell_x, cell_y = np.floor(x + skew), np.floor(y + skew)
    unskew = (cell_x + cell_y) * _UNSKEW
    offset_x, offset_y = x - (cell_x - unskew), y - (cell_y - unskew)
    steps_x, steps_y = np.zeros((2, 3, width, height), np.float32)
    steps_x[1], steps_y[1] = offset_x > offset_y, offset_x <= offset_y
    steps_x[2] = steps_y[2] = 1
    corner_skews = np.arange(3, dtype=np.float32).reshape(3, 1, 1) * _UNSKEW
    dx, dy = offset_x - steps_x + corner_skews, offset_y - steps_y + corner_skews
    columns, rows = (
        cell.astype(np.intp) & _LATTICE_PERIOD - 1 for cell in (cell_x + steps_x, cell_y + steps_y)
    )
    corner_indexes = columns * (rows.max() + 1) + rows
    falloffs = np.square(np.square(np.maximum(0.5 - dx * dx - dy * dy, 0)))
    falloffs *= _AMPLITUDE * _FIXED_POINT_ONE
    weights = np.stack((dx * falloffs, dy * falloffs), axis=-1).astype(np.int16)
    return _SampleGrid(int(corner_indexes.max()) + 1, corner_indexes, weights.reshape(3, width, -1))
