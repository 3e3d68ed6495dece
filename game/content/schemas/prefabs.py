"""Schemas for prefab levels: a character map, a legend and placement steps."""

from typing import Annotated, Literal

from msgspec import Meta

from game.content.schemas.base import Entry, Glyph, ItemId, MonsterId, Schema, SmallInt, TerrainId
from game.content.schemas.rooms import MAX_HEIGHT, MAX_WIDTH, PlacementStep
from game.content.schemas.secrets import RouteGuide
from game.core.geometry import Point


class TerrainChoice(Schema, frozen=True, kw_only=True):
    """Random terrain for a set of map letters.

    With one letter, one of its cells becomes `one`; with several, all cells of one letter do. The
    others become `rest`.
    """

    one: TerrainId
    rest: TerrainId = "wall"


class PrefabSpec(Entry, frozen=True, kw_only=True):
    """A prefab level. `text` is logged on arrival; stairs lead to the adjacent floor numbers."""

    place: Annotated[str, Meta(pattern=r"^[A-Za-z]+:[1-9]\d{0,2}$")]  # its floor id
    depth: Annotated[int, Meta(ge=1, le=99)]  # difficulty, as the equivalent main dungeon depth
    palette: str
    denizens: tuple[MonsterId, ...] = ()  # for `local` steps and for summonings

    lit: bool = True  # these three are per-cell defaults that `rules` can override
    diggable: bool = True
    teleport: bool = True
    sight: SmallInt = 8  # the player's sight radius
    mappable: bool = True
    soft_floor: bool = False  # a pick can dig down to the floor below

    tools: tuple[Literal["dig", "fly"], ...] = ()  # tools that validation assumes available
    lifeline: ItemId | None = None  # the player cannot lose this item on this floor
    # Each pair must be connected by dry terrain, without tools.
    routes: tuple[tuple[Point, Point], ...] = ()

    map: str  # short rows are padded with spaces
    legend: dict[Glyph, TerrainId | PlacementStep] = {}  # overrides the default prefab legend
    # Keyed by map letters.
    sets: dict[Annotated[str, Meta(min_length=1)], TerrainChoice] = {}
    rules: tuple[PlacementStep, ...] = ()  # placement steps, run after the map is drawn
    guide: RouteGuide | None = None  # a trail and murals that lead to the down stair

    def __post_init__(self) -> None:
        width, height = self.size
        if not (3 <= width <= MAX_WIDTH and 3 <= height <= MAX_HEIGHT):
            max_size = f"{MAX_WIDTH}x{MAX_HEIGHT}"
            raise ValueError(f"map size is {width}x{height}; it must be from 3x3 to {max_size}")
        for letter in "".join(self.sets):
            if letter not in self.map or letter in self.legend:
                raise ValueError(f"`sets` letter {letter!r} must be in `map` and not in `legend`")
        for x, y in (end for route in self.routes for end in route):
            if not (0 <= x < width and 0 <= y < height):
                raise ValueError(f"`routes` endpoint {x},{y} is outside the {width}x{height} map")

    @property
    def size(self) -> tuple[int, int]:
        rows = self.map.splitlines()
        return max(map(len, rows), default=0), len(rows)
