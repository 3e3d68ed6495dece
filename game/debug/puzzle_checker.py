"""Prove the solutions of each puzzle room by playing them in the engine."""

from collections.abc import Hashable, Iterator
from copy import deepcopy

from msgspec.structs import replace

from game.content.registry import get_content
from game.content.schemas.puzzles import Solution
from game.core.rng import create_rng
from game.debug.puzzle_script import PuzzleScript, SolutionFailedError
from game.ecs.components import AI
from game.ecs.events import Damaged
from game.ecs.fixture_components import TurnTrigger
from game.ecs.run_state import RunState
from game.ecs.world import PLAYER_ID, World
from game.engine.game import Game
from game.mapgen.builders.dungeon_plan import DungeonPlan, create_dungeon_plan
from game.mapgen.room_insertion import build_standalone_room, find_nearest_allowed_floor
from game.mapgen.rooms.room_painter import get_room_orientation
from game.model import commands
from game.model.blueprint import Blueprint, ItemSpawn
from game.model.floor import Room

SAMPLE_SEED = "1"
WARM_UP_TURNS = 10  # vents and coils fill the room before the player arrives
_EMPTY_SOLUTION = Solution(text="", steps=())


def check_puzzle_rooms(
    plan: DungeonPlan, blueprint: Blueprint, proven_layouts: set[Hashable] | None = None
) -> Iterator[str]:
    """Yield a message for each solution that fails, and for each puzzle that needs no solution.

    A room whose layout is in `proven_layouts` is skipped, and each layout that passes is added.
    """
    proven_layouts = set() if proven_layouts is None else proven_layouts
    for room in blueprint.floor.rooms:
        spec = get_content().room.get(room.id)
        if not spec or not spec.solutions:
            continue
        if (layout_key := _compute_layout_key(blueprint, room)) in proven_layouts:
            continue
        errors = [
            f"{room.id}: solution {number} fails: {error}"
            for number, solution in enumerate(spec.solutions, 1)
            if (error := play_solution(plan, blueprint, room, solution))
        ]
        if not play_solution(plan, blueprint, room, _EMPTY_SOLUTION):
            errors.append(f"{room.id}: the prize can be collected without a solution")
        if not errors:
            proven_layouts.add(layout_key)
        yield from errors


def _compute_layout_key(blueprint: Blueprint, room: Room) -> Hashable:
    """Return the orientation, terrain, lighting and spawns of `room`, with each ground item
    reduced to its class. The depth and the contents of containers are omitted.
    """
    floor, rect = blueprint.floor, room.rect
    spawn_keys = tuple(
        (
            spawn.item.spec.item_class if isinstance(spawn, ItemSpawn) else spawn.id,
            spawn.position[0] - rect.x,
            spawn.position[1] - rect.y,
        )
        for spawn in blueprint.spawns
        if rect.contains_point(spawn.position)
    )
    interior = rect.to_inset().slices
    arrays = floor.terrain[interior].tobytes(), floor.lit[interior].tobytes()
    return room.id, get_room_orientation(room), arrays, spawn_keys


def check_sample_puzzle(room_id: str) -> str:
    """Return the first failure in one standalone sample of `room_id`, or ""."""
    spec = get_content().room[room_id]
    if not spec.solutions:
        return ""
    floor_id = find_nearest_allowed_floor(spec, "", spec.depths[0])
    blueprint = build_standalone_room(room_id, floor_id, create_rng(SAMPLE_SEED, "room"))
    errors = check_puzzle_rooms(create_dungeon_plan(SAMPLE_SEED), blueprint)
    return next(errors, "").removeprefix(f"{room_id}: ")


def play_solution(plan: DungeonPlan, blueprint: Blueprint, room: Room, solution: Solution) -> str:
    """Play `solution` with a new player at the door of `room`; return the failure, or ""."""
    floor = deepcopy(replace(blueprint.floor, rooms=[room], arrival_position=room.doors[0]))
    spawns = [spawn for spawn in blueprint.spawns if room.rect.contains_point(spawn.position)]
    run = RunState(seed=plan.seed, role=next(iter(get_content().role)), scored=False)
    game = Game.from_blueprint(Blueprint(floor, spawns), plan, run)
    for item_id in (*get_content().room[room.id].asks, *solution.brings):
        game.step(commands.Give(item_id))
    try:
        for _ in range(1 if _is_static(game.world) else WARM_UP_TURNS):
            _execute_command(game, commands.Wait())
        for command in PuzzleScript(game.world, room).iter_commands(solution):
            _execute_command(game, command)
    except SolutionFailedError as error:
        return str(error)
    return ""


def _is_static(world: World) -> bool:
    """Return whether `world` has no monster, field or fixture that acts each turn."""
    return not any((world.query(AI), world.floor.fields, world.query(TurnTrigger)))


def _execute_command(game: Game, command: commands.Command) -> None:
    floor, result = game.world.floor, game.step(command)
    if not result.ok:
        raise SolutionFailedError(f"{command} was rejected: {result.rejection_message}")
    if any(isinstance(e, Damaged) and e.entity == PLAYER_ID and e.amount for e in result.events):
        raise SolutionFailedError(f"the player took damage after {command}")
    if game.world.floor is not floor:
        raise SolutionFailedError(f"the player left the floor after {command}")
