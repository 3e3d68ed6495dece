"""The menu of every action, and the menus that fill quickslots."""

from collections.abc import Callable
from functools import partial

from game.ui.core.icons import Icon
from game.ui.core.keymap import ACTION_GROUPS, QUICKSLOT_ACTIONS, Keymap
from game.ui.hud.quickslots import Shortcut, list_shortcuts
from game.ui.screens.game_controller import GameController
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.text import KEY_COLOUR, Line, format_heading


def show_action_menu(controller: GameController, run_action: Callable[[str], object]) -> None:
    """Open a menu that calls `run_action` with the chosen key-map action."""
    keymap, entries = controller.keymap, []
    for group_name, bindings in ACTION_GROUPS.items():
        entries.append(MenuEntry(format_heading(group_name)))
        entries += [
            _create_action_entry(keymap, action, [(binding.description, "white")], run_action)
            for action, binding in bindings.items()
            if action != "run"  # it needs a direction key
        ]
    entries.append(MenuEntry(format_heading("Quickslots")))
    entries += [
        _create_action_entry(keymap, action, _format_shortcut(shortcut), run_action)
        for action, shortcut in zip(QUICKSLOT_ACTIONS, _resolve_slots(controller), strict=True)
    ]
    controller.stack.push(Menu("Menu", entries))


def use_quickslot(controller: GameController, index: int) -> None:
    """Send the command in slot `index`, or offer to fill the slot if it is empty."""
    if shortcut := _resolve_slots(controller)[index]:
        controller.send_command(shortcut.command)
    else:
        show_shortcut_menu(controller, index)


def show_shortcut_menu(controller: GameController, index: int) -> None:
    """Ask what to put in slot `index`."""
    entries = [
        MenuEntry(
            _format_shortcut(shortcut),
            partial(controller.quickslots.assign_slot, index, shortcut.id),
            detail=shortcut.describe,
        )
        for shortcut in list_shortcuts(controller.world).values()
    ]
    title = f"Put what on {controller.keymap[QUICKSLOT_ACTIONS[index]]}?"
    controller.stack.push(Menu(title, assign_hotkeys(entries) or [MenuEntry("Nothing.")]))


def show_slot_menu(controller: GameController, shortcut_id: str) -> None:
    """Ask which slot to put `shortcut_id` in."""
    entries = [
        MenuEntry(
            [(f"{controller.keymap[action]} ", KEY_COLOUR), *_format_shortcut(shortcut)],
            partial(controller.quickslots.assign_slot, index, shortcut_id),
        )
        for index, (action, shortcut) in enumerate(
            zip(QUICKSLOT_ACTIONS, _resolve_slots(controller), strict=True)
        )
    ]
    controller.stack.push(Menu("Which quickslot?", assign_hotkeys(entries)))


def _resolve_slots(controller: GameController) -> list[Shortcut | None]:
    return controller.quickslots.resolve_slots(controller.world)


def _format_shortcut(shortcut: Shortcut | None) -> Line:
    if shortcut is None:
        return [("empty", "dark")]
    icon = shortcut.icon
    return [
        (Icon(f"{icon.glyph} ", icon.sprite, icon.tinted), icon.colour),
        (shortcut.get_name(), "white"),
    ]


def _create_action_entry(
    keymap: Keymap, action: str, label: Line, run_action: Callable[[str], object]
) -> MenuEntry:
    key_label = keymap[action]
    if len(key_label) == 1:
        return MenuEntry(label, partial(run_action, action), key_label)
    return MenuEntry([*label, (f" {key_label}", KEY_COLOUR)], partial(run_action, action))
