"""Run the game in a real xterm on a private Xvfb server, and read the screen's pixels."""

import contextlib
import os
import struct
import subprocess
import sys

import numpy as np


@contextlib.contextmanager
def _run_process(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def run_game_in_xterm(saves_path, save_name, size, xterm_options):
    """Resume `save_name` at `size` (columns, rows); yield a function that returns [y, x, RGB].

    The window has no border and is at the top-left corner of the screen.
    """
    server_command = ["Xvfb", "-displayfd", "1", "-screen", "0", "2000x1000x24", "-nocursor"]
    command = ["xterm", "-ti", "vt340", "-b", "0", "-bw", "0", *xterm_options]
    command += ["-geometry", "{}x{}+0+0".format(*size), "-e", sys.executable, "-m", "game"]
    command += ["play", "--name", save_name, "--saves", saves_path]
    with _run_process([*server_command, "-fbdir", saves_path], stdout=subprocess.PIPE) as server:
        display = f":{int(server.stdout.readline())}"
        environment = {"DISPLAY": display, "LANG": "C.UTF-8", "PATH": os.environ["PATH"]}
        with _run_process(command, env=environment):
            yield lambda: _decode_xwd((saves_path / "Xvfb_screen0").read_bytes())


def _decode_xwd(data):
    header = struct.unpack(">25I", data[:100])
    header_size, height, bytes_per_line, colour_count = (header[i] for i in (0, 5, 12, 19))
    bgra = np.frombuffer(data, np.uint8, height * bytes_per_line, header_size + 12 * colour_count)
    return bgra.reshape(height, -1, 4)[..., 2::-1]
