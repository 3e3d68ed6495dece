"""Re-simulates a saved run from its seed."""

from game.engine.game import Game
from game.engine.snapshot import compute_state_hash
from game.storage.command_runner import CommandRunner
from game.storage.mods import activate_mods
from game.storage.save_database import SaveDatabase
from game.storage.save_file import SaveFile

CHECKPOINT_INTERVAL = 250  # maximum number of commands replayed by a backward seek


class Replay:
    """A seekable replay. It reads the whole save on creation, and never writes."""

    def __init__(self, database: SaveDatabase) -> None:
        save_file = SaveFile.from_database(database)
        save_file.journal_entries = save_file.read_journal_entries() or []
        self.name, self._entries = database.name, save_file.read_all_entries()
        self._saved_command_count, self._saved_hash = (
            save_file.checkpoint.command_count,
            compute_state_hash(save_file.load_checkpoint().game),
        )
        self.length = len(self._entries)  # reduced if a command does not reproduce
        self.error_message = ""
        self.has_different_rules = False  # a command has had another result than it had in the run
        origin = save_file.origin
        activate_mods(origin.mods)
        self._runner = CommandRunner(
            Game.start_run(origin.seed, origin.role, origin.scored), origin.mods
        )
        self._checkpoints = [self._runner.create_checkpoint()]

    @property
    def game(self) -> Game:
        return self._runner.game

    @property
    def command_index(self) -> int:
        return self._runner.command_count

    def seek_to(self, command_index: int) -> None:
        """Move to the state after `command_index` commands, or to the last that reproduces."""
        target_index = max(0, min(command_index, self.length))
        checkpoint = self._checkpoints[
            min(target_index // CHECKPOINT_INTERVAL, len(self._checkpoints) - 1)
        ]
        if not checkpoint.command_count <= self.command_index <= target_index:
            self._runner = CommandRunner.from_checkpoint(checkpoint)
        for index in range(self.command_index, target_index):
            turn = self.game.world.run.turn
            if not self._runner.replay_entries([self._entries[index]]):
                self.error_message = (
                    f"command {index + 1}, on turn {turn}, no longer plays the same"
                )
                self.has_different_rules = True
                self.length, self._runner = (
                    index,
                    CommandRunner.from_checkpoint(self._checkpoints[-1]),
                )
                self.seek_to(index)
                return
            if self.command_index == len(self._checkpoints) * CHECKPOINT_INTERVAL:
                self._checkpoints.append(self._runner.create_checkpoint())

    def verify_commands(self) -> bool:
        """Return whether every command reproduces and the saved state's hash is reached."""
        self.seek_to(self._saved_command_count)
        if not self.error_message and compute_state_hash(self.game) != self._saved_hash:
            self.error_message = (
                f"the state after command {self.command_index} is not the one that was saved"
            )
        self.seek_to(self.length)
        return not self.error_message

    @property
    def checkpoint_indices(self) -> range:
        """Command indices to seek to in order, for progress reporting."""
        return range(0, self._saved_command_count, CHECKPOINT_INTERVAL)
