"""Game events. `game.engine.event_handlers` lists the handlers of each type."""

from typing import Literal

from msgspec import Struct

from game.content.messages import MessageArguments, Tone
from game.content.schemas.base import Colour, Force
from game.core.geometry import Point
from game.model.items import Item


class Event(Struct, frozen=True, forbid_unknown_fields=True):
    """Base class of events."""


class Message(Event, frozen=True):
    """A line of the message log. `text` is for display only; logic reads the other fields."""

    text: str
    tone: Tone = "plain"
    turn: int = 0
    template_id: str = ""  # empty for messages from the UI and from format-1 saves
    arguments: MessageArguments = {}
    monster_ids: tuple[str, ...] = ()  # the visible monsters that the message names
    is_mergeable: bool = False  # with the same message about other monsters


class VisualEffect(Event, frozen=True):
    """An animation request. `cells` contains only cells visible to the player."""

    kind: Literal["missile", "blast", "rise", "hit"]
    cells: tuple[Point, ...]
    colour: Colour = "white"


class PowerReleased(Event, frozen=True):
    """A bolt or blast reached `position`. For presentation: it has no handlers."""

    kind: Literal["bolt", "blast"]
    position: Point
    tags: tuple[str, ...]  # the forces, elements and fields of its effects


class Moved(Event, frozen=True):
    entity: int
    origin: Point
    destination: Point


class Attacked(Event, frozen=True):
    attacker: int
    defender: int
    hit: bool
    missile: Item | None = None
    is_reaction: bool = False  # triggered by a hook, such as a riposte
    is_surprise: bool = False  # the defender was unaware


class Damaged(Event, frozen=True):
    entity: int
    amount: int
    source: int | None


class Died(Event, frozen=True):
    """A creature died. It is already off the map; the last handler of this event deletes the
    entity.
    """

    entity: int
    position: Point
    killer: int | None


class Despawned(Event, frozen=True):
    """A creature was removed from the map without dying."""

    entity: int


class ItemRemoved(Event, frozen=True):
    """A ground item left `position` for any reason: pickup, explosion, theft or fire."""

    item: Item
    position: Point


class ItemBroken(Event, frozen=True):
    """A force destroyed the ground item at `position`."""

    item: Item
    position: Point


class ItemLanded(Event, frozen=True):
    position: Point


class Searched(Event, frozen=True):
    position: Point
    radius: int


class Waited(Event, frozen=True):
    entity: int


class RoomEntered(Event, frozen=True):
    """The player entered a room for the first time."""

    room_id: str
    room_kind: str


class CellDisturbed(Event, frozen=True):
    """An effect sets off the contact traps and plants at `position`."""

    position: Point


class TrapFound(Event, frozen=True):
    """The hidden trap at the visible cell `position` was revealed without triggering."""

    position: Point


class FixtureTriggered(Event, frozen=True):
    """A trap, plant or container triggered. Precedes the events of its effects."""

    fixture_id: str
    position: Point


class DoorFound(Event, frozen=True):
    position: Point


class TerrainChanged(Event, frozen=True):
    """Terrain changed at `position`.

    Emitted only for cells where a handler may have an effect, because a fire changes hundreds of
    cells at once.
    """

    position: Point
    previous_terrain: str
    force: Force | None


class StatusEnded(Event, frozen=True):
    entity: int
    status: str
    expired: bool


class Noise(Event, frozen=True):
    position: Point
    radius: int


class FlagSet(Event, frozen=True):
    flag: str


class FloorEntered(Event, frozen=True):
    floor_id: str
    is_first_visit: bool


class ItemEquipped(Event, frozen=True):
    """The player wielded or put on `item`."""

    entity: int
    item: Item


class ItemUnequipped(Event, frozen=True):
    """`item` left its equipment slot: it was removed, replaced, dropped, thrown or sold."""

    entity: int
    item: Item


class ItemUsed(Event, frozen=True):
    """The player used `item`, aimed at `target`. Precedes the events of the item's effects."""

    entity: int
    item: Item
    target: Point


class SpellCast(Event, frozen=True):
    """The player cast a spell or role ability. Precedes the events of the spell's effects."""

    entity: int
    spell_id: str
    target: Point


class FoodEaten(Event, frozen=True):
    """An effect fed the player. `nutrition` is in turns of food, before the `MAX_FOOD` limit."""

    entity: int
    nutrition: int


class Healed(Event, frozen=True):
    """An effect restored `amount` HP, at least 1. Natural regeneration does not emit this."""

    entity: int
    amount: int


class LevelChanged(Event, frozen=True):
    """The player gained or lost experience levels."""

    entity: int
    previous_level: int
    level: int
