"""Validates run names, and converts them to and from portable file names."""

import re
import unicodedata

from game.core.errors import UserError

MAX_NAME_LENGTH = 60  # fits a 255-byte file name at four bytes per character
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))  # invisible, but some scripts need them
_UNSAFE_PATTERN = r'[%<>:"/\\|?*]|^[. ]|^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)).'


def validate_name(raw_name: str) -> str:
    """Return `raw_name` normalized, or raise `UserError` if it is empty, too long or
    unprintable.
    """
    name = unicodedata.normalize("NFC", " ".join(raw_name.split()))
    if not name:
        raise UserError("a name cannot be empty")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(
            f"a name has at most {MAX_NAME_LENGTH} characters, and this has {len(name)}"
        )
    if not name.translate(_JOINERS).isprintable():
        raise UserError(f"the name {name!r} has a character that cannot be shown")
    return name


def encode_file_stem(name: str) -> str:
    """Percent-encode the characters of `name` that some file system rejects.

    >>> [encode_file_stem(name) for name in ("Zoë", "../up", "NUL")]
    ['Zoë', '%2E.%2Fup', '%4EUL']
    """
    return re.sub(
        _UNSAFE_PATTERN, lambda unsafe: f"%{ord(unsafe[0]):02X}", name, flags=re.IGNORECASE
    )


def decode_file_stem(stem: str) -> str:
    """Return the printable run name for the file name `stem`.

    >>> decode_file_stem("%2E.%2Fup")
    '../up'
    """
    name = re.sub(r"%([2-7][0-9A-F])", lambda code: chr(int(code[1], 16)), stem)
    return escape_unprintable(unicodedata.normalize("NFC", name))


def escape_unprintable(text: str) -> str:
    r"""Text that cannot steer a terminal.

    >>> print(escape_unprintable("é\x1b[2J\n"))
    é\x1b[2J\n
    """
    return "".join(c if c.isprintable() or ord(c) in _JOINERS else ascii(c)[1:-1] for c in text)
