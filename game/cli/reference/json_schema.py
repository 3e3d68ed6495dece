"""Generates the JSON Schema of a mod's TOML files."""

from typing import Any

import msgspec

from game.art.sprite_loader import SpriteFile
from game.cli.reference.catalogue import (
    ENTRY_SCHEMAS,
    get_key_description,
    get_type_description,
    list_struct_types,
)
from game.content.forms import Form, get_keys
from game.content.inheritance import ADD_KEY, EXTENDS_KEY
from game.content.mod_assets import PALETTE_FAMILY
from game.content.validation import get_addable_forms

JsonObject = dict[str, Any]
DIALECT = "http://json-schema.org/draft-07/schema#"  # the latest that every TOML editor supports


def build_json_schema() -> JsonObject:
    """Return the schema of one TOML file. It cannot check that ids exist or ranges are ordered."""
    schemas = list_struct_types([*ENTRY_SCHEMAS.values(), SpriteFile])
    definitions = {schema.__name__: _convert_struct(schema) for schema in schemas}
    properties = definitions.pop(SpriteFile.__name__)["properties"]
    sprite_colour = properties[PALETTE_FAMILY]["additionalProperties"]
    for family, schema in ENTRY_SCHEMAS.items():
        _add_entry_keys(definitions[schema.__name__], schema)
        entry = _create_reference(schema)
        properties[family] = {
            "type": "object",
            "description": get_type_description(schema),
            "additionalProperties": (
                {"anyOf": [entry, sprite_colour]} if family == PALETTE_FAMILY else entry
            ),
        }
    return {
        "$schema": DIALECT,
        "title": "Undervault content file",
        "type": "object",
        "properties": properties,
        # A palette may also be a top-level table, as in assets/view/palettes.toml.
        "additionalProperties": _create_reference(ENTRY_SCHEMAS[PALETTE_FAMILY]),
        "definitions": definitions,
    }


def _create_reference(schema: type) -> JsonObject:
    return {"$ref": f"#/definitions/{schema.__name__}"}


def _add_entry_keys(definition: JsonObject, schema: type) -> None:
    """Add `extends` and `add`, either of which makes the required keys optional."""
    definition["properties"].pop("id", None)
    definition["properties"] |= {
        EXTENDS_KEY: {"type": "string", "description": "the id of the entry to inherit keys from"},
        ADD_KEY: {
            "type": "object",
            "description": "elements to add to the inherited lists and tables",
            "properties": {name: _convert_form(f) for name, f in get_addable_forms(schema).items()},
            "additionalProperties": False,
        },
    }
    required = [name for name in definition.pop("required") if name not in ("id", "name")]
    definition["anyOf"] = [{"required": names} for names in (required, [EXTENDS_KEY], [ADD_KEY])]


def _convert_struct(schema: Any) -> JsonObject:
    config, properties = schema.__struct_config__, dict[str, JsonObject]()
    description = get_type_description(schema)
    if config.tag:
        properties[config.tag_field] = {"const": config.tag, "description": description}
    required = list(properties)
    for name, key in get_keys(schema).items():
        properties[name] = _convert_form(key.form)
        if key_description := get_key_description(schema, name):
            properties[name]["description"] = key_description
        if key.is_required:
            required.append(name)
        elif key.default is not None:
            properties[name]["default"] = msgspec.to_builtins(key.default)
    return {
        "type": "object",
        "description": description,
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _convert_form(form: Form) -> JsonObject:
    low, high = form.bounds
    children = [_convert_form(child) for child in form.children]
    match form.kind:
        case "boolean":
            return {"type": "boolean"}
        case "integer" | "number":
            return {"type": form.kind, "minimum": low, "maximum": high}
        case "string":
            pattern = {"pattern": form.pattern.pattern} if form.pattern else {}
            return {"type": "string", "minLength": low, "maxLength": high, **pattern}
        case "choice":
            return {"enum": list(form.choices)}
        case "list":
            return {"type": "array", "items": children[0], "minItems": low, "maxItems": high}
        case "tuple":
            length = len(children)
            return {"type": "array", "items": children, "minItems": length, "maxItems": length}
        case "table":
            names, values = children
            # Editors complete `properties`, but not `propertyNames`.
            known_keys = (
                {"properties": dict.fromkeys(names["enum"], values)} if "enum" in names else {}
            )
            return {
                "type": "object",
                "propertyNames": names,
                "additionalProperties": values,
                **known_keys,
            }
        case "union":
            return {"anyOf": children}
    return _create_reference(form.struct)
