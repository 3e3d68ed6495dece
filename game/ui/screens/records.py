"""The records screen: wins by role, subclass, god and challenge."""

from collections.abc import Callable, Sequence

from game.content.registry import get_content
from game.core.grammar import format_count, to_sentence_case
from game.storage.save_summary import SaveSummary
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import Line, Text, format_heading

# For each content family, the ids that a run counts towards.
_ID_GETTERS: dict[str, Callable[[SaveSummary], Sequence[str]]] = {
    "role": lambda run: [run.role],
    "subclass": lambda run: [run.subclass],
    "god": lambda run: [run.god],
    "challenge": lambda run: run.challenges,
}


def create_records_screen(runs: Sequence[SaveSummary]) -> Pager:
    """Return the table of the finished, scored `runs`. Every id has a row, won or not."""
    win_count = sum(run.outcome == "won" for run in runs)
    rows: list[Text] = [f"{format_count(win_count, 'win')} in {format_count(len(runs), 'run')}."]
    for family, get_ids in _ID_GETTERS.items():
        names = {key: spec.name for key, spec in getattr(get_content(), family).items()}
        if family == "god":
            names[""] = "no god"
        rows += ["", format_heading(f"{family.capitalize():17}{'Wins':>5}{'Runs':>5}{'Best':>8}")]
        for key, name in names.items():
            rows.append(_format_record_row(name, [run for run in runs if key in get_ids(run)]))
    return Pager("Records", rows, width=44)


def _format_record_row(name: str, runs: list[SaveSummary]) -> Line:
    win_count = sum(run.outcome == "won" for run in runs)
    best_score = max((run.score for run in runs), default="-")
    text = f"{to_sentence_case(name):17}{win_count:>5}{len(runs):>5}{best_score:>8}"
    return [(text, "gold" if win_count else "white" if runs else "grey")]
