"""Bot movement on drawn levels: past boulders, through walls and over gaps."""

from functools import partial

import numpy as np

from game.autoplay.cost_map import compute_frontier
from game.autoplay.landmarks import get_harmful_field_name
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.content.registry import get_content
from game.core.geometry import DIRECTIONS, Point, add_points, compute_distance
from game.core.masks import Mask, dilate_mask, mask_to_points
from game.core.pathfinding import find_cheapest_path
from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.model.commands import Command, Search, Wait
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table

# Path costs, in steps.
TRAP_COST = 20
MONSTER_COST = 10
BOULDER_COST = 30
DIG_COST = 60
FLIGHT_COST = 500  # flight is limited, so any detour on foot is better


def get_floor_tools(floor_id: str) -> tuple[str, ...]:
    """Return the tools that the routes of `floor_id` require."""
    prefab = get_prefabs_by_floor().get(floor_id)
    return prefab.tools if prefab else ()


class ObstacleNavigator:
    """Plans from the remembered map only, and records the pushes that were rejected."""

    def __init__(self) -> None:
        self._attempted_pushes: set[tuple[str, Point, Point]] = set()  # floor id, pusher, boulder
        self._path: list[Point] = []  # reversed: the next step is last
        self._path_floor_id = ""

    def _list_boulders(self, observation: Observation) -> list[Point]:
        fixtures = get_content().fixture
        return [
            position
            for position, sightings in sorted(observation.floor.remembered_entities.items())
            if any(s.fixture and fixtures[s.fixture].pushable for s in sightings)
        ]

    def _compute_costs(self, observation: Observation) -> np.ndarray:
        floor, table, fixtures = observation.floor, get_terrain_table(), get_content().fixture
        tools = get_floor_tools(floor.floor_id)
        costs = table.walkable.take(floor.memory).astype(np.int16)
        if "dig" in tools and any("digging" in i.spec.flags for i in observation.items.values()):
            is_diggable = np.array(["dig" in spec.reacts and spec.solid for spec in table.specs])
            costs[is_diggable.take(floor.memory)] = DIG_COST
        if "fly" in tools and "flying" in observation.stats.flags:
            costs[~(table.solid | table.walkable).take(floor.memory)] = FLIGHT_COST
        for position, sightings in floor.remembered_entities.items():
            for spec in (fixtures[s.fixture] for s in sightings if s.fixture):
                if spec.blocks:
                    costs[position] = BOULDER_COST * spec.pushable
                elif spec.harms_on_entry("flying" in observation.stats.flags):
                    costs[position] = TRAP_COST
        for monster in observation.visible_monsters:
            costs[observation.world.get_position(monster)] *= MONSTER_COST
        for position in observation.telegraphed_cells:
            costs[position] += TRAP_COST * bool(costs.item(position))
        for position in floor.npc_positions.values():
            costs[position] = 0
        costs[observation.player_position] = 1
        return costs

    def _get_remaining_path(self, observation: Observation) -> list[Point]:
        """Return the rest of the last path if the player has just taken its next step, else []."""
        is_on_path = self._path_floor_id == observation.floor.floor_id and (
            observation.player_position in self._path[-1:]
        )
        return self._path[:-1] if is_on_path else []

    def cross_hazard(self, observation: Observation, navigator: Navigator) -> Command | None:
        """Continue the last path through a harmful field or a stationary monster's line of fire.

        Dodging would retreat along the path, and the next attempt would meet the same hazard.
        """
        path = self._get_remaining_path(observation)
        is_in_hazard = observation.player_position in observation.telegraphed_cells or (
            observation.floor.fields and get_harmful_field_name(observation.world)
        )
        if not path or not is_in_hazard or any(enemy.mobile for enemy in observation.attackers):
            return None
        command = self.move_towards(observation, observation.floor.create_mask(path[:1]))
        return None if isinstance(command, Wait) else command

    def move_towards(self, observation: Observation, goals: Mask) -> Command | None:
        """Return the next move towards the nearest of `goals`, or None if there is no path."""
        costs, start = self._compute_costs(observation), observation.player_position
        # Keep a valid path: costs change with the monsters in view, so replanning can oscillate.
        path = self._get_remaining_path(observation)
        is_valid = path and goals.item(path[0]) and all(map(costs.item, path))
        if not is_valid or path[-1] in observation.telegraphed_cells:
            path = find_cheapest_path(costs, start, goals) or []
        if not path:
            return None
        self._path, self._path_floor_id = path, observation.floor.floor_id
        if path[-1] in observation.telegraphed_cells:
            return Wait()
        boulders = self._list_boulders(observation)
        blocking_boulder = next((cell for cell in reversed(path) if cell in boulders), None)
        if blocking_boulder is None or "dig" in get_floor_tools(observation.floor.floor_id):
            return create_move(observation, path[-1])
        costs[observation.floor.create_mask(boulders)] = 0
        costs[start] = 1
        return self._push_boulder(observation, costs, blocking_boulder) or create_move(
            observation, path[-1]
        )

    def _push_boulder(
        self, observation: Observation, costs: np.ndarray, boulder: Point
    ) -> Command | None:
        """Walk to, and perform, a push of `boulder` or a neighbour that has not been attempted."""
        floor, start = observation.floor, observation.player_position
        boulder_by_pusher = {
            pusher: position
            for position in self._list_boulders(observation)
            if compute_distance(position, boulder) <= 1
            for direction in DIRECTIONS
            if floor.contains_point(pusher := add_points(position, direction))
            and (floor.floor_id, pusher, position) not in self._attempted_pushes
        }
        if start in boulder_by_pusher:
            self._attempted_pushes.add((floor.floor_id, start, boulder_by_pusher[start]))
            return create_move(observation, boulder_by_pusher[start])
        if path := find_cheapest_path(costs, start, floor.create_mask(boulder_by_pusher)):
            return create_move(observation, path[-1])
        self._attempted_pushes.clear()  # a bad push may have made a squeeze possible
        return None

    def explore_floor(self, observation: Observation, navigator: Navigator) -> Command | None:
        """Seek unseen cells, then secret doors and the surroundings of unvisited fixtures."""
        floor, table = observation.floor, get_terrain_table()
        navigator.path = []  # otherwise another tactic resumes it, and undoes these moves
        visited_mask = floor.create_mask(navigator.cost_map.visited_positions)
        is_unknown, is_walkable = floor.memory == UNKNOWN_TERRAIN, table.walkable.take(floor.memory)
        if "fly" in get_floor_tools(floor.floor_id):
            # Fly only towards the known ground that is farthest from the arrival.
            is_opaque = np.array([spec.opaque for spec in table.specs]).take(floor.memory)
            ground_cells = mask_to_points(is_walkable & ~is_opaque)
            farthest = max(ground_cells, key=partial(compute_distance, floor.arrival_position))
            if move := self.move_towards(
                observation, floor.create_mask([farthest]) & ~visited_mask
            ):
                return move
        frontier_mask = compute_frontier(floor) & is_walkable & ~visited_mask
        optional_room_mask = floor.create_mask(())
        for room in floor.rooms:
            optional_room_mask[room.rect.slices] |= room.kind in ("special", "hidden", "monster")
        if move := self.move_towards(observation, frontier_mask & ~optional_room_mask):
            return move
        fixture_mask = floor.create_mask(
            position for position, seen in floor.remembered_entities.items() if seen[0].fixture
        )
        unvisited_mask = dilate_mask(fixture_mask & ~dilate_mask(visited_mask)) & is_walkable
        wall_mask = table.solid.take(floor.memory) & ~is_unknown & ~floor.searched
        search_mask = dilate_mask(wall_mask & dilate_mask(is_unknown)) & is_walkable
        if search_mask.item(observation.player_position):
            return Search()
        return self.move_towards(observation, (search_mask | unvisited_mask) & ~optional_room_mask)
