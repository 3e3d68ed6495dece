"""The spoiler guide's monster, item, feature and role pages."""

from collections.abc import Iterable

from game.cli.spoilers.markdown import (
    MarkdownBlocks,
    add_table_of_contents,
    format_entry,
    format_table,
)
from game.content.registry import get_content
from game.content.schemas.creatures import MonsterSpec
from game.content.schemas.items import ItemSpec
from game.content.schemas.rooms import MonsterWeights, PlacementStep
from game.content.tag_validation import iter_structs
from game.core.grammar import format_range, join_with_and, to_plural, to_sentence_case
from game.descriptions.builds import describe_subclass, describe_talent
from game.descriptions.effects import describe_effects, describe_item_roll
from game.descriptions.formatting import add_label, format_duration, format_paragraph
from game.descriptions.modifiers import describe_modifiers
from game.descriptions.monsters import describe_monster_abilities
from game.descriptions.reference import (
    build_fixture_entry,
    build_item_entry,
    build_role_entry,
    build_spell_entry,
    describe_offer,
    describe_status,
)
from game.mapgen.core.floor_ids import get_regions_by_floor
from game.model.item_generation import to_id_tuple
from game.model.items import Item
from game.rules.builds import TALENT_LEVELS
from game.rules.item_stats import (
    compute_item_armour_range,
    compute_item_damage_range,
    get_required_strength,
)

STATUS_LINK_TEXT = "See also the list of [statuses](heroes.md#statuses)."


def render_monster_page() -> MarkdownBlocks:
    """Return the monster page, listing each monster under the first location where it appears."""
    registry, blocks = get_content(), ["## Boss arenas", _render_arena_table()]
    remaining = dict(registry.monster)
    for title, monster_ids in _iter_monster_locations():
        if section_specs := [
            remaining.pop(monster_id)
            for monster_id in dict.fromkeys(monster_ids)
            if monster_id in remaining
        ]:
            blocks += [f"## {to_sentence_case(title)}", *_render_monster_section(section_specs)]
    blocks += [
        "## Summoned and other monsters",
        *_render_monster_section(remaining.values()),
        "## Undead templates",
    ]
    blocks.append("Each has the statistics of its base monster, and none of its abilities.")
    for spec in registry.template.values():
        health = f"It has {spec.hp}% of the health, and deals {spec.element} damage."
        blocks.append(
            format_entry(spec.name, [spec.text, health, describe_modifiers(spec, 1)], spec.text)
        )
    return [f"Speeds are percentages of yours. {STATUS_LINK_TEXT}", *add_table_of_contents(blocks)]


def _render_arena_table() -> str:
    specs = sorted(get_content().monster.values(), key=lambda spec: (spec.level, spec.name))
    rows = [
        (to_sentence_case(spec.name), spec.arena.question, *spec.arena.answers)
        for spec in specs
        if spec.arena
    ]
    return format_table(("Boss", "Question", "One answer", "Another"), rows)


def _iter_monster_locations() -> Iterable[tuple[str, list[str]]]:
    registry = get_content()
    for region in {region.id: region for region in get_regions_by_floor().values()}.values():
        yield region.name, [*region.monsters, *region.residents, *region.mimics]
    yield "uniques", [spec.id for spec in registry.monster.values() if spec.unique_on]
    for title, kinds in (
        ("monster rooms", ("monster",)),
        ("bosses and guardians", ("boss",)),
        ("other rooms", ("standard", "connection", "special", "hidden", "quest")),
    ):
        yield (
            title,
            _collect_monster_ids(room for room in registry.room.values() if room.kind in kinds),
        )
    yield "the quests", _collect_monster_ids(registry.level.values())


def _collect_monster_ids(specs: Iterable[object]) -> list[str]:
    monster_ids: list[str] = []
    for _, part in iter_structs(tuple(specs)):
        if isinstance(part, PlacementStep):
            monster_ids += to_id_tuple(part.monster)
        elif isinstance(part, MonsterWeights):
            monster_ids += part.weights
    return monster_ids


def _render_monster_section(specs: Iterable[MonsterSpec]) -> MarkdownBlocks:
    specs = sorted(specs, key=lambda spec: (spec.level, spec.name))
    header = ("Monster", "Level", "Health", "Accuracy", "Evasion", "Damage", "Armour", "Speed")
    rows = [
        (
            f"`{s.glyph}` {s.name}",
            s.level,
            s.hp,
            s.accuracy,
            s.evasion,
            _format_attack(s),
            s.armour,
            s.speed,
        )
        for s in specs
    ]
    return [format_table(header, rows), *map(_render_monster_entry, specs)]


def _format_attack(spec: MonsterSpec) -> str:
    element = f" {spec.element}" * (spec.element != "physical")
    speed_text = f", at speed {spec.attack_speed}" * (spec.attack_speed != 100)
    return (
        "none" if "harmless" in spec.flags else f"{format_range(spec.damage)}{element}{speed_text}"
    )


def _render_monster_entry(spec: MonsterSpec) -> str:
    facts = [
        add_label(f"at {phase.below:g}% health", describe_effects(phase.effects, spec.level))
        for phase in spec.phases
    ]
    facts.append(add_label("found on", spec.unique_on or ""))
    escort_names = [get_content().monster[monster_id].name for monster_id in spec.escorts]
    facts.append(add_label("escorts", join_with_and(escort_names)))
    if spec.disguise:
        facts.append(f"disguise: {get_content().fixture[spec.disguise].name}")
    facts.append(
        add_label(
            "drops", join_with_and([describe_item_roll(item_roll) for item_roll in spec.loot])
        )
    )
    facts.append(add_label("offers", "; ".join(offer.label for offer in spec.offers)))
    behaviour_text = describe_monster_abilities(spec.id, spec.level)
    return format_entry(
        spec.name, [spec.text, *behaviour_text, format_paragraph(*facts)], spec.text
    )


def render_item_page() -> MarkdownBlocks:
    registry, blocks = get_content(), []
    for item_class in registry.item_class.values():
        members = [spec for spec in registry.item.values() if spec.item_class == item_class.id]
        blocks.append(f"## {to_sentence_case(_format_class_heading(item_class.name))}")
        if tiered := sorted((spec for spec in members if spec.tier), key=lambda spec: spec.tier):
            blocks.append(_render_equipment_table(tiered))
        blocks += [_render_item_entry(spec) for spec in members if not spec.tier]
    blocks.append("## Weapon families")
    for family in registry.weapon_family.values():
        paragraphs = [family.text, describe_modifiers(family, 0)]
        blocks.append(format_entry(family.name, paragraphs, family.text))
    blocks.append("## Brands and curses")
    for brand in registry.brand.values():
        name = f"{brand.name} {brand.slot}{' (a curse)' * brand.curse}"
        blocks.append(format_entry(name, [brand.text, describe_modifiers(brand, 0)], brand.text))
    preface = (
        "Equipment and wands are shown with no upgrades. Consumables grow stronger with "
        f"the depth at which they are used, and are shown at depth 1. {STATUS_LINK_TEXT}"
    )
    return [preface, *add_table_of_contents(blocks)]


def _format_class_heading(name: str) -> str:
    return name if name in ("armour", "food", "gold", "treasure") else to_plural(name)


def _render_equipment_table(specs: list[ItemSpec]) -> str:
    rows = [
        (
            spec.name,
            spec.tier,
            get_required_strength(item := Item(spec.id)),
            format_range(compute_item_damage_range(item)) if spec.damage else "",
            format_duration(spec.delay) if spec.damage else "",
            format_range(compute_item_armour_range(item)) if spec.armour else "",
            spec.family or "",
            describe_modifiers(spec, 0),
        )
        for spec in specs
    ]
    return format_table(
        ("Item", "Tier", "Strength", "Damage", "Time", "Blocks", "Family", "Special"), rows
    )


def _render_item_entry(spec: ItemSpec) -> str:
    return format_entry(
        spec.name, build_item_entry(Item(spec.id), include_glossary=False), spec.text
    )


def render_feature_page() -> MarkdownBlocks:
    registry, blocks = get_content(), []
    for kind in ("trap", "plant", "container", "feature"):
        blocks.append(f"## {to_sentence_case(to_plural(kind))}")
        for spec in (spec for spec in registry.fixture.values() if spec.kind == kind):
            offers = [describe_offer(offer, 1) for offer in spec.offers]
            paragraphs = [
                p for p in build_fixture_entry(spec.id, include_glossary=False) if p not in offers
            ]
            blocks += [
                format_entry(spec.name, paragraphs, spec.text),
                "\n".join(f"- {o}" for o in offers),
            ]
    blocks.append("## Fire, gas and webs")
    for field in registry.field.values():
        each_turn = format_paragraph(add_label("each turn", describe_effects(field.effects, 1)))
        blocks.append(format_entry(field.name, [field.text, each_turn], field.text))
    return [
        f"These grow stronger with depth, and are shown at depth 1. {STATUS_LINK_TEXT}",
        *add_table_of_contents(blocks),
    ]


def _format_talent_table(tiers: tuple[tuple[str, ...], ...], levels: tuple[int, ...]) -> str:
    rows = [
        (
            str(level),
            get_content().talent[key].name,
            " ".join(describe_talent(key, include_glossary=False)),
        )
        for level, tier in zip(levels, tiers, strict=False)
        for key in tier
    ]
    return format_table(("Level", "Talent", "What it does"), rows)


def render_role_page() -> MarkdownBlocks:
    registry, blocks = get_content(), []
    for role in registry.role.values():
        blocks += [f"## {to_sentence_case(role.name)}", " ".join(build_role_entry(role.id))]
        blocks.append(_format_talent_table(role.talent_tiers, TALENT_LEVELS))
        for subclass in (registry.subclass[key] for key in role.subclasses):
            paragraphs = describe_subclass(subclass.id, include_glossary=False)
            blocks += [f"### {to_sentence_case(subclass.name)}", " ".join(paragraphs)]
            levels = TALENT_LEVELS[len(role.talent_tiers) :]
            blocks.append(_format_talent_table(subclass.talent_tiers, levels))
    blocks.append("## Spells")
    for spell in (spell for spell in registry.spell.values() if spell.school):
        paragraphs = build_spell_entry(spell.id, include_glossary=False)
        blocks.append(format_entry(f"{spell.name} ({spell.school})", paragraphs, spell.text))
    blocks.append("## Statuses")
    for status in sorted(registry.status.values(), key=lambda status: status.name):
        blocks.append(format_entry(status.name, describe_status(status.id), status.text))
    return [
        "These grow stronger with your level, and are shown at level 1.",
        *add_table_of_contents(blocks),
    ]
