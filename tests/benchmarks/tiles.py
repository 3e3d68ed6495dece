"""Measure the bytes and time of a move for each protocol: `python -m tests.benchmarks.tiles`.

Each protocol plays the same moves on new random seeds, on a revealed D:8 with monsters in view. A
time is the CPU time from the key to the encoded output, including the turn and the compositing.
The bytes include every frame of the animations that the move starts.
`--soak` instead reports the memory used over 10,000 moves.
"""

import os
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory
from typing import get_args

from game.backends.terminal.graphics.probe import GraphicsProtocol
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.commands import Goto, RevealFloor, SetLevel, ToggleGod
from game.rules.player_knowledge import get_visible_monsters
from game.storage.session import Session
from game.ui.app import Application
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL
from game.ui.core.frame import Frame
from game.ui.core.input import Key
from game.ui.render import map_renderer
from tests.benchmarks.displays import create_renderer
from tests.benchmarks.keys import choose_next_key

SEED_COUNT, MOVE_COUNT, SOAK_MOVE_COUNT = 10, 150, 10_000
SCREEN_SIZES = ((80, 24), (200, 60))
PROTOCOLS = ("glyphs", *get_args(GraphicsProtocol))


class MovePlayer:
    """Plays one run and renders it with `protocol` at `size`, with cells of 10x20 pixels."""

    def __init__(self, seed, protocol, size, save_path=None):
        self.session = Session.create_unsaved(Game.start_run(seed, "knight"))
        if save_path:
            self.session.save_as(save_path)
        for command in (ToggleGod(), SetLevel(20)):  # fights end quickly
            self.session.execute_action(command)
        self.app, self._size = Application(), size
        self._clock, self._tick_delay = 0.0, None
        map_renderer.monotonic = lambda: self._clock  # animations take no real time
        self.app.start_game(self.session)
        self._capabilities = TEXT_TERMINAL if protocol == "glyphs" else GRAPHICS_TERMINAL
        self._renderer = create_renderer(protocol)

    def render_frame(self):
        display_settings = self.app.display_settings._replace(depth="truecolor")
        self.app.draw(frame := Frame(*self._size, display_settings, self._capabilities))
        self._tick_delay = frame.tick_delay_seconds
        return len(self._renderer.render_frame(frame).encode())

    def finish_animations(self):
        """Render every frame that is requested, then pause; return the byte count."""
        byte_count = 0
        while self._tick_delay is not None:
            self._clock += self._tick_delay + 0.001
            byte_count += self.render_frame()
        self._clock += 1
        return byte_count

    def iter_moves(self, floor_id):
        """Go to `floor_id`; yield `(bytes, seconds, is counted)` for each key.

        Only a step with a monster in view is counted: an attack changes few cells.
        """
        for command in (Goto(floor_id), RevealFloor()):
            self.session.execute_action(command)
        self.render_frame()
        self.finish_animations()
        world, visit_counts = self.session.game.world, Counter()
        while True:
            self.app.handle_event(Key("escape"))
            self.app.on_idle(is_paused=False)
            key = Key(choose_next_key(world, visit_counts))
            position, start = world.get_position(PLAYER_ID), time.process_time()
            self.app.handle_event(key)
            byte_count = self.render_frame()
            seconds = time.process_time() - start
            byte_count += self.finish_animations()
            has_moved = world.get_position(PLAYER_ID) != position
            yield byte_count, seconds, has_moved and bool(get_visible_monsters(world))


def measure_moves(seed, protocol, size):
    """Return `(bytes, seconds)` for each counted move."""
    with TemporaryDirectory() as directory:
        player = MovePlayer(seed, protocol, size, Path(directory) / "tiles.save")
        moves = [move[:2] for move in islice(player.iter_moves("D:8"), MOVE_COUNT) if move[2]]
        player.app.close()
    return moves


def print_move_table(seeds):
    print("| Screen | Protocol | Median kB | Mean kB | 95th percentile kB | Median ms | x glyphs |")
    print("|---|---|---|---|---|---|---|")
    for size in SCREEN_SIZES:
        moves = {protocol: [] for protocol in PROTOCOLS}
        for seed in seeds:  # protocols alternate, so that load affects them alike
            for protocol in PROTOCOLS:
                moves[protocol] += measure_moves(seed, protocol, size)
        glyph_seconds = median(seconds for _, seconds in moves["glyphs"])
        for protocol in PROTOCOLS:
            kilobytes = [byte_count / 1000 for byte_count, _ in moves[protocol]]
            seconds = median(seconds for _, seconds in moves[protocol])
            print(
                f"| {size[0]}x{size[1]} | {protocol} | {median(kilobytes):.1f} "
                f"| {mean(kilobytes):.1f} | {quantiles(kilobytes, n=20)[-1]:.1f} "
                f"| {seconds * 1000:.2f} | {seconds / glyph_seconds:.1f} |"
            )
    print(f"\n{len(moves['glyphs'])} moves in each row")


def print_memory_usage(seed, protocol):
    """Print the resident size after every 1,000 moves (Linux only), changing floor every 250."""
    player, megabytes = MovePlayer(seed, protocol, SCREEN_SIZES[-1]), []
    for stage in range(SOAK_MOVE_COUNT // 250):
        list(islice(player.iter_moves(f"D:{(3, 8, 13, 18)[stage % 4]}"), 250))
        if stage % 4 == 3:
            page_count = int(Path("/proc/self/statm").read_text().split()[1])
            megabytes.append(round(page_count * os.sysconf("SC_PAGE_SIZE") / 1e6))
    print(f"{protocol}, MB after each 1,000 moves:", *megabytes)


def main():
    seeds = [os.urandom(3).hex() for _ in range(SEED_COUNT)]
    print("Seeds", *seeds, end="\n\n")
    if "--soak" in sys.argv:
        print_memory_usage(seeds[0], sys.argv[-1] if sys.argv[-1] in PROTOCOLS else "sixel")
    else:
        print_move_table(seeds)


if __name__ == "__main__":
    main()
