"""Command-line errors, output streams and save directory selection."""

import os
import shutil
import subprocess
import sys

import pytest

from game.core.directories import ASSETS_DIRECTORY
from tests.support.pty_driver import PtyProcess


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ("mapp D:1", "nearest: map"),
        ("map D:1 --sed 4", "nearest: --seed"),
        ("map", "PLACE"),
        ("map D:1 D:2", "'D:2'"),
        ("--json map D:99", "'D:99'"),
        ("map D:1 --mods nowhere", "nowhere: no such directory"),
        ("--role archaeologist", "nearest: archeologist"),
        ("play --place D:3", "--debug"),
        ("play --debug --room kobld_den", "kobold_den"),
        ("play --name \x1b[2J", "cannot be shown"),
        ("play --role monk --seed \udcff", "not valid text"),
        ("play --role monk", "needs a terminal"),
        ("console nowhere.txt", "nowhere.txt"),
        ("console --saves=", "empty"),
        ("play --debug --place=", "unknown place"),
        ("replay Nobody", "'Nobody'"),
        (f"guide {os.devnull}/docs", f": {os.devnull}/docs"),
    ],
)
def test_user_error_prints_one_line_exits_with_2_and_creates_no_save(
    run_cli, directory, arguments, expected_text
):
    status, out, err = run_cli(*arguments.split())
    assert (status, out, directory.list_summaries()) == (2, "", [])
    assert expected_text in err
    assert err.removesuffix("\n").isprintable()


def test_help_lists_the_commands(run_cli, capsys):
    with pytest.raises(SystemExit, match="0"):
        run_cli("--help")
    assert "scout" in capsys.readouterr().out


def test_broken_pipe_exits_with_0_and_no_error_output():
    command = [sys.executable, "-m", "game", "map", "all", "--json", "--seeds", "1-99"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_redirected_output_is_utf_8_regardless_of_code_page():
    command = [sys.executable, "-m", "game", "map", "D:1", "--seed", "-é"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    text = subprocess.run(command, env=env, capture_output=True, check=True).stdout.decode()
    assert "seed '-é'" in text
    assert "─" in text


def test_progress_bar_is_separate_from_output_and_ctrl_c_has_no_traceback():
    scout = [sys.executable, "-m", "game", "scout", "--seeds", "1-999", "--find", "goo", "--jobs=2"]
    with PtyProcess(scout, rows=200) as terminal:
        for text in ("/999", "seed 12"):
            terminal.wait_for_text(text, timeout=60)
        terminal.send_keys("\x03")
        assert terminal.wait_for_exit() == 130
        assert (
            "Traceback" not in terminal.get_screen_text()
            and terminal.get_screen_text().count("/999") <= 1
        )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other data folders")
def test_save_directory_precedence_is_option_then_environment_then_default(tmp_path):
    """Uses the same file layout as the installed wheel."""
    shutil.copytree(ASSETS_DIRECTORY.parent / "game", tmp_path / "game")
    shutil.copytree(ASSETS_DIRECTORY, tmp_path / "game" / "assets")
    env = {"XDG_DATA_HOME": str(tmp_path / "data")}
    for name, options, extra_env in [
        ("data/undervault/A", [], {}),
        ("variable/B", [], {"UNDERVAULT_SAVES": "variable"}),
        ("option/C", ["--saves", "option"], {"UNDERVAULT_SAVES": "variable"}),
    ]:
        command = [sys.executable, "-m", "game", "console", "--name", name[-1], *options]
        subprocess.run(command, input=b"keys s", cwd=tmp_path, env=env | extra_env, check=True)
        assert (tmp_path / f"{name}.save").exists()
