import shutil

import pytest

from game.content import cache, loader
from game.content.registry import build_content, load_builtin_content, load_tables
from game.core.errors import UserError


@pytest.fixture
def terrain_path(tmp_path, monkeypatch):
    """Return the only content file of a temporary assets directory with its own cache."""
    (tmp_path / "data").mkdir()
    path = shutil.copy(loader.ASSETS_DIRECTORY / "data/terrain.toml", tmp_path / "data")
    monkeypatch.setattr(loader, "ASSETS_DIRECTORY", tmp_path)
    monkeypatch.setattr(cache, "CACHE_DIRECTORY", tmp_path / "cache")
    return tmp_path / path


def test_cached_content_equals_converted_tables_in_value_and_order():
    load_builtin_content()
    assert repr(load_builtin_content()) == repr(build_content(load_tables()))


def test_editing_a_file_invalidates_the_cache(terrain_path):
    assert "bog" not in load_builtin_content().terrain
    terrain_path.write_text(terrain_path.read_text() + '\n[terrain.bog]\nextends = "water"\n')
    assert load_builtin_content().terrain["bog"].name == "bog"


@pytest.mark.parametrize("header", ["[terrain.bog]", "[terain.bog]"])
def test_invalid_table_is_reported_with_its_file_on_every_load(terrain_path, header):
    terrain_path.write_text(f"{header}\nno_such_key = 1\n")
    for _ in range(2):
        with pytest.raises(UserError, match=r"data/terrain\.toml: \w+\.bog"):
            load_builtin_content()


@pytest.mark.parametrize(
    "corrupt_bytes",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"water", b"wate\xff"),
        lambda data: data.replace(b"glyph", b"glypx"),
    ],
    ids=["empty", "truncated", "invalid_utf8", "unknown_key"],
)
def test_damaged_cache_is_rebuilt(terrain_path, corrupt_bytes):
    expected = load_builtin_content()
    cache_path = cache.CACHE_DIRECTORY / "content.pickle"
    intact_bytes = cache_path.read_bytes()
    cache_path.write_bytes(corrupt_bytes(intact_bytes))
    assert load_builtin_content() == expected
    assert cache_path.read_bytes() != corrupt_bytes(intact_bytes)


def test_content_loads_without_a_writable_cache_directory(terrain_path):
    cache.CACHE_DIRECTORY.touch()  # unlike permissions, a file in its path also stops root
    assert "water" in load_builtin_content().terrain


def test_hidden_file_is_ignored(terrain_path):
    terrain_path.with_name(".#terrain.toml").write_text("not TOML")
    assert "water" in load_builtin_content().terrain


def test_editing_a_file_invalidates_the_tables_that_reload_reads(terrain_path):
    table_count = len(load_tables())
    terrain_path.write_text(terrain_path.read_text() + '\n[terrain.bog]\nextends = "water"\n')
    assert len(load_tables()) == table_count + 1
