"""Free-cell queries for creatures and items."""

from collections import deque
from collections.abc import Iterator

from game.content.schemas.environment import TerrainSpec
from game.content.schemas.modifiers import FlagSet
from game.core.geometry import Point
from game.ecs.fixture_components import Obstacle
from game.ecs.world import World

NO_MOVEMENT_FLAGS: FlagSet = frozenset()


def find_blocking_fixture(world: World, position: Point) -> int | None:
    """Return the blocking fixture at `position`, such as a statue or boulder, or `None`."""
    if position not in world.objects_by_position:
        return None
    return next((entity for entity, _ in world.get_components_at(position, Obstacle)), None)


def can_occupy_terrain(terrain_spec: TerrainSpec, flags: FlagSet) -> bool:
    """Return whether a creature with `flags` can occupy `terrain_spec` without damage."""
    if "aquatic" in flags:
        return terrain_spec.wet
    if terrain_spec.solid:
        return "phasing" in flags and bool(terrain_spec.reacts.get("dig"))
    return not terrain_spec.hazard or "flying" in flags


def is_cell_free(world: World, position: Point, flags: FlagSet = NO_MOVEMENT_FLAGS) -> bool:
    """Return whether `position` is unoccupied, unblocked and safe for a creature with `flags`."""
    return (
        position not in world.creature_by_position
        and can_occupy_terrain(world.floor.get_terrain(position), flags)
        and find_blocking_fixture(world, position) is None
    )


def iter_cells_by_distance(world: World, start: Point) -> Iterator[Point]:
    """Yield every cell breadth-first from `start`; cells behind walls follow all those that are
    not.
    """
    floor, visited = world.floor, {start}
    open_queue, solid_queue = deque([start]), deque[Point]()
    while open_queue or solid_queue:
        position = (open_queue or solid_queue).popleft()
        yield position
        for neighbour in floor.list_neighbours(position):
            if neighbour not in visited:
                visited.add(neighbour)
                (solid_queue if floor.get_terrain(neighbour).solid else open_queue).append(
                    neighbour
                )


def find_nearest_free_cell(
    world: World, start: Point, flags: FlagSet = NO_MOVEMENT_FLAGS
) -> Point | None:
    return next(
        (
            position
            for position in iter_cells_by_distance(world, start)
            if is_cell_free(world, position, flags)
        ),
        None,
    )


def find_nearest_item_cell(world: World, start: Point) -> Point:
    """Return the walkable, unblocked cell nearest to `start`, or `start` if there is none."""
    for position in iter_cells_by_distance(world, start):
        if (
            can_occupy_terrain(world.floor.get_terrain(position), NO_MOVEMENT_FLAGS)
            and find_blocking_fixture(world, position) is None
        ):
            return position
    return start
