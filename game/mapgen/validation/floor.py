"""Validate that a floor can be completed."""

from collections.abc import Iterator

from game.content.limits import MAX_FLOOR_ITEMS
from game.core.masks import Mask, mask_to_points
from game.core.pathfinding import flood_fill
from game.mapgen.core.map_builder import is_obstacle
from game.mapgen.validation.reachability import ReachabilitySolver, ToolSet
from game.model.blueprint import Blueprint, ItemSpawn
from game.model.terrain import get_terrain_table

_OPTIONAL_ROOM_KINDS = ("special", "hidden", "monster")


def validate_floor(
    blueprint: Blueprint, initial_tools: ToolSet = frozenset(), strict: bool = True
) -> list[str]:
    """Return one message per validation error in `blueprint`; empty if it is valid.

    `initial_tools` are the tools that the player is guaranteed to arrive with. If `strict`, exits
    must also be reachable without a secret door, item, trap or monster room. Otherwise equipment
    found on the floor (a pick, boots) counts as a tool.
    """
    floor = blueprint.floor
    if (
        not floor.contains_point(floor.arrival_position)
        or not get_terrain_table().walkable[floor.terrain[floor.arrival_position]]
    ):
        return [f"the arrival {floor.arrival_position} is not walkable"]
    errors = list(_check_exits_match_stairs(blueprint))
    if (item_count := sum(isinstance(s, ItemSpawn) for s in blueprint.spawns)) > MAX_FLOOR_ITEMS:
        return [f"{item_count:,} items exceed the limit of {MAX_FLOOR_ITEMS:,} on one floor"]
    if strict:
        reachable = compute_directly_reachable_mask(blueprint)
        for position, link in floor.exits.items():
            room = floor.get_room_at(position)
            if not reachable[position] and not (room and room.kind in _OPTIONAL_ROOM_KINDS):
                errors.append(
                    f"no direct path reaches the exit to {link.destination} at {position}"
                )
    solver = ReachabilitySolver(
        blueprint, floor.arrival_position, initial_tools, collects_tools=not strict
    )
    errors += solver.list_errors()
    if (
        floor.landing_position
        and not ReachabilitySolver(blueprint, floor.landing_position, initial_tools).reachable_mask[
            floor.arrival_position
        ]
    ):
        errors.append(f"no exit is reachable from the landing at {floor.landing_position}")
    return errors


def compute_directly_reachable_mask(blueprint: Blueprint) -> Mask:
    """Return the cells reachable from the arrival without tools, obstacles or monster rooms."""
    floor = blueprint.floor
    passable = get_terrain_table().walkable.take(floor.terrain)
    for spawn in filter(is_obstacle, blueprint.spawns):
        passable[spawn.position] = False
    for room in floor.rooms:
        if room.kind == "monster":
            passable[room.rect.to_inset().slices] = False
    return flood_fill(passable, floor.arrival_position)


def _check_exits_match_stairs(blueprint: Blueprint) -> Iterator[str]:
    floor = blueprint.floor
    stair_mask = get_terrain_table().stair.take(floor.terrain)
    for position in mask_to_points(stair_mask):
        if position not in floor.exits and position != floor.arrival_position:
            yield f"the {floor.get_terrain(position).name} at {position} has no destination"
    for position, link in floor.exits.items():
        if not stair_mask[position] or not link.destination:
            yield f"the exit to {link.destination or 'nowhere'} at {position} has no stair"
