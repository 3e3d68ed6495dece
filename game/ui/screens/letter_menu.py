"""Reassignment of item and spell letters."""

from collections.abc import Callable
from functools import partial
from string import ascii_lowercase, ascii_uppercase

from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.model.commands import Command, SetItemLetter, SetSpellLetter
from game.ui.core.frame import Frame
from game.ui.core.input import Key
from game.ui.core.screen import Screen
from game.ui.screens.game_controller import GameController
from game.ui.screens.inventory import build_item_entries, build_spell_entries, join_spells_and_items
from game.ui.widgets.buttons import KeyLabel
from game.ui.widgets.menu import Menu
from game.ui.widgets.text import KEY_COLOUR, PANEL_COLOUR, draw_line, draw_panel, format_key_hints

LETTER_PROMPT = "Press the new letter (a-z, A-Z)."
_LETTER_ROWS = [
    KeyLabel(" ".join(letters[start : start + 13]))
    for letters in (ascii_lowercase, ascii_uppercase)
    for start in (0, 13)
]


class LetterPrompt(Screen):
    """Sends the command that `create_command` returns for the next character typed."""

    def __init__(
        self, controller: GameController, create_command: Callable[[str], Command]
    ) -> None:
        self._controller, self._create_command = controller, create_command

    def draw(self, frame: Frame) -> None:
        width = len(LETTER_PROMPT)
        area = draw_panel(
            frame,
            width,
            1 + len(_LETTER_ROWS),
            "Change letter",
            format_key_hints(("Esc", "cancel")),
        )
        draw_line(frame, area.x, area.y, [(LETTER_PROMPT, "white")], width, PANEL_COLOUR)
        for y, letters in enumerate(_LETTER_ROWS, area.y + 1):
            draw_line(frame, area.x, y, [(letters, KEY_COLOUR)], width, PANEL_COLOUR)
        frame.cursor = area.x, area.y

    def handle_key(self, key: Key) -> None:
        if key.text:
            self.close()
            self._controller.send_command(self._create_command(key.text))


def show_letter_menu(controller: GameController) -> None:
    """Open the menu of spells and items, and then ask for the new letter of the selected one."""

    def prompt_for_letter(command_type: Callable[[str, str], Command], subject: str) -> None:
        controller.stack.push(LetterPrompt(controller, partial(command_type, subject)))

    world = controller.world
    letters = world.get_component(PLAYER_ID, Inventory).items
    entries = join_spells_and_items(
        build_spell_entries(world, partial(prompt_for_letter, SetSpellLetter)),
        build_item_entries(world, letters, partial(prompt_for_letter, SetItemLetter)),
    )
    if entries:
        controller.stack.push(Menu("Change the letter of what?", entries))
    else:
        controller.show_message("You carry nothing and know no spell.")
