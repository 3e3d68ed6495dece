"""The recorded view of one moment.

These types are part of the save format. They hold final appearances, and no value that needs the
content to interpret. A new `Scene` field needs a default; array-like types grow only at the end.
"""

from typing import NamedTuple

from msgspec import Struct

from game.core.geometry import Point


class RecordedSprite(NamedTuple):
    """A creature, item or fixture."""

    glyph: str = "?"
    colour: str = "white"
    sprite: str = ""
    tinted: bool = False
    status_icon: str = ""
    dimmed: bool = False
    is_item: bool = False
    name: str = ""  # of a monster
    is_boss: bool = False
    entity: int = 0  # identifies a creature across frames
    price: int = 0
    is_dead: bool = False


class RecordedField(NamedTuple):
    id: str
    glyph: str
    colour: str
    spreads: str
    is_fire: bool


class RecordedEffect(NamedTuple):
    """See `game.recording.effects` for the kinds."""

    kind: str
    cells: tuple[Point, ...] = ()
    colour: str = ""
    entity: int = 0
    value: int = 0


class RecordedMessage(NamedTuple):
    text: str
    tone: str
    turn: int


class Scene(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The values that a delta replaces whole. Those that change together share a field."""

    floor_id: str = ""
    floor_title: str = ""
    palette: str = ""
    size: tuple[int, int] = (0, 0)
    terrain_ids: tuple[str, ...] = ()  # by terrain code
    fields: tuple[RecordedField, ...] = ()
    player: RecordedSprite = RecordedSprite()
    position: Point = (0, 0)
    monsters: tuple[RecordedSprite, ...] = ()
    monster_positions: tuple[Point, ...] = ()
    monster_health: tuple[int, ...] = ()  # out of `HEALTH_SCALE`
    telegraphed_cells: tuple[Point, ...] = ()
    effects: tuple[RecordedEffect, ...] = ()
    role: str = ""
    level: int = 0
    hp: int = 0
    max_hp: int = 0
    mana: int = 0
    max_mana: int = 0  # 0 if the player has no spells
    strength: int = 0
    gold: int = 0
    statuses: tuple[tuple[str, str], ...] = ()  # name and colour
    equipment: tuple[str, ...] = ()
    end_cause: str = ""


RecordedObjects = dict[Point, tuple[RecordedSprite, ...]]  # the last is on top
MAX_RECORDED_MESSAGES = 12
HEALTH_SCALE = 420  # divisible by 1 to 7, so that the thresholds of health bars are exact


class RecordedFrame(NamedTuple):
    turn: int = 0
    scene: Scene = Scene()
    # One byte per cell, in [x, y] order: terrain, visible, searched, tints and `field ID`.
    grids: dict[str, bytes] = {}
    objects: RecordedObjects = {}
    messages: tuple[RecordedMessage, ...] = ()  # the end of the log
