"""Descriptions of gods and challenges."""

from msgspec.structs import replace

from game.content.registry import get_content
from game.content.schemas.conducts import ChallengeSpec, Deed, DeedKind, GodSpec, Restriction
from game.content.schemas.modifiers import HOOK_NAMES
from game.core.grammar import format_count, to_sentence_case
from game.descriptions.conditions import describe_condition, describe_tags
from game.descriptions.effects import describe_effects
from game.descriptions.formatting import format_paragraph, format_sentence
from game.descriptions.modifiers import (
    collect_hook_effects,
    describe_modifiers,
    list_hook_descriptions,
)
from game.descriptions.reference import (
    build_glossary,
    build_spell_entry,
    describe_status,
    filter_non_empty,
)
from game.rules.restriction_text import describe_restriction

DEED_PHRASES: dict[DeedKind, str] = {
    "kill": "for a kill",
    "secret": "when you find a secret",
    "room": "when you enter a new room",
}
DEED_VERBS: dict[DeedKind, str] = {"secret": "find", "room": "first enter"}
KILLER_PHRASES = {"by_hero": "by you", "by_ally": "by an ally"}


def _describe_prohibition(restriction: Restriction) -> str:
    when = restriction.when
    conditions = describe_condition(replace(when, foes_beside=0)) if when else []
    return " ".join(["never", describe_restriction(restriction), *conditions])


def _describe_player_tags(tags: tuple[str, ...]) -> str:
    """Return a clause about the player, such as "you are on water" or "you have raven sight"."""
    are_statuses = all(tag in get_content().status for tag in tags)
    return f"you {'have the status' if are_statuses else 'are'} {describe_tags(tags)}"


def _describe_deed(deed: Deed) -> str:
    phrases = [f"+{deed.piety} {DEED_PHRASES[deed.event]}"]
    if when := deed.when:
        killers = [KILLER_PHRASES[tag] for tag in when.event if tag in KILLER_PHRASES]
        tags = tuple(tag for tag in when.event if tag not in KILLER_PHRASES)
        phrases += [" or ".join(killers)] if killers else []
        if tags and deed.event == "kill":
            phrases.append(f"if the foe is {describe_tags(tags)}")
        elif tags:
            target_text = "a hidden trap" if tags == ("trap",) else describe_tags(tags)
            phrases[0] = f"+{deed.piety} when you {DEED_VERBS[deed.event]} {target_text}"
        # A bare "while on water" would appear to test the victim.
        phrases += [
            f"{conjunction} {_describe_player_tags(player_tags)}"
            for conjunction, player_tags in (("while", when.user), ("unless", when.user_not))
            if player_tags
        ]
        phrases += describe_condition(replace(when, event=(), user=(), user_not=()))
    return format_sentence(" ".join(phrases))


def _describe_deeds(god: GodSpec) -> list[str]:
    has_kill_deed = any(deed.event == "kill" for deed in god.deeds)
    return filter_non_empty(
        *map(_describe_deed, god.deeds),
        format_paragraph(
            "every line that applies is added" * (len(god.deeds) > 1),
            "a kill counts only if it is worth experience" * has_kill_deed,
        ),
    )


def _describe_gift(god: GodSpec, level: int) -> list[str]:
    """Return a paragraph for the passive modifiers of `god`, and one for each hook."""
    passive_modifiers = replace(god, grants=(), **dict.fromkeys(HOOK_NAMES, ()))
    return filter_non_empty(
        describe_modifiers(passive_modifiers, level),
        *map(format_paragraph, list_hook_descriptions(god, level)),
        *build_glossary(collect_hook_effects(god), level),
    )


def build_god_sections(god: GodSpec, level: int = 1, depth: int = 1) -> dict[str, list[str]]:
    """Return the paragraphs that describe `god` at the player's `level` and `depth`, by heading."""
    spells = get_content().spell
    powers = [
        f"{to_sentence_case(spells[key].name)}. "
        + " ".join(text for text in build_spell_entry(key, level) if text != spells[key].text)
        for key in god.grants
    ]
    penalty = f"A violation costs {god.penalty} piety; with less, you are expelled."
    floor_count_text = format_count(god.wrath_floors, "new floor")
    wrath = f"on each of the next {floor_count_text}: {describe_effects(god.wrath, depth)}"
    return {
        "Conduct": [*(format_sentence(_describe_prohibition(r)) for r in god.forbids), penalty],
        "Piety": _describe_deeds(god),
        "Gift": _describe_gift(god, level),
        "Powers": powers,
        "Wrath for leaving": [format_sentence(wrath)],
    }


def describe_challenge(challenge: ChallengeSpec) -> list[str]:
    """Return the flavour text of `challenge`, then paragraphs on its rules and score."""
    statuses = get_content().status
    rules = format_paragraph(
        *map(_describe_prohibition, challenge.forbids),
        "no floor is lit" * challenge.dark,
        f"{challenge.champion_chance:g}% of monsters are champions" * bool(challenge.champions),
    )
    champions = [
        f"{to_sentence_case(statuses[key].name)}: "
        + " ".join(text for text in describe_status(key) if text != statuses[key].text)
        for key in challenge.champions
    ]
    return filter_non_empty(
        challenge.text,
        " ".join(filter(None, (rules, describe_modifiers(challenge, 1)))),
        *champions,
        f"Score +{challenge.score}%.",
    )
