"""Run an automatic action one command at a time, and apply its stop conditions."""

from collections.abc import Generator

from game.autoplay.cost_map import CostMap
from game.autoplay.floor_cache import FloorCache
from game.autoplay.landmarks import (
    Landmark,
    LandmarkKind,
    get_safe_container_ids,
    list_exit_landmarks,
    list_landmarks_at,
)
from game.autoplay.stop import COMPLETED, INTERRUPTED, Stop, StopReason
from game.autoplay.stop_messages import (
    MAX_LISTED_LANDMARKS,
    describe_new_landmarks,
    describe_new_monsters,
)
from game.content.registry import get_content, get_monster_spec
from game.core.geometry import Point, compute_distance, get_square_area
from game.core.pathfinding import find_cheapest_path
from game.ecs.components import AI, Creature, StatusEffects
from game.ecs.events import Damaged, Message
from game.ecs.world import PLAYER_ID, World
from game.engine.game import CommandResult, Game
from game.model.commands import Command
from game.model.terrain import get_terrain_table
from game.rules.player_knowledge import get_visible_monsters
from game.rules.stats import get_stats

AutoAction = Generator[Command, None, Stop]
INTERRUPTING_KINDS: tuple[LandmarkKind, ...] = (
    "stairs",
    "crowd",
    "lock",
    "clue",
    "tell",
    "container",
    "service",
    "prize",
)
THREAT_MEMORY_TURNS = 5
MAX_COMMANDS_PER_ACTION = 2000


def _get_deduplication_key(landmark: Landmark) -> str:
    """Return `landmark`'s key, or "". Only the first landmark per key and floor interrupts."""
    return {"clue": "clue", "service": landmark.name}.get(landmark.kind, "")


class AutoActionRunner:
    """Runs automatic actions. Use one instance per run: it records what has already interrupted.

    Call `start`, then send each command from `get_next_command` to the game and pass the result to
    `handle_result`, until `get_next_command` returns None.
    """

    def __init__(self, game: Game) -> None:
        self.game, self.floor_cache = game, FloorCache(game)
        self.stop_reason: StopReason | None = None
        self.stop_message = ""  # empty if the game's own messages explain the stop
        self.stopped_by_danger = False  # a threat or damage
        self.finished = False  # completed without interruption
        self._action: AutoAction | None = None
        self._command_count = 0
        self._statuses: list[str] = []
        self._reset_floor_state()

    @property
    def world(self) -> World:
        return self.game.world

    @property
    def active(self) -> bool:
        return self._action is not None

    def start(self, action: AutoAction) -> None:
        self._action, self._command_count = action, 0
        self.stop_reason, self.stop_message = None, ""
        self.stopped_by_danger = self.finished = False
        self._scan_view()

    def stop(self, stop: Stop = INTERRUPTED, danger: bool = False) -> None:
        self._action, self.stopped_by_danger = None, danger
        self.stop_reason, self.stop_message = stop

    def get_next_command(self) -> Command | None:
        """Return the action's next command, or None once it has ended."""
        try:
            return None if self._action is None else next(self._action)
        except StopIteration as stop_iteration:
            self.stop(stop_iteration.value or COMPLETED)
            self.finished = True
            self.cost_map.reset_obstacle_expiry()
            return None

    def handle_result(self, result: CommandResult) -> None:
        """Update the runner's state from `result` and stop the action if a stop condition holds."""
        world, previous_statuses, previous_threats = self.world, self._statuses, self._threats
        self._command_count += 1
        new_monsters, new_landmarks = self._scan_view()
        events = result.events
        took_damage = any(
            isinstance(e, Damaged) and e.entity == PLAYER_ID and e.amount for e in events
        )
        tones = {event.tone for event in events if isinstance(event, Message)}
        listed_names: list[str] = []
        if not result.ok or world.run.outcome != "playing":
            self.stop()
        elif new_monsters:
            hostile = any(
                world.get_component(monster, Creature).faction == "hostile"
                for monster in new_monsters
            )
            self.stop(
                Stop(
                    StopReason.MONSTER_SEEN,
                    describe_new_monsters(world, new_monsters, previous_threats, result),
                ),
                hostile or took_damage,
            )
        elif took_damage or "bad" in tones or "warning" in tones:
            self.stop(danger=True)
        elif self.list_pursuers():
            self.stop()
        elif new_landmarks:
            self.stop(Stop(StopReason.LANDMARK_SEEN, describe_new_landmarks(world, new_landmarks)))
            listed_names = list(dict.fromkeys(landmark.name for landmark in new_landmarks))
        elif self._has_new_harmful_status(previous_statuses):
            self.stop(danger=True)
        elif "discovery" in tones or self._command_count >= MAX_COMMANDS_PER_ACTION:
            self.stop()
        elif (
            "speech" in tones
            and world.get_position(PLAYER_ID) not in world.floor.remembered_entities
        ):
            self.stop()  # inscriptions underfoot do not interrupt
        monster_room_doors = [landmark for landmark in new_landmarks if landmark.kind == "crowd"]
        # Always reported, whatever else stopped it.
        if (
            monster_room_doors
            and monster_room_doors[0].name not in listed_names[:MAX_LISTED_LANDMARKS]
        ):
            self.stop_message = (
                f"{self.stop_message} {describe_new_landmarks(world, monster_room_doors)}".strip()
            )

    def list_pursuers(self) -> list[int]:
        """Return the visible threats that are awake and can reach the player."""
        return [monster for monster in self._threats if self._can_reach_player(monster)]

    def get_recent_threat(self) -> tuple[int, Point] | None:
        """Return the last threat and its position, if seen within `THREAT_MEMORY_TURNS`."""
        if self._last_threat is None:
            return None
        monster, position, turn = self._last_threat
        is_recent = self.world.run.turn - turn <= THREAT_MEMORY_TURNS and self.world.is_alive(
            monster
        )
        return (monster, position) if is_recent else None

    def _can_reach_player(self, monster: int) -> bool:
        world = self.world
        player_position, position, flags = (
            world.get_position(PLAYER_ID),
            world.get_position(monster),
            get_stats(world, monster).flags,
        )
        if world.get_component(monster, AI).state not in ("hunting", "wandering"):
            return False
        if not {"pinned", "aquatic"}.isdisjoint(
            get_monster_spec(world.get_component(monster, Creature).kind).flags
        ):
            return False
        if (
            compute_distance(player_position, position) == 1
            or "flying" in flags
            or "phasing" in flags
        ):
            return True
        window = get_square_area(
            player_position, compute_distance(player_position, position) + 3
        ).slices
        costs = get_terrain_table().walkable.take(world.floor.memory[window]).astype("int16")
        start = player_position[0] - window[0].start, player_position[1] - window[1].start
        return (
            find_cheapest_path(costs, start, world.floor.create_mask([position])[window])
            is not None
        )

    def _has_new_harmful_status(self, previous_statuses: list[str]) -> bool:
        new_statuses = [
            get_content().status[status]
            for status in self._statuses
            if status not in previous_statuses
        ]
        return any(spec.harmful or spec.below_food is not None for spec in new_statuses)

    def _reset_floor_state(self) -> None:
        self.cost_map = CostMap(self.world, uses_protection=True)
        self._seen_monsters: set[tuple[int, bool]] = set()  # (entity, was hunting)
        self._threats: list[int] = []
        self._seen_positions: set[Point] = set()
        self._reported_keys = set(self.world.floor.npc_positions)  # these no longer interrupt
        self._last_threat: tuple[int, Point, int] | None = None  # entity, position, turn

    def _scan_view(self) -> tuple[list[int], list[Landmark]]:
        """Record the visible state and return the newly seen monsters and landmarks."""
        world, floor = self.world, self.world.floor
        floor_changed = floor is not self.cost_map.floor or world is not self.cost_map.world
        if floor_changed:
            self._reset_floor_state()
        visible_monsters = [
            m for m in get_visible_monsters(world) if floor.visible.item(world.get_position(m))
        ]
        self.cost_map.update(visible_monsters)
        previous_threats, self._threats = self._threats, []
        new_monsters = []
        for monster in visible_monsters:
            side = world.get_component(monster, Creature).faction
            monster_state = (
                monster,
                side == "hostile" and world.get_component(monster, AI).state == "hunting",
            )
            if side == "hostile":
                self._threats.append(monster)
            has_reappeared = (
                side == "hostile"
                and monster not in previous_threats
                and self._can_reach_player(monster)
            )
            monster_id = world.get_component(monster, Creature).kind
            is_unmet_npc = (
                floor.npc_positions.get(monster_id) == world.get_position(monster)
                and monster_id not in self._reported_keys
            )
            # Not yet spoken to.
            is_unmet_npc = is_unmet_npc and not world.get_component(monster, AI).dialogue_count
            if is_unmet_npc:
                self._reported_keys.add(monster_id)
            if (side == "hostile" or is_unmet_npc) and (
                monster_state not in self._seen_monsters or has_reappeared
            ):
                new_monsters.append(monster)
            self._seen_monsters.update((monster_state, (monster, False)))
        if self._threats:
            self._last_threat = (
                self._threats[0],
                world.get_position(self._threats[0]),
                world.run.turn,
            )
        self._statuses = list(world.get_component(PLAYER_ID, StatusEffects).statuses)

        new_landmarks = list_exit_landmarks(floor, self._seen_positions)
        new_positions = sorted(floor.remembered_entities.keys() - self._seen_positions)
        self._seen_positions.update(
            new_positions, (landmark.position for landmark in new_landmarks)
        )
        new_positions = [
            position
            for position in new_positions
            if floor.remembered_entities[position][-1].fixture not in get_safe_container_ids()
        ]
        new_landmarks += [
            landmark
            for position in new_positions
            for landmark in list_landmarks_at(world, floor, position)
        ]
        interrupting_landmarks = [
            landmark for landmark in new_landmarks if landmark.kind in INTERRUPTING_KINDS
        ]
        if interrupting_landmarks:
            interrupting_landmarks = [
                landmark
                for landmark in interrupting_landmarks
                if _get_deduplication_key(landmark) not in self._reported_keys
            ]
            self._reported_keys.update(
                filter(None, map(_get_deduplication_key, interrupting_landmarks))
            )
        return new_monsters, [] if floor_changed else interrupting_landmarks
