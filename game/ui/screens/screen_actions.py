"""The key-map actions that the other screens' modules implement.

Each handler is a lambda, so that its module is imported on first use and not at launch.
"""

from collections.abc import Callable
from functools import partial

from game.ui import screens
from game.ui.core.keymap import QUICKSLOT_ACTIONS
from game.ui.screens.game_controller import GameController

ActionHandlers = dict[str, Callable[[], object]]
_ITEM_ACTIONS = ("quaff", "read", "eat", "equip", "drop", "throw")


def build_screen_actions(
    controller: GameController, run_action: Callable[[str], None]
) -> ActionHandlers:
    """Return the handlers by action name. The action menu calls `run_action`."""
    push = controller.stack.push

    def show_item_menu(action: str) -> None:
        screens.inventory.show_item_menu(controller, action)

    def use_quickslot(index: int) -> None:
        screens.action_menu.use_quickslot(controller, index)

    return {
        **{name: partial(show_item_menu, name) for name in _ITEM_ACTIONS},
        **{name: partial(use_quickslot, index) for index, name in enumerate(QUICKSLOT_ACTIONS)},
        "menu": lambda: screens.action_menu.show_action_menu(controller, run_action),
        "descend": lambda: screens.context_actions.use_or_travel_to_stairs(controller, "down"),
        "ascend": lambda: screens.context_actions.use_or_travel_to_stairs(controller, "up"),
        "pick_up": lambda: screens.context_actions.pick_up_or_interact(controller),
        "travel": lambda: push(screens.examine.ExamineScreen(controller, is_travel_mode=True)),
        "examine": lambda: push(screens.examine.ExamineScreen(controller)),
        "go_to": lambda: screens.travel_menu.show_floor_menu(controller),
        "find": lambda: screens.travel_menu.show_landmark_menu(controller),
        "in_view": lambda: screens.travel_menu.show_visible_objects_menu(controller),
        "inventory": lambda: screens.inventory.show_inventory(controller),
        "fire": lambda: screens.inventory.repeat_last_shot(controller),
        "zap": lambda: screens.inventory.show_zap_menu(controller),
        "letters": lambda: screens.letter_menu.show_letter_menu(controller),
        "overview": lambda: push(screens.overview.OverviewScreen(controller)),
        "character": lambda: push(screens.character.create_character_screen(controller)),
        "discoveries": lambda: push(screens.character.create_discoveries_screen(controller.world)),
        "talents": lambda: push(screens.builds.create_talent_screen(controller)),
        "religion": lambda: push(screens.religion.create_god_screen(controller)),
        "help": lambda: push(screens.help.HelpScreen(controller.keymap)),
        "settings": lambda: push(screens.settings.SettingsMenu(controller.stack.settings)),
    }
