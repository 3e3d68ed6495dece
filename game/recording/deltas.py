"""Encodes a frame as its difference from the previous one.

A keyframe is a difference from the empty frame.
"""

from functools import cache
from typing import Any

import numpy as np
from msgspec import Raw, Struct, msgpack
from msgspec.structs import astuple, fields, replace

from game.core.geometry import Point, add_points
from game.core.masks import Grid, Mask
from game.recording.frames import (
    MAX_RECORDED_MESSAGES,
    RecordedFrame,
    RecordedMessage,
    RecordedSprite,
    Scene,
)
from game.recording.view_codec import EncodedView, decode_view, encode_view

EMPTY_FRAME = RecordedFrame()


class GridDelta(Struct, array_like=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    gaps: list[int]  # from each changed cell's index to the next
    xor_values: bytes = b""  # of the changed cells; empty if all are 1, as in a mask


class FrameDelta(Struct, array_like=True, omit_defaults=True, forbid_unknown_fields=True):
    elapsed_turns: int
    step: Point = (0, 0)  # the change of `Scene.position`
    scene: dict[str, Raw] = {}  # changed fields
    view: EncodedView | None = None  # the visible cells, if they have changed
    discovered_terrain: bytes = b""  # of the visible cells that were unknown
    grids: list[GridDelta] = []  # all other changes
    messages: list[tuple[str, str, int]] = []  # appended text, tone and age in turns
    objects: list[tuple[Point, tuple[RecordedSprite, ...]]] = []  # changed cells
    is_keyframe: bool = False


def encode_frame(previous: RecordedFrame | None, frame: RecordedFrame) -> Raw:
    """Return the encoded `FrameDelta`: a keyframe if `previous` is None or on another map."""
    if previous is None or _get_map_key(previous) != _get_map_key(frame):
        previous = EMPTY_FRAME
    old_objects, objects = previous.objects, frame.objects
    changed_cells = [] if objects is old_objects else sorted(old_objects | objects)
    visible, old_grids = frame.grids["visible"], dict(previous.grids)
    view = None
    if visible != old_grids.get("visible"):
        view = encode_view(visible, frame.scene.size, frame.scene.position)
    (old_x, old_y), (x, y) = previous.scene.position, frame.scene.position
    old_grids["visible"], discovered_terrain = visible, b""
    if view and frame.grids["terrain"] != old_grids.get("terrain"):
        discovered_mask = _get_discovered_mask(old_grids)
        discovered_terrain = _to_array(frame.grids["terrain"])[discovered_mask].tobytes()
    if discovered_terrain:
        _apply_discovered_terrain(old_grids, discovered_terrain)
    delta = FrameDelta(
        frame.turn - previous.turn,
        (x - old_x, y - old_y),
        {
            name: Raw(msgpack.encode(value))
            for name, old_value, value in zip(
                Scene.__struct_fields__, astuple(previous.scene), astuple(frame.scene), strict=True
            )
            if value != old_value and name != "position"
        },
        view,
        discovered_terrain,
        [
            _compute_grid_delta(name, old_grids.get(name), grid)
            for name, grid in frame.grids.items()
            if grid != old_grids.get(name)
        ],
        [
            (message.text, message.tone, frame.turn - message.turn)
            for message in _find_new_messages(previous.messages, frame.messages)
        ],
        [
            (cell, objects.get(cell, ()))
            for cell in changed_cells
            if objects.get(cell) != old_objects.get(cell)
        ],
        previous is EMPTY_FRAME,
    )
    return Raw(msgpack.encode(delta))


def decode_frame(previous: RecordedFrame, data: Raw) -> RecordedFrame:
    """Invert `encode_frame`. Raise `ValueError` or `LookupError` if `data` is invalid."""
    delta = _get_delta_decoder().decode(data)
    if delta.is_keyframe:
        previous = EMPTY_FRAME
    decoders, turn = _get_scene_decoders(), previous.turn + delta.elapsed_turns
    changes = {name: decoders[name].decode(value) for name, value in delta.scene.items()}
    scene = replace(
        previous.scene, position=add_points(previous.scene.position, delta.step), **changes
    )
    grids = dict(previous.grids)
    if "fields" in changes:
        field_names = {f"field {field.id}" for field in scene.fields}
        for field in previous.scene.fields:
            if f"field {field.id}" not in field_names:
                del grids[f"field {field.id}"]
    if delta.view:
        grids["visible"] = decode_view(delta.view, scene.size, scene.position)
    if delta.discovered_terrain:
        _apply_discovered_terrain(grids, delta.discovered_terrain)
    for grid_delta in delta.grids:
        old_grid = grids.get(grid_delta.name) or bytes(scene.size[0] * scene.size[1])
        grids[grid_delta.name] = _patch_grid(old_grid, grid_delta)
    objects = previous.objects
    if delta.objects:
        objects = {cell: top for cell, top in (objects | dict(delta.objects)).items() if top}
    new_messages = (RecordedMessage(text, tone, turn - age) for text, tone, age in delta.messages)
    messages = (*previous.messages, *new_messages)[-MAX_RECORDED_MESSAGES:]
    return RecordedFrame(turn, scene, grids, objects, messages)


def _get_map_key(frame: RecordedFrame) -> tuple[object, ...]:
    return frame.scene.floor_id, frame.scene.size


def _to_array(grid: bytes) -> Grid:
    return np.frombuffer(grid, np.uint8)


def _get_discovered_mask(grids: dict[str, bytes]) -> Mask:
    """Return the mask of the visible cells whose terrain is unknown, which is code 0."""
    mask: Mask = _to_array(grids["visible"]) != 0
    if "terrain" in grids:
        mask &= _to_array(grids["terrain"]) == 0
    return mask


def _apply_discovered_terrain(grids: dict[str, bytes], terrain_codes: bytes) -> None:
    terrain = _to_array(grids.get("terrain") or bytes(len(grids["visible"]))).copy()
    terrain[_get_discovered_mask(grids)] = _to_array(terrain_codes)
    grids["terrain"] = terrain.tobytes()


def _compute_grid_delta(name: str, old_grid: bytes | None, grid: bytes) -> GridDelta:
    difference = _to_array(grid)
    if old_grid:
        difference = difference ^ _to_array(old_grid)
    indices = (difference != 0).nonzero()[0]
    xor_values = difference[indices].tobytes()
    indices[1:] -= indices[:-1].copy()
    return GridDelta(name, indices.tolist(), xor_values if xor_values.strip(b"\1") else b"")


def _patch_grid(old_grid: bytes, delta: GridDelta) -> bytes:
    grid = _to_array(old_grid).copy()
    indices = np.array(delta.gaps, np.intp).cumsum()
    grid[indices] ^= _to_array(delta.xor_values or b"\1")
    return grid.tobytes()


def _find_new_messages(
    old_messages: tuple[RecordedMessage, ...], messages: tuple[RecordedMessage, ...]
) -> tuple[RecordedMessage, ...]:
    """Return `messages` without the longest prefix that ends `old_messages`."""
    for start in range(len(old_messages)):
        if messages[: len(old_messages) - start] == old_messages[start:]:
            return messages[len(old_messages) - start :]
    return messages


@cache
def _get_delta_decoder() -> msgpack.Decoder[FrameDelta]:
    return msgpack.Decoder(FrameDelta)


@cache
def _get_scene_decoders() -> dict[str, msgpack.Decoder[Any]]:
    return {field.name: msgpack.Decoder(field.type) for field in fields(Scene)}
