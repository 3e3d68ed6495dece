"""Times moves in any terminal roguelike by reading its screen."""

import re
from collections import Counter
from statistics import median, quantiles

from game.core.geometry import add_points

DIRECTION_BY_KEY = {
    "h": (-1, 0), "j": (0, 1), "k": (0, -1), "l": (1, 0),
    "y": (-1, -1), "u": (1, -1), "b": (-1, 1), "n": (1, 1),
}  # fmt: skip
CLOCK_PATTERN = re.compile(r"T(?:ime)?: ?[\d.]+")


def measure_screen_moves(
    terminal, move_count, get_player_cell, walkable_glyphs, is_enemy_glyph, include_attacks=False
):
    """Make `move_count` timed moves to the least visited adjacent cell, attacking any adjacent
    enemy first.
    """
    samples, visit_counts, player_position = [], Counter(), (0, 0)
    for _ in range(move_count * 5):
        column, row = get_player_cell()
        cells = terminal.screen.buffer
        adjacent_glyphs = {
            key: cells[row + dy][column + dx].data for key, (dx, dy) in DIRECTION_BY_KEY.items()
        }
        attack_keys = [key for key, glyph in adjacent_glyphs.items() if is_enemy_glyph(glyph)]
        move_keys = [key for key, glyph in adjacent_glyphs.items() if glyph in walkable_glyphs]
        move_keys.sort(
            key=lambda move_key: visit_counts[
                add_points(player_position, DIRECTION_BY_KEY[move_key])
            ]
        )
        clock = CLOCK_PATTERN.findall(terminal.get_screen_text())
        for key in [*attack_keys, *move_keys, "s"]:
            response = _measure_key_press(terminal, key)
            get_player_cell()
            # A rejected command is fast and must not count as a move.
            if CLOCK_PATTERN.findall(terminal.get_screen_text()) != clock:
                break
        if key in move_keys:
            player_position = add_points(player_position, DIRECTION_BY_KEY[key])
            visit_counts[player_position] += 1
        if key in move_keys or (key in attack_keys and include_attacks):
            samples.append(response)
        if len(samples) == move_count:
            return samples
    raise RuntimeError(f"stuck after {len(samples)} moves:\n{terminal.get_screen_text()}")


def _measure_key_press(terminal, key):
    try:
        # Below `IDLE_PAUSE_SECONDS`, so that the retry does not coincide with a disk sync.
        return terminal.measure_key_response(key, timeout=0.5)
    except TimeoutError:  # after damage, Undervault discards a key that it takes for auto-repeat
        return terminal.measure_key_response(key)


def summarize_moves(moves):
    times = [move.seconds * 1000 for move in moves]
    return {
        "key, median (ms)": median(times),
        "key, 99th percentile (ms)": quantiles(times, n=100)[-1],
        "bytes for a move": median(move.byte_count for move in moves),
    }
