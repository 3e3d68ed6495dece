"""Translate SDL key presses to the key names that the terminal backend uses.

Under a Latin layout, characters come from SDL's text events, so dead keys and AltGr work. Under any
other layout they come from the scancode, because the commands and the font are Latin.
"""

import sys
from string import ascii_lowercase

from tcod.cffi import lib
from tcod.event import KeySym, Modifier, Scancode

from game.ui.core.input import Key, convert_character_to_key

_SPECIAL_KEY_NAMES = {
    **{KeySym[name.upper()]: name for name in ("up", "down", "left", "right", "home", "end")},
    **{KeySym[name.upper()]: name for name in ("escape", "tab", "backspace", "delete", "insert")},
    **{KeySym[f"F{number}"]: f"f{number}" for number in range(1, 13)},
    KeySym.PAGEUP: "page_up",
    KeySym.PAGEDOWN: "page_down",
    KeySym.RETURN: "enter",
    KeySym.KP_ENTER: "enter",
}
_NUMPAD_KEY_NAMES = {
    KeySym[f"KP_{digit}"]: name
    for digit, name in enumerate(
        ("insert", "end", "down", "page_down", "left", "centre", "right", "home", "up", "page_up")
    )
}

_LETTER_SCANCODES = range(Scancode.A, Scancode.Z + 1)
_NON_LATIN_CODE_POINTS = range(0x370, 0x110000)  # from the Greek block upwards
# Scancode to the unshifted and shifted characters of the US layout, in USB HID usage order.
_US_LAYOUT = {
    scancode: characters
    for first_scancode, unshifted, shifted in (
        (Scancode.A, ascii_lowercase, ascii_lowercase.upper()),
        (Scancode.N1, "1234567890", "!@#$%^&*()"),
        (Scancode.MINUS, "-=[]\\\\;'`,./", '_+{}||:"~<>?'),
    )
    for scancode, characters in enumerate(zip(unshifted, shifted, strict=True), first_scancode)
}
_LAYOUT_INDEPENDENT_CHARACTERS = {
    KeySym.SPACE: " ",
    KeySym.KP_DIVIDE: "/",
    KeySym.KP_MULTIPLY: "*",
    KeySym.KP_MINUS: "-",
    KeySym.KP_PLUS: "+",
    KeySym.KP_PERIOD: ".",
    **{KeySym[f"KP_{digit}"]: digit for digit in "0123456789"},
}


def get_layout_code_point(scancode: int) -> int:
    """Return the unshifted keycode of `scancode` in the active layout, with no US fallback."""
    return int(lib.SDL_GetKeyFromScancode(scancode, 0, False))


def translate_key_press(scancode: int, symbol: KeySym, modifiers: Modifier) -> Key | None:
    """Return the key for a key-down event, or None if a text event supplies it or it is unused."""
    if sys.platform == "darwin" and modifiers & Modifier.GUI:
        return Key("ctrl+v") if symbol == KeySym.V else None
    if symbol in _SPECIAL_KEY_NAMES or not is_non_latin_layout():
        return translate_keycode(symbol, modifiers)
    if scancode not in _US_LAYOUT:
        character = _LAYOUT_INDEPENDENT_CHARACTERS.get(symbol)
        return translate_keycode(symbol, modifiers) or (
            convert_character_to_key(character) if character else None
        )
    unshifted, shifted = _US_LAYOUT[scancode]
    if modifiers & (Modifier.CTRL | Modifier.ALT | Modifier.MODE | Modifier.GUI):
        return translate_keycode(KeySym(ord(unshifted)), modifiers)
    character = shifted if modifiers & Modifier.SHIFT else unshifted
    return Key(character.swapcase() if modifiers & Modifier.CAPS else character)


def is_non_latin_layout() -> bool:
    """Return whether most letter keys of the active layout type a non-Latin script."""
    code_points = map(get_layout_code_point, _LETTER_SCANCODES)
    non_latin_count = sum(code_point in _NON_LATIN_CODE_POINTS for code_point in code_points)
    return non_latin_count > len(_LETTER_SCANCODES) // 2


def translate_keycode(symbol: KeySym, modifiers: Modifier) -> Key | None:
    """Return the key for `symbol` with `modifiers`, or None if it types text or is unused.

    >>> translate_keycode(KeySym.KP_9, Modifier.LSHIFT), translate_keycode(KeySym.F, Modifier.LCTRL)
    (Key(name='shift+page_up', is_repeat=False), Key(name='ctrl+f', is_repeat=False))
    """
    # The right Alt is AltGr on many layouts, where it types characters.
    prefix = "ctrl+" * bool(modifiers & Modifier.CTRL) + "alt+" * bool(modifiers & Modifier.LALT)
    shift = "shift+" * bool(modifiers & Modifier.SHIFT)
    if symbol in _SPECIAL_KEY_NAMES:
        return Key(prefix + shift + _SPECIAL_KEY_NAMES[symbol])
    if symbol in _NUMPAD_KEY_NAMES:
        return (
            None
            if modifiers & Modifier.NUM and not shift
            else Key(prefix + shift + _NUMPAD_KEY_NAMES[symbol])
        )
    # On macOS both Option keys type characters, such as `@` on a German layout.
    text_modifiers = Modifier.MODE | (Modifier.ALT if sys.platform == "darwin" else Modifier.RALT)
    if prefix and ord("!") <= symbol <= ord("~") and not modifiers & text_modifiers:
        return Key(prefix + chr(symbol))
    return None
