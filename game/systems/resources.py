"""Per-turn drift of the player's named resources."""

from game.content.registry import get_content
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.rules.resources import add_resource
from game.rules.stats import get_stats
from game.systems.base import TurnProcessor


class ResourceProcessor(TurnProcessor):
    """Adds `drift` to each of the player's active resources once in `every` turns."""

    def process_turn(self, world: World) -> None:
        for resource_id in get_stats(world, PLAYER_ID).resource_ids:
            spec = get_content().resource[resource_id]
            if spec.drift and world.run.clock // TICKS_PER_TURN % spec.every == 0:
                add_resource(world, resource_id, spec.drift)
