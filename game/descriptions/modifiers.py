"""Descriptions of the modifiers granted by equipment, statuses, talents and monster types."""

from game.content.registry import get_content
from game.content.schemas.effects import Effects, Recharge, Refresh, Resource
from game.content.schemas.items import BrandSpec, ItemSpec
from game.content.schemas.modifiers import HOOK_NAMES, Flag, HookName, Modifiers, Stat
from game.core.grammar import join_with_and
from game.descriptions.effects import describe_effects
from game.descriptions.formatting import add_label, format_paragraph
from game.rules.stats import compute_bonuses
from game.rules.weapon_moves import CLEAVE_DAMAGE_PERCENT

# Each suffix follows a signed number.
STAT_SUFFIXES: dict[Stat, str] = {
    "strength": " strength",
    "max_hp": " health",
    "max_mana": " mana",
    "damage": " damage",
    "armour": " maximum armour",
    "min_armour": " minimum armour",
    "reach": " reach",
    "sight": " sight",
    "search": " search radius",
    "power": " power for spells and wands",
    "blows": " to blows per attack",
    "spell_slots": " to spell slots",
    "mana_cost": " mana for each spell cast",
    "accuracy": "% accuracy",
    "evasion": "% evasion",
    "speed": "% walking speed",
    "attack_speed": "% attack speed",
    "might": "% damage",
    "thrown_might": "% thrown damage",
    "surprise_might": "% damage to unaware targets",
    "regeneration": "% healing rate",
    "recharge": "% recharging rate",
    "hunger": "% hunger",
    "stealth": "% stealth",
    "spell_power": "% power for spells that cost mana",
    "protection": "% protection from all damage",
    "warding": "% protection from the elements",
    "tenacity": "% protection at low health",
}
FLAG_DESCRIPTIONS: dict[Flag, str] = {
    "flying": "flies over chasms, lava and pressure traps",
    "aquatic": "never leaves the water",
    "diving": "dives out of reach of a long weapon while in water",
    "phasing": "passes through walls",
    "digging": "digs through walls and boulders",
    "cleaving": f"also strikes every other adjacent foe at {CLEAVE_DAMAGE_PERCENT}% damage",
    "lunging": "a step straight at a foe two squares away also strikes a sure blow",
    "pinned": "cannot move",
    "sealed": "cannot take stairs",
    "helpless": "cannot act or dodge",
    "afraid": "is too afraid to strike in melee",
    "confused": "may move in the wrong direction",
    "charmed": "will not strike in melee",
    "blind": "cannot see",
    "invisible": "is invisible",
    "sees_invisible": "sees the invisible",
    "telepathic": "senses every creature on the floor",
    "dowsing": "finds secrets within two squares without searching",
    "invulnerable": "cannot be harmed",
    "reflecting": "reflects bolts",
    "no_regeneration": "does not regenerate health",
    "luminous": "sees in the dark",
    "skirmisher": "keeps its distance",
    "cowardly": "flees when badly hurt",
    "erratic": "moves erratically",
    "territorial": "will not chase far from home",
    "lurker": "lies in wait",
    "guard": "keeps to its post until it sees a foe",
    "shambling": "does not count towards surrounding you",
    "relentless": "follows you on the stairs",
    "vigilant": "notices you at once while awake",
    "shouts": "raises the alarm",
    "harmless": "has no melee attack",
}
ATTACKER_HOOK_NAMES: tuple[HookName, ...] = ("on_struck", "on_dodge")
HOOK_LABELS: dict[HookName, str] = {
    "on_hit": "on a hit",
    "on_struck": "when hit in melee",
    "on_hurt": "when hurt",
    "on_kill": "on a kill",
    "on_death": "on dying",
    "on_move": "with each step",
    "each_turn": "each turn",
    "on_miss": "on a miss",
    "on_dodge": "on dodging",
    "on_surprise": "on hitting an unaware target",
    "on_heal": "when healed",
    "on_wait": "on waiting a turn",
    "on_search": "on searching",
    "on_cast": "on casting a spell",
    "on_ability": "on using your ability",
    "on_use": "on using an item",
    "on_eat": "on eating",
    "on_secret": "on finding a secret",
    "on_room": "on entering a new room",
    "on_floor": "on reaching a new floor",
    "on_trap": "where any trap goes off",
    "on_ally_kill": "where an ally kills",
    "on_ally_death": "where an ally dies",
}


def describe_modifiers(modifiers: Modifiers, level: int) -> str:
    """Return sentences that describe `modifiers` at `level`, or "" if there are none."""
    level_noun = "upgrade" if isinstance(modifiers, ItemSpec | BrandSpec) else "level"
    resistances, spells = modifiers.resist.items(), get_content().spell
    immunities: list[str] = [element for element, percent in resistances if percent >= 100]
    immunities += [get_content().status[status].name for status in modifiers.immune]
    return format_paragraph(
        _format_signed_bonuses(_truncate_flat_bonuses(compute_bonuses(modifiers, level))),
        add_label(f"with each {level_noun}", _format_signed_bonuses(modifiers.per_level)),
        join_with_and([FLAG_DESCRIPTIONS[flag] for flag in modifiers.flags]),
        add_label("immune", ", ".join(immunities)),
        add_label(
            "resists",
            ", ".join(
                f"{element} {amount}%" for element, amount in resistances if 0 < amount < 100
            ),
        ),
        add_label(
            "weak to",
            ", ".join(f"{element} +{-amount}%" for element, amount in resistances if amount < 0),
        ),
        add_label("grants", join_with_and([spells[key].name for key in modifiers.grants])),
        *(
            f"{spells[old].name} becomes {spells[new].name}"
            for old, new in modifiers.replaces.items()
        ),
        *list_hook_descriptions(modifiers, level),
    )


def list_hook_descriptions(modifiers: Modifiers, level: int) -> list[str]:
    """Return `hooks_text` if it is set, or else one description for each hook, possibly empty."""
    if modifiers.hooks_text:
        return [modifiers.hooks_text]
    return [describe_hook(modifiers, hook_name, level) for hook_name in HOOK_NAMES]


def describe_hook(modifiers: Modifiers, hook_name: HookName, level: int) -> str:
    """Return the trigger and effects of one hook of `modifiers`, or "" if it has no effects."""
    effects: Effects = getattr(modifiers, hook_name)
    # The excluded effects always apply to the player, whatever their target.
    targets_attacker = hook_name in ATTACKER_HOOK_NAMES and any(
        effect.on == "target" and not isinstance(effect, Resource | Recharge | Refresh)
        for effect in effects
    )
    label = HOOK_LABELS[hook_name] + ", to the attacker" * targets_attacker
    return add_label(label, describe_effects(effects, level))


def describe_named_modifiers(modifiers: Modifiers, level: int) -> str:
    """Return the name, flavour text and rules of a brand or a weapon family."""
    return f"{modifiers.name.capitalize()}: {modifiers.text} {describe_modifiers(modifiers, level)}"


def _truncate_flat_bonuses(stat_bonuses: dict[Stat, float]) -> dict[Stat, float]:
    """Truncate non-percentage bonuses to integers, as the rules do."""
    return {
        stat: amount if STAT_SUFFIXES[stat].startswith("%") else int(amount)
        for stat, amount in stat_bonuses.items()
    }


def _format_signed_bonuses(stat_bonuses: dict[Stat, float]) -> str:
    return ", ".join(
        f"{round(amount, 2):+g}{STAT_SUFFIXES[stat]}"
        for stat, amount in stat_bonuses.items()
        if amount
    )


def collect_hook_effects(modifiers: Modifiers) -> Effects:
    return tuple(effect for hook_name in HOOK_NAMES for effect in getattr(modifiers, hook_name))
