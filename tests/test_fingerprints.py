"""Pins generation, field of view and pathfinding across platforms and library versions.

After a deliberate change to content or generation, rewrite fingerprints.json with:

    python -m tests.test_fingerprints

The noise, field-of-view and path fingerprints use no content, so they are constants in this file.
"""

import builtins
import json
import math
from hashlib import blake2b
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import tcod.path

from game.core.geometry import get_square_area
from game.core.pathfinding import compute_distance_map, find_cheapest_path
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.core.floor_ids import list_floor_ids
from game.mapgen.core.mask_ops import generate_heightmap
from game.mapgen.generator import generate_floor
from game.mapgen.json_export import serialize_floor
from game.rules.fov import compute_fov_mask

FINGERPRINTS_PATH = Path(__file__).with_name("fingerprints.json")
SEEDS = ("1", "25")
GRID_SHAPE = (41, 31)
NOISE_FINGERPRINT = "2d5add6fb55ecaac"
FIELD_OF_VIEW_FINGERPRINT = "ad08d023cd238624"
PATH_FINGERPRINT = "ca22954a19619582"


def compute_fingerprint(value):
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()


def compute_floor_fingerprint(plan, floor_id):
    return compute_fingerprint(serialize_floor(generate_floor(plan, floor_id), plan.seed))


def compute_dungeon_fingerprints(seed):
    plan = create_dungeon_plan(seed)
    return {floor_id: compute_floor_fingerprint(plan, floor_id) for floor_id in list_floor_ids()}


def load_expected_fingerprints(seed):
    return json.loads(FINGERPRINTS_PATH.read_bytes())[seed]


def create_random_grid(seed):
    """Return an array of `GRID_SHAPE` with uniform values from 0 to 255."""
    data = Random(seed).randbytes(math.prod(GRID_SHAPE))
    return np.frombuffer(data, np.uint8).reshape(GRID_SHAPE)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_floors_match_fingerprints(seed):
    assert compute_dungeon_fingerprints(seed) == load_expected_fingerprints(seed), (
        "if the change is deliberate, run `python -m tests.test_fingerprints`"
    )


def test_generation_never_passes_floats_to_builtin_sum(monkeypatch):
    """`sum` of floats rounds differently from Python 3.12, which 3.11 alone would not reveal."""
    builtin_sum = sum

    def sum_non_floats(values, start=0):
        total = builtin_sum(values, start)
        assert not isinstance(total, float), "use sum_in_order for floats"
        return total

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "sum", sum_non_floats)
        compute_dungeon_fingerprints(SEEDS[0])


def test_noise_matches_fingerprint():
    heightmaps = [
        generate_heightmap(Random(seed), (78, 36), scale).tolist()
        for seed, scale in enumerate((0.1, 1, 1.3, 1.6, 4))
    ]
    assert compute_fingerprint(heightmaps) == NOISE_FINGERPRINT


def test_field_of_view_matches_fingerprint():
    visible_masks = []
    for seed in range(200):
        transparent = create_random_grid(seed) >= 8 + seed % 60
        floor = SimpleNamespace(terrain=transparent)
        for centre, radius in (((20, 15), 8), ((20, 15), 15), ((2, 28), 8)):
            window = transparent[get_square_area(centre, radius).slices]
            visible_masks.append(compute_fov_mask(floor, window, centre, radius).tolist())
    assert compute_fingerprint(visible_masks) == FIELD_OF_VIEW_FINGERPRINT


def test_paths_match_fingerprint():
    """Small costs produce many equal-cost paths, so this also pins tie-breaking."""
    results = []
    for seed in range(40):
        grid, start = create_random_grid(seed), (20, 15)
        costs = np.where(grid < 50, 0, 1 + grid % (1 + seed % 3)).astype(np.int32)
        results.append(find_cheapest_path(costs, start, grid == 255))
        for diagonal_cost in (0, 1):
            distances = compute_distance_map(costs, start, diagonal_cost)
            path = tcod.path.hillclimb2d(distances, (1, 1), True, bool(diagonal_cost))
            results += [distances.tolist(), path.tolist()]
    assert compute_fingerprint(results) == PATH_FINGERPRINT


if __name__ == "__main__":
    fingerprints = {seed: compute_dungeon_fingerprints(seed) for seed in SEEDS}
    FINGERPRINTS_PATH.write_text(json.dumps(fingerprints, indent=2) + "\n", newline="\n")
