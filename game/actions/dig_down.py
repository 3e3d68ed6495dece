"""Digging through the floor with a pick or a digging power."""

from game.actions.move import can_dig
from game.actions.preconditions import require_confirmation
from game.content.schemas import effects as fx
from game.ecs.world import PLAYER_ID, World
from game.model.commands import BaseCommand
from game.rules.movement import is_fall_fatal
from game.rules.stats import get_stats


def _is_floor_diggable(world: World) -> bool:
    floor = world.floor
    return (
        floor.can_dig_down
        and bool(floor.floor_below_id)
        and floor.get_terrain(world.get_position(PLAYER_ID)).plain
        and "pinned" not in get_stats(world, PLAYER_ID).flags
    )


def can_dig_down(world: World) -> bool:
    """Return whether the player can dig through the current cell with a tool."""
    return _is_floor_diggable(world) and can_dig(world)


def is_power_digging_down(world: World, command: BaseCommand, power: fx.Power) -> bool:
    """Return whether `power` digs and `command` aims it at a diggable floor under the player."""
    return (
        command.target == world.get_position(PLAYER_ID)
        and any(isinstance(effect, fx.React) and effect.force == "dig" for effect in power.effects)
        and _is_floor_diggable(world)
    )


def confirm_dig_down(world: World, command: BaseCommand) -> None:
    fatal_warning = " It will kill you." * is_fall_fatal(world)
    require_confirmation(
        command, f"Dig through the floor? You will fall, and the hole will close.{fatal_warning}"
    )
