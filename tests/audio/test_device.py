"""Runs the program with SDL's disk audio driver, and reads what it played."""

import os
import subprocess
import sys

import numpy as np
import pytest

from game.audio.device import STREAM_COUNT
from game.audio.synthesizer import get_samples

# Starts `undervault play` with the backend's loop replaced by one search command.
SCRIPT = """
import sys, time
from game.backends.core.main_loop import MainLoop
from game.cli.main import main
from game.ui.core.input import Key

def search_and_wait(loop):
    loop._app.handle_event(Key("s"))
    loop._app.on_idle(False)
    device = loop._app.sound_player._device
    while device and any(stream.queued_samples for stream in device._streams):
        time.sleep(0.01)

MainLoop.run = search_and_wait
sys.exit(main(sys.argv[1:]))
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def play_search(directory, *options, settings="", audio_driver="disk"):
    """Return the stereo samples that were played, or None if no device was opened."""
    output_path = directory / "audio.raw"
    (directory / "settings.toml").write_text(settings)
    environment = os.environ | {
        "SDL_VIDEO_DRIVER": "dummy",
        "SDL_AUDIO_DRIVER": audio_driver,
        "SDL_AUDIO_DISK_OUTPUT_FILE": str(output_path),
        "TERM": "xterm",
    }
    arguments = ["play", "--debug", "--seed", "1", "--saves", str(directory), *options]
    descriptors = os.openpty()
    try:
        process = subprocess.run(
            [sys.executable, "-c", SCRIPT, *arguments],
            env=environment,
            stdin=descriptors[1],
            stdout=descriptors[1],
            stderr=subprocess.PIPE,
            timeout=60,
        )
    finally:
        for descriptor in descriptors:
            os.close(descriptor)
    assert (process.returncode, process.stderr) == (0, b"")
    return np.fromfile(output_path, np.float32).reshape(-1, 2) if output_path.exists() else None


def test_the_window_plays_the_synthesised_samples_by_default(tmp_path):
    samples = play_search(tmp_path, "--window", settings="volume = 50")
    expected = np.trim_zeros(get_samples("search")) * 0.5**2 / STREAM_COUNT
    for channel in samples.T:
        np.testing.assert_allclose(np.trim_zeros(channel), expected, atol=1e-6)


def test_a_terminal_opens_no_device_by_default(tmp_path):
    assert play_search(tmp_path) is None


def test_a_terminal_plays_if_sound_is_on(tmp_path):
    assert play_search(tmp_path, settings="sound = true").any()


def test_without_a_device_the_game_runs_and_prints_nothing(tmp_path):
    assert play_search(tmp_path, settings="sound = true", audio_driver="absent") is None
