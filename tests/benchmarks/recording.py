"""Measure the recordings of bot runs: `python -m tests.benchmarks.recording [SEED...]`.

Times are processor time.
"""

import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory

from game.bot.bot import Bot
from game.bot.strategies import STRATEGIES
from game.storage.recorder import record_frame
from game.storage.save_directory import SaveDirectory
from game.ui.core.frame import Frame
from game.ui.render.map_renderer import MapRenderer
from game.ui.screens.replay import draw_playback

FLOOR_COUNT, MAX_BOT_TURNS, SEEK_COUNT = 10, 20_000, 50


def measure_milliseconds(action, *arguments):
    start_time = time.process_time()
    action(*arguments)
    return (time.process_time() - start_time) * 1000


def play_floors(session):
    """Let the bot play `FLOOR_COUNT` floors; return the capture and encoding times."""
    capture_times, encoding_times = [], []

    def execute_command(command):
        result = session.execute_action(command)
        if result.state_changed:
            recording = session._recording
            capture_times.append(measure_milliseconds(record_frame, session._runner, recording))
            encoding_times.append(measure_milliseconds(recording.encode_pending_frames))
        return result

    bot = Bot(session.game.world, execute_command, STRATEGIES["careful"])
    for _ in range(MAX_BOT_TURNS):
        if len(session.game.stored_floors) >= FLOOR_COUNT or bot.world.run.outcome != "playing":
            break
        bot.take_turn()
    return capture_times, encoding_times


def measure_seeks(playback):
    map_renderer = MapRenderer()

    def seek_and_draw(frame_index):
        playback.seek_to(frame_index)
        draw_playback(Frame(80, 24), map_renderer, playback, [])

    frame_indices = Random(0).choices(range(playback.last_index), k=SEEK_COUNT)
    return [measure_milliseconds(seek_and_draw, frame_index) for frame_index in frame_indices]


def main(seeds):
    for seed in seeds:
        with TemporaryDirectory() as temporary_directory:
            directory = SaveDirectory(Path(temporary_directory))
            with closing(directory.create_session("Bot", "valkyrie", seed)) as session:
                capture_times, encoding_times = play_floors(session)
            seek_times = measure_seeks(directory.open_playback("Bot"))
            print(
                f"seed {seed}: {len(session.game.stored_floors) + 1} floors, "
                f"{len(capture_times)} commands, "
                f"{directory.find_save('Bot').stat().st_size / 1000:.0f} kB; "
                f"capture {mean(capture_times):.3f} ms, encoding {mean(encoding_times):.3f} ms; "
                f"seek {median(seek_times):.1f} ms, at most {max(seek_times):.1f} ms"
            )


if __name__ == "__main__":
    main(sys.argv[1:] or ["1", "2", "3"])
