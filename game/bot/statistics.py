"""Aggregate run results into a text table and bar charts."""

from collections import Counter
from collections.abc import Iterator
from statistics import median_low

from game.bot.runner import RunResult
from game.core.floor_id import FloorId

MAX_BAR_WIDTH = 40  # characters
MAX_CAUSES_SHOWN = 12


def summarize_results(results: list[RunResult]) -> Iterator[str]:
    """Yield report lines: win rates by role, deaths by floor and cause, then failed runs."""
    yield f"{'role':<14}{'runs':>5}{'won':>5}{'win %':>7}{'past D:2':>10}{'median death':>14}"
    roles = dict.fromkeys(result.role for result in results)
    for role in roles:
        yield _format_row(role, [result for result in results if result.role == role])
    if len(roles) > 1:
        yield _format_row("all", results)
    deaths = [result for result in results if result.outcome == "died"]
    deaths_by_floor = Counter(result.place for result in deaths)
    deaths_by_cause = Counter(result.cause.removeprefix("killed by ") for result in deaths)
    yield from _format_bar_chart(
        "floor", sorted(deaths_by_floor.items(), key=lambda f: FloorId.parse(f[0])), len(deaths)
    )
    yield from _format_bar_chart(
        "cause", deaths_by_cause.most_common(MAX_CAUSES_SHOWN), len(deaths)
    )
    for r in results:
        if r.outcome in ("stuck", "crashed"):
            yield f"{r.outcome}: seed {r.seed}, {r.role}, on {r.place} {r.cause}".rstrip()


def _format_row(name: str, results: list[RunResult]) -> str:
    win_count = sum(result.outcome == "won" for result in results)
    deaths = [FloorId.parse(result.place) for result in results if result.outcome == "died"]
    early_survival_rate = 1 - sum(death in (("D", 1), ("D", 2)) for death in deaths) / len(results)
    median_death_floor = str(median_low(deaths)) if deaths else "-"
    return (
        f"{name:<14}{len(results):>5}{win_count:>5}{win_count / len(results):>7.0%}"
        f"{early_survival_rate:>10.0%}{median_death_floor:>14}"
    )


def _format_bar_chart(title: str, counts: list[tuple[str, int]], total: int) -> Iterator[str]:
    if not counts:
        return
    yield f"\ndeaths by {title}"
    width, max_count = max(len(name) for name, _ in counts), max(count for _, count in counts)
    for name, count in counts:
        yield (
            f"{name:<{width}} {count:>4} {count / total:>4.0%} "
            f"{'#' * -(-MAX_BAR_WIDTH * count // max_count)}"
        )
