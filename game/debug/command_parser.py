"""Usage strings of console commands, which define their help text, parsing and completion."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from game.content.registry import find_monster_spec, get_content
from game.core.errors import UserError, resolve_name
from game.mapgen.core.floor_ids import list_floor_ids, parse_floor_id


def _get_fixture_ids(traps: bool) -> list[str]:
    return [spec.id for spec in get_content().fixture.values() if (spec.kind == "trap") == traps]


IDS_BY_PLACEHOLDER: dict[str, Callable[[], Iterable[str]]] = {
    "ROOM": lambda: sorted(get_content().room),
    "MONSTER": lambda: sorted(get_content().monster),
    "UNIQUE": lambda: sorted(spec.id for spec in get_content().monster.values() if spec.unique_on),
    "ITEM": lambda: sorted(get_content().item),
    "ARTIFACT": lambda: sorted(spec.id for spec in get_content().item.values() if spec.growth),
    "TRAP": lambda: sorted(_get_fixture_ids(traps=True)),
    "FEATURE": lambda: sorted(_get_fixture_ids(traps=False)),
    "SUBCLASS": lambda: sorted(get_content().subclass),
    "TALENT": lambda: sorted(get_content().talent),
    "GOD": lambda: sorted(get_content().god),
    "CHALLENGE": lambda: sorted(get_content().challenge),
    "PLACE": list_floor_ids,
}
_INTEGER_PLACEHOLDERS = ("N", "X", "Y")
_REST_OF_LINE_PLACEHOLDERS = ("TEXT", "FILE")  # these consume the rest of the line verbatim


class Usage(NamedTuple):
    """A usage string such as `spawn item ITEM [N] [at X Y]`: keywords, PLACEHOLDERS and [optional
    groups].
    """

    text: str

    @property
    def keywords(self) -> list[str]:
        """The leading literal words."""
        return re.split(r"[A-Z\[]", self.text)[0].split()

    def expand_forms(self) -> list[list[str]]:
        """Return the token list of every combination of optional groups."""
        forms: list[list[str]] = [[]]
        for optional, word in re.findall(r"\[(.*?)\]|(\S+)", self.text):
            extended_forms = [form + (optional or word).split() for form in forms]
            forms = forms + extended_forms if optional else extended_forms
        return forms

    def parse_line(self, line: str) -> dict[str, Any]:
        """Return the placeholder values in `line`, keyed by lower-case name, and True for each
        switch present.

        >>> Usage("dig [N] [at X Y] [deep]").parse_line("DIG at 3 4 deep")
        {'x': 3, 'y': 4, 'deep': True}
        """
        for form in self.expand_forms():
            words = line.split(
                None, len(form) - 1 if form[-1] in _REST_OF_LINE_PLACEHOLDERS else -1
            )
            if len(words) == len(form) and _is_form_match(form, words):
                pairs = zip(form, words, strict=True)
                arguments = {
                    placeholder.lower(): _parse_argument(placeholder, word)
                    for placeholder, word in pairs
                    if placeholder.isupper()
                }
                return arguments | {w: True for w in form if w.islower() and f"[{w}]" in self.text}
        raise UserError(f"cannot read {line.strip()[:60]!r}; usage: {self.text}")

    def get_next_words(self, words: list[str]) -> list[str]:
        """Return the words that can follow `words`."""
        forms = [
            form
            for form in self.expand_forms()
            if len(form) > len(words) and _is_form_match(form, words)
        ]
        next_tokens = [form[len(words)] for form in forms]
        return [
            word
            for token in next_tokens
            for word in (
                IDS_BY_PLACEHOLDER[token]()
                if token in IDS_BY_PLACEHOLDER
                else [token] * token.islower()
            )
        ]


def _is_form_match(form: list[str], words: list[str]) -> bool:
    return all(
        token.isupper() or token == word.lower() for token, word in zip(form, words, strict=False)
    )


def _parse_argument(placeholder: str, word: str) -> int | str:
    if placeholder in _INTEGER_PLACEHOLDERS:
        if not re.fullmatch(r"-?[0-9]{1,9}", word):
            raise UserError(
                f"{placeholder} must be a whole number of up to 9 digits, not {word[:60]!r}"
            )
        return int(word)
    if placeholder == "PLACE":
        return parse_floor_id(word)
    if placeholder == "MONSTER" and find_monster_spec(get_content(), word.lower()):
        return word.lower()
    return (
        resolve_name(placeholder.lower(), word, IDS_BY_PLACEHOLDER[placeholder]())
        if placeholder in IDS_BY_PLACEHOLDER
        else word
    )
