"""Select a floor's rooms and connect them in one or two loops."""

from contextlib import suppress
from random import Random

from game.content.registry import cache_per_content, get_content
from game.content.schemas.rooms import RoomSpec
from game.core.geometry import Point, Rect
from game.core.rng import choose_weighted, roll_chance, roll_range
from game.mapgen.builders.dungeon_plan import DungeonPlan
from game.mapgen.builders.region_builder import get_floor_feeling
from game.mapgen.builders.room_layout import RoomLayout, RoomNode, Size, SizedRoom, is_touching
from game.mapgen.core.deadline import check_deadline
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.floor_ids import (
    get_floor_depth,
    get_regions_by_floor,
    get_relative_floor_id,
    is_boss_floor,
)
from game.mapgen.rooms.room_painter import get_door_positions, roll_room_size

MAX_FLOOR_SIZE: Size = (78, 36)
ATTEMPTS_PER_HEIGHT = 10
SECOND_LOOP_ATTEMPTS = 3
MIN_LOOP_ROOMS = 3  # standard rooms; also the maximum on a boss floor
FIGURE_EIGHT_CHANCE = 50
MIN_FIGURE_EIGHT_ROOMS = 7  # standard rooms needed for two loops
MAZE_COUNT_WEIGHTS = {0: 70.0, 1: 20.0, 2: 10.0}  # by number of maze rooms before a hidden room


@cache_per_content
def get_room_weights(floor_id: str, kind: str, role: str) -> dict[str, float]:
    """Return weights by room id for the rooms of `kind` and `role` allowed on `floor_id`.

    If none is allowed there, every room of that kind and role gets weight 1.
    """
    region, depth = get_regions_by_floor()[floor_id].id, get_floor_depth(floor_id)
    rooms = [r for r in get_content().room.values() if r.kind == kind and r.role == role]
    return {r.id: r.weight for r in rooms if r.is_eligible(region, depth)} or {
        r.id: 1 for r in rooms
    }


class RoomGraphBuilder:
    """Selects a floor's rooms once, then retries layouts until all of them fit."""

    def __init__(self, plan: DungeonPlan, floor_id: str, rng: Random) -> None:
        self.floor_id, self.rng, self.region = floor_id, rng, get_regions_by_floor()[floor_id]
        room_count = round(
            roll_range(rng, self.region.rooms) * get_floor_feeling(plan, floor_id).size
        )
        self.is_boss_floor = is_boss_floor(floor_id)
        self.entrance_room = self._choose_room("standard", "entrance")
        self.standard_rooms = self._choose_standard_rooms(
            min(room_count, MIN_LOOP_ROOMS) if self.is_boss_floor else room_count
        )
        floor_plan = plan.floors[floor_id]
        planned_specs = [get_content().room[room] for room, _ in floor_plan.list_rooms()]
        self.planned_rooms = sorted(
            map(self._roll_size, planned_specs), key=lambda r: -r[1][0] * r[1][1]
        )
        self.exit_room = (
            None
            if self.is_boss_floor or not get_relative_floor_id(floor_id, 1)
            else self._choose_room("standard", "exit")
        )
        self.mazes_by_room = {
            room.id: [
                self._choose_room("connection", "maze")
                for _ in range(choose_weighted(rng, MAZE_COUNT_WEIGHTS))
            ]
            for room in planned_specs
            if room.kind == "hidden" and not room.always
        }

    def _roll_size(self, spec: RoomSpec) -> SizedRoom:
        return spec.id, roll_room_size(spec, self.rng)

    def _choose_room(self, kind: str, role: str = "") -> SizedRoom:
        return self._roll_size(
            get_content().room[
                choose_weighted(self.rng, get_room_weights(self.floor_id, kind, role))
            ]
        )

    def _choose_standard_rooms(self, count: int) -> list[SizedRoom]:
        """Choose `count` rooms; each choice divides that room's weight by 4 to limit repeats."""
        weights, rooms = dict(get_room_weights(self.floor_id, "standard", "")), []
        for _ in range(count):
            room = choose_weighted(self.rng, weights)
            weights[room] /= 4
            rooms.append(self._roll_size(get_content().room[room]))
        return rooms

    def build_layout(self) -> RoomLayout:
        """Return the first layout that fits, increasing the height limit after repeated
        failures.
        """
        is_figure_eight = len(self.standard_rooms) >= MIN_FIGURE_EIGHT_ROOMS and roll_chance(
            self.rng, FIGURE_EIGHT_CHANCE
        )
        for height in range(self.region.size[1], MAX_FLOOR_SIZE[1] + 1, 2):
            for _ in range(ATTEMPTS_PER_HEIGHT):
                check_deadline()
                layout = RoomLayout(self.rng, (self.region.size[0], height), _filter_door_positions)
                with suppress(GenerationFailedError):
                    self._place_rooms(layout, is_figure_eight)
                    return layout
        raise GenerationFailedError("the rooms do not fit")

    def _place_rooms(self, layout: RoomLayout, is_figure_eight: bool) -> None:
        rooms = self.rng.sample(self.standard_rooms, len(self.standard_rooms))
        dead_ends = [room for room in rooms if get_content().room[room[0]].door_limit < 2]
        rooms = [room for room in rooms if room not in dead_ends]
        side, exit_rooms = self.rng.choice((-1, 1)), [self.exit_room] if self.exit_room else []
        if is_figure_eight:
            hub = max(
                rooms, key=lambda r: (get_content().room[r[0]].door_limit > 3, r[1][0] * r[1][1])
            )
            rooms.remove(hub)
            anchor = layout.add_node(RoomNode(hub[0], Rect(0, 0, *hub[1])))
            half = len(rooms) // 2
            layout.add_loop(
                anchor, self._build_loop_sequence(layout, rooms[:half], [self.entrance_room]), -side
            )
            self._add_second_loop(layout, rooms[half:], exit_rooms, side)
        else:
            anchor = layout.add_node(
                RoomNode(self.entrance_room[0], Rect(0, 0, *self.entrance_room[1]))
            )
            if len(rooms) >= MIN_LOOP_ROOMS:
                dead_ends += [rooms.pop() for _ in range(len(rooms) // 6)]
                layout.add_loop(anchor, self._build_loop_sequence(layout, rooms, exit_rooms), side)
            else:
                dead_ends += rooms + exit_rooms
        for room, size in dead_ends:
            layout.attach_side_room(room, size, is_closed=False)
        entrance = next(node for node in layout.nodes if node.room_id == self.entrance_room[0])
        for room, size in self.planned_rooms:
            self._attach_planned_room(layout, get_content().room[room], size, entrance)

    def _add_second_loop(
        self, layout: RoomLayout, rooms: list[SizedRoom], exit_rooms: list[SizedRoom], side: int
    ) -> None:
        """Try several orders of `rooms`, which is cheaper than repeating the first loop."""
        node_count = len(layout.nodes)
        for _ in range(SECOND_LOOP_ATTEMPTS):
            loop = self._build_loop_sequence(layout, rooms, exit_rooms)
            with suppress(GenerationFailedError):
                return layout.add_loop(layout.nodes[0], loop, side)
            layout.truncate_nodes(node_count)
            self.rng.shuffle(rooms)
        raise GenerationFailedError("the second loop does not fit")

    def _build_loop_sequence(
        self, layout: RoomLayout, rooms: list[SizedRoom], midpoint_rooms: list[SizedRoom]
    ) -> list[SizedRoom]:
        """Return `rooms` with `midpoint_rooms` inserted halfway and random passages before some."""
        loop: list[SizedRoom] = []
        for room in (*rooms[: len(rooms) // 2], *midpoint_rooms, *rooms[len(rooms) // 2 :]):
            if roll_chance(self.rng, self.region.passages):
                loop.append(("", layout.roll_passage_size()))
            loop.append(room)
        return loop

    def _attach_planned_room(
        self, layout: RoomLayout, spec: RoomSpec, size: Size, entrance: RoomNode
    ) -> None:
        excluded_host = entrance if self.is_boss_floor and len(layout.nodes) > 1 else None
        if mazes := self.mazes_by_room.get(spec.id):
            host = layout.attach_side_room(*mazes[0], is_closed=True)
            for room in (*mazes[1:], (spec.id, size)):
                host = layout.attach_room(host, *room, host.rect.centre)
                host.is_closed = True
            return
        node = layout.attach_side_room(
            spec.id, size, spec.door_limit == 1 or bool(spec.role), excluded_host
        )
        if spec.kind == "hidden" and self.is_boss_floor and is_touching(node.rect, entrance.rect):
            raise GenerationFailedError("a boss floor's hidden room touches the entrance room")


def _filter_door_positions(node: RoomNode, candidate_positions: list[Point]) -> list[Point]:
    """Return the `candidate_positions` at which `node` accepts another door."""
    if not node.room_id:
        return candidate_positions
    spec = get_content().room[node.room_id]
    if len(node.doors) >= spec.door_limit:
        return []
    if spec.door_at == "any":
        return candidate_positions
    valid_positions = get_door_positions(spec, node.rect)
    return [position for position in candidate_positions if position in valid_positions]
