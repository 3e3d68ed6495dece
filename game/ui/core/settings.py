"""User settings, and reading and writing of settings.toml."""

import os
import unicodedata
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from game.core.errors import UserError, create_unknown_name_error
from game.core.files import write_file_atomically
from game.ui.core.colours import ColourDepth, DisplaySettings, TileMode
from game.ui.core.keymap import Keymap

SETTING_RANGES = {
    "zoom": range(9),
    "map_zoom": range(17),
    "terminal_zoom": range(1, 5),
    "fight_above": range(101),
    "volume": range(101),
}
_get_display_values = attrgetter("colours", *DisplaySettings._fields[1:])


class Settings(NamedTuple):
    colours: ColourDepth = "auto"
    ascii: bool = False
    colour_blind: bool = False
    animations: bool = True
    mouse: bool = True
    sound: bool | None = None  # None: on in a window and off in a terminal
    volume: int = 80  # percent
    zoom: int = 0
    map_zoom: int = 0
    terminal_zoom: int = 1
    minimap: bool = True
    full_screen: bool = False
    rainbow: bool = True
    tiles: TileMode = "auto"
    hints: bool = True
    narrate: bool = False  # describe the surroundings after each action, for screen readers
    gather: bool = True  # auto-explore picks up items
    fight_above: int = 50  # auto-fight is rejected below this HP percentage
    j_runs: bool = False  # bind J to run south instead of the journal
    keys: Keymap = Keymap()
    path: Path | None = None  # file that in-game changes are saved to

    @property
    def keymap(self) -> Keymap:
        return self.keys.with_j_running if self.j_runs else self.keys

    @property
    def display_settings(self) -> DisplaySettings:
        return DisplaySettings(*_get_display_values(self))


def load_settings(path: Path) -> Settings:
    """Load the settings from `path`; return the defaults if the file does not exist.

    Raise `UserError` if the file is invalid. The file is never modified.
    """
    return _parse_settings(_read_settings_text(path), path)


def save_setting(path: Path, name: str, value: bool | int | str) -> None:
    """Set `name` to `value` in the file at `path`, preserving all other text."""
    import tomlkit  # deferred: only writing needs it

    original_text = _read_settings_text(path)
    _parse_settings(original_text, path)  # raises `UserError` before an invalid file is edited
    document = tomlkit.parse(original_text)
    document[name] = value
    text = document.as_string()
    _parse_settings(text, path)
    try:
        write_file_atomically(path.resolve(), text.replace("\n", os.linesep).encode())
    except OSError as error:
        raise UserError(f"{path}: cannot be written: {error.strerror}") from None


def _read_settings_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line_number = error.object[: error.start].count(b"\n") + 1
        raise UserError(f"{path}: line {line_number} is not UTF-8 text") from None


def _parse_settings(text: str, path: Path) -> Settings:
    if not text:
        return Settings(path=path)
    import tomllib  # deferred, like msgspec, to speed up start-up when there is no file

    normalized_text = unicodedata.normalize("NFC", text)  # keys such as é arrive in NFC form
    try:
        values = {
            name: _validate_setting(name, value)
            for name, value in tomllib.loads(normalized_text).items()
        }
    except (ValueError, RecursionError, UserError) as error:
        raise UserError(f"{path}: {error}") from None
    return Settings(**values, path=path)


def _validate_setting(name: str, value: object) -> Any:
    field_types = get_type_hints(Settings)
    del field_types["path"]
    if name not in field_types:
        raise create_unknown_name_error("setting", name, field_types)
    if name == "keys":
        bindings = {
            action: _convert_value(f"keys.{action}", keys, str | list[str])
            for action, keys in _convert_value(name, value, dict).items()
        }
        return Keymap(
            {a: [keys] if isinstance(keys, str) else keys for a, keys in bindings.items()}
        )
    converted_value = _convert_value(name, value, field_types[name])
    if name in SETTING_RANGES and converted_value not in SETTING_RANGES[name]:
        values = SETTING_RANGES[name]
        raise UserError(f"{name}: must be from {values[0]} to {values[-1]}")
    return converted_value


def _convert_value(key_path: str, value: object, expected_type: Any) -> Any:
    import msgspec

    try:
        return msgspec.convert(value, expected_type)
    except msgspec.ValidationError as error:
        choices = [repr(c) for c in getattr(expected_type, "__args__", ()) if isinstance(c, str)]
        reason = f"must be one of {', '.join(choices)}" if choices else error
        raise UserError(
            f"{key_path if key_path.isprintable() else repr(key_path)}: {reason}"
        ) from None
