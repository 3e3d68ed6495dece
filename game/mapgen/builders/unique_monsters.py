"""Allocation of the named monsters that appear at most once in a run."""

from collections import defaultdict

from game.content.registry import get_content
from game.core.floor_id import MAIN_BRANCH
from game.core.rng import create_rng, roll_range
from game.mapgen.core.floor_ids import find_matching_floor_ids, get_regions_by_floor, is_boss_floor

MAIN_BRANCH_UNIQUE_COUNT = (4, 5)  # at most one in each region
SIDE_BRANCH_UNIQUE_COUNT = 1


def choose_unique_monsters(seed: str) -> list[tuple[str, str]]:
    """Return `(floor_id, monster_id)` for each unique of the run; no monster occurs twice."""
    rng, region_by_floor = create_rng(seed, "unique monsters"), get_regions_by_floor()
    floors_by_region: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for spec in get_content().monster.values():
        for floor_id in find_matching_floor_ids(spec.unique_on) if spec.unique_on else ():
            if floor_id in region_by_floor and not is_boss_floor(floor_id):
                floors_by_region[region_by_floor[floor_id].id][spec.id].append(floor_id)
    remaining_counts = {
        True: roll_range(rng, MAIN_BRANCH_UNIQUE_COUNT),
        False: SIDE_BRANCH_UNIQUE_COUNT,
    }
    floor_by_monster: dict[str, str] = {}
    for region_id in rng.sample(list(floors_by_region), len(floors_by_region)):
        is_main_branch = get_content().region[region_id].branch == MAIN_BRANCH
        candidates = [key for key in floors_by_region[region_id] if key not in floor_by_monster]
        if candidates and remaining_counts[is_main_branch]:
            remaining_counts[is_main_branch] -= 1
            monster_id = rng.choice(candidates)
            floor_by_monster[monster_id] = rng.choice(floors_by_region[region_id][monster_id])
    return [(floor_id, monster_id) for monster_id, floor_id in floor_by_monster.items()]
