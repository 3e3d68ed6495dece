"""Writes the golden schema of the current save format: `python -m tests.tools.update_save_schema`.

It records compatible additions and refuses any other change, which needs a new format.
"""

import json
import sys
from pathlib import Path

import msgspec
from msgspec import inspect

from game.content.registry import SCHEMA_BY_FAMILY
from game.engine.serialization import SerializedFloor
from game.engine.snapshot import Snapshot
from game.mapgen.core.floor_ids import list_floor_ids
from game.recording.deltas import FrameDelta
from game.recording.frames import Scene
from game.recording.recording import RecordingIndex
from game.storage.content_manifest import get_content_manifest
from game.storage.migrations import FORMAT
from game.storage.save_file import RunOrigin, SaveHeader
from game.storage.save_summary import SaveSummary

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "storage" / "fixtures"
SAVED_TYPES = {
    "origin": RunOrigin,
    "head": SaveHeader,
    "summary": SaveSummary,
    "snapshot": Snapshot,
    "floor": SerializedFloor,
    "recording": RecordingIndex,
    "recorded delta": FrameDelta,
    "recorded scene": Scene,
}
# A save embeds the TOML tables of its mods, so their schemas are part of the format.
ROOT_TYPES = SAVED_TYPES | {f"mod {family}": schema for family, schema in SCHEMA_BY_FAMILY.items()}


def get_schema_path(version):
    return FIXTURE_DIRECTORY / f"format-{version}.schema.json"


def read_schema(version):
    return json.loads(get_schema_path(version).read_text(encoding="utf-8"))


def build_schema(root_types=ROOT_TYPES):
    """Describe the encoded form of `root_types`, and list the content ids."""
    records = {}
    type_infos = inspect.multi_type_info(list(root_types.values()))
    roots = [_describe_type(type_info, records) for type_info in type_infos]
    return {
        "roots": dict(zip(root_types, roots, strict=True)),
        "records": dict(records.values()),
        "content_ids": get_content_manifest() | {"floor": list(list_floor_ids())},
    }


def _describe_type(type_info, records):
    """Return `[kind, *arguments]`, and add each struct to `records` as (label, description)."""
    match type_info:
        case inspect.Metadata():
            return _describe_type(type_info.type, records)
        case inspect.StructType() | inspect.NamedTupleType():
            if type_info.cls not in records:
                _add_record(type_info, records)
            return ["record", records[type_info.cls][0]]
        case inspect.LiteralType():
            return ["literal", *type_info.values]
        case inspect.UnionType():
            kind, arguments = "union", type_info.types
        case inspect.TupleType():
            kind, arguments = "tuple", type_info.item_types
        case inspect.DictType():
            kind, arguments = "dict", [type_info.key_type, type_info.value_type]
        case inspect.CollectionType():
            kind, arguments = "array", [type_info.item_type]
        case _:
            kind, arguments = type(type_info).__name__.removesuffix("Type").lower(), []
    return [kind, *(_describe_type(argument, records) for argument in arguments)]


def _add_record(type_info, records):
    config = getattr(type_info.cls, "__struct_config__", None)
    record = {
        "tag": [config.tag_field, config.tag] if config and config.tag else None,
        "positional": not config or config.array_like,
        "strict": not config or config.forbid_unknown_fields,
        "fields": {},
    }
    records[type_info.cls] = f"{type_info.cls.__name__}#{len(records)}", record
    for field in type_info.fields:
        description = {"type": _describe_type(field.type, records), "required": field.required}
        if config and config.omit_defaults and field.default is not msgspec.NODEFAULT:
            # A save omits this value, so a new default would change what old saves load as.
            description["default"] = json.loads(msgspec.json.encode(field.default))
        record["fields"][field.encode_name] = description


def find_incompatibilities(old_schema, new_schema):
    """List the changes that stop data of `old_schema` loading unchanged under `new_schema`."""
    visited_pairs = set()

    def get_variant_key(description, schema):
        kind = description[0]
        return kind, schema["records"][description[1]]["tag"] if kind == "record" else None

    def compare_types(old, new, path):
        if "union" in (old[0], new[0]):
            new_variants = new[1:] if new[0] == "union" else [new]
            for variant in old[1:] if old[0] == "union" else [old]:
                key = get_variant_key(variant, old_schema)
                matches = [v for v in new_variants if get_variant_key(v, new_schema) == key]
                if matches:
                    yield from compare_types(variant, matches[0], path)
                else:
                    yield f"{path}: variant {key} was removed or renamed"
        elif old[0] == new[0] == "record":
            if (old[1], new[1]) not in visited_pairs:
                visited_pairs.add((old[1], new[1]))
                records = old_schema["records"][old[1]], new_schema["records"][new[1]]
                yield from compare_records(*records, old[1].partition("#")[0])
        elif old[0] == new[0] == "literal":
            yield from (f"{path}: value {v!r} was removed" for v in old[1:] if v not in new[1:])
        elif old[0] != new[0] or len(old) != len(new):
            yield f"{path}: type changed from {old} to {new}"
        else:
            for old_argument, new_argument in zip(old[1:], new[1:], strict=True):
                yield from compare_types(old_argument, new_argument, path)

    def compare_records(old, new, path):
        old_fields, new_fields = old["fields"], new["fields"]
        if (old["tag"], old["positional"]) != (new["tag"], new["positional"]):
            yield f"{path}: tag or layout changed"
        if old["positional"] and list(new_fields)[: len(old_fields)] != list(old_fields):
            yield f"{path}: positional fields changed"
        for name, field in new_fields.items():
            if field["required"] and not old_fields.get(name, {}).get("required"):
                yield f"{path}.{name}: needs a default"
        for name, field in old_fields.items():
            if name not in new_fields:
                yield f"{path}.{name}: was removed or renamed"
                continue
            if "default" in field and field["default"] != new_fields[name].get("default"):
                yield f"{path}.{name}: default changed"
            yield from compare_types(field["type"], new_fields[name]["type"], f"{path}.{name}")

    errors = find_missing_content_ids(old_schema, new_schema)
    for name, description in old_schema["roots"].items():
        errors += compare_types(description, new_schema["roots"].get(name, ["missing"]), name)
    return errors


def find_missing_content_ids(old_schema, new_schema):
    return [
        f"{family} {content_id!r}: was removed or renamed"
        for family, content_ids in old_schema["content_ids"].items()
        for content_id in content_ids
        if content_id not in new_schema["content_ids"].get(family, ())
    ]


def format_schema(schema):
    """Return `schema` as JSON with one line for each root, record and content family."""
    sections = []
    for title, entries in schema.items():
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        sections.append(f'"{title}": {{\n' + ",\n".join(lines) + "\n}")
    return "{" + ",\n".join(sections) + "}\n"


def main():
    schema, path = build_schema(), get_schema_path(FORMAT)
    if path.exists() and (errors := find_incompatibilities(read_schema(FORMAT), schema)):
        sys.exit("\n".join([*errors, "Increment FORMAT and add a migration."]))
    path.write_text(format_schema(schema), encoding="utf-8")
    print(path)


if __name__ == "__main__":
    main()
