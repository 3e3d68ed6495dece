"""An unidentified consumable whose prompt has revealed its type. It is spent even if cancelled."""

from game.ecs.components import Inventory, Player
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.rules.inventory import remove_from_inventory
from game.rules.naming import get_item_type_name


def get_pending_letter(world: World) -> str:
    """Return the inventory letter of the item that awaits a choice or a target, or ""."""
    letter = world.get_component(PLAYER_ID, Player).pending_letter
    return letter if letter in world.get_component(PLAYER_ID, Inventory).items else ""


def should_discard_pending_item(world: World, command: commands.Command) -> bool:
    """Return whether an item is pending and `command` does something other than use it."""
    letter = get_pending_letter(world)
    is_same_use = isinstance(command, commands.Use) and command.letter == letter
    return bool(letter) and not is_same_use and not isinstance(command, commands.Cheat)


def discard_pending_item(world: World) -> None:
    """Consume the pending item without applying its effects."""
    item = remove_from_inventory(world, get_pending_letter(world), 1)
    world.get_component(PLAYER_ID, Player).pending_letter = ""
    world.log_message("item.wasted", item=get_item_type_name(world, item.id))
