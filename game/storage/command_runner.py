"""Executes commands on a game, and creates and restores checkpoints."""

from collections.abc import Iterable
from zlib import crc32

from msgspec import Struct

from game.ecs.components import Health, SecretDoor
from game.ecs.world import PLAYER_ID
from game.engine.game import CommandResult, Game
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model.commands import Command
from game.storage.floor_store import FloorStore
from game.storage.mods import ModSet, activate_mods

Action = Command | ModSet  # a content reload is journaled like a command


class JournalEntry(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    action: Action
    checksum: int  # of the resulting state


class Checkpoint(Struct, frozen=True):
    """The complete state of a run after `command_count` commands."""

    command_count: int
    state: bytes
    floors: dict[str, bytes]
    mods: ModSet


class CommandRunner:
    """Applies actions to `game`, and counts those that change it."""

    def __init__(self, game: Game, mods: ModSet, command_count: int = 0) -> None:
        self.game, self.mods, self.command_count = game, mods, command_count
        if not isinstance(game.stored_floors, FloorStore):
            visited, game.stored_floors = game.stored_floors, FloorStore({})
            game.stored_floors.update(visited)

    @classmethod
    def from_checkpoint(cls, checkpoint: Checkpoint) -> "CommandRunner":
        activate_mods(checkpoint.mods)
        return cls(
            restore_snapshot(checkpoint.state, FloorStore(checkpoint.floors)),
            checkpoint.mods,
            checkpoint.command_count,
        )

    def create_checkpoint(self) -> Checkpoint:
        assert isinstance(self.game.stored_floors, FloorStore)
        return Checkpoint(
            self.command_count,
            create_snapshot(self.game),
            self.game.stored_floors.compress_floors(),
            self.mods,
        )

    def apply_action(self, action: Action) -> tuple[CommandResult, JournalEntry | None]:
        """Return the result of `action`, and its journal entry if the state changed."""
        result = self._reload_mods(action) if isinstance(action, ModSet) else self.game.step(action)
        if not result.state_changed:
            return result, None
        self.command_count += 1
        return result, JournalEntry(action, self._compute_checksum())

    def replay_entries(self, entries: Iterable[JournalEntry]) -> bool:
        """Return whether every entry reproduces its checksum. If not, discard this runner."""
        try:
            return all(self.apply_action(entry.action)[1] == entry for entry in entries)
        except Exception:  # changed rules may raise any exception
            return False

    def _reload_mods(self, mods: ModSet) -> CommandResult:
        self.game.world.run.scored = False
        state = create_snapshot(self.game)  # before the reload renumbers the terrain codes
        activate_mods(mods, force_reload=True)
        self.game, self.mods = restore_snapshot(state, self.game.stored_floors), mods
        return CommandResult(True)

    def _compute_checksum(self) -> int:
        """Return a 16-bit state checksum. It is far cheaper than the hash, and the RNG state soon
        exposes a divergence.
        """
        world = self.game.world
        rng_state, hp = world.rng.getstate()[1], world.get_component(PLAYER_ID, Health).hp
        sampled_values = (
            world.run.clock,
            world.get_position(PLAYER_ID),
            hp,
            # Format 1 journals were written before secret doors had entity ids.
            world.last_entity_id - len(world.get_components(SecretDoor)),
            rng_state[0],
            rng_state[-1],
        )
        return crc32(repr(sampled_values).encode()) & 0xFFFF
