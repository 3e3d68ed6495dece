"""Checks raw TOML values against forms, collecting every error."""

import re
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from typing import Any

import msgspec

from game.content.form_text import create_example, describe_form, format_toml
from game.content.forms import Form, get_keys
from game.content.limits import MAX_NESTING_DEPTH, get_entry_limits
from game.core.errors import create_unknown_name_error

KeyPath = tuple[str | int, ...]
INVALID = object()  # the result of checking a value that cannot be parsed
MAX_SUGGESTED_ERRORS = 100  # computing the nearest names is slow
MAX_QUOTED_LENGTH = 60

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "choice": (str, int),
    "list": (list,),
    "tuple": (list,),
    "table": (dict,),
    "struct": (dict,),
    "union": (bool, int, float, str, list, dict),
}


class ValueChecker:
    """Appends (key path, message) to `errors` for each invalid value.

    Each check returns a repaired copy, in which invalid values are omitted or replaced by examples,
    so that later validation passes can still parse the entry and report its other errors.
    """

    def __init__(self, ids: Mapping[str, Collection[str]]) -> None:
        self.errors: list[tuple[KeyPath, str]] = []
        self._ids = ids
        self._suggestion_count = 0
        self._checks: dict[str, Callable[[Any, Form, KeyPath], Any]] = {
            "boolean": lambda value, *_: value,
            "integer": self._check_number,
            "number": self._check_number,
            "string": self._check_string,
            "choice": self._check_choice,
            "list": self._check_list,
            "tuple": self._check_tuple,
            "table": self._check_table,
            "struct": self._check_struct,
            "union": self._check_union,
        }

    def check_value(self, value: Any, form: Form, path: KeyPath) -> Any:
        """Return the repaired `value`, or `INVALID`."""
        if type(value) not in _PYTHON_TYPES[form.kind]:
            return self._reject_value(value, form, path)
        if len(path) > MAX_NESTING_DEPTH:
            return self.add_error(path[:4], f"nested beyond the limit of {len(path) - 1} levels")
        return self._checks[form.kind](value, form, path)

    def check_keys(
        self, values: dict[str, Any], schema: type, path: KeyPath, is_partial: bool = False
    ) -> dict[str, Any]:
        """Return the repaired `values` of a `schema` table. `is_partial` allows missing keys."""
        keys, repaired = get_keys(schema), {}
        tag_field = schema.__struct_config__.tag_field  # type: ignore[attr-defined]
        for name, value in values.items():
            if name == tag_field:
                repaired[name] = value
            elif name not in keys:
                self.add_unknown_name((*path, name), "key", name, keys.keys() - {"id"})
            elif (result := self.check_value(value, keys[name].form, (*path, name))) is not INVALID:
                repaired[name] = result
        for name, key in () if is_partial else keys.items():
            if key.is_required and name not in repaired:
                # A misspelled key has already been reported, with this one as the suggestion.
                if name not in values and not get_close_matches(name, values.keys() - keys):
                    self.add_error((*path, name), f"missing; expected {describe_form(key.form)}")
                repaired[name] = create_example(key.form)
        return repaired

    def add_error(self, path: KeyPath, message: str) -> object:
        self.errors.append((path, message))
        return INVALID

    def add_unknown_name(
        self, path: KeyPath, category: str, name: str, valid_names: Collection[str]
    ) -> object:
        self._suggestion_count += 1
        if self._suggestion_count > MAX_SUGGESTED_ERRORS:
            return self.add_error(path, f"unknown {category} {name[:MAX_QUOTED_LENGTH]!r}")
        error = create_unknown_name_error(category, name, sorted(valid_names), list_all=True)
        return self.add_error(path, str(error))

    def _reject_value(self, value: Any, form: Form, path: KeyPath) -> object:
        return self.add_error(path, f"found {_quote_value(value)}; expected {describe_form(form)}")

    def _check_element(self, value: Any, form: Form, path: KeyPath) -> Any:
        """Check a list element. An invalid one is replaced, to preserve the later indexes."""
        result = self.check_value(value, form, path)
        return create_example(form) if result is INVALID else result

    def _check_number(self, value: float, form: Form, path: KeyPath) -> Any:
        low, high = form.bounds
        return value if low <= value <= high else self._reject_value(value, form, path)

    def _check_string(self, value: str, form: Form, path: KeyPath) -> Any:
        if match := re.search(form.limits.forbidden_characters, value):
            found = f"the control character U+{ord(match[0]):04X} in {_quote_value(value)}"
            return self.add_error(path, f"found {found}; expected printable text")
        low, high = form.bounds
        if len(value) > high > 1:
            return self.add_error(path, f"found {len(value):,} characters; the limit is {high:,}")
        if not low <= len(value) <= high or (form.pattern and not form.pattern.search(value)):
            return self._reject_value(value, form, path)
        if form.families and not self._is_defined(value, form.families):
            valid_ids = [name for family in form.families for name in self._ids[family]]
            self.add_unknown_name(path, form.families[0], value, valid_ids)
        return value

    def _is_defined(self, name: str, families: tuple[str, ...]) -> bool:
        if any(name in self._ids[family] for family in families):
            return True
        base, _, template = name.rpartition("_")
        is_templated = base in self._ids["monster"] and template in self._ids["template"]
        return is_templated and "monster" in families

    def _check_choice(self, value: str | int, form: Form, path: KeyPath) -> Any:
        if value in form.choices:
            return value
        if isinstance(value, str):
            return self.add_unknown_name(path, "value", value, list(map(str, form.choices)))
        return self._reject_value(value, form, path)

    def _check_list(self, value: list[Any], form: Form, path: KeyPath) -> Any:
        low, high = form.bounds
        if len(value) < low:
            return self._reject_value(value, form, path)
        if len(value) > high:
            return self.add_error(path, f"found {len(value):,} elements; the limit is {high:,}")
        return [
            self._check_element(element, form.children[0], (*path, index))
            for index, element in enumerate(value)
        ]

    def _check_tuple(self, value: list[Any], form: Form, path: KeyPath) -> Any:
        if len(value) != len(form.children):
            return self._reject_value(value, form, path)
        elements = [
            self.check_value(value[index], child, (*path, index))
            for index, child in enumerate(form.children)
        ]
        if INVALID in elements:
            return INVALID
        if form.is_range and value[0] > value[1]:
            return self._reject_value(value, form, path)
        return elements

    def _check_table(self, value: dict[str, Any], form: Form, path: KeyPath) -> Any:
        key_form, value_form = form.children
        repaired = {}
        for name, child in value.items():
            checked_name = self.check_value(name, key_form, (*path, name))
            entry_form = value_form
            if (limits := get_entry_limits(form.limits, name)) is not form.limits:
                entry_form = Form(value_form.kind, limits, limits.bounds)
            checked_child = self.check_value(child, entry_form, (*path, name))
            if checked_name is not INVALID and checked_child is not INVALID:
                repaired[name] = checked_child
        return repaired

    def _check_struct(self, value: dict[str, Any], form: Form, path: KeyPath) -> Any:
        error_count = len(self.errors)
        repaired = self.check_keys(value, form.struct, path)
        if hasattr(form.struct, "__post_init__"):  # constraints between keys
            try:
                msgspec.convert(repaired, form.struct)
            except msgspec.ValidationError as error:
                is_new_error = len(self.errors) == error_count
                return self.add_error(path, str(error)) if is_new_error else INVALID
        return repaired

    def _check_union(self, value: Any, form: Form, path: KeyPath) -> Any:
        if form.variants and isinstance(value, dict):
            tag, tag_path = value.get(form.tag_field), (*path, form.tag_field)
            if not isinstance(tag, str):
                found = "missing" if tag is None else f"found {_quote_value(tag)}"
                return self.add_error(tag_path, f"{found}; expected in {describe_form(form)}")
            if tag not in form.variants:
                return self.add_unknown_name(tag_path, "value", tag, form.variants)
            return self._check_struct(value, form.variants[tag], path)
        for option in form.children:  # msgspec allows at most one option for each TOML type
            if type(value) in _PYTHON_TYPES[option.kind]:
                return self.check_value(value, option, path)
        return self._reject_value(value, form, path)


def _quote_value(value: Any) -> str:
    try:
        text = format_toml(value)
    except (RecursionError, ValueError):  # extreme nesting, or an integer with too many digits
        return "a value that is too large to print"
    return text if len(text) <= MAX_QUOTED_LENGTH else f"{text[:MAX_QUOTED_LENGTH]}..."
