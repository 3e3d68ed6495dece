"""Allocation of the early altars at which the player chooses a god."""

from game.content.registry import get_content
from game.core.rng import create_rng
from game.mapgen.core.floor_ids import find_matching_floor_ids, get_regions_by_floor, is_boss_floor

EARLY_ALTAR_COUNT = 3


def choose_altar_floors(seed: str) -> dict[str, str]:
    """Return the altars of `EARLY_ALTAR_COUNT` different gods, keyed by different floor ids."""
    rng, gods = create_rng(seed, "altars"), get_content().god
    altar_by_floor: dict[str, str] = {}
    for god in rng.sample(list(gods.values()), len(gods)):
        floor_ids = [
            floor_id
            for floor_id in find_matching_floor_ids(god.places)
            if floor_id in get_regions_by_floor()
            and floor_id not in altar_by_floor
            and not is_boss_floor(floor_id)
        ]
        if floor_ids and len(altar_by_floor) < EARLY_ALTAR_COUNT:
            altar_by_floor[rng.choice(floor_ids)] = god.altar
    return altar_by_floor
