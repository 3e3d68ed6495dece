"""`check` as a proof that a mod is playable, and `guide` with a mod."""

from pathlib import Path

from game.engine import game as engine
from tests.tools.fuzz_mods import TURN_COUNT, check_generated_mod, play_active_mod

EXAMPLE_DIRECTORY = Path(__file__).parents[2] / "examples" / "mushroom_caves"


def test_example_mod_has_no_errors_or_warnings(run_cli):
    status, _, stderr = run_cli("check", EXAMPLE_DIRECTORY, "--jobs", "1")
    assert (status, stderr) == (0, "")


def test_directory_without_toml_files_is_an_error(run_cli, tmp_path):
    (tmp_path / "cellar.toml.txt").touch()
    status, _, stderr = run_cli("check", tmp_path)
    assert status == 2
    assert "no file name ends in .toml; found cellar.toml.txt" in stderr


def test_oversized_room_is_an_error(run_cli, tmp_path):
    (tmp_path / "a.toml").write_text(
        '[room.r]\nkind = "hidden"\nwidth = [50, 60]\nheight = [24, 30]'
    )
    status, _, stderr = run_cli("check", tmp_path)
    assert status == 2
    assert "a.toml:3: room.r.width: found a size of up to 60x30, which does not fit" in stderr


def test_preloading_abandons_a_floor_that_exceeds_its_timeout(directory, monkeypatch):
    monkeypatch.setattr(engine, "PRELOAD_TIMEOUT_SECONDS", -1)
    game = engine.Game.start_run("1", "monk")
    assert (game.preload_adjacent_floor(), game.preload_adjacent_floor()) == (True, False)
    assert game._pregenerated == {"D:2": None}


def test_guide_escapes_markdown_in_mod_text(run_cli, tmp_path):
    (mod_directory := tmp_path / "mods").mkdir()
    (mod_directory / "a.toml").write_text(
        'monster.eft = { extends = "rat", name = "e|f*t", text = "<b> [a](b)" }'
    )
    assert run_cli("guide", tmp_path, "--mods", mod_directory).status == 0
    page = (tmp_path / "spoilers" / "monsters.md").read_text(encoding="utf-8")
    assert r"e\|f\*t |" in page
    assert r"*\<b\> \[a\](b)*" in page


def test_accepted_generated_mods_play_without_exceptions(directory, tmp_path):
    accepted_seeds = (seed for seed in range(40) if check_generated_mod(seed, tmp_path))
    turn_counts = [play_active_mod(next(accepted_seeds)) for _ in range(3)]
    assert max(turn_counts) >= TURN_COUNT


def test_floor_that_an_amendment_breaks_is_an_error(run_cli, tmp_path):
    (tmp_path / "a.toml").write_text('\n[region.sewers]\nextends = "sewers"\nrooms = [50, 50]')
    status, _, stderr = run_cli("check", tmp_path, "--jobs", "1")
    assert status == 2
    assert "a.toml:2: region.sewers: D:1" in stderr
