"""Allocation of one buried cache to each region that has hidden rooms."""

from itertools import cycle

from game.content.registry import get_content
from game.core.rng import create_rng
from game.mapgen.core.floor_ids import find_matching_floor_ids


def choose_evidence_floors(seed: str) -> dict[str, str]:
    """Return evidence fixture ids by floor id. No kind repeats until all have been used."""
    rng, content = create_rng(seed, "caches"), get_content()
    fixture_ids = [spec.id for spec in content.fixture.values() if spec.locates]
    rng.shuffle(fixture_ids)
    floor_ids = [
        rng.choice(candidates)
        for region in content.region.values()
        if (candidates := find_matching_floor_ids(region.hidden_on))
    ]
    return dict(zip(floor_ids, cycle(fixture_ids), strict=False))
