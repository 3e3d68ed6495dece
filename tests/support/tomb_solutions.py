"""The prepared solution of each tomb, as key presses.

Cells are in room coordinates, as in `assets/data/rooms/tombs.toml`: the door is on the left.
"""

from game.core.geometry import add_points
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.mapgen.builders.corridors import get_door_front

USE, TAKE_BAIT, DROP_ITEM, RAISE_BRIDGE = "g", "take bait", "drop item", "gb"
STATUE_PUSHES = [
    ((1, 1), (1, 1)), ((4, 1), (0, 1)), ((7, 1), (-1, 1)), ((7, 4), (-1, 0)),
    ((7, 7), (-1, -1)), ((4, 7), (0, -1)), ((1, 7), (1, -1)),
]  # fmt: skip
# Each step walks to a cell, then moves in a direction or performs an action.
TOMB_SOLUTIONS = {
    "mummy_tomb": [*STATUE_PUSHES, ((4, 4), TAKE_BAIT)],
    "mummy_tomb_cistern": [((1, 5), USE), ((3, 3), TAKE_BAIT)],
    "mummy_tomb_island": [((1, 2), RAISE_BRIDGE), ((1, 6), USE), ((1, 6), USE), ((-1, 4), "")],
    "mummy_tomb_gatehouse": [
        ((3, 4), (1, 0)), ((6, 4), TAKE_BAIT), ((6, 4), (-1, 0)), ((1, 5), (0, 1)), ((-1, 4), ""),
    ],
    "mummy_tomb_pyre": [
        ((1, 2), (1, 0)), ((2, 2), (1, 0)), ((3, 2), (1, 0)), ((4, 3), (1, -1)),
        ((7, 7), DROP_ITEM), ((4, 4), TAKE_BAIT),
    ],
    "mummy_tomb_grates": [((3, 4), "first"), ((3, 4), "second"), ((4, 4), TAKE_BAIT)],
}  # fmt: skip
GRATE_CELLS = {"first": (3, 3), "second": (3, 5)}  # a cell that only this lever is linked to


class TombSolver:
    """Plays the tomb that `harness` spawned last."""

    def __init__(self, harness):
        self.harness, self.room = harness, harness.world.floor.rooms[-1]
        self._door = door = self.room.doors[0]
        front = get_door_front(self.room.rect, door)
        self._x_axis = (door[0] - front[0], door[1] - front[1])
        # The headstone is one cell above the threshold, which fixes the room's reflection.
        threshold, headstone = add_points(door, self._x_axis), self.find_fixture("headstone")
        self._y_axis = (threshold[0] - headstone[0], threshold[1] - headstone[1])

    def find_fixture(self, fixture_id):
        return self.harness.find_fixtures(fixture_id, self.room.rect)[0]

    def to_floor_direction(self, offset):
        return tuple(
            offset[0] * x + offset[1] * y for x, y in zip(self._x_axis, self._y_axis, strict=True)
        )

    def to_floor_position(self, cell):
        offset = (cell[0], cell[1] - self.room.rect.height // 2)
        return add_points(self._door, self.to_floor_direction(offset))

    def take_bait(self):
        self.harness.walk_to(self.find_fixture("mummy_trap"))
        self.harness.pick_up()

    def run_solution(self):
        harness = self.harness
        for cell, action in TOMB_SOLUTIONS[self.room.id]:
            harness.walk_to(self.to_floor_position(cell))
            if isinstance(action, tuple):
                harness.send_move(self.to_floor_direction(action))
            elif action == TAKE_BAIT:
                harness.pick_up()
            elif action == DROP_ITEM:
                inventory = harness.world.get_component(PLAYER_ID, Inventory)
                letters = [key for key in inventory.items if key not in inventory.equipped]
                harness.send_keys(
                    "d" + min(letters, key=lambda key: inventory.items[key].spec.price)
                )
            elif action in GRATE_CELLS:
                harness.bump_cell(harness.find_switch(self.to_floor_position(GRATE_CELLS[action])))
            else:
                harness.send_keys(action)
