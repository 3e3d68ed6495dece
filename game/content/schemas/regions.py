"""Schemas for regions and floor feelings: generation parameters and spawn tables."""

from typing import Annotated, Literal

from msgspec import Meta

from game.content.schemas.base import (
    Entry,
    FixtureId,
    ItemId,
    ItemRoll,
    MonsterId,
    Percent,
    RoomId,
    Schema,
    SmallInt,
    StatusId,
    TerrainId,
)
from game.content.schemas.rooms import FloorSelector
from game.core.rng import Range

LayoutStyle = Literal[
    "rooms",  # loops of rooms; the other styles generate the whole floor at once
    "caves", "wilds", "cells", "galleries", "web", "halls", "palace", "streets", "catacombs",
    "ruins",
]  # fmt: skip
Weight = Annotated[float, Meta(ge=0)]


class TerrainPatch(Schema, frozen=True, kw_only=True):
    """Replaces `cover` percent of the terrain `over`. For walls, only exposed cells count."""

    terrain: TerrainId
    over: TerrainId = "floor"
    cover: Percent
    scale: Weight = 0  # approximate patch height in rows; 0 samples each cell independently
    winding: bool = False  # winding bands instead of blobs
    inset: SmallInt = 0  # minimum distance from any wall


class GuaranteedRoom(Schema, frozen=True, kw_only=True):
    """A room that every run has on one of the floors in `places`."""

    room: RoomId | Annotated[tuple[RoomId, ...], Meta(min_length=1)]  # from a list, one is chosen
    places: FloorSelector
    leads: str = ""  # the destination of its stair or portal
    warning: str = ""  # confirmation text for taking that stair


class FeelingSpec(Entry, frozen=True, kw_only=True):
    """A floor-wide generation modifier. `text` is logged on arrival."""

    weight: Weight = 1  # relative to other feelings
    patches: tuple[TerrainPatch, ...] = ()
    void: TerrainId | None = None  # fills the space between rooms
    dark: Percent = 0  # percentage of rooms that are unlit
    size: float = 1  # multiplies its rooms, monsters and loot
    traps: float = 1  # multiplies the trap count
    # Additional; restricts the feeling to floors that allow hidden rooms.
    hidden_rooms: SmallInt = 0


class RegionSpec(Entry, frozen=True, kw_only=True):
    """A range of floors in a branch. `text` is logged on arrival at the first."""

    branch: str  # the prefix of its floor ids: letters only; "D" is the main dungeon
    floors: Range  # its first and last floor numbers
    depths: Range  # difficulty of the first and last floors, as main dungeon depths
    palette: str
    alias: str = ""  # another name, under which its floors count from 1
    rule: StatusId | None = None  # the player has it here; its `text` is stated at the entrance
    rune: ItemId | None = None  # taking it clears the branch, and opens a portal out of it

    # Run plan parameters.
    entrance: GuaranteedRoom | None = None  # the room that leads here from another branch
    promises: tuple[GuaranteedRoom, ...] = ()  # other rooms that every run has
    special_rooms: Range = (0, 0)  # per floor, including guaranteed rooms
    always_monster_room: bool = False  # if no floor rolls a monster room, a valid one is given one
    hidden_rooms: Range = (0, 0)  # per region; at most one per floor
    hidden_on: FloorSelector | None = None  # floors that may have a hidden room
    feeling_chance: Percent = 0  # probability of a feeling on each floor in `feelings_on`
    feelings_on: FloorSelector | None = None
    rations: dict[ItemId, SmallInt] = {}  # exact item counts for the region

    # Layout parameters.
    style: LayoutStyle = "rooms"
    # floor width and height; a branch floor grows if its planned rooms need more
    size: tuple[Annotated[int, Meta(ge=38, le=78)], Annotated[int, Meta(ge=15, le=36)]] = (78, 20)
    rooms: Range = (0, 0)  # standard rooms, excluding the entrance and the exit
    passages: Percent = 30  # percentage of rooms that are entered through a short passage
    doors: Percent = 100  # percentage of connections between standard rooms; the rest are open
    merges: Percent = 0  # percentage of those connections where the whole shared wall is removed
    erosion: Percent = 0  # percentage of the walls of standard rooms that are eroded
    wall: TerrainId = "wall"
    patches: tuple[TerrainPatch, ...] = ()
    dark: Percent = 0  # percentage of the floor that is unlit
    sight: SmallInt = 8  # the player's sight radius

    # Spawn parameters.
    features: dict[FixtureId, Range] = {}  # count of each fixture on a floor
    traps: dict[FixtureId, Weight] = {}  # weight of each trap
    trap_count: Range = (0, 0)  # per floor
    hidden_traps: Percent = 50  # percentage of traps
    # Weights from the first floor to the last; a short list is stretched over them.
    monsters: dict[MonsterId, Annotated[tuple[Weight, ...], Meta(min_length=1)]] = {}
    population: Range = (0, 0)  # monsters per floor
    asleep: Percent = 75  # percentage of monster groups
    scaled: bool = False  # monsters weaker than the floor are raised to its level
    residents: tuple[MonsterId, ...] = ()  # one of each far from the arrival, if no room has it
    supplies: tuple[ItemRoll, ...] = ()  # on every floor
    loot: Range = (0, 0)  # random items per floor
    gold: Range = (0, 0)  # piles
    containers: dict[FixtureId, Percent] = {}  # percentage of loot placed in each container
    mimics: dict[MonsterId, Percent] = {}  # percentage of loot carried by each mimic
