"""Bot tactics for entering, clearing and leaving side branches and quests."""

from collections import Counter

from game.autoplay.travel import find_floor_routes
from game.bot.branch_goals import BranchGoal, get_branch, list_branch_goals
from game.bot.branch_tactics import avoid_rule_trigger
from game.bot.combat_tactics import avoid_hazards
from game.bot.counter_tactics import hold_position
from game.bot.exploration_tactics import descend_stairs, explore_nearest_goal
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.bot.obstacle_navigation import ObstacleNavigator, get_floor_tools
from game.bot.religion_tactics import resolve_forbidden_descent
from game.bot.strategies import Strategy, Tactic
from game.core.floor_id import MAIN_BRANCH
from game.core.geometry import Point, compute_distance
from game.engine.game import Game
from game.mapgen.core.floor_ids import list_main_floor_ids
from game.model.commands import Command, Equip, PickUp, TakeStairs, Wait
from game.rules.inventory import find_item_letter
from game.rules.item_stats import get_item_slot
from game.rules.progression import get_equipped_letters
from game.rules.quest_flags import has_flag

FINAL_FLOOR_COUNT = 2  # remaining branches are entered before this many last main floors
LEVEL_MARGIN = 3  # the player's level exceeds a branch's depth by this much before entering it
MAX_ENTRANCE_SEARCH_TURNS = 400  # on one floor
QUEST_PORTAL_COUNT = 2  # in one dungeon: "quest:own" and "quest:other"


class Itinerary:
    """Visits each of `branches`, and their parents, once the player's level is high enough.

    Progress is read from `game`, so a new itinerary can resume a run on any floor.
    """

    def __init__(self, game: Game, branches: list[str]) -> None:
        goals = list_branch_goals()
        names = [name for branch in branches for name in (goals[branch].parent_branch, branch)]
        self.game, self._obstacles = game, ObstacleNavigator()
        self._goals = [goals[name] for name in dict.fromkeys(names) if name in goals]
        self._goals.sort(key=lambda goal: goal.depth)
        self._quest_floor_ids = [goal.first_floor_id for goal in goals.values() if goal.leader_id]
        self._main_floor_ids = list_main_floor_ids()
        current_branch = get_branch(game.world.floor.floor_id)
        self._current_goal = next((g for g in self._goals if g.branch == current_branch), None)
        self._met_leader_ids: set[str] = set()
        self._search_turns: Counter[str] = Counter()  # spent seeking an entrance, by floor id
        self._routes: dict[str, Point | None] = {}
        self._routes_key: tuple[str, int] | None = None

    def extend_strategy(self, strategy: Strategy) -> Strategy:
        """Return `strategy` with this itinerary's tactics inserted at their priorities."""
        if not self._goals:
            return strategy
        additions: dict[Tactic, tuple[Tactic, ...]] = {
            avoid_hazards: (self._obstacles.cross_hazard, avoid_hazards),
            hold_position: (hold_position, avoid_rule_trigger),
            explore_nearest_goal: (self.travel_to_goal, explore_nearest_goal),
            descend_stairs: (self.start_goal, self.meet_leader, descend_stairs, self.seek_goal),
        }
        tactics = [t for tactic in strategy.tactics for t in additions.get(tactic, (tactic,))]
        return strategy._replace(tactics=(self.keep_flying, *tactics))

    def list_cleared_branches(self) -> tuple[str, ...]:
        return tuple(goal.branch for goal in self._goals if self._is_finished(goal))

    def _has_flags(self, flags: tuple[str, ...]) -> bool:
        return all(has_flag(self.game.world, flag) for flag in flags)

    def _is_finished(self, goal: BranchGoal) -> bool:
        return self._has_flags(goal.goal_flags + goal.reward_flags)

    def _is_visited(self, floor_id: str) -> bool:
        return floor_id == self.game.world.floor.floor_id or floor_id in self.game.stored_floors

    def _get_deepest_main_floor_id(self) -> str:
        return next(filter(self._is_visited, reversed(self._main_floor_ids)))

    def _get_routes(self) -> dict[str, Point | None]:
        floor = self.game.world.floor
        key = floor.floor_id, sum(bool(floor.memory.item(position)) for position in floor.exits)
        if key != self._routes_key:
            self._routes, self._routes_key = find_floor_routes(self.game), key
        return self._routes

    def _find_search_floor_id(self, goal: BranchGoal) -> str:
        """Return a floor on which to seek the unseen entrance of `goal`, or "" if none remains."""
        routes = self._get_routes()
        known_portal_count = sum(floor_id in routes for floor_id in self._quest_floor_ids)
        if (goal.leader_id and known_portal_count >= QUEST_PORTAL_COUNT) or not all(
            map(self._is_visited, goal.entrance_floor_ids)
        ):
            return ""
        floor_ids = (
            floor_id
            for floor_id in reversed(goal.entrance_floor_ids)
            if floor_id in routes and self._search_turns[floor_id] < MAX_ENTRANCE_SEARCH_TURNS
        )
        return next(floor_ids, "")

    def _choose_goal(self, observation: Observation) -> BranchGoal | None:
        """Return the easiest unfinished goal that is due and whose entrance can be sought."""
        is_last_chance = self._is_visited(self._main_floor_ids[-FINAL_FLOOR_COUNT - 1])
        goals = (
            goal
            for goal in self._goals
            if (is_last_chance or observation.level >= goal.depth + LEVEL_MARGIN)
            and not self._is_finished(goal)
            and (goal.first_floor_id in self._get_routes() or self._find_search_floor_id(goal))
        )
        return next(goals, None)

    def _is_inside(self, goal: BranchGoal) -> bool:
        return get_branch(self.game.world.floor.floor_id) == goal.branch

    def _take_exit(
        self, observation: Observation, navigator: Navigator, position: Point
    ) -> Command | None:
        if position == observation.player_position:
            if "sealed" in observation.stats.flags:
                return Wait()
            navigator.path, navigator.path_purpose = [], "leave"
            return resolve_forbidden_descent(observation, navigator) or TakeStairs(
                accepts_violation=True
            )
        goal_mask = observation.floor.create_mask([position])
        return (
            navigator.resume_path(observation, "travel")
            or navigator.plan_safe_path(observation, "travel", goal_mask, allow_threatened=True)
            or self._obstacles.move_towards(observation, goal_mask)
        )

    def _travel_to_floor(
        self, observation: Observation, navigator: Navigator, floor_id: str
    ) -> Command | None:
        # There is no route if a fall skipped the stairs that lead back.
        position = self._get_routes().get(floor_id)
        return self._take_exit(observation, navigator, position) if position else None

    def travel_to_goal(self, observation: Observation, navigator: Navigator) -> Command | None:
        """Head for a branch's first floor, a leader who owes a reward, or the main dungeon."""
        floor_id = observation.floor.floor_id
        if self._current_goal and self._is_finished(self._current_goal):
            self._current_goal = None
        if not self._current_goal and floor_id != self._get_deepest_main_floor_id():
            self._current_goal = self._choose_goal(observation)
        if not (goal := self._current_goal):
            return self._travel_to_floor(observation, navigator, self._get_deepest_main_floor_id())
        if not self._is_inside(goal):
            if goal.first_floor_id not in self._get_routes():
                return self._seek_entrance(observation, navigator, goal)
        elif not self._has_flags(goal.goal_flags):
            return None
        elif floor_id == goal.first_floor_id:
            return self._talk_to_leader(observation, navigator, goal.leader_id)
        return self._travel_to_floor(observation, navigator, goal.first_floor_id)

    def _seek_entrance(
        self, observation: Observation, navigator: Navigator, goal: BranchGoal
    ) -> Command | None:
        """Explore, across hazards, each floor that can have the entrance of `goal`."""
        while floor_id := self._find_search_floor_id(goal):
            if floor_id != observation.floor.floor_id:
                return self._travel_to_floor(observation, navigator, floor_id)
            self._search_turns[floor_id] += 1
            if command := self._obstacles.explore_floor(observation, navigator):
                return command
            self._search_turns[floor_id] = MAX_ENTRANCE_SEARCH_TURNS
        self._current_goal = None
        return None

    def start_goal(self, observation: Observation, navigator: Navigator) -> Command | None:
        """On an explored main floor, set out for the next branch that is due."""
        if self._current_goal or get_branch(observation.floor.floor_id) != MAIN_BRANCH:
            return None
        self._current_goal = self._choose_goal(observation)
        return self.travel_to_goal(observation, navigator) if self._current_goal else None

    def meet_leader(self, observation: Observation, navigator: Navigator) -> Command | None:
        """Talk to the quest's leader before leaving its first floor."""
        goal = self._current_goal
        if (
            not goal
            or not goal.leader_id
            or goal.leader_id in self._met_leader_ids
            or observation.floor.floor_id != goal.first_floor_id
        ):
            return None
        return self._talk_to_leader(observation, navigator, goal.leader_id)

    def _talk_to_leader(
        self, observation: Observation, navigator: Navigator, leader_id: str
    ) -> Command | None:
        floor = observation.floor
        if not (position := floor.npc_positions.get(leader_id)):
            return self._obstacles.explore_floor(observation, navigator)
        if compute_distance(position, observation.player_position) == 1:
            self._met_leader_ids.add(leader_id)
            return create_move(observation, position)
        cells = floor.list_neighbours(position)
        return self._obstacles.move_towards(
            observation, floor.create_mask(cells)
        ) or self._obstacles.explore_floor(observation, navigator)

    def seek_goal(self, observation: Observation, navigator: Navigator) -> Command | None:
        """With no safe exploration left, go for a goal item, a stair or unseen cells by force."""
        floor, goal = observation.floor, self._current_goal
        if not goal or not self._is_inside(goal):
            return None
        item_positions = [
            position
            for position, sightings in floor.remembered_entities.items()
            if any(s.item and f"took:{s.item.id}" in goal.goal_flags for s in sightings)
        ]
        if observation.player_position in item_positions:
            return PickUp(confirmed=True)
        stair_positions = [
            position
            for position in floor.exits
            if floor.get_remembered_terrain(position).stair == "down"
        ]
        if goal.leader_id and observation.player_position in stair_positions:
            # `descend_stairs` skips a stair that requires a carried item.
            return self._take_exit(observation, navigator, observation.player_position)
        goal_mask = floor.create_mask(item_positions + stair_positions * bool(goal.leader_id))
        return self._obstacles.move_towards(
            observation, goal_mask
        ) or self._obstacles.explore_floor(observation, navigator)

    def keep_flying(self, observation: Observation, navigator: Navigator) -> Command | None:
        """Wear the item that the floor requires for flight, and never pause over a gap."""
        floor = observation.floor
        if "fly" not in get_floor_tools(floor.floor_id):
            return None
        letter = find_item_letter(observation.inventory, floor.required_item_id)
        if letter and letter not in observation.inventory.equipped:
            slot = get_item_slot(observation.items[letter]) or ""
            worn_letters = get_equipped_letters(observation.inventory, slot)
            removable_letters = [key for key in worn_letters if not observation.items[key].cursed]
            return Equip(letter, choice=next(iter(removable_letters), ""))
        if floor.get_terrain(observation.player_position).hazard:
            return self.travel_to_goal(observation, navigator) or self.seek_goal(
                observation, navigator
            )
        return None
