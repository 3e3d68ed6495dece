"""Console scripts: replies, saves and determinism."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from game.actions.dispatch import COMMAND_HANDLERS
from game.model import commands

FIRST_SCRIPT = (
    "god\nkeys oo\ngoto D:4\nspawn room bee_hive\nspawn monster orc 5\nkeys <tab><tab>s..o\n"
)
SECOND_SCRIPT = "give potion_of_liquid_flame\nkeys hjkl.....ooo\ngoto D:1\nkeys ....\nstate\n"


def test_each_command_has_one_reply_and_a_failure_does_not_stop_the_script(run_script, directory):
    text = "# a comment\n\nkeys ..\nfly\nscreen\nkeys i\nscreen\n"
    result = run_script(text, "--json")
    assert [reply["ok"] for reply in result.json_objects] == [True, False, True, True, True]
    map_lines, inventory_lines = result.json_objects[2]["lines"], result.json_objects[4]["lines"]
    assert (len(map_lines), map_lines[-1].split()[-1]) == (24, "T:2")
    assert inventory_lines != map_lines
    status, out, err = run_script(text)
    assert (status, err.count("\n")) == (2, 1)
    assert "line 4: unknown command 'fly'" in err
    assert "T:2" in out
    assert not directory.path.exists()


def test_named_run_is_saved_after_the_exit_key(run_script, run_cli):
    last = run_script("keys ..S\nkeys .\nstate", "--name", "Ada", "--json").json_objects[-1]
    resumed = run_script("state", "--name", "ada", "--role", "monk", "--json")
    assert resumed.json_objects == [last]
    assert (last["turn"], "saved archeologist" in resumed.stderr) == (3, True)
    verified = run_cli("replay", "Ada", "--verify", "--json")
    assert (verified.status, verified.json_objects[0]["hash"]) == (0, last["hash"])


def test_script_output_reports_when_a_run_becomes_unscored(run_script, directory):
    directory.create_session("Ada", "monk", "1", True).close()
    assert "unscored" not in run_script("keys .\nstate\ngive x", "--name", "Ada").stdout
    assert "now unscored" in run_script("heal", "--name", "Ada", "--unscore").stdout


@pytest.mark.parametrize("line", ["reveal", "god", "reload", "give ration"])
def test_a_script_cannot_unscore_a_run_without_the_option(run_script, directory, line):
    directory.create_session("Ada", "monk", "1", True).close()
    refusal, state = run_script(f"{line}\nstate", "--name", "Ada", "--json").json_objects
    assert (refusal["ok"], state["scored"]) == (False, True)
    assert "--unscore" in refusal["error"]


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("Ann", "Ann.save"),
        ("Ann", "ann.SAVE"),
        ("Ann", "{directory}/Ann.save"),
        ("Ann  Lee", "Ann  Lee"),
        ("Ann  Lee", "Ann Lee"),
        ("Ann  Lee", "Ann  Lee.save"),
    ],
)
def test_a_file_name_resumes_its_run(run_script, directory, stem, name):
    run_script("keys ...", "--name", "Ada")
    directory.find_save("Ada").rename(directory.path / f"{stem}.save")
    result = run_script("state", "--name", name.format(directory=directory.path), "--json")
    assert (result.json_objects[0]["turn"], len(directory.list_summaries())) == (3, 1)


def test_a_script_is_told_of_an_unwritable_morgue_directory(run_script, directory):
    directory.path.mkdir()
    (directory.path / "morgue").touch()
    result = run_script("spawn monster ogre 8\n" + "keys .\n" * 30, "--name", "Ada")
    assert "Cannot write the morgue file" in result.stderr


def test_keys_command_reports_an_internal_exception(run_script, monkeypatch):
    monkeypatch.setitem(COMMAND_HANDLERS, commands.Search, lambda world, command: 1 // 0)
    failed, after = run_script("keys s\nkeys .", "--json").json_objects
    assert (failed["ok"], after) == (False, {"ok": True, "turn": 1})
    assert "ZeroDivisionError" in failed["error"]


def test_keys_can_use_the_console_of_the_game(run_script):
    replies = run_script("keys `level 5<enter><esc>\nstate", "--json").json_objects
    assert replies[1]["hero"]["level"] == 5


def test_screen_saves_a_png(run_script, tmp_path):
    assert run_script(f"screen {tmp_path}/a view.png").status == 0
    assert (tmp_path / "a view.png").read_bytes().startswith(b"\x89PNG")


def test_script_with_bom_and_crlf_gives_the_same_replies(run_script):
    text = "keys ..\n# déjà vu\ngive ration 2\nstate\n"
    windows = text.replace("\n", "\r\n").encode("utf-8-sig")
    assert run_script(windows, "--json") == run_script(text, "--json")


@pytest.mark.parametrize(
    ("data", "cause"),
    [("state".encode("utf-16"), "UTF-8"), (b"keys \xe9", "UTF-8"), (b"." * 2**20, "limit")],
    ids=["utf-16", "latin-1", "endless"],
)
def test_unreadable_script_reports_the_cause(run_script, data, cause):
    status, out, err = run_script(data)
    assert (status, out, cause in err) == (2, "", True)


def test_the_hash_is_the_same_in_any_process_and_across_a_resume(run_script, directory):
    def run_in_subprocess(text, hash_seed):
        command = [sys.executable, "-m", "game", "console", "--json", "--seed=1", "--name=Ada"]
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        process = subprocess.run(command, input=text.encode(), env=env, capture_output=True)
        return [json.loads(line) for line in process.stdout.splitlines()]

    in_process_replies = run_script(
        FIRST_SCRIPT + "keys S\n" + SECOND_SCRIPT, "--json"
    ).json_objects
    subprocess_replies = run_in_subprocess(FIRST_SCRIPT, "1") + run_in_subprocess(
        SECOND_SCRIPT, "2"
    )
    assert all(reply["ok"] for reply in in_process_replies)
    assert in_process_replies[-1] == subprocess_replies[-1]
    assert in_process_replies[-1]["turn"] > 5
    assert directory.load_replay("Ada").verify_commands()


def test_pending_messages_do_not_consume_keys(run_script):
    goto_commands = "".join(f"goto D:{depth}\n" for depth in (*range(2, 20), 1))
    assert run_script(goto_commands + "keys ...", "--json").json_objects[-1] == {
        "ok": True,
        "turn": 3,
    }


def test_console_documentation_example_matches_the_output(run_script):
    page = (Path(__file__).parents[2] / "docs" / "console.md").read_text(encoding="utf-8")
    ((script_text, expected_output),) = re.findall(
        r"\$ printf '(.*?)'.*?--json\n(.*?)```", page, re.DOTALL
    )
    assert (
        run_script(script_text.replace("\\n", "\n"), "--seed", "7", "--json").stdout
        == expected_output
    )
