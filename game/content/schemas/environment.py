"""Schemas for fixtures, terrain and fields."""

from typing import Literal

from game.content.schemas.base import (
    Colour,
    Entry,
    FieldId,
    FixtureId,
    Force,
    Glyph,
    ItemId,
    Percent,
    TerrainId,
)
from game.content.schemas.dialogue import Offer
from game.content.schemas.effects import Effects
from game.content.schemas.secrets import CacheEvidence
from game.core.literal_containers import LiteralDict

FixtureTrigger = Literal[
    "pressure",  # a non-flying creature or a thrown item enters the cell
    "presence",  # as `pressure`, including flying creatures
    "removal",  # an item is removed from the cell
    "opening",
    "each_turn",
    "use",  # the player bumps it, or uses it from its cell
]


class FixtureSpec(Entry, frozen=True, kw_only=True):
    """A map object that is neither a creature nor a ground item."""

    kind: Literal["trap", "plant", "container", "feature"]
    glyph: Glyph
    colour: Colour
    blocks: bool = False  # blocks movement
    pushable: bool = False  # moves when pushed, like a boulder
    trigger: FixtureTrigger | None = None  # what activates `effects`
    ignores_foes: bool = False  # hostile monsters do not trigger it
    says: str = ""  # logged when it is triggered
    effects: Effects = ()
    if_cursed: Effects = ()  # on opening a container that holds a cursed item
    haunted_form: FixtureId | None = None  # generated instead, if it holds a cursed item
    reflects: bool = False  # a bolt that hits an adjacent creature returns to its source
    uses: int = 1  # activations before it is removed or spent; 0 is unlimited
    on_spent: Effects = ()  # applied after `effects` when it is triggered for the last time
    stays: bool = False  # remains when spent
    helpful: bool = False  # triggering it is harmless
    clue: bool = False  # hints at a secret door
    tell: FixtureId | None = None  # generated on this trap's cell while the trap is hidden
    buried: bool = False  # a search finds it only from its own cell
    evidence: bool = False  # its inscription is kept in the journal, and auto-explore reads it
    locates: CacheEvidence | None = None  # it may be chosen as the evidence for a region's cache
    corpse: bool = False  # can be raised
    key: ItemId | None = None  # the item that opens it
    appears_on: str = ""  # a run flag; setting it creates this fixture beside the player
    offers: tuple[Offer, ...] = ()
    powers: bool = False  # as a switch, it is on
    toggles_to: FixtureId | None = None  # the switch's other state
    # A bump; a walker, a boulder or an item on its cell; or only a walker or a boulder.
    toggled_by: Literal["hand", "weight", "heavy_weight"] | None = None
    on_power: Effects = ()  # applied to its linked cells when they gain power
    # Result of each force: another fixture id, or false to destroy.
    reacts: dict[Force, FixtureId | bool] = {}

    @property
    def is_operated_by_hand(self) -> bool:
        """Whether the player toggles or triggers this fixture by using it."""
        return self.toggled_by == "hand" or self.trigger == "use"

    def triggers_on_entry(self, is_flying: bool = False) -> bool:
        """Return whether a creature that enters the cell triggers this fixture."""
        return self.trigger == "presence" or (self.trigger == "pressure" and not is_flying)

    def harms_on_entry(self, is_flying: bool = False) -> bool:
        """Return whether a creature that enters the cell triggers a harmful effect."""
        return not self.helpful and self.triggers_on_entry(is_flying)


class TerrainSpec(Entry, frozen=True, kw_only=True):
    """A kind of map cell."""

    glyph: Glyph
    solid: bool = False  # blocks movement, including flight, and missiles
    opaque: bool = False  # blocks sight
    plain: bool = False  # effects and room painters may replace it
    wet: bool = False  # extinguishes fire and conducts shock
    hazard: Literal["fall", "death"] | None = None  # applies to non-flying creatures
    doom: str = ""  # cause of death for a lethal hazard: "fell through the open air"
    stair: Literal["up", "down", "portal"] | None = None
    looks_like: TerrainId | None = None  # displayed until it is discovered
    key: ItemId | None = None  # opens it
    barrier: bool = False  # listed with the unopened locks until it is cleared
    fuel: int = 0  # turns that it burns for
    # the terrain that each force turns it into
    reacts: LiteralDict[Force, TerrainId] = LiteralDict()
    on_react: dict[Force, Effects] = {}  # applied when it reacts to a force


class FieldSpec(Entry, frozen=True, kw_only=True):
    """An area effect such as fire or gas, stored as an array of per-cell strengths."""

    glyph: Glyph
    colour: Colour
    spreads: Literal["no", "gas", "fuel"] = "no"
    decay: int = 1  # strength lost each turn
    opaque: bool = False  # blocks sight
    harmful: bool = True
    force: Force | None = None  # applied to each cell of the field
    quenched: bool = False  # removed by wet terrain
    waterborne: bool = False  # exists only on wet terrain
    clears: tuple[FieldId, ...] = ()  # other fields that it removes from its cells
    effects: Effects = ()  # on a creature in it, each turn
    snaps: Percent = 0  # probability that contact with a creature clears the cell
