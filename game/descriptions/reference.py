"""Descriptions that need only content, as lists of paragraphs. They ignore player knowledge."""

from game.content.registry import get_content, get_item_class
from game.content.schemas import effects as fx
from game.content.schemas.base import Force
from game.content.schemas.creatures import SpellSpec, StatusSpec
from game.content.schemas.dialogue import Offer
from game.content.schemas.effects import iter_nested_effects
from game.content.schemas.environment import FixtureSpec
from game.core.grammar import (
    add_indefinite_article,
    format_count,
    format_range,
    join_with_and,
)
from game.descriptions.conditions import describe_condition
from game.descriptions.effects import describe_effects, describe_item_roll, describe_power
from game.descriptions.formatting import (
    add_label,
    format_duration,
    format_paragraph,
    format_sentence,
    join_with_or,
)
from game.descriptions.modifiers import (
    collect_hook_effects,
    describe_modifiers,
    describe_named_modifiers,
)
from game.model.items import Item
from game.rules.item_growth import get_next_level_depth, get_remaining_uses
from game.rules.item_stats import (
    compute_item_armour_range,
    compute_item_damage_range,
    get_item_modifiers,
    get_max_charges,
    get_next_charge_percent,
    get_required_strength,
    get_use_verb,
)
from game.rules.progression import MAX_PLAYER_LEVEL

STATUS_BREAK_DESCRIPTIONS = {
    "damage": "any damage",
    "attack": "attacking",
    "water": "water",
    "move": "moving",
}
TRIGGER_DESCRIPTIONS = {
    "pressure": "when stepped on or hit by a thrown item",
    "presence": "when anything walks or flies over it",
    "removal": "when any item leaves its square, by any means",
    "opening": "when opened",
    "each_turn": "each turn",
    "use": "when you walk into it",
}
DESTROYING_FORCE_NAMES = {
    "fire": "fire",
    "frost": "frost",
    "blast": "a blast",
    "dig": "digging",
    "trample": "trampling",
}


def filter_non_empty(*paragraphs: str) -> list[str]:
    return [text for text in paragraphs if text]


def build_item_entry(
    item: Item, depth: int = 1, power: int = 0, include_glossary: bool = True
) -> list[str]:
    """Return the paragraphs for `item` at `depth`. `power` is the user's bonus to
    upgradable items.
    """
    spec, item_class = item.spec, get_item_class(item.id)
    level = item.level + power if item_class.upgradable else depth
    level = item.level if spec.growth else level
    modifier_sources = get_item_modifiers(item)
    effects = [
        effect for modifiers, _ in modifier_sources for effect in collect_hook_effects(modifiers)
    ]
    for item_power in filter(None, (spec.use, spec.lands)):
        effects += item_power.effects
    power_by_verb = {get_use_verb(item): spec.use} | {"throw": spec.lands}
    if spec.use == spec.lands:
        power_by_verb = {f"{item_class.verb} or throw": spec.use}
    return filter_non_empty(
        spec.text,
        _describe_equipment_stats(item),
        describe_modifiers(*modifier_sources[0]),
        *(describe_named_modifiers(*source) for source in modifier_sources[1:]),
        format_paragraph("it is cursed, and cannot be taken off once worn" * item.cursed),
        format_paragraph(
            *(
                describe_power(verb, item_power, level)
                for verb, item_power in power_by_verb.items()
                if item_power
            )
        ),
        format_paragraph(
            f"on the floor, it lights all within {spec.glow} squares" * (spec.glow > 0)
        ),
        format_paragraph(add_label("when picked up", describe_effects(spec.on_pickup, depth))),
        format_paragraph(
            _describe_charges(item), *_describe_item_reactions(item), _describe_score(spec.score)
        ),
        _describe_growth(item),
        *build_glossary((*effects,) if include_glossary else (), depth),
    )


def _describe_equipment_stats(item: Item) -> str:
    spec = item.spec
    phrases = []
    if spec.damage:
        attack_noun = "throw" if get_item_class(item.id).missile else "blow"
        phrases.append(
            f"{format_range(compute_item_damage_range(item))} "
            f"damage, {format_duration(spec.delay)} a {attack_noun}"
        )
    if spec.armour:
        phrases.append(f"blocks {format_range(compute_item_armour_range(item))} damage")
    if spec.tier:
        phrases.append(f"needs {get_required_strength(item)} strength")
    return format_sentence(add_label(f"tier {spec.tier}", ", ".join(phrases)))


def build_fixture_entry(
    fixture_id: str, depth: int = 1, include_glossary: bool = True
) -> list[str]:
    spec, registry = get_content().fixture[fixture_id], get_content()
    destroying_forces = _list_destroying_forces(spec.reacts)
    return filter_non_empty(
        spec.text,
        format_paragraph(
            add_label(TRIGGER_DESCRIPTIONS[spec.trigger], describe_effects(spec.effects, depth))
            if spec.trigger
            else "",
            add_label("after its last use", describe_effects(spec.on_spent, depth)),
            add_label("where it is linked", describe_effects(spec.on_power, depth)),
            "a bolt that hits anyone beside it returns to its source" * spec.reflects,
            "hostile monsters do not set it off" if spec.ignores_foes else "",
            add_label("if it holds a cursed item", describe_effects(spec.if_cursed, depth)),
            f"it takes {add_indefinite_article(registry.item[spec.key].name)} to open"
            if spec.key
            else "",
            _describe_use_count(spec),
            f"it is destroyed by {join_with_or(destroying_forces)}" if destroying_forces else "",
        ),
        *(
            f"You can worship {god.name} here."
            for god in registry.god.values()
            if god.altar == fixture_id
        ),
        *(describe_offer(offer, depth) for offer in spec.offers),
        *build_glossary(spec.effects if include_glossary else (), depth),
    )


def describe_offer(offer: Offer, depth: int) -> str:
    """Return the label and effects of `offer`; only the label if it just gives items."""
    only_gives_items = all(isinstance(effect, fx.Drop) for effect in offer.effects)
    return format_paragraph(
        offer.label, "" if only_gives_items else describe_effects(offer.effects, depth)
    )


def list_spell_costs(spec: SpellSpec, mana: int) -> list[str]:
    """Return the costs of `spec` at a price of `mana`, such as ["2 mana", "3 rage"]."""
    costs = [
        f"{amount} {get_content().resource[key].get_noun(amount)}"
        for key, amount in spec.cost.items()
    ]
    return [f"{mana} mana"] * bool(mana) + costs


def describe_spell_rules(
    spec: SpellSpec, level: int, label: str, mana_cost: int | None = None
) -> list[str]:
    """Return the effects of `spec` at `level`, after `label`, and then its costs.

    `mana_cost` replaces `spec.mana`, to include the caster's armour penalty.
    """
    costs = list_spell_costs(spec, spec.mana if mana_cost is None else mana_cost)
    return filter_non_empty(
        format_sentence(describe_power(label, spec.power, level)),
        format_paragraph(
            f"costs {join_with_and(costs)}" if costs else "",
            f"ready again after {format_count(spec.cooldown, 'turn')}" if spec.cooldown else "",
            "takes no time" * spec.free,
            add_label("usable", ", ".join(describe_condition(spec.needs) if spec.needs else ())),
        ),
    )


def build_spell_entry(
    spell_id: str, level: int = 1, include_glossary: bool = True, mana_cost: int | None = None
) -> list[str]:
    spec = get_content().spell[spell_id]
    return filter_non_empty(
        *describe_spell_rules(spec, level, "cast" if spec.mana else "use", mana_cost),
        *build_glossary(spec.power.effects if include_glossary else (), level),
        spec.text,
    )


def describe_status(status: str, level: int = 1) -> list[str]:
    spec = get_content().status[status]
    return filter_non_empty(spec.text, _describe_status_rules(spec, level))


def build_role_entry(role_id: str) -> list[str]:
    spec, spells = get_content().role[role_id], get_content().spell
    ability = spells[spec.ability]
    return filter_non_empty(
        spec.text,
        describe_modifiers(spec, 1),
        format_paragraph(
            add_label("alignment", join_with_and(list(spec.tags))),
            add_label(
                "kit", join_with_and([describe_item_roll(item_roll) for item_roll in spec.kit])
            ),
            add_label("spells", join_with_and([spells[spell].name for spell in spec.spells])),
        ),
        format_sentence(describe_power(ability.name, ability.power, 1)),
    )


def build_glossary(effects: fx.Effects, level: int) -> list[str]:
    """Return one line for each status, field, fixture and spell that `effects` reference."""
    registry, lines = get_content(), []
    for effect in iter_nested_effects(effects):
        if isinstance(effect, fx.Status):
            status = registry.status[effect.status]
            rules_text = _describe_status_rules(status, level)
            # A status scales with its holder's level, so state the level that is shown.
            level_suffix = f", at level {level}" * (
                rules_text != _describe_status_rules(status, MAX_PLAYER_LEVEL)
            )
            lines.append(add_label(status.name.capitalize() + level_suffix, rules_text))
        elif isinstance(effect, fx.Field):
            field = registry.field[effect.field]
            each_turn = format_sentence(
                add_label("each turn", describe_effects(field.effects, level))
            )
            lines.append(f"{field.name.capitalize()}: {field.text} {each_turn}".strip())
            lines += build_glossary(field.effects, level)
        elif isinstance(effect, fx.Place):
            fixture_spec = registry.fixture[effect.fixture]
            lines.append(
                format_sentence(
                    add_label(fixture_spec.name, describe_effects(fixture_spec.effects, level))
                )
            )
            lines += build_glossary(fixture_spec.effects, level)
        elif isinstance(effect, fx.Learn):
            for spell in (registry.spell[spell] for spell in effect.spells):
                # The actual power depends on the caster, so state the one that is shown.
                texts = {describe_effects(spell.power.effects, n) for n in (1, MAX_PLAYER_LEVEL)}
                level_suffix = f", at level {level} and full spell power" * (len(texts) > 1)
                label = f"{spell.name}, {spell.mana} mana{level_suffix}"
                lines.append(format_sentence(describe_power(label, spell.power, level)))
    return filter_non_empty(*dict.fromkeys(lines))


def _describe_status_rules(spec: StatusSpec, level: int) -> str:
    ending_text = format_paragraph(
        add_label(
            "ended by",
            join_with_and([STATUS_BREAK_DESCRIPTIONS[cause] for cause in spec.broken_by]),
        ),
        add_label("when it runs out", describe_effects(spec.on_end, level)),
    )
    return " ".join(filter_non_empty(describe_modifiers(spec, level), ending_text))


def _describe_charges(item: Item) -> str:
    if not item.spec.charges:
        return ""
    max_charges_text = format_count(get_max_charges(item), "charge")
    if not item.spec.timed_recharge:
        percent = get_next_charge_percent(item)
        progress_text = f", and has {percent}% of its next" * bool(percent)
        return f"holds {max_charges_text}, recharges only while worn{progress_text}"
    return (
        f"holds {max_charges_text}, and regains one in {format_count(item.spec.recharge, 'turn')}"
    )


def _describe_growth(item: Item) -> str:
    if not (growth := item.spec.growth) or (remaining_uses := get_remaining_uses(item)) is None:
        return ""
    return format_paragraph(
        f"it grows to +{item.level + 1} after {format_count(remaining_uses, 'more use')}, "
        f"once you have been to depth {get_next_level_depth(item)}",
        f"each level, up to +{growth.max_level}, adds a charge" * bool(item.spec.charges),
    )


def list_offered_items(offer: Offer) -> list[Item]:
    """Return the items that `offer` always gives, with any level and brand that it fixes."""
    rolls = [effect.loot for effect in offer.effects if isinstance(effect, fx.Drop)]
    return [
        Item(
            roll.item,
            level=roll.level or 0,
            brand=roll.brand if isinstance(roll.brand, str) else "",
        )
        for roll in rolls
        if isinstance(roll.item, str) and roll.chance == 100
    ]


def _describe_item_reactions(item: Item) -> list[str]:
    """Describe which forces destroy or transform `item` while it is on the ground."""
    reactions = {**get_item_class(item.id).reacts, **item.spec.reacts}
    destroying_forces = _list_destroying_forces(reactions)
    return [
        f"on the floor, {join_with_or(destroying_forces)} would destroy it"
        if destroying_forces and not item.spec.vital
        else "",
        *(
            f"{force} makes it {add_indefinite_article(get_content().item[reaction].name)}"
            for force, reaction in reactions.items()
            if isinstance(reaction, str)
        ),
    ]


def _describe_score(score: int) -> str:
    return f"worth {score:,} points" if score else ""


def _describe_use_count(spec: FixtureSpec) -> str:
    if not (spec.offers or spec.kind == "trap" or spec.trigger == "use"):
        return ""
    return {0: "it never runs out", 1: "it works once"}.get(
        spec.uses, f"it works {spec.uses} times"
    )


def _list_destroying_forces(reactions: dict[Force, str | bool]) -> list[str]:
    return [
        DESTROYING_FORCE_NAMES.get(force, force)
        for force, reaction in reactions.items()
        if reaction is False
    ]
