"""Checks that resuming never changes a run: `python -m tests.tools.save_resume_soak FIRST LAST`.

For each seed, a script sends random keys on random floors, and the run is killed and resumed after
each line. An uninterrupted replay must reach the same state.
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from game.cli.common.session_options import create_console
from game.content.registry import get_content
from game.debug.command_parser import IDS_BY_PLACEHOLDER
from game.mapgen.core.floor_ids import list_floor_ids
from game.storage.save_directory import SaveDirectory
from game.ui.app import Application
from tests.support.random_player import close_without_snapshot, get_session_hash

KEYS = [*"hjklyubn" * 3, *"oo..sgxiqrewdtfzaacOT<>Gabcdefghi", *["<tab>", "<enter>", "<esc>"] * 5]


def generate_script(rng, floor_count):
    library = get_content()
    yield from ("god", f"level {rng.randint(1, 25)}")
    for floor_id in rng.sample(list_floor_ids(), floor_count):
        yield from (f"goto {floor_id}", f"spawn room {rng.choice(list(library.room))}")
        yield from (f"give {item}" for item in rng.sample(list(library.item), 3))
        yield from (f"spawn monster {kind}" for kind in rng.sample(list(library.monster), 2))
        yield f"spawn trap {rng.choice(list(IDS_BY_PLACEHOLDER['TRAP']()))}"
        for _ in range(4):
            yield f"keys {''.join(rng.choices(KEYS, k=25))}<esc><esc><esc>"


def run_soak_test(directory, seed, floor_count):
    """Return the number of commands played."""
    rng = Random(seed)
    session = directory.create_session(seed, rng.choice(list(get_content().role)), seed, False)
    for line in generate_script(rng, floor_count):
        create_console(session, Application()).execute_line(line)
        assert not session.last_error, f"seed {seed}, {line}: {session.last_error}"
        rng.choice([session.run_idle_tasks, session.sync_to_disk, lambda: None])()
        expected_hash = get_session_hash(session)
        close_without_snapshot(session)
        session = directory.open_session(seed)
        assert (get_session_hash(session), session.notices) == (expected_hash, []), (
            f"seed {seed}, {line}"
        )
    session.close()
    replay = directory.load_replay(seed)
    assert replay.verify_commands(), f"seed {seed}: {replay.error_message}"
    return replay.length


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    with TemporaryDirectory() as scratch:
        played = sum(run_soak_test(SaveDirectory(Path(scratch)), str(seed), 10) for seed in seeds)
    print(f"{played} commands in {len(seeds)} runs: every resume and replay was exact")
