"""Parsing, formatting and ordering of floor ids."""

import pytest

from game.core.floor_id import QUEST_PORTALS, FloorId
from game.mapgen.core.floor_ids import list_floor_ids


def test_every_floor_id_round_trips() -> None:
    floor_ids = list_floor_ids()
    assert [str(FloorId.parse(floor_id)) for floor_id in floor_ids] == floor_ids


def test_floor_ids_sort_by_branch_then_number() -> None:
    parsed_ids = sorted(map(FloorId.parse, ["Lair:1", "D:10", "D:9"]))
    assert parsed_ids == [FloorId("D", 9), FloorId("D", 10), FloorId("Lair", 1)]


@pytest.mark.parametrize("text", ["", "D", "D:", ":7", "D:x", "D:7-9", *QUEST_PORTALS])
def test_parse_rejects_invalid_text(text: str) -> None:
    with pytest.raises(ValueError, match="expected BRANCH:NUMBER"):
        FloorId.parse(text)
