"""Formatting of numbers, lists and sentences in descriptions."""

from collections.abc import Iterable

from game.core.grammar import to_sentence_case
from game.ecs.run_state import TICKS_PER_TURN


def format_duration(ticks: int) -> str:
    """Format `ticks` as a number of turns.

    >>> format_duration(100), format_duration(140)
    ('1 turn', '1.4 turns')
    """
    return f"{ticks / TICKS_PER_TURN:g} turn{'' if ticks == TICKS_PER_TURN else 's'}"


def format_frequency(ticks: int) -> str:
    """Format how often an action of `ticks` occurs.

    >>> format_frequency(98), format_frequency(50), format_frequency(80), format_frequency(200)
    ('once a turn', 'twice a turn', '1.2 times a turn', 'every 2 turns')
    """
    rate = f"{TICKS_PER_TURN / ticks:.2g}"
    if rate != "1" and ticks > TICKS_PER_TURN:
        return f"every {format_duration(ticks)}"
    return {"1": "once", "2": "twice"}.get(rate, f"{rate} times") + " a turn"


def join_with_or(names: Iterable[str]) -> str:
    """Join `names` with commas and a final "or", replacing underscores with spaces.

    >>> join_with_or(["undead", "demon", "sees_invisible"])
    'undead, demon or sees invisible'
    """
    *leading_names, last_name = (name.replace("_", " ") for name in names)
    return f"{', '.join(leading_names)} or {last_name}" if leading_names else last_name


def format_sentence(text: str) -> str:
    """Capitalize `text` and append a full stop; return "" if `text` is empty.

    >>> format_sentence("it burns"), format_sentence("")
    ('It burns.', '')
    """
    return text and f"{to_sentence_case(text)}."


def format_paragraph(*clauses: str) -> str:
    """Join the non-empty `clauses` as sentences.

    >>> format_paragraph("it burns", "", "it spreads")
    'It burns. It spreads.'
    """
    return " ".join(format_sentence(clause) for clause in clauses if clause)


def add_label(label: str, text: str) -> str:
    """Return "`label`: `text`", or "" if `text` is empty."""
    return text and f"{label}: {text}"
