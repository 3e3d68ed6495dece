"""Runs the game as a subprocess in a pty."""

import re
import sys

from tests.support.pty_driver import PtyProcess


def launch_game(directory, *options):
    return PtyProcess([sys.executable, "-m", "game", "--saves", str(directory.path), *options])


def read_status_row(terminal):
    """Return the floor id and turn on the status row."""
    floor_id, turn = re.findall(r"(\w+:\d+) T:(\d+)", terminal.get_screen_text())[-1]
    return floor_id, int(turn)


def take_turn(terminal, key):
    turn = read_status_row(terminal)[1]
    terminal.send_keys(key)
    terminal.wait_for_text(f"T:{turn + 1}")


def use_console(terminal, *lines, until):
    """Run `lines` in the console of an unscored run, and wait for the text `until`."""
    terminal.send_keys("`")
    terminal.wait_for_text("Console")
    terminal.send_keys("".join(f"{line}\r" for line in lines))
    terminal.wait_for_text(until)
    terminal.send_keys("`")
    terminal.wait_for_text("Console", is_absent=True)
