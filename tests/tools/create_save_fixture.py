"""Creates the current format's save fixture: `python -m tests.tools.create_save_fixture`.

It also writes the output of `state`, which tests compare with the save in later releases.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from game.debug.console import Console
from game.mapgen.core.floor_ids import list_floor_ids, list_main_floor_ids
from game.model import commands
from game.storage.migrations import FORMAT
from game.storage.save_directory import SaveDirectory
from tests.support.random_player import play_random_commands
from tests.tools.recorded_wins import record_win

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "storage" / "fixtures"
ROLE, LAST_FLOOR_ID = "valkyrie", "D:24"


def play_late_run(directory):
    """Play to `LAST_FLOOR_ID`, visit side branches with the console, and return `state`."""
    win = record_win(ROLE)
    session = directory.create_session("Late", ROLE, win.seed)
    for command in win.commands:
        session.execute_action(command)
        if session.game.world.floor.floor_id == LAST_FLOOR_ID:
            break
    session.execute_action(commands.ToggleGod())
    branches = [floor_id for floor_id in list_floor_ids() if floor_id not in list_main_floor_ids()]
    for number, floor_id in enumerate(branches[::4]):
        assert session.execute_action(commands.Goto(floor_id)).ok
        play_random_commands(session, 30, number)
    session.execute_action(commands.Goto(LAST_FLOOR_ID))
    assert session.game.world.run.outcome == "playing"
    state = Console(session).execute_line("state").data
    session.close()
    return state


def main():
    save_path = FIXTURE_DIRECTORY / f"format-{FORMAT}.save"
    if save_path.exists():
        sys.exit(f"{save_path} exists. Delete it only if format {FORMAT} has not been released.")
    with TemporaryDirectory() as temporary_directory:
        saves = SaveDirectory(Path(temporary_directory))
        state = play_late_run(saves)
        shutil.copy(saves.find_save("Late"), save_path)
    save_path.with_suffix(".state.json").write_text(json.dumps(state) + "\n")
    print(save_path)


if __name__ == "__main__":
    main()
