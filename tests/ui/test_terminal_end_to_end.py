"""End-to-end tests that run the program in a pseudo-terminal."""

import sys
from pathlib import Path

import pytest

from tests.support.pty_driver import PtyProcess

# The key that opens each screen, and text unique to that screen.
TITLE_SCREEN_TEXT_BY_KEY = {
    "n": "Choose a role",
    "e": "any text",
    "s": "No run has",
    "=": "Animations",
}
GAME_SCREEN_TEXT_BY_KEY = {
    "i": "Inventory:",
    "e": "Eat what?",
    "?": "Getting about",
    "x": "Enter details",
    "_": "Enter go",
    "A": "Strike where?",
    "D": "Worst case",
    "@": "Strength",
    "T": "Talents",
    "\\": "Discoveries",
    ":": "Journal",
    "\x10": "Messages",
    "\x06": "Travel to what?",
    "\x18": "─ In view",
    "`": "Console",
}


def launch_game(save_directory, *options):
    command = [sys.executable, "-m", "game", "play", *options, "--saves", save_directory]
    return PtyProcess(command, cwd=Path(__file__).parents[2])


@pytest.mark.parametrize(
    ("options", "home", "screens"),
    [
        ((), "New game", TITLE_SCREEN_TEXT_BY_KEY),
        (("--debug", "--seed", "1"), "T:0", GAME_SCREEN_TEXT_BY_KEY),
    ],
)
def test_each_screen_redraws_on_resize_and_closes_on_escape(tmp_path, options, home, screens):
    with launch_game(tmp_path, *options) as terminal:
        terminal.wait_for_text(home)
        for key, expected_text in screens.items():
            terminal.send_keys(key)
            terminal.wait_for_text(expected_text)
            # Alternate with a too-small size, so that stale output cannot satisfy the wait.
            for size in [(300, 100), (80, 24)]:
                terminal.resize_window(20, 5)
                terminal.wait_for_text("Too small")
                terminal.resize_window(*size)
                terminal.wait_for_text(expected_text)
            terminal.send_keys("\x1b")
            terminal.wait_for_text(expected_text, is_absent=True)
            terminal.wait_for_text(home)


def test_paste_is_ignored_and_save_key_exits(tmp_path):
    with launch_game(tmp_path, "--debug", "--seed", "1") as terminal:
        terminal.wait_for_text("T:0")
        terminal.send_keys("\x1b[200~....\x1b[201~.@")
        terminal.wait_for_text("Strength")
        terminal.send_keys("\r")
        terminal.wait_for_text("Strength", is_absent=True)
        assert terminal.get_screen_text().endswith("T:1")
        terminal.send_keys("S")
        assert terminal.wait_for_exit() == 0
