"""Points, directions and rectangles on an 8-connected grid."""

from collections.abc import Iterator
from typing import NamedTuple

Point = tuple[int, int]

ORTHOGONALS: tuple[Point, ...] = ((0, -1), (1, 0), (0, 1), (-1, 0))
DIRECTIONS: tuple[Point, ...] = (*ORTHOGONALS, (1, -1), (1, 1), (-1, 1), (-1, -1))


def add_points(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1]


def compute_distance(a: Point, b: Point) -> int:
    """Return the Chebyshev distance between `a` and `b`.

    >>> compute_distance((0, 0), (3, -2))
    3
    """
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return dx if dx > dy else dy


def compute_squared_distance(a: Point, b: Point) -> int:
    """Return the squared Euclidean distance between `a` and `b`, which is exact."""
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def get_direction(origin: Point, target: Point) -> Point:
    """Return the one of the 8 unit directions that is closest to `target` from `origin`.

    >>> get_direction((0, 0), (9, 1)), get_direction((0, 0), (-4, 3))
    ((1, 0), (-1, 1))
    """
    step_count = compute_distance(origin, target) or 1
    return round((target[0] - origin[0]) / step_count), round((target[1] - origin[1]) / step_count)


def get_compass_label(origin: Point, target: Point) -> str:
    """Return the compass abbreviation of the direction from `origin` to `target`.

    >>> get_compass_label((5, 5), (8, 2))
    'NE'
    """
    dx, dy = get_direction(origin, target)
    return ("", "S", "N")[dy] + ("", "E", "W")[dx]


def get_neighbours(position: Point) -> list[Point]:
    """Return the 8 cells adjacent to `position`, orthogonals first, without bounds checks."""
    x, y = position
    west, east, north, south = x - 1, x + 1, y - 1, y + 1
    return [
        (x, north), (east, y), (x, south), (west, y),
        (east, north), (east, south), (west, south), (west, north),
    ]  # fmt: skip


def trace_ray(origin: Point, target: Point, length: int) -> Iterator[Point]:
    """Yield `length` cells of the line from `origin` (excluded) through `target`.

    >>> list(trace_ray((0, 0), (2, 1), 4))
    [(1, 1), (2, 1), (3, 2), (4, 2)]
    """
    (x, y), step_count = origin, compute_distance(origin, target)
    dx, dy = target[0] - x, target[1] - y
    for step in range(1, length + 1 if step_count else 0):
        yield (
            x + (2 * dx * step + step_count) // (2 * step_count),
            y + (2 * dy * step + step_count) // (2 * step_count),
        )


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The last column, inclusive."""
        return self.x + self.width - 1

    @property
    def bottom(self) -> int:
        """The last row, inclusive."""
        return self.y + self.height - 1

    @property
    def centre(self) -> Point:
        return self.x + self.width // 2, self.y + self.height // 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """An index into an [x, y] array, clipped at the top and left."""
        x, y, width, height = self
        return slice(x if x > 0 else 0, x + width), slice(y if y > 0 else 0, y + height)

    def to_inset(self, margin: int = 1) -> "Rect":
        """Return a copy with each side moved inward by `margin`."""
        x, y, width, height = self
        return Rect(x + margin, y + margin, width - 2 * margin, height - 2 * margin)

    def contains_point(self, position: Point) -> bool:
        return 0 <= position[0] - self.x < self.width and 0 <= position[1] - self.y < self.height

    def list_points(self) -> list[Point]:
        """Return every cell in row-major order."""
        columns = range(self.x, self.x + self.width)
        return [(x, y) for y in range(self.y, self.y + self.height) for x in columns]


def get_square_area(centre: Point, radius: int) -> Rect:
    """Return the rectangle of cells within Chebyshev distance `radius` of `centre`."""
    return Rect(centre[0] - radius, centre[1] - radius, 2 * radius + 1, 2 * radius + 1)
