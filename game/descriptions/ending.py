"""The text that ends a run: an epilogue or a tombstone, and a summary."""

import textwrap
from itertools import groupby

from game.content.registry import get_content, get_monster_spec
from game.content.schemas.dialogue import FlagCondition
from game.content.schemas.epilogues import EpilogueSpec
from game.core.grammar import format_count, join_with_and, to_sentence_case
from game.ecs.components import Creature, Player
from game.ecs.world import PLAYER_ID, World
from game.rules.closest_call import get_survived_call
from game.rules.naming import format_monster_name
from game.rules.quest_flags import has_flag, is_condition_met
from game.rules.religion import get_god

TOMBSTONE_TEXT_WIDTH = 26
SUMMARY_LABEL_WIDTH = 14


def _list_matching_epilogues(world: World) -> list[EpilogueSpec]:
    return [
        spec
        for spec in sorted(get_content().epilogue.values(), key=lambda spec: spec.paragraph)
        if is_condition_met(world, FlagCondition(needs=spec.needs, unless=spec.unless))
    ]


def _list_rune_names(world: World) -> list[str]:
    registry = get_content()
    rune_ids = dict.fromkeys(region.rune for region in registry.region.values())
    return [registry.item[key].name for key in rune_ids if key and has_flag(world, f"took:{key}")]


def _list_boss_names(world: World) -> list[str]:
    """Return the names of the killed bosses, in the order of their deaths."""
    monsters = get_content().monster
    return [
        format_monster_name(key)
        for key in world.run.kills
        if key in monsters and get_monster_spec(key).boss
    ]


def _count_secrets(world: World) -> int:
    return sum(note.kind == "secret" for note in world.run.notes)


def _describe_closest_call(world: World) -> str:
    if not (call := get_survived_call(world)):
        return ""
    attacker_text = f" against {format_monster_name(call.monster_id)}" if call.monster_id else ""
    return f"{call.hp} of {call.max_hp} health{attacker_text} on {call.floor_id}, turn {call.turn}"


def _format_build(world: World) -> str:
    registry, subclass_id = get_content(), world.get_component(PLAYER_ID, Player).subclass
    subclass_text = f" ({registry.subclass[subclass_id].name})" if subclass_id else ""
    level = world.get_component(PLAYER_ID, Creature).level
    return f"level {level} {registry.role[world.run.role].name}{subclass_text}"


def list_summary_rows(world: World) -> list[tuple[str, str]]:
    """Return the (label, value) rows that summarize the run, whatever its outcome."""
    god = get_god(world)
    quest_names = [spec.name for spec in _list_matching_epilogues(world) if spec.quest]
    return [
        ("Hero", _format_build(world)),
        ("God", god.name if god else "none"),
        ("Quests", join_with_and(quest_names) or "none finished"),
        ("Runes", join_with_and(_list_rune_names(world)) or "none"),
        ("Secrets found", str(_count_secrets(world))),
        ("Bosses slain", join_with_and(_list_boss_names(world)) or "none"),
        ("Closest call", _describe_closest_call(world) or "none"),
    ]


def format_summary(world: World, width: int) -> list[str]:
    """Return `list_summary_rows` as two aligned columns of at most `width` characters."""
    return [
        line
        for label, value in list_summary_rows(world)
        for line in textwrap.wrap(
            value,
            width,
            initial_indent=label.ljust(SUMMARY_LABEL_WIDTH + 1),
            subsequent_indent=" " * (SUMMARY_LABEL_WIDTH + 1),
        )
    ]


def _describe_deeds(world: World) -> str:
    """Return the paragraph of the epilogue that is generated from the run's statistics."""
    god, subclass_id = get_god(world), world.get_component(PLAYER_ID, Player).subclass
    rune_count, boss_count = len(_list_rune_names(world)), len(_list_boss_names(world))
    subclass_name = get_content().subclass[subclass_id].name if subclass_id else ""
    call = get_survived_call(world)
    sentences = [
        subclass_name and f"The songs call you the {subclass_name}.",
        f"The priests of {god.name} claim the credit." if god else "No god can claim the credit.",
        f"The chronicles count {format_count(boss_count, 'tyrant')} slain, "
        f"{format_count(rune_count, 'rune')} won and "
        f"{format_count(_count_secrets(world), 'secret')} found.",
        f"Only you remember {call.floor_id}, and your last {call.hp} health." if call else "",
    ]
    return " ".join(filter(None, sentences))


def list_epilogue_paragraphs(world: World) -> list[str]:
    """Return the unwrapped paragraphs of the epilogue of a won run."""
    groups = groupby(_list_matching_epilogues(world), key=lambda spec: spec.paragraph)
    return [*(" ".join(spec.text for spec in specs) for _, specs in groups), _describe_deeds(world)]


def format_tombstone(world: World, name: str) -> list[str]:
    """Return the lines of an ASCII tombstone for the player `name`; all have the same length."""
    width = TOMBSTONE_TEXT_WIDTH
    inscriptions = (
        textwrap.shorten(name, 2 * width, placeholder="..."),
        f"{to_sentence_case(world.run.end_cause)} on {world.floor.floor_id}",
        f"Turn {world.run.turn}",
    )
    rows = [row for text in inscriptions for row in textwrap.wrap(text, width)]
    lines = [
        "_" * (width - 2),
        f"/{' ' * (width - 2)}\\",
        f"/{'REST IN PEACE':^{width}}\\",
        *(f"| {row:^{width}} |" for row in ("", *rows)),
        f"\\,/_|{'_' * (width + 2)}|_\\,/",
    ]
    return [line.center(width + 12) for line in lines]


def format_ending(world: World, name: str, width: int) -> list[str]:
    """Return the epilogue or the tombstone of the finished run, wrapped to `width`."""
    if world.run.outcome != "won":
        return [line.center(width).rstrip() for line in format_tombstone(world, name)]
    paragraphs = list_epilogue_paragraphs(world)
    return [line for text in paragraphs for line in (*textwrap.wrap(text, width), "")][:-1]
