"""Prefab floors generated from many seeds. Set UNDERVAULT_SEEDS=500 for the long sweep."""

import os
from collections import Counter
from functools import cache

from game.content.registry import get_content
from game.core.geometry import Rect
from game.core.masks import mask_to_points
from game.core.pathfinding import flood_fill
from game.mapgen.prefabs.generator import generate_prefab_floor
from game.mapgen.validation.reachability import get_spawn_items
from game.model.blueprint import FixtureSpawn, ItemSpawn, MonsterSpawn
from game.model.terrain import get_terrain_table

SEED_COUNT = int(os.environ.get("UNDERVAULT_SEEDS", 40))
ELEMENTALS = ("earth_elemental", "air_elemental", "water_elemental", "fire_elemental", "stalker")


def get_rect_cells(left, top, right, bottom):
    """Return the set of cells in the rectangle; all four bounds are inclusive."""
    return set(Rect(left, top, right - left + 1, bottom - top + 1).list_points())


def get_spawn_positions(spawns):
    return {spawn.position for spawn in spawns}


class PrefabSample:
    """Query helpers for one generated prefab blueprint."""

    def __init__(self, blueprint):
        self.blueprint, self.floor, self.spawns = blueprint, blueprint.floor, blueprint.spawns
        (self.exit_position,) = self.find_terrain_cells("exit") or [None]

    def get_terrain_id(self, position):
        return self.floor.get_terrain(position).id

    def find_terrain_cells(self, *terrain_ids):
        codes = [get_terrain_table().code_by_id[terrain] for terrain in terrain_ids]
        return {
            position for code in codes for position in mask_to_points(self.floor.terrain == code)
        }

    def _filter_spawns(self, spawn_type, ids):
        return [s for s in self.spawns if isinstance(s, spawn_type) and (not ids or s.id in ids)]

    def get_monsters(self, *ids):
        return self._filter_spawns(MonsterSpawn, ids)

    def get_fixtures(self, *ids):
        return self._filter_spawns(FixtureSpawn, ids)

    def get_traps(self):
        return [s for s in self.get_fixtures() if get_content().fixture[s.id].kind == "trap"]

    def get_item_spawns(self, *kinds):
        """Return the ground item spawns whose id or item class is in `kinds`; all if it
        is empty.
        """
        item_spawns = self._filter_spawns(ItemSpawn, ())
        return [
            s for s in item_spawns if not kinds or {s.item.id, s.item.spec.item_class} & {*kinds}
        ]

    def get_item_at(self, position):
        (item,) = [spawn.item for spawn in self.get_item_spawns() if spawn.position == position]
        return item

    def get_chest_contents(self, position):
        (chest,) = [spawn for spawn in self.get_fixtures("chest") if spawn.position == position]
        return get_spawn_items(chest)

    def count_monsters(self, cells=None):
        return Counter(m.id for m in self.get_monsters() if cells is None or m.position in cells)

    def find_reachable_cells(
        self, start=None, use_secret_doors=True, boulders_block=True, blocked_cells=()
    ):
        """Return the cells reachable from `start` over dry terrain, avoiding `blocked_cells`."""
        terrain_table = get_terrain_table()
        passable = (
            terrain_table.walkable & ~terrain_table.wet | terrain_table.secret & use_secret_doors
        )[self.floor.terrain]
        for position in [
            *blocked_cells,
            *(get_spawn_positions(self.get_fixtures("boulder")) if boulders_block else ()),
        ]:
            passable[position] = False
        return set(mask_to_points(flood_fill(passable, start or self.floor.arrival_position)))


@cache
def get_prefab_samples(floor_id):
    return [PrefabSample(generate_prefab_floor(str(seed), floor_id)) for seed in range(SEED_COUNT)]


def measure_terrain_percent(floor_id, terrain, area):
    """Return the percentage of `area` that has `terrain`, averaged over all seeds."""
    cell_count = sum(
        len(level.find_terrain_cells(terrain) & area) for level in get_prefab_samples(floor_id)
    )
    return 100 * cell_count / (len(area) * SEED_COUNT)


def collect_selected_options(floor_id, options, terrain):
    """Assert that exactly one cell of `options` has `terrain` per seed; return their union."""
    selections = [
        level.find_terrain_cells(terrain) & set(options) for level in get_prefab_samples(floor_id)
    ]
    assert all(len(selection) == 1 for selection in selections)
    return set().union(*selections)
