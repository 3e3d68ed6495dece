"""Food consumption and the hunger statuses."""

from game.content.registry import cache_per_content, get_content
from game.ecs.components import Player
from game.ecs.world import PLAYER_ID, World
from game.rules.stats import get_stats
from game.rules.status_effects import set_conditional_status
from game.systems.base import TurnProcessor


class HungerProcessor(TurnProcessor):
    """Consumes the player's food and applies the hunger status for what remains."""

    def process_turn(self, world: World) -> None:
        player, stats = world.get_component(PLAYER_ID, Player), get_stats(world, PLAYER_ID)
        food_consumed, player.hunger_accumulator = divmod(
            player.hunger_accumulator + round(100 * stats.get_multiplier("hunger")), 100
        )
        player.food = max(0, player.food - food_consumed)
        _update_hunger_status(world, player.food)


def _update_hunger_status(world: World, food: int) -> None:
    has_worse_status = False
    for food_threshold, status_id in _get_hunger_thresholds():
        set_conditional_status(world, status_id, food < food_threshold and not has_worse_status)
        has_worse_status = food < food_threshold


@cache_per_content
def _get_hunger_thresholds() -> list[tuple[int, str]]:
    """Return `(food_threshold, status_id)` pairs, most severe first."""
    specs = get_content().status.values()
    return sorted(
        (max(spec.below_food, 1), spec.id) for spec in specs if spec.below_food is not None
    )
