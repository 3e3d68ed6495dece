"""Descriptions of the `only`, `unless` and `when` filters of effects."""

from game.content.registry import get_content
from game.content.schemas.conditions import Condition
from game.core.grammar import add_indefinite_article
from game.descriptions.formatting import join_with_or

FIXTURE_TAG_PREPOSITIONS = {"by": "beside", "near": "in range of"}
TAG_DESCRIPTIONS = {
    "rewarding": "a foe worth experience",
    "in:boss": "in its arena",
    "in:hidden": "in a hidden room",
    "in:monster": "in a monster room",
    "in:special": "in a special room",
    "in:connection": "in a passage",
    "melee": "a melee blow",
    "missile": "a missile",
    "reaction": "a triggered blow",
    "door": "a secret door",
    "underfoot": "a trap under you",
    "hidden": "a hidden room",
    "monster": "a monster room",
    "special": "a special room",
}


def describe_tags(tags: tuple[str, ...]) -> str:
    """Join `tags` as alternatives.

    >>> describe_tags(("on:high_grass", "is:asleep", "in:hidden"))
    'on high grass, asleep or in a hidden room'
    """
    return join_with_or(map(_describe_tag, tags))


def _describe_tag(tag: str) -> str:
    prefix, _, key = tag.partition(":")
    if prefix in FIXTURE_TAG_PREPOSITIONS:
        name = add_indefinite_article(get_content().fixture[key].name)
        return f"{FIXTURE_TAG_PREPOSITIONS[prefix]} {name}"
    if status := get_content().status.get(tag):
        return status.name
    return TAG_DESCRIPTIONS.get(tag, tag.removeprefix("is:").replace(":", " "))


def _describe_event_tags(tags: tuple[str, ...]) -> str:
    """Join the `tags` of an event as noun phrases.

    >>> _describe_event_tags(("scroll", "burning", "melee"))
    'a scroll, a creature that is burning or a melee blow'
    """
    return join_with_or(map(_describe_event_tag, tags))


def _describe_event_tag(tag: str) -> str:
    content = get_content()
    if tag in content.status:
        return f"a creature that is {content.status[tag].name}"
    families = content.item_class, content.fixture, content.room
    if tag not in TAG_DESCRIPTIONS and (spec := next((f[tag] for f in families if tag in f), None)):
        return add_indefinite_article(spec.name)
    return _describe_tag(tag)


def _get_state_prefix(tags: tuple[str, ...]) -> str:
    """A status name may be a noun, such as "raven sight", which cannot follow "while"."""
    return "with the status" if all(tag in get_content().status for tag in tags) else "while"


def describe_condition(condition: Condition) -> list[str]:
    """Return one phrase for each test of `condition`, such as "with 3 rage or more"."""
    resources = get_content().resource
    tag_tests = (
        ("only for", condition.event, _describe_event_tags),
        ("not for", condition.event_not, _describe_event_tags),
        (_get_state_prefix(condition.user), condition.user, describe_tags),
        (f"not {_get_state_prefix(condition.user_not)}", condition.user_not, describe_tags),
    )
    phrases = [f"{prefix} {describe(tags)}" for prefix, tags, describe in tag_tests if tags]
    if condition.health_below < 100:
        phrases.append(f"at {condition.health_below:g}% health or less")
    if condition.foes_beside:
        phrases.append(f"with {condition.foes_beside} or more foes adjacent")
    phrases += [f"with {n} {resources[key].name} or more" for key, n in condition.at_least.items()]
    phrases += [f"with under {n} {resources[key].name}" for key, n in condition.below.items()]
    return phrases
