"""Buried caches, and the evidence from which the player deduces their exact cell."""

from collections.abc import Callable
from random import Random

import numpy as np

from game.content.registry import get_content
from game.content.schemas.secrets import CacheEvidence
from game.core.geometry import ORTHOGONALS, Point, Rect, add_points, get_square_area, trace_ray
from game.core.masks import Mask, count_neighbourhood, dilate_mask, mask_to_points
from game.mapgen.builders.region_builder import RegionBuilder
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.mask_ops import choose_cell
from game.mapgen.core.offsets import DIRECTION_NAMES, format_offset
from game.model.blueprint import FixtureSpawn
from game.model.item_generation import roll_item
from game.model.terrain import get_terrain_table

MIN_OPEN_NEIGHBOURHOOD = 6  # so the cache is never in a dead end, where auto-search would stand
GAZE_DISTANCE_RANGE = range(2, 8)
PACE_COUNT_RANGE = range(8, 25)
MAP_RADII = (5, 3)
MARKER_OFFSETS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


class _EvidenceBuilder:
    """Creates the evidence for a candidate cache cell; each method returns [] if it cannot."""

    def __init__(self, builder: RegionBuilder, fixture_id: str, evidence: CacheEvidence) -> None:
        self.fixture_id, self.evidence = fixture_id, evidence
        self.floor, self.rng = builder.floor, builder.rng
        self.public_mask = builder.get_public_mask()
        self.vacant_mask = self.public_mask & builder.get_vacant_mask()
        self.plain_mask = self.vacant_mask & get_terrain_table().plain.take(self.floor.terrain)

    def _create_spawn(self, position: Point, where: str = "", drawing: str = "") -> FixtureSpawn:
        detail = self.evidence.inscription.replace("{where}", where) + drawing
        return FixtureSpawn(self.fixture_id, position, detail=detail)

    def _create_distant_spawn(
        self, cache: Point, where: str = "", drawing: str = ""
    ) -> list[FixtureSpawn]:
        candidate_mask = self.plain_mask.copy()
        candidate_mask[get_square_area(cache, MAP_RADII[0]).slices] = False
        position = choose_cell(self.rng, candidate_mask)
        return [self._create_spawn(position, where, drawing)] if position else []

    def _list_gaze_origins(self, cache: Point, direction: Point) -> list[Point]:
        origins = []
        ray = trace_ray(cache, add_points(cache, direction), GAZE_DISTANCE_RANGE[-1])
        for distance, position in enumerate(ray, 1):
            if self.floor.get_terrain(position).opaque:
                break
            if distance in GAZE_DISTANCE_RANGE and self.plain_mask[position]:
                origins.append(position)
        return origins

    def create_gaze_spawns(self, cache: Point) -> list[FixtureSpawn]:
        spawns = []
        for axis in (0, 1):
            dx, dy = self.rng.choice([step for step in ORTHOGONALS if step[axis]])
            if not (origins := self._list_gaze_origins(cache, (dx, dy))):
                return []
            spawns.append(self._create_spawn(origins[-1], DIRECTION_NAMES[-dx, -dy]))
        return spawns

    def create_paces_spawns(self, cache: Point) -> list[FixtureSpawn]:
        x, y = origin = self.floor.arrival_position
        if abs(cache[0] - x) + abs(cache[1] - y) not in PACE_COUNT_RANGE:
            return []
        return self._create_distant_spawn(cache, format_offset(origin, cache))

    def create_map_spawns(self, cache: Point) -> list[FixtureSpawn]:
        rx, ry = MAP_RADII
        rect = Rect(cache[0] - rx, cache[1] - ry, 2 * rx + 1, 2 * ry + 1)
        if not all(map(self.floor.contains_point, [(rect.x, rect.y), (rect.right, rect.bottom)])):
            return []
        solid_mask = get_terrain_table().solid.take(self.floor.terrain)
        drawn_mask = dilate_mask(self.public_mask)[rect.slices]
        if _count_matches(solid_mask, solid_mask[rect.slices], drawn_mask) > 1:
            return []
        characters = np.where(drawn_mask, np.where(solid_mask[rect.slices], "#", "."), "?")
        characters[MAP_RADII] = "X"
        drawing = "".join("\n" + "".join(row) for row in characters.T)
        return self._create_distant_spawn(cache, drawing=drawing)

    def create_symmetry_spawns(self, cache: Point) -> list[FixtureSpawn]:
        offsets = self.rng.sample(MARKER_OFFSETS, len(MARKER_OFFSETS))
        rings = (self._create_ring_spawns(cache, add_points(cache, offset)) for offset in offsets)
        return next(filter(None, rings), [])

    def _create_ring_spawns(self, cache: Point, centre: Point) -> list[FixtureSpawn]:
        markers = [add_points(centre, offset) for offset in MARKER_OFFSETS]
        if not all(
            self.floor.contains_point(p) and self.vacant_mask[p] for p in (centre, *markers)
        ):
            return []
        if not self.public_mask[get_square_area(centre, 1).slices].all():
            return []
        marker_id = self.evidence.marker or ""
        marker_spawns = [FixtureSpawn(marker_id, p) for p in markers if p != cache]
        return [self._create_spawn(centre), *marker_spawns]


def _count_matches(mask: Mask, pattern: Mask, compared_mask: Mask) -> int:
    """Return the number of windows of `mask` that equal `pattern` within `compared_mask`."""
    windows = np.lib.stride_tricks.sliding_window_view(mask, pattern.shape)
    return int(((windows == pattern) | ~compared_mask).all(axis=(2, 3)).sum())


def _shuffle_cells(rng: Random, mask: Mask) -> list[Point]:
    positions = mask_to_points(mask)
    rng.shuffle(positions)
    return positions


def place_buried_cache(builder: RegionBuilder) -> None:
    """Place a cache with the evidence that the floor's plan names, or else the first that fits."""
    if not (planned_id := builder.floor_plan.evidence):
        return
    fixtures = get_content().fixture
    for fixture_id in dict.fromkeys((planned_id, *fixtures)):
        evidence = fixtures[fixture_id].locates
        if evidence and _try_place_cache(builder, fixture_id, evidence):
            return
    raise GenerationFailedError(f"no cell suits the cache of {planned_id}")


def _try_place_cache(builder: RegionBuilder, fixture_id: str, evidence: CacheEvidence) -> bool:
    evidence_builder = _EvidenceBuilder(builder, fixture_id, evidence)
    factories: dict[str, Callable[[Point], list[FixtureSpawn]]] = {
        "gaze": evidence_builder.create_gaze_spawns,
        "paces": evidence_builder.create_paces_spawns,
        "map": evidence_builder.create_map_spawns,
        "symmetry": evidence_builder.create_symmetry_spawns,
    }
    open_mask = count_neighbourhood(evidence_builder.public_mask) >= MIN_OPEN_NEIGHBOURHOOD
    for cache in _shuffle_cells(builder.rng, evidence_builder.plain_mask & open_mask):
        if spawns := factories[evidence.kind](cache):
            items = (roll_item(builder.rng, roll, builder.depth) for roll in evidence.holds)
            spawns.append(FixtureSpawn(evidence.cache, cache, True, tuple(filter(None, items))))
            for spawn in spawns:
                builder.add_spawn(spawn)
            return True
    return False
