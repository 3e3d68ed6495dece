"""Iteration over every value in the active content, so that properties cover later additions."""

from msgspec import Struct
from msgspec.structs import asdict

from game.content.registry import get_content
from game.content.schemas import effects as fx


def iter_content_values(value=None, path="content"):
    """Yield `(dotted path, value)` for the content and everything nested in it, except effects."""
    value = get_content() if value is None else value
    yield path, value
    if isinstance(value, Struct) and not isinstance(value, fx.BaseEffect):
        children = asdict(value).items()
    elif isinstance(value, dict):
        children = value.items()
    else:
        children = enumerate(value) if isinstance(value, tuple) else ()
    for key, child in children:
        if child and isinstance(child, Struct | dict | tuple):
            yield from iter_content_values(child, f"{path}.{key}")


def find_powers(*effect_types):
    """Return, by path, each power or effect list that contains one of `effect_types`.

    A bare effect list, such as a hook, is wrapped in a power that can be aimed anywhere.
    """
    powers = {}
    for path, value in iter_content_values():
        if isinstance(value, fx.Power):
            powers[path] = value
        elif isinstance(value, tuple) and isinstance(value[0], fx.BaseEffect):
            powers.setdefault(path.removesuffix(".effects"), fx.Power(aim="smite", effects=value))
    return {
        path: power
        for path, power in powers.items()
        if any(isinstance(e, effect_types) for e in fx.iter_nested_effects(power.effects))
    }
