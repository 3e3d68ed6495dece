"""JSON export of the current game state for console replies."""

import msgspec

from game.ecs.components import (
    AI,
    Creature,
    Fixture,
    GroundItem,
    Health,
    Inventory,
    Player,
    StatusEffects,
)
from game.ecs.world import PLAYER_ID, World
from game.engine.game import Game
from game.engine.snapshot import compute_state_hash
from game.mapgen.json_export import JsonObject, serialize_floor, serialize_item
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn, Spawn
from game.rules.abilities import get_ability_id, get_spell_ids
from game.rules.challenges import get_challenges
from game.rules.religion import get_god, get_piety
from game.rules.resources import get_resource
from game.rules.stats import get_max_hp, get_stats


def export_game_state(game: Game) -> JsonObject:
    """Return the JSON data of the `state` console command."""
    world, run = game.world, game.world.run
    return {
        "turn": run.turn,
        "hash": compute_state_hash(game),
        "outcome": run.outcome,
        "scored": run.scored,
        "challenges": [challenge.id for challenge in get_challenges(world)],
        "hero": _export_player(world),
        "floor": _export_floor(world),
    }


def to_tagged_json(value: object) -> JsonObject:
    """Convert the struct `value` to a dict with its class name under "type"."""
    return {"type": type(value).__name__, **msgspec.to_builtins(value)}


def _export_creature_state(world: World, entity: int) -> JsonObject:
    return {
        "hp": world.get_component(entity, Health).hp,
        "max_hp": get_max_hp(world, entity),
        "level": world.get_component(entity, Creature).level,
        "statuses": list(world.get_component(entity, StatusEffects).statuses),
    }


def _export_player(world: World) -> JsonObject:
    (x, y), player, inventory = (
        world.get_position(PLAYER_ID),
        world.get_component(PLAYER_ID, Player),
        world.get_component(PLAYER_ID, Inventory),
    )
    inventory_json = [
        serialize_item(item) | {"letter": letter, "worn": letter in inventory.equipped}
        for letter, item in inventory.items.items()
    ]
    attributes = {key: getattr(player, key) for key in ("strength", "gold", "food", "mana")}
    identity = {"role": world.run.role, "x": x, "y": y}
    return (
        identity
        | _export_creature_state(world, PLAYER_ID)
        | attributes
        | {"god": god.id if (god := get_god(world)) else None, "piety": get_piety(world)}
        | _export_build(world)
        | {"inventory": inventory_json}
    )


def _export_build(world: World) -> JsonObject:
    player = world.get_component(PLAYER_ID, Player)
    resource_ids = get_stats(world, PLAYER_ID).resource_ids
    return {
        "subclass": player.subclass or None,
        "talents": list(player.talents),
        "ability": get_ability_id(world),
        "spells": get_spell_ids(world),
        "resources": {key: get_resource(world, key) for key in resource_ids},
    }


def _export_floor(world: World) -> JsonObject:
    monsters = [entity for entity, _ in world.query(AI)]
    spawns: list[Spawn] = [_to_monster_spawn(world, entity) for entity in monsters]
    spawns += [
        ItemSpawn(ground_item.item, world.get_position(e), ground_item.price)
        for e, ground_item in world.query(GroundItem)
    ]
    spawns += [
        FixtureSpawn(
            fixture.id, world.get_position(e), fixture.hidden, fixture.contents, fixture.detail
        )
        for e, fixture in world.query(Fixture)
    ]
    floor = serialize_floor(Blueprint(world.floor, spawns), world.run.seed)
    for entity, entity_json in zip(monsters, floor["entities"], strict=False):
        entity_json |= _export_creature_state(world, entity)
    return floor


def _to_monster_spawn(world: World, entity: int) -> MonsterSpawn:
    creature, asleep = (
        world.get_component(entity, Creature),
        world.get_component(entity, AI).state == "asleep",
    )
    carried_items = tuple(world.get_component(entity, Inventory).items.values())
    position = world.get_position(entity)
    return MonsterSpawn(
        creature.kind, position, asleep, creature.boss, creature.faction, carries=carried_items
    )
