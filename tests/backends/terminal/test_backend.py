import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.backends.terminal.test_input_parser import ENCODINGS
from tests.support.pty_driver import PtyProcess

ROOT = Path(__file__).parents[3]
ECHO_COMMAND = [sys.executable, "-m", "tests.support.echo_app"]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def terminal(log):
    with PtyProcess([*ECHO_COMMAND, str(log)], cwd=ROOT) as terminal:
        terminal.wait_for_text("ready")
        yield terminal


def test_every_encoding_arrives_through_a_pty(terminal, log):
    terminal.send_keys("".join(sent for sent, _ in ENCODINGS.values()).replace("^", "\x1b") + "q")
    assert terminal.wait_for_exit() == 0
    assert log.read_text() == f"closed after {' '.join(n for _, n in ENCODINGS.values())} q\n"


def test_escape_paste_and_mouse(terminal):
    terminal.send_keys("\x1b")
    terminal.wait_for_text("[escape]")
    terminal.send_keys("\x1b[200~qq\x1b[201~\x1b[99~\x1b[<0;3;4Mé")
    terminal.wait_for_text("[escape paste:qq click@2,3 é]")


@pytest.mark.parametrize("size", [(20, 5), (300, 100)])
def test_resizing_redraws(terminal, size):
    terminal.resize_window(*size)
    terminal.wait_for_text("{}x{}".format(*size))
    terminal.wait_for_text("└" + "─" * (size[0] - 2) + "┘")


@pytest.mark.parametrize(
    "exit_trigger", ["q", "\x03", signal.SIGTERM, signal.SIGHUP, signal.SIGINT, "!"]
)
def test_every_exit_path_closes_the_app_once_and_restores_the_terminal(terminal, log, exit_trigger):
    terminal.send_keys(exit_trigger) if isinstance(exit_trigger, str) else terminal.send_signal(
        exit_trigger
    )
    assert terminal.wait_for_exit() == (exit_trigger == "!")
    assert log.read_text().count("closed") == 1
    assert terminal.is_tty_restored()
    assert terminal.has_left_alternate_screen()
    assert not terminal.screen.cursor.hidden
    assert ("a bug" in terminal.get_screen_text()) == (exit_trigger == "!")


def test_a_closed_terminal_closes_the_app(terminal, log):
    terminal.send_keys("o")
    terminal.wait_for_text("busy")
    terminal.close_pty()
    assert terminal.process.wait(10) == 0
    assert log.read_text() == "closed after o\n"


def test_ctrl_z_suspends_and_fg_redraws(log):
    with PtyProcess(["/bin/sh", "-i"], cwd=ROOT, env={"HISTFILE": "", "ENV": ""}) as shell:
        shell.send_keys(f"{' '.join(ECHO_COMMAND)} {log}\r")
        shell.wait_for_text("ready")
        shell.send_keys("a")
        shell.wait_for_text("[a]")
        shell.send_keys("\x1a")
        shell.wait_for_text("Stopped")
        assert shell.has_left_alternate_screen()
        shell.send_keys("fg\r")
        shell.wait_for_text("[a]")
        shell.send_keys("b")
        shell.wait_for_text("[a b]")


def test_missing_terminal_is_reported(log):
    result = subprocess.run(
        [*ECHO_COMMAND, log], cwd=ROOT, capture_output=True, text=True, input=""
    )
    assert "BackendUnavailableError: this needs a terminal" in result.stderr


def test_the_terminal_needs_no_heavy_import():
    code = "import sys, game.backends.terminal.backend; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"numpy", "tcod", "prompt_toolkit", "game.model"} & set(modules)


def test_late_arrow_remainder_and_joined_escape_through_a_pty(terminal):
    terminal.send_keys("\x1b")
    terminal.wait_for_text("[escape]")
    terminal.send_keys("[B\x1bO")
    terminal.wait_for_text("[escape escape O]")
    terminal.send_keys("\x1b_\x03")
    assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize(
    ("environment", "is_ascii"),
    [
        ({"LC_ALL": "C"}, True),
        ({"LANG": "C"}, True),
        ({"LANG": "de_DE.ISO-8859-1", "LC_CTYPE": "de_DE.UTF-8"}, False),
        ({"LC_ALL": "xx_XX.UTF-8"}, False),
        ({"LANG": ""}, False),
    ],
)
def test_locale_selects_ascii_or_utf8(log, environment, is_ascii):
    with PtyProcess([*ECHO_COMMAND, str(log)], cwd=ROOT, env=environment) as terminal:
        terminal.wait_for_text("+-----" if is_ascii else "└─────")
        assert terminal.get_screen_text().isascii() == is_ascii


def test_full_non_blocking_tty_is_not_a_hang_up(log):
    # Every second write fails with EAGAIN, so the test does not depend on the reader's speed.
    code = """
import errno, itertools, os, runpy
os.set_blocking(1, False)
write, failures = os.write, itertools.cycle([False, True])
def write_or_fail(descriptor, data):
    if next(failures):
        raise BlockingIOError(errno.EAGAIN, "tty buffer is full")
    return write(descriptor, data)
os.write = write_or_fail
runpy.run_module("tests.support.echo_app", run_name="__main__")
"""
    with PtyProcess([sys.executable, "-c", code, str(log)], 300, 100, cwd=ROOT) as terminal:
        terminal.wait_for_text("ready")
        terminal.send_keys("aq")
        assert terminal.wait_for_exit() == 0
        assert log.read_text() == "closed after a q\n"
        assert terminal.is_tty_restored()
