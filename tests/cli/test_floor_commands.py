"""The `map`, `room`, `scout` and `sweep` subcommands."""

import json
from argparse import ArgumentParser
from importlib import import_module

import pytest

from game.core.errors import UserError


@pytest.fixture
def run_subcommand(capsys):
    def run(name, *arguments):
        module, parser = import_module(f"game.cli.commands.{name}"), ArgumentParser()
        parser.add_argument("--json", action="store_true")
        parser.set_defaults(mods=None)
        module.configure_parser(parser)
        assert module.run_command(parser.parse_args(arguments)) == 0
        lines = capsys.readouterr().out.splitlines()
        return list(map(json.loads, lines)) if "--json" in arguments else lines

    return run


def test_map_prints_a_floor_as_json(run_subcommand):
    (floor,) = run_subcommand("map", "depths:1", "--seed", "any text", "--json")
    assert (floor["seed"], floor["place"]) == ("any text", "D:16")
    assert (len(floor["terrain"][0]), len(floor["terrain"])) == (floor["width"], floor["height"])
    shop = next(room for room in floor["rooms"] if room["id"] == "shop")
    ((x, y),) = shop["doors"]
    assert floor["terrain"][y][x] == "door"
    shopkeeper = next(entity for entity in floor["entities"] if entity["id"] == "shopkeeper")
    assert shopkeeper["kind"] == "monster"
    assert shop["x"] < shopkeeper["x"] < shop["x"] + shop["width"]


def test_map_prints_many_floors(run_subcommand):
    floors = run_subcommand("map", "MAIN", "--seeds", "4-5", "--json")
    expected = [(seed, f"D:{depth}") for seed in "45" for depth in range(1, 27)]
    assert [(floor["seed"], floor["place"]) for floor in floors] == expected


def test_map_outputs_text_and_png_files(run_subcommand, tmp_path):
    lines = run_subcommand("map", "D:1", "--seeds", "1-2", "--png", str(tmp_path / "floor.png"))
    assert lines[0] == "D:1, the Sewers, seed '1'"
    assert "".join(lines).count(">") == 2
    assert (tmp_path / "floor-2.png").read_bytes().startswith(b"\x89PNG")


def test_room_prints_distinct_variants_of_one_room(run_subcommand):
    floors = run_subcommand("room", "Hidden_Hoard", "--place", "d:12", "--count", "3", "--json")
    assert [[room["id"] for room in floor["rooms"]] for floor in floors] == [["hidden_hoard"]] * 3
    assert floors[0]["entities"] != floors[1]["entities"]
    assert run_subcommand("room", "kobold_den", "--json")[0]["place"] == "D:7"
    assert run_subcommand("room", "hidden_hoard", "--json")[0]["place"] == "D:2"


def test_scout_lists_and_finds(run_subcommand):
    assert any("shop" in line and "D:6" in line for line in run_subcommand("scout", "--seeds", "1"))
    (seed,) = run_subcommand("scout", "--seeds", "1", "--find", "GOO", "--json")
    assert [entry["place"] for entry in seed["found"]] == ["D:5"]
    assert run_subcommand("scout", "--seeds", "1", "--find", "sheep") == ["No seed in 1 has sheep."]


@pytest.mark.parametrize("room", ["hidden_maze", "portal_room"])
def test_scout_find_matches_the_generated_floors(run_subcommand, room):
    expected = [
        (floor["seed"], floor["place"])
        for floor in run_subcommand("map", "all", "--seeds", "1-2", "--json")
        if any(other["id"] == room for other in floor["rooms"])
    ]
    seeds = run_subcommand("scout", "--seeds", "1-2", "--find", room, "--jobs", "2", "--json")
    assert (
        [(seed["seed"], entry["place"]) for seed in seeds for entry in seed["found"]]
        == expected
        != []
    )


def test_sweep_reports_each_seed(run_subcommand):
    assert run_subcommand("sweep", "--seeds", "8", "--jobs", "1", "--json") == [
        {"seed": "8", "problems": []}
    ]


def test_sweep_drawn_option_checks_only_prefab_levels(run_subcommand):
    assert run_subcommand("sweep", "--drawn", "--seeds", "1", "--jobs", "1") == [
        "1 seeds of 21 floors: 0 with a fault"
    ]


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        ("map D:99", "unknown place"),
        ("map D:1 --seeds 5-1", "runs backwards"),
        ("map D:1 --seeds one", "whole numbers"),
        ("room morgue --place D:1", "never built at D:1"),
        ("room shop --count 0", "at least 1"),
        ("scout --seeds 1 --find amulet", "unknown id"),
        ("sweep --seeds 1 --jobs 0", "--jobs"),
    ],
)
def test_invalid_arguments_report_the_cause(run_subcommand, arguments, expected_error):
    with pytest.raises(UserError, match=expected_error):
        run_subcommand(*arguments.split())
