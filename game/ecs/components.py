"""ECS components.

Any mix of components is a valid entity; a system ignores an entity that lacks one that it needs.
A creature has `CREATURE_COMPONENT_TYPES` and either Player or AI. A ground item has Position and
GroundItem. A fixture has Position, Fixture and those of `game.ecs.fixture_components`.
"""

from typing import Literal

from msgspec import Struct

from game.content.schemas.base import SwitchLogic
from game.content.schemas.effects import Effects
from game.core.geometry import Point
from game.model.items import Item

Faction = Literal["hostile", "peaceful", "ally"]  # the player's faction is "ally"
BehaviourState = Literal["asleep", "wandering", "hunting", "lurking", "guarding"]


class Component(Struct, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    """Base class of components; the class name is the serialization tag."""


class DerivedComponent(Component):
    """Base class of components that `World` derives from content. They are not saved."""


class Position(Component):
    """The map cell of an entity. Move creatures with `World.set_position`, which updates
    the index.
    """

    point: Point


class Creature(Component):
    """Identity, faction and level of the player or a monster."""

    kind: str  # a monster id, or the player's role id
    faction: Faction
    level: int
    boss: bool = False
    extra_attacks: int = 0  # additional attacks per turn gained during play


class Health(Component):
    """Current and base maximum hit points."""

    hp: int
    base_max_hp: int  # maximum HP before modifiers


class NextTurn(Component):
    """The clock tick at which a creature next acts."""

    ready_tick: int  # compared with `RunState.clock`


class StatusEffects(Component):
    """A creature's active statuses and ability cooldowns."""

    statuses: dict[str, int] = {}  # turns left by status id; 0 lasts until its cause is removed
    cooldowns: dict[str, int] = {}  # clock tick at which each ability is ready


class Inventory(Component):
    """A creature's carried and equipped items."""

    items: dict[str, Item] = {}  # keyed by inventory letter
    equipped: list[str] = []  # inventory letters
    spell_letters: dict[str, str] = {}  # by spell id; items take these letters last
    missile_letters: dict[str, str] = {}  # by item id; reserved until that missile returns


class Windup(Struct, forbid_unknown_fields=True):
    """A telegraphed ability, and the cells that it will hit."""

    ability: str
    target: Point
    cells: list[Point]
    turns_left: int
    last_updated_turn: int = -1  # the player turn on which `turns_left` was last set
    is_tracking: bool = False  # `target` and `cells` follow the player
    interrupt_hp: int = 0  # the wind-up fails when the monster's HP falls to this value


class AI(Component):
    """The behaviour state of a monster."""

    state: BehaviourState
    home: Point
    goal: Point | None = None  # last known enemy position
    path: list[Point] = []  # wander path, reversed: the next step is last
    sees_player: bool = False  # as of its last turn; if False, the player gets a surprise attack
    phase: int = 0
    windup: Windup | None = None
    summoner: int | None = None  # 0 if summoned by no entity; summons award no XP
    expiry_tick: int = 0  # compared with `RunState.clock`
    dialogue_count: int = 0
    idle_score: int = 0  # see `game.systems.boss_recovery`
    blocked_turns: int = 0  # consecutive turns in which a boss had no route to the player


class Player(Component):
    """Attributes and resources that only the player has."""

    strength: int
    food: int
    mana: int = 0
    base_mana: int = 0
    experience: int = 0
    gold: int = 0
    spells: list[str] = []
    talents: list[str] = []
    pending_letter: str = ""  # see `game.actions.pending_item`
    # Fractional remainders carried between turns, in hundredths of a point.
    hp_accumulator: int = 0
    mana_accumulator: int = 0
    hunger_accumulator: int = 0
    resources: dict[str, int] = {}  # by resource id; a missing one is at its `start`
    subclass: str = ""
    carried_traps: list[str] = []  # fixture ids; the last is set first


class Worship(Component):
    """The player's religion. Piety is one of `Player.resources`."""

    god: str = ""  # empty after leaving a god
    wrath: dict[str, int] = {}  # new floors of wrath left, by the id of a former god


class Challenges(Component):
    """The challenges that the player chose at the start of the run."""

    ids: list[str]


class ClosestCall(Component):
    """The lowest fraction of maximum HP that the player has survived."""

    hp: int
    max_hp: int
    floor_id: str
    turn: int
    monster_id: str = ""  # the attacker, if any
    earlier: "ClosestCall | None" = None  # the record before this fight, in case it proves fatal


class GroundItem(Component):
    """An item on the map; `price` is nonzero if it is for sale."""

    item: Item
    price: int = 0
    is_display_item: bool = False
    is_identified: bool = False  # seeing it identifies its type


class ExclusiveChoice(Component):
    """Marks a ground item whose removal replaces the rest of its `group` with a fixture."""

    group: Point  # the origin of its room
    replacement_fixture: str


class Fixture(Component):
    """A trap, plant, container or feature on the map."""

    id: str
    hidden: bool = False
    use_count: int = 0
    contents: tuple[Item, ...] = ()
    detail: str = ""
    is_read: bool = False  # the inscription in `detail` has been logged


class Switch(Component):
    """Links a fixture to `cells`, which it powers while its spec sets `powers`."""

    cells: tuple[Point, ...]
    logic: SwitchLogic = "all"  # combines the switches of one cell
    is_inverted: bool = False
    effects: Effects = ()  # applied to the cells that gain power
    is_on: bool = False  # as of the last turn


class SecretDoor(Component):
    """A wall cell that a search opens. It has no `Position`, because it takes up no space."""

    point: Point
    is_found: bool = False


CREATURE_COMPONENT_TYPES = (Position, Creature, Health, NextTurn, StatusEffects, Inventory)

# The components that the golden save schema covers.
AnyComponent = (
    Position
    | Creature
    | Health
    | NextTurn
    | StatusEffects
    | Inventory
    | AI
    | Player
    | Worship
    | Challenges
    | ClosestCall
    | GroundItem
    | Fixture
    | ExclusiveChoice
    | Switch
    | SecretDoor
)
