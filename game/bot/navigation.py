"""The bot's path following and per-floor memory."""

from collections import Counter
from typing import Literal

import numpy as np

from game.autoplay.cost_map import CostMap, find_known_monster_rooms
from game.bot.observation import Observation
from game.content.registry import get_content
from game.core.geometry import Point, compute_distance, get_direction, get_square_area
from game.core.masks import Mask
from game.core.pathfinding import find_cheapest_path
from game.ecs.events import Damaged
from game.ecs.world import World
from game.model.commands import Move
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table

# Cumulative: loose items; shop items, chests and safe display items; trapped ones and monster
# rooms.
LootPolicy = Literal["idle", "prudent", "rash"]
SHIELD_SEARCH_RADIUS = 9  # cells around the shielded boss
SHIELD_TIMEOUT_TURNS = 20  # after this, test the shield again
MELEE_CELL_COST = 8  # in steps; for a cell in which a monster can attack
UNSAFE_CELL_COST = 25  # in steps; for a trap, gas or a monster


class Navigator:
    """The current path and the bot's memory of one floor."""

    def __init__(self, world: World, loot_policy: LootPolicy) -> None:
        self.loot_policy = loot_policy
        self.cost_map = CostMap(world)
        self.path: list[Point] = []  # reversed: the next step is last
        self.path_purpose = ""
        self._allow_threatened = False  # the path may enter a monster's reach
        self.turn_count = 0  # on this floor
        self.finished_positions: set[Point] = set()  # goals that succeeded or failed
        self.chase_steps: Counter[int] = Counter()  # per monster, since last damaging it
        self.unpatrolled: Mask = world.floor.create_mask(())
        self.wait_turns = 0  # spent waiting for an enemy to approach
        self.retreat_count = 0
        self.dodge_counts: Counter[Point] = Counter()  # by destination; only with no target
        self.lure_steps = 0  # taken to draw an enemy off its cell
        self.arena_steps = 0  # taken to reach a device or to lure a boss
        self.cover_position: Point | None = None  # safe from a wind-up until `cover_end_turn`
        self.cover_end_turn = 0
        self.boss_rest_count = 0  # rests that let a wounded boss recover
        self.wounded_boss_position: Point | None = None  # last seen; it heals if left alone
        self.interaction_attempts: Counter[Point] = Counter()  # per cell
        self.goal_attempts: Counter[Point] = Counter()  # paths planned, per goal cell
        self.shield_source_ids: tuple[str, ...] = ()  # unseen monsters that shield a boss
        self._shield_expiry_turn = 0
        self._stationary_enemies: dict[Point, str] = {}  # monster id by last seen position

    def is_following_path(self, observation: Observation) -> bool:
        return (
            bool(self.path)
            and self.path[0] != observation.player_position
            and compute_distance(observation.player_position, self.path[-1]) <= 1
        )

    def record_damage_dealt(self, observation: Observation, event: Damaged) -> None:
        if event.amount:
            self.chase_steps[event.entity] = 0
        else:
            self.record_shielded_enemy(observation, event.entity)

    def record_shielded_enemy(self, observation: Observation, monster: int) -> None:
        """Start a search for `monster`'s shield sources, after a zero-damage hit or a warning."""
        for enemy in observation.enemies:
            if enemy.entity == monster and enemy.spec.shielded_by:
                self.shield_source_ids, self._shield_expiry_turn = (
                    enemy.spec.shielded_by,
                    self.turn_count + SHIELD_TIMEOUT_TURNS,
                )
                source_positions = [
                    position
                    for position, monster_id in self._stationary_enemies.items()
                    if monster_id in self.shield_source_ids
                ]
                self.unpatrolled = observation.floor.create_mask(())
                for position in source_positions or [enemy.position]:
                    self.unpatrolled[
                        get_square_area(
                            position, 1 if source_positions else SHIELD_SEARCH_RADIUS
                        ).slices
                    ] = True

    def update(self, observation: Observation) -> None:
        """Record what `observation` shows; call once per decision."""
        self.turn_count += 1
        self.cost_map.update(observation.visible_monsters)
        visible = observation.floor.visible
        self._stationary_enemies = {
            position: monster_id
            for position, monster_id in self._stationary_enemies.items()
            if not visible.item(position)
        }
        self._stationary_enemies |= {
            enemy.position: enemy.spec.id for enemy in observation.enemies if not enemy.mobile
        }
        if self.wounded_boss_position and visible.item(self.wounded_boss_position):
            self.wounded_boss_position = None
        for enemy in observation.enemies:
            if enemy.spec.boss and enemy.health_percent < 100:
                self.wounded_boss_position = enemy.position
        if self.shield_source_ids and (
            self.turn_count > self._shield_expiry_turn
            or any(enemy.spec.id in self.shield_source_ids for enemy in observation.enemies)
        ):
            self.shield_source_ids = ()

    def is_in_monster_room(self, position: Point) -> bool:
        """Return whether `position` is in a known monster room that has not been entered."""
        return any(
            room.rect.contains_point(position)
            for room in find_known_monster_rooms(self.cost_map.floor)
        )

    def plan_safe_path(
        self, observation: Observation, purpose: str, goals: Mask, *, allow_threatened: bool = False
    ) -> Move | None:
        """Plan a safe path to the nearest cell of `goals` and return its first move."""
        path = find_cheapest_path(
            self.cost_map.compute_costs(allow_threatened), observation.player_position, goals
        )
        return self._start_path(observation, purpose, path, allow_threatened)

    def plan_evasive_path(self, observation: Observation, purpose: str, goals: Mask) -> Move | None:
        """Plan a safe path to `goals` that avoids the attackers' melee range where it can."""
        costs = self.cost_map.compute_costs(allow_threatened=True)
        for enemy in observation.attackers:
            if enemy.mobile:
                melee_costs = costs[get_square_area(enemy.position, enemy.stats.reach).slices]
                melee_costs[melee_costs == 1] = MELEE_CELL_COST
        path = find_cheapest_path(costs, observation.player_position, goals)
        return self._start_path(observation, purpose, path, allow_threatened=True)

    def plan_unsafe_path(
        self,
        observation: Observation,
        purpose: str,
        goals: Mask,
        *,
        through_monsters: bool = True,
        through_boulders: bool = False,
    ) -> Move | None:
        """Plan the cheapest path to `goals`, allowing traps and gas, and return its first move."""
        memory = observation.floor.memory
        passable_mask = get_terrain_table().walkable.take(memory) & (memory != UNKNOWN_TERRAIN)
        fixtures = get_content().fixture
        for position, sightings in observation.floor.remembered_entities.items():
            if sightings[0].fixture and fixtures[sightings[0].fixture].blocks:
                passable_mask[position] &= (
                    through_boulders and fixtures[sightings[0].fixture].pushable
                )
        for position in observation.floor.npc_positions.values():
            passable_mask[position] = False  # a move into one only starts a dialogue
        if not through_monsters:
            passable_mask &= ~observation.floor.create_mask(
                observation.world.get_position(monster) for monster in observation.visible_monsters
            )
        safe_costs = self.cost_map.compute_costs(allow_threatened=True)
        costs = np.where(safe_costs > 0, safe_costs, UNSAFE_CELL_COST * passable_mask).astype(
            np.int16
        )
        path = find_cheapest_path(costs, observation.player_position, goals)
        return self._start_path(observation, purpose, path, allow_threatened=True)

    def _start_path(
        self,
        observation: Observation,
        purpose: str,
        path: list[Point] | None,
        allow_threatened: bool,
    ) -> Move | None:
        if not path:
            return None
        self.path, self.path_purpose, self._allow_threatened = path, purpose, allow_threatened
        return create_move(observation, path[-1])

    def resume_path(self, observation: Observation, purpose: str) -> Move | None:
        """Return the next move, or None if the path was not planned for `purpose` or is blocked."""
        if purpose != self.path_purpose:
            return None
        if self.path and self.path[-1] == observation.player_position:
            self.path.pop()
        if (
            not self.path
            or compute_distance(observation.player_position, next_position := self.path[-1]) != 1
        ):
            return None
        terrain_spec = observation.floor.get_remembered_terrain(next_position)
        if purpose == "risk":
            is_passable = not (terrain_spec.solid or terrain_spec.hazard)
        else:
            is_passable = self.cost_map.is_safe_step(next_position)
            is_passable = is_passable or (
                self._allow_threatened
                and self.cost_map.compute_costs(allow_threatened=True).item(next_position) > 0
            )
        return (
            create_move(observation, next_position)
            if is_passable and next_position not in observation.telegraphed_cells
            else None
        )


def create_move(observation: Observation, position: Point) -> Move:
    """Return a confirmed move towards the adjacent cell `position`."""
    return Move(get_direction(observation.player_position, position), confirmed=True)
