"""The prefab format, and the errors that prefab validation reports."""

import re
import tomllib
from pathlib import Path
from random import Random

import msgspec
import pytest

from game.content.schemas.prefabs import PrefabSpec
from game.core.errors import UserError
from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.mapgen.prefabs.generator import generate_prefab_floor
from game.mapgen.prefabs.parser import build_prefab_blueprint, get_variant_options
from game.mapgen.sweep.prefab_sweep import validate_prefab_variant, validate_prefabs
from game.mapgen.validation.prefab import validate_prefab
from game.mapgen.validation.reachability import get_spawn_items

LEVELS_DOC_PATH = Path(__file__).parents[3] / "docs" / "levels.md"


def make_prefab_spec(*rows, **keys):
    table = {"id": "test", "name": "test", "place": "Test:1", "depth": 5, "palette": "tomb"}
    legend = {">": {"terrain": "exit", "leads": "D:2"}} | keys.pop("legend", {})
    map_text = "\n".join(["#" * len(rows[0]), *rows, "#" * len(rows[0])])
    return msgspec.convert(table | {"map": map_text, "legend": legend} | keys, PrefabSpec)


def validate_first_variant(spec):
    return validate_prefab(
        spec, build_prefab_blueprint(spec, [o[0] for o in get_variant_options(spec)], Random(1))
    )


def test_all_prefabs_fit_the_screen_and_validate():
    assert len(get_prefabs_by_floor()) == 21
    assert all(
        spec.size[0] <= 80 and spec.size[1] <= 20 for spec in get_prefabs_by_floor().values()
    )
    assert validate_prefabs("sample") == []


@pytest.mark.parametrize("floor_id", sorted(get_prefabs_by_floor()))
def test_every_floor_has_food(floor_id):
    for seed in range(3):
        spawns = generate_prefab_floor(str(seed), floor_id).spawns
        assert any(
            item.spec.item_class == "food" for spawn in spawns for item in get_spawn_items(spawn)
        )


def test_documented_example_is_valid_in_every_variant(monkeypatch):
    (example,) = re.findall(r"```toml\n(.*?)```", LEVELS_DOC_PATH.read_text(), re.DOTALL)
    ((name, table),) = tomllib.loads(example)["level"].items()
    spec = msgspec.convert(table | {"id": name}, PrefabSpec)
    monkeypatch.setitem(get_prefabs_by_floor(), spec.place, spec)
    assert [validate_prefab_variant((spec.place, number)) for number in range(3)] == [[], [], []]


BOSS_LEGEND, QUEST_GIVER_LEGEND = {"@": {"monster": "ixoth"}}, {"@": {"monster": "pelias"}}
WALL_TRIGGER_RULE = {"at": "x", "when": "bell", "effects": [{"do": "shape", "to": "wall"}]}


@pytest.mark.parametrize(
    ("spec", "expected_error"),
    [
        (make_prefab_spec("#..>#"), "no arrival position"),
        (make_prefab_spec("#<#>#"), "cannot be reached"),
        (make_prefab_spec("#<~>#"), "no dry path reaches"),
        (make_prefab_spec("#<00>#"), "a boulder blocks the exit"),
        (make_prefab_spec("#<>#(#"), "is unobtainable"),
        (make_prefab_spec("#<>#@#", legend=BOSS_LEGEND), "ixoth at (4, 1) cannot be reached"),
        (
            make_prefab_spec("#<>#@#", legend=QUEST_GIVER_LEGEND, tools=["dig"]),
            "pelias at (4, 1) cannot be reached",
        ),
        (
            make_prefab_spec("#<}>#", tools=["fly"], routes=[[[1, 1], [3, 1]]]),
            "no dry path connects",
        ),
        (
            make_prefab_spec("#<x>#", legend={"x": "floor"}, rules=[WALL_TRIGGER_RULE]),
            "cannot be reached",
        ),
    ],
)
def test_invalid_prefab_is_rejected(spec, expected_error):
    assert any(expected_error in line for line in validate_first_variant(spec))


def test_declared_tool_makes_a_route_valid():
    assert validate_first_variant(make_prefab_spec("#<}>#", tools=["fly"])) == []
    assert (
        validate_first_variant(make_prefab_spec("#<>#@#", legend=BOSS_LEGEND, tools=["dig"])) == []
    )


def test_single_letter_set_selects_a_cell_and_multi_letter_set_selects_a_letter():
    sets = {"A": {"one": "door"}, "Bb": {"one": "floor"}}
    options = get_variant_options(make_prefab_spec("<AAA>", "BBbbb", sets=sets))
    assert [[int(option.sum()) for option in option_set] for option_set in options] == [
        [1, 1, 1],
        [2, 3],
    ]


@pytest.mark.parametrize(
    ("keys", "expected_error"),
    [
        ({"sets": {"A": {"one": "door"}}}, "'A' must be in `map`"),
        ({"routes": [[[0, 0], [9, 1]]]}, "9,1 is outside the 5x3 map"),
        ({"map": "<>"}, "2x1"),
    ],
)
def test_schema_error_names_the_invalid_value(keys, expected_error):
    with pytest.raises(msgspec.ValidationError, match=expected_error):
        make_prefab_spec("#<.>#", **keys)


def test_a_character_missing_from_the_legend_is_named():
    with pytest.raises(UserError, match="'q' is on the map but not in the legend"):
        validate_first_variant(make_prefab_spec("#<q>#"))


def test_invalid_variant_is_reported_and_not_rerolled(monkeypatch):
    spec = make_prefab_spec("#<A>#", "#A###", sets={"A": {"one": "floor"}})
    monkeypatch.setitem(get_prefabs_by_floor(), spec.place, spec)
    blocked_errors, open_errors = (
        validate_prefab_variant((spec.place, number)) for number in (0, 1)
    )
    assert "cannot be built" in blocked_errors[0] and open_errors == []
