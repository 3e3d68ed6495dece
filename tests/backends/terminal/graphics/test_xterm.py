"""Run the game in a real xterm under Xvfb, and compare its framebuffer with the compositor."""

import shutil
import time

import numpy as np
import pytest

from game.backends.raster.compositor import Compositor
from game.storage.save_directory import SaveDirectory
from game.ui.core.capabilities import GRAPHICS_TERMINAL
from game.ui.core.colours import TRANSPARENT
from game.ui.core.frame import Frame
from tests.support.graphics_terminal import scale_cells
from tests.support.ui_driver import UiDriver
from tests.support.xterm import run_game_in_xterm

pytestmark = pytest.mark.skipif(
    not (shutil.which("xterm") and shutil.which("Xvfb")), reason="needs xterm and Xvfb"
)
COLUMNS, ROWS = 80, 24
CELL_SIZE = (6, 13)  # of the font "fixed", which is built into the X server
MAX_CHANNEL_ERROR = 2  # sixel colours are percentages, which xterm converts by truncating
TIMEOUT_SECONDS = 60


def test_xterm_shows_the_compositors_tiles(tmp_path):
    directory = SaveDirectory(tmp_path)
    driver = UiDriver(session=directory.create_session("Ann", "knight", "xterm", True))
    driver.send_keys("ooooS")
    driver = UiDriver(session=directory.open_session("Ann"))
    driver.app.draw(frame := Frame(COLUMNS, ROWS, capabilities=GRAPHICS_TERMINAL))
    driver.app.close()
    (tmp_path / "settings.toml").write_text("hints = false\n")
    is_map = np.reshape(frame.cell_styles, (ROWS, COLUMNS)) & TRANSPARENT > 0
    compositor = Compositor(COLUMNS, ROWS)
    compositor.draw(frame)
    expected_cells = scale_cells(compositor.to_rgb(), CELL_SIZE)[is_map].astype(np.int16)
    assert len(np.unique(expected_cells.reshape(-1, 3), axis=0)) > 50

    (width, height), max_error = CELL_SIZE, 255
    with run_game_in_xterm(tmp_path, "Ann", (COLUMNS, ROWS), ["-fn", "fixed"]) as read_screen:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while max_error > MAX_CHANNEL_ERROR and time.monotonic() < deadline:
            time.sleep(0.1)
            rgb = read_screen()[: ROWS * height, : COLUMNS * width]
            cells = rgb.reshape(ROWS, height, COLUMNS, width, 3).swapaxes(1, 2)
            max_error = np.abs(cells[is_map] - expected_cells).max()
    assert max_error <= MAX_CHANNEL_ERROR
