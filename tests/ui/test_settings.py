"""Tests of loading, validating and saving settings.toml."""

import pytest

from game.core.errors import UserError
from game.ui.core.input import Key
from game.ui.core.keymap import DEFAULT_KEYS, RESERVED_KEYS
from game.ui.core.settings import Settings, load_settings, save_setting


def test_missing_file_returns_defaults(tmp_path):
    path = tmp_path / "settings.toml"
    assert load_settings(path) == Settings(path=path)
    assert not path.exists()


def test_default_keys_are_unique_and_not_reserved():
    keys = [key for keys in DEFAULT_KEYS.values() for key in keys]
    assert len(keys) == len(set(keys))
    assert not set(keys) & set(RESERVED_KEYS)


def test_file_with_bom_and_crlf_sets_display_settings_and_keys(tmp_path):
    path = tmp_path / "settings.toml"
    text = 'colours = "16"\r\ncolour_blind = true\r\n[keys]\r\nexplore = ["x", "f2"]\r\n'
    path.write_bytes(text.encode("utf-8-sig"))
    settings = load_settings(path)
    assert (settings.display_settings.depth, settings.display_settings.colour_blind) == ("16", True)
    assert [settings.keys.get_action(Key(key)) for key in ("x", "f2", "o")] == ["explore"] * 2 + [
        ""
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"hints = true\nmouse = \n", "line 2"),
        (b"hints = true\n# caf\xe9\n", "line 2 is not UTF-8"),
        (b"hint = true", "unknown setting 'hint'; nearest: hints"),
        (b"hints = 'no'", "hints: Expected `bool`"),
        (b"colours = 'lots'", "colours: must be one of 'auto'"),
        (b"fight_above = 101", "fight_above: must be from 0 to 100"),
        (b"path = 'x'", "unknown setting 'path'"),
        (b"keys = 3", "keys: Expected `object`"),
        (b"[keys]\nexplor = 'x'", "nearest: explore"),
        (b"[keys]\nexplore = 3", "keys.explore: Expected"),
        (b"[keys]\nexplore = 'pgup'", "keys.explore: 'pgup' is no key"),
        (b"[keys]\nexplore = ' '", "keys.explore: ' ' is no key"),
        (b"[keys]\nexplore = 'ctrl+F'", "keys.explore: 'ctrl+F' is no key"),
        (b"[keys]\nexplore = 'shift+a'", "keys.explore: 'shift+a' is no key"),
        (b"[keys]\nexplore = 'ctrl+s'", "keys.explore: 'ctrl+s' is reserved"),
        (b"[keys]\nexplore = 'x'\nrest = 'x'", "keys.rest: 'x' is also given to explore"),
    ],
)
def test_invalid_file_reports_path_and_cause_and_is_not_modified(tmp_path, text, cause):
    path = tmp_path / "settings.toml"
    path.write_bytes(text)
    for operation in (
        lambda: load_settings(path),
        lambda: save_setting(path, "hints", False),
    ):
        with pytest.raises(UserError) as exception_info:
            operation()
        assert str(exception_info.value).startswith(f"{path}: ")
        assert cause in str(exception_info.value)
        assert "\n" not in str(exception_info.value)
    assert path.read_bytes() == text


@pytest.mark.parametrize(
    ("original_text", "expected_text"),
    [
        ("", "hints = false\n"),
        ("'hints'=true  # for now\n", "'hints'=false  # for now\n"),
        ('"h\\u0069nts" = true\n', '"h\\u0069nts" = false\n'),
        ("zoom = 2", "zoom = 2\nhints = false\n"),
        ("keys.rest = 'R'\n", "keys.rest = 'R'\nhints = false\n"),
        (
            "zoom = 2  # large\n\n[keys]\nrest = 'R'\n",
            "zoom = 2  # large\nhints = false\n\n[keys]\nrest = 'R'\n",
        ),
    ],
)
def test_saving_boolean_setting_preserves_other_text(tmp_path, original_text, expected_text):
    path = tmp_path / "settings.toml"
    path.write_text(original_text)
    save_setting(path, "hints", False)
    assert path.read_text() == expected_text


def test_accented_key_binding_is_unicode_normalized(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text('j_runs = true\n[keys]\nexplore = "e\u0301"\n', encoding="utf-8")
    keys = load_settings(path).keymap
    assert (keys.get_action(Key("é")), keys.get_action(Key("J"))) == ("explore", "run_south")
