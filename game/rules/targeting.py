"""Projectile paths and areas of effect."""

import math
from collections.abc import Callable

from msgspec import Struct

from game.content.registry import get_content
from game.content.schemas.effects import AreaPattern, Burst, Power
from game.core.geometry import Point, compute_distance, get_neighbours, get_square_area, trace_ray
from game.core.masks import Grid, mask_to_points
from game.ecs.world import World
from game.model.floor import Floor
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.fixture_queries import find_near_fixtures, find_remembered_fixtures
from game.rules.fov import compute_fov_mask, get_disc_mask
from game.rules.occupancy import find_blocking_fixture
from game.rules.player_knowledge import is_creature_visible

CONE_HALF_ANGLE = math.radians(33)
MAX_CONDUCTION_DISTANCE = 5  # water cells that a shock travels
# Predicates on the absolute offset of a cell from the centre of an area.
AREA_PATTERNS: dict[AreaPattern, Callable[[int, int], bool]] = {
    "cross": lambda dx, dy: dx == 0 or dy == 0,
    "saltire": lambda dx, dy: dx == dy,
    "rows": lambda dx, dy: dy % 2 == 0,
    "ring": lambda dx, dy: max(dx, dy) > 1,
}


class AimResult(Struct, frozen=True):
    """The projectile `path`, affected `area` and impact `centre` of an aimed power."""

    path: list[Point]
    area: list[Point]
    centre: Point


def compute_aim(
    world: World, origin: Point, power: Power, target: Point, use_player_knowledge: bool = False
) -> AimResult:
    """Return the cells that `power` reaches when aimed from `origin` at `target`.

    With `use_player_knowledge`, use remembered terrain and visible creatures only. Set it for any
    result that is displayed.
    """
    floor = world.floor
    terrain = floor.memory if use_player_knowledge else floor.terrain
    path: list[Point] = []
    centre = origin
    match power.aim:
        case "self" if power.emitter:
            if use_player_knowledge:
                centres = find_remembered_fixtures(world, origin, power.emitter)
            else:
                emitters = find_near_fixtures(world, origin, power.emitter)
                centres = [world.get_position(emitter) for emitter in emitters]
            cells = (
                cell
                for emitter_centre in centres
                for cell in _filter_by_pattern(
                    compute_burst_area(floor, emitter_centre, power.radius, terrain),
                    emitter_centre,
                    power.pattern,
                )
            )
            area = list(dict.fromkeys(cells))
        case "self":
            area = compute_burst_area(floor, origin, power.radius, terrain)
        case "smite":
            centre = target
            area = compute_burst_area(floor, target, power.radius, terrain)
        case "cone":
            reached = compute_burst_area(floor, origin, power.range, terrain)
            area = [
                position
                for position in reached
                if position != origin
                and _compute_angle(origin, target, position) <= CONE_HALF_ANGLE
            ]
        case "bore":
            area = path = [
                position
                for position in trace_ray(origin, target, power.range)
                if floor.contains_point(position)
            ]
        case "beam":
            path, obstacle_cells = _trace_projectile(
                world, origin, target, power.range, use_player_knowledge, pierces=True
            )
            area = path + obstacle_cells
        case "bolt":
            length = min(power.range, compute_distance(origin, target))
            path, obstacle_cells = _trace_projectile(
                world, origin, target, length, use_player_knowledge, pierces=False
            )
            centre = path[-1] if path else origin
            area = (
                compute_burst_area(floor, centre, power.radius, terrain)
                if power.radius
                else path[-1:]
            )
            area += [position for position in obstacle_cells if position not in area]
    if not power.emitter:
        area = _filter_by_pattern(area, centre, power.pattern)
    return AimResult(
        path, expand_through_water(floor, area, terrain) if power.conducts else area, centre
    )


def _filter_by_pattern(area: list[Point], centre: Point, pattern: AreaPattern) -> list[Point]:
    if pattern == "disc":
        return area
    is_in_pattern = AREA_PATTERNS[pattern]
    return [(x, y) for x, y in area if is_in_pattern(abs(x - centre[0]), abs(y - centre[1]))]


def compute_affected_cells(
    world: World, aim_result: AimResult, power: Power, use_player_knowledge: bool = False
) -> list[Point]:
    """Return `aim_result.area` plus the area of any `Burst` effect of `power`, for warnings."""
    terrain = world.floor.memory if use_player_knowledge else world.floor.terrain
    radii = [
        effect.radius
        for effect in power.effects
        if isinstance(effect, Burst) and effect.on == "target"
    ]
    burst_area = (
        compute_burst_area(world.floor, aim_result.centre, max(radii), terrain) if radii else []
    )
    return list(dict.fromkeys(aim_result.area + burst_area))


def compute_burst_area(
    floor: Floor, centre: Point, radius: int, blocking_terrain: Grid | None
) -> list[Point]:
    """Return the cells within `radius` of `centre`.

    Walls in `blocking_terrain` are included but occlude the cells behind them; `None` disables
    occlusion.
    """
    if not radius:
        return [centre]
    window = get_square_area(centre, radius).slices
    if blocking_terrain is None:
        reached = get_disc_mask(floor, centre, radius, radius)
    else:
        reached = compute_fov_mask(
            floor, ~get_terrain_table().blocks_projectiles[blocking_terrain[window]], centre, radius
        )
    left, top = window[0].start, window[1].start
    return [(left + x, top + y) for x, y in mask_to_points(reached)]


def expand_through_water(floor: Floor, area: list[Point], terrain: Grid) -> list[Point]:
    """Return `area` plus the water cells within `MAX_CONDUCTION_DISTANCE` steps of its
    wet cells.
    """
    wet_mask = get_terrain_table().wet[terrain]
    reached = dict.fromkeys(area)
    frontier = [position for position in area if wet_mask[position]]
    for _ in range(MAX_CONDUCTION_DISTANCE):
        adjacent_cells = dict.fromkeys(
            neighbour for position in frontier for neighbour in get_neighbours(position)
        )
        frontier = [
            position
            for position in adjacent_cells
            if position not in reached and floor.contains_point(position) and wet_mask[position]
        ]
        reached.update(dict.fromkeys(frontier))
    return list(reached)


def _trace_projectile(
    world: World,
    origin: Point,
    target: Point,
    length: int,
    use_player_knowledge: bool,
    pierces: bool,
) -> tuple[list[Point], list[Point]]:
    """Return the cells crossed, and a list holding the obstacle cell if one stopped the
    projectile.
    """
    floor, stops_projectiles, fixture_specs = (
        world.floor,
        get_terrain_table().blocks_projectiles,
        get_content().fixture,
    )
    path: list[Point] = []
    for position in trace_ray(origin, target, length):
        if not floor.contains_point(position):
            break
        occupant = world.creature_by_position.get(position)
        if use_player_knowledge:
            occupant = occupant if occupant and is_creature_visible(world, occupant) else None
            remembered_entities = floor.remembered_entities.get(position, ())
            is_wall = floor.memory.item(position) != UNKNOWN_TERRAIN and stops_projectiles.item(
                floor.memory.item(position)
            )
            blocked = is_wall or any(
                remembered.fixture and fixture_specs[remembered.fixture].blocks
                for remembered in remembered_entities
            )
        else:
            blocked = (
                stops_projectiles.item(floor.terrain.item(position))
                or find_blocking_fixture(world, position) is not None
            )
        if blocked and not occupant:
            return path, [position]
        path.append(position)
        if occupant and not pierces:
            break
    return path, []


def _compute_angle(origin: Point, first_point: Point, second_point: Point) -> float:
    first_angle, second_angle = (
        math.atan2(position[1] - origin[1], position[0] - origin[0])
        for position in (first_point, second_point)
    )
    return abs((first_angle - second_angle + math.pi) % math.tau - math.pi)
