"""Damage formulas shared by the combat rolls, the previews and the bot. None reads the world."""

import math
from functools import lru_cache

from msgspec import Struct

from game.content.schemas.base import Element
from game.content.schemas.effects import Damage
from game.core.rng import Range
from game.rules.stats import Stats

MAX_DAMAGE_REDUCTION_PERCENT = 80  # protection, warding and tenacity combined
BOSS_PERCENT_DAMAGE_DIVISOR = 4  # divides percent-of-HP damage dealt to a boss


class Mitigation(Struct, frozen=True):
    """How one defender reduces damage of one element: an armour roll, then a multiplier."""

    armour: Range | None  # None if the damage bypasses armour
    multiplier: float

    def reduce_damage(self, amount: int, armour_roll: int) -> int:
        """Return the HP lost to a hit of `amount` when the armour rolls `armour_roll`.

        >>> Mitigation((0, 4), 0.5).reduce_damage(10, 2)
        4
        """
        return max(0, round((amount - armour_roll) * self.multiplier))

    def compute_min_damage(self, amount: int) -> int:
        """Return the HP lost to a hit of `amount` when the armour rolls its maximum."""
        return self.reduce_damage(amount, self.armour[1] if self.armour else 0)

    def compute_max_damage(self, amount: int) -> int:
        """Return the HP lost to a hit of `amount` when the armour rolls its minimum."""
        return self.reduce_damage(amount, self.armour[0] if self.armour else 0)

    def estimate_mean_damage(self, damage: Range) -> float:
        """Return the approximate mean HP lost to a hit rolled from `damage`."""
        return _estimate_damage_after_armour(damage, self.armour or (0, 0)) * self.multiplier


def compute_mitigation(
    defender: Stats, element: Element, health_percent: float = 100, bypasses_armour: bool = False
) -> Mitigation:
    """Return the mitigation of `element` damage by a `defender` at `health_percent` of its HP."""
    bonuses, is_physical = defender.bonuses, element == "physical"
    reduction_percent = (
        bonuses["protection"]
        + (0 if is_physical else bonuses["warding"])
        + bonuses["tenacity"] * (1 - health_percent / 100)
    )
    return Mitigation(
        defender.armour if is_physical and not bypasses_armour else None,
        max(0, 1 - defender.resistances[element] / 100)
        * (1 - min(reduction_percent, MAX_DAMAGE_REDUCTION_PERCENT) / 100),
    )


def compute_percent_damage(effect: Damage, defender: Stats, hp: int) -> int:
    """Return the unmitigated damage that `effect.percent` adds against a `defender` with `hp`."""
    divisor = 100 * BOSS_PERCENT_DAMAGE_DIVISOR if "boss" in defender.tags else 100
    return round(hp * (effect.percent / divisor))


@lru_cache(4096)
def _estimate_damage_after_armour(damage: Range, armour: Range) -> float:
    """Return the mean of `max(0, damage roll - armour roll)`, by normal approximation.

    >>> round(_estimate_damage_after_armour((4, 10), (0, 2)))
    6
    >>> round(_estimate_damage_after_armour((1, 4), (5, 20)))
    0
    """
    from statistics import NormalDist  # deferred: slow to import, and only the bot needs a mean

    mean = (sum(damage) - sum(armour)) / 2
    standard_deviation = math.hypot(
        damage[1] - damage[0] + 1, armour[1] - armour[0] + 1
    ) / math.sqrt(24)
    # Not `NormalDist.cdf`, whose formula depends on the Python version.
    probability = 0.5 * (1 + math.erf(mean / standard_deviation / math.sqrt(2)))
    return mean * probability + standard_deviation * NormalDist().pdf(mean / standard_deviation)
