"""Effects on the items in the player's inventory."""

from msgspec.structs import replace

from game.content.registry import get_content, get_item_class
from game.content.schemas import effects as fx
from game.core.geometry import Point
from game.ecs.components import Inventory, Player
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.model.item_generation import get_brand_ids
from game.model.items import Item
from game.rules.inventory import (
    give_item,
    identify_inventory_item,
    merge_stack,
    remove_from_inventory,
)
from game.rules.item_stats import get_item_slot, get_max_charges
from game.rules.naming import format_item_name
from game.rules.player_knowledge import get_sale_price, is_item_identified, is_known_vital

ITEM_REMOVING_ALTERATIONS = ("sell", "transmute")  # the player loses the original item


def find_item_choice_effect(effects: fx.Effects) -> fx.Alter | None:
    """Return the first `Alter` in `effects` that targets one chosen item, or `None`."""
    return next(
        (effect for effect in effects if isinstance(effect, fx.Alter) and not effect.every), None
    )


def get_alterable_letters(world: World, effect: fx.Alter) -> list[str]:
    """Return the inventory letters that `effect` applies to, according to player knowledge."""
    inventory = world.get_component(PLAYER_ID, Inventory)
    return [
        letter
        for letter, item in inventory.items.items()
        if _can_alter_item(world, effect, item, letter in inventory.equipped)
    ]


def _can_alter_item(world: World, effect: fx.Alter, item: Item, is_equipped: bool) -> bool:
    spec = item.spec
    match effect.how:
        case "upgrade":
            return get_item_class(item.id).upgradable
        case "identify":
            return not item.known or not is_item_identified(world, item.id)
        case "uncurse":
            return item.cursed or not item.known
        case "curse":
            return is_equipped and not item.cursed and not spec.vital
        case "enchant":
            return bool(get_brand_ids(get_item_slot(item), False))
        case "transmute":
            return not is_known_vital(world, item) and bool(_get_transmutation_ids(item))
        case "sell":
            return (
                not is_known_vital(world, item)
                and not is_equipped
                and get_sale_price(world, item) > 0
            )


def _get_transmutation_ids(item: Item) -> list[str]:
    item_spec = item.spec
    return [
        spec.id
        for spec in get_content().item.values()
        if spec.weight
        and spec is not item_spec
        and (spec.item_class, spec.tier) == (item_spec.item_class, item_spec.tier)
    ]


def apply_alter_effect(context: EffectContext, effect: fx.Alter, centre: Point) -> None:
    world = context.world
    letters = get_alterable_letters(world, effect)
    if not effect.every:
        # Choose at random if the player was not prompted, as with a fountain.
        items = world.get_component(PLAYER_ID, Inventory).items
        eligible_letters = [
            letter
            for letter in letters
            if effect.how not in ITEM_REMOVING_ALTERATIONS or not items[letter].spec.vital
        ]
        chosen_letter = context.chosen_letter or (
            eligible_letters and world.rng.choice(eligible_letters)
        )
        letters = [letter for letter in letters if letter == chosen_letter]
    elif effect.how == "uncurse":  # do not identify items that are not cursed
        letters = [
            letter
            for letter in letters
            if world.get_component(PLAYER_ID, Inventory).items[letter].cursed
        ]
        world.log_message("item.uncursed" if letters else "item.none_cursed")
    for letter in letters:
        _apply_item_alteration(world, effect, letter)


def _apply_item_alteration(world: World, effect: fx.Alter, letter: str) -> None:
    inventory = world.get_component(PLAYER_ID, Inventory)
    item = inventory.items[letter]
    uncursed_item = replace(
        item, cursed=False, brand=item.brand * (not _is_curse_brand(item.brand))
    )
    match effect.how:
        case "upgrade":
            item = replace(item, cursed=False, level=item.level + 1)  # a curse's brand stays
        case "uncurse":
            item = uncursed_item
        case "curse":
            item = replace(item, cursed=True)
        case "enchant":
            other_brands = [
                brand_id
                for brand_id in get_brand_ids(get_item_slot(item), False)
                if brand_id != item.brand
            ]
            item = replace(uncursed_item, brand=world.rng.choice(other_brands or [item.brand]))
        case "transmute" if item.count > 1:
            give_item(
                world,
                replace(
                    remove_from_inventory(world, letter, 1),
                    id=world.rng.choice(_get_transmutation_ids(item)),
                ),
            )
            return
        case "transmute":
            item = replace(item, id=world.rng.choice(_get_transmutation_ids(item)))
            item = replace(
                item,
                recharge_turns_left=min(
                    item.recharge_turns_left, get_max_charges(item) * item.spec.recharge
                ),
            )
        case "sell":
            world.get_component(PLAYER_ID, Player).gold += get_sale_price(
                world, remove_from_inventory(world, letter)
            )
            world.log_message(
                "item.sold", item=format_item_name(world, item), price=get_sale_price(world, item)
            )
            return
    inventory.items[letter] = item
    world.log_message(
        "item.inspected" if effect.how == "identify" else "item.changed",
        item=format_item_name(world, identify_inventory_item(world, letter)),
        letter=letter,
    )
    merge_stack(inventory, letter)


def _is_curse_brand(brand: str) -> bool:
    return bool(brand) and get_content().brand[brand].curse
