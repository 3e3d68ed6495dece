"""Schemas for rooms and placement steps.

A room is a list of steps. Each selects cells and places something on them: `{ terrain = "water", at
= "disc", inset = 2 }`, `{ item_class = "potion", count = [2, 3] }`.
"""

from functools import cache
from typing import Annotated, Literal

from msgspec import Meta

from game.content.schemas.base import (
    BrandId,
    Entry,
    FieldId,
    FixtureId,
    ItemId,
    ItemRoll,
    MonsterId,
    Percent,
    PositiveInt,
    RoomId,
    Schema,
    SmallInt,
    SwitchLogic,
    TerrainId,
)
from game.content.schemas.effects import Effects
from game.content.schemas.puzzles import Solution
from game.core.floor_id import FloorId, split_floor_id
from game.core.geometry import Point
from game.core.rng import Range

# "D:7", "Lair:4-8" or a whole branch, "Crypt"; several are joined with commas.
_FLOOR_RANGE_PATTERN = r"[A-Za-z]+(:\d+(-\d+)?)?"
FloorSelector = Annotated[
    str, Meta(pattern=rf"^{_FLOOR_RANGE_PATTERN}(, {_FLOOR_RANGE_PATTERN})*$")
]
ALL_FLOOR_NUMBERS = range(1_000_000)
MAX_COUNT = 1000
MAX_STEP_EXECUTIONS = 10_000  # for one step, including its nested steps
MAX_WIDTH, MAX_HEIGHT = 78, 36  # the maximum floor size
Width = Annotated[int, Meta(ge=3, le=MAX_WIDTH)]
Height = Annotated[int, Meta(ge=3, le=MAX_HEIGHT)]
MonsterOrTemplate = Annotated[str, Meta(extra={"ref": "monster template"})]
Count = int | Range  # unconstrained: msgspec crashes on a bounded int beside a fixed tuple
Box = tuple[int, int, int, int]  # inclusive: left, top, right, bottom


class Gradient(Schema, frozen=True, kw_only=True):
    """A selection probability that rises from 0 to 1 between the two `radii` around `centre`."""

    centre: Point
    radii: Range


class PlacementStep(ItemRoll, frozen=True, kw_only=True):
    """Selects cells and places content on them.

    The inherited `ItemRoll` keys place an item; `chance` applies to the whole step.
    """

    # Conditions.
    places: FloorSelector | None = None  # runs only on these floors
    depths: Range = (0, 99)  # runs only at these depths
    times: Count = 1  # number of repetitions
    weight: float | tuple[tuple[int, float], ...] = 1  # in a `one_of`; or (depth, weight) points

    # Cell selection. Each name is a shape, a mark or a character of the map, and
    # "not NAME" is its complement; the selection is their intersection.
    at: str | tuple[str, ...] = ()
    inset: SmallInt = 0  # shapes are drawn this far in from the walls
    rects: tuple[Box, ...] = ()  # [left, top, right, bottom], inclusive
    points: tuple[Point, ...] = ()  # [x, y]
    reach: str = ""  # cells reachable by walking from the named cells, without pushing boulders
    enclosure: str = ""  # like `reach`, but doors block
    trail: tuple[str, str] | None = None  # a winding line from one name to another
    # Then replaced by the vacant cells at this distance along clear lines.
    in_line: Range | None = None
    grow: SmallInt = 0  # then dilated by this many cells
    over: TerrainId | tuple[TerrainId, ...] = ()  # only cells with this terrain
    shrink: SmallInt = 0  # then eroded by this many cells
    gradient: Gradient | None = None
    patches: Percent | None = None  # approximate percentage of the cells, in blobs
    percent: Percent | None = None  # independent probability for each cell
    count: Count | None = None  # default: every cell for terrain, otherwise 1
    onto: bool = False  # allow placement on occupied cells
    evict: bool = False  # remove existing spawns from the cells

    # Content.

    mark: str = ""  # names the selection for later steps
    # Painted on the cells. From a list of ids, here or below, one is chosen for the whole step.
    terrain: TerrainId | tuple[TerrainId, ...] = ()
    leads: str = ""  # the stair's destination floor id, overriding the default
    needs: tuple[str, ...] = ()  # run flags that the stair requires; otherwise it logs `refusal`
    refusal: str = ""
    landing: bool = False  # a fall from the weak floor above ends here
    lit: bool | None = None
    diggable: bool | None = None
    teleport: bool | None = None  # false: nothing teleports to or from here, or falls in
    tint: Annotated[int, Meta(ge=0, le=6)] = 0  # the colour of a rainbow, from 1 for red
    field: FieldId | None = None
    feature: FixtureId | tuple[FixtureId, ...] = ()  # a fixture for each cell
    hidden: bool = False  # the fixture starts undiscovered
    tell: bool = True  # a hidden trap is marked by the `tell` of its spec
    detail: str | tuple[str, ...] = ()  # chosen per cell
    holds: tuple[ItemRoll, ...] = ()  # inside the feature, or carried by the monster
    links: str = ""  # the fixture is a switch that powers the named cells
    logic: SwitchLogic = "all"  # how many of a cell's switches must be on
    inverted: bool = False  # the switch counts as on while it is off
    on_power: Effects = ()  # applied to the cells when they gain power; default: the fixture's
    monster: MonsterId | tuple[MonsterId, ...] = ()  # spawned on each cell
    local: bool = False  # one of the floor's own monsters
    asleep: bool = False
    guards: bool = False  # awake, but stationary until it sees an enemy
    boss: bool = False
    scaled: bool = False  # raised to the level of the floor, if weaker
    side: Literal["hostile", "peaceful", "ally"] | None = None
    loot: bool = False  # an item of any class
    per_depth: Percent = 0  # added to the stack for each floor of depth
    on_show: bool = False  # the item is a display item, which monsters can snatch
    for_sale: bool = False  # the item must be bought
    price: Annotated[int, Meta(ge=0)] = 0  # with `for_sale`; default: by the item and the depth
    identified: bool = False  # the item is fully identified on sight
    distinct: bool = False  # the item's id differs from those placed in the room before it
    # Removing one such item from the room replaces the others with this fixture.
    exclusive: FixtureId | None = None
    effects: Effects = ()  # applied once to the selected cells
    when: str = ""  # the run flag that triggers `effects`; default: when the player enters
    unless: str = ""  # disabled once this run flag is set
    on_entering: Box | None = None  # trigger area; default: the room

    # Nested steps, restricted to the selected cells.

    each: bool = False  # run the nested steps once per cell instead of once per selection
    also: "tuple[PlacementStep, ...]" = ()  # nested steps that all run on the selected cells
    one_of: "tuple[PlacementStep, ...]" = ()  # nested steps, of which one is chosen by `weight`

    def __post_init__(self) -> None:
        for count_range in (self.times, self.count or 0):
            low, high = (count_range, count_range) if isinstance(count_range, int) else count_range
            if not 0 <= low <= high <= MAX_COUNT:
                raise ValueError(f"`times` and `count` must be low to high, in 0 to {MAX_COUNT}")
        if (self.also or self.one_of) and self.count_max_executions() > MAX_STEP_EXECUTIONS:
            raise ValueError(
                f"a step and its nested steps may run at most {MAX_STEP_EXECUTIONS:,} times"
            )

    def count_max_executions(self) -> int:
        """Return the maximum number of executions of this step and its nested steps."""
        times = self.times if isinstance(self.times, int) else self.times[1]
        max_alternative_count = max(
            (step.count_max_executions() for step in self.one_of), default=0
        )
        return times * (
            1 + max_alternative_count + sum(step.count_max_executions() for step in self.also)
        )


class MonsterWeights(Schema, frozen=True, kw_only=True):
    """Weights that divide `share` percent among monsters. Rows that match a floor are summed.

    If `places` is a list, a pair of weights is interpolated linearly from its first entry to its
    last. A template id, such as `zombie`, means that template applied to a base monster eligible at
    the depth.
    """

    places: FloorSelector | tuple[FloorSelector, ...]  # the floors that the row applies to
    share: Percent = 100
    weights: dict[MonsterOrTemplate, float | tuple[float, float]]


class WeaponTable(Schema, frozen=True, kw_only=True):
    places: FloorSelector
    brand: tuple[BrandId, ...]  # one of these
    weapons: dict[MonsterId, tuple[ItemId, ...]]


class MonsterRoomSpec(Schema, frozen=True, kw_only=True):
    """Fills a room with sleeping monsters, marking their cells "boss", "crowd" and (both)
    "horde".
    """

    cap: SmallInt = 27  # maximum number of monsters
    count: tuple[PositiveInt, PositiveInt] | None = None  # a range to roll, in place of `cap`
    monsters: tuple[MonsterWeights, ...]  # the room is generated only on floors that a row matches
    bosses: tuple[MonsterWeights, ...] = ()  # one leader is chosen from these
    arms: tuple[WeaponTable, ...] = ()  # weapons that the monsters carry
    prize: ItemRoll | None = None  # carried by the leader, or else the monster farthest in
    # Switches, of which one is placed outside and linked to the door and the interior.
    exploits: tuple[FixtureId, ...] = ()

    def __post_init__(self) -> None:
        if self.count and self.count[0] > self.count[1]:
            raise ValueError("`count` must be ordered low to high")


class RoomSpec(Entry, frozen=True, kw_only=True):
    """A room: where it is generated, its size, and the steps that fill it."""

    # determines how it is selected; see rooms.md
    kind: Literal["standard", "connection", "special", "hidden", "quest", "monster", "boss"]
    # A room with a role is generated only when the builder requests that role.
    role: Literal["", "entrance", "exit", "maze", "branch", "portal", "landing", "lair"] = ""

    # Eligibility.
    weight: float = 1  # relative to eligible rooms of the same kind and role; 0 is never selected
    regions: tuple[str, ...] = ()  # default: any
    depths: Range = (0, 99)  # the depths at which it can be selected
    always: FloorSelector | None = None  # each of these floors has one
    once: bool = False  # at most once per run
    group: str = ""  # a floor draws no special room whose group it already has

    # Layout constraints.
    width: tuple[Width, Width] = (5, 10)  # with its walls; a `map` sets both
    height: tuple[Height, Height] = (5, 9)
    odd: bool = False  # width and height must be odd
    max_doors: SmallInt | None = None  # default: any number if standard or a connection, else one
    door_at: Literal["any", "middle"] = "any"  # of a wall; never a corner
    door: TerrainId | None = None  # default: a secret door if hidden, else the builder's choice
    asks: tuple[ItemId, ...] = ()  # items placed elsewhere on the floor, such as a key
    below: RoomId | None = None  # the floor below holds this room
    # Allowed floor decoration. Default: all four if standard or a connection, else none.
    allows: tuple[Literal["water", "grass", "traps", "monsters"], ...] | None = None

    # Painting: defined with the first door on the left, then rotated to fit.

    floor: TerrainId = "floor"  # the terrain that fills the interior
    wall: TerrainId | None = None  # default: the floor's wall terrain
    map: str = ""  # the interior without its walls, drawn with the first door on the left
    legend: dict[str, TerrainId] = {}  # overrides the default room legend
    # Safe paths link its doors and spawns. Default: true, unless special, hidden or monster.
    joined: bool | None = None
    path: TerrainId | None = None  # the terrain of those paths; default: its floor
    horde: MonsterRoomSpec | None = None  # the monsters of a room of kind "monster"
    place: tuple[PlacementStep, ...] = ()  # placement steps, run in order
    solutions: tuple[Solution, ...] = ()  # of a puzzle; the checker plays each, see puzzles.md

    def __post_init__(self) -> None:
        if self.map and len({len(row) for row in self.map.split()}) != 1:
            raise ValueError("the rows of the map differ in length")
        rows = self.map.split()
        if rows and (len(rows[0]) > MAX_WIDTH - 2 or len(rows) > MAX_HEIGHT - 2):
            raise ValueError(f"a room's map is at most {MAX_WIDTH - 2}x{MAX_HEIGHT - 2}")
        if self.width[0] > self.width[1] or self.height[0] > self.height[1]:
            raise ValueError("`width` and `height` must be ordered low to high")

    @property
    def is_random(self) -> bool:
        """Whether the room takes part in random selection."""
        return self.weight > 0 and not self.always

    @property
    def is_through_room(self) -> bool:
        return self.kind in ("standard", "connection")

    @property
    def door_limit(self) -> int:
        return self.max_doors or (99 if self.is_through_room else 1)

    @property
    def door_terrain(self) -> str | None:
        return self.door or ("secret_door" if self.kind == "hidden" else None)

    def can_contain(self, addition: str) -> bool:
        return self.is_through_room if self.allows is None else addition in self.allows

    def is_eligible(self, region: str, depth: int) -> bool:
        """Return whether the room can be randomly selected in `region` at `depth`."""
        in_region = not self.regions or region in self.regions
        return self.is_random and in_region and self.depths[0] <= depth <= self.depths[1]


def is_floor_selected(selector: str | None, floor_id: str) -> bool:
    """Return whether `selector` includes `floor_id`.

    >>> [is_floor_selected("D:7-9, Orc", text) for text in ("D:9", "D:10", "Orc:2")]
    [True, False, True]
    """
    if not selector:
        return False
    branch, number = FloorId.parse(floor_id)
    for selected_branch, floors in parse_floor_selector(selector):  # `any` is twice as slow
        if branch == selected_branch and number in floors:
            return True
    return False


@cache
def parse_floor_selector(selector: str) -> list[tuple[str, range]]:
    """Return (branch, floor numbers) for each comma-separated range in `selector`."""
    floor_ranges = []
    for floor_range in selector.split(", "):
        branch, floors = split_floor_id(floor_range)
        first, _, last = floors.partition("-")
        floor_ranges.append(
            (branch, range(int(first), int(last or first) + 1) if floors else ALL_FLOOR_NUMBERS)
        )
    return floor_ranges
