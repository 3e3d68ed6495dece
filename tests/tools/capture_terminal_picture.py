"""Regenerate docs/pictures/terminal-tiles.png, a screenshot of a real xterm under Xvfb.

Run `python -m tests.tools.capture_terminal_picture`. It needs the font DejaVu Sans Mono.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from game.art.png import write_png
from game.storage.save_directory import SaveDirectory
from tests.support.xterm import run_game_in_xterm
from tests.tools.render_screenshots import OUTPUT_DIRECTORY, find_best_scenario, play_scenario

SCREEN_SIZE = (105, 26)
FONT_OPTIONS = ["-fa", "DejaVu Sans Mono:pixelsize=26"]
SEEDS = [str(seed) for seed in range(1, 13)]
DRAWING_SECONDS = 8


def main():
    with TemporaryDirectory() as temporary_directory:
        directory = SaveDirectory(Path(temporary_directory))
        seed, *scenario = find_best_scenario(directory, SEEDS)
        session = directory.create_session("Sigrun", "valkyrie", seed, scored=False)
        play_scenario(session, *scenario)
        session.close()
        (directory.path / "settings.toml").write_text("hints = false\n")
        with run_game_in_xterm(directory.path, "Sigrun", SCREEN_SIZE, FONT_OPTIONS) as read_screen:
            time.sleep(DRAWING_SECONDS)
            rgb = read_screen()
    ys, xs = rgb.any(axis=-1).nonzero()  # the rest of the screen is pure black
    window_rgb = np.ascontiguousarray(rgb[: ys.max() + 1, : xs.max() + 1])
    write_png(OUTPUT_DIRECTORY / "terminal-tiles.png", window_rgb)


if __name__ == "__main__":
    main()
