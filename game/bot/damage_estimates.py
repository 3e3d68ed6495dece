"""Expected damage and combat ratings, computed from stats that the player can see."""

import math
from functools import lru_cache

from game.content.schemas import effects as fx
from game.content.schemas.items import WeaponFamilySpec
from game.content.schemas.modifiers import HookName
from game.core.portable_math import sum_in_order
from game.ecs.run_state import TICKS_PER_TURN
from game.rules.combat import compute_hit_probability
from game.rules.damage_formulas import Mitigation, compute_mitigation, compute_percent_damage
from game.rules.stats import Stats

RATING_PER_HOOK = 0.07  # per on-hit, on-wound or on-kill effect
ARMOUR_BYPASS_FRACTION = 0.2  # of a typical floor's damage
# Rating per point of each stat that the melee estimate omits.
RATING_PER_STAT_POINT: dict[str, float] = {
    "reach": 0.08, "max_hp": 0.008, "warding": 0.003, "tenacity": 0.005, "regeneration": 0.001,
    "stealth": 0.0004, "surprise_might": 0.001, "hunger": -0.002, "power": 0.02, "recharge": 0.0005,
    "thrown_might": 0.001,
}  # fmt: skip


def estimate_effect_damage(
    effect: fx.Damage, power: int, attacker: Stats, defender: Stats, hp: int, health_percent: float
) -> float:
    """Return the mean damage of `effect` to a `defender` with `hp` HP, including misses."""
    bonus = compute_percent_damage(effect, defender, hp)
    low, high = effect.get_amount_range(power)
    mitigation = compute_mitigation(defender, effect.element, health_percent)
    hit_probability = (
        compute_hit_probability(attacker.accuracy, defender.evasion) if effect.aimed else 1
    )
    return hit_probability * mitigation.estimate_mean_damage((low + bonus, high + bonus))


def estimate_max_hook_damage(stats: Stats, hook: HookName) -> float:
    """Return the maximum damage of the effects on `hook`, weighted by their chance."""
    return sum_in_order(
        effect.get_amount_range(power)[1] * effect.chance / 100
        for effects, power, _ in stats.hooks[hook]
        for effect in effects
        if isinstance(effect, fx.Damage)
    )


@lru_cache(512)
def estimate_melee_damage(attacker: Stats, defender: Stats, health_percent: float) -> float:
    """Return `attacker`'s mean melee damage per turn to a `defender` at `health_percent`."""
    if not attacker.flags.isdisjoint(("harmless", "helpless", "afraid", "charmed")):
        return 0
    mitigation = compute_mitigation(defender, attacker.element, health_percent)
    hit_damage = mitigation.estimate_mean_damage(attacker.damage)
    attacks_per_turn = attacker.strike_count * TICKS_PER_TURN / attacker.attack_ticks
    return (
        hit_damage * attacks_per_turn * compute_hit_probability(attacker.accuracy, defender.evasion)
    )


@lru_cache(512)
def compute_combat_rating(stats: Stats, depth: int) -> float:
    """Return log(damage dealt / damage taken) against a typical monster at `depth`."""
    accuracy, evasion, armour = 8 + 1.2 * depth, 2 + 0.9 * depth, (0, round(0.45 * depth))
    monster_damage = 1 + depth // 2, 4 + depth
    dealt = (
        Mitigation(armour, 1).estimate_mean_damage(stats.damage)
        * stats.strike_count
        * compute_hit_probability(stats.accuracy, evasion)
    )
    # Physical damage at full HP; `RATING_PER_STAT_POINT` rates warding and tenacity.
    mitigation = compute_mitigation(stats, "physical")
    taken = (
        mitigation.estimate_mean_damage(monster_damage)
        + ARMOUR_BYPASS_FRACTION * sum(monster_damage) / 2 * mitigation.multiplier
    ) * compute_hit_probability(accuracy, stats.evasion)
    hook_count = sum(
        not getattr(part, "curse", False) and not isinstance(part, WeaponFamilySpec)
        for h in stats.hooks.values()
        for _, _, part in h
    )
    bonus = sum_in_order(
        RATING_PER_STAT_POINT.get(stat, 0) * amount for stat, amount in stats.bonuses.items()
    )
    bonus += sum(stats.resistances.values()) / 2000 + RATING_PER_HOOK * hook_count
    # Asymmetric: a slow player can neither dodge nor flee.
    speed_penalty = math.log(stats.move_ticks / TICKS_PER_TURN) * (
        0.4 if stats.move_ticks <= TICKS_PER_TURN else 1.5
    )
    return math.log((dealt + 0.01) / stats.attack_ticks / max(taken, 0.01)) + bonus - speed_penalty
