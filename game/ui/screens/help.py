"""Help screen, generated from the active key map."""

from itertools import zip_longest

from game.ui.core.frame import Frame
from game.ui.core.keymap import ACTION_GROUPS, Keymap
from game.ui.widgets.buttons import ACTION_PREFIX, KeyDescription, create_action_button
from game.ui.widgets.key_sentences import DIAGONAL_KEYS, format_key_sentence
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import (
    KEY_COLOUR,
    Line,
    Text,
    format_heading,
    insert_blank_lines,
    to_plain_text,
)

COLUMN_WIDTH = 37
_MOVEMENT_ROWS = (
    " {north_west} {north} {north_east}   or click, arrows, numpad,",
    " {west} @ {east}   and " + DIAGONAL_KEYS + " for",
    " {south_west} {south} {south_east}   diagonals. Shift runs.",
)
HELP_TOPICS = {
    "The aim": "Go down 26 floors and take the Amulet of Yendor. You have one life. Side branches "
    "are optional: each ends in a rune, which raises your score and weakens the last fight.",
    "Running": "Shift and a direction runs, and so does {run} before a direction. {journal:J} is "
    "the journal, until you give it to running south under {settings}.",
    "Fighting": "Walk into things to attack, open, push or talk. "
    "A monster that is asleep, or has not seen you, cannot "
    "dodge: doors and high grass make ambushes. {examine} gives the odds both ways, and {danger} "
    "the worst that could happen on each square beside you. Leave a marked square at once: "
    "something is about to hit it.",
    "Secrets": "A draught, scratches or worn floor may mean a hidden door nearby. One {search} "
    "settles every wall within two squares, and they stay marked. {probe} does the rounds for you.",
    "Rooms to think about": "At the door of a room that you have not entered, {search} listens. A "
    "prize left out on show may be bait: search before you take it.",
    "Supplies": "Upgrades, strength and food are rationed, and weak monsters soon teach you "
    "nothing, so lingering never pays. Potions, scrolls and rings are unknown until used.",
    "The mouse": "Point to examine, click to travel or strike, and right-click for details or to "
    "close a panel. Click yourself to pick up, take stairs or wait. Every key hint is a button, "
    "and {menu} or the Menu button lists every action. With tiles, the wheel or {zoom_in} and "
    "{zoom_out} zoom the map.",
    "Quickslots": "{quickslot_1} to {quickslot_6} use a spell, wand or missile. To put something "
    "else there, choose it in the inventory or right-click the slot.",
    "Letters": "A spell keeps its letter for the run, and a missile gets its letter back when you "
    "pick it up. {letters} changes the letter of any item or spell.",
    "The map": "@ you or a person, letters monsters, ! potion, ? scroll, / wand, = ring, "
    ") weapon, [ armour, % food, $ gold, ^ trap, + door, < and > stairs. Sleepers are on blue, "
    "allies on green and the badly hurt on red. Searched walls have double lines.",
}


def _format_action_group(group_name: str, keymap: Keymap) -> list[Line]:
    rows: list[Line] = [
        [
            (
                create_action_button(f" {' '.join(keymap.get_labels(action)[:2]):7} ", action),
                KEY_COLOUR,
            ),
            (KeyDescription(description), "grey"),
        ]
        for action, (_, description) in ACTION_GROUPS[group_name].items()
        if action != "help"  # omitted so that the other keys fit one page at 80x24
    ]
    return [format_heading(group_name), *_pair_short_rows(rows)]


def _pair_short_rows(rows: list[Line]) -> list[Line]:
    """Join consecutive `rows` that each fit half a column, to save space on the first page."""
    half_width, paired_rows = COLUMN_WIDTH // 2 + 1, [rows[0]]
    for row in rows[1:]:
        previous_width = len(to_plain_text(paired_rows[-1]))
        if previous_width <= half_width and len(to_plain_text(row)) < half_width:
            padding = (" " * (half_width - previous_width), "grey")
            paired_rows[-1] = [*paired_rows[-1], padding, *row]
        else:
            paired_rows.append(row)
    return paired_rows


class HelpScreen(Pager):
    def __init__(self, keymap: Keymap) -> None:
        super().__init__("Help", (), width=2 * COLUMN_WIDTH)
        direction_rows = [format_key_sentence(row, keymap) for row in _MOVEMENT_ROWS]
        movement_rows, action_rows, information_rows, game_rows = (
            _format_action_group(name, keymap) for name in ACTION_GROUPS
        )
        self._columns = (
            [movement_rows[0], *direction_rows, *movement_rows[1:], *game_rows],
            [*action_rows, *information_rows],
        )
        self._topic_paragraphs = insert_blank_lines(
            [(f"{title}. ", "cyan"), *format_key_sentence(text, keymap)]
            for title, text in HELP_TOPICS.items()
        )

    def draw(self, frame: Frame) -> None:
        left, right = self._columns
        rows: list[Text] = [*left, *right]
        if frame.width >= self.width + 4:
            rows = [
                [*first, (" " * (COLUMN_WIDTH - len(to_plain_text(first))), "grey"), *second]
                for first, second in zip_longest(left, right, fillvalue=())
            ]
        self.paragraphs = [*rows, "", *self._topic_paragraphs]
        super().draw(frame)
        if not self.stack.has_actions:  # the title screen
            frame.buttons = [b for b in frame.buttons if ACTION_PREFIX not in str(b.on_click)]
