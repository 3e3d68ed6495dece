"""Parse terminal input into events.

Input is tokenized by the escape sequence grammar before any lookup, so an unknown sequence is
discarded as a unit. An incomplete sequence is in one of two states:

- Committed: it is too specific to have been typed. It never times out, and a control character
  aborts it, so Ctrl-C always works.
- Ambiguous: it may be Escape followed by typed keys. After a timeout it is emitted as keys but
  stays buffered, so that a late remainder is still recognized and discarded.
"""

import re

from game.ui.core.input import InputEvent, Key, Mouse, Paste, convert_character_to_key

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
ESCAPE_TIMEOUT_SECONDS = 0.025
_AMBIGUOUS_TIMEOUT_SECONDS = 0.1
_KEY_SEQUENCE_TIMEOUT_SECONDS = 0.3
_PASTE_TIMEOUT_SECONDS = 2.0

_TEXT = r"[^\x00-\x1f]"
_STRING_START = r"\x1b[\]PX^_]"  # OSC, DCS, SOS, PM or APC
_STRING = rf"{_STRING_START}{_TEXT}*(?:\x07|\x1b\\)"
# DCS (XTVERSION, DA3, DECRQSS, XTGETTCAP), APC (kitty graphics) and OSC replies.
_STRING_REPLY_START = r"\x1b(?:P(?:[>!]\||\d[$+]r)|_G[A-Za-z]=|\]\d+;)"
_COMPLETE_SEQUENCE = re.compile(
    rf"""\x1b\[200~.*?\x1b\[201~
      | \x1b\[M[^\x01-\x1f]{{3}}             # X10 mouse report
      | \x1b\[\[[A-E]                        # F1-F5 on the Linux console
      | \x1b\[\d+\$(?!y)                     # rxvt ends shifted keys with an intermediate byte
      | \x1b\[(?!200~|M|\[)[0-?]*[ -/]*[@-~]
      | \x1bO[\d;]*[@-~]
      | {_STRING}""",
    re.VERBOSE | re.DOTALL,
)
_COMMITTED_PREFIX = re.compile(
    rf"""\x1b\[200~.*
      | \x1b\[M[^\x01-\x1f]*
      | \x1b\[[0-?]+[ -/]*
      | {_STRING_REPLY_START}{_TEXT}*(?:\x1b\Z)?""",
    re.VERBOSE | re.DOTALL,
)
_AMBIGUOUS_PREFIX = re.compile(rf"\x1b(?:\[\[?|O[\d;]*)?|{_STRING_START}{_TEXT}*\x1b?")
_ALT_KEY = re.compile(r"\x1b[^\x00-\x1f\[O\]PX^_]")
# After an introducer was emitted as a key, only these continuations count as a sequence.
_LATE_REPLY = re.compile(rf"{_STRING}|{_STRING_REPLY_START}|\x1b\[(?:[<-?]\d|\d+[;~n])")
_LATE_REPLY_PREFIX = re.compile(
    r"\x1b(?:\[(?:[<-?]|\d*)|P(?:[>!]|\d[$+]?)?|_(?:G[A-Za-z]?)?|\]\d*)"
)
_KEY_SEQUENCE = re.compile(r"\x1b[\[O](\d*)(?:;(\d+))?([A-Za-z~$^@])")
_MOUSE_REPORT = re.compile(r"\x1b\[(<?)(\d{1,4});(\d{1,5});(\d{1,5})M")

_KEY_BY_FINAL_BYTE = {
    "A": "up",
    "B": "down",
    "C": "right",
    "D": "left",
    "H": "home",
    "F": "end",
    "E": "centre",
    "G": "centre",
    "P": "f1",
    "Q": "f2",
    "R": "f3",
    "S": "f4",
}
_KEY_BY_PARAMETER = {
    "1": "home",
    "2": "insert",
    "3": "delete",
    "4": "end",
    "5": "page_up",
    "6": "page_down",
    "7": "home",
    "8": "end",
    **{
        str(code): f"f{number}"
        for number, code in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24), 1)
    },
}
_RXVT_MODIFIERS = {"~": "", "$": "shift+", "^": "ctrl+", "@": "ctrl+shift+"}
_KEY_BY_SEQUENCE = {
    "\x1b[Z": "shift+tab",
    "\x1bOM": "enter",
    **{f"\x1b[[{letter}": f"f{number}" for number, letter in enumerate("ABCDE", 1)},
    **{
        f"\x1b[{letter}": f"shift+{_KEY_BY_FINAL_BYTE[letter.upper()]}" for letter in "abcd"
    },  # rxvt
    **{f"\x1bO{letter}": f"ctrl+{_KEY_BY_FINAL_BYTE[letter.upper()]}" for letter in "abcd"},
    # A numpad in application mode.
    **{f"\x1bO{chr(ord(character) + 64)}": character for character in "*+,-./0123456789"},
}


class InputParser:
    r"""An incremental parser of terminal input.

    >>> decoder = InputParser()
    >>> decoder.feed("j\x1b[1;2A\x1b[99;7z\x1b")
    [Key(name='j', is_repeat=False), Key(name='shift+up', is_repeat=False)]
    >>> decoder.flush()
    [Key(name='escape', is_repeat=False)]
    """

    def __init__(self) -> None:
        # Set while a query is unanswered. It disables the timeout of ambiguous input, so that a
        # reply that stalls within its first bytes emits no key either.
        self.is_reply_expected = False
        self._replies: list[str] = []
        self._buffer = ""  # empty, or an incomplete sequence that starts with ESC
        self._emitted_length = 0  # leading characters of `_buffer` already emitted as keys

    @property
    def timeout_seconds(self) -> float | None:
        """The time without input after which to call `flush`; None if no call is needed."""
        if self._is_in_paste():
            return _PASTE_TIMEOUT_SECONDS
        if not self._has_ambiguous_input() or self.is_reply_expected:
            return None
        if self._buffer == "\x1b":
            return ESCAPE_TIMEOUT_SECONDS
        if not self._emitted_length and self._buffer[1] in "[O":
            return _KEY_SEQUENCE_TIMEOUT_SECONDS
        return _AMBIGUOUS_TIMEOUT_SECONDS

    @property
    def is_holding_input(self) -> bool:
        """Whether input is buffered only because `is_reply_expected` is set."""
        return self.is_reply_expected and self._has_ambiguous_input()

    def feed(self, text: str) -> list[InputEvent]:
        """Return the events that `text` completes, and buffer any incomplete sequence."""
        if not self._buffer and len(text) == 1 and text != "\x1b":  # an ordinary key press
            return [convert_character_to_key(text)]
        is_paste_incomplete = self._is_in_paste() and _PASTE_END not in self._buffer[-5:] + text
        self._buffer += text
        if is_paste_incomplete:
            return []
        events, offset = [], 0
        while offset < len(self._buffer) and (token := self._match_token(offset)):
            offset += len(token)
            event = _decode_token(token)
            # The remainder of a key sequence is discarded: its ESC has acted as Escape.
            if event is not None and (not self._emitted_length or isinstance(event, Paste)):
                events.append(event)
            elif event is None:
                self._replies.append(token)
            self._emitted_length = 0
        self._buffer = self._buffer[offset:]
        return events

    def pop_replies(self) -> list[str]:
        """Return and forget the sequences that were not events, such as replies to queries."""
        replies, self._replies = self._replies, []
        return replies

    def flush(self) -> list[InputEvent]:
        """Emit ambiguous input as typed keys, or discard an unterminated paste."""
        if self._is_in_paste():
            self._buffer, self._emitted_length = "", 0
        if not self._has_ambiguous_input():
            return []
        characters = self._buffer[self._emitted_length :]
        self._buffer = self._buffer[self._buffer.rindex("\x1b") :]
        self._emitted_length = len(self._buffer)
        return [convert_character_to_key(character) for character in characters]

    def _match_token(self, offset: int) -> str | None:
        """Return the token at `offset` in the buffer, or None if it needs more input."""
        buffer = self._buffer
        if buffer[offset] != "\x1b":
            return buffer[offset]
        emitted_prefix = buffer[offset : offset + self._emitted_length]
        if len(emitted_prefix) > 1 and not _LATE_REPLY.match(buffer, offset):
            return None if _LATE_REPLY_PREFIX.fullmatch(buffer, offset) else emitted_prefix
        if match := _COMPLETE_SEQUENCE.match(buffer, offset):
            return match[0]
        if match := _COMMITTED_PREFIX.match(buffer, offset):
            return None if match.end() == len(buffer) else match[0]
        if _AMBIGUOUS_PREFIX.fullmatch(buffer, offset):
            return None
        if not emitted_prefix and (match := _ALT_KEY.match(buffer, offset)):
            return match[0]
        return emitted_prefix or "\x1b"

    def _has_ambiguous_input(self) -> bool:
        if len(self._buffer) == self._emitted_length:
            return False
        if self._emitted_length > 1:
            return not _LATE_REPLY.match(self._buffer)
        return not _COMMITTED_PREFIX.match(self._buffer)

    def _is_in_paste(self) -> bool:
        return self._buffer.startswith(_PASTE_START)


def _decode_token(token: str) -> InputEvent | None:
    if len(token) == 1:
        return convert_character_to_key(token)
    if token.startswith(_PASTE_START):
        return Paste(token[len(_PASTE_START) : -len(_PASTE_END)])
    if len(token) == 2:
        return Key(f"alt+{convert_character_to_key(token[1]).name}")
    if token in _KEY_BY_SEQUENCE:
        return Key(_KEY_BY_SEQUENCE[token])
    if token.startswith("\x1b[M") and len(token) == 6:
        return _decode_mouse_report(*(ord(character) % 256 - 32 for character in token[3:]))
    if report := _MOUSE_REPORT.fullmatch(token):
        return _decode_mouse_report(
            int(report[2]) - (0 if report[1] else 32), int(report[3]), int(report[4])
        )
    if key_match := _KEY_SEQUENCE.fullmatch(token):
        return _decode_special_key(*key_match.groups(""))
    return None


def _decode_special_key(parameter: str, modifiers: str, final_byte: str) -> Key | None:
    if final_byte in _RXVT_MODIFIERS:
        name = _KEY_BY_PARAMETER.get(parameter)
    elif len(parameter) <= 1:  # `1;2A` in xterm and `2A` in older terminals
        name, modifiers = _KEY_BY_FINAL_BYTE.get(final_byte), modifiers or parameter
    else:
        return None
    if name is None or len(modifiers) > 3:
        return None
    modifier_bits = max(int(modifiers or 1) - 1, 0)
    prefix = (
        "ctrl+" * bool(modifier_bits & 4)
        + "alt+" * bool(modifier_bits & 2)
        + "shift+" * bool(modifier_bits & 1)
    )
    return Key((prefix or _RXVT_MODIFIERS.get(final_byte, "")) + name)


def _decode_mouse_report(button: int, column: int, row: int) -> Mouse | None:
    x, y = column - 1, row - 1
    match button & ~0b11100:  # without the modifier keys
        case 0:
            return Mouse("click", x, y)
        case 2:
            return Mouse("right_click", x, y)
        case 32 | 33 | 34 | 35:
            return Mouse("move", x, y)
        case 64:
            return Mouse("wheel_up", x, y)
        case 65:
            return Mouse("wheel_down", x, y)
    return None
