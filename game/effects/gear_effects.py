"""Handlers for the `recharge` and `fetch` effects."""

from msgspec.structs import replace

from game.content.schemas import effects as fx
from game.core.geometry import Point
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.effects.context import EffectContext
from game.rules.ground_items import drop_item, get_ground_items, remove_ground_item
from game.rules.item_stats import get_current_charges
from game.rules.naming import format_item_name, log_creature_message


def apply_recharge_effect(context: EffectContext, effect: fx.Recharge, centre: Point) -> None:
    world = context.world
    inventory = world.get_component(PLAYER_ID, Inventory)
    for letter in inventory.equipped:
        item = inventory.items[letter]
        if item.id == effect.item and item.recharge_turns_left:
            turns = -(-item.spec.recharge * effect.percent // 100)
            inventory.items[letter] = replace(
                item, recharge_turns_left=max(0, item.recharge_turns_left - turns)
            )
            if get_current_charges(item) <= 0 < get_current_charges(inventory.items[letter]):
                world.log_message("gear.recharged", item=item.spec.name)


def apply_fetch_effect(context: EffectContext, effect: fx.Fetch, area: list[Point]) -> None:
    world, user = context.world, context.user or PLAYER_ID
    for entity, ground_item in get_ground_items(world, area):
        if not ground_item.price:
            item = remove_ground_item(world, entity)
            drop_item(world, item, world.get_position(user))
            log_creature_message(world, user, "gear.fetched", item=format_item_name(world, item))
