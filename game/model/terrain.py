"""Terrain codes, with one lookup array for each terrain property."""

from typing import get_args

import numpy as np

from game.content.registry import cache_per_content, get_content
from game.content.schemas.base import Force
from game.core.masks import Grid, Mask

UNKNOWN_TERRAIN = 0


class TerrainTable:
    """Terrain properties indexed by terrain code, for example `table.solid[floor.terrain]`."""

    def __init__(self) -> None:
        self.specs = list(get_content().terrain.values())
        self.ids = [spec.id for spec in self.specs]
        self.code_by_id = {terrain: code for code, terrain in enumerate(self.ids)}
        specs = self.specs
        self.solid: Mask = np.array([spec.solid for spec in specs])
        self.transparent: Mask = np.array([not spec.opaque for spec in specs])
        self.plain: Mask = np.array([spec.plain for spec in specs])
        self.wet: Mask = np.array([spec.wet for spec in specs])
        self.walkable: Mask = np.array([not (spec.solid or spec.hazard) for spec in specs])
        self.searchable: Mask = np.array(["search" in spec.reacts for spec in specs])
        self.stair: Mask = np.array([spec.stair is not None for spec in specs])
        self.locked: Mask = np.array([spec.key is not None for spec in specs])
        self.secret: Mask = np.array([spec.looks_like is not None for spec in specs])
        self.blocks_projectiles: Mask = np.array(
            [spec.solid or "open" in spec.reacts for spec in specs]
        )
        self.has_reaction_effects: Mask = np.array([bool(spec.on_react) for spec in specs])
        self.fuel: Grid = np.array([spec.fuel for spec in specs], np.uint8)
        self.apparent_code: Grid = np.array(
            [self.code_by_id[s.looks_like or s.id] for s in specs], np.uint8
        )
        # Resulting terrain code for each force. Locked terrain is unaffected by forces.
        self.code_after_force: dict[Force, Grid] = {
            force: np.array(
                [self.code_by_id[s.id if s.key else s.reacts.get(force, s.id)] for s in specs],
                np.uint8,
            )
            for force in get_args(Force)
        }


@cache_per_content
def get_terrain_table() -> TerrainTable:
    """Return the `TerrainTable` of the active content."""
    return TerrainTable()
