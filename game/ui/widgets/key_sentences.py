"""Sentences that name keys. Each key is a button that performs its action."""

from string import Formatter

from game.ui.core.keymap import Keymap
from game.ui.widgets.buttons import create_action_button
from game.ui.widgets.text import KEY_COLOUR, Span

DIAGONAL_KEYS = "{north_west:Home} {south_west:End} {north_east:PgUp} {south_east:PgDn}"


def format_key_sentence(template: str, keymap: Keymap, colour: str = "grey") -> tuple[Span, ...]:
    """Replace each `{action}` of `template` with a button that shows the action's key.

    `{action:label}` shows `label` instead.

    >>> format_key_sentence("Press {eat} or {north_west:Home}.", Keymap())[1::2]
    (('e', 'gold'), ('Home', 'gold'))
    """
    spans: list[Span] = []
    for text, action, label, _ in Formatter().parse(template):
        if text:
            spans.append((text, colour))
        if action:
            spans.append((create_action_button(label or keymap[action], action), KEY_COLOUR))
    return tuple(spans)
