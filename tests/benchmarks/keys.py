"""Profile one move by stage: `python -m tests.benchmarks.keys`.

Each stage is timed with consecutive key presses, and with a pause before each key as in interactive
play.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from unittest.mock import patch

from game.backends.terminal.ansi_renderer import AnsiRenderer
from game.core.geometry import add_points
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.commands import ToggleGod
from game.rules import fov
from game.rules.player_knowledge import get_safe_mask
from game.storage.save_file import SaveFile
from game.storage.session import Session
from game.ui.app import Application
from game.ui.core.frame import Frame
from game.ui.core.input import Key
from game.ui.render.map_renderer import MapRenderer
from tests.benchmarks.move_timing import DIRECTION_BY_KEY
from tests.support.pty_driver import PtyProcess

SEED = os.urandom(3).hex()
PAUSE_SECONDS = 0.04  # the delay between keys in the pty benchmark
STAGES = {
    "the field of view": (fov, "_set_view"),
    "the rest of the turn": (Game, "step"),
    "the commit (SQLite)": (SaveFile, "append_entry"),
    "the key, its messages and alarms": (Application, "handle_event"),
    "drawing the map (numpy)": (MapRenderer, "draw"),
    "drawing the text": (Application, "draw"),
    "finding and encoding the changes": (AnsiRenderer, "render_frame"),
}
ECHO_PROGRAM = """import os, tty
tty.setraw(0)
os.write(1, b"ready")
while True: os.write(1, os.read(0, 1))"""


class Profiler:
    """Records the exclusive time of each stage, excluding nested stages."""

    def __init__(self):
        self.seconds_by_stage = Counter()

    def wrap_function(self, name, function):
        def call_timed(*arguments, **options):
            start, inner = time.perf_counter(), self.seconds_by_stage.total()
            result = function(*arguments, **options)
            self.seconds_by_stage[name] += (
                time.perf_counter() - start - (self.seconds_by_stage.total() - inner)
            )
            return result

        return call_timed


def choose_next_key(world, visit_counts):
    """Return the key that moves towards an adjacent monster, or else to the least visited safe
    cell.
    """
    safe_mask, player_position = get_safe_mask(world.floor), world.get_position(PLAYER_ID)
    destinations = {
        key: add_points(player_position, step)
        for key, step in DIRECTION_BY_KEY.items()
        if safe_mask[add_points(player_position, step)]
    }
    if not destinations:  # surrounded by gas or fire
        return "s"
    key = min(
        destinations,
        key=lambda candidate_key: (
            destinations[candidate_key] not in world.creature_by_position,
            visit_counts[destinations[candidate_key]],
        ),
    )
    visit_counts[destinations[key]] += 1
    return key


def measure_moves(profiler, directory, pause_seconds):
    session, app = Session.create_unsaved(Game.start_run(SEED, "knight"), directory), Application()
    session.save_as(directory / f"{pause_seconds}.save")
    session.execute_action(ToggleGod())
    app.start_game(session)
    painter, display_settings, visit_counts = (
        AnsiRenderer("256", False),
        app.display_settings._replace(depth="256"),
        Counter(),
    )
    for _ in range(400):
        app.handle_event(Key("escape"))
        app.on_idle(is_paused=False)
        key = choose_next_key(session.game.world, visit_counts)
        time.sleep(pause_seconds)
        profiler.seconds_by_stage.clear()
        app.handle_event(Key(key))
        app.draw(frame := Frame(80, 24, display_settings))
        painter.render_frame(frame)
        yield profiler.seconds_by_stage.copy()
    app.close()


def measure_echo_latency(pause_seconds):
    with PtyProcess([sys.executable, "-c", ECHO_PROGRAM]) as terminal:
        terminal.wait_for_text("ready")
        return median(
            terminal.measure_key_response("x", quiet_seconds=pause_seconds / 2).seconds
            for _ in range(200)
        )


def main():
    profiler = Profiler()
    for name, (owner, attribute) in STAGES.items():
        patch.object(
            owner, attribute, profiler.wrap_function(name, getattr(owner, attribute))
        ).start()
    with tempfile.TemporaryDirectory() as directory:
        runs = [
            list(measure_moves(profiler, Path(directory), pause_seconds))
            for pause_seconds in (0, PAUSE_SECONDS)
        ]
    rows = {name: [median(move[name] for move in run) for run in runs] for name in STAGES}
    rows["all of these"] = [median(move.total() for move in run) for run in runs]
    rows["a program that only echoes, through a pty"] = [
        measure_echo_latency(0),
        measure_echo_latency(PAUSE_SECONDS),
    ]
    print(f"Seed {SEED}\n\n| Medians (ms) | Back to back | After a pause |\n|---|---|---|")
    for name, (consecutive_seconds, paused_seconds) in rows.items():
        print(f"| {name} | {consecutive_seconds * 1000:.2f} | {paused_seconds * 1000:.2f} |")


if __name__ == "__main__":
    main()
