"""A test role and test monsters whose statistics are independent of game balance.

Import `dummy_content` into a test module to register them for that module.
"""

import pytest
from msgspec.structs import replace

from game.content.loader import RawTable
from game.content.registry import get_content, parse_table, set_content

DUMMY_ROLE = {"kit": [], "ability": "survey", "talents": []}
DUMMY_MONSTER_DEFAULTS = {
    "glyph": "d",
    "colour": "grey",
    "level": 1,
    "hp": 100,
    "accuracy": 1000,
    "evasion": 0,
}
DUMMY_MONSTER_DEFAULTS |= {"damage": [10, 10]}
DUMMY_MONSTER_OVERRIDES = {
    "dummy": {},
    "undead_dummy": {"tags": ["undead"]},
    "boss_dummy": {"boss": True},
    "sniping_dummy": {
        "flags": ["pinned"],
        "abilities": [{"name": "dart", "aim": "bolt", "effects": [{"do": "damage", "amount": 5}]}],
    },
    "duelling_dummy": {"damage": [0, 0], "on_struck": [{"do": "strike", "sure": True}]},
    "numbing_dummy": {
        "damage": [1, 1],
        "on_hit": [{"do": "status", "status": "paralysed", "amount": 2}],
    },
    "shoving_dummy": {"on_hit": [{"do": "push", "distance": 1}]},
    "rich_dummy": {"loot": [{"item": "ration"}]},
    "keyed_dummy": {"flags": ["flying"], "loot": [{"item": "iron_key"}]},
    "splitting_dummy": {"on_hurt": [{"do": "split"}]},
    "runic_dummy": {"weakness": {"flag": "took:rune", "percent": 50}},
    "beaming_dummy": {
        "flags": ["pinned"],
        "abilities": [{"name": "ray", "aim": "beam", "effects": [{"do": "damage", "amount": 5}]}],
    },
    "thieving_dummy": {"each_turn": [{"do": "snatch"}]},
    "hungry_dummy": {"each_turn": [{"do": "devour"}]},
}


@pytest.fixture(autouse=True, scope="module")
def dummy_content():
    original_content = get_content()
    monster_specs = {
        name: parse_table(RawTable("tests", "monster", name, DUMMY_MONSTER_DEFAULTS | overrides))
        for name, overrides in DUMMY_MONSTER_OVERRIDES.items()
    }
    role = parse_table(RawTable("tests", "role", "dummy", DUMMY_ROLE))
    set_content(
        replace(
            original_content,
            monster=original_content.monster | monster_specs,
            role=original_content.role | {"dummy": role},
        )
    )
    yield
    set_content(original_content)
