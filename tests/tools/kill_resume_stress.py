"""Kills the game at random times and checks each resume: `python -m tests.tools.kill_resume_stress
200`.
"""

import signal
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.storage.save_directory import SaveDirectory
from tests.support.game_process import launch_game, read_status_row, use_console
from tests.support.random_player import start_session

KILLS_PER_RUN = 12
STAIR_DEPTHS = (1, 3, 6, 8)  # floors with an open way down
# The key to send, and the mean delay in seconds before the kill.
KILL_SCENARIOS = {"turn": (".", 0.0002), "stairs": (">", 0.002), "exploring": ("o", 0.003)}


def _teleport_to_stairs(game, seed, depth):
    links = generate_floor(create_dungeon_plan(seed), f"D:{depth}").floor.exits
    ((x, y),) = [
        position for position, link in links.items() if link.destination == f"D:{depth + 1}"
    ]
    use_console(game, f"goto D:{depth}", "kill all", f"teleport {x} {y}", until=f"At {x} {y}.")


def _play_random_keys(game, rng):
    for key in rng.choices("hjklyubn.s\t", k=rng.randrange(6)):
        game.send_keys(key)
        game.measure_key_response("\x0c", quiet_seconds=0.02)
        game.send_keys("\x1b")  # any question is declined
        time.sleep(0.06)  # or Escape and the next key would be read as one
    use_console(game, "heal", until="Done.")  # its answer shows that every key has been played


def _classify_kill(scenario, before, displayed, resumed):
    """Describe when the kill occurred. Assert that the run resumed as last displayed, or one action
    later.
    """
    floor_id, turn = before
    if resumed == displayed:
        return f"{scenario}: {'not begun' if displayed == before else 'shown'}"
    if scenario == "exploring":  # many turns pass between its frames
        assert resumed[1] > displayed[1], (before, displayed, resumed)
    else:
        below = f"D:{int(floor_id.removeprefix('D:')) + 1}"
        after = below if scenario == "stairs" else floor_id, turn + 1
        assert (displayed, resumed) == (before, after), (scenario, before, displayed, resumed)
    return f"{scenario}: saved but not yet shown"


def run_kill_cycles(directory, seed, kill_count):
    """Kill and resume one run `kill_count` times, verify its replay, and count each result."""
    start_session(directory, seed, seed).close()
    rng, result_counts, last = Random(seed), Counter(), None
    for number in range(kill_count + 1):
        with launch_game(directory, "--name", seed) as game:
            game.wait_for_text(" T:")
            if last:
                result_counts[_classify_kill(*last, read_status_row(game))] += 1
            if number == kill_count:
                break
            scenario = list(KILL_SCENARIOS)[number % 3]
            _play_random_keys(game, rng)
            if scenario == "stairs":
                _teleport_to_stairs(game, seed, STAIR_DEPTHS[number // 3])
            before, (key, delay) = read_status_row(game), KILL_SCENARIOS[scenario]
            until = time.perf_counter() + rng.expovariate(1 / delay)
            game.send_keys(key)
            while time.perf_counter() < until:  # a sleep would outlast most turns
                pass
            game.send_signal(signal.SIGKILL)
            game.wait_for_exit()
            last = scenario, before, read_status_row(game)
    assert directory.load_replay(seed).verify_commands()
    return result_counts


if __name__ == "__main__":
    requested_kill_count, total = int(sys.argv[1]), Counter()
    with TemporaryDirectory() as scratch:
        for done in range(0, requested_kill_count, KILLS_PER_RUN):
            count = min(KILLS_PER_RUN, requested_kill_count - done)
            total += run_kill_cycles(SaveDirectory(Path(scratch)), f"run{done}", count)
    print(f"{total.total()} kills, no turn lost")
    for landing, count in sorted(total.items()):
        print(f"{count:>5}  {landing}")
