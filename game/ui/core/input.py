"""Input events, and the `App` protocol that backends send them to."""

import re
from typing import Literal, NamedTuple, Protocol

from game.core.errors import create_unknown_name_error
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Frame

# The numpad sends the first nine with NumLock off, and digits with NumLock on.
SPECIAL_KEYS = (
    *("up", "down", "left", "right", "home", "end", "page_up", "page_down", "centre"),
    *("enter", "escape", "tab", "space", "backspace", "delete", "insert"),
    *(f"f{number}" for number in range(1, 13)),
)


class Key(NamedTuple):
    """A character (`a`, `A`, `?`) or a special key, with optional `ctrl+alt+shift+` prefixes.

    `shift+` is used only with special keys: `shift+up` and `shift+tab`, but `K`.
    """

    name: str
    is_repeat: bool = False  # sent by auto-repeat while the key is held

    @property
    def text(self) -> str:
        """The character inserted into a text field; empty for most special keys."""
        return " " if self.name == "space" else self.name if len(self.name) == 1 else ""


class Mouse(NamedTuple):
    action: Literal["move", "click", "right_click", "wheel_up", "wheel_down"]
    x: int  # in text cells, also in tile mode
    y: int
    cell_fraction: tuple[float, float] = (0.5, 0.5)  # position within the cell, if known

    @property
    def point(self) -> tuple[float, float]:
        """The position in fractional text cells."""
        return self.x + self.cell_fraction[0], self.y + self.cell_fraction[1]


class Paste(NamedTuple):
    text: str


class Resize(NamedTuple):
    width: int
    height: int


class SettingChange(NamedTuple):
    """Sent for a shortcut that the backend handles itself, such as full screen."""

    name: str  # a field of `Settings`
    value: bool | int


class Tick(NamedTuple):
    """Sent when the delay passed to `Frame.request_tick` has elapsed."""


InputEvent = Key | Mouse | Paste | Resize | SettingChange | Tick


class App(Protocol):
    """The interface that a backend drives. A frame is drawn after every event."""

    @property
    def display_settings(self) -> DisplaySettings:
        """Read before each frame, so that changed settings apply immediately."""

    @property
    def is_finished(self) -> bool: ...

    @property
    def is_busy(self) -> bool:
        """Whether an automatic action is running; `step_auto_action` is called while True."""

    def handle_event(self, event: InputEvent) -> None: ...

    def draw(self, frame: Frame) -> None:
        """Draw into the blank `frame`, which may have any size."""

    def step_auto_action(self) -> None:
        """Run one step of the automatic action. Not every step is drawn."""

    def stop_auto_action(self) -> None:
        """Stop the automatic action on a key press or click; that event is discarded."""

    def consume_danger_alert(self) -> bool:
        """Return and reset the danger flag. If True, the backend discards buffered keys."""

    def on_idle(self, is_paused: bool) -> None:
        """Do background work while no input is pending.

        Called after a frame is displayed, and once more with `is_paused=True` after a period
        without input.
        """

    def close(self) -> None:
        """Release resources. Called once on every exit path, including signals and exceptions."""


def convert_character_to_key(character: str) -> Key:
    r"""Return the `Key` that produces `character`.

    >>> [convert_character_to_key(character).name for character in "a \r\x06"]
    ['a', 'space', 'enter', 'ctrl+f']
    """
    if name := _KEY_NAME_BY_CHARACTER.get(character):
        return Key(name)
    return Key(f"ctrl+{chr(ord(character) + 64).lower()}" if character < " " else character)


def is_key_name(name: str) -> bool:
    """Return whether `name` is a valid `Key.name`.

    >>> is_key_name("ctrl+f"), is_key_name("+"), is_key_name("pgup")
    (True, True, False)
    """
    base_name = re.sub(r"^(ctrl\+)?(alt\+)?(shift\+)?(?=.)", "", name)
    return len(base_name) == 1 or base_name in SPECIAL_KEYS


def parse_keys(text: str) -> list[Key]:
    """Parse `text` into keys; `<name>` denotes a special key.

    >>> [key.name for key in parse_keys("i<esc><ctrl+f><<enter>")]
    ['i', 'escape', 'ctrl+f', '<', 'enter']
    """
    keys: list[Key] = []
    for token in re.findall(r"<[\w+]{2,}>|.", text, re.DOTALL):
        name = token[1:-1].lower()
        name = _KEY_ALIASES.get(name, name)
        if len(name) > 3 and not is_key_name(name):
            _reject_misspelled_key(name)
        keys += [Key(name)] if is_key_name(name) else map(convert_character_to_key, token)
    return keys


def _reject_misspelled_key(name: str) -> None:
    """Raise `UserError` if `name` is a close match for one of `SPECIAL_KEYS`.

    Other names are accepted, because `<hjkl>` is also a valid sequence: ascend, four moves,
    descend.
    """
    from difflib import get_close_matches

    if get_close_matches(name, SPECIAL_KEYS, cutoff=0.8):
        raise create_unknown_name_error("key", name, SPECIAL_KEYS)


_KEY_ALIASES = {
    "esc": "escape",
    "return": "enter",
    "cr": "enter",
    "pgup": "page_up",
    "pgdn": "page_down",
}
_KEY_NAME_BY_CHARACTER = {
    " ": "space",
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\x1b": "escape",
    "\x7f": "backspace",
    "\x08": "backspace",
}
