"""Warns about monster abilities that omit `aim`, and therefore harm only their user."""

from collections.abc import Iterator

from game.content.diagnostics import Diagnostic, create_diagnostic
from game.content.effect_harm import is_harmful_effect
from game.content.inheritance import ADD_KEY
from game.content.loader import RawTable
from game.content.registry import get_content
from game.content.schemas import effects as fx

WARNING = (
    'warning: `aim` defaults to "self" and `radius` is 0, so the harmful effects apply to the '
    'monster itself; set `aim`, such as "bolt", or write aim = "self" if that is intended'
)


def find_self_aimed_abilities(tables: list[RawTable]) -> Iterator[Diagnostic]:
    """Yield a warning for each such ability written in `tables`, which must be valid and active."""
    for table in tables:
        if table.family != "monster":
            continue
        abilities = {a.name: a for a in get_content().monster[table.id].abilities}
        for prefix, keys in (("", table.keys), (f"{ADD_KEY}.", table.keys.get(ADD_KEY, {}))):
            for index, raw_ability in enumerate(keys.get("abilities", ())):
                # None if a later table replaced the monster's abilities.
                ability = abilities.get(raw_ability["name"])
                if (
                    ability
                    and "aim" not in raw_ability
                    and not (ability.radius or ability.conducts)
                    and _has_harmful_target_effect(ability.effects)
                ):
                    yield create_diagnostic(table, WARNING, f"{prefix}abilities[{index}]")


def _has_harmful_target_effect(effects: fx.Effects) -> bool:
    """Return whether `effects` harm the target. A `Burst` or `Field` also reaches other cells."""
    for effect in effects:
        match effect:
            case _ if effect.on == "self":
                is_harmful = False
            case fx.Group():
                is_harmful = _has_harmful_target_effect(effect.effects)
            case fx.OneOf():
                is_harmful = any(map(_has_harmful_target_effect, effect.options))
            case fx.Damage() | fx.Strike() | fx.Push() | fx.Steal():
                is_harmful = True
            case _:
                is_harmful = isinstance(effect, fx.Status) and is_harmful_effect(effect)
        if is_harmful:
            return True
    return False
