"""Offsets between cells, as text for generated inscriptions."""

from game.core.geometry import Point, get_direction

DIRECTION_NAMES = {(0, -1): "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}


def format_offset(origin: Point, target: Point) -> str:
    """Return the offset from `origin` to a different cell `target`.

    >>> format_offset((5, 5), (8, 4)), format_offset((5, 5), (5, 7))
    ('3 east and 1 north', '2 south')
    """
    dx, dy = target[0] - origin[0], target[1] - origin[1]
    return " and ".join(
        f"{abs(x + y)} {DIRECTION_NAMES[get_direction((0, 0), (x, y))]}"
        for x, y in ((dx, 0), (0, dy))
        if x or y
    )
