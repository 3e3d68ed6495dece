"""Encodes the mask of visible cells, which is the largest part of a recording.

Coordinates are relative to the player, so similar surroundings give equal, compressible lists.
"""

import numpy as np

from game.core.geometry import Point

# The first column, then for each column the rows at which visibility starts and stops.
EncodedView = tuple[int, list[list[int]]]


def encode_view(mask: bytes, size: tuple[int, int], centre: Point) -> EncodedView:
    """Encode `mask`, which has one byte per cell in [x, y] order.

    >>> encode_view(bytes([0, 0, 0, 1, 1, 0, 1, 0, 1]), (3, 3), (1, 1))
    (0, [[-1, 1], [-1, 0, 1, 2]])
    """
    padded = np.zeros((size[0], size[1] + 2), np.uint8)
    padded[:, 1:-1] = np.frombuffer(mask, np.uint8).reshape(size)
    indices = np.flatnonzero(padded[:, 1:] != padded[:, :-1]).tolist()
    boundaries = [divmod(index, size[1] + 1) for index in indices]
    if not boundaries:
        return 0, []
    first_x = boundaries[0][0]
    columns: list[list[int]] = [[] for _ in range(first_x, boundaries[-1][0] + 1)]
    for x, y in boundaries:
        columns[x - first_x].append(y - centre[1])
    return first_x - centre[0], columns


def decode_view(view: EncodedView, size: tuple[int, int], centre: Point) -> bytes:
    """Invert `encode_view`."""
    mask, (first_column, columns) = bytearray(size[0] * size[1]), view
    for x, rows in enumerate(columns, centre[0] + first_column):
        offset = x * size[1] + centre[1]
        for index in range(0, len(rows), 2):
            start, end = rows[index : index + 2]
            mask[offset + start : offset + end] = b"\1" * (end - start)
    return bytes(mask)
