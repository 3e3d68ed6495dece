"""Descriptions of talents and subclasses. Rules come first, and flavour text last."""

from game.content.registry import get_content
from game.content.schemas.creatures import SubclassSpec, TalentSpec
from game.content.schemas.resources import ResourceSpec
from game.core.grammar import format_count, join_with_and, to_sentence_case
from game.descriptions.effects import describe_effects
from game.descriptions.formatting import add_label, format_paragraph, format_sentence
from game.descriptions.modifiers import collect_hook_effects, describe_modifiers
from game.descriptions.reference import build_glossary, describe_spell_rules, filter_non_empty
from game.rules.naming import format_monster_name


def summarize_talent(spec: TalentSpec) -> str:
    """Return the menu row text of `spec`: its `summary`, or else its generated rules."""
    return spec.summary or " ".join(_describe_rules(spec, 1))


def describe_talent(talent_id: str, level: int = 1, include_glossary: bool = True) -> list[str]:
    spec = get_content().talent[talent_id]
    return filter_non_empty(
        *_describe_rules(spec, level),
        *(_build_glossary(spec, level) if include_glossary else ()),
        spec.text,
    )


def describe_subclass(subclass_id: str, level: int = 1, include_glossary: bool = True) -> list[str]:
    registry = get_content()
    spec = registry.subclass[subclass_id]
    talent_names = [registry.talent[key].name for tier in spec.talent_tiers for key in tier]
    return filter_non_empty(
        *_describe_rules(spec, level),
        *(_describe_resource(registry.resource[key]) for key in spec.resources),
        *(_build_glossary(spec, level) if include_glossary else ()),
        format_sentence(add_label("talents", join_with_and(talent_names))),
        spec.text,
    )


def describe_subclass_requirement(spec: SubclassSpec) -> str:
    """Return a suffix such as ", after killing Tengu", or "" if `spec` needs no kill."""
    flags = [flag.partition(":") for flag in spec.needs]
    names = [format_monster_name(key) for kind, _, key in flags if kind == "killed"]
    return f", after killing {join_with_and(names)}" if names else ""


def _get_new_spell_ids(spec: TalentSpec) -> tuple[str, ...]:
    return (*spec.replaces.values(), *spec.grants)


def _describe_rules(spec: TalentSpec, level: int) -> list[str]:
    spells = [get_content().spell[spell_id] for spell_id in _get_new_spell_ids(spec)]
    return filter_non_empty(
        describe_modifiers(spec, level),
        format_sentence(describe_effects(spec.on_learn, level)),
        *(" ".join(describe_spell_rules(spell, level, spell.name)) for spell in spells),
    )


def _build_glossary(spec: TalentSpec, level: int) -> list[str]:
    spells = [get_content().spell[spell_id] for spell_id in _get_new_spell_ids(spec)]
    spell_effects = [effect for spell in spells for effect in spell.power.effects]
    return build_glossary((*collect_hook_effects(spec), *spec.on_learn, *spell_effects), level)


def _describe_resource(spec: ResourceSpec) -> str:
    statuses = get_content().status
    return format_paragraph(
        f"{to_sentence_case(spec.name)}: starts at {spec.start} of {spec.maximum}",
        f"{spec.drift:+} every {format_count(spec.every, 'turn')}" if spec.drift else "",
        *(
            f"at {threshold} or more: {describe_modifiers(statuses[key], 1).rstrip('.')}"
            for key, threshold in spec.statuses.items()
        ),
    )
