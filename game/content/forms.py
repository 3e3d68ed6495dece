"""The accepted form of each content value: its msgspec type combined with its limits.

The validator, the JSON Schema and the reference all read forms, so they cannot disagree.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from msgspec import NODEFAULT, inspect
from msgspec.structs import replace

from game.content.limits import MAX_LIST_LENGTH, MAX_TEXT_LENGTH, Bounds, Limits, get_limits

Kind = Literal[
    "boolean", "integer", "number", "string", "choice", "list", "tuple", "table", "struct", "union",
]  # fmt: skip


@dataclass(eq=False)
class Form:
    kind: Kind
    limits: Limits
    bounds: Bounds = (0, 0)  # of a number, or of the length of a string or list
    # A list's element, a tuple's elements, a table's key and value, or a union's options.
    children: tuple["Form", ...] = ()
    choices: tuple[Any, ...] = ()
    pattern: re.Pattern[str] | None = None
    families: tuple[str, ...] = ()  # a string is an id in one of these
    struct: Any = None  # the struct type
    variants: dict[str, "Form"] = field(default_factory=dict)  # a union's structs, by tag

    @property
    def is_range(self) -> bool:
        kinds = [child.kind for child in self.children]
        return self.kind == "tuple" and kinds == ["integer", "integer"] and self.limits.is_ordered

    @property
    def tag_field(self) -> str:
        """The key that selects one of `variants`, such as `do`."""
        return str(next(iter(self.variants.values())).struct.__struct_config__.tag_field)


@dataclass(frozen=True)
class Key:
    form: Form
    is_required: bool
    default: Any


_struct_infos: dict[type, inspect.StructType] = {}


@cache
def get_struct_form(schema: type) -> Form:
    return Form("struct", Limits(), struct=schema)


def register_structs(*schemas: type) -> None:
    """Inspect `schemas` in one pass, which is faster than separately because they share types."""
    if unknown_schemas := [schema for schema in schemas if schema not in _struct_infos]:
        for type_info in inspect.multi_type_info(unknown_schemas):
            _create_form(type_info, Limits())


@cache
def get_keys(schema: type) -> dict[str, Key]:
    """Return the TOML keys of the struct type `schema`, in declaration order."""
    register_structs(schema)
    return {
        info.encode_name: Key(
            _create_form(info.type, get_limits(schema, info.encode_name)),
            info.required,
            info.default if info.default_factory is NODEFAULT else info.default_factory(),
        )
        for info in _struct_infos[schema].fields
    }


def _create_form(type_info: inspect.Type, limits: Limits) -> Form:
    def create_children(*child_infos: inspect.Type) -> tuple[Form, ...]:
        return tuple(_create_form(child_info, limits) for child_info in child_infos)

    match type_info:
        case inspect.StructType():  # first, because each list of effects has dozens
            _struct_infos[type_info.cls] = type_info
            return get_struct_form(type_info.cls)
        case inspect.Metadata():
            form = _create_form(type_info.type, limits)
            form.families = tuple((type_info.extra or {}).get("ref", "").split())
            return form
        case inspect.BoolType():
            return Form("boolean", limits)
        case inspect.IntType() | inspect.FloatType():
            kind: Kind = "integer" if isinstance(type_info, inspect.IntType) else "number"
            return Form(kind, limits, _intersect_bounds(type_info, limits.bounds))
        case inspect.StrType():
            max_length = type_info.max_length or limits.max_length or MAX_TEXT_LENGTH
            pattern = re.compile(type_info.pattern) if type_info.pattern else None
            return Form("string", limits, (type_info.min_length or 0, max_length), pattern=pattern)
        case inspect.LiteralType():
            return Form("choice", limits, choices=type_info.values)
        case inspect.CollectionType():
            bounds = (
                type_info.min_length or int(limits.is_non_empty),
                type_info.max_length or limits.max_length or MAX_LIST_LENGTH,
            )
            element = _create_form(type_info.item_type, replace(limits, is_non_empty=False))
            return Form("list", limits, bounds, (element,))
        case inspect.TupleType():
            return Form("tuple", limits, children=create_children(*type_info.item_types))
        case inspect.DictType():
            children = create_children(type_info.key_type, type_info.value_type)
            return Form("table", limits, children=children)
        case inspect.UnionType():  # TOML has no null
            options = [info for info in type_info.types if not isinstance(info, inspect.NoneType)]
            return _create_union_form(create_children(*options), limits)
    raise TypeError(f"{type_info} has no TOML form")


def _create_union_form(options: tuple[Form, ...], limits: Limits) -> Form:
    if len(options) == 1:
        return options[0]
    variants = {
        str(tag): option
        for option in options
        if option.struct and (tag := option.struct.__struct_config__.tag)
    }
    return Form("union", limits, children=options, variants=variants)


def _intersect_bounds(type_info: inspect.IntType | inspect.FloatType, bounds: Bounds) -> Bounds:
    lows = [bound for bound in (type_info.ge, type_info.gt, bounds[0]) if bound is not None]
    highs = [bound for bound in (type_info.le, type_info.lt, bounds[1]) if bound is not None]
    return max(lows), min(highs)
