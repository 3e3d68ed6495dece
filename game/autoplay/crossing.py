"""The hazards that automatic movement may cross while the player is protected from them."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from game.content.registry import get_content
from game.core.geometry import Point
from game.core.masks import Mask, dilate_mask
from game.core.pathfinding import UNREACHABLE, DistanceMap, compute_distance_map, flood_fill
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.model.terrain import get_terrain_table
from game.rules.player_knowledge import get_safe_mask
from game.rules.protection import (
    PERMANENT_TURNS,
    STATUS_WARNING_TURNS,
    get_field_protection_turns,
    get_flight_turns,
)
from game.rules.stats import get_stats

# The expiry warning interrupts an automatic action, so a crossing must end before it.
SAFETY_MARGIN_TURNS = STATUS_WARNING_TURNS + 2


class Crossing(Struct, frozen=True):
    """The player's protection on one turn. The default value allows no crossing."""

    can_fly: bool = False
    field_ids: tuple[str, ...] = ()  # harmful fields that cannot affect the player
    # The masks are None unless some protection is temporary.
    refuge_mask: Mask | None = None  # safe cells that need no protection to leave the floor from
    forbidden_mask: Mask | None = None  # cells too far to visit and return from in time
    is_overdue: bool = False  # the player is outside `refuge_mask` with no turn to spare


def get_terrain_hazard_mask(world: World) -> Mask:
    """Return the mask of remembered chasms, lava and other terrain hazards."""
    terrain_table = get_terrain_table()
    hazard_mask: Mask = ~(terrain_table.solid | terrain_table.walkable).take(world.floor.memory)
    return hazard_mask


def plan_crossing(world: World, field_mask_by_id: dict[str, Mask]) -> Crossing:
    """Return where the player may go, given the known harmful fields in `field_mask_by_id`."""
    floor, position = world.floor, world.get_position(PLAYER_ID)
    flight_turns = get_flight_turns(world)
    turns_by_field = {
        field_id: turns
        for field_id in field_mask_by_id
        if (turns := get_field_protection_turns(world, get_content().field[field_id]))
    }
    if not flight_turns and not turns_by_field:
        return Crossing()
    crossing = Crossing(bool(flight_turns), tuple(turns_by_field))
    terrain_hazard_mask = get_terrain_hazard_mask(world)
    expiring_hazards = [
        (mask, turns)
        for mask, turns in (
            (terrain_hazard_mask, flight_turns),
            *((field_mask_by_id[field_id], turns) for field_id, turns in turns_by_field.items()),
        )
        if 0 < turns < PERMANENT_TURNS and mask.any()
    ]
    if not expiring_hazards:
        return crossing
    passable_mask = get_safe_mask(floor, crossing.field_ids) | (
        terrain_hazard_mask & crossing.can_fly
    )
    hazard_mask = np.logical_or.reduce([mask for mask, _ in expiring_hazards])
    refuge_mask = _find_refuge_mask(world, hazard_mask, passable_mask)
    spare_turns = min(turns for _, turns in expiring_hazards) - SAFETY_MARGIN_TURNS
    step_limit = spare_turns * TICKS_PER_TURN // get_stats(world, PLAYER_ID).move_ticks
    outward_steps = compute_distance_map(passable_mask, position).astype(np.int64)
    return_steps = _compute_steps_to_mask(refuge_mask, passable_mask, position)
    if return_steps.item(position) == UNREACHABLE:  # gas fills every known cell
        return replace(
            crossing, forbidden_mask=terrain_hazard_mask & (flight_turns < PERMANENT_TURNS)
        )
    is_allowed = (outward_steps + return_steps <= step_limit) | (
        return_steps < max(1, return_steps.item(position))  # moving towards the refuge always is
    )
    return replace(
        crossing,
        refuge_mask=refuge_mask,
        forbidden_mask=~is_allowed,
        is_overdue=return_steps.item(position) >= max(1, step_limit),
    )


def _find_refuge_mask(world: World, hazard_mask: Mask, passable_mask: Mask) -> Mask:
    """Return the cells that connect to a known exit or the arrival cell without `hazard_mask`.

    If the player can reach none of them, return every cell outside `hazard_mask`.
    """
    floor, position = world.floor, world.get_position(PLAYER_ID)
    ground_mask = (get_terrain_table().walkable.take(floor.memory) | passable_mask) & ~hazard_mask
    refuge_mask = floor.create_mask(())
    for anchor in (floor.arrival_position, *floor.exits):
        if ground_mask.item(anchor) and not refuge_mask.item(anchor):
            refuge_mask |= flood_fill(ground_mask, anchor)
    is_reachable = (flood_fill(passable_mask, position) & refuge_mask).any()
    return refuge_mask if is_reachable else ground_mask


def _compute_steps_to_mask(goal_mask: Mask, passable_mask: Mask, start: Point) -> DistanceMap:
    """Return the number of steps from each cell to `goal_mask`, or `UNREACHABLE`."""
    steps = np.full(goal_mask.shape, UNREACHABLE, np.int32)
    passable_mask = passable_mask.copy()
    passable_mask[start] = True
    frontier_mask, step_count = goal_mask, 0
    while frontier_mask.any():
        steps[frontier_mask] = step_count
        frontier_mask = dilate_mask(frontier_mask) & passable_mask & (steps == UNREACHABLE)
        step_count += 1
    return steps
