"""End-to-end tests in a pty: playing, exiting and resuming."""

import re
import resource
import signal
import sys

import pytest

from game.cli.common.session_options import create_console
from game.core.geometry import ORTHOGONALS, add_points
from game.core.masks import mask_to_points
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.terrain import get_terrain_table
from game.ui.app import Application
from tests.support.game_process import launch_game, read_status_row, take_turn, use_console
from tests.support.pty_driver import PtyProcess
from tests.support.random_player import get_session_hash, start_session, wait_turns
from tests.tools.kill_resume_stress import run_kill_cycles


def find_cell_beside_secret_door(seed):
    for floor_id in ("D:2", "D:3", "D:4"):
        floor = generate_floor(create_dungeon_plan(seed), floor_id).floor
        for door in mask_to_points(floor.terrain == get_terrain_table().code_by_id["secret_door"]):
            for position in (add_points(door, step) for step in ORTHOGONALS):
                if floor.get_terrain(position).id == "floor" and not floor.no_teleport[position]:
                    return floor_id, position
    raise AssertionError("every run has hidden rooms in the Sewers")


def get_rows_below_messages(game):
    return game.get_screen_text().splitlines()[2:]


def test_a_new_game_a_secret_door_a_spawned_room_and_the_same_screen_on_resuming(directory):
    floor_id, (x, y) = find_cell_beside_secret_door("7")
    options = "play", "--name", "Zoë", "--role", "archeologist", "--seed", "7"
    with launch_game(directory, *options) as game:
        game.wait_for_text("D:1 T:0")
        game.send_keys("hljk")
        game.measure_key_response("\x0c", quiet_seconds=0.1)
        assert read_status_row(game)[1] >= 2
        game.send_keys("`")
        game.wait_for_text("unscored")
        game.measure_key_response("y")
        game.measure_key_response("`")
        use_console(game, f"goto {floor_id}", "kill all", f"teleport {x} {y}", until=f"At {x} {y}.")
        take_turn(game, "s")
        assert "You find a secret door" in game.get_screen_text()
        use_console(game, "spawn room kobold_den", until="You stand outside kobold_den.")
        take_turn(game, "s")
        assert "kobolds" in game.get_screen_text()
        before = get_rows_below_messages(game)
        game.send_keys("S")
        assert (game.wait_for_exit(), game.is_tty_restored()) == (0, True)
    with launch_game(directory) as game:
        game.wait_for_text("Continue Zoë")
        game.send_keys("c")
        game.wait_for_text(" T:")
        assert get_rows_below_messages(game) == before


def test_keys_on_a_screen_and_in_a_script_reach_the_same_hash(directory):
    with launch_game(directory, "--name", "Ada", "--role", "monk", "--seed", "1") as game:
        game.wait_for_text("T:0")
        for key in ".s.":
            take_turn(game, key)
        game.send_keys("S")
        assert game.wait_for_exit() == 0
    script = create_console(directory.create_unsaved_session("monk", "1"), Application())
    script.execute_line("keys .s.")
    assert script.execute_line("state").data["hash"] == get_session_hash(
        directory.open_session("Ada")
    )


def test_the_title_screen_loads_none_of_the_game(directory):
    start_session(directory).close()
    look = (
        "import sys; from game.cli import main;"
        "from game.cli.common import session_options;"
        "session_options.run_application = lambda app, window:"
        " __import__('game.backends.terminal.backend') and 0;"
        "main.main([]);"
        "print('loaded:', sorted({'numpy', 'tcod.cffi', 'msgspec', 'sqlite3'} & set(sys.modules)))"
    )
    with PtyProcess([sys.executable, "-c", look]) as game:
        assert game.wait_for_exit() == 0
        assert "loaded: ['sqlite3']" in game.get_screen_text()


@pytest.mark.parametrize("exit_method", ["sigterm", "ctrl-c", "hang-up"])
def test_no_exit_method_loses_a_turn(directory, exit_method):
    with launch_game(directory, "--debug", "--place", "d:3", "--room", "morgue") as game:
        game.wait_for_text("D:3 T:0")
        take_turn(game, ".")
        if exit_method == "hang-up":
            game.close_pty()
            game.process.wait(10)
        else:
            game.send_keys("\x03") if exit_method == "ctrl-c" else game.send_signal(signal.SIGTERM)
            game.wait_for_exit()
            assert (game.is_tty_restored(), game.has_left_alternate_screen()) == (True, True)
    assert [(run.name, run.turn) for run in directory.list_summaries()] == [("Debug", 1)]


def test_kills_lose_no_turn(directory):
    assert run_kill_cycles(directory, "few", 3).total() == 3


def test_a_kill_does_not_undo_a_death(directory):
    session = directory.create_session(
        "Ada", "monk", "1", False, [commands.SpawnEntity("monster", "ogre", 8)]
    )
    session.close()
    with launch_game(directory, "--name", "Ada") as game:
        game.wait_for_text("T:0")
        while "HP 0/" not in game.get_screen_text():
            game.measure_key_response(".", quiet_seconds=0.05)
        game.send_signal(signal.SIGKILL)
    with launch_game(directory, "--name", "Ada", "--role", "monk") as game:
        game.wait_for_text("Killed by an ogre")
    with launch_game(directory) as game:
        game.wait_for_text("New game")
        assert "Continue" not in game.get_screen_text()


def test_a_bad_save_is_named_on_the_title_screen_and_a_good_one_still_loads(directory):
    start_session(directory).close()
    (directory.path / "Notes\x1b[2J.save").write_text("Dear diary, " * 99)
    with launch_game(directory) as game:
        game.wait_for_text("Continue Ada")
        game.send_keys("l")
        game.wait_for_text("Notes\\x1b[2J: not an Undervault save")
        game.send_keys("a")
        game.wait_for_text("D:1 T:0")


def test_a_second_copy_is_refused_and_a_full_disk_can_be_retried(directory):
    with launch_game(directory, "--name", "Ada", "--role", "monk", "--seed", "1") as game:
        game.wait_for_text("T:0")
        with launch_game(directory, "--name", "Ada") as second:
            assert second.wait_for_exit() == 2
            assert "'Ada' is open in another copy" in second.get_screen_text()
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        game.send_keys(".")
        game.wait_for_text("Not saved")
        resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, limits)
        game.send_keys("r")
        game.wait_for_text("T:1")
    assert directory.open_session("Ada").game.world.run.turn == 1


def test_a_replay_can_be_watched_and_stepped(directory):
    session = start_session(directory)
    wait_turns(session, 3)
    session.close()
    with launch_game(directory, "replay", "Ada") as game:
        game.wait_for_text("4/4 paused")
        game.send_keys("h")
        game.wait_for_text("3/4")
        assert re.search(r"T:2\b", game.get_screen_text())
        game.send_keys("q")
        assert game.wait_for_exit() == 0


def test_a_replay_changes_speed(directory):
    session = start_session(directory)
    wait_turns(session, 200)
    session.close()
    with launch_game(directory, "replay", "Ada") as game:
        for keys, speed in (("", " 10/s"), ("--", " 2/s"), ("+", " 5/s")):
            game.send_keys(keys)
            game.wait_for_text(speed)
