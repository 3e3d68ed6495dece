"""Converts the rows of a format 1 save to format 2, which renamed many tags and fields.

It works on untyped MessagePack values, so later changes to the structs cannot affect it.
"""

import zlib
from collections.abc import Iterable
from typing import Any

from msgspec import msgpack

Record = dict[str, Any]

# Each table maps the format 1 names of one struct to its format 2 names.
_TAGS = {
    "Energy": "NextTurn",
    "Conditions": "StatusEffects",
    "Pack": "Inventory",
    "Mind": "AI",
    "Hero": "Player",
    "Loot": "GroundItem",
    "SpawnThing": "SpawnEntity",
    "Mods": "ModSet",
}
_FIELDS_BY_TAG = {
    "Position": {"at": "point"},
    "Creature": {"side": "faction", "growth": "extra_attacks"},
    "Health": {"base": "base_max_hp"},
    "Energy": {"ready_at": "ready_tick"},
    "Pack": {"worn": "equipped"},
    "Mind": {"sees_hero": "sees_player", "expires": "expiry_tick", "talks": "dialogue_count"},
    "Hero": {
        "mending": "hp_accumulator",
        "musing": "mana_accumulator",
        "digesting": "hunger_accumulator",
    },
    "Loot": {"on_show": "is_display_item"},
    "Fixture": {"used": "use_count"},
    "Goto": {"place": "floor_id"},
    "SpawnRoom": {"as_place": "as_floor_id"},
    "Mods": {"folder": "directory"},
}
_WINDUP = {"squares": "cells", "turns": "turns_left", "counted": "last_updated_turn"}
_ITEM = {"owed": "recharge_turns_left"}
_EXIT = {"to": "destination", "needs": "required_flags", "refusal": "rejection_message"}
_TRIGGER = {"squares": "cells", "unless": "cancel_flag"}
_REMEMBERED_ENTITY = {"on_show": "is_display_item"}
_FLOOR = {
    "place": "floor_id",
    "greeting": "arrival_message",
    "sight": "sight_radius",
    "soft": "can_dig_down",
    "lifeline": "required_item_id",
    "arrival": "arrival_position",
    "below": "floor_below_id",
    "landing": "landing_position",
    "denizens": "summon_monster_ids",
    "links": "exits",
    "sightings": "remembered_entities",
    "people": "npc_positions",
    "sown": "regrown_cells",
}
_SERIALIZED_FLOOR = {"last_id": "last_entity_id", "left_at": "departure_tick"}
_NOTE = {"place": "floor_id"}
_RUN = {
    "god": "god_mode",
    "next_beat": "next_turn_tick",
    "cause": "end_cause",
    "deepest": "max_depth",
    "looks": "appearances",
    "fallen": "fallen_items",
}
_FLOOR_PLAN = {"gates": "exit_rooms"}
_DUNGEON_PLAN = {"entrances": "branch_entrances", "spare_quest": "fallback_quest"}
_SNAPSHOT = {"dice": "rng_state"}
_HEAD = {
    "position": "command_count",
    "floors": "floor_ids",
    "chapters": "segment_count",
    "recent": "recent_entries",
    "view": "camera_state",
    "said": "message_state",
}


def migrate_part(name: str, data: bytes) -> bytes:
    """Return the format 2 data of the format 1 part called `name`."""
    kind = name.partition(" ")[0]
    if kind in ("summary", "vocabulary"):
        return data
    value = msgpack.decode(zlib.decompress(data))
    match kind:
        case "floor":
            _migrate_floor(value)
        case "chapter":
            _migrate_tagged(action for action, _ in value)
        case "mods":
            _migrate_tagged([value])
        case "origin":
            _migrate_tagged([value["mods"]])
        case "head":
            value["state"] = _migrate_snapshot(value["state"])
            _migrate_tagged(action for action, _ in value["recent"])
            _rename_fields([value], _HEAD)
    return zlib.compress(msgpack.encode(value))


def migrate_journal_row(data: bytes) -> bytes:
    """Return the format 2 encoding of a format 1 journal entry."""
    action, checksum = msgpack.decode(data)
    _migrate_tagged([action])
    return msgpack.encode([action, checksum])


def _migrate_snapshot(data: bytes) -> bytes:
    snapshot = msgpack.decode(data)
    run, plan, floor = snapshot["run"], snapshot["plan"], msgpack.decode(snapshot["floor"])
    _rename_fields(run["notes"], _NOTE)
    _rename_fields((item for items in run["fallen"].values() for item in items), _ITEM)
    _rename_fields([run], _RUN)
    for floor_plan in plan["floors"].values():
        _rename_fields((floor_exit for _, floor_exit in floor_plan.get("gates", ())), _EXIT)
    _rename_fields(plan["floors"].values(), _FLOOR_PLAN)
    _rename_fields([plan], _DUNGEON_PLAN)
    _migrate_floor(floor)
    snapshot["floor"] = msgpack.encode(floor)
    _rename_fields([snapshot], _SNAPSHOT)
    return msgpack.encode(snapshot)


def _migrate_floor(serialized_floor: Record) -> None:
    floor = serialized_floor["floor"]
    components = [c for _, entity in serialized_floor["entities"] for c in entity]
    remembered = [entity for stack in floor["sightings"].values() for entity in stack]
    for record in (*components, *remembered):
        items = [record.get("item"), *record.get("contents", ()), *record.get("items", {}).values()]
        _rename_fields(items, _ITEM)
        _rename_fields([record.get("windup")], _WINDUP)
    _migrate_tagged(components)
    _rename_fields(remembered, _REMEMBERED_ENTITY)
    _rename_fields(floor["links"].values(), _EXIT)
    _rename_fields(floor["triggers"], _TRIGGER)
    floor.pop("version", None)  # a cache key, not game state
    _rename_fields([floor], _FLOOR)
    _rename_fields([serialized_floor], _SERIALIZED_FLOOR)


def _migrate_tagged(records: Iterable[Record]) -> None:
    """Rename the tag and fields of each component, command or mod set in `records`."""
    for record in records:
        tag = record["type"]
        record["type"] = _TAGS.get(tag, tag)
        _rename_fields([record], _FIELDS_BY_TAG.get(tag, {}))


def _rename_fields(records: Iterable[Record | None], new_names: dict[str, str]) -> None:
    """Rename keys in place. Their order is kept, because the state hash covers encoded floors."""
    for record in filter(None, records):
        fields = [(new_names.get(name, name), value) for name, value in record.items()]
        record.clear()
        record.update(fields)
