"""Pack wall-sharing rectangles into loops and place their doors, before any terrain is painted."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from random import Random

from msgspec import Struct

from game.core.geometry import Point, Rect, compute_distance
from game.core.portable_math import compute_sine, sum_in_order
from game.mapgen.core.errors import GenerationFailedError

Size = tuple[int, int]
SizedRoom = tuple[str, Size]

MIN_ROOM_SIDE = 3  # one floor cell between two walls
MAX_PASSAGE_LENGTH = 12


class RoomNode(Struct, eq=False):
    """A room's rectangle and doors. An empty `room_id` is a passage, whose spec is chosen later."""

    room_id: str
    rect: Rect
    is_closed: bool = False  # has a single entrance; nothing else may attach to it
    doors: dict[Point, "RoomNode"] = {}


DoorFilter = Callable[[RoomNode, list[Point]], list[Point]]  # keeps the valid door positions


def _compute_inner_edges(a: Rect, b: Rect) -> tuple[int, int, int, int]:
    """Return the innermost left, top, right and bottom edges; they cross if `a` and `b` are
    disjoint.
    """
    (a_x, a_y, a_width, a_height), (b_x, b_y, b_width, b_height) = a, b
    right, bottom = min(a_x + a_width, b_x + b_width), min(a_y + a_height, b_y + b_height)
    return max(a_x, b_x), max(a_y, b_y), right - 1, bottom - 1


def get_shared_wall(a: Rect, b: Rect) -> list[Point]:
    """Return the wall cells that have the interior of `a` on one side and of `b` on the other.

    >>> get_shared_wall(Rect(0, 0, 5, 5), Rect(4, 1, 5, 5))
    [(4, 2), (4, 3)]
    """
    left, top, right, bottom = _compute_inner_edges(a, b)
    if left == right:
        return [(left, y) for y in range(top + 1, bottom)]
    return [(x, top) for x in range(left + 1, right)] if top == bottom else []


def is_touching(a: Rect, b: Rect) -> bool:
    """Return whether rectangles `a` and `b` share at least one cell."""
    return -b.width < b.x - a.x < a.width and -b.height < b.y - a.y < a.height


def _create_rect_from_edges(left: int, top: int, right: int, bottom: int) -> Rect:
    return Rect(left, top, right - left + 1, bottom - top + 1)


def _iter_passage_rects(a: Rect, b: Rect) -> Iterator[Rect]:
    """Yield passages that could touch both `a` and `b`: straight ones first, then corners."""
    left, top, right, bottom = _compute_inner_edges(a, b)
    yield _create_rect_from_edges(right, top, left, bottom)
    yield _create_rect_from_edges(left, bottom, right, top)
    for horizontal_room, vertical_room in ((a, b), (b, a)):
        east, south = (
            vertical_room.centre[0] > horizontal_room.centre[0],
            vertical_room.centre[1] > horizontal_room.centre[1],
        )
        x1, x2 = (
            (horizontal_room.right, vertical_room.x + 3)
            if east
            else (vertical_room.right - 3, horizontal_room.x)
        )
        y1, y2 = (
            (horizontal_room.bottom - 3, vertical_room.y)
            if south
            else (vertical_room.bottom, horizontal_room.y + 3)
        )
        yield _create_rect_from_edges(x1, y1, x2, y2)


def _get_wall_offsets(start: int, host_length: int, length: int, valid_range: range) -> range:
    """Return the coordinates in `valid_range` at which a side of `length` overlaps the host's."""
    overlap = min(4, length, host_length)  # leaves several door positions
    first, stop = start - length + overlap, start + host_length - overlap + 1
    return range(max(first, valid_range.start), min(stop, valid_range.stop))


class RoomLayout:
    """Room nodes on an unbounded plane; their bounding box must fit within `max_size`."""

    def __init__(self, rng: Random, max_size: Size, filter_door_positions: DoorFilter) -> None:
        self.filter_door_positions = filter_door_positions
        self.rng = rng
        self.max_size = max_size
        self.nodes: list[RoomNode] = []
        self._edges: list[tuple[int, int, int, int]] = []
        self._bounds = (0, 0, 0, 0)

    @property
    def bounds(self) -> Rect:
        left, top, right, bottom = self._bounds
        return _create_rect_from_edges(left, top, right, bottom)

    def add_node(self, node: RoomNode) -> RoomNode:
        self.nodes.append(node)
        left, top, width, height = node.rect
        _, _, right, bottom = edges = left, top, left + width - 1, top + height - 1
        x1, y1, x2, y2 = self._bounds if self._edges else edges
        self._edges.append(edges)
        self._bounds = min(left, x1), min(top, y1), max(right, x2), max(bottom, y2)
        return node

    def truncate_nodes(self, node_count: int) -> None:
        """Remove every node after the first `node_count`, with its doors."""
        nodes, self.nodes, self._edges = self.nodes[:node_count], [], []
        for node in nodes:
            node.doors = {door: other for door, other in node.doors.items() if other in nodes}
            self.add_node(node)

    def _get_origin_ranges(self, width: int, height: int) -> tuple[range, range]:
        """Return the x and y at which a rectangle keeps the layout within `max_size`."""
        (left, top, right, bottom), (max_width, max_height) = self._bounds, self.max_size
        return (
            range(right - max_width + 1, left + max_width - width + 1),
            range(bottom - max_height + 1, top + max_height - height + 1),
        )

    def _has_room_overlap(self, x: int, y: int, width: int, height: int) -> bool:
        right, bottom = x + width - 1, y + height - 1
        for x1, y1, x2, y2 in reversed(self._edges):  # the newest rooms are the nearest
            if x < x2 and x1 < right and y < y2 and y1 < bottom:
                return True
        return False

    def can_fit(self, rect: Rect) -> bool:
        """Return whether `rect` stays within `max_size` and overlaps no room interior."""
        valid_xs, valid_ys = self._get_origin_ranges(rect.width, rect.height)
        return rect.x in valid_xs and rect.y in valid_ys and not self._has_room_overlap(*rect)

    def iter_adjacent_rects(
        self, host: RoomNode, size: Size, target: tuple[float, float]
    ) -> Iterator[Rect]:
        """Yield free rectangles of `size` that share a wall with `host`, nearest to
        `target` first.
        """
        (left, top, host_width, host_height), (width, height) = host.rect, size
        valid_xs, valid_ys = self._get_origin_ranges(width, height)
        columns = _get_wall_offsets(left, host_width, width, valid_xs)
        rows = _get_wall_offsets(top, host_height, height, valid_ys)
        target_x, target_y = target[0] - width / 2, target[1] - height / 2
        candidates = []  # (squared distance to the target, x, y)
        for y in (top - height + 1, top + host_height - 1):
            if y in valid_ys:
                squared_dy = (y - target_y) * (y - target_y)
                for x in columns:
                    candidates.append(((x - target_x) * (x - target_x) + squared_dy, x, y))
        for x in (left - width + 1, left + host_width - 1):
            if x in valid_xs:
                squared_dx = (x - target_x) * (x - target_x)
                for y in rows:
                    candidates.append((squared_dx + (y - target_y) * (y - target_y), x, y))
        candidates.sort()
        for _, x, y in candidates:
            if not self._has_room_overlap(x, y, width, height):
                yield Rect(x, y, width, height)

    def place_door(self, a: RoomNode, b: RoomNode) -> Point | None:
        """Place a door between `a` and `b`, away from corners and other doors; None if
        impossible.
        """
        candidate_positions = self.filter_door_positions(
            a, self.filter_door_positions(b, get_shared_wall(a.rect, b.rect))
        )
        if candidate_positions:
            (left, top), (right, bottom) = candidate_positions[0], candidate_positions[-1]
            for door in (*a.doors, *b.doors):
                if left - 1 <= door[0] <= right + 1 and top - 1 <= door[1] <= bottom + 1:
                    candidate_positions = [
                        p for p in candidate_positions if compute_distance(p, door) > 1
                    ]
        if not candidate_positions:
            return None
        door = self.rng.choice(candidate_positions[1:-1] or candidate_positions)
        a.doors[door], b.doors[door] = b, a
        return door

    def try_attach_room(
        self,
        host: RoomNode,
        room_id: str,
        size: Size,
        target: tuple[float, float],
        is_closed: bool = False,
    ) -> RoomNode | None:
        """Attach a room to `host` as near to `target` as possible; return None if it does
        not fit.
        """
        for rect in self.iter_adjacent_rects(host, size, target):
            node = RoomNode(room_id, rect, is_closed)
            if self.place_door(host, node):
                return self.add_node(node)
        return None

    def roll_passage_size(self) -> Size:
        return self.rng.randint(MIN_ROOM_SIDE, 7), self.rng.randint(MIN_ROOM_SIDE, 5)

    def connect_nodes(self, a: RoomNode, b: RoomNode) -> bool:
        """Connect `a` and `b` with a door or one passage; return whether that succeeded."""
        if self.place_door(a, b):
            return True
        for rect in _iter_passage_rects(a.rect, b.rect):
            sides = rect.width, rect.height
            if (
                min(sides) < MIN_ROOM_SIDE
                or max(sides) > MAX_PASSAGE_LENGTH
                or not self.can_fit(rect)
            ):
                continue
            if get_shared_wall(rect, a.rect) and get_shared_wall(rect, b.rect):
                passage = self.add_node(RoomNode("", rect))
                if self.place_door(a, passage) and self.place_door(passage, b):
                    return True
                raise GenerationFailedError("no valid door position remains")
        return False

    def attach_room(
        self, host: RoomNode, room_id: str, size: Size, target: tuple[float, float]
    ) -> RoomNode:
        """Call `try_attach_room`; raise `GenerationFailedError` if the room does not fit."""
        node = self.try_attach_room(host, room_id, size, target)
        if node is None:
            raise GenerationFailedError("no space for the next room in a chain")
        return node

    def add_loop(self, anchor: RoomNode, rooms: list[SizedRoom], side: int) -> None:
        """Chain `rooms` along an ellipse from `anchor` back to it; `side` is 1 (east) or
        -1 (west).

        The last room often does not fit beside `anchor`. It then becomes a side room, which is
        cheaper than a new layout.
        """
        last_node, remaining_rooms = anchor, []
        for index, target in enumerate(self._iter_loop_targets(anchor, rooms, side)):
            if not (node := self.try_attach_room(last_node, *rooms[index], target)):
                remaining_rooms = [(room_id, size) for room_id, size in rooms[index:] if room_id]
                break
            last_node = node
        if len(remaining_rooms) > 1:
            raise GenerationFailedError("no space for the next room in a loop")
        self._close_loop(last_node, anchor)
        for room_id, size in remaining_rooms:
            self.attach_side_room(room_id, size, is_closed=False)

    def _iter_loop_targets(
        self, anchor: RoomNode, rooms: list[SizedRoom], side: int
    ) -> Iterator[tuple[float, float]]:
        """Yield the ideal centre of each of `rooms` on the ellipse."""
        arc_lengths = [(2 * width + height) / 3 - 1 for _, (width, height) in rooms]
        anchor_length = anchor.rect.height
        perimeter = sum_in_order(arc_lengths) + anchor_length
        radius_y = min((self.max_size[1] - 7) / 2, perimeter / 8)
        radius_x = max(radius_y, perimeter / 4 - radius_y * 0.6)
        x, y = anchor.rect.centre
        direction, travelled = self.rng.choice((-1, 1)), anchor_length / 2
        for arc_length in arc_lengths:
            angle = math.tau * (travelled + arc_length / 2) / perimeter
            travelled += arc_length
            # Constant speed along the top and bottom, rounded at both ends.
            offset_x = 2 * min(angle, math.tau - angle) / math.pi
            sine = compute_sine(angle)
            offset_y = math.copysign(math.sqrt(abs(sine)), sine)
            yield (
                x + side * radius_x * offset_x,
                y + direction * radius_y * offset_y + self.rng.uniform(-1.5, 1.5),
            )

    def _close_loop(self, node: RoomNode, anchor: RoomNode) -> None:
        """Connect `node` to `anchor`, through at most two new passages."""
        if anchor not in node.doors.values() and self.connect_nodes(node, anchor):
            return
        passage = self.attach_room(node, "", self.roll_passage_size(), anchor.rect.centre)
        if not self.connect_nodes(passage, anchor):
            raise GenerationFailedError("a loop did not close")

    def attach_side_room(
        self, room_id: str, size: Size, is_closed: bool, excluded_host: RoomNode | None = None
    ) -> RoomNode:
        """Attach a room to any open node except `excluded_host`, preferring nodes with
        few doors.
        """
        hosts = [node for node in self.nodes if not node.is_closed and node is not excluded_host]
        hosts.sort(key=lambda host: len(host.doors) + (not host.room_id) + 3 * self.rng.random())
        for host in hosts:
            x, y = host.rect.centre
            target = x + self.rng.uniform(-12, 12), y + self.rng.uniform(-6, 6)
            if node := self.try_attach_room(host, room_id, size, target, is_closed):
                return node
        raise GenerationFailedError(f"no space for {room_id or 'a passage'}")

    def find_unconnected_neighbours(self) -> list[tuple[RoomNode, RoomNode]]:
        """Return the pairs of open nodes that share a wall but no door."""
        return [
            (a, b)
            for a, b in combinations([node for node in self.nodes if not node.is_closed], 2)
            if is_touching(a.rect, b.rect)
            and get_shared_wall(a.rect, b.rect)
            and b not in a.doors.values()
        ]

    def normalize_origin(self) -> Size:
        """Translate all nodes so that the bounding box starts at (0, 0); return its size."""
        left, top, width, height = self.bounds
        for node in self.nodes:
            x, y, room_width, room_height = node.rect
            node.rect = Rect(x - left, y - top, room_width, room_height)
            node.doors = {
                (x - left, y - top): neighbour for (x, y), neighbour in node.doors.items()
            }
        return width, height
