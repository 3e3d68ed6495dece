"""MessagePack serialization of a floor and its entities."""

from functools import cache, reduce
from operator import or_
from typing import Any, cast

import msgspec
import numpy as np

from game.ecs.components import AnyComponent, Component, DerivedComponent
from game.ecs.world import World
from game.model.floor import Floor
from game.model.terrain import get_terrain_table


class SerializedFloor(msgspec.Struct, forbid_unknown_fields=True):
    """The saved form of a floor and its entities."""

    terrain_ids: list[str]  # terrain id of each code at the time of saving
    floor: Floor
    entities: list[tuple[int, list[AnyComponent]]]
    last_entity_id: int
    departure_tick: int  # `RunState.clock` when the floor was serialized


def _encode_array(array: Any) -> Any:
    return array.dtype.char, array.shape, array.tobytes()


def _decode_array(target_type: Any, serialized: Any) -> Any:
    dtype, shape, data = serialized
    return np.frombuffer(data, {"?": np.bool_, "B": np.uint8}[dtype]).reshape(shape).copy()


encode_msgpack = msgspec.msgpack.Encoder(enc_hook=_encode_array).encode


def serialize_floor(world: World) -> bytes:
    """Return the current floor of `world` and its entities as bytes."""
    entities: list[Any] = [
        (
            entity,
            [c for c in world.get_all_components(entity) if not isinstance(c, DerivedComponent)],
        )
        for entity in world.get_entity_ids()
    ]
    serialized = SerializedFloor(
        get_terrain_table().ids, world.floor, entities, world.last_entity_id, world.run.clock
    )
    return encode_msgpack(serialized)


@cache
def _create_floor_type(*component_types: type[Component]) -> type[SerializedFloor]:
    """Return a `SerializedFloor` type that decodes `component_types`, wherever they are defined."""
    union: Any = reduce(or_, component_types)
    fields = [("entities", list[tuple[int, list[union]]])]
    floor_type: Any = msgspec.defstruct("SerializedFloor", fields, bases=(SerializedFloor,))
    return cast(type[SerializedFloor], floor_type)


def deserialize_floor(data: bytes) -> SerializedFloor:
    """Decode `data`, remapping its terrain codes to those of the active content."""
    floor_type = _create_floor_type(*Component.__subclasses__())
    serialized = msgspec.msgpack.decode(data, type=floor_type, dec_hook=_decode_array)
    table = get_terrain_table()
    if serialized.terrain_ids != table.ids:  # the terrain list changed after serialization
        codes = np.array(
            [table.code_by_id[terrain] for terrain in serialized.terrain_ids], np.uint8
        )
        serialized.floor.terrain = codes[serialized.floor.terrain]
        serialized.floor.memory = codes[serialized.floor.memory]
    return serialized
