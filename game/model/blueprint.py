"""A generated floor and its spawn list, before any entity is created."""

from typing import Literal

from msgspec import Struct

from game.content.schemas.base import SwitchLogic
from game.content.schemas.effects import Effects
from game.core.geometry import Point
from game.model.floor import Floor
from game.model.items import Item


class MonsterSpawn(Struct, tag=True):
    """A monster to create when the floor is first entered."""

    id: str
    position: Point
    asleep: bool = False
    boss: bool = False  # the leader of its room
    side: Literal["hostile", "peaceful", "ally"] | None = None  # None uses the spec's default
    scaled: bool = False  # raise its level to the floor's, if lower
    carries: tuple[Item, ...] = ()  # dropped on death; a weapon adds its brand to attacks
    guards: bool = False  # stationary until it sees an enemy


class ItemSpawn(Struct, tag=True):
    """A ground item to create when the floor is first entered."""

    item: Item
    position: Point
    price: int = 0
    is_display_item: bool = False  # a reward or bait; excluded from auto-pickup
    is_identified: bool = False  # seeing it identifies its type
    exclusive_group: tuple[Point, str] | None = None  # the fields of `ExclusiveChoice`


class SwitchLink(Struct, frozen=True):
    """The initial values of a fixture's `Switch` component."""

    cells: tuple[Point, ...]
    logic: SwitchLogic = "all"
    is_inverted: bool = False
    effects: Effects = ()  # default: the fixture's `on_power`


class FixtureSpawn(Struct, tag=True):
    """A fixture (trap, plant, container or feature) to create when the floor is first entered."""

    id: str
    position: Point
    hidden: bool = False
    contents: tuple[Item, ...] = ()
    detail: str = ""  # a corpse's monster id, or the text of a sign or headstone
    link: SwitchLink | None = None


Spawn = MonsterSpawn | ItemSpawn | FixtureSpawn


class Blueprint(Struct):
    """The output of floor generation: a `Floor` and the entities to spawn on it."""

    floor: Floor
    spawns: list[Spawn] = []
