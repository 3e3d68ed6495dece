"""Run-wide flags and conditions for quests, gates and triggers."""

from game.content.schemas.base import ContentTag
from game.content.schemas.dialogue import FlagCondition
from game.ecs.components import Inventory
from game.ecs.events import FlagSet
from game.ecs.world import PLAYER_ID, World
from game.rules.stats import get_stats


def set_flag(world: World, flag: str) -> None:
    """Record `flag` with the current turn and emit `FlagSet`, unless it is already set."""
    if flag not in world.run.flags:
        world.run.flags[flag] = world.run.turn
        world.emit_event(FlagSet(flag))


def has_flag(world: World, flag: str) -> bool:
    """Return whether `flag` is set. `has:`, `role:` and `is:` flags are derived from the player."""
    match flag.partition(":"):
        case "has", _, item_id:
            return any(
                inventory_item.id == item_id
                for inventory_item in world.get_component(PLAYER_ID, Inventory).items.values()
            )
        case "role", _, role:
            return world.run.role == role
        case "is", _, tag:
            return ContentTag(tag) in get_stats(world, PLAYER_ID).tags
    return flag in world.run.flags


def is_condition_met(world: World, condition: FlagCondition) -> bool:
    """Return whether every flag in `condition.needs` is set and none in `condition.unless` is."""
    return all(has_flag(world, flag) for flag in condition.needs) and not any(
        has_flag(world, flag) for flag in condition.unless
    )
