"""The `schema` subcommand: the JSON Schema and the generated reference."""

import json
import tomllib
from pathlib import Path

import pytest

from game.cli.reference.json_schema import build_json_schema
from game.content.registry import SCHEMA_BY_FAMILY

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def validator():
    return pytest.importorskip("jsonschema").Draft7Validator(
        json.loads(json.dumps(build_json_schema()))
    )


def test_reference_page_is_current(run_cli):
    """Regenerate it with `undervault schema --markdown > docs/mod-reference.md`."""
    page = (ROOT / "docs" / "mod-reference.md").read_text(encoding="utf-8")
    assert run_cli("schema", "--markdown").stdout.splitlines() == page.splitlines()


def test_schema_command_prints_every_family(run_cli):
    (schema,) = run_cli("schema", "--json").json_objects
    assert schema["properties"].keys() >= SCHEMA_BY_FAMILY.keys()


@pytest.mark.parametrize(
    "pattern",
    [
        "examples/**/*.toml",
        "assets/data/regions/orc.toml",
        "assets/data/rooms/kobold_den.toml",
        "assets/levels/college.toml",
        "assets/view/palettes.toml",
    ],
)
def test_valid_files_match_the_schema(validator, pattern):
    documents = [tomllib.loads(path.read_text(encoding="utf-8")) for path in ROOT.glob(pattern)]
    assert documents
    assert [error.message for d in documents for error in validator.iter_errors(d)] == []


@pytest.mark.parametrize(
    "text",
    [
        "monster.eft = { hp = 3 }",
        'monster.eft = { extends = "rat", helth = 3 }',
        'monster.eft = { extends = "rat", colour = "purple" }',
        'monster.rat.add.on_hit = [{ do = "summon", count = 51 }]',
        'monstr.eft = { extends = "rat" }',
    ],
)
def test_invalid_files_do_not_match_the_schema(validator, text):
    assert not validator.is_valid(tomllib.loads(text))
