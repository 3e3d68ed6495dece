"""Debug console commands. A failed command must not change any state."""

import json
from itertools import cycle

import pytest

from game.content.registry import get_content
from game.debug.console import Console


@pytest.fixture
def console(directory):
    return Console(directory.create_session("Ada", "archeologist", "1", False))


@pytest.fixture
def execute_line(console):
    def run(line):
        reply = console.execute_line(line)
        assert reply.ok, reply.lines
        return json.loads(json.dumps(reply.data))

    return run


def find_entities(state, kind):
    return [entity for entity in state["floor"]["entities"] if entity["id"] == kind]


def find_free_cell(state):
    floor = state["floor"]
    occupied_cells = {(entity["x"], entity["y"]) for entity in [*floor["entities"], state["hero"]]}
    rows = enumerate(floor["terrain"])
    cells = ((x, y) for y, row in rows for x, terrain_id in enumerate(row) if terrain_id == "floor")
    return next(position for position in cells if position not in occupied_cells)


def test_spawn_room_creates_sleeping_monsters_and_moves_the_player_to_its_door(execute_line):
    execute_line("SPAWN Room Orc_Barracks as orc:2")
    state = execute_line("state")
    (room,) = [room for room in state["floor"]["rooms"] if room["id"] == "orc_barracks"]
    ((x, y),), player = room["doors"], state["hero"]
    assert abs(player["x"] - x) + abs(player["y"] - y) == 1
    orcs = [entity for entity in state["floor"]["entities"] if "orc" in entity["id"]]
    assert len(orcs) > 5
    assert all(orc["asleep"] for orc in orcs)


@pytest.mark.parametrize(
    ("kind", "name"),
    [("monster", "yak_zombie"), ("item", "amulet_of_yendor"), ("trap", "mummy_trap")],
)
def test_entity_is_spawned_at_a_cell_and_can_be_inspected(execute_line, kind, name):
    x, y = find_free_cell(execute_line("state"))
    execute_line(f"spawn {kind} {name} at {x} {y}")
    assert [(e["kind"], e["x"], e["y"]) for e in find_entities(execute_line("state"), name)] == [
        (kind, x, y)
    ]
    cell = execute_line(f"inspect {x} {y}")
    assert cell["terrain"] == "floor"
    assert name in json.dumps(cell["entities"])


def test_changes_are_saved_and_replayed(directory, console, execute_line):
    x, y = find_free_cell(execute_line("state"))
    for line in (f"teleport {x} {y}", "level 7", "heal", "god", "give potion_of_frost 3"):
        execute_line(line)
    player = execute_line("state")["hero"]
    assert (player["x"], player["y"], player["level"], player["hp"]) == (x, y, 7, player["max_hp"])
    assert {"id": "potion_of_frost", "count": 3}.items() <= player["inventory"][-1].items()
    execute_line("goto depths:1")
    execute_line("spawn monster rat 4")
    assert len(find_entities(execute_line("state"), "rat")) == 4
    for line in ("kill all", "reveal", "reload"):
        execute_line(line)
    state = execute_line("state")
    assert (state["floor"]["place"], state["turn"], find_entities(state, "rat")) == ("D:16", 0, [])
    assert not any(entity.get("hidden") for entity in state["floor"]["entities"])
    assert "Died" in [event["type"] for event in execute_line("events")["events"]]
    console.session.close()
    assert directory.load_replay("Ada").verify_commands()
    assert (
        Console(directory.open_session("Ada")).execute_line("state").data["hash"] == state["hash"]
    )


@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        ("spwan room x", "nearest: spawn"),
        ("spawn", "room, monster"),
        ("spawn room kobld_den", "kobold_den"),
        ("spawn room jelly_pit as D:1", "never built"),
        ("spawn monster rat 0", "from 1 to"),
        ("spawn monster rat 999", "room for only"),
        ("spawn monster rat 99999999999999", "whole number"),
        ("spawn monster rat at 0 0", "wall"),
        ("spawn item gold at 3", "usage: spawn item ITEM [N] [at X Y]"),
        ("give ration -1", "from 1 to"),
        ("level ten", "whole number"),
        ("goto D:27", "nearest: D:"),
        ("teleport -1 4", "off the"),
        ("inspect 4 -1", "off the"),
        ("kill", "usage: kill all"),
        ("list room", "nearest: rooms"),
        ("screen notes.txt", ".png"),
        ("heal \x1b[2J", "usage"),
    ],
)
def test_failed_command_reports_the_cause_and_changes_no_state(
    console, execute_line, line, expected_text
):
    before, reply = execute_line("state"), console.execute_line(line)
    assert reply.data == {"ok": False, "error": reply.lines[0]}
    assert expected_text in reply.lines[0]
    assert execute_line("state") == before


def test_god_stays_on_until_it_is_turned_off(console, execute_line):
    for line, expected_god_mode in (
        ("god", True),
        ("god", True),
        ("GOD Off", False),
        ("god off", False),
    ):
        execute_line(line)
        assert console.session.game.world.run.god_mode == expected_god_mode


def test_any_room_can_be_spawned_on_any_kind_of_floor(execute_line):
    """Spawn each room once, cycling through procedural, prefab and boss floors."""
    for floor_id, room in zip(cycle(("D:3", "D:5", "Arc:1", "Lair:2", "D:26")), get_content().room):
        execute_line(f"goto {floor_id}")
        execute_line(f"spawn room {room}")
        state = execute_line("state")
        spawned_room, player = state["floor"]["rooms"][-1], state["hero"]
        x, y = spawned_room["doors"][0]
        assert (spawned_room["id"], abs(player["x"] - x) + abs(player["y"] - y)) == (room, 1)


def test_lists_and_help(execute_line):
    assert set(execute_line("list rooms")["ids"]) == set(get_content().room)
    assert "mummy_trap" in execute_line("list traps")["ids"]
    assert "D:26" in execute_line("list places")["ids"]
    assert [line.split()[0] for line in execute_line("help spawn")["lines"]] == ["spawn"] * 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("re", ["reveal", "reload"]),
        ("spawn r", ["room"]),
        ("spawn room KOBOLD", ["kobold_den"]),
        ("spawn room morgue ", ["as"]),
        ("spawn room morgue as crypt", ["Crypt:1", "Crypt:2", "Crypt:3"]),
        ("spawn monster rat 3 ", ["at"]),
        ("heal ", []),
    ],
)
def test_completion(console, text, expected):
    assert console.get_completions(text) == expected
