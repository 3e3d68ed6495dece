"""Auto-search for secret doors at clues and dead ends."""

import numpy as np

from game.autoplay.landmarks import classify_landmark, has_unsearched_wall
from game.autoplay.runner import AutoAction, AutoActionRunner
from game.autoplay.stop import StopReason, create_stop
from game.autoplay.travel import follow_path, get_refusal_reason, return_to_refuge
from game.core.masks import Mask, mask_to_points
from game.model.commands import Search
from game.model.floor import Floor
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table


def find_search_positions(floor: Floor) -> Mask:
    """Return the mask of clues and dead ends that have an unsearched wall in range."""
    clues = [
        position
        for position, sightings in floor.remembered_entities.items()
        if classify_landmark(floor, position, sightings[0]) == "clue"
    ]
    dead_ends = [
        position
        for position in mask_to_points(_find_dead_ends(floor))
        if has_unsearched_wall(floor, position)
    ]
    return floor.create_mask(clues + dead_ends)


def _find_dead_ends(floor: Floor) -> Mask:
    """Return the mask of corridor ends, excluding alcoves in room walls."""
    open_mask = ~get_terrain_table().solid.take(floor.memory) | (floor.memory == UNKNOWN_TERRAIN)
    padded = np.pad(open_mask, 1).astype(np.int8)
    row_sums = padded[:-2] + padded[1:-1] + padded[2:]
    neighbour_counts = row_sums[:, :-2] + row_sums[:, 1:-1] + row_sums[:, 2:] - open_mask
    dead_ends: Mask = get_terrain_table().plain.take(floor.memory) & (neighbour_counts == 1)
    return dead_ends


def search_clues(runner: AutoActionRunner) -> AutoAction:
    """Walk to each search position in turn and search there."""
    floor, cost_map = runner.world.floor, runner.cost_map
    if stop := get_refusal_reason(runner):
        return stop
    while runner.cost_map is cost_map and (goals := find_search_positions(floor)).any():
        path = cost_map.find_path(goals)
        if path is None or (path and not cost_map.is_safe_step(path[-1])):
            yield from return_to_refuge(runner)
            return create_stop(StopReason.CLUES_UNREACHABLE, "autoplay.clues_unreachable")
        if (yield from follow_path(runner, path)):
            yield Search()
    yield from return_to_refuge(runner)
    return create_stop(StopReason.COMPLETED, "autoplay.no_clues")
