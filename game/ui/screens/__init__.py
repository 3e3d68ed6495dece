"""Title, in-game and post-game screens.

The modules listed here are imported on first attribute access, because the first frame needs none.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.ui.screens import (
        action_menu,
        builds,
        character,
        command_prompts,
        context_actions,
        examine,
        game_over,
        help,
        inventory,
        journal,
        letter_menu,
        overview,
        religion,
        settings,
        travel_menu,
    )
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = [
    "action_menu",
    "builds",
    "character",
    "command_prompts",
    "context_actions",
    "examine",
    "game_over",
    "help",
    "inventory",
    "journal",
    "letter_menu",
    "overview",
    "religion",
    "settings",
    "travel_menu",
]
