"""The state of one floor: grids, rooms, exits, triggers and the player's map memory."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from msgspec import Struct

from game.content.schemas.effects import Effects
from game.content.schemas.environment import TerrainSpec
from game.core.geometry import Point, Rect, get_neighbours
from game.core.masks import Grid, Mask
from game.model.items import Item
from game.model.terrain import get_terrain_table

RoomKind = Literal["standard", "connection", "special", "hidden", "quest", "monster", "boss"]


class Room(Struct, forbid_unknown_fields=True):
    """A generated room on a floor."""

    id: str
    kind: RoomKind
    rect: Rect  # including the walls
    doors: list[Point] = []
    entered: bool = False
    mirrored: bool = False  # painted as its reflection about the line through its first door


class FloorExit(Struct, frozen=True, forbid_unknown_fields=True):
    """A staircase or portal to the floor `destination`.

    The player arrives on the exit that leads back, or else at `Floor.arrival_position`.
    `destination` may be "quest:own" or "quest:other", because floor generation does not depend on
    the role.
    """

    destination: str
    required_flags: tuple[str, ...] = ()  # run flags
    rejection_message: str = ""  # shown while a required flag is unset
    warning: str = ""  # danger warning, confirmed before the first visit


class Trigger(Struct, frozen=True, forbid_unknown_fields=True):
    """Applies `effects` to `cells` once, when the run flag `flag` is set or the player enters
    `area`.
    """

    effects: Effects
    cells: tuple[Point, ...] = ()  # empty means the player's cell
    flag: str = ""
    area: Rect | None = None
    cancel_flag: str = ""  # a run flag that disables the trigger


class RememberedEntity(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An item or fixture as the player last saw it."""

    fixture: str = ""
    item: Item | None = None
    price: int = 0
    is_display_item: bool = False  # a reward, bait or dropped item; excluded from auto-pickup
    spent: bool = False


class Floor(Struct, kw_only=True, forbid_unknown_fields=True):
    """One dungeon floor. Arrays have shape (width, height); out-of-bounds cells are solid."""

    floor_id: str
    terrain: Grid
    lit: Mask  # an unlit cell is visible only at short range
    no_dig: Mask
    no_teleport: Mask  # no teleport or fall ends here, and no long-range teleport starts here
    tints: Grid  # 0 for no tint, or 1 to 6 for the rainbow colours starting at red
    memory: Grid  # terrain as the player last saw it
    visible: Mask
    searched: Mask

    title: str = ""  # for example "the Sewers"
    depth: int = 1  # difficulty, as the equivalent main-branch depth
    palette: str = "sewers"
    feeling: str | None = None
    arrival_message: str = ""  # logged on the first visit
    sight_radius: int = 8
    mappable: bool = True
    can_dig_down: bool = False  # a pick can dig through to the floor below
    required_item_id: str = ""  # needed to leave the floor, so the player cannot discard it
    arrival_position: Point = (0, 0)
    floor_below_id: str = ""  # fall destination; if empty, a chasm damages and returns the player
    landing_position: Point | None = None  # destination of a fall through the weak floor above
    summon_monster_ids: list[str] = []  # candidates for summon effects on this floor
    rooms: list[Room] = []
    exits: dict[Point, FloorExit] = {}
    triggers: list[Trigger] = []

    fields: dict[str, Grid] = {}  # only fields with a nonzero cell
    # Fixtures first; the last is on top.
    remembered_entities: dict[Point, tuple[RememberedEntity, ...]] = {}
    # Last seen position of each named or trading peaceful monster, by id.
    npc_positions: dict[str, Point] = {}
    regrown_cells: list[Point] = []  # created during play; trampling or digging them drops nothing

    @classmethod
    def create_filled(cls, floor_id: str, width: int, height: int, fill: str = "wall") -> "Floor":
        """Return a lit, unexplored floor of `width` x `height` cells of the terrain `fill`."""
        shape = (width, height)
        return cls(
            floor_id=floor_id,
            terrain=np.full(shape, get_terrain_table().code_by_id[fill], np.uint8),
            lit=np.ones(shape, np.bool_),
            no_dig=np.zeros(shape, np.bool_),
            no_teleport=np.zeros(shape, np.bool_),
            tints=np.zeros(shape, np.uint8),
            memory=np.zeros(shape, np.uint8),
            visible=np.zeros(shape, np.bool_),
            searched=np.zeros(shape, np.bool_),
        )

    @property
    def width(self) -> int:
        return int(self.terrain.shape[0])

    @property
    def height(self) -> int:
        return int(self.terrain.shape[1])

    def contains_point(self, position: Point) -> bool:
        """Return whether `position` is within the map bounds."""
        width, height = self.terrain.shape
        return bool(0 <= position[0] < width and 0 <= position[1] < height)

    def list_neighbours(self, position: Point) -> list[Point]:
        """Return the cells adjacent to `position` that are within the map bounds."""
        return list(filter(self.contains_point, get_neighbours(position)))

    def get_terrain(self, position: Point) -> TerrainSpec:
        """Return the actual terrain at `position`, regardless of what the player remembers."""
        (x, y), (width, height) = position, self.terrain.shape
        in_bounds = 0 <= x < width and 0 <= y < height  # `contains_point`, inlined for speed
        return get_terrain_table().specs[self.terrain.item(x, y) if in_bounds else 0]

    def get_remembered_terrain(self, position: Point) -> TerrainSpec:
        """Return the terrain that the player remembers at `position`."""
        return get_terrain_table().specs[
            self.memory.item(position) if self.contains_point(position) else 0
        ]

    def create_mask(self, points: Iterable[Point]) -> Mask:
        """Return a floor-sized mask that is True at `points`."""
        mask = np.zeros(self.terrain.shape, np.bool_)
        for position in points:
            mask[position] = True
        return mask

    def get_room_at(self, position: Point) -> Room | None:
        """Return the room whose interior contains `position`; of overlapping rooms, the
        last added.
        """
        x, y = position
        for room in reversed(self.rooms):
            left, top, width, height = room.rect
            if 0 < x - left < width - 1 and 0 < y - top < height - 1:
                return room
        return None
