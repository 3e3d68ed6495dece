"""Parser for the `--seeds` option."""

import re

from game.core.errors import UserError

SEEDS_HELP = "an inclusive range of numeric seeds, such as 1-100, or one number"


def parse_seed_range(text: str) -> range:
    """Parse `text` as an inclusive range "A-B" or a single number.

    >>> list(parse_seed_range("3-5")), list(parse_seed_range("7"))
    ([3, 4, 5], [7])
    """
    match = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", text.strip())
    if not match:
        raise UserError(f"--seeds takes whole numbers such as 1-100, not {text[:60]!r}")
    first, last = int(match[1]), int(match[2] or match[1])
    if last < first:
        raise UserError(f"--seeds {text} runs backwards; try {last}-{first}")
    return range(first, last + 1)
