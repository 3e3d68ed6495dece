"""Play one complete bot run and report its result."""

import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from game.bot.bot import Bot
from game.bot.build_tactics import choose_subclass
from game.bot.itinerary import Itinerary
from game.bot.religion_tactics import join_god
from game.bot.strategies import STRATEGIES
from game.ecs.components import Creature, Player
from game.ecs.world import PLAYER_ID
from game.engine.game import CommandResult, Game
from game.model.commands import Command, SetGod, create_challenge_commands
from game.rules.challenges import get_challenges
from game.rules.religion import get_god

MAX_TURNS_PER_FLOOR = 4000  # beyond this the run counts as stuck
MAX_IDLE_TURNS = 100  # consecutive; otherwise a stuck bot starves and counts as a death
NO_GOD = "none"


class RunResult(Struct, frozen=True):
    """The result of one run. The field names are the keys of `bot --json`."""

    seed: str
    role: str
    style: str
    outcome: Literal["won", "died", "stuck", "crashed"]
    place: str
    turns: int
    level: int
    cause: str
    god: str | None = None  # at the end of the run
    challenges: tuple[str, ...] = ()
    subclass: str | None = None  # None if the run ended before the choice
    cleared: tuple[str, ...] = ()  # the branches and quests of `--visit` that were finished


def play_run(
    seed: str,
    role: str,
    strategy_name: str,
    command_log: list[Command] | None = None,
    *,
    god_id: str = "",
    subclass_id: str = "",
    challenge_ids: Sequence[str] = (),
    branches: Sequence[str] = (),
) -> RunResult:
    """Play one run, appending each command that changed the game to `command_log`.

    The player worships `god_id` from the first turn, or no god if it is `NO_GOD`. By default the
    careful bot worships at the first altar that it finds. The bot takes `subclass_id` once it is
    offered; by default the seed decides. It visits the side branches and quests in `branches`.
    """
    game = Game.start_run(seed, role)

    def execute_command(command: Command) -> CommandResult:
        result = game.step(command)
        if command_log is not None and result.state_changed:
            command_log.append(command)
        return result

    strategy, setup_commands = STRATEGIES[strategy_name], create_challenge_commands(challenge_ids)
    if god_id == NO_GOD:
        strategy = strategy._replace(
            tactics=tuple(t for t in strategy.tactics if t is not join_god)
        )
    elif god_id:
        setup_commands.append(SetGod(god_id))
    if subclass_id:
        choose_preferred = partial(choose_subclass, preferred_id=subclass_id)
        strategy = strategy._replace(tactics=(choose_preferred, *strategy.tactics))
    for setup_command in setup_commands:
        execute_command(setup_command)
    itinerary = Itinerary(game, list(branches))
    bot = Bot(game.world, execute_command, itinerary.extend_strategy(strategy))
    result = run_and_report(game, strategy_name, lambda: play_until_finished(bot))
    return replace(result, cleared=itinerary.list_cleared_branches())


def play_until_finished(bot: Bot, should_stop: Callable[[], bool] = lambda: False) -> bool:
    """Run `bot` until the game ends, it gets stuck or `should_stop()` is true after a decision.

    Return whether the game ended.
    """
    idle_turns = 0
    while (
        bot.world.run.outcome == "playing"
        and bot.navigator.turn_count < MAX_TURNS_PER_FLOOR
        and idle_turns < MAX_IDLE_TURNS
    ):
        idle_turns = 0 if bot.take_turn() else idle_turns + 1
        if should_stop():
            break
    return bot.world.run.outcome != "playing"


def run_and_report(game: Game, strategy_name: str, run_bot: Callable[[], bool]) -> RunResult:
    """Call `run_bot` and return the `RunResult`; an exception is reported as "crashed"."""
    world, run = game.world, game.world.run
    outcome: Literal["won", "died", "stuck", "crashed"]
    try:
        finished, cause = run_bot(), run.end_cause
        outcome = "stuck" if not finished else "died" if run.outcome == "died" else "won"
    except Exception as error:  # one crash must not abort the other runs
        last_frame = traceback.extract_tb(error.__traceback__)[-1]
        outcome, cause = "crashed", f"{error!r} in {last_frame.name}, line {last_frame.lineno}"
    level = world.get_component(PLAYER_ID, Creature).level
    return RunResult(
        run.seed,
        run.role,
        strategy_name,
        outcome,
        world.floor.floor_id,
        run.turn,
        level,
        cause,
        subclass=world.get_component(PLAYER_ID, Player).subclass or None,
        god=god.id if (god := get_god(world)) else None,
        challenges=tuple(challenge.id for challenge in get_challenges(world)),
    )
