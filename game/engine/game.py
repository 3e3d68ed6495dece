"""`Game`, which executes the commands of one run."""

from collections.abc import MutableMapping
from contextlib import suppress
from importlib import import_module

from msgspec import Struct

from game import actions
from game.content.registry import get_content
from game.core.errors import UserError, resolve_name
from game.core.floor_id import RETURN_PORTAL, QuestPortal, is_quest_portal, is_same_branch
from game.core.geometry import compute_distance
from game.core.rng import create_rng
from game.ecs.events import Event
from game.ecs.run_state import TICKS_PER_TURN, FloorTransition, RunState
from game.ecs.world import PLAYER_ID, World
from game.engine.event_handlers import register_event_handlers
from game.engine.floor_transition import (
    choose_landing_position,
    enter_floor,
    leave_floor,
    place_party,
)
from game.engine.scheduler import advance_clock, register_processors
from game.engine.serialization import deserialize_floor
from game.mapgen.builders.dungeon_plan import DungeonPlan, create_dungeon_plan, resolve_quest_portal
from game.mapgen.core.deadline import (
    GenerationInterruptedError,
    GenerationTimeoutError,
    limit_generation_time,
)
from game.mapgen.generator import generate_single_floor
from game.model import commands
from game.model.blueprint import Blueprint
from game.model.command_errors import CommandRejectedError, InputRequiredError
from game.model.floor import Floor, FloorExit
from game.rules.fov import update_fov, update_player_perception
from game.rules.movement import apply_fall_damage
from game.rules.player_factory import assign_item_appearances, create_player_components
from game.rules.progression import restore_player_resources
from game.rules.quest_flags import set_flag
from game.rules.spell_letters import store_spell_letters
from game.rules.stats import get_stats
from game.systems.base import dispatch_pending_events

START_FLOOR_ID = "D:1"
# CPU time limit for preloading one floor; a slower floor is generated when it is entered.
PRELOAD_TIMEOUT_SECONDS = 0.04
MAX_HELPLESS_TURNS = 50  # turns skipped per command while the player is helpless


def preload_handlers() -> None:
    """Import the modules that only a turn needs, so that the first command does not wait."""
    for name in ("actions.dispatch", "effects.handlers", "ai.behaviour"):
        import_module(f"game.{name}")


class CommandResult(Struct):
    """The result of `Game.step`: the events, and the rejection or input request if `ok`
    is False.
    """

    ok: bool
    events: list[Event] = []
    rejection_message: str = ""  # may be empty, for example after walking into a wall
    input_request: InputRequiredError | None = None

    @property
    def state_changed(self) -> bool:
        """Whether any state changed. Dialogue or identifying a scroll can precede an
        input request.
        """
        return self.ok or bool(self.events)


class Game:
    """One run: the current `World`, the dungeon plan and the serialized visited floors."""

    def __init__(
        self, world: World, plan: DungeonPlan, stored_floors: MutableMapping[str, bytes]
    ) -> None:
        self.world = world
        self.plan = plan
        self.stored_floors = stored_floors  # serialized visited floors, excluding the current one
        self._pregenerated: dict[str, Blueprint | None] = {}  # None: preloading failed
        register_event_handlers(world)
        register_processors(world)

    @classmethod
    def start_run(cls, seed: str, role: str, scored: bool = True) -> "Game":
        """Start a run of `role` on the first floor of `seed`."""
        plan = create_dungeon_plan(seed)
        return cls.from_blueprint(
            generate_single_floor(plan, START_FLOOR_ID),
            plan,
            RunState(seed=seed, role=resolve_name("role", role, get_content().role), scored=scored),
        )

    @classmethod
    def from_blueprint(cls, blueprint: Blueprint, plan: DungeonPlan, run: RunState) -> "Game":
        """Start a run with a new player on the floor `blueprint`."""
        assign_item_appearances(run)
        world = World(run, blueprint.floor, create_rng(run.seed, "play"))
        game = cls(world, plan, {})
        enter_floor(world, tuple(create_player_components(run)), blueprint)
        restore_player_resources(world)
        store_spell_letters(world)
        place_party(world, [], blueprint.floor.arrival_position, is_first_visit=True)
        dispatch_pending_events(world)
        return game

    def step(self, command: commands.Command) -> CommandResult:
        """Execute `command`, simulate the world until the player's next turn and return
        the result.
        """
        world, run = self.world, self.world.run
        if run.outcome != "playing":
            return CommandResult(False, rejection_message="The run is over.")
        world.command_events, world.effect_cost = [], 0
        world.new_statuses.clear()
        try:
            ticks = actions.dispatch.execute_command(world, command)
        except (CommandRejectedError, UserError, InputRequiredError) as error:
            if world.command_events:
                self._advance_time(0)
            if isinstance(error, InputRequiredError):
                return CommandResult(
                    False, world.command_events, input_request=error.with_traceback(None)
                )
            return CommandResult(False, world.command_events, str(error))
        self._advance_time(ticks)
        for _ in range(MAX_HELPLESS_TURNS if ticks else 0):
            if run.outcome != "playing" or "helpless" not in get_stats(world, PLAYER_ID).flags:
                break
            self._advance_time(TICKS_PER_TURN)
        run.turn += bool(ticks)
        store_spell_letters(world)
        return CommandResult(True, world.command_events)

    def _advance_time(self, ticks: int) -> None:
        world = self.world
        dispatch_pending_events(world)
        update_fov(world)  # monster perception uses the player's FOV
        if world.pending_transition and world.pending_transition.method == "stairs":
            self._take_stairs(world.pending_transition, ticks)
        else:
            advance_clock(world, ticks)
        while (transition := world.pending_transition) and world.run.outcome == "playing":
            self._change_floor(transition)
        world.pending_transition = None
        update_player_perception(world)

    def _take_stairs(self, transition: FloorTransition, ticks: int) -> None:
        """Spend `ticks` on the floor being left, so adjacent enemies can attack before
        `transition`.
        """
        world, stairs_position = self.world, self.world.get_position(PLAYER_ID)
        world.pending_transition = None
        advance_clock(world, ticks)
        if world.get_position(PLAYER_ID) == stairs_position:
            world.pending_transition = world.pending_transition or transition
        else:
            world.log_message("movement.forced_off_stairs")

    def _change_floor(self, transition: FloorTransition) -> None:
        world, origin_id = self.world, self.world.floor.floor_id
        world.pending_transition, floor_id = (
            None,
            self.resolve_destination(FloorExit(transition.destination)),
        )
        is_first_visit = floor_id not in self.stored_floors and floor_id != origin_id
        blueprint = (
            (self._pregenerated.get(floor_id) or generate_single_floor(self.plan, floor_id))
            if is_first_visit
            else None
        )
        self._pregenerated.clear()
        room = world.floor.get_room_at(world.get_position(PLAYER_ID))
        (player_components, *followers), self.stored_floors[origin_id] = leave_floor(
            world, transition.method != "fall"
        )
        enter_floor(
            world,
            player_components,
            blueprint or deserialize_floor(self.stored_floors.pop(floor_id)),
        )
        floor, position = world.floor, world.floor.arrival_position
        if transition.method == "fall":
            has_room_below = (
                room and room.id in get_content().room and get_content().room[room.id].below
            )
            position = (
                floor.landing_position
                if has_room_below and floor.landing_position
                else choose_landing_position(world)
            )
        elif transition.method == "stairs":
            set_flag(world, f"visited:{transition.destination}")
            return_exits = [
                cell
                for cell, floor_exit in floor.exits.items()
                if self.resolve_destination(floor_exit) == origin_id
            ]
            # A one-way portal out of a branch arrives on that branch's entrance.
            if not is_same_branch(origin_id, floor_id):
                return_exits += [
                    cell
                    for cell, floor_exit in floor.exits.items()
                    if is_same_branch(floor_exit.destination, origin_id)
                ]
            position = return_exits[0] if return_exits else position
        place_party(world, followers, position, is_first_visit)
        if transition.method == "fall":
            apply_fall_damage(world, PLAYER_ID)
        dispatch_pending_events(world)

    def resolve_destination(self, floor_exit: FloorExit) -> str:
        """Return the floor id that `floor_exit` on the current floor leads to for the player's
        role.
        """
        destination = floor_exit.destination
        if not is_quest_portal(destination):
            return destination
        role = self.world.run.role
        if destination != RETURN_PORTAL:
            return resolve_quest_portal(self.plan, role, destination)
        own_quest_id = resolve_quest_portal(self.plan, role, "quest:own")
        is_own_quest = is_same_branch(own_quest_id, self.world.floor.floor_id)
        portal: QuestPortal = "quest:own" if is_own_quest else "quest:other"
        gates = [
            (floor_id, gate_exit.destination)
            for floor_id, plan in self.plan.floors.items()
            for _, gate_exit in plan.exit_rooms
        ]
        # A mod's portal can name its branch directly, instead of through the role's quest.
        current_id = self.world.floor.floor_id
        direct_gate_ids = [
            floor_id for floor_id, target in gates if is_same_branch(target, current_id)
        ]
        return (direct_gate_ids or [floor_id for floor_id, target in gates if target == portal])[0]

    def get_visited_floor(self, floor_id: str) -> Floor:
        """Return the visited floor `floor_id`, for reading the player's map memory."""
        current_floor = self.world.floor
        return (
            current_floor
            if floor_id == current_floor.floor_id
            else deserialize_floor(self.stored_floors[floor_id]).floor
        )

    def preload_adjacent_floor(self) -> bool:
        """Generate the unvisited floor behind the nearest exit; return False if none is left.

        If pending input interrupts generation, the next call starts that floor again.
        """
        floor, player_position = self.world.floor, self.world.get_position(PLAYER_ID)
        for _, floor_exit in sorted(
            floor.exits.items(), key=lambda entry: compute_distance(entry[0], player_position)
        ):
            floor_id = self.resolve_destination(floor_exit)
            if floor_id not in self.stored_floors and floor_id not in self._pregenerated:
                self._pregenerated[floor_id] = None  # so that a failure is not retried
                try:
                    with (
                        suppress(GenerationTimeoutError),
                        limit_generation_time(PRELOAD_TIMEOUT_SECONDS),
                    ):
                        self._pregenerated[floor_id] = generate_single_floor(self.plan, floor_id)
                except GenerationInterruptedError:
                    del self._pregenerated[floor_id]
                return True
        return False
