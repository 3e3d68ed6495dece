"""Message templates, loaded from assets/messages/<topic>.toml."""

import re
from functools import cache
from typing import Literal

import msgspec

from game.content.loader import load_asset_file
from game.core.directories import ASSETS_DIRECTORY
from game.core.grammar import to_sentence_case, to_third_person

Tone = Literal["plain", "good", "bad", "warning", "discovery", "speech"]
MessageArguments = dict[str, str | int]

_VERB_PATTERN = re.compile(r"<(\w+)>")


class MessageTemplate(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The wording of a message. Its id is "<topic>.<key>"."""

    text: str  # has `{argument}` placeholders, and `<verb>` for verbs that agree with the subject
    tone: Tone = "plain"
    mergeable: bool = True  # may be merged with the same message about other monsters
    once: bool = False  # occurs once for each creature, so repeats are counted as creatures


@cache
def load_topic(topic: str) -> dict[str, MessageTemplate]:
    """Return the templates of `topic` by key."""
    return msgspec.convert(load_asset_file(f"messages/{topic}.toml"), dict[str, MessageTemplate])


@cache
def preload_topics() -> None:
    """Load every topic, so that no key press waits for a file."""
    for path in (ASSETS_DIRECTORY / "messages").glob("*.toml"):
        load_topic(path.stem)


@cache
def get_template(template_id: str) -> MessageTemplate:
    topic, _, key = template_id.partition(".")
    if key not in load_topic(topic):
        raise KeyError(f"assets/messages/{topic}.toml has no template {key!r}")
    return load_topic(topic)[key]


@cache
def _conjugate_template(template_id: str, is_second_person: bool) -> str:
    return _VERB_PATTERN.sub(
        lambda verb: verb[1] if is_second_person else to_third_person(verb[1]),
        get_template(template_id).text,
    )


def render_template(
    template_id: str, arguments: MessageArguments, is_second_person: bool = False
) -> str:
    """Return the capitalized text of `template_id` with `arguments` substituted.

    >>> render_template("creature.dodged", {"subject": "the rat"})
    'The rat dodges.'
    >>> render_template("creature.dodged", {"subject": "you"}, is_second_person=True)
    'You dodge.'
    """
    text = _conjugate_template(template_id, is_second_person)
    return to_sentence_case(text.format_map(arguments))
