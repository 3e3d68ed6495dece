"""Handlers for the `Equip` and `Drop` commands."""

from game.actions.preconditions import require_confirmation, require_inventory_item
from game.core.grammar import format_count
from game.ecs.components import Inventory
from game.ecs.events import ItemEquipped
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.command_errors import CommandRejectedError, ItemRequiredError
from game.model.items import Item
from game.rules.bound_items import is_item_bound
from game.rules.ground_items import drop_item
from game.rules.inventory import identify_inventory_item, remove_from_inventory, unequip_item
from game.rules.item_stats import SLOT_CAPACITIES, get_item_slot, get_required_strength
from game.rules.movement import apply_terrain_effects
from game.rules.naming import format_item_name, get_item_type_name
from game.rules.progression import get_equipped_letters
from game.rules.protection import PERMANENT_TURNS, get_flight_turns
from game.rules.stat_changes import format_stat_changes
from game.rules.stats import get_stats


def validate_unequip(world: World, command: commands.BaseCommand, letter: str) -> None:
    """Reject removal of the item at `letter` if cursed; confirm if it grants flight over
    a hazard.
    """
    inventory = world.get_component(PLAYER_ID, Inventory)
    if letter not in inventory.equipped:
        return
    item, terrain_spec = (
        inventory.items[letter],
        world.floor.get_terrain(world.get_position(PLAYER_ID)),
    )
    if item.cursed:
        raise CommandRejectedError(
            f"The {get_item_type_name(world, item.id)} is cursed, and will not come off."
        )
    if terrain_spec.hazard and "flying" in item.spec.flags:
        turns = get_flight_turns(world, excluded_letter=letter)
        delay_text = f" in {format_count(turns, 'turn')}" * bool(turns)
        if turns < PERMANENT_TURNS:
            require_confirmation(
                command,
                f"Without it you will drop into the {terrain_spec.name}{delay_text}. Go on?",
            )


def get_discard_rejection(world: World, item: Item) -> str:
    """Return why `item` cannot be dropped or thrown now, or ""."""
    name = get_item_type_name(world, item.id)
    if item.id == world.floor.required_item_id:
        return f"Without the {name} you would never get back."
    if is_item_bound(world, item.spec):
        return f"You must keep the {name} until its quest is done."
    return ""


def require_droppable_item(world: World, letter: str) -> Item:
    """Return the item at `letter`; reject the command if the player must keep it."""
    item = require_inventory_item(world, letter)
    if rejection_message := get_discard_rejection(world, item):
        raise CommandRejectedError(rejection_message)
    return item


def handle_drop(world: World, command: commands.Drop) -> int:
    require_droppable_item(world, command.letter)
    validate_unequip(world, command, command.letter)
    item = remove_from_inventory(world, command.letter)
    world.log_message("item.dropped", item=format_item_name(world, item))
    drop_item(world, item, world.get_position(PLAYER_ID), is_display_item=True)
    apply_terrain_effects(world, PLAYER_ID)
    return TICKS_PER_TURN


def handle_equip(world: World, command: commands.Equip) -> int:
    """Equip or unequip the item at `command.letter`, replacing another if its slot is full."""
    item, inventory, letter = (
        require_inventory_item(world, command.letter),
        world.get_component(PLAYER_ID, Inventory),
        command.letter,
    )
    if not (slot := get_item_slot(item)):
        raise CommandRejectedError(f"You cannot wear or wield {format_item_name(world, item)}.")
    equipped_letters = get_equipped_letters(inventory, slot)
    if letter in equipped_letters:
        letter_to_unequip: str | None = letter
    elif len(equipped_letters) < SLOT_CAPACITIES[slot]:
        letter_to_unequip = None
    elif len(equipped_letters) > 1 and command.choice not in equipped_letters:
        raise ItemRequiredError("Take which off?", equipped_letters)
    else:
        letter_to_unequip = command.choice if len(equipped_letters) > 1 else equipped_letters[0]
    if item.cursed and item.known and letter not in equipped_letters:
        name = get_item_type_name(world, item.id)
        require_confirmation(command, f"The {name} is cursed, and will not come off. Go on?")
    previous_stats = get_stats(world, PLAYER_ID)
    if letter_to_unequip:
        validate_unequip(world, command, letter_to_unequip)
        unequip_item(world, PLAYER_ID, letter_to_unequip)
    if letter_to_unequip == letter:
        world.log_message("item.unequipped", item=format_item_name(world, item))
    else:
        _equip_item(world, letter, "wield" if slot == "weapon" else "put on")
    if changes := format_stat_changes(previous_stats, get_stats(world, PLAYER_ID)):
        world.log_message("item.stats_changed", changes=changes)
    apply_terrain_effects(world, PLAYER_ID)
    return TICKS_PER_TURN


def _equip_item(world: World, letter: str, verb: str) -> None:
    world.get_component(PLAYER_ID, Inventory).equipped.append(letter)
    item = identify_inventory_item(world, letter)
    world.emit_event(ItemEquipped(PLAYER_ID, item))
    world.log_message(
        "item.equipped",
        verb=verb,
        item=format_item_name(world, item),
        tone="bad" if item.cursed else None,
    )
    if (strength_deficit := get_required_strength(item) - get_stats(world, PLAYER_ID).strength) > 0:
        world.log_message("item.too_heavy", strength=strength_deficit)
