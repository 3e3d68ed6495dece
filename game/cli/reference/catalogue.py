"""The struct types of mod files, and their documentation, read from the source comments."""

import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple, get_args, get_origin

from game.art.palettes import Palette
from game.content.forms import Form, get_keys
from game.content.mod_assets import PALETTE_FAMILY
from game.content.registry import SCHEMA_BY_FAMILY

ENTRY_SCHEMAS: dict[str, type] = {**SCHEMA_BY_FAMILY, PALETTE_FAMILY: Palette}

# A field or a `Literal` member, with the comment lines above it and the comment after it.
_COMMENTED_LINE = re.compile(
    r'(?P<above>(?:^    #.*\n)*)^    (?:(?P<field>\w+):|"(?P<member>\w+)",(?=  #))'
    r".*?(?:  # (?P<after>.*))?$",
    re.MULTILINE,
)
# A comment line in a `Literal`, which applies to the lines of members below it.
_MEMBER_GROUP = re.compile(
    r'^    # (?P<comment>.*)\n(?P<members>(?:    "[^#\n]*\n)+)', re.MULTILINE
)
_SECTION_COMMENT = re.compile(r"^[A-Z]\w+( \w+){0,2}\.( |$)")  # such as "Layout parameters."


class LiteralAlias(NamedTuple):
    name: str
    comments: dict[str, str]  # by value


def iter_nested_forms(form: Form) -> Iterator[Form]:
    """Yield `form` and the forms nested in it, without entering structs."""
    yield form
    for child in form.children:
        yield from iter_nested_forms(child)


def list_struct_types(roots: Iterable[type]) -> list[type]:
    """Return `roots`, then every struct type that is reachable from them."""
    schemas = list(dict.fromkeys(roots))
    for schema in schemas:
        for key in get_keys(schema).values():
            for form in iter_nested_forms(key.form):
                if form.struct and form.struct not in schemas:
                    schemas.append(form.struct)
    return schemas


def get_declaring_type(schema: type, name: str) -> type:
    """Return the class in the hierarchy of `schema` that declares the field `name`."""
    return next((base for base in schema.__mro__ if name in inspect.get_annotations(base)), schema)


def get_type_description(schema: type) -> str:
    return " ".join((vars(schema).get("__doc__") or "").split())


def get_key_description(schema: type, name: str) -> str:
    declaring_type = get_declaring_type(schema, name)
    return _read_comments(declaring_type.__module__).get((declaring_type.__name__, name), "")


def find_literal_aliases(schemas: Iterable[type]) -> dict[frozenset[str], LiteralAlias]:
    """Return the named `Literal` types in the modules of `schemas`, by their set of values."""
    aliases: dict[frozenset[str], LiteralAlias] = {}
    for module_name in dict.fromkeys(schema.__module__ for schema in schemas):
        comments = _read_comments(module_name)
        for name, hint in vars(sys.modules[module_name]).items():
            if get_origin(hint) is Literal:
                values = dict.fromkeys(get_args(hint), "")
                alias = aliases.setdefault(frozenset(values), LiteralAlias(name, values))
                alias.comments.update(
                    {v: comments[name, v] for v in values if (name, v) in comments}
                )
    return aliases


@cache
def _read_comments(module_name: str) -> dict[tuple[str, str], str]:
    """Return the comments in a module by (top-level name, field or member name)."""
    comments = {}
    source = inspect.getsource(sys.modules[module_name])
    for block in re.split(r"^(?=\w)", source, flags=re.MULTILINE):
        owner = re.match(r"(?:class )?(\w*)", block)
        for group in _MEMBER_GROUP.finditer(block):
            for member in re.findall(r'"(\w+)"', group["members"]):
                comments[owner[1] if owner else "", member] = group["comment"]
        for match in _COMMENTED_LINE.finditer(block):
            above = " ".join(line[6:] for line in match["above"].splitlines())
            text = " ".join(filter(None, (_SECTION_COMMENT.sub("", above), match["after"])))
            comments[owner[1] if owner else "", match["field"] or match["member"]] = text
    return comments
