"""Quest items that exist once and stay with the player."""

from game.content.schemas.items import ItemSpec
from game.ecs.components import GroundItem
from game.ecs.world import World
from game.rules.quest_flags import has_flag


def is_item_bound(world: World, spec: ItemSpec) -> bool:
    """Return whether the player must keep `spec`, because its `bound_until` flag is not set."""
    return bool(spec.bound_until) and not has_flag(world, spec.bound_until)


def is_duplicate_item(world: World, spec: ItemSpec) -> bool:
    """Return whether creating `spec` could make a second copy of an item with `bound_until`."""
    return bool(spec.bound_until) and (
        has_flag(world, spec.bound_until)
        or has_flag(world, f"has:{spec.id}")
        or any(ground.item.id == spec.id for _, ground in world.query(GroundItem))
    )
