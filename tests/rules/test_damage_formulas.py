"""Tests that the roll, the previews and the bot agree on damage mitigation."""

from copy import copy

import pytest

from game.bot.damage_estimates import estimate_melee_damage
from game.ecs.components import Health
from game.ecs.world import PLAYER_ID
from game.rules.damage import compute_mitigated_damage, get_mitigation
from game.rules.damage_formulas import compute_mitigation
from game.rules.stats import get_stats
from tests.support.map_fixture import MapFixture


@pytest.mark.parametrize(
    ("bonuses", "element", "health_percent", "expected_multiplier"),
    [
        ({"warding": 50}, "fire", 100, 0.5),
        ({"warding": 50}, "physical", 100, 1),
        ({"tenacity": 40}, "physical", 100, 1),
        ({"tenacity": 40}, "physical", 50, 0.8),
        ({"protection": 60, "warding": 60}, "fire", 100, 0.2),
    ],
)
def test_bot_estimate_includes_every_damage_reduction(
    bonuses, element, health_percent, expected_multiplier
):
    stats = get_stats(MapFixture().world, PLAYER_ID)
    attacker, defender = copy(stats), copy(stats)
    attacker.element = element
    defender.bonuses = copy(stats.bonuses)
    defender.bonuses.update(bonuses)
    assert compute_mitigation(defender, element, health_percent).multiplier == pytest.approx(
        expected_multiplier
    )
    assert estimate_melee_damage(attacker, defender, health_percent) == pytest.approx(
        expected_multiplier * estimate_melee_damage(attacker, stats, health_percent)
    )


def test_forecast_matches_rolled_damage():
    world = MapFixture(role="knight", bare=False).world
    world.get_component(PLAYER_ID, Health).hp //= 2
    mitigation = get_mitigation(world, PLAYER_ID, "physical")
    rolls = [compute_mitigated_damage(world, PLAYER_ID, 20, "physical", True) for _ in range(2000)]
    assert min(rolls) < max(rolls) == mitigation.compute_max_damage(20)
    assert sum(rolls) / len(rolls) == pytest.approx(
        mitigation.estimate_mean_damage((20, 20)), abs=0.2
    )
