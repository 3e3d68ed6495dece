"""Compare Undervault with Crawl through a pty, with saving enabled: `python -m
tests.benchmarks.peers`.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from tests.benchmarks.crawl import CRAWL_EXECUTABLE, measure_crawl, measure_crawl_launch
from tests.benchmarks.move_timing import measure_screen_moves, summarize_moves
from tests.support.pty_driver import PtyProcess

GAME_COMMAND = [sys.executable, "-m", "game"]
IMPORT_LIBRARIES_PROGRAM = """import gc, os
gc.disable()
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from game.core.lazy_package import defer_package_init, skip_numpy_docstrings, skip_tcod_dll_check
defer_package_init("tcod")
skip_tcod_dll_check()
skip_numpy_docstrings()
import esper, msgspec, numpy, tcod.map, tcod.path
print("loaded")"""
TARGET_RATIOS = {
    "key, median (ms)": 0.5,
    "key, 99th percentile (ms)": 1,
    "new floor, by the stairs (ms)": 0.1,
    "new floor, not built ahead (ms)": None,
    "bytes for a move": 0.25,
    "save with ten floors (kB)": 0.5,
    "launch to the title (ms)": None,
    "launch to the map (ms)": 1.2,
    "of which the libraries' imports (ms)": None,
    "peak memory (MB)": 1.2,
}
SCENARIOS = {
    "D:1": [],
    "D:22": ["level 24", "goto D:22"],
    "the Tomb": ["level 14", "goto Arc:2"],
    "a woken barracks": [
        "goto D:12",
        "spawn room orc_barracks",
        "give scroll_of_rage",
        "keys r<enter>",
    ],
}
TERMINALS = {
    "256 colours": {"TERM": "xterm-256color", "COLORTERM": ""},
    "16 colours": {"TERM": "xterm", "COLORTERM": ""},
    "true colour": {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
}
WALKABLE_GLYPHS = "·∙.,\"'+~<>$!?)[(%*-"
ESCAPE = "\x1b"


class GameLauncher:
    """Starts and times game processes, each with a new save in `directory`."""

    def __init__(self, directory, seed):
        self.directory, self.seed, self.run_count = directory, seed, 0

    def create_run_options(self):
        self.run_count += 1
        name = f"run{self.run_count}"
        return [
            "--saves",
            str(self.directory),
            "--name",
            name,
            "--role",
            "knight",
            "--seed",
            self.seed,
        ]

    def start_scenario(self, script, columns=80, rows=24, colours="256 colours"):
        """Run the console commands `script` on a new save, then return a terminal showing
        its map.
        """
        options, lines = self.create_run_options(), "\n".join(["god", *script])
        subprocess.run(
            [*GAME_COMMAND, "console", *options],
            input=lines,
            text=True,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        game = PtyProcess([*GAME_COMMAND, "play", *options], columns, rows, TERMINALS[colours])
        game.wait_for_text("HP ")
        game.measure_key_response("s", quiet_seconds=0.2)
        return game

    def measure_launch(self, arguments, expected_text, program=GAME_COMMAND):
        with PtyProcess([*program, *arguments]) as game:
            return game.wait_for_text(expected_text) * 1000

    def measure_moves(self, game, move_count, include_attacks=False):
        def get_player_cell():
            if "(y/n)" in game.get_screen_text() or "-- more --" in game.get_screen_text():
                game.measure_key_response(ESCAPE, quiet_seconds=0.06)
            return game.screen.cursor.x, game.screen.cursor.y

        return measure_screen_moves(
            game, move_count, get_player_cell, WALKABLE_GLYPHS, _is_enemy_glyph, include_attacks
        )

    def measure_stairs(self, game):
        """Yield the milliseconds of each descent to D:10. Each floor is pregenerated from the floor
        above.
        """
        plan = create_dungeon_plan(self.seed)
        for depth in range(2, 11):
            exits = generate_floor(plan, f"D:{depth - 1}").floor.exits
            x, y = next(
                position
                for position, floor_exit in exits.items()
                if floor_exit.destination == f"D:{depth}"
            )
            game.measure_key_response(
                f"`kill all\rkill all\rteleport {x} {y}\r", quiet_seconds=0.05
            )
            game.measure_key_response(ESCAPE, quiet_seconds=0.1)
            game.send_keys(ESCAPE)  # dismiss any pending messages
            time.sleep(0.1)
            game.get_screen_text()
            game.send_keys(">")
            yield game.wait_for_text(f"D:{depth} T:") * 1000

    def measure_goto(self, game):
        """Yield the milliseconds to enter the same floors in an order that prevents
        pregeneration.
        """
        game.measure_key_response("`")
        for depth in (3, 5, 7, 9, 2, 4, 6, 8, 10):
            game.measure_key_response(f"goto D:{depth}")
            game.send_keys("\r")
            yield game.wait_for_text(f"D:{depth} T:") * 1000


def _is_enemy_glyph(glyph):
    return glyph.isascii() and glyph.isalpha()


def measure_launches(launcher, launch_count):
    """Return Undervault's and Crawl's launch metrics. They alternate: host speed drifts."""
    samples = [
        (
            launcher.measure_launch(["--saves", str(launcher.directory / "none")], "Undervault"),
            launcher.measure_launch(["-c", IMPORT_LIBRARIES_PROGRAM], "loaded", [sys.executable]),
            launcher.measure_launch(["play", *launcher.create_run_options()], "HP "),
            measure_crawl_launch(launcher.directory),
        )
        for _ in range(launch_count + 1)
    ][1:]  # the first launch builds caches
    *undervault_medians, crawl_median = map(median, zip(*samples, strict=True))
    names = (
        "launch to the title (ms)",
        "of which the libraries' imports (ms)",
        "launch to the map (ms)",
    )
    return dict(zip(names, undervault_medians, strict=True)), dict.fromkeys(names, crawl_median)


def measure_undervault(launcher, move_count):
    metrics = {}
    with launcher.start_scenario([]) as game:
        metrics["new floor, not built ahead (ms)"] = median(launcher.measure_goto(game))
    with launcher.start_scenario([]) as game:
        metrics |= summarize_moves(launcher.measure_moves(game, move_count))
        metrics["new floor, by the stairs (ms)"] = median(launcher.measure_stairs(game))
        game.send_keys("S")
        game.wait_for_exit()
    save_path = launcher.directory / f"run{launcher.run_count}.save"
    return metrics | {
        "save with ten floors (kB)": save_path.stat().st_size / 1000,
        "peak memory (MB)": game.get_peak_rss() / 1e6,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default=os.urandom(3).hex(), help="each round adds its number")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--launches", type=int, default=5)
    parser.add_argument("--moves", type=int, default=300)
    parser.add_argument("--no-scenes", action="store_true")
    args = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(Path(__file__).parents[2] / "game", quiet=1)  # as pip does
    if not CRAWL_EXECUTABLE.exists():
        parser.error(f"{CRAWL_EXECUTABLE} is missing: install Debian's crawl package")
    print(f"Seed {args.seed}, load {os.getloadavg()[0]:.1f}\n")
    with tempfile.TemporaryDirectory() as temporary_directory:
        launcher, rounds = GameLauncher(Path(temporary_directory), args.seed), []
        for number in range(args.rounds):  # interleaved, because a shared machine's speed varies
            launcher.seed = f"{args.seed}-{number}"
            undervault_metrics, crawl_metrics = measure_launches(launcher, args.launches)
            crawl_metrics |= measure_crawl(launcher.directory, args.moves)
            rounds.append(
                (undervault_metrics | measure_undervault(launcher, args.moves), crawl_metrics)
            )
        print_ratios(rounds)
        if not args.no_scenes:
            print_scenarios(launcher, args.moves)


def print_ratios(rounds):
    print("| At 80x24 | Undervault | Crawl | Ratio | Range | Target |")
    print("|---|---|---|---|---|---|")
    for metric_name, target in TARGET_RATIOS.items():
        undervault_median, crawl_median = (
            median(metrics[metric_name] for metrics in program_rounds)
            for program_rounds in zip(*rounds, strict=True)
        )
        ratios = [
            undervault_metrics[metric_name] / crawl_metrics[metric_name]
            for undervault_metrics, crawl_metrics in rounds
        ]
        verdict = f"{target}, {'met' if median(ratios) <= target else 'missed'}" if target else ""
        ratio_columns = f"{median(ratios):.2f} | {min(ratios):.2f}-{max(ratios):.2f}"
        print(
            f"| {metric_name} | {undervault_median:.3g} | "
            f"{crawl_median:.3g} | {ratio_columns} | {verdict} |",
            flush=True,
        )


def print_scenarios(launcher, move_count):
    print("\n| Scene | Terminal | Median (ms) | 99th percentile (ms) | Bytes |")
    print("|---|---|---|---|---|")
    cases = [
        (scenario, *size, "256 colours") for scenario in SCENARIOS for size in ((80, 24), (200, 60))
    ]
    cases += [("D:1", 80, 24, "16 colours"), ("D:1", 80, 24, "true colour")]
    for scenario, columns, rows, colours in cases:
        with launcher.start_scenario(SCENARIOS[scenario], columns, rows, colours) as game:
            metrics = summarize_moves(
                launcher.measure_moves(game, move_count, include_attacks=True)
            )
        cells = " | ".join(f"{value:.3g}" for value in metrics.values())
        print(f"| {scenario} | {columns}x{rows}, {colours} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
