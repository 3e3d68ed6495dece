"""The exception for invalid user input, and helpers that suggest corrections."""

from collections.abc import Iterable

MAX_LISTED_NAMES = 24


class UserError(Exception):
    """Invalid user input. The message is one line that names the cause."""


def create_unknown_name_error(
    category: str, unknown_name: str, valid_names: Iterable[str], list_all: bool = False
) -> UserError:
    """Return an error that reports `name` and lists the closest of `valid_names`.

    With `list_all`, it also lists every valid name if there are at most `MAX_LISTED_NAMES`.

    >>> print(create_unknown_name_error("room", "kobld_den", ["kobold_den", "morgue"]))
    unknown room 'kobld_den'; nearest: kobold_den
    """
    from difflib import get_close_matches  # imported lazily to keep start-up fast

    names_by_lowercase = {name.lower(): name for name in valid_names}
    unknown_name = unknown_name[:60]
    is_listed = list_all and 0 < len(names_by_lowercase) <= MAX_LISTED_NAMES
    close_matches = get_close_matches(unknown_name.lower(), names_by_lowercase)
    if not close_matches and not is_listed:
        close_matches = get_close_matches(unknown_name.lower(), names_by_lowercase, cutoff=0)
    clauses = [f"unknown {category} {unknown_name!r}"]
    if close_matches:
        clauses.append(f"nearest: {', '.join(names_by_lowercase[n] for n in close_matches)}")
    if is_listed:
        clauses.append(f"expected one of: {', '.join(names_by_lowercase.values())}")
    return UserError("; ".join(clauses))


def resolve_name(category: str, input_name: str, valid_names: Iterable[str]) -> str:
    """Return the entry of `valid_names` that equals `input_name`, ignoring case.

    Raise `UserError` if there is none.

    >>> resolve_name("place", "lair:2", ["D:1", "Lair:2"])
    'Lair:2'
    """
    names_by_lowercase = {name.lower(): name for name in valid_names}
    if input_name.lower() not in names_by_lowercase:
        raise create_unknown_name_error(category, input_name, names_by_lowercase.values())
    return names_by_lowercase[input_name.lower()]
