"""Mutable state of a floor under construction."""

from random import Random

import numpy as np

from game.content.limits import MAX_FLOOR_SPAWNS
from game.content.registry import cache_per_content, get_content
from game.core.errors import UserError
from game.core.geometry import Point
from game.core.masks import Mask
from game.model.blueprint import Blueprint, FixtureSpawn, Spawn
from game.model.terrain import get_terrain_table


def is_obstacle(spawn: Spawn) -> bool:
    """Return whether `spawn` blocks or harms a walking creature."""
    return isinstance(spawn, FixtureSpawn) and spawn.id in _get_obstacle_ids()


@cache_per_content
def _get_obstacle_ids() -> frozenset[str]:
    specs = get_content().fixture.values()
    return frozenset(spec.id for spec in specs if spec.blocks or spec.harms_on_entry())


class MapBuilder:
    """A blueprint under construction, with masks of its occupied and reserved cells.

    `floor_id` and `depth` select the content; an inserted room may use another floor's values.
    """

    def __init__(
        self, blueprint: Blueprint, rng: Random, floor_id: str = "", depth: int | None = None
    ) -> None:
        self.blueprint = blueprint
        self.floor = blueprint.floor
        self.rng = rng
        self.floor_id = floor_id or self.floor.floor_id
        self.depth = self.floor.depth if depth is None else depth
        shape = self.floor.terrain.shape
        self.occupied: Mask = np.zeros(shape, np.bool_)  # cells with any spawn
        self.obstacles: Mask = np.zeros(shape, np.bool_)  # blocking or harmful fixtures
        self.reserved: Mask = np.zeros(shape, np.bool_)  # excluded from further placement
        for spawn in blueprint.spawns:
            self._update_masks(spawn)

    def add_spawn(self, spawn: Spawn) -> None:
        if len(self.blueprint.spawns) >= MAX_FLOOR_SPAWNS:
            raise UserError(f"more than the limit of {MAX_FLOOR_SPAWNS:,} spawns on one floor")
        self.blueprint.spawns.append(spawn)
        self._update_masks(spawn)

    def add_tell(self, trap_id: str, position: Point) -> None:
        """Add the tell of the hidden `trap_id` at `position`, if its spec has one."""
        if tell_id := get_content().fixture[trap_id].tell:
            self.add_spawn(FixtureSpawn(tell_id, position))

    def remove_spawns(self, position: Point) -> None:
        """Remove every spawn at `position`."""
        if self.occupied[position]:
            self.blueprint.spawns[:] = [
                spawn for spawn in self.blueprint.spawns if spawn.position != position
            ]
            self.occupied[position] = self.obstacles[position] = False

    def set_terrain(self, selection: Point | Mask | tuple[slice, slice], terrain_id: str) -> None:
        self.floor.terrain[selection] = get_terrain_table().code_by_id[terrain_id]

    def get_safe_mask(self) -> Mask:
        """Return the mask of walkable cells without an obstacle."""
        return get_terrain_table().walkable.take(self.floor.terrain) & ~self.obstacles

    def _update_masks(self, spawn: Spawn) -> None:
        self.occupied[spawn.position] = True
        if is_obstacle(spawn):
            self.obstacles[spawn.position] = True
