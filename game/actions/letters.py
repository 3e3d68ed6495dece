"""Handlers for the `SetItemLetter` and `SetSpellLetter` commands, which take no game time."""

from string import ascii_letters

from game.actions.preconditions import require_inventory_item
from game.content.registry import get_content
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.command_errors import CommandRejectedError
from game.rules.abilities import get_spell_ids
from game.rules.naming import format_item_name
from game.rules.spell_letters import get_spell_letters


def _create_letter_swap(old_letter: str, new_letter: str) -> dict[str, str]:
    """Return the mapping that exchanges the two letters; reject an invalid `new_letter`."""
    if len(new_letter) != 1 or new_letter not in ascii_letters:
        raise CommandRejectedError(f"The letter must be a-z or A-Z, not {new_letter!r}.")
    return {old_letter: new_letter, new_letter: old_letter}


def handle_set_item_letter(world: World, command: commands.SetItemLetter) -> int:
    item = require_inventory_item(world, command.letter)
    swap = _create_letter_swap(command.letter, command.new_letter)
    inventory = world.get_component(PLAYER_ID, Inventory)
    inventory.items = {swap.get(k, k): value for k, value in inventory.items.items()}
    inventory.equipped = [swap.get(k, k) for k in inventory.equipped]
    inventory.missile_letters = {i: swap.get(k, k) for i, k in inventory.missile_letters.items()}
    world.log_message(
        "item.letter_set", name=format_item_name(world, item), letter=command.new_letter
    )
    return 0


def handle_set_spell_letter(world: World, command: commands.SetSpellLetter) -> int:
    if command.spell not in get_spell_ids(world):
        raise CommandRejectedError("You do not know that spell.")
    letter_by_spell = get_spell_letters(world)
    swap = _create_letter_swap(letter_by_spell[command.spell], command.new_letter)
    world.get_component(PLAYER_ID, Inventory).spell_letters = {
        spell_id: swap.get(letter, letter) for spell_id, letter in letter_by_spell.items()
    }
    world.log_message(
        "item.letter_set", name=get_content().spell[command.spell].name, letter=command.new_letter
    )
    return 0
