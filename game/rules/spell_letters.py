"""The menu letter of each spell, which stays the same for the whole run."""

from string import ascii_letters, ascii_uppercase

from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.rules.abilities import get_spell_ids


def get_spell_letters(world: World) -> dict[str, str]:
    """Return the letter of every spell that the player has ever had, by spell id.

    A new spell gets the first uppercase letter that is unused, preferably also by items.
    """
    inventory = world.get_component(PLAYER_ID, Inventory)
    letter_by_spell = dict(inventory.spell_letters)
    spell_ids = get_spell_ids(world)
    for spell_id in spell_ids:
        if spell_id in letter_by_spell:
            continue
        if len(letter_by_spell) >= len(ascii_letters):  # reclaim the letters of lost spells
            letter_by_spell = {s: k for s, k in letter_by_spell.items() if s in spell_ids}
        free_letters = [
            letter
            for letter in ascii_uppercase + ascii_letters
            if letter not in letter_by_spell.values()
        ]
        letter_by_spell[spell_id] = min(free_letters, key=inventory.items.__contains__, default="")
    return letter_by_spell


def store_spell_letters(world: World) -> None:
    """Record the result of `get_spell_letters`, so that later changes cannot shift it."""
    inventory = world.get_component(PLAYER_ID, Inventory)
    if any(spell_id not in inventory.spell_letters for spell_id in get_spell_ids(world)):
        inventory.spell_letters = get_spell_letters(world)
