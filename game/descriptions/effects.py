"""Descriptions of the effects of items, spells, traps and monsters."""

from typing import assert_never

from game.content.registry import get_content, get_monster_spec
from game.content.schemas import effects as fx
from game.content.schemas.base import Force, ItemRoll
from game.core.grammar import (
    add_indefinite_article,
    format_count,
    format_range,
    join_with_and,
    to_plural,
)
from game.descriptions.conditions import describe_condition, describe_tags
from game.descriptions.formatting import add_label, join_with_or
from game.model.item_generation import to_id_tuple
from game.rules.naming import format_monster_name

FORCE_DESCRIPTIONS: dict[Force, str] = {
    "fire": "ignites flammable terrain and items",
    "frost": "freezes water and lava",
    "blast": "breaks doors, timber and boulders, and scatters items",
    "dig": "digs through walls and boulders",
    "grow": "grows grass",
    "open": "opens doors",
    "close": "closes doors",
    "trample": "flattens grass",
    "search": "finds secret doors",
    "power": "raises gates",
    "unpower": "lowers gates",
}
GAIN_DESCRIPTIONS = {
    "strength": "permanent strength",
    "max_hp": "maximum health",
    "max_mana": "maximum mana",
    "mana": "mana",
    "food": "turns of food",
    "gold": "gold",
    "level": "level",
    "charge": "turns of recharging",
}
ALTERATION_DESCRIPTIONS = {
    "upgrade": "upgrades",
    "identify": "identifies",
    "uncurse": "lifts the curse from",
    "curse": "curses",
    "enchant": "puts a new brand on",
    "transmute": "makes another of its class out of",
    "sell": "sells",
}
REVEAL_DESCRIPTIONS = {
    "map": "maps the floor and finds its secrets",
    "secrets": "finds every secret door and trap on the floor",
    "items": "shows every item on the floor",
}
FACTION_DESCRIPTIONS = {"ally": "an ally", "hostile": "hostile", "peaceful": "peaceful"}
PATTERN_DESCRIPTIONS: dict[fx.AreaPattern, str] = {
    "disc": "",
    "cross": "along its row and column",
    "saltire": "along its diagonals",
    "rows": "on every second row",
    "ring": "but not within 1",
}
TARGET_FILTER_DESCRIPTIONS: dict[fx.Affects, str] = {
    "all": "everything",
    "others": "everything else",
    "foes": "foes",
    "friends": "friends",
}


def describe_power(label: str, power: fx.Power, level: int) -> str:
    """Describe the targeting and effects of `power`: "zap (a bolt, range 8): deals 3-9 magic
    damage".
    """
    range_text = {
        "self": "",
        "bolt": "a touch" if power.range == 1 else f"a bolt, range {power.range}",
        "beam": f"a beam, range {power.range}",
        "bore": f"a line through walls, range {power.range}",
        "smite": f"any square in sight, range {power.range}",
        "cone": f"a cone, range {power.range}",
    }[power.aim]
    area_text = _describe_area(power.radius, power.affects, power.conducts) if power.radius else ""
    if power.emitter:
        area_text += f" of each {get_content().fixture[power.emitter].name}"
    conduction_text = "along water" if power.conducts and not area_text else ""
    targeting_text = ", ".join(
        filter(None, [range_text, area_text, PATTERN_DESCRIPTIONS[power.pattern], conduction_text])
    )
    return add_label(
        f"{label} ({targeting_text})" if targeting_text else label,
        describe_effects(power.effects, level),
    )


def describe_effects(effects: fx.Effects, level: int) -> str:
    """Return a verb phrase, such as "deals 2-5 damage and inflicts poisoned for 4 turns", or ""."""
    phrases = [
        _append_effect_conditions(effect, description)
        for effect in effects
        if (description := _describe_effect(effect, level))
    ]
    phrase_counts = {phrase: phrases.count(phrase) for phrase in phrases}
    unique_phrases = [
        phrase if count == 1 else f"{phrase} ({count} times)"
        for phrase, count in phrase_counts.items()
    ]
    return (
        "; ".join(unique_phrases)
        if any("," in phrase or " and " in phrase for phrase in unique_phrases)
        else join_with_and(unique_phrases)
    )


def describe_item_roll(item_roll: ItemRoll) -> str:
    """Describe the possible results of `item_roll`: "2 bombs", "a random +1 ring"."""
    registry = get_content()
    names = [registry.item[item].name for item in to_id_tuple(item_roll.item)]
    classes = [
        registry.item_class[name].name for name in dict.fromkeys(to_id_tuple(item_roll.item_class))
    ]
    level = f"+{item_roll.level}" if item_roll.level else ""
    brand = (
        join_with_or(registry.brand[name].name for name in to_id_tuple(item_roll.brand))
        if item_roll.brand
        else ""
    )
    type_text = join_with_or(names or classes or ["item"])
    if (
        item_roll.item
        and registry.item_class[registry.item[to_id_tuple(item_roll.item)[0]].item_class].currency
    ):
        return f"{format_range(item_roll.stack)} {type_text}" if item_roll.stack else type_text
    adjectives = ["" if names else "random", "cursed" if item_roll.cursed else "", level, brand]
    is_plural = item_roll.stack not in (None, 1)
    name = " ".join([*filter(None, adjectives), to_plural(type_text) if is_plural else type_text])
    is_proper_name = names and registry.item[to_id_tuple(item_roll.item)[0]].proper
    description = (
        f"{format_range(item_roll.stack or 1)} {name}"
        if is_plural
        else f"the {name}"
        if is_proper_name
        else add_indefinite_article(name)
    )
    return (
        description if item_roll.chance == 100 else f"{description} ({item_roll.chance:g}% chance)"
    )


def _describe_area(radius: int, affects: fx.Affects, conducts: bool) -> str:
    return (
        f"to {TARGET_FILTER_DESCRIPTIONS[affects]} within {radius}{' and along water' * conducts}"
    )


def _append_effect_conditions(effect: fx.Effect, description: str) -> str:
    conditions = [
        f"from +{effect.min_power}" if effect.min_power else "",
        f"{effect.chance:g}% chance" if effect.chance < 100 else "",
        "on self" if effect.on == "self" and not isinstance(effect, fx.Burst) else "",
        _describe_tag_filter("only", effect.only),
        _describe_tag_filter("not", effect.unless),
        *(describe_condition(effect.when) if effect.when else ()),
    ]
    if not (condition_text := ", ".join(filter(None, conditions))):
        return description
    # A trailing condition would appear to apply only to the last nested effect.
    if isinstance(effect, fx.Group) or (isinstance(effect, fx.Burst) and effect.when):
        return f"{condition_text}, {description}"
    return f"{description} ({condition_text})"


def _describe_tag_filter(prefix: str, tags: tuple[str, ...]) -> str:
    if tags == ("hero",):
        return f"{prefix} on you"
    return f"{prefix} if {describe_tags(tags)}" if tags else ""


def _describe_effect(effect: fx.Effect, level: int) -> str:
    registry = get_content()
    match effect:
        case fx.Damage():
            return _describe_damage(effect, level)
        case fx.Heal():
            return f"heals {_format_amount_with_percent(effect, level, 'full health')}"
        case fx.Status():
            status, turns = registry.status[effect.status], effect.get_amount_range(level)
            duration_text = f" for {format_count(turns, 'turn')}" if turns[1] else ""
            return f"{'inflicts' if status.harmful else 'grants'} {status.name}{duration_text}"
        case fx.Cure():
            names = [registry.status[status].name for status in effect.statuses]
            return f"cures {join_with_and(names) or 'every ailment'}"
        case fx.Gain():
            return f"{_describe_change(effect, level)} {GAIN_DESCRIPTIONS[effect.stat]}"
        case fx.Strike():
            return f"strikes {'a sure' if effect.sure else 'a'} blow at {effect.percent}% damage"
        case fx.Push():
            direction_text = "pushes back" if effect.distance > 0 else "pulls in"
            return f"{direction_text} {format_count(abs(effect.distance), 'square')}"
        case fx.Teleport():
            return f"blinks up to {effect.within} squares" if effect.within else "teleports far"
        case fx.Turn():
            threshold_text = f" at {effect.below:g}% health or less" if effect.below < 100 else ""
            return f"makes a monster{threshold_text} {FACTION_DESCRIPTIONS[effect.side]}"
        case fx.Steal():
            return "steals an item that is not worn"
        case fx.Split():
            return "splits in two"
        case fx.Grow():
            return f"adds a blow to each attack, up to {effect.limit} more"
        case fx.Become():
            return f"turns into {format_monster_name(effect.monster)}"
        case fx.Vanish():
            return "vanishes"
        case fx.Field():
            field = registry.field[effect.field]
            if not effect.get_amount_range(level)[1] and field.spreads == "fuel":
                return f"spreads {field.name} to any fuel"
            has_duration = field.decay and field.spreads != "gas"
            duration_turns = (
                max(1, effect.get_amount_range(level)[1] // field.decay) if has_duration else 0
            )
            return f"spreads {field.name}{_format_duration_suffix(duration_turns)}"
        case fx.React():
            return FORCE_DESCRIPTIONS[effect.force]
        case fx.Shape():
            replaced_terrain_text = (
                join_with_or(registry.terrain[terrain_id].name for terrain_id in effect.over)
                if effect.over
                else ""
            )
            return (
                f"turns {replaced_terrain_text or 'the ground'} "
                f"to {registry.terrain[effect.to].name}"
            )
        case fx.Place():
            return f"leaves {add_indefinite_article(registry.fixture[effect.fixture].name)}"
        case fx.RaiseDead():
            undead_name = to_plural(registry.template[effect.template].name)
            return f"raises corpses as {undead_name}{_format_duration_suffix(effect.turns)}"
        case fx.Devour():
            return "eats loose items"
        case fx.Snatch():
            return "takes a prize, or anything that you dropped"
        case fx.Expose():
            return "maps the ground and finds its secrets"
        case fx.Summon():
            return _describe_summon(effect)
        case fx.Leap():
            return "leaps there"
        case fx.Drop():
            return f"{'gives' if effect.give else 'drops'} {describe_item_roll(effect.loot)}"
        case fx.Reveal():
            return REVEAL_DESCRIPTIONS[effect.what]
        case fx.Noise():
            return f"is heard {effect.radius} squares away"
        case fx.RollBoulder():
            return f"rolls a boulder for {format_range(effect.get_amount_range(level))} damage"
        case fx.Fall():
            return "drops a walker to the floor below"
        case fx.Say() | fx.SetFlag():
            return ""
        case fx.Learn():
            names = [registry.spell[spell].name for spell in effect.spells]
            return f"teaches {'one of ' * effect.choose}{join_with_and(names)}"
        case fx.Swap():
            return "swaps the user and the target"
        case fx.Lull():
            return "puts a monster other than a boss to sleep"
        case fx.Dash():
            return "dashes to the end of the line"
        case fx.TakeTrap():
            return f"lifts known traps, each adding 1 to {registry.resource[effect.resource].name}"
        case fx.Trigger():
            return f"sets off traps and plants{' under creatures' * effect.occupied}"
        case fx.SetTrap():
            fallback_name = add_indefinite_article(registry.fixture[effect.fallback].name)
            return f"sets the trap last lifted, or {fallback_name}, springing it under a creature"
        case fx.Win():
            return "wins the game" + ", if you choose to end it" * bool(effect.alternative)
        case fx.Travel():
            return f"takes you to {effect.to}"
        case fx.Rescue():
            return "throws you back to ground from which the entrance can be walked to"
        case fx.Alter():
            all_items_text = "everything worn" if effect.how == "curse" else "everything carried"
            target_text = all_items_text if effect.every else "an item that you choose"
            return f"{ALTERATION_DESCRIPTIONS[effect.how]} {target_text}"
        case fx.Resource():
            return _describe_resource(effect, level)
        case fx.Recharge():
            return (
                f"restores {effect.percent}% of a charge to the {registry.item[effect.item].name}"
            )
        case fx.Fetch():
            return "brings loose items to the user"
        case fx.Refresh():
            name = registry.spell[effect.spell].name if effect.spell else "your ability"
            timing_text = f"{format_count(effect.turns, 'turn')} sooner" if effect.turns else "now"
            return f"makes {name} ready {timing_text}"
        case fx.Group():
            return describe_effects(effect.effects, level)
        case fx.Burst():
            description = describe_effects(effect.effects, level)
            return description and (
                f"{_describe_area(effect.radius, effect.affects, effect.conducts)}, {description}"
            )
        case fx.Activate():
            return _describe_activation(effect, level)
        case fx.OneOf():
            option_texts = [
                describe_effects(option, level) or "nothing" for option in effect.options
            ]
            return f"does one of {len(option_texts)} things: {' / '.join(option_texts)}"
        case _:
            assert_never(effect)


def _describe_activation(effect: fx.Activate, level: int) -> str:
    specs = get_content().fixture
    determiner = {"all": "each", "nearest": "the nearest", "random": "a random"}[effect.select]
    fixture_text = f"{determiner} {specs[effect.fixture].name}"
    description = describe_effects(effect.effects, level)
    if effect.to is True:
        return description and f"at {fixture_text}, {description}"
    change_text = (
        f"turns {fixture_text} into {add_indefinite_article(specs[effect.to].name)}"
        if effect.to
        else f"uses up {fixture_text}"
    )
    return f"{change_text}, and there {description}" if description else change_text


def _describe_change(effect: fx.ScaledEffect, level: int) -> str:
    low, high = effect.get_amount_range(level)
    return (
        f"gives {format_range((low, high))}" if low >= 0 else f"takes {format_range((-high, -low))}"
    )


def _describe_resource(effect: fx.Resource, level: int) -> str:
    spec = get_content().resource[effect.resource]
    if effect.reset:
        return f"sets {spec.name} to {format_range(effect.get_amount_range(level))}"
    return f"{_describe_change(effect, level)} {spec.get_noun(effect.get_amount_range(level)[1])}"


def _format_duration_suffix(turns: int) -> str:
    return f" for {format_count(turns, 'turn')}" if turns else ""


def _format_amount_with_percent(
    effect: fx.Damage | fx.Heal, level: int, percent_base: str, noun: str = ""
) -> str:
    amount = effect.get_amount_range(level)
    flat_text = f"{format_range(amount)}{noun}" if amount[1] else ""
    if not effect.percent:
        return flat_text
    percent_text = f"{effect.percent:g}% of {percent_base}"
    return (
        f"{flat_text} plus {percent_text}" if flat_text else f"{percent_text}{noun and ' as'}{noun}"
    )


def _describe_damage(effect: fx.Damage, level: int) -> str:
    noun = " damage" if effect.element == "physical" else f" {effect.element} damage"
    dodge_text = " unless dodged" if effect.aimed else ""
    drain_text = f", healing the user by {effect.drain:g}% of it" if effect.drain else ""
    return (
        "deals "
        f"{_format_amount_with_percent(effect, level, 'present health', noun)}"
        f"{dodge_text}{drain_text}"
    )


def _describe_summon(effect: fx.Summon) -> str:
    specs = [get_monster_spec(monster) for monster in effect.monsters]
    generic_name = effect.tag or "local monster"
    if effect.ring or format_range(effect.count) == "1":
        monster_text = join_with_or(
            [format_monster_name(spec.id) for spec in specs]
            or [add_indefinite_article(generic_name)]
        )
    else:
        names = [spec.plural or to_plural(spec.name) for spec in specs] or [to_plural(generic_name)]
        monster_text = f"{format_range(effect.count)} {join_with_or(names)}"
    location_text = f" on every free{', dry' * effect.dry} adjacent square" * effect.ring
    location_text += f" within {effect.scatter}" if effect.scatter else ""
    faction_text = " on your side" if effect.side == "ally" else ""
    limit_text = f" (at most {effect.limit} at a time)" if effect.limit else ""
    return (
        f"summons {monster_text}{faction_text}{location_text}"
        f"{_format_duration_suffix(effect.turns)}{limit_text}"
    )
