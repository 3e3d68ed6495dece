"""Challenge selection menu."""

from collections.abc import Callable
from functools import partial

from game.content.registry import get_content
from game.core.grammar import to_sentence_case
from game.descriptions.conducts import describe_challenge
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.text import format_key_hints


class ChallengeMenu(Menu):
    """Toggles ids in `selected_ids` in place, and calls `on_change` after each toggle."""

    def __init__(self, selected_ids: list[str], on_change: Callable[[], None]) -> None:
        self._selected_ids, self._on_change = selected_ids, on_change
        super().__init__("Challenges", self._build_entries(), keep_open=True, detail_rows=11)
        self.fits_details = True
        self.footer = format_key_hints(("Enter", "toggle"), ("Esc", "done"))

    def _build_entries(self) -> list[MenuEntry]:
        entries = []
        for spec in get_content().challenge.values():
            mark, colour = ("x", "gold") if spec.id in self._selected_ids else (" ", "white")
            entries.append(
                MenuEntry(
                    [(f"[{mark}] {to_sentence_case(spec.name):20} score +{spec.score}%", colour)],
                    partial(self._toggle_challenge, spec.id),
                    detail=partial(describe_challenge, spec),
                )
            )
        return assign_hotkeys(entries)

    def _toggle_challenge(self, challenge_id: str) -> None:
        if challenge_id in self._selected_ids:
            self._selected_ids.remove(challenge_id)
        else:
            self._selected_ids.append(challenge_id)
        self.entries = self._build_entries()
        self._on_change()
