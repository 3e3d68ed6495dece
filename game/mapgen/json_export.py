"""Convert floors, spawns and items to the JSON structure that `--json` prints."""

from typing import Any

from game.content.registry import get_content
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn, Spawn
from game.model.items import Item
from game.model.terrain import get_terrain_table

JsonObject = dict[str, Any]


def _filter_truthy_values(**values: object) -> JsonObject:
    return {key: value for key, value in values.items() if value}


def serialize_item(item: Item) -> JsonObject:
    extras = _filter_truthy_values(level=item.level, brand=item.brand, cursed=item.cursed)
    return {"id": item.id, "kind": "item", "count": item.count, **extras}


def serialize_spawn(spawn: Spawn) -> JsonObject:
    position = {"x": spawn.position[0], "y": spawn.position[1]}
    match spawn:
        case ItemSpawn():
            return serialize_item(spawn.item) | position | _filter_truthy_values(price=spawn.price)
        case MonsterSpawn():
            state = {"asleep": spawn.asleep, "boss": spawn.boss}
            extras = _filter_truthy_values(
                side=spawn.side, contents=list(map(serialize_item, spawn.carries))
            )
            return {"id": spawn.id, "kind": "monster", **position, **state, **extras}
        case FixtureSpawn():
            kind = get_content().fixture[spawn.id].kind
            fields = {"id": spawn.id, "kind": kind, **position, "hidden": spawn.hidden}
            if spawn.contents or kind == "container":
                fields["contents"] = list(map(serialize_item, spawn.contents))
            return fields | _filter_truthy_values(detail=spawn.detail)


def serialize_floor(blueprint: Blueprint, seed: str) -> JsonObject:
    floor, terrain_ids = blueprint.floor, get_terrain_table().ids
    return {
        "seed": seed,
        "place": floor.floor_id,
        "feeling": floor.feeling,
        "width": floor.width,
        "height": floor.height,
        "terrain": [[terrain_ids[code] for code in row] for row in floor.terrain.T.tolist()],
        "rooms": [
            {"id": r.id, "kind": r.kind, **r.rect._asdict(), "doors": list(map(list, r.doors))}
            for r in floor.rooms
        ],
        "entities": list(map(serialize_spawn, blueprint.spawns)),
        "arrival": list(floor.arrival_position),
        "links": [{"x": x, "y": y, "to": link.destination} for (x, y), link in floor.exits.items()],
    }
