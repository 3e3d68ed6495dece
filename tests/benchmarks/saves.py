"""Compare the save of a long run with that of a new run: `python -m tests.benchmarks.saves`.

Results are median CPU times. Samples are interleaved so that machine load affects all saves
equally.
"""

import resource
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from game.mapgen.core.floor_ids import list_floor_ids
from game.model import commands
from game.storage.command_runner import JournalEntry
from game.storage.save_directory import SaveDirectory
from game.storage.session import SNAPSHOT_INTERVAL
from tests.support.game_process import launch_game
from tests.support.random_player import (
    close_without_snapshot,
    play_random_commands,
    start_session,
    wait_turns,
)

TURN_COUNT, FLOOR_COUNT, LAUNCH_COUNT, SAMPLE_COUNT = 30_000, 60, 11, 101
# The Amulet would end the run.
FLOOR_IDS = [floor_id for floor_id in list_floor_ids() if floor_id != "D:26"]
FINAL_FLOOR_ID = "D:1"  # all runs end here, so only their history differs


def create_played_save(directory, name, floor_ids, turns_per_floor):
    session = start_session(directory, name)
    for number, floor_id in enumerate(floor_ids, 1):
        session.execute_action(commands.Goto(floor_id))
        session.execute_action(commands.RevealFloor())
        while (turn := session.game.world.run.turn) < number * turns_per_floor:
            play_random_commands(session, 20, turn)
            session.execute_action(commands.Wait())
            session.run_idle_tasks()
            assert session.game.world.run.outcome == "playing", f"the run ended on {floor_id}"
    session.execute_action(commands.Goto(FINAL_FLOOR_ID))
    session.execute_action(commands.KillAll())
    session.close()
    return f"{session.game.world.run.turn:,} turns, {len(session.game.stored_floors) + 1} floors"


def measure_milliseconds(action, *arguments):
    start_time = time.process_time()
    action(*arguments)
    return (time.process_time() - start_time) * 1000


def measure_launch(directory, name):
    """Return the CPU milliseconds from process start until the map is displayed."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with launch_game(directory, "--name", name) as game:
        game.wait_for_text(" T:")
        game.process.kill()
        game.process.wait()
    return (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) * 1000


def measure_launch_after_crash(directory, name):
    """Measure a launch that replays the longest possible journal between two snapshots."""
    with TemporaryDirectory() as temporary_directory:
        shutil.copy(directory.find_save(name), temporary_directory)
        session = (copy := SaveDirectory(Path(temporary_directory))).open_session(name)
        wait_turns(session, SNAPSHOT_INTERVAL - 1)
        close_without_snapshot(session)
        return measure_launch(copy, name)


def measure_open(directory, name):
    return measure_milliseconds(lambda: close_without_snapshot(directory.open_session(name)))


def measure_turn_save(directory, name):
    """Return the milliseconds to save one turn: its journal row plus the amortized
    snapshot cost.
    """
    with TemporaryDirectory() as temporary_directory:
        shutil.copy(directory.find_save(name), temporary_directory)
        session = SaveDirectory(Path(temporary_directory)).open_session(name)

        def write_journal_and_snapshot():
            for checksum in range(SNAPSHOT_INTERVAL):
                session._save_file.append_entry(JournalEntry(commands.Wait(), checksum))
            session._write_snapshot()

        elapsed_ms = measure_milliseconds(write_journal_and_snapshot) / SNAPSHOT_INTERVAL
        close_without_snapshot(session)
        return elapsed_ms


def main():
    with TemporaryDirectory() as temporary_directory:
        directory, names = SaveDirectory(Path(temporary_directory)), ("New", "Early", "Long")
        create_played_save(directory, "New", [], 0)
        early = create_played_save(
            directory, "Early", FLOOR_IDS[: FLOOR_COUNT // 10], TURN_COUNT // FLOOR_COUNT
        )
        long = create_played_save(
            directory, "Long", FLOOR_IDS[:FLOOR_COUNT], TURN_COUNT // FLOOR_COUNT
        )
        print(f"| | A new run | {early} | {long} | Longest to new |\n|---|---|---|---|---|")
        for label, measure, count in (
            ("resuming: launch to the map (ms)", measure_launch, LAUNCH_COUNT),
            ("the same after a kill (ms)", measure_launch_after_crash, LAUNCH_COUNT),
            ("of which opening the save (ms)", measure_open, SAMPLE_COUNT),
            ("saving a turn (ms)", measure_turn_save, SAMPLE_COUNT),
            ("the file (kB)", lambda _, name: directory.find_save(name).stat().st_size / 1000, 1),
        ):
            samples = [[measure(directory, name) for name in names] for _ in range(count)]
            medians = [*map(median, zip(*samples, strict=True))]
            cells = [label, *(f"{m:.3g}" for m in medians), f"{medians[-1] / medians[0]:.2f}"]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
