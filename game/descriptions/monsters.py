"""Descriptions of a monster's rules that need only content. They ignore player knowledge."""

from game.content.registry import get_monster_spec
from game.content.schemas.creatures import Ability, Arena
from game.content.schemas.items import WeaponFamilySpec
from game.core.grammar import (
    format_count,
    join_with_and,
    to_sentence_case,
)
from game.descriptions.conditions import describe_condition, describe_tags
from game.descriptions.effects import describe_effects, describe_power
from game.descriptions.formatting import (
    add_label,
    format_duration,
    format_paragraph,
    join_with_or,
)
from game.descriptions.modifiers import (
    describe_modifiers,
)
from game.descriptions.reference import build_glossary, filter_non_empty
from game.rules.item_stats import (
    get_gear_items,
    get_item_modifiers,
)


def describe_monster_abilities(monster_id: str, level: int) -> list[str]:
    """Return paragraphs on the resistances, modifiers and abilities of `monster_id` at `level`."""
    spec = get_monster_spec(monster_id)
    protector_names = [get_monster_spec(protector_id).name for protector_id in spec.shielded_by]
    gear_names = [
        item.spec.name + f" +{item.level}" * bool(item.level) for item in get_gear_items(spec)
    ]
    return filter_non_empty(
        _describe_arena(spec.arena) if spec.arena else "",
        describe_modifiers(spec, level),
        format_paragraph(
            add_label("cannot be harmed while any of these stands", join_with_and(protector_names))
        ),
        format_paragraph(add_label("uses and drops", join_with_and(gear_names))),
        *(
            add_label(to_sentence_case(modifiers.name), describe_modifiers(modifiers, power))
            for item in get_gear_items(spec)
            for modifiers, power in get_item_modifiers(item)
            if not isinstance(modifiers, WeaponFamilySpec)
        ),
        *(_describe_ability(ability, level) for ability in spec.abilities),
        *build_glossary(
            (*spec.each_turn, *(e for a in spec.abilities for e in (*a.on_windup, *a.effects))),
            level,
        )
        * (spec.boss or bool(spec.unique_on)),
    )


def describe_action_speed(move_ticks: int, attack_ticks: int) -> str:
    return (
        f"a step takes it {format_duration(move_ticks)} "
        f"and an attack {format_duration(attack_ticks)}"
    )


def _describe_arena(arena: Arena) -> str:
    return f"{arena.question} (1) {arena.answers[0]} (2) {arena.answers[1]}"


def _describe_ability(ability: Ability, level: int) -> str:
    description = describe_power(ability.name.replace("_", " "), ability, level)
    conditions = filter_non_empty(
        f"after {format_count(ability.windup, 'turn')} of warning" if ability.windup else "",
        f"at most every {format_count(ability.cooldown, 'turn')}" if ability.cooldown else "",
        f"at {ability.below:g}% health or less" if ability.below < 100 else "",
        f"only at a foe that is {describe_tags(ability.only)}" if ability.only else "",
        f"not at a foe that is {describe_tags(ability.unless)}" if ability.unless else "",
        *(describe_condition(ability.when) if ability.when else ()),
    )
    return description and format_paragraph(
        description,
        ", ".join(conditions),
        add_label("during the warning", describe_effects(ability.on_windup, level)),
        _describe_tracking(ability) if ability.tracks else "",
        f"damage of {ability.interrupt:g}% of its full health interrupts it"
        * bool(ability.interrupt),
    )


def _describe_tracking(ability: Ability) -> str:
    escapes = filter_non_empty(
        "out of its sight",
        f"over {format_count(ability.range, 'square')} away",
        f"within {format_count(ability.min_range - 1, 'square')}" if ability.min_range > 1 else "",
        describe_tags(ability.unless) if ability.unless else "",
        "behind another creature" * (ability.aim == "bolt"),
    )
    return f"it follows you, and fails if you end up {join_with_or(escapes)}"
