"""Classifies effects by whether they harm the creatures in their area."""

from game.content.registry import get_content
from game.content.schemas import effects as fx


def is_harmful_effect(effect: fx.Effect) -> bool:
    """Return whether `effect` harms an arbitrary creature that has no immunity to it."""
    match effect:
        case fx.Status():
            return get_content().status[effect.status].harmful
        case fx.Field():
            return get_content().field[effect.field].harmful
    return isinstance(effect, fx.Damage) and not effect.only
