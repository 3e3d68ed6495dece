"""Key bindings: the defaults and the user's overrides."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from game.core.errors import UserError, create_unknown_name_error
from game.core.geometry import Point
from game.ui.core.input import Key, is_key_name


class KeyBinding(NamedTuple):
    keys: tuple[str, ...]
    description: str


# Direction name: (offset, letter key, numpad key, digit key).
_DIRECTION_KEYS = {
    "west": ((-1, 0), "h", "left", "4"),
    "south": ((0, 1), "j", "down", "2"),
    "north": ((0, -1), "k", "up", "8"),
    "east": ((1, 0), "l", "right", "6"),
    "north_west": ((-1, -1), "y", "home", "7"),
    "north_east": ((1, -1), "u", "page_up", "9"),
    "south_west": ((-1, 1), "b", "end", "1"),
    "south_east": ((1, 1), "n", "page_down", "3"),
}
MOVE_DIRECTIONS: dict[str, Point] = {name: row[0] for name, row in _DIRECTION_KEYS.items()}
RUN_DIRECTIONS: dict[str, Point] = {f"run_{name}": step for name, step in MOVE_DIRECTIONS.items()}

ACTION_GROUPS = {
    "Getting about": {
        "run": KeyBinding(("/",), "run, then a direction"),
        "explore": KeyBinding(("o",), "explore"),
        "fight": KeyBinding(("tab",), "fight the nearest threat"),
        "wait": KeyBinding((".", "5", "centre"), "wait a turn"),
        "rest": KeyBinding(("Z",), "rest until healed"),
        "search": KeyBinding(("s",), "search; listen at a door"),
        "probe": KeyBinding(("O",), "search at every clue"),
        "descend": KeyBinding((">",), "go down, or to the stairs"),
        "ascend": KeyBinding(("<",), "go up, or to the stairs"),
        "travel": KeyBinding(("_",), "travel to a square"),
        "go_to": KeyBinding(("G",), "travel to a floor"),
        "find": KeyBinding(("ctrl+f",), "find a thing by name"),
        "close": KeyBinding(("c",), "close a door"),
    },
    "Doing things": {
        "pick_up": KeyBinding(("g", ","), "pick up, buy, open, use"),
        "inventory": KeyBinding(("i",), "inventory"),
        "quaff": KeyBinding(("q",), "quaff"),
        "read": KeyBinding(("r",), "read"),
        "eat": KeyBinding(("e",), "eat"),
        "equip": KeyBinding(("w",), "wield, wear or take off"),
        "drop": KeyBinding(("d",), "drop"),
        "throw": KeyBinding(("t",), "throw"),
        "fire": KeyBinding(("f",), "fire again"),
        "zap": KeyBinding(("z",), "zap, cast or invoke"),
        "ability": KeyBinding(("a",), "use your role's ability"),
        "attack": KeyBinding(("A",), "strike a chosen square"),
    },
    "Finding out": {
        "examine": KeyBinding(("x",), "examine"),
        "overview": KeyBinding(("X",), "the whole floor"),
        "tiles": KeyBinding(("ctrl+t",), "tiles or glyphs"),
        "in_view": KeyBinding(("ctrl+x",), "everything in view"),
        "danger": KeyBinding(("D",), "danger on each side"),
        "describe": KeyBinding(("v",), "surroundings in words"),
        "character": KeyBinding(("@",), "character"),
        "talents": KeyBinding(("T",), "talents"),
        "religion": KeyBinding(("p", "^"), "your god, or an altar's"),
        "discoveries": KeyBinding(("\\",), "discoveries"),
        "journal": KeyBinding(("J", ":", "ctrl+o"), "journal"),
    },
    "The game": {
        "messages": KeyBinding(("ctrl+p",), "messages"),
        "help": KeyBinding(("?", "f1"), "help"),
        "letters": KeyBinding(("#",), "letters"),
        "settings": KeyBinding(("=",), "settings"),
        "console": KeyBinding(("`",), "console"),
        "save": KeyBinding(("S",), "save and exit"),
    },
}

QUICKSLOT_ACTIONS = tuple(f"quickslot_{number}" for number in range(1, 7))
# Help describes these in its topics, because its key table fills a page.
OTHER_ACTIONS = {
    "menu": KeyBinding(("m",), "menu"),
    "zoom_in": KeyBinding(("+",), "zoom in"),
    "zoom_out": KeyBinding(("-",), "zoom out"),
    **{
        action: KeyBinding((f"f{number + 1}", f"alt+{number}"), f"quickslot {number}")
        for number, action in enumerate(QUICKSLOT_ACTIONS, 1)
    },
}
_BINDINGS = {
    name: binding
    for group in (*ACTION_GROUPS.values(), OTHER_ACTIONS)
    for name, binding in group.items()
}

DEFAULT_KEYS: dict[str, tuple[str, ...]] = {
    **{name: (letter, pad, digit) for name, (_, letter, pad, digit) in _DIRECTION_KEYS.items()},
    **{f"run_{name}": (row[1].upper(), f"shift+{row[2]}") for name, row in _DIRECTION_KEYS.items()},
    "run_south": ("shift+down",),  # J opens the journal unless `j_runs` is set
    **{name: binding.keys for name, binding in _BINDINGS.items()},
}
# Terminals and multiplexers intercept these keys or send them as another key.
RESERVED_KEYS = ("escape", *(f"ctrl+{letter}" for letter in "bchijlmsz"))
_UNREACHABLE_KEY_PATTERN = re.compile(r"[\x00- ]|ctrl\+[A-Z]|.*shift\+.")


def get_action_description(action: str) -> str:
    return _BINDINGS[action].description


def format_key_label(name: str) -> str:
    """Return the display label for the key `name`.

    >>> format_key_label("ctrl+f"), format_key_label("page_up"), format_key_label("g")
    ('Ctrl-F', 'Page Up', 'g')
    """
    return (
        name
        if len(name) == 1
        else name.replace("+", "-", name[:-1].count("+")).replace("_", " ").title()
    )


class Keymap:
    """Maps keys to actions. A key in `overrides` is unbound from its default action.

    >>> keys = Keymap({"explore": ["x"]})
    >>> keys.get_action(Key("x")), keys.get_action(Key("o")), keys.get_label("examine")
    ('explore', '', '(unbound)')
    >>> keys.get_action(Key("J")), keys.with_j_running.get_action(Key("J"))
    ('journal', 'run_south')
    """

    def __init__(
        self, overrides: Mapping[str, Sequence[str]] | None = None, j_runs: bool = False
    ) -> None:
        self._overrides = overrides = overrides or {}
        self._action_by_key = {
            key: action
            for action, keys in DEFAULT_KEYS.items()
            if action not in overrides
            for key in keys
        }
        if j_runs:
            # J sorts first.
            self._action_by_key = {"J": ""} | self._action_by_key | {"J": "run_south"}
        overridden_keys: dict[str, str] = {}
        for action, keys in overrides.items():
            if action not in DEFAULT_KEYS:
                raise UserError(
                    f"keys: {create_unknown_name_error('action', action, DEFAULT_KEYS)}"
                )
            for key in keys:
                if not is_key_name(key) or _UNREACHABLE_KEY_PATTERN.fullmatch(key):
                    raise UserError(f'keys.{action}: {key!r} is no key; try "x", "ctrl+x" or "f2"')
                if key in RESERVED_KEYS:
                    raise UserError(f"keys.{action}: {key!r} is reserved")
                if overridden_keys.setdefault(key, action) != action:
                    raise UserError(
                        f"keys.{action}: {key!r} is also given to {overridden_keys[key]}"
                    )
        self._action_by_key |= overridden_keys
        self._keys_by_action: dict[str, list[str]] = {action: [] for action in DEFAULT_KEYS}
        for key, action in self._action_by_key.items():
            self._keys_by_action[action].append(key)
        self._label_by_action = {action: self.get_labels(action)[0] for action in DEFAULT_KEYS}

    @cached_property
    def with_j_running(self) -> "Keymap":
        return Keymap(self._overrides, j_runs=True)

    def get_action(self, key: Key) -> str:
        """Return the action bound to `key`, or "" if there is none."""
        return self._action_by_key.get(key.name, "")

    def get_labels(self, action: str) -> list[str]:
        return [format_key_label(key) for key in self._keys_by_action[action]] or ["(unbound)"]

    def get_primary_key(self, action: str) -> str:
        """Return the name of the first key bound to `action`, or its default key if unbound."""
        return (self._keys_by_action[action] or DEFAULT_KEYS[action])[0]

    def get_label(self, action: str) -> str:
        return self._label_by_action[action]

    def __getitem__(self, action: str) -> str:
        """Return the key label of `action`; supports `"{explore} explores".format_map(keymap)`."""
        return self._label_by_action[action]
