"""Descriptions and example values of forms, for error messages and the reference."""

import json
import re
from typing import Any

from game.content.forms import Form, get_keys
from game.core.errors import MAX_LISTED_NAMES

# The first that matches a string's pattern is its example.
_EXAMPLE_STRINGS = ("some text", "D:2-4", "Cellar:1", "r", "#c04040", "monster/rat")
_PATTERN_DESCRIPTIONS = {
    "some text": "non-empty trimmed text",
    "D:2-4": 'floors, such as "D:7" or "Lair:2-4, Orc"',
    "Cellar:1": 'a floor id, such as "Cellar:1"',
    "r": "one character",
}


def describe_form(form: Form) -> str:
    """Return a noun phrase for the values that `form` accepts."""
    low, high = form.bounds
    match form.kind:
        case "boolean":
            return "true or false"
        case "integer" | "number":
            return f"{'an integer' if form.kind == 'integer' else 'a number'} {_format_span(form)}"
        case "string" if form.families:
            return f"the id of an entry in {' or '.join(form.families)}"
        case "string" if form.pattern:
            example = create_example(form)
            return _PATTERN_DESCRIPTIONS.get(example, f"text such as {format_toml(example)}")
        case "string":
            return "one character" if high == 1 else "non-empty text" if low else "text"
        case "choice" if len(form.choices) <= MAX_LISTED_NAMES:
            return f"one of {', '.join(map(format_toml, form.choices))}"
        case "choice":
            return f"a name such as {format_toml(form.choices[0])}"
        case "list":
            element = describe_form(form.children[0])
            return f"a {'non-empty ' * bool(low)}list in which each element is {element}"
        case "tuple" if form.is_range:
            return f"a range [low, high] of integers {_format_span(form.children[0])}"
        case "tuple":
            return f"[{'; '.join(map(describe_form, form.children))}]"
        case "table":
            return f"a table whose values are each {describe_form(form.children[1])}"
        case "union" if not form.variants:
            return ", or ".join(map(describe_form, form.children))
    return f"a table such as {format_toml(create_example(form))}"


def _format_span(form: Form) -> str:
    low, high = (f"{bound:,}".removesuffix(".0") for bound in form.bounds)
    return f"from {low} to {high}"


def create_example(form: Form, ids: dict[str, str] | None = None) -> Any:
    """Return a small value that `form` accepts. `ids` has an example id for each family."""
    low, high = form.bounds
    match form.kind:
        case "boolean":
            return True
        case "integer" | "number":
            return int(min(max(2, low), high))
        case "string" if form.families:
            return (ids or {}).get(form.families[0], "id")
        case "string":
            return next(
                (
                    text
                    for text in _EXAMPLE_STRINGS
                    if len(text) <= high and (not form.pattern or form.pattern.search(text))
                ),
                "text",
            )
        case "choice":
            return next(filter(None, form.choices))
        case "list":
            return [create_example(form.children[0], ids)]
        case "tuple":
            return [create_example(child, ids) for child in form.children]
        case "table":
            return {create_example(form.children[0], ids): create_example(form.children[1], ids)}
        case "union":
            return create_example(form.children[0], ids)
    config = form.struct.__struct_config__
    return ({config.tag_field: config.tag} if config.tag else {}) | {
        name: create_example(key.form, ids)
        for name, key in get_keys(form.struct).items()
        if key.is_required
    }


def format_toml(value: Any) -> str:
    """Return `value` in inline TOML syntax.

    >>> print(format_toml({"do": "heal", "amount": (1, 2.5), "a b": True}))
    { do = "heal", amount = [1, 2.5], "a b" = true }
    """
    if isinstance(value, dict):
        pairs = [f"{format_toml_key(key)} = {format_toml(child)}" for key, child in value.items()]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_toml, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def format_toml_key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else format_toml(key)
