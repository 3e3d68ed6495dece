"""Loops of rooms, before any terrain is painted."""

from random import Random

import pytest

from game.core.geometry import Rect
from game.mapgen.builders.room_layout import RoomLayout, RoomNode
from game.mapgen.core.errors import GenerationFailedError

ROOM_SIZE = (7, 7)


def create_loop(room_ids):
    """Return a loop of `room_ids`, in which "side" accepts no door from "third"."""
    layout = RoomLayout(Random(1), (78, 36), lambda node, positions: positions)
    try_attach_room = layout.try_attach_room
    layout.try_attach_room = lambda host, room_id, *args: (
        None
        if (host.room_id, room_id) == ("third", "side")
        else try_attach_room(host, room_id, *args)
    )
    anchor = layout.add_node(RoomNode("anchor", Rect(0, 0, *ROOM_SIZE)))
    layout.add_loop(anchor, [(room_id, ROOM_SIZE) for room_id in room_ids], 1)
    return layout


def test_last_room_of_a_loop_becomes_a_side_room_if_it_does_not_fit():
    layout = create_loop(["first", "second", "third", "side"])
    door_counts = {node.room_id: len(node.doors) for node in layout.nodes}
    assert door_counts.pop("side") == 1
    assert {"anchor", "first", "second", "third"} <= set(door_counts)
    assert min(door_counts.values()) >= 2


def test_loop_fails_if_two_rooms_remain():
    with pytest.raises(GenerationFailedError, match="next room in a loop"):
        create_loop(["first", "second", "third", "side", "last"])
