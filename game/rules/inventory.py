"""Inventory changes and item identification."""

from itertools import chain
from string import ascii_letters

from msgspec.structs import replace

from game.content.registry import get_item_class
from game.core.grammar import add_indefinite_article
from game.ecs.components import Inventory, Player
from game.ecs.events import ItemUnequipped
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.ground_items import drop_item
from game.rules.naming import format_item_name, get_item_type_name
from game.rules.player_knowledge import is_item_identified
from game.rules.quest_flags import set_flag


def _find_matching_stack(inventory: Inventory, item: Item, excluded_letter: str = "") -> str | None:
    """Return the letter of the stack that `item` merges with, or `None`."""
    if get_item_class(item.id).stacks:
        for letter, inventory_item in inventory.items.items():
            if letter != excluded_letter and replace(inventory_item, count=item.count) == item:
                return letter
    return None


def _find_letter_for_item(inventory: Inventory, item: Item) -> str | None:
    """Return the letter that `item` would take, or `None` if `inventory` is full.

    In order of preference: a matching stack, the letter reserved for this missile, an unreserved
    letter, any free letter.
    """
    if stack_letter := _find_matching_stack(inventory, item):
        return stack_letter
    reserved_letters = [*inventory.missile_letters.values(), *inventory.spell_letters.values()]
    candidate_letters = chain(
        inventory.missile_letters.get(item.id, ""),
        (letter for letter in ascii_letters if letter not in reserved_letters),
        reserved_letters,
    )
    return next((k for k in candidate_letters if k and k not in inventory.items), None)


def merge_stack(inventory: Inventory, letter: str) -> None:
    """Merge the item at `letter`, which has just changed, into a matching stack if there is one."""
    if _find_matching_stack(inventory, inventory.items[letter], letter):
        add_to_inventory(inventory, inventory.items.pop(letter))


def add_to_inventory(inventory: Inventory, item: Item) -> str | None:
    """Add `item` to `inventory` and return its letter, or `None` if the inventory is full."""
    if letter := _find_letter_for_item(inventory, item):
        inventory.missile_letters.pop(item.id, None)
        inventory_item = inventory.items.get(letter)
        inventory.items[letter] = (
            replace(item, count=item.count + inventory_item.count) if inventory_item else item
        )
    return letter


def remove_from_inventory(
    world: World, letter: str, count: int | None = None, owner: int = PLAYER_ID
) -> Item:
    """Remove and return `count` items at `letter`, or the whole stack if `count` is `None`."""
    inventory = world.get_component(owner, Inventory)
    inventory_item = inventory.items[letter]
    if count is not None and count < inventory_item.count:
        inventory.items[letter] = replace(inventory_item, count=inventory_item.count - count)
        return replace(inventory_item, count=count)
    if letter in inventory.equipped:
        unequip_item(world, owner, letter)
    if get_item_class(inventory_item.id).missile:
        inventory.missile_letters[inventory_item.id] = letter
    return inventory.items.pop(letter)


def unequip_item(world: World, owner: int, letter: str) -> None:
    """Unequip the item of `owner` at `letter` and emit `ItemUnequipped`."""
    inventory = world.get_component(owner, Inventory)
    inventory.equipped.remove(letter)
    world.emit_event(ItemUnequipped(owner, inventory.items[letter]))


def find_item_letter(inventory: Inventory, item_id: str) -> str | None:
    return next(
        (
            letter
            for letter, inventory_item in inventory.items.items()
            if inventory_item.id == item_id
        ),
        None,
    )


def has_inventory_space(world: World, item: Item) -> bool:
    needs_no_letter = get_item_class(item.id).currency or item.spec.instant
    return (
        needs_no_letter
        or _find_letter_for_item(world.get_component(PLAYER_ID, Inventory), item) is not None
    )


def give_item(world: World, item: Item) -> None:
    """Give `item` to the player, or drop it at the player's position if the inventory is full."""
    inventory = world.get_component(PLAYER_ID, Inventory)
    if get_item_class(item.id).currency:
        world.get_component(PLAYER_ID, Player).gold += item.count
        world.log_message(
            "item.currency_gained", count=item.count, currency=get_item_type_name(world, item.id)
        )
    elif letter := add_to_inventory(inventory, item):
        total_count = inventory.items[letter].count
        total_text = f", now {total_count}" if total_count > item.count else ""
        world.log_message(
            "item.picked_up", item=format_item_name(world, item), letter=letter, total=total_text
        )
        if item.spec.vital:
            set_flag(world, f"took:{item.id}")
    else:
        world.log_message("item.inventory_full", item=format_item_name(world, item))
        drop_item(world, item, world.get_position(PLAYER_ID))


def identify_item_type(world: World, item: Item, use_pronoun: bool = False) -> None:
    """Identify the type of `item` for the rest of the run and log its name."""
    if not is_item_identified(world, item.id):
        world.run.identified.append(item.id)
        subject = "It" if use_pronoun else f"The {world.run.appearances[item.id]}"
        world.log_message(
            "item.identified", appearance=subject, item=add_indefinite_article(item.spec.name)
        )


def identify_inventory_item(world: World, letter: str) -> Item:
    """Identify the type, level, brand and curse of the item at `letter`, and return the item."""
    items = world.get_component(PLAYER_ID, Inventory).items
    identify_item_type(world, items[letter])
    items[letter] = replace(items[letter], known=True)
    return items[letter]


def recharge_items(inventory: Inventory, turns: int) -> None:
    """Advance the recharging of every item in `inventory` by `turns`."""
    for letter, item in inventory.items.items():
        if item.recharge_turns_left and item.spec.timed_recharge:
            inventory.items[letter] = replace(
                item, recharge_turns_left=max(0, item.recharge_turns_left - turns)
            )
