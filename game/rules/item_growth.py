"""Items that gain levels through use."""

from msgspec.structs import replace

from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item

DEPTHS_PER_ITEM_LEVEL = 3  # caps the level by depth, so that repeating a use does not pay


def get_remaining_uses(item: Item) -> int | None:
    """Return the uses until the next level of `item`, or None if it cannot gain one."""
    growth = item.spec.growth
    if not growth or item.level >= growth.max_level:
        return None
    return max(1, growth.uses * (item.level + 1) - item.use_count)


def get_next_level_depth(item: Item) -> int:
    """Return the depth that the player must have reached for `item` to gain its next level."""
    return DEPTHS_PER_ITEM_LEVEL * (item.level + 1)


def record_item_use(world: World, letter: str) -> None:
    """Count one use of the player's item at `letter`, and raise its level if that is due."""
    items = world.get_component(PLAYER_ID, Inventory).items
    if letter not in items or (remaining_uses := get_remaining_uses(items[letter])) is None:
        return
    item = items[letter]
    if remaining_uses > 1:
        items[letter] = replace(item, use_count=item.use_count + 1)
    elif world.run.max_depth >= get_next_level_depth(item):
        # The added charge starts empty.
        items[letter] = replace(
            item,
            level=item.level + 1,
            use_count=0,
            recharge_turns_left=item.recharge_turns_left
            + item.spec.recharge * bool(item.spec.charges),
        )
        world.log_message("gear.grew", item=item.spec.name, level=item.level + 1)
