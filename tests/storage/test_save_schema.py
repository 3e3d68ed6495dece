"""The saved schema and the released content ids match their golden files."""

import msgspec
import pytest
from msgspec import defstruct

from game.engine.game import Game
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.storage.migrations import FORMAT, MIGRATIONS
from tests.tools.update_save_schema import (
    SAVED_TYPES,
    build_schema,
    find_incompatibilities,
    find_missing_content_ids,
    read_schema,
)


def test_schema_is_compatible_with_the_golden_file():
    assert find_incompatibilities(read_schema(FORMAT), build_schema()) == []


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_format_has_a_migration_and_keeps_its_content_ids(version):
    assert version == FORMAT or version in MIGRATIONS
    assert find_missing_content_ids(read_schema(version), build_schema()) == []


def test_every_saved_struct_forbids_unknown_fields():
    records = build_schema(SAVED_TYPES)["records"]
    assert [label for label, record in records.items() if not record["strict"]] == []


def test_unknown_field_in_a_snapshot_is_an_error():
    state = msgspec.msgpack.decode(create_snapshot(Game.start_run("1", "monk")))
    state["run"]["unknown_field"] = 25
    with pytest.raises(msgspec.ValidationError, match="unknown_field"):
        restore_snapshot(msgspec.msgpack.encode(state), {})


@pytest.mark.parametrize(
    ("fields", "tag", "is_compatible"),
    [
        ([("depth", int, 1), ("added", int, 0)], "Old", True),
        ([("depth", int | None, 1)], "Old", True),
        ([("added", int), ("depth", int, 1)], "Old", False),
        ([("max_depth", int, 1)], "Old", False),
        ([("depth", str, 1)], "Old", False),
        ([("depth", int, 2)], "Old", False),
        ([("depth", int, 1)], "New", False),
        ([], "Old", False),
    ],
)
def test_only_backward_compatible_changes_pass(fields, tag, is_compatible):
    old_type = defstruct("Old", [("depth", int, 1)], tag="Old", omit_defaults=True)
    new_type = defstruct("New", fields, tag=tag, omit_defaults=True)
    schemas = [build_schema({"root": list[struct_type]}) for struct_type in (old_type, new_type)]
    assert (not find_incompatibilities(*schemas)) == is_compatible


def test_renamed_content_id_is_reported():
    schema = build_schema()
    room_ids = [room_id for room_id in schema["content_ids"]["room"] if room_id != "hidden_hoard"]
    changed_schema = schema | {"content_ids": schema["content_ids"] | {"room": room_ids}}
    (error,) = find_incompatibilities(schema, changed_schema)
    assert "hidden_hoard" in error
