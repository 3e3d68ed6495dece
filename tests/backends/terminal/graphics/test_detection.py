import os
import select
import signal
import subprocess
import sys
import termios

import pytest

from game.backends.terminal.graphics.probe import GraphicsMode, GraphicsProbe
from game.ui.core.colours import DisplaySettings
from tests.support.echo_app import EchoApp
from tests.support.graphics_terminal import PROFILES, GraphicsTerminal, TerminalProfile
from tests.support.terminal_harness import TerminalHarness

SILENT_PROFILE = TerminalProfile(attributes="")


def detect_mode(profile, tile_mode="auto", tty_cell_size=(0, 0), environment=None):
    terminal, probe = GraphicsTerminal(profile, cell_size=(9, 18)), GraphicsProbe(environment or {})
    queries = probe.start_detection()
    while queries:
        replies = terminal.feed_output(queries).replace("\x1b\\", "\x1b\\\n")
        for final_byte in "ctS":
            replies = replies.replace(f"{final_byte}\x1b", f"{final_byte}\n\x1b")
        queries = "".join(map(probe.handle_reply, replies.splitlines()))
    return probe.choose_mode(tile_mode, tty_cell_size)


@pytest.mark.parametrize(
    ("profile", "expected_protocol"),
    [
        (TerminalProfile("kitty(0.28.0)", has_kitty_graphics=True), "placeholders"),
        (TerminalProfile("kitty(1.0.0)", has_kitty_graphics=True), "placeholders"),
        (TerminalProfile("ghostty 1.1.3", has_kitty_graphics=True), "placeholders"),
        (TerminalProfile("kitty(0.27.1)", has_kitty_graphics=True), "placements"),
        (TerminalProfile("Konsole 23.08.1", "62;1;4", has_kitty_graphics=True), "placements"),
        (TerminalProfile("WezTerm 20240203", "65;4;6", has_kitty_graphics=True), "sixel"),
        (TerminalProfile("", "61;4;6"), "sixel"),
        (TerminalProfile("XTerm(379)", "63;4", reports_cell_size=False), None),
        (TerminalProfile("XTerm(379)", "64;1;2;6;42"), None),
        (TerminalProfile("", "4;6"), None),  # the first attribute is the model
        (PROFILES["tmux"], "placeholders"),
        (PROFILES["placements"]._replace(is_in_tmux=True), None),
        (PROFILES["sixel"]._replace(is_in_tmux=True), None),
        (SILENT_PROFILE, None),
    ],
)
def test_protocol_is_chosen_from_replies(profile, expected_protocol):
    mode = detect_mode(profile)
    assert (mode and mode.protocol) == expected_protocol


def test_cell_size_comes_from_the_reply_or_else_the_tty():
    profile = PROFILES["sixel"]._replace(colour_count=16)
    assert detect_mode(profile, tty_cell_size=(6, 13)) == GraphicsMode("sixel", (9, 18), False, 16)
    profile = profile._replace(reports_cell_size=False)
    assert detect_mode(profile, tty_cell_size=(6, 13)).cell_size == (6, 13)
    assert detect_mode(profile, tty_cell_size=(6, 60_000)) is None


def test_tile_mode_overrides_detection():
    assert detect_mode(SILENT_PROFILE, "sixel") == GraphicsMode("sixel", (10, 20))
    assert detect_mode(SILENT_PROFILE, "kitty").protocol == "placements"
    assert detect_mode(PROFILES["placeholders"], "kitty").protocol == "placeholders"
    assert detect_mode(PROFILES["placeholders"], "off") is None


@pytest.mark.parametrize(
    ("settings", "environment"),
    [
        ({"tiles": "off"}, {}),
        ({"tiles": "sixel", "ascii": True}, {}),
        ({"tiles": "sixel", "narrate": True}, {}),
        ({"tiles": "sixel"}, {"NO_COLOR": "1"}),
        ({}, {"LC_ALL": "C"}),
    ],
)
def test_glyph_settings_send_no_query(monkeypatch, settings, environment):
    app = EchoApp(display_settings=DisplaySettings(**settings))
    harness = TerminalHarness(monkeypatch, app, PROFILES["sixel"], 30, 5, **environment)
    assert not harness.tty.input_chunks
    assert not harness.frame.capabilities.sprites


def test_silent_terminal_gets_glyphs_without_waiting(monkeypatch):
    harness = TerminalHarness(monkeypatch, EchoApp(), SILENT_PROFILE, 40, 5)
    assert harness.tty.time == 100
    harness.assert_screen_matches()
    harness.process_input("j", "\x1b", seconds=1.1)
    harness.process_input("\x1b", seconds=0.03)
    assert harness.app.received_events == ["j", "escape", "escape"]


def test_escape_typed_during_detection_is_not_merged_with_the_next_key(monkeypatch):
    harness = TerminalHarness(monkeypatch, EchoApp(), SILENT_PROFILE, 40, 5)
    harness.process_input("\x1b", seconds=0.1)
    harness.process_input("j")
    assert harness.app.received_events == ["escape", "j"]


@pytest.mark.parametrize("delay_seconds", [0, 60])
@pytest.mark.parametrize("profile_name", PROFILES)
def test_late_replies_split_at_every_byte_become_no_key(monkeypatch, profile_name, delay_seconds):
    harness = TerminalHarness(monkeypatch, EchoApp(), PROFILES[profile_name], 30, 5)
    tty, backend, events = harness.tty, harness.backend, []
    while replies := "".join(tty.input_chunks):
        tty.input_chunks.clear()
        events += backend.read_events(delay_seconds)
        for character in replies:
            next_replies = [*tty.input_chunks]
            tty.input_chunks.clear()
            events += backend.read_events(0.35)
            tty.input_chunks += [character, *next_replies]
            events += backend.read_events(0)
    assert {type(event).__name__ for event in events} == {"Resize"}
    harness.render_frame()
    assert harness.frame.capabilities.sprites


def test_exit_consumes_the_replies_to_open_queries(monkeypatch):
    harness = TerminalHarness(monkeypatch, EchoApp(), PROFILES["sixel"], 30, 5)
    assert harness.tty.input_chunks
    harness.backend.leave_full_screen()
    assert harness.tty.unread_input_at_exit == ""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_keys_are_handled_while_the_pty_is_full_and_sigterm_frees_images(tmp_path):
    master, slave = os.openpty()
    termios.tcsetwinsize(master, (40, 120))
    command = [sys.executable, "-m", "game", "play", "--role", "knight", "--tiles", "kitty"]
    environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
    with subprocess.Popen(
        [*command, "--seed", "1", "--saves", tmp_path], stdin=slave, stdout=slave, env=environment
    ) as process:
        try:
            assert select.select([master], [], [], 30)[0]
            os.write(master, b"X " * 30 + b"=a")  # far more output than a pty holds
            for _ in range(3000):
                if (tmp_path / "settings.toml").exists():
                    break
                select.select([], [], [], 0.01)
            assert (tmp_path / "settings.toml").exists()
            process.send_signal(signal.SIGTERM)
            output = b""
            while b"\x1b[?1049l" not in output and select.select([master], [], [], 30)[0]:
                output += os.read(master, 1 << 16)
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(master)
            os.close(slave)
    terminal = GraphicsTerminal(PROFILES["placements"], 120, 40)
    terminal.feed_output(output.decode())
    assert b"\x1b_Ga=p" in output
    assert not terminal.images and not terminal.placements
