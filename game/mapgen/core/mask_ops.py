"""Noise, neighbour counts and random selection on boolean masks."""

from random import Random

import numpy as np
from numpy.typing import NDArray

from game.core.geometry import Point
from game.core.masks import Mask
from game.mapgen.core.simplex_noise import sample_simplex_noise

ArrayShape = tuple[int, ...]


def sample_mask(rng: Random, allowed_mask: Mask, percent: float) -> Mask:
    """Select each cell of `allowed_mask` independently with probability `percent` / 100."""
    rolls = np.frombuffer(rng.randbytes(allowed_mask.size), np.uint8).reshape(allowed_mask.shape)
    return allowed_mask & (rolls < percent * 2.56)


def generate_heightmap(rng: Random, shape: ArrayShape, scale: float) -> NDArray[np.float32]:
    """Return smooth noise of `shape` with features about `scale` rows across.

    Features are wider than tall, to match the screen's aspect ratio.
    """
    return sample_simplex_noise(rng, shape, 3 * scale, 2 * scale)


def select_patches(
    rng: Random, allowed_mask: Mask, percent: float, scale: float, winding: bool = False
) -> Mask:
    """Select `percent` of `allowed_mask` as blobs, or as bands if `winding`.

    A `scale` of 0 selects each cell independently.
    """
    if not scale or not np.count_nonzero(allowed_mask):
        return sample_mask(rng, allowed_mask, percent)
    heights = generate_heightmap(rng, allowed_mask.shape, scale)
    return select_lowest_cells(np.abs(heights) if winding else heights, allowed_mask, percent)


def select_lowest_cells(heights: NDArray[np.number], allowed_mask: Mask, percent: float) -> Mask:
    """Select the `percent` of `allowed_mask` (not empty) with the lowest `heights`."""
    allowed_heights = heights[allowed_mask]
    rank = int((len(allowed_heights) - 1) * percent / 100)
    allowed_heights.partition(rank)
    selected: Mask = allowed_mask & (heights <= allowed_heights[rank])
    return selected


def create_interior_mask(shape: ArrayShape, margin: int = 1) -> Mask:
    """Return a mask of `shape` that is true except within `margin` cells of the border."""
    mask = np.zeros(shape, np.bool_)
    mask[margin:-margin, margin:-margin] = True
    return mask


def choose_cell(rng: Random, mask: Mask) -> Point | None:
    """Return a random true cell of `mask`, or None if there is none."""
    indices = mask.ravel().nonzero()[0]
    return (
        divmod(int(indices[rng.randrange(len(indices))]), mask.shape[1]) if len(indices) else None
    )


def sample_cells(rng: Random, mask: Mask, count: int) -> Mask:
    """Return a mask of `count` random true cells of `mask`, or of all if it has fewer."""
    indices, sampled = mask.ravel().nonzero()[0], np.zeros(mask.size, np.bool_)
    if count == 1 and len(indices):  # the usual case, and the same draw as `rng.sample`
        sampled[indices[rng.randrange(len(indices))]] = True
    else:
        sampled[rng.sample(indices.tolist(), min(count, len(indices)))] = True
    return sampled.reshape(mask.shape)
