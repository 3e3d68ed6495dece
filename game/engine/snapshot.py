"""Game state snapshots and the state hash."""

from collections.abc import MutableMapping
from random import Random

import msgspec
from msgspec.structs import replace

from game.ecs.run_state import RunState
from game.ecs.world import World
from game.engine.game import Game
from game.engine.serialization import deserialize_floor, encode_msgpack, serialize_floor
from game.mapgen.builders.dungeon_plan import DungeonPlan
from game.rules.fov import update_player_perception
from game.rules.player_factory import assign_item_appearances
from game.rules.secret_doors import create_secret_doors


class Snapshot(msgspec.Struct, forbid_unknown_fields=True):
    """The saved form of a `Game`, excluding its stored floors."""

    run: RunState
    plan: DungeonPlan
    rng_state: list[int]  # state of the "play" RNG stream
    floor: bytes


def create_snapshot(game: Game) -> bytes:
    """Serialize all state of `game` except `game.stored_floors`."""
    return _serialize_game(game, game.world.run)


def _serialize_game(game: Game, run: RunState) -> bytes:
    world = game.world
    return encode_msgpack(
        Snapshot(run, game.plan, list(world.rng.getstate()[1]), serialize_floor(world))
    )


def restore_snapshot(data: bytes, stored_floors: MutableMapping[str, bytes]) -> Game:
    """Rebuild a `Game` from the snapshot `data` and its `stored_floors`."""
    snapshot = msgspec.msgpack.decode(data, type=Snapshot)
    rng, serialized_floor = Random(), deserialize_floor(snapshot.floor)
    rng.setstate((Random.VERSION, tuple(snapshot.rng_state), None))
    world = World(snapshot.run, serialized_floor.floor, rng)
    world.load_floor(serialized_floor.floor, serialized_floor.entities)
    world.skip_entity_ids(serialized_floor.last_entity_id)
    create_secret_doors(world)  # a format 1 floor has none
    assign_item_appearances(snapshot.run)  # assign appearances to items added after the save
    update_player_perception(world)
    return Game(world, snapshot.plan, stored_floors)


def compute_state_hash(game: Game) -> str:
    """Return a hex digest of the state that affects play: all but `scored` and `log`."""
    from hashlib import blake2b  # loads OpenSSL, which play does not need

    digest = blake2b(
        _serialize_game(game, replace(game.world.run, scored=False, log=[])), digest_size=16
    )
    for floor_id in sorted(game.stored_floors):
        digest.update(game.stored_floors[floor_id])
    return digest.hexdigest()
