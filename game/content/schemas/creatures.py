"""Schemas for monsters, undead templates, statuses, roles, talents and spells."""

from typing import Literal

from msgspec.structs import replace

from game.content.schemas.base import (
    BrandId,
    Colour,
    Element,
    Entry,
    FixtureId,
    Glyph,
    ItemId,
    ItemRoll,
    MonsterId,
    Percent,
    PositiveInt,
    ResourceId,
    Schema,
    SmallInt,
    SpellId,
    StatusId,
    SubclassId,
    Tag,
    TalentId,
    TrimmedText,
)
from game.content.schemas.conditions import Condition
from game.content.schemas.dialogue import DialogueLine, FlagCondition, Offer
from game.content.schemas.effects import Effects, Power
from game.content.schemas.modifiers import Flag, Modifiers
from game.content.schemas.rooms import FloorSelector
from game.core.literal_containers import LiteralTuple
from game.core.rng import Range

BreakCause = Literal["damage", "attack", "water", "move"]  # events that end a status early


class Ability(Power, frozen=True, kw_only=True):
    """A monster power, used on a visible target in range when off cooldown.

    `name` is unique within a monster.
    """

    name: str  # identifies its cooldown
    says: str = ""  # "breathes fire": follows the monster's name
    cooldown: int = 0  # turns between uses
    chance: Percent = 100  # probability of use, when it is usable
    min_range: SmallInt = 0  # minimum distance to the target
    below: Percent = 100  # usable only at or under this percentage of maximum HP
    phases: tuple[int, ...] = ()  # usable only in these zero-based phases
    windup: SmallInt = 0  # turns of delay, during which the target cells are telegraphed
    warns: str = ""  # "draws a deep breath"
    at: Literal["foe", "hurt_friend", "corpse"] = "foe"  # the kind of target required in range
    when: Condition | None = None  # usable only while this holds for the monster
    only: tuple[Tag, ...] = ()  # usable only on an enemy with one of these tags
    unless: tuple[Tag, ...] = ()  # tags, flags and status ids that must all be absent
    # The wind-up follows the player, and fails if it ends with the player out of sight, outside
    # `min_range` to `range`, or without an `only` tag.
    tracks: bool = False
    interrupt: Percent = 0  # the wind-up fails after damage of this percentage of maximum HP
    on_windup: Effects = ()  # target: the monster, when the wind-up begins


class Phase(FlagCondition, frozen=True, kw_only=True):
    """A stage that begins at or under `below` percent HP. Its effects target the monster."""

    below: Percent  # percentage of maximum HP
    effects: Effects = ()  # applied once, when the phase begins


class Weakness(Schema, frozen=True, kw_only=True):
    """Each run flag with the prefix `flag` reduces the monster's HP by `percent`."""

    flag: str
    percent: Percent


class Gear(Schema, frozen=True, kw_only=True):
    """An item that a monster always drops. Its modifiers and armour apply to the monster."""

    item: ItemId
    level: SmallInt = 0
    brand: BrandId | None = None


class Arena(Schema, frozen=True, kw_only=True):
    """The problem that a boss's arena poses. Examining the boss shows it."""

    question: TrimmedText  # one sentence
    answers: tuple[TrimmedText, TrimmedText]  # one sentence each
    devices: tuple[FixtureId, ...] = ()  # the careful bot uses these fixtures in the fight
    lure: Tag | None = None  # the careful bot leads the boss to a cell with this position tag


class MonsterSpec(Modifiers, frozen=True, kw_only=True):
    """A kind of monster. Its modifiers always apply to it."""

    glyph: Glyph  # its map character
    colour: Colour
    level: PositiveInt  # the depth that it is balanced for; determines the experience awarded
    hp: PositiveInt  # maximum health
    accuracy: int  # an attack hits if a roll up to this beats a roll up to `evasion`
    evasion: int  # opposes an attacker's accuracy
    damage: Range  # of one melee hit, before armour
    armour: int = 0  # maximum damage blocked
    element: Element = "physical"  # of its melee damage
    speed: PositiveInt = 100  # movement speed, as a percentage of normal
    attack_speed: PositiveInt = 100  # as a percentage of normal
    verb: TrimmedText = "hit"  # its melee attack in messages, such as "bite"
    plural: str = ""  # default: derived from `name`
    proper: bool = False  # takes no article
    boss: bool = False  # statuses expire sooner; cannot change side or fall
    arena: Arena | None = None  # hints for a boss
    peaceful: bool = False  # does not attack unless provoked
    pack: Range = (1, 1)  # group size at spawn
    escorts: tuple[MonsterId, ...] = ()  # one of each joins its group on a generated floor
    unique_on: FloorSelector | None = None  # makes it a unique: at most once a run, on these floors
    gear: tuple[Gear, ...] = ()
    disguise: str = ""  # the fixture id that it appears as while lurking
    # Immune to damage while a monster with one of these ids is alive.
    shielded_by: tuple[str, ...] = ()
    weakness: Weakness | None = None  # reduces its HP for each matching run flag
    abilities: tuple[Ability, ...] = ()
    phases: tuple[Phase, ...] = ()  # in order of decreasing HP
    loot: tuple[ItemRoll, ...] = ()  # dropped on death
    corpse: Percent = 0  # probability of leaving a corpse
    talk: tuple[DialogueLine, ...] = ()  # what it says to the player
    offers: tuple[Offer, ...] = ()  # exchanges that it offers the player


class TemplateSpec(Modifiers, frozen=True, kw_only=True):
    """Derives the monster `BASE_ID` from any base monster, keeping its stats but no abilities."""

    glyph: Glyph
    colour: Colour
    hp: PositiveInt = 100  # percent of the base's
    element: Element = "physical"  # of its melee damage
    keeps: tuple[Flag, ...] = ("flying", "aquatic")  # flags inherited from the base monster

    def apply_to(self, base: MonsterSpec) -> MonsterSpec:
        """Return the monster derived from `base` by this template."""
        return replace(
            base,
            **{field: getattr(self, field) for field in Modifiers.__struct_fields__}
            | {
                "id": f"{base.id}_{self.id}",
                "name": f"{base.name} {self.name}",
                "flags": (*self.flags, *(flag for flag in base.flags if flag in self.keeps)),
                "bonus": {"blows": base.bonus.get("blows", 0)} | self.bonus,
            },
            glyph=self.glyph,
            colour=self.colour,
            hp=max(1, base.hp * self.hp // 100),
            element=self.element,
            plural="",
            proper=False,
            boss=False,
            arena=None,
            peaceful=False,
            disguise="",
            shielded_by=(),
            weakness=None,
            abilities=(),
            phases=(),
            loot=(),
            escorts=(),
            unique_on=None,
            gear=(),
            corpse=0,
            talk=(),
            offers=(),
        )


class StatusSpec(Modifiers, frozen=True, kw_only=True):
    """A temporary condition. Its modifiers apply while a creature has it."""

    colour: Colour = "white"
    harmful: bool = False  # removed by `cure`, and shorter on a boss
    begins: str = ""  # "catch fire": conjugated after the creature's name
    ends: str = ""  # "are no longer burning"
    fades: str = ""  # "are starting to sink": logged a few turns before it expires
    blame: str = ""  # completes "killed by"; default: "being" and its name
    stacks: bool = False  # durations add up; otherwise the longer one applies
    cancels: tuple[StatusId, ...] = ()  # removed when this one is applied
    broken_by: LiteralTuple[BreakCause] = ()  # events that end it early
    on_end: Effects = ()  # on expiry only, not when cured or broken
    below_food: int | None = None  # applied to the player while food is below this value
    foes_beside: SmallInt = 0  # applied to the player while at least this many enemies are adjacent


class SpellSpec(Entry, frozen=True, kw_only=True):
    """A spell, or a role's signature ability."""

    school: str = ""  # a label shown with its name
    mana: int = 0  # the cost of one cast
    cost: dict[ResourceId, PositiveInt] = {}  # resources that each cast spends
    cooldown: int = 0  # turns between casts
    free: bool = False  # takes no turn
    needs: Condition | None = None  # it can be cast only while this holds
    refusal: str = "That cannot be used now."  # shown when `needs` does not hold
    power: Power


class TalentSpec(Modifiers, frozen=True, kw_only=True):
    """A permanent modifier that the player chooses on gaining a level."""

    summary: str = ""  # one line for its menu row; default: the generated description
    on_learn: Effects = ()  # applied once to the player


class SubclassSpec(TalentSpec, frozen=True, kw_only=True):
    """A specialization of a role. The player chooses one in each run."""

    colour: Colour = "white"  # of the player's glyph
    needs: tuple[str, ...] = ()  # it is offered once the run has all of these flags
    talent_tiers: tuple[tuple[TalentId, ...], ...] = ()  # the choices that follow the role's own


class RoleSpec(Modifiers, frozen=True, kw_only=True):
    """A starting character. Its modifiers always apply to the player."""

    colour: Colour = "white"
    kit: tuple[ItemRoll, ...]  # starting items, identified and equipped where possible
    ability: SpellId  # its signature ability
    spells: tuple[SpellId, ...] = ()  # known from the start
    talents: tuple[TalentId, ...] = ()  # offered at every talent level
    talent_tiers: tuple[tuple[TalentId, ...], ...] = ()  # offered at one level each, in order
    subclasses: tuple[SubclassId, ...] = ()  # the player chooses one
    quest: str = ""  # the branch that its own portal leads to
