"""Stat bonuses, flags, resistances and hooks granted by a kind, status, talent or item."""

from typing import Literal, get_args

from game.content.schemas.base import Element, Entry, ResourceId, SpellId, StatusId, Tag
from game.content.schemas.effects import Effects
from game.core.literal_containers import LiteralSet, LiteralTuple

Stat = Literal[
    # Points.
    "strength", "max_hp", "max_mana", "damage", "armour", "min_armour", "reach", "sight",
    "search", "power", "blows", "spell_slots", "mana_cost",
    # Percent, added to 100.
    "accuracy", "evasion", "speed", "attack_speed", "might", "thrown_might", "surprise_might",
    "regeneration", "recharge", "hunger", "stealth", "spell_power",
    # Percent damage reduction: all damage, elemental damage, and scaling with lost HP.
    "protection", "warding", "tenacity",
]  # fmt: skip

Flag = Literal[
    "flying",  # over chasms, lava, air and pressure traps
    "aquatic",  # never leaves water
    "diving",  # in water, only an adjacent attacker can strike it in melee
    "phasing",  # through walls
    "digging",  # walking into a wall or a boulder breaks it
    "cleaving",  # the player's melee attack also strikes every other adjacent enemy
    "lunging",  # the player's step straight at an enemy two cells away also strikes it
    "pinned",  # cannot move
    "sealed",  # the player cannot take stairs or portals
    "helpless",  # cannot act, or dodge
    "afraid",  # a monster flees; the player cannot attack in melee
    "confused",  # moves may go in a random direction
    "charmed",  # cannot attack in melee
    "blind",
    "invisible",
    "sees_invisible",
    "telepathic",  # senses every creature on the floor
    "dowsing",  # finds secrets within two cells without searching
    "invulnerable",
    "reflecting",  # reflects bolts at their source
    "no_regeneration",
    "luminous",  # sees unlit cells as if lit
    "skirmisher",  # keeps its distance between shots
    "cowardly",  # flees at low HP, or with a stolen item
    "erratic",  # a third of its steps are random
    "territorial",  # stops pursuit far from its home position
    "lurker",  # stationary until an enemy is adjacent or damages it
    "guard",  # awake, but stationary until it sees an enemy
    "vigilant",  # while awake, notices a visible player at once, whatever the stealth
    "relentless",  # follows the player through stairs, if adjacent
    "shouts",  # wakes nearby monsters on seeing an enemy
    "shambling",  # does not count toward surrounding the player
    "harmless",  # has no melee attack
]
FlagSet = LiteralSet[Flag]

# The fields of `Modifiers` that hold effects.
HookName = Literal[
    "on_hit", "on_struck", "on_hurt", "on_kill", "on_death", "on_move", "each_turn", "on_miss",
    "on_dodge", "on_surprise", "on_heal", "on_wait", "on_search", "on_cast", "on_ability", "on_use",
    "on_eat", "on_secret", "on_room", "on_floor", "on_trap", "on_ally_kill", "on_ally_death",
]  # fmt: skip
HOOK_NAMES: tuple[HookName, ...] = get_args(HookName)


class Modifiers(Entry, frozen=True, kw_only=True):
    bonus: dict[Stat, float] = {}  # added to each stat
    per_level: dict[Stat, float] = {}  # for each equipment upgrade, or level of the creature
    flags: LiteralTuple[Flag] = ()
    tags: LiteralTuple[Tag] = ()  # free-form, for `only`, `unless` and `summon`
    resist: dict[Element, int] = {}  # percent; 100 is immunity, and below 0 a weakness
    immune: tuple[StatusId, ...] = ()  # statuses that cannot be applied
    grants: tuple[SpellId, ...] = ()  # castable by the player while this applies; they use no slot
    replaces: dict[SpellId, SpellId] = {}  # each spell or ability is cast as another instead
    resources: tuple[ResourceId, ...] = ()  # the player's resources that have a gauge and drift
    hooks_text: str = ""  # replaces the generated description of the hooks

    # Hooks. "event" lists the tags for `when.event`.

    # Target: the creature that it hit. Event, as for every attack: "melee" or "missile", and
    # possibly "surprise" and "reaction".
    on_hit: Effects = ()
    on_struck: Effects = ()  # target: the creature that hit it in melee
    on_hurt: Effects = ()  # target: itself, after any damage that it survives
    # Target: the victim's cell. Event: the victim's tags, "rewarding" if it gave XP, and
    # "summoned" if it was a summon.
    on_kill: Effects = ()
    on_death: Effects = ()  # target: its own cell
    on_move: Effects = ()  # target: itself, after each step
    each_turn: Effects = ()  # target: itself
    on_miss: Effects = ()  # target: the creature that it missed
    on_dodge: Effects = ()  # target: the creature that missed it
    on_surprise: Effects = ()  # target: the unaware creature that it hit
    on_heal: Effects = ()  # target: itself, after an effect restores its HP

    # This and the following hooks run only for the player. Target: itself.
    on_wait: Effects = ()
    on_search: Effects = ()  # target: itself
    on_cast: Effects = ()  # target: the aimed cell; event: the spell's id and school
    on_ability: Effects = ()  # target: the aimed cell, after the signature ability
    on_use: Effects = ()  # target: the aimed cell; event: the item's id and class
    on_eat: Effects = ()  # target: itself; event: the item's id and class
    on_secret: Effects = ()  # target: the secret that was found; event: "door" or "trap"
    on_room: Effects = ()  # target: itself, on first entering a room; event: its id and kind
    on_floor: Effects = ()  # target: itself, on first entering a floor
    on_trap: Effects = ()  # target: any trap that triggers; event: its id, and "underfoot"
    on_ally_kill: Effects = ()  # target: the cell of an ally's victim
    on_ally_death: Effects = ()  # target: the dead ally's cell; event: its tags
