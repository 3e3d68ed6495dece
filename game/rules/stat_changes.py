"""Before-and-after comparisons of statistics, in the form "armour 5-15 → 1-12"."""

from collections.abc import Mapping

from game.core.grammar import format_range
from game.ecs.run_state import TICKS_PER_TURN
from game.rules.stats import Stats


def format_changes(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """List the values that differ between `before` and `after`, which have the same keys.

    >>> format_changes({"armour": "5-15", "evasion": "5"}, {"armour": "1-12", "evasion": "5"})
    'armour 5-15 → 1-12'
    """
    return ", ".join(
        f"{k} {value} → {after[k]}" for k, value in before.items() if after[k] != value
    )


def format_stat_changes(before: Stats, after: Stats) -> str:
    """List the combat statistics that differ between `before` and `after`."""
    return format_changes(_format_combat_stats(before), _format_combat_stats(after))


def _format_combat_stats(stats: Stats) -> dict[str, str]:
    return {
        "damage": format_range(stats.damage),
        "armour": format_range(stats.armour),
        "turns a blow": f"{stats.attack_ticks / TICKS_PER_TURN:g}",
        "accuracy": f"{stats.accuracy:.0f}",
        "evasion": f"{stats.evasion:.0f}",
        "turns a step": f"{stats.move_ticks / TICKS_PER_TURN:g}",
    }
