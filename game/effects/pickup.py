"""Item pickup, including the item's `on_pickup` effects."""

from game.content.schemas.effects import Effects
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.rules.ground_items import remove_ground_item
from game.rules.inventory import give_item
from game.rules.naming import format_item_name


def pick_up_item(world: World, entity: int, effects: Effects = ()) -> None:
    """Give the ground item `entity` to the player and apply `effects`, or else its `on_pickup`."""
    item = remove_ground_item(world, entity)
    if not item.spec.instant:
        give_item(world, item)
    context = EffectContext(
        world,
        PLAYER_ID,
        world.get_position(PLAYER_ID),
        world.floor.depth,
        format_item_name(world, item),
    )
    apply_effects(context, (effects or item.spec.on_pickup) * item.count)
