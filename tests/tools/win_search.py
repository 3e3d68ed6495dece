"""Search for a winning command list: play the careful bot, and backtrack after each failure.

The result is a legal run without console commands. It shows that the game can be won, and says
nothing about the bot's win rate.
"""

from collections import Counter
from random import Random
from typing import NamedTuple

from game.bot.bot import Bot
from game.bot.itinerary import Itinerary
from game.bot.strategies import STRATEGIES
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model.commands import Wait

CHECKPOINT_INTERVAL = 20  # decisions
VARIATION_DECISIONS = 2 * CHECKPOINT_INTERVAL  # after a restore, some of these are replaced...
VARIATION_PROBABILITY = 0.1  # ...by `Wait`, with this probability
REWIND_FACTOR = 3  # the rewind distance grows by this factor...
FAILURES_PER_REWIND = 3  # ...after each this many failures at one distance
MAX_FAILURES_PER_STAGE = 250
MAX_STAGE_COMMANDS = 2500  # beyond this, the bot counts as stuck
MAX_TIMEOUTS = 4


class Checkpoint(NamedTuple):
    snapshot: bytes
    stored_floors: dict[str, bytes]
    command_count: int
    stage_start: int  # the command count at the start of the stage


def compute_rewind_count(failure_count):
    """Return the number of checkpoints to rewind: mostly few, and occasionally many."""
    if failure_count % FAILURES_PER_REWIND:
        return 1
    return REWIND_FACTOR * compute_rewind_count(failure_count // FAILURES_PER_REWIND)


class WinSearch:
    """A search on one seed. A stage lasts from one newly visited floor to the next."""

    def __init__(self, game, branches=(), style="careful"):
        self.game, self.commands, self.restore_count = game, [], 0
        self._branches, self._strategy = list(branches), STRATEGIES[style]
        self._checkpoints, self._stage_start = [], 0
        self._rng = Random(game.world.run.seed)

    def find_win(self, max_restores=float("inf")):
        """Return whether a win was found. In any case, `commands` reproduces `game`."""
        failure_counts, timeout_count = Counter(), 0
        while True:
            self._play_until_finished()
            outcome, stage = self.game.world.run.outcome, len(self.game.stored_floors)
            if outcome == "won":
                return True
            failure_counts[stage] += 1
            timeout_count += outcome == "playing"
            if (
                failure_counts[stage] > MAX_FAILURES_PER_STAGE
                or timeout_count > MAX_TIMEOUTS
                or self.restore_count >= max_restores
            ):
                return False
            if outcome == "playing":
                self._restore_checkpoint(self._stage_start - CHECKPOINT_INTERVAL)
            else:
                distance = CHECKPOINT_INTERVAL * compute_rewind_count(failure_counts[stage])
                self._restore_checkpoint(len(self.commands) - distance // 2)

    def _execute_command(self, command):
        floor_count = len(self.game.stored_floors)
        result = self.game.step(command)
        if result.state_changed:
            self.commands.append(command)
        if len(self.game.stored_floors) > floor_count:
            self._stage_start = len(self.commands)
        return result

    def _play_until_finished(self):
        """Run a new bot until the game ends or a stage exceeds `MAX_STAGE_COMMANDS`."""
        game = self.game
        strategy = Itinerary(game, self._branches).extend_strategy(self._strategy)
        bot, decision_count = Bot(game.world, self._execute_command, strategy), 0
        while (
            game.world.run.outcome == "playing"
            and len(self.commands) - self._stage_start < MAX_STAGE_COMMANDS
        ):
            if decision_count % CHECKPOINT_INTERVAL == 0:
                self._save_checkpoint()
            is_varying = self.restore_count and decision_count < VARIATION_DECISIONS
            if is_varying and self._rng.random() < VARIATION_PROBABILITY:
                self._execute_command(Wait())
            else:
                bot.take_turn()
            decision_count += 1

    def _save_checkpoint(self):
        snapshot, stored_floors = create_snapshot(self.game), dict(self.game.stored_floors)
        self._checkpoints.append(
            Checkpoint(snapshot, stored_floors, len(self.commands), self._stage_start)
        )

    def _restore_checkpoint(self, max_command_count):
        """Restore the last checkpoint at or before `max_command_count`, or else the first."""
        checkpoint = self._checkpoints.pop()
        while self._checkpoints and checkpoint.command_count > max_command_count:
            checkpoint = self._checkpoints.pop()
        self.game = restore_snapshot(checkpoint.snapshot, checkpoint.stored_floors)
        self._stage_start = checkpoint.stage_start
        del self.commands[checkpoint.command_count :]
        self.restore_count += 1
