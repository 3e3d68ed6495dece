"""The player's named resources."""

from game.content.registry import get_content
from game.ecs.components import Player
from game.ecs.world import PLAYER_ID, World
from game.rules.status_effects import set_conditional_status


def get_resource(world: World, resource_id: str) -> int:
    """Return the player's amount of `resource_id`, which is its `start` until it changes."""
    start = get_content().resource[resource_id].start
    return world.get_component(PLAYER_ID, Player).resources.get(resource_id, start)


def set_resource(world: World, resource_id: str, amount: int) -> None:
    """Set `resource_id` to `amount`, clamped to 0..`maximum`, and update its statuses."""
    spec = get_content().resource[resource_id]
    amount = min(max(amount, 0), spec.maximum)
    world.get_component(PLAYER_ID, Player).resources[resource_id] = amount
    for status_id, threshold in spec.statuses.items():
        set_conditional_status(world, status_id, amount >= threshold)


def add_resource(world: World, resource_id: str, amount: int) -> None:
    """Add `amount`, which may be negative, to `resource_id`."""
    set_resource(world, resource_id, get_resource(world, resource_id) + amount)
