"""English articles, plurals, conjugation and list formatting."""

from game.core.rng import Range

_IRREGULAR_VERBS = {"are": "is", "have": "has", "do": "does", "can": "can", "cannot": "cannot"}


_IRREGULAR_PLURALS = {"monarch": "monarchs", "simulacrum": "simulacra"}


def _add_s_suffix(word: str) -> str:
    if word.endswith(("s", "sh", "ch", "x", "z")):
        return word + "es"
    return word[:-1] + "ies" if word[-1] == "y" and word[-2:-1] not in "aeiou" else word + "s"


def to_third_person(phrase: str) -> str:
    """Conjugate the first word of the second-person `phrase` to the third person singular.

    >>> to_third_person("catch fire"), to_third_person("are no longer slowed")
    ('catches fire', 'is no longer slowed')
    """
    verb, separator, remainder = phrase.partition(" ")
    return (_IRREGULAR_VERBS.get(verb) or _add_s_suffix(verb)) + separator + remainder


def to_plural(name: str) -> str:
    """Return `name` with its head noun pluralized.

    >>> to_plural("potion of frost"), to_plural("human mummy")
    ('potions of frost', 'human mummies')
    >>> to_plural("scroll marked VETCH")
    'scrolls marked VETCH'
    """
    head, separator, remainder = name.partition(" marked " if " marked " in name else " of ")
    *leading_words, noun = head.split(" ")
    return (
        " ".join([*leading_words, _IRREGULAR_PLURALS.get(noun) or _add_s_suffix(noun)])
        + separator
        + remainder
    )


def add_indefinite_article(name: str) -> str:
    """Prefix `name` with "a" or "an", unless it ends in the mass noun "armour" or "mail".

    >>> (
    ...     add_indefinite_article("orc"),
    ...     add_indefinite_article("+1 spear"),
    ...     add_indefinite_article("plate armour"),
    ... )
    ('an orc', 'a +1 spear', 'plate armour')
    """
    if name.endswith((" armour", " mail")):
        return name
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def to_definite(name: str) -> str:
    """Replace a leading indefinite article in `name` with "the".

    >>> to_definite("an arrow trap"), to_definite("toxic gas")
    ('the arrow trap', 'toxic gas')
    """
    article, _, remainder = name.partition(" ")
    return f"the {remainder}" if article in ("a", "an") and remainder else name


def is_plural_name(name: str) -> bool:
    """Return whether the noun phrase `name` is plural.

    >>> is_plural_name("stairs down"), is_plural_name("toxic gas"), is_plural_name("bag of bones")
    (True, False, False)
    >>> is_plural_name("portcullis crank")
    False
    """
    return any(
        word.endswith("s") and word[-2:] not in ("ss", "'s", "as", "is", "us")
        for word in name.split(" of ")[0].split()
    )


def to_plural_verb(phrase: str) -> str:
    """Convert the first word of `phrase` from the third person singular to the plural.

    >>> to_plural_verb("catches fire."), to_plural_verb("is slowed!"), to_plural_verb("flies.")
    ('catch fire.', 'are slowed!', 'fly.')
    """
    verb = phrase.partition(" ")[0].rstrip(".,!")
    has_es_suffix = verb.endswith(("sses", "shes", "ches", "xes", "zzes"))
    stem = verb[:-2] if has_es_suffix else verb[:-1]
    candidates = (*_IRREGULAR_VERBS, verb[:-3] + "y" * (len(verb) > 4), stem)
    base_verb = next((word for word in candidates if word and to_third_person(word) == verb), verb)
    return base_verb + phrase[len(verb) :]


def to_sentence_case(text: str) -> str:
    """Uppercase the first character of `text` and leave the rest unchanged.

    >>> to_sentence_case("cast Animate Dead")
    'Cast Animate Dead'
    """
    return text[:1].upper() + text[1:]


def format_range(amount: Range | int) -> str:
    """Format `amount` as "low-high", or as one number if the bounds are equal.

    >>> format_range((2, 8)), format_range((3, 3)), format_range(4)
    ('2-8', '3', '4')
    """
    low, high = (amount, amount) if isinstance(amount, int) else amount
    return str(low) if low == high else f"{low}-{high}"


def format_count(amount: Range | int, noun: str) -> str:
    """Format `amount` followed by `noun`, pluralized unless `amount` is 1.

    >>> format_count(1, "turn"), format_count((1, 3), "turn")
    ('1 turn', '1-3 turns')
    """
    return f"{format_range(amount)} {noun}{'' if format_range(amount) == '1' else 's'}"


def join_with_and(names: list[str]) -> str:
    """Join `names` with commas and a final "and".

    >>> join_with_and(["a", "b", "c"])
    'a, b and c'
    """
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
