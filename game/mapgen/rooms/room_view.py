"""A door-relative view of part of a floor, and its named cell masks."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from game.content.registry import cache_per_content
from game.core.errors import create_unknown_name_error
from game.core.geometry import Point, Rect, get_square_area
from game.core.masks import Mask
from game.core.pathfinding import UNREACHABLE, compute_distance_map, flood_fill
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.core.mask_ops import create_interior_mask
from game.mapgen.rooms.shapes import FIXED_SHAPES, RANDOM_SHAPES, create_shape_mask
from game.model.floor import FloorExit
from game.model.terrain import get_terrain_table

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])

PLAIN_WALL_IDS = ("wall", "wall_deco", "rock", "wax_wall")
ARRIVAL_CLEARANCE = 2  # radius around the arrival excluded from the "open" mask


class Orientation(NamedTuple):
    """Transform from floor to view coordinates: swap x and y first, then flip each axis."""

    swap_axes: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def to_floor_position(self, rect: Rect, position: Point) -> Point:
        """Convert `position` in this view of `rect` to floor coordinates."""
        left, top, width, height = rect
        if self.swap_axes:
            y, x = self.flip_position(position, height, width)
        else:
            x, y = self.flip_position(position, width, height)
        return left + x, top + y

    def flip_position(self, position: Point, width: int, height: int) -> Point:
        x, y = position
        return width - 1 - x if self.flip_x else x, height - 1 - y if self.flip_y else y


class RoomView:
    """An oriented view of a rectangle of the floor; its masks and points use local coordinates.

    `get_array_view` and `to_floor_position` convert. A whole prefab is also a `RoomView`, with the
    identity orientation, `wall_thickness=0` and its areas as `named_masks`.
    """

    def __init__(
        self,
        builder: MapBuilder,
        rect: Rect,
        doors: Sequence[Point] = (),
        orientation: Orientation | None = None,
        wall_thickness: int = 1,
        floor_exit: FloorExit | None = None,
    ) -> None:
        self.builder, self.rect, self.wall_thickness, self.floor_exit = (
            builder,
            rect,
            wall_thickness,
            floor_exit,
        )
        self.orientation, self._slices = orientation or Orientation(), rect.slices
        self.terrain = self.get_array_view(builder.floor.terrain)
        self.occupied = self.get_array_view(builder.occupied)
        self.reserved = self.get_array_view(builder.reserved)
        self.width, self.height = self.terrain.shape
        self.named_masks: dict[str, Mask] = {}
        self.item_ids: list[str] = []  # of the ground items placed so far
        self.interior_mask = self.get_named_mask("inside")
        self.doors = [self.to_local_position(door) for door in doors]
        self.thresholds = [
            (min(max(x, 1), self.width - 2), min(max(y, 1), self.height - 2)) for x, y in self.doors
        ]

    def get_array_view(self, array: ArrayT) -> ArrayT:
        """Return the oriented view of the floor-sized `array`; writes to it modify `array`."""
        swap_axes, flip_x, flip_y = self.orientation
        window: Any = array[self._slices]
        oriented: ArrayT = (window.T if swap_axes else window)[
            :: -1 if flip_x else 1, :: -1 if flip_y else 1
        ]
        return oriented

    def to_floor_position(self, position: Point) -> Point:
        return self.orientation.to_floor_position(self.rect, position)

    def to_local_position(self, position: Point) -> Point:
        x, y = position[0] - self.rect.x, position[1] - self.rect.y
        swapped = (y, x) if self.orientation.swap_axes else (x, y)
        return self.orientation.flip_position(swapped, self.width, self.height)

    def create_mask(self, points: Sequence[Point] = ()) -> Mask:
        """Return a (width, height) mask that is true at `points`."""
        mask = np.zeros((self.width, self.height), np.bool_)
        for position in points:
            mask[position] = True
        return mask

    def get_terrain_mask(self, terrain_ids: tuple[str, ...]) -> Mask:
        """Return the mask of cells whose terrain is in `terrain_ids`."""
        return _get_selection_by_code(terrain_ids).take(self.terrain)

    def get_safe_mask(self) -> Mask:
        """Return the mask of walkable cells without an obstacle."""
        return get_terrain_table().walkable.take(self.terrain) & ~self.get_array_view(
            self.builder.obstacles
        )

    def get_named_mask(self, name: str, inset: int = 0) -> Mask:
        """Return the stored mask, computed mask or shape `name`; the prefix "not " inverts it.

        A shape is shrunk by `inset` cells on every side.
        """
        if name.startswith("not "):
            return self.interior_mask & ~self.get_named_mask(name.removeprefix("not "), inset)
        if name in self.named_masks:
            return self.named_masks[name]
        if name in COMPUTED_MASKS:
            return COMPUTED_MASKS[name](self)
        if name not in FIXED_SHAPES and name not in RANDOM_SHAPES:
            raise create_unknown_name_error(
                "shape", name, [*self.named_masks, *COMPUTED_MASKS, *FIXED_SHAPES, *RANDOM_SHAPES]
            )
        margin = self.wall_thickness + inset
        if name in FIXED_SHAPES:
            return _get_fixed_shape(name, self.width, self.height, margin)
        generate_shape = partial(RANDOM_SHAPES[name], self.builder.rng)
        return _create_inset_shape(generate_shape, self.width, self.height, margin)


@cache_per_content
def _get_selection_by_code(terrain_ids: tuple[str, ...]) -> Mask:
    return np.array([terrain_id in terrain_ids for terrain_id in get_terrain_table().ids])


def _create_inset_shape(
    create_shape: Callable[[int, int], Mask], width: int, height: int, margin: int
) -> Mask:
    mask = np.zeros((width, height), np.bool_)
    if min(width, height) > 2 * margin:
        shape = create_shape(width - 2 * margin, height - 2 * margin)
        mask[margin : width - margin, margin : height - margin] = shape
    return mask


@cache
def _get_fixed_shape(name: str, width: int, height: int, margin: int) -> Mask:
    """Return the shape `name` within `margin`. It is cached, and therefore read-only."""
    mask = _create_inset_shape(partial(create_shape_mask, name), width, height, margin)
    mask.flags.writeable = False
    return mask


def _select_walls(room_view: RoomView) -> Mask:
    """Return the plain wall cells, excluding all doors (a neighbour's too) and the
    floor's border.
    """
    floor_interior = create_interior_mask(room_view.builder.occupied.shape)
    return (
        room_view.get_terrain_mask(PLAIN_WALL_IDS)
        & ~room_view.interior_mask
        & room_view.get_array_view(floor_interior)
    )


def _select_paths_to(room_view: RoomView, target_x: int, target_y: int) -> Mask:
    """Return L-shaped paths from every door to `(target_x, target_y)`."""
    mask = room_view.create_mask()
    for door, (x, y) in zip(room_view.doors, room_view.thresholds, strict=True):
        row, column = (y, target_x) if door[0] != x else (target_y, x)
        mask[min(x, target_x) : max(x, target_x) + 1, row] = True
        mask[column, min(y, target_y) : max(y, target_y) + 1] = True
    return mask


def _select_tunnels(room_view: RoomView) -> Mask:
    """Return paths that meet at the mean door position, which leaves no dead end."""
    xs, ys = zip(*room_view.thresholds, strict=True)
    return _select_paths_to(room_view, sum(xs) // len(xs), sum(ys) // len(ys))


def _select_farthest_cells(room_view: RoomView) -> Mask:
    """Return the cells with the maximum path distance from the first door."""
    distances = compute_distance_map(
        room_view.get_safe_mask() & room_view.interior_mask,
        room_view.thresholds[0],
        diagonal_cost=0,
    )
    farthest: Mask = distances == distances[distances < UNREACHABLE].max()
    return farthest


def _select_open_cells(room_view: RoomView) -> Mask:
    """Return vacant dry cells reachable from the arrival, except doorways and cells near it."""
    floor, terrain_table = room_view.builder.floor, get_terrain_table()
    passable_mask = flood_fill(
        (terrain_table.walkable | terrain_table.secret).take(floor.terrain), floor.arrival_position
    )
    passable_mask &= ~(terrain_table.wet | terrain_table.blocks_projectiles).take(floor.terrain)
    passable_mask[get_square_area(floor.arrival_position, ARRIVAL_CLEARANCE).slices] = False
    return room_view.get_array_view(passable_mask) & room_view.get_named_mask("vacant")


COMPUTED_MASKS: dict[str, Callable[[RoomView], Mask]] = {
    "walls": _select_walls,
    "threshold": lambda room_view: room_view.create_mask(room_view.thresholds),
    "paths": lambda room_view: _select_paths_to(
        room_view, room_view.width // 2, room_view.height // 2
    ),
    "vacant": lambda room_view: room_view.interior_mask & ~room_view.occupied & ~room_view.reserved,
    "open": _select_open_cells,
    "tunnels": _select_tunnels,
    "farthest": _select_farthest_cells,
}
