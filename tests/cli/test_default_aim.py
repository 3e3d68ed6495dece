"""`check` warns about a harmful monster ability that omits `aim`."""

import pytest

from game.content.loader import load_builtin_tables
from game.content.mod_loader import read_mod_directory
from game.mapgen.mod_checks.default_aim import find_self_aimed_abilities
from game.storage.mods import ModSet, activate_mods

DAMAGE = '{ do = "damage", amount = 3 }'


def write_mod(directory, ability_keys, key="abilities"):
    (directory / "a.toml").write_text(
        f'[monster.rat]\nextends = "rat"\n{key} = [{{ name = "spit", {ability_keys} }}]'
    )


@pytest.mark.parametrize(
    ("ability_keys", "expected_count"),
    [
        (f"effects = [{DAMAGE}]", 1),
        ('effects = [{ do = "status", status = "poisoned", amount = 3 }]', 1),
        (f'effects = [{{ do = "one_of", options = [[{DAMAGE}]] }}]', 1),
        (f'aim = "self", effects = [{DAMAGE}]', 0),
        (f'aim = "bolt", effects = [{DAMAGE}]', 0),
        (f"radius = 1, effects = [{DAMAGE}]", 0),
        (f'effects = [{{ do = "burst", effects = [{DAMAGE}] }}]', 0),
        ('effects = [{ do = "damage", amount = 3, on = "self" }]', 0),
        ('effects = [{ do = "heal", amount = 3 }]', 0),
    ],
)
def test_only_an_implicit_self_hit_is_reported(directory, tmp_path, ability_keys, expected_count):
    write_mod(tmp_path, ability_keys)
    tables, _ = read_mod_directory(tmp_path)
    activate_mods(ModSet(tables=tables))
    assert len(list(find_self_aimed_abilities(tables))) == expected_count


def test_warning_names_the_line_and_does_not_fail_the_check(run_cli, tmp_path):
    write_mod(tmp_path, f"effects = [{DAMAGE}]", key="add.abilities")
    status, _, stderr = run_cli("check", tmp_path, "--jobs", "1")
    assert status == 0
    assert 'a.toml:3: monster.rat.add.abilities[0]: warning: `aim` defaults to "self"' in stderr


def test_built_in_monsters_have_no_warning():
    assert list(find_self_aimed_abilities(load_builtin_tables())) == []
