"""Automatic travel to a cell, to stairs or to another floor."""

from collections import deque
from collections.abc import Callable, Generator

from game.autoplay.crossing import get_terrain_hazard_mask
from game.autoplay.floor_cache import FloorCache
from game.autoplay.landmarks import find_known_stairs, format_bearing, get_harmful_field_name
from game.autoplay.runner import AutoAction, AutoActionRunner
from game.autoplay.stop import COMPLETED, Stop, StopReason, create_stop
from game.autoplay.stop_messages import format_monster_list
from game.content.registry import get_content
from game.content.schemas.creatures import StatusSpec
from game.content.schemas.effects import Damage, Win
from game.core.floor_id import RETURN_PORTAL, is_same_branch
from game.core.geometry import Point, compute_distance, get_direction, get_square_area
from game.core.grammar import add_indefinite_article
from game.core.masks import Mask
from game.ecs.components import StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.engine.game import Game
from game.model.commands import Command, Move, TakeStairs
from game.model.floor import Floor
from game.model.terrain import UNKNOWN_TERRAIN
from game.rules.naming import format_monster_name
from game.rules.protection import PERMANENT_TURNS, get_flight_turns
from game.rules.stats import get_stats
from game.rules.telegraphs import get_telegraphed_cells, is_player_tracked

PathTraversal = Generator[Command, None, bool]


def get_neighbourhood_mask(floor: Floor, position: Point) -> Mask:
    """Return the mask of `position` and its 8 neighbours."""
    mask = floor.create_mask(())
    mask[get_square_area(position, 1).slices] = True
    return mask


def _find_step_damage_status(world: World) -> StatusSpec | None:
    """Return a timed status of the player whose `on_move` hook deals damage, or None."""
    statuses = world.get_component(PLAYER_ID, StatusEffects).statuses
    for status_id, turns_left in statuses.items():
        spec = get_content().status[status_id]
        if turns_left and any(isinstance(effect, Damage) for effect in spec.on_move):
            return spec
    return None


def get_telegraph_refusal(world: World) -> Stop | None:
    """Return a refusal with advice if a wind-up is aimed at the player, or None."""
    if is_player_tracked(world):
        return create_stop(StopReason.REFUSED, "autoplay.tracked")
    if world.get_position(PLAYER_ID) in get_telegraphed_cells(world):
        return create_stop(StopReason.REFUSED, "autoplay.telegraphed")
    return None


def get_refusal_reason(runner: AutoActionRunner, require_safety: bool = True) -> Stop | None:
    """Return why automatic movement must not start, or None.

    With `require_safety` false only confusion or damage on each step prevents it, so the player
    can flee.
    """
    if require_safety and (refusal := get_telegraph_refusal(runner.world)):
        return refusal
    if require_safety and (field := get_harmful_field_name(runner.world)):
        return create_stop(StopReason.REFUSED, "autoplay.in_field", field=field)
    if "confused" in get_stats(runner.world, PLAYER_ID).flags:
        return create_stop(StopReason.REFUSED, "autoplay.confused")
    if status := _find_step_damage_status(runner.world):
        return create_stop(StopReason.REFUSED, "autoplay.step_damage", status=status.name)
    if require_safety and (pursuers := runner.list_pursuers()):
        return create_stop(
            StopReason.REFUSED,
            "autoplay.pursued",
            monsters=format_monster_list(runner.world, pursuers),
        )
    return None


def follow_path(
    runner: AutoActionRunner, path: list[Point], should_continue: Callable[[], bool] = lambda: True
) -> PathTraversal:
    """Follow `path` while it is safe and `should_continue()` is true; return whether it ended."""
    world, cost_map = runner.world, runner.cost_map
    while path:
        player_position, next_position = world.get_position(PLAYER_ID), path[-1]
        if (
            runner.cost_map is not cost_map
            or compute_distance(player_position, next_position) != 1
            or not cost_map.is_safe_step(next_position)
        ):
            return False
        yield Move(get_direction(player_position, next_position))
        # Opening a door can take a move of its own.
        if world.get_position(PLAYER_ID) == next_position:
            path.pop()
        if not should_continue():
            return False
    return True


def return_to_refuge(runner: AutoActionRunner) -> Generator[Command, None, None]:
    """Leave any area that the player can leave only while temporary protection lasts."""
    cost_map = runner.cost_map
    while (
        runner.cost_map is cost_map
        and (refuge_mask := cost_map.crossing.refuge_mask) is not None
        and (path := cost_map.find_path(refuge_mask, allow_threatened=True))
        and cost_map.is_safe_step(path[-1])
    ):
        yield from follow_path(runner, path[-1:])


def is_hovering_temporarily(runner: AutoActionRunner, position: Point) -> bool:
    """Return whether only temporary flight would keep the player safe at `position`."""
    is_hazard = runner.world.floor.get_remembered_terrain(position).hazard
    return bool(is_hazard) and get_flight_turns(runner.world) < PERMANENT_TURNS


def travel_to_nearest(runner: AutoActionRunner, goals: Mask) -> AutoAction:
    """Walk to the nearest cell of `goals`. Return `COMPLETED` on arrival."""
    cost_map = runner.cost_map
    if stop := get_refusal_reason(runner, require_safety=False):
        return stop
    if get_flight_turns(runner.world) < PERMANENT_TURNS:
        goals = goals & ~get_terrain_hazard_mask(runner.world)
    while runner.cost_map is cost_map and (path := cost_map.find_path(goals)) is not None:
        if path and not cost_map.is_safe_step(path[-1]):
            break
        if (yield from follow_path(runner, path)):
            return COMPLETED
    if cost_map.crossing.is_overdue or is_hovering_temporarily(
        runner, runner.world.get_position(PLAYER_ID)
    ):
        yield from return_to_refuge(runner)
    if runner.cost_map is cost_map and (obstacle := cost_map.find_obstacle(goals)):
        name, position = obstacle
        bearing = format_bearing(runner.world.get_position(PLAYER_ID), position)
        return create_stop(
            StopReason.NO_PATH, "autoplay.obstructed", obstacle=name, bearing=bearing
        )
    return create_stop(StopReason.NO_PATH, "autoplay.no_safe_path")


def travel_to_cell(runner: AutoActionRunner, goal: Point) -> AutoAction:
    """Walk to `goal`, or next to it if it cannot be entered."""
    floor = runner.world.floor
    is_vacant = (
        runner.cost_map.compute_costs().item(goal)
        and goal not in floor.npc_positions.values()
        and not is_hovering_temporarily(runner, goal)
    )
    standable = is_vacant or goal == runner.world.get_position(PLAYER_ID)
    stop = yield from travel_to_nearest(
        runner, floor.create_mask([goal]) if standable else get_neighbourhood_mask(floor, goal)
    )
    npc_ids = [
        monster_id for monster_id, position in floor.npc_positions.items() if position == goal
    ]
    if stop != COMPLETED or not floor.visible.item(goal):
        return stop
    if npc_ids:
        return record_arrival(runner, format_monster_name(npc_ids[0]), goal)
    if (terrain_spec := floor.get_remembered_terrain(goal)).key:
        return record_arrival(runner, add_indefinite_article(terrain_spec.name), goal)
    return stop


def record_arrival(runner: AutoActionRunner, name: str, position: Point) -> Stop:
    """Record arrival next to `position`, so the next key can interact."""
    visit_turns = runner.cost_map.landmark_visit_turns
    visit_turns.pop(position, None)  # reinsert to keep visit order
    visit_turns[position] = runner.world.run.turn
    bearing = format_bearing(runner.world.get_position(PLAYER_ID), position)
    return create_stop(StopReason.COMPLETED, "autoplay.arrived", name=name, bearing=bearing)


def travel_to_stairs(runner: AutoActionRunner, direction: str) -> AutoAction:
    """Walk to stairs in `direction` ("up" or "down"), preferring those within the branch."""
    floor = runner.world.floor
    stairs = [
        position
        for position in find_known_stairs(floor)
        if floor.get_remembered_terrain(position).stair == direction
    ]
    if direction == "up" and not stairs and (escape_mask := _get_known_escape_mask(floor)).any():
        return (yield from travel_to_nearest(runner, escape_mask))
    stairs = stairs or [
        position
        for position in find_known_stairs(floor)
        if floor.get_remembered_terrain(position).stair == "portal"
    ]
    same_branch_stairs = [
        position
        for position in stairs
        if is_same_branch(floor.exits[position].destination, floor.floor_id)
    ]
    if not stairs:
        return create_stop(StopReason.NO_PATH, "autoplay.no_stairs", direction=direction)
    return (yield from travel_to_nearest(runner, floor.create_mask(same_branch_stairs or stairs)))


def _get_known_escape_mask(floor: Floor) -> Mask:
    """Return the remembered cells on which entering wins the run."""
    mask = floor.create_mask([])
    for trigger in floor.triggers:
        if trigger.area and any(isinstance(effect, Win) for effect in trigger.effects):
            mask[trigger.area.slices] = floor.memory[trigger.area.slices] != UNKNOWN_TERRAIN
    return mask


def find_floor_routes(game: Game, floor_cache: FloorCache | None = None) -> dict[str, Point | None]:
    """Map each floor id reachable by known stairs, nearest first, to the stairs to take first."""
    start_floor_id = game.world.floor.floor_id
    first_stairs: dict[str, Point | None] = {start_floor_id: None}
    queue = deque([game.world.floor])
    while queue:
        floor = queue.popleft()
        for position in find_known_stairs(floor):
            floor_id = game.resolve_destination(floor.exits[position])
            # The destination of "quest:back" is known only from inside that quest.
            is_return_portal = floor.exits[position].destination == RETURN_PORTAL
            is_foreign_quest_exit = is_return_portal and not is_same_branch(
                floor.floor_id, start_floor_id
            )
            if floor_id not in first_stairs and not is_foreign_quest_exit:
                first_stairs[floor_id] = first_stairs[floor.floor_id] or position
                if floor_id in game.stored_floors:
                    queue.append(
                        floor_cache.get_floor(floor_id)
                        if floor_cache
                        else game.get_visited_floor(floor_id)
                    )
    return first_stairs


def travel_to_floor(
    runner: AutoActionRunner, floor_id: str, goal: Point | None = None
) -> AutoAction:
    """Travel to `floor_id`, then to the cell `goal` if given."""
    world = runner.world
    while world.floor.floor_id != floor_id:
        stairs = find_floor_routes(runner.game, runner.floor_cache).get(floor_id)
        if stairs is None:
            return create_stop(StopReason.NO_PATH, "autoplay.no_route", floor=floor_id)
        stop = yield from travel_to_nearest(runner, world.floor.create_mask([stairs]))
        if stop != COMPLETED:
            return stop
        yield TakeStairs()
    return (yield from travel_to_cell(runner, goal)) if goal else COMPLETED
