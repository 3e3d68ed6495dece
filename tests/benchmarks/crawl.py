"""Benchmark Dungeon Crawl Stone Soup, installed from Debian's `crawl` package."""

from pathlib import Path
from statistics import median

from tests.benchmarks.move_timing import measure_screen_moves, summarize_moves
from tests.support.pty_driver import PtyProcess

CRAWL_EXECUTABLE = Path("/usr/games/crawl")
CHARACTER_ARGUMENTS = ["-name", "Peer", "-species", "Mi", "-background", "Fi", "-wizard", "-no-gdb"]
CRAWLRC = """
weapon = war axe
show_more = false
force_more_message =
pregen_dungeon = incremental
"""
PLAYER_SCREEN_CELL = 16, 8  # the player's fixed screen cell at 80x24
SAVE_PATH = ".crawl/saves/Peer.cs"
SAVE_KEY, ESCAPE = "\x13", "\x1b"


def _start_crawl(home):
    (home / ".crawlrc").write_text(CRAWLRC)
    (home / SAVE_PATH).unlink(missing_ok=True)
    command = [str(CRAWL_EXECUTABLE), *CHARACTER_ARGUMENTS, "-seed", "1"]
    return PtyProcess(command, env={"HOME": str(home)}, cwd=home)


def measure_crawl_launch(home):
    """Return the milliseconds to the map of a new game, using `home` as the home directory."""
    with _start_crawl(home) as game:
        seconds = game.wait_for_text("Welcome, Peer", timeout=120)
        game.wait_for_text("Health:")
        game.send_keys(SAVE_KEY)
        game.wait_for_exit()
    return seconds * 1000


def measure_crawl(home, move_count):
    """Return the metrics of a game of Crawl by name, using `home` as its home directory."""
    with _start_crawl(home) as game:
        game.wait_for_text("Welcome, Peer")
        steps = measure_screen_moves(
            game, move_count, lambda: PLAYER_SCREEN_CELL, ".<>†$()[!?", _is_enemy_glyph
        )
        floor_times = _measure_descents(game)
        game.send_keys(SAVE_KEY)
        game.wait_for_exit()
    return summarize_moves(steps) | {
        "new floor, by the stairs (ms)": median(floor_times),
        "new floor, not built ahead (ms)": median(floor_times),
        "save with ten floors (kB)": (home / SAVE_PATH).stat().st_size / 1000,
        "peak memory (MB)": game.get_peak_rss() / 1e6,
    }


def _is_enemy_glyph(glyph):
    return glyph.isalpha() and glyph not in "Pf"  # plants and fungi


def _measure_descents(game):
    """Return the milliseconds of each floor change to depth 10, using wizard mode's "down one
    floor".
    """
    game.measure_key_response("&")
    game.measure_key_response("yes\r")
    times = []
    for depth in range(2, 11):
        game.wait_for_text("Enter Wizard Command")
        game.send_keys("d")
        times.append(game.wait_for_text(f"Place: Dungeon:{depth}") * 1000)
        game.measure_key_response(ESCAPE, quiet_seconds=0.1)
        game.measure_key_response("&")
    game.measure_key_response(ESCAPE, quiet_seconds=0.1)
    return times
