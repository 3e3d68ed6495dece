"""Automatic rest, run and fight actions."""

from game.autoplay.cost_map import find_known_monster_rooms
from game.autoplay.landmarks import format_bearing, get_harmful_field_name
from game.autoplay.runner import AutoAction, AutoActionRunner
from game.autoplay.stop import COMPLETED, Stop, StopReason, create_stop
from game.autoplay.stop_messages import format_monster_list
from game.autoplay.travel import (
    get_neighbourhood_mask,
    get_refusal_reason,
    get_telegraph_refusal,
    is_hovering_temporarily,
)
from game.content.registry import get_content
from game.core.geometry import (
    DIRECTIONS,
    ORTHOGONALS,
    Point,
    add_points,
    compute_distance,
    get_direction,
    get_square_area,
)
from game.core.grammar import format_count
from game.ecs.components import Health, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.model.commands import Attack, Move, Wait
from game.model.floor import Floor
from game.model.terrain import get_terrain_table
from game.rules.damage import is_damage_immune
from game.rules.fov import is_line_clear
from game.rules.naming import get_definite_name
from game.rules.player_knowledge import (
    get_visible_enemies,
    is_asleep,
    is_parrying,
)
from game.rules.protection import is_about_to_fall, is_field_dangerous
from game.rules.stats import get_health_percent, get_max_mana, get_stats


def _should_outlast(status_id: str) -> bool:
    spec = get_content().status[status_id]
    return spec.harmful or "sealed" in spec.flags


def needs_rest(world: World) -> bool:
    heals = "no_regeneration" not in get_stats(world, PLAYER_ID).flags
    statuses = world.get_component(PLAYER_ID, StatusEffects).statuses
    player = world.get_component(PLAYER_ID, Player)
    is_starving = not heals and player.food <= 0  # mana regenerates, but waiting costs health
    return (
        (heals and get_health_percent(world, PLAYER_ID) < 100)
        or (not is_starving and player.mana < get_max_mana(world))
        or any(turns and _should_outlast(status) for status, turns in statuses.items())
    )


def _get_rest_hazard(runner: AutoActionRunner) -> Stop | None:
    """Return a stop if waiting in the player's cell would end in a known hazard, else None."""
    world, floor = runner.world, runner.world.floor
    position = world.get_position(PLAYER_ID)
    if is_hovering_temporarily(runner, position) or (
        runner.cost_map.crossing.is_overdue and runner.cost_map.crossing.can_fly
    ):
        return create_stop(StopReason.REFUSED, "autoplay.flight_expiring")
    if field := get_harmful_field_name(world):
        return create_stop(StopReason.REFUSED, "autoplay.rest_in_field", field=field)
    window = get_square_area(position, 1).slices
    for field_id, strength in floor.fields.items():
        spec = get_content().field[field_id]
        can_spread_here = spec.spreads == "gas" or (
            spec.spreads == "fuel" and floor.get_terrain(position).fuel
        )
        is_adjacent = strength[window][floor.visible[window]].any()
        if can_spread_here and is_adjacent and is_field_dangerous(world, spec):
            return create_stop(StopReason.REFUSED, "autoplay.rest_near_field", field=spec.name)
    return None


def rest_until_recovered(runner: AutoActionRunner) -> AutoAction:
    """Wait until HP and mana are full and timed harmful statuses have expired."""
    world = runner.world
    if pursuers := runner.list_pursuers():
        return create_stop(
            StopReason.REFUSED,
            "autoplay.rest_pursued",
            monsters=format_monster_list(world, pursuers),
        )
    if stop := _get_rest_hazard(runner):
        return stop
    start_turn = world.run.turn
    while needs_rest(world):
        yield Wait()
        if stop := _get_rest_hazard(runner):
            return stop
    if get_health_percent(world, PLAYER_ID) < 100:
        statuses = [
            get_content().status[status]
            for status in world.get_component(PLAYER_ID, StatusEffects).statuses
        ]
        causes = [status.name for status in statuses if "no_regeneration" in status.flags]
        if causes:
            return create_stop(StopReason.REFUSED, "autoplay.healing_prevented", status=causes[0])
        return create_stop(StopReason.REFUSED, "autoplay.no_healing")
    if turn_count := world.run.turn - start_turn:
        return create_stop(
            StopReason.COMPLETED, "autoplay.rested", duration=format_count(turn_count, "turn")
        )
    return create_stop(StopReason.COMPLETED, "autoplay.no_rest_needed")


def run_in_direction(runner: AutoActionRunner, direction: Point) -> AutoAction:
    """Move in `direction`, following corridor bends, until a junction or point of interest."""
    world, floor = runner.world, runner.world.floor
    if stop := get_refusal_reason(runner):
        return stop
    if not _is_safe(runner, add_points(world.get_position(PLAYER_ID), direction)):
        return create_stop(StopReason.NO_PATH, "autoplay.run_blocked")
    visited = {world.get_position(PLAYER_ID)}
    while True:
        previous_position = world.get_position(PLAYER_ID)
        yield Move(direction)
        player_position = world.get_position(PLAYER_ID)
        if (
            player_position in visited
            or world.floor is not floor
            or _is_point_of_interest(floor, player_position)
        ):
            return COMPLETED
        visited.add(player_position)
        if _is_corridor(floor, player_position):
            exits = [
                d
                for d in ORTHOGONALS
                if _is_open(floor, add_points(player_position, d))
                and add_points(player_position, d) not in visited
            ]
            if len(exits) > 1 and direction in ORTHOGONALS:
                return COMPLETED
            direction = exits[0] if len(exits) == 1 else direction
        elif _is_corridor(floor, previous_position) or _has_side_feature(
            floor, previous_position, player_position, direction
        ):
            return COMPLETED
        if not _is_safe(runner, add_points(player_position, direction)):
            return COMPLETED


def _is_safe(runner: AutoActionRunner, position: Point) -> bool:
    return (
        runner.world.floor.contains_point(position)
        and bool(runner.cost_map.compute_costs().item(position))
        and not is_hovering_temporarily(runner, position)
    )


def _is_open(floor: Floor, position: Point) -> bool:
    return not floor.get_remembered_terrain(position).solid


def _is_point_of_interest(floor: Floor, position: Point) -> bool:
    terrain_spec = floor.get_remembered_terrain(position)
    is_door = "open" in terrain_spec.reacts or "close" in terrain_spec.reacts
    return bool(position in floor.remembered_entities or terrain_spec.stair or is_door)


def _is_corridor(floor: Floor, position: Point) -> bool:
    """Return whether `position` belongs to no open 2x2 block."""
    return not any(
        all(_is_open(floor, add_points(position, d)) for d in ((dx, 0), (0, dy), (dx, dy)))
        for dx, dy in DIRECTIONS[4:]
    )


def _has_side_feature(
    floor: Floor, previous_position: Point, player_position: Point, direction: Point
) -> bool:
    dx, dy = direction
    return any(
        _is_point_of_interest(floor, add_points(player_position, side))
        or (
            _is_open(floor, add_points(player_position, side))
            and not _is_open(floor, add_points(previous_position, side))
        )
        for side in ((-dy, dx), (dy, -dx))
    )


def _is_aquatic(world: World, monster: int) -> bool:
    return "aquatic" in get_stats(world, monster).flags


def fight_nearest_threat(runner: AutoActionRunner, min_hp_percent: float = 50) -> AutoAction:
    """Attack or step towards the nearest threat once; refuse below `min_hp_percent`."""
    world, player_position = runner.world, runner.world.get_position(PLAYER_ID)
    threats = sorted(
        get_visible_enemies(world),
        key=lambda monster: (
            is_damage_immune(world, monster),
            is_asleep(world, monster),
            compute_distance(player_position, world.get_position(monster)),
            world.get_component(monster, Health).hp,
        ),
    )
    if not threats and (lost_threat := runner.get_recent_threat()):
        name = format_monster_list(world, [lost_threat[0]])
        bearing = format_bearing(player_position, lost_threat[1])
        return create_stop(
            StopReason.REFUSED, "autoplay.target_lost", monster=name, bearing=bearing
        )
    if not threats:
        return create_stop(StopReason.REFUSED, "autoplay.no_target")
    if refusal := get_telegraph_refusal(world):
        return refusal
    if is_parrying(get_stats(world, threats[0])):
        return create_stop(StopReason.REFUSED, "autoplay.parrying")
    if is_about_to_fall(world) or (
        runner.cost_map.crossing.is_overdue and runner.cost_map.crossing.can_fly
    ):
        return create_stop(StopReason.REFUSED, "autoplay.flight_expiring")
    if get_health_percent(world, PLAYER_ID) < min_hp_percent:
        return create_stop(StopReason.REFUSED, "autoplay.low_health")
    reach = get_stats(world, PLAYER_ID).reach
    for monster in threats:
        position = world.get_position(monster)
        if compute_distance(player_position, position) <= reach and is_line_clear(
            world.floor, ~get_terrain_table().blocks_projectiles, player_position, position
        ):
            yield Attack(target=position)
            return COMPLETED
        if stop := get_refusal_reason(runner, require_safety=False):
            return stop
        if _is_aquatic(world, monster):
            continue
        goals = get_neighbourhood_mask(world.floor, position)
        path = runner.cost_map.find_path(goals, allow_threatened=True)
        step = path[-1] if path else runner.cost_map.find_optimistic_step(goals)
        if step and not is_hovering_temporarily(runner, step):
            yield Move(get_direction(player_position, step))
            return COMPLETED
    name = get_definite_name(world, threats[0])
    if _is_aquatic(world, threats[0]):
        return create_stop(StopReason.NO_PATH, "autoplay.target_aquatic", monster=name)
    if world.floor.get_room_at(world.get_position(threats[0])) in find_known_monster_rooms(
        world.floor
    ):
        return create_stop(StopReason.NO_PATH, "autoplay.target_in_monster_room", monster=name)
    return create_stop(StopReason.NO_PATH, "autoplay.target_unreachable", monster=name)
