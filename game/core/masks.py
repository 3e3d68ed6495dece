"""Array types and operations for boolean cell masks."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


Grid = NDArray[np.uint8]


def mask_to_points(mask: Mask) -> list[tuple[int, int]]:
    """Return the (x, y) coordinates of the True cells of `mask`, ordered by x and then y."""
    height = mask.shape[1]  # `nonzero` is several times faster on one dimension
    return [divmod(index, height) for index in mask.ravel().nonzero()[0].tolist()]


def count_neighbourhood(mask: Mask) -> Grid:
    """Return, for each cell, the number of true cells in its 3x3 neighbourhood, itself included."""
    width, height = mask.shape
    stride = height + 1  # flat slices of a padded array are faster than two-dimensional ones
    padded = np.zeros((width + 3, stride), np.bool_)
    padded[1:-2, 1:] = mask
    cells, size = padded.ravel().view(np.uint8), width * stride
    columns = cells[:-2] + cells[1:-1] + cells[2:]
    counts: Grid = columns[:size] + columns[stride : stride + size] + columns[2 * stride :][:size]
    return counts.reshape(width, stride)[:, :height].copy()


def dilate_mask(mask: Mask) -> Mask:
    """Return `mask` dilated by one cell in 8 directions."""
    return count_neighbourhood(mask).astype(np.bool_)
