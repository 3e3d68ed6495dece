"""Map viewport and scrolling."""

from collections.abc import Collection
from math import floor

from msgspec import Struct

from game.core.geometry import Point, Rect
from game.ui.core.frame import Area

SCROLL_MARGIN = 5  # recentre when the focus is this close to an edge


class Viewport(Struct, frozen=True):
    """A rectangle of map cells and the screen cell of its top-left corner."""

    map_rect: Rect
    screen_origin: tuple[int, int]
    cell_width: int  # of one map cell, in screen cells
    cell_height: int = 1

    def map_to_screen(self, position: Point) -> tuple[int, int] | None:
        """Return the screen cell of `position`, or None if it is outside the viewport."""
        map_rect = self.map_rect
        if not map_rect.contains_point(position):
            return None
        x, y = self.screen_origin
        return (
            x + (position[0] - map_rect.x) * self.cell_width,
            y + (position[1] - map_rect.y) * self.cell_height,
        )

    def to_map_position(self, x: float, y: float) -> Point | None:
        """Return the map position at screen cell (`x`, `y`), or None if outside the viewport."""
        map_rect = self.map_rect
        position = (
            map_rect.x + (floor(x) - self.screen_origin[0]) // self.cell_width,
            map_rect.y + (floor(y) - self.screen_origin[1]) // self.cell_height,
        )
        return position if map_rect.contains_point(position) else None


class Camera:
    """Scrolls in jumps: scrolling on every step is hard to read and increases terminal output."""

    def __init__(self) -> None:
        self._floor_id = ""
        self._top_left: tuple[int | None, int | None] = (None, None)

    @property
    def state(self) -> tuple[str, int, int] | None:
        """The floor id and the map coordinates of the top-left visible cell."""
        x, y = self._top_left
        return None if x is None or y is None else (self._floor_id, x, y)

    @state.setter
    def state(self, state: tuple[str, int, int] | None) -> None:
        if state:
            self._floor_id, self._top_left = state[0], state[1:]

    def update_viewport(
        self,
        floor_id: str,
        map_size: tuple[int, ...],
        area: Area,
        cell_size: tuple[int, int],
        focus: Point,
        secondary_targets: Collection[Point] = (),
    ) -> Viewport:
        """Return a viewport with `focus` away from the edges.

        Recentre if that brings any of `secondary_targets` into view.
        """
        if floor_id != self._floor_id:
            self._floor_id, self._top_left = floor_id, (None, None)
        cell_width, cell_height = cell_size
        width = min(area.width // cell_width, map_size[0])
        height = min(area.height // cell_height, map_size[1])
        x = _compute_scroll_offset(
            self._top_left[0],
            width,
            map_size[0],
            focus[0],
            [position[0] for position in secondary_targets],
        )
        y = _compute_scroll_offset(
            self._top_left[1],
            height,
            map_size[1],
            focus[1],
            [position[1] for position in secondary_targets],
        )
        self._top_left = x, y
        screen_origin = (
            area.x + (area.width - width * cell_width) // 2,
            area.y + (area.height - height * cell_height) // 2,
        )
        return Viewport(Rect(x, y, width, height), screen_origin, cell_width, cell_height)


def _compute_scroll_offset(
    start: int | None,
    visible_count: int,
    total_count: int,
    focus: int,
    secondary_targets: list[int],
) -> int:
    """Return the index of the first visible row or column.

    >>> (
    ...     _compute_scroll_offset(0, 20, 36, 14, []),
    ...     _compute_scroll_offset(0, 20, 36, 15, []),
    ...     _compute_scroll_offset(0, 20, 36, 14, [21]),
    ... )
    (0, 5, 4)
    """
    centred = max(0, min(focus - visible_count // 2, total_count - visible_count))
    if start is None or start + visible_count > total_count:
        return centred
    margin = min(SCROLL_MARGIN, visible_count // 3)
    reveals_target = any(
        0 <= coordinate - centred < visible_count and not 0 <= coordinate - start < visible_count
        for coordinate in secondary_targets
    )
    return (
        start
        if margin <= focus - start < visible_count - margin and not reveals_target
        else centred
    )
