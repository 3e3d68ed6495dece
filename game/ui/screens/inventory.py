"""Inventory screen and item selection menus."""

from collections.abc import Callable, Iterable
from functools import partial

from game.actions.equipment import get_discard_rejection
from game.content.registry import get_content, get_item_class
from game.core.grammar import to_sentence_case
from game.descriptions.contextual import describe_item, describe_spell
from game.descriptions.reference import list_spell_costs
from game.ecs.components import Inventory, Player
from game.ecs.world import PLAYER_ID, World
from game.model.commands import Cast, Command, Drop, Equip, Throw, Use
from game.model.items import Item
from game.rules.abilities import (
    get_cast_rejection,
    get_cooldown_turns,
    get_mana_cost,
    get_spell_ids,
)
from game.rules.item_stats import get_item_slot, get_required_strength, get_use_verb
from game.rules.naming import format_item_name
from game.rules.player_knowledge import is_item_identified
from game.rules.spell_letters import get_spell_letters
from game.rules.stats import get_max_mana, get_stats
from game.ui.hud.item_comparison import (
    format_item_comparison,
    format_item_title,
    strip_unknown_properties,
)
from game.ui.hud.quickslots import get_item_shortcut_id
from game.ui.screens.action_menu import show_slot_menu
from game.ui.screens.game_controller import GameController
from game.ui.screens.inventory_grid import InventoryGrid
from game.ui.widgets.menu import Menu, MenuEntry
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import Line, format_heading, insert_blank_lines

# Key-map action for each item-class verb; other verbs use "zap".
ACTION_BY_ITEM_VERB = {"quaff": "quaff", "read": "read", "study": "read", "eat": "eat"}


def format_item_label(world: World, letter: str) -> Line:
    inventory = world.get_component(PLAYER_ID, Inventory)
    item = inventory.items[letter]
    line = list(format_item_title(world, item))
    if letter in inventory.equipped:
        line.append((" (wielded)" if get_item_slot(item) == "weapon" else " (worn)", "lime"))
    if (required_strength := get_required_strength(strip_unknown_properties(item))) > get_stats(
        world, PLAYER_ID
    ).strength:
        line.append((f" (needs Str {required_strength})", "yellow"))
    if not item.known and letter not in inventory.equipped:  # last, so that it is truncated first
        line.append((" (untried)", "grey"))
    return line


def build_item_entries(
    world: World, letters: Iterable[str], on_select: Callable[[str], object]
) -> list[MenuEntry]:
    """Return menu entries for the inventory slots `letters`, sorted by item class."""
    items, classes = world.get_component(PLAYER_ID, Inventory).items, list(get_content().item_class)
    sorted_letters = sorted(
        letters, key=lambda k: (classes.index(items[k].spec.item_class), k.swapcase())
    )
    return [
        MenuEntry(
            format_item_label(world, k),
            partial(on_select, k),
            k,
            partial(describe_inventory_item, world, k),
        )
        for k in sorted_letters
    ]


def describe_inventory_item(world: World, letter: str) -> list[str]:
    return describe_item(world, world.get_component(PLAYER_ID, Inventory).items[letter])


def _get_use_action(item: Item) -> str:
    """Return the key-map action that uses `item`, or "" if it is not usable."""
    return (
        ""
        if item.spec.use is None
        else ACTION_BY_ITEM_VERB.get(get_item_class(item.id).verb, "zap")
    )


def show_item_details(controller: GameController, letter: str) -> None:
    world, inventory = controller.world, controller.world.get_component(PLAYER_ID, Inventory)
    item, is_equipped = inventory.items[letter], letter in inventory.equipped
    item_commands: list[tuple[str, str, Command]] = []
    if action := _get_use_action(item):
        item_commands.append((action, get_use_verb(item), Use(letter)))
    if slot := get_item_slot(item):
        item_commands.append(
            (
                "equip",
                "take off" if is_equipped else "wield" if slot == "weapon" else "wear",
                Equip(letter),
            )
        )
    if not get_discard_rejection(world, item):
        item_commands += [("throw", "throw", Throw(letter)), ("drop", "drop", Drop(letter))]
    actions: dict[str, tuple[str, Callable[[], object]]] = {
        controller.keymap.get_primary_key(action): (verb, partial(controller.send_command, command))
        for action, verb, command in item_commands
    }
    actions.setdefault(
        "=", ("quickslot", partial(show_slot_menu, controller, get_item_shortcut_id(item)))
    )
    paragraphs = [
        *format_item_comparison(world, item),
        *insert_blank_lines(describe_inventory_item(world, letter)),
    ]
    title = f"{letter} - {format_item_name(world, item)}"
    controller.stack.push(Pager(title, paragraphs, actions))


def show_inventory(controller: GameController) -> None:
    world = controller.world
    items, gold = (
        world.get_component(PLAYER_ID, Inventory).items,
        world.get_component(PLAYER_ID, Player).gold,
    )
    entries = build_item_entries(world, items, partial(show_item_details, controller))
    controller.stack.push(
        InventoryGrid(
            f"Inventory: {len(items)} of 52, {gold} gold", entries or [MenuEntry("Nothing.")], world
        )
    )


def show_item_menu(controller: GameController, action: str) -> None:
    """Open the item menu for `action`: quaff, read, eat, equip, drop or throw."""
    inventory = controller.world.get_component(PLAYER_ID, Inventory)
    commands: dict[str, Callable[[str], Command]] = {"equip": Equip, "drop": Drop, "throw": Throw}
    command, letters = commands.get(action, Use), list(inventory.items)
    if action == "equip":
        letters = [letter for letter in letters if get_item_slot(inventory.items[letter])]
    elif action == "throw":
        letters = [letter for letter in letters if letter not in inventory.equipped]
    elif action != "drop":
        letters = [
            letter for letter in letters if _get_use_action(inventory.items[letter]) == action
        ]
    verb = "wield or wear" if action == "equip" else action
    if not letters:
        controller.show_message(f"You have nothing to {verb}.")
        return
    entries = build_item_entries(
        controller.world, letters, lambda letter: controller.send_command(command(letter))
    )
    menu = Menu(f"{to_sentence_case(verb)} what?", entries)
    if action == "throw":
        # Without a missile or a bomb nothing is preselected, so that Enter throws nothing away.
        bomb_letters = (k for k in letters if _is_bomb(controller.world, inventory.items[k]))
        if not menu.select_by_key(_find_missile_letter(inventory) or next(bomb_letters, "")):
            menu.selected_index = -1
    elif action == "equip":  # preselect the newest unequipped item, so that Enter never unequips
        menu.select_by_key(next((k for k in reversed(letters) if k not in inventory.equipped), ""))
    controller.stack.push(menu)


def _is_bomb(world: World, item: Item) -> bool:
    """Return whether `item` is known to have no use other than being thrown."""
    return is_item_identified(world, item.id) and bool(item.spec.lands) and not item.spec.use


def _find_missile_letter(inventory: Inventory) -> str | None:
    return next(
        (letter for letter, item in inventory.items.items() if get_item_class(item.id).missile),
        None,
    )


def format_spell_label(world: World, spell: str) -> Line:
    spec = get_content().spell[spell]
    cooldown_turns = get_cooldown_turns(world, spell)
    is_castable = not get_cast_rejection(world, spec)
    notes = list_spell_costs(spec, get_mana_cost(world, spec))
    notes += [f"ready in {cooldown_turns}"] * (cooldown_turns > 0)
    return [
        (spec.name, "white" if is_castable else "dark"),
        (f" ({', '.join(notes)})" * bool(notes), "grey"),
    ]


def build_spell_entries(world: World, on_select: Callable[[str], object]) -> list[MenuEntry]:
    """Return menu entries for the player's spells, each under its own letter."""
    letter_by_spell = get_spell_letters(world)
    return [
        MenuEntry(
            format_spell_label(world, spell),
            partial(on_select, spell),
            letter_by_spell[spell],
            partial(describe_spell, world, spell),
        )
        for spell in sorted(get_spell_ids(world), key=letter_by_spell.__getitem__)
    ]


def join_spells_and_items(
    spell_entries: list[MenuEntry], item_entries: list[MenuEntry]
) -> list[MenuEntry]:
    """Return both lists as one. An item that shares a letter with a spell loses its hotkey."""
    spell_letters = [entry.key for entry in spell_entries]
    return spell_entries + [
        entry._replace(key="") if entry.key in spell_letters else entry for entry in item_entries
    ]


def show_zap_menu(controller: GameController) -> None:
    """Open the menu of spells and zappable items."""
    world, player = controller.world, controller.world.get_component(PLAYER_ID, Player)
    items = world.get_component(PLAYER_ID, Inventory).items
    usable_letters = [letter for letter, item in items.items() if _get_use_action(item) == "zap"]
    spell_entries = build_spell_entries(world, lambda spell: controller.send_command(Cast(spell)))
    entries = join_spells_and_items(
        spell_entries,
        build_item_entries(world, usable_letters, lambda k: controller.send_command(Use(k))),
    )
    if spell_entries:
        heading = format_heading(f"Spells: {player.mana} of {get_max_mana(world)} mana")
        entries.insert(0, MenuEntry(heading))
    if entries:
        controller.stack.push(Menu("Zap, cast or use what?", entries))
    else:
        controller.show_message("You have nothing to zap and know no spell.")


def repeat_last_shot(controller: GameController) -> None:
    """Repeat the last targeted command, or else throw the first missile in the inventory."""
    inventory, command = controller.world.get_component(PLAYER_ID, Inventory), controller.last_shot
    if isinstance(command, Throw | Use):
        item = inventory.items.get(command.letter)
        command = command if item and item.id == controller.last_shot_item_id else None
    if command is None and (letter := _find_missile_letter(inventory)):
        command = Throw(letter)
    if command is None:
        controller.show_message("You have nothing to fire.")
    else:
        controller.send_command(command)
