"""The built-in content is valid, and errors in a mod name their file, key and cause."""

from collections import Counter

import pytest

from game.content.loader import load_builtin_tables
from game.content.registry import load_tables
from game.content.validation import validate_tables
from game.core.errors import UserError
from game.storage.mods import get_external_names

NEWT_TOML = """
[monster.newt]
glyph = "l"
colour = "yellow"
level = 1
hp = 3
accuracy = 5
evasion = 2
damage = [1, 2]
"""


@pytest.fixture
def validate_mod(tmp_path):
    def validate_text(text):
        (tmp_path / "pond.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return [
            line
            for line in validate_tables(load_tables(tmp_path), get_external_names())
            if "pond.toml" in line
        ]

    return validate_text


def test_builtin_content_is_valid():
    assert validate_tables(load_tables(), get_external_names()) == []


def test_valid_mod_with_byte_order_mark_passes(validate_mod):
    assert validate_mod("\ufeff" + NEWT_TOML) == []


def test_an_unknown_id_is_reported_with_its_file_its_key_and_the_nearest_id(validate_mod):
    (line,) = validate_mod(
        NEWT_TOML + 'on_hit = [{ do = "status", status = "poisond", amount = 2 }]'
    )
    assert "monster.newt.on_hit[0].status" in line
    assert "poisond" in line
    assert "poisoned" in line


def test_ids_are_followed_into_nested_effects(validate_mod):
    summon = '{ do = "summon", monsters = ["rat", "ratt"] }'
    (line,) = validate_mod(NEWT_TOML + f'on_death = [{{ do = "burst", effects = [{summon}] }}]')
    assert "on_death[0].effects[0].monsters[1]" in line


def test_templated_id_requires_a_known_base(validate_mod):
    summons = 'on_death = [{ do = "summon", monsters = ["newt_zombie", "eft_zombie"] }]'
    (line,) = validate_mod(NEWT_TOML + summons)
    assert "eft_zombie" in line


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        (NEWT_TOML + "helth = 3", "helth"),
        (NEWT_TOML.replace("hp = 3", "hp = 0"), "hp"),
        (NEWT_TOML.replace("hp = 3", ""), "hp"),
        (NEWT_TOML.replace("yellow", "mauve"), "mauve"),
        (NEWT_TOML + 'on_hit = [{ do = "explode" }]', "explode"),
        (NEWT_TOML.replace("monster.", "monstr."), "monster"),
    ],
)
def test_schema_violation_reports_one_error(validate_mod, text, expected_text):
    (line,) = validate_mod(text)
    assert "newt" in line
    assert expected_text in line


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[monster.newt", "pond.toml"), (b"\xff\xfe", "UTF-8"), ("monster = 3", "expected a table")],
)
def test_a_file_that_cannot_be_read_names_the_cause(validate_mod, text, cause):
    with pytest.raises(UserError, match=cause):
        validate_mod(text)


POND_TOML = """
[monster.heron]
glyph = "b"
colour = "grey"
level = 1
hp = 3
accuracy = 5
evasion = 2
damage = [1, 2]
tags = ["wader"]
disguise = "statue"
shielded_by = ["rat"]
weakness = { flag = "took:rune_", percent = 5 }
phases = [{ below = 50 }]
abilities = [
  { name = "stab", phases = [1], effects = [{ do = "strike", only = ["on:water"] }] },
  { name = "call", effects = [{ do = "summon", tag = "wader" }] },
]
talk = [{ text = "Kra.", needs = ["pond:seen", "killed:goo"] }]

[room.pond]
kind = "monster"
regions = ["sewers"]
place = [
  { mark = "bank", at = "edge", places = "Lair:2-8, Orc" },
  { feature = "corpse", detail = "yak", at = ["not bank", "crowd"], chance = 1 },
  { terrain = "exit", leads = "D:2", effects = [{ do = "set_flag", flag = "pond:seen" }] },
]
horde.monsters = [{ places = "D:3", weights = { heron = 1, zombie = 1 } }]
"""


@pytest.mark.parametrize(
    ("valid_text", "invalid_text", "key"),
    [
        ('"statue"', '"statu"', "heron.disguise"),
        ('["rat"]', '["ratt"]', "heron.shielded_by"),
        ("took:rune_", "take:rune_", "weakness.flag"),
        ("phases = [1]", "phases = [2]", "abilities[0].phases"),
        ('"call"', '"stab"', "abilities[1].name"),
        ("on:water", "on:watr", "effects[0].only"),
        ('tag = "wader"', 'tag = "wadr"', "effects[0].tag"),
        ('flag = "pond:seen"', 'flag = "pond:sen"', "talk[0].needs"),
        ("killed:goo", "killed:gu", "talk[0].needs"),
        ('"sewers"', '"sewer"', "pond.regions"),
        ('"edge"', '"egde"', "place[0].at"),
        ("not bank", "not bnak", "place[1].at"),
        ("Lair:2-8", "Lair:2-9", "place[0].places"),
        (", Orc", ", Ork", "place[0].places"),
        ('"yak"', '"yk"', "place[1].detail"),
        ('"D:2"', '"D:27"', "place[2].leads"),
        ('"D:3"', '"E:3"', "monsters[0].places"),
        ("heron = 1", "hern = 1", "monsters[0].weights.hern"),
    ],
)
def test_undefined_reference_is_reported(validate_mod, valid_text, invalid_text, key):
    (line,) = validate_mod(POND_TOML.replace(valid_text, invalid_text))
    assert f"{key}: " in line


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        (NEWT_TOML + "resist = { fire = 100000000000000000000 }", "resist.fire: found 1000000"),
        (NEWT_TOML.replace("[1, 2]", "[1, 2000000]"), "damage[1]: found 2000000; expected an"),
        (NEWT_TOML + "bonus = { speed = nan }", "bonus.speed: found nan; expected a number"),
        (NEWT_TOML + 'name = ""', "name"),
        (NEWT_TOML + 'verb = " "', "verb"),
        ('[item.rod]\nitem_class = "weapon"\ncolour = "red"\ntier = 999', "tier"),
    ],
)
def test_out_of_range_value_is_rejected(validate_mod, text, expected_text):
    (line,) = validate_mod(text)
    assert expected_text in line


def test_syntax_error_escapes_non_ascii_characters(validate_mod):
    with pytest.raises(UserError, match=r"hp =\\xa03"):
        validate_mod(NEWT_TOML.replace("hp = 3", "hp =\xa03"))


def test_file_passed_as_mod_directory_is_rejected(tmp_path):
    (tmp_path / "pond.toml").write_text(NEWT_TOML)
    with pytest.raises(UserError, match="is a file; expected a directory"):
        load_tables(tmp_path / "pond.toml")


@pytest.mark.parametrize(
    ("file_count", "size", "limit"),
    [
        (1, 2_000_001, "2,000,000 bytes"),
        (6, 1_900_000, "10,000,000 bytes"),
        (2001, 0, "2,000 files"),
    ],
)
def test_oversized_mod_directory_error_names_the_limit(tmp_path, file_count, size, limit):
    for number in range(file_count):
        (tmp_path / f"{number}.toml").write_text("#" * size)
    with pytest.raises(UserError, match=f"the limit of {limit}"):
        load_tables(tmp_path)


def test_no_built_in_id_is_defined_twice():
    """A later table replaces an earlier one, which is meant only for mods."""
    counts = Counter((table.family, table.id) for table in load_builtin_tables())
    assert [key for key, count in counts.items() if count > 1] == []
