"""The `check` subcommand, mod size limits and the examples in docs/modding.md."""

import re
import shlex
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.support.game_process import use_console
from tests.support.pty_driver import PtyProcess

ROOT = Path(__file__).parents[2]
ROOM_TOML = '[room.den]\nkind = "special"\n'


@pytest.fixture
def run_check(run_cli, tmp_path):
    def run(*texts):
        (mods := tmp_path / "mods").mkdir()
        for number, text in enumerate(texts):
            (mods / f"{number}.toml").write_text(text, encoding="utf-8")
        return run_cli("check", mods)

    return run


def test_check_reports_every_error_with_the_nearest_valid_name(run_check):
    status, _, err = run_check("[room", ROOM_TOML + 'widht = 5\nplace = [{ monster = "ratt" }]')
    syntax, key, reference = err.splitlines()
    assert status == 2
    assert re.search(r"0\.toml:1: .*end of document", syntax)
    assert re.search(r"1\.toml:3: room\.den\.widht: .*'widht'; nearest: width", key)
    assert re.search(r"1\.toml:4: room\.den\.place\[0\]\.monster: .*nearest: rat", reference)


@pytest.mark.parametrize(
    ("keys", "expected_text"),
    [
        ('place = [{ item = "gold", at = "center" }]', "nearest: centre"),
        ('door = "locked_door"\nplace = [{ item = "gold" }]', "iron_key"),
        ("width = [5, 500]", "from 3 to 78"),
        (f'map = "{"." * 500}"', "76x34"),
        ('place = [{ monster = "rat", count = 1000000 }]', "from 0 to 1,000"),
        ("place = [{ times = 999, also = [{ times = 999 }] }]", "10,000"),
        ("place = [" + "{ also = [" * 50 + "] }" * 50 + "]", "nested"),
        ("#" * 2_000_000, "2,000,000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_check_rejects_a_room_that_is_invalid_or_exceeds_a_limit(run_check, keys, expected_text):
    status, _, err = run_check(ROOM_TOML + keys)
    assert (status, "0.toml" in err, expected_text in err) == (2, True, True)


def run_interactive_example(command):
    arguments = [sys.executable, "-m", "game", *shlex.split(command)[1:]]
    with PtyProcess(arguments, env={"PYTHONPATH": str(ROOT)}) as game:
        game.wait_for_text("T:0")
        game.send_keys("s")
        game.wait_for_text("You find a secret door")
        with Path("mods/cellar.toml").open("a", encoding="utf-8") as file:
            file.write('[[room.wine_cellar.place]]\nmonster = "ogre"\n')
        use_console(game, "reload", "spawn room wine_cellar", "kill all", "events", until="ogre")


def test_modding_documentation_examples_work(run_cli, tmp_path, monkeypatch):
    """Append each block that starts with a file name to that file; check the output of each `$`
    line.
    """
    monkeypatch.chdir(tmp_path)
    page, block_counts = (ROOT / "docs" / "modding.md").read_text(encoding="utf-8"), Counter()
    for language, text in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        block_counts[language] += 1
        if filename_match := re.match(r"# (\S+)\n", text):
            Path(filename_match[1]).parent.mkdir(exist_ok=True)
            with Path(filename_match[1]).open("a", encoding="utf-8") as file:
                file.write(text)
        elif language == "sh":
            run_interactive_example(text)
        for command, expected_output in re.findall(r"\$ undervault (.*)\n([^$]*)", text):
            status, out, err = run_cli(*shlex.split(command))
            assert (status, err) == (0, ""), command
            for part in filter(None, map(str.strip, re.split(r"\.\.\.|\n", expected_output))):
                assert part in out, command
            assert "wine_cellar, wine_cellar" not in out
    assert block_counts >= Counter(toml=3, console=3, sh=1)
