"""Role selection menu."""

from collections.abc import Callable, Iterable
from functools import partial

from game.content.registry import get_content
from game.core.grammar import join_with_and, to_sentence_case
from game.descriptions.effects import describe_item_roll
from game.descriptions.modifiers import describe_modifiers
from game.descriptions.reference import build_spell_entry
from game.model.commands import Command, create_challenge_commands
from game.ui.core.icons import Icon
from game.ui.screens.challenge_select import ChallengeMenu
from game.ui.screens.role_gallery import RoleGallery
from game.ui.widgets.menu import MenuEntry, assign_hotkeys
from game.ui.widgets.text import Text


class RoleMenu(RoleGallery):
    """Calls `on_select` with the role id and the setup commands for the selected challenges."""

    def __init__(
        self,
        on_select: Callable[[str, list[Command]], object],
        challenge_ids: Iterable[str] = (),
    ) -> None:
        self._on_select, self._challenge_ids = on_select, list(challenge_ids)
        super().__init__("Choose a role", self._build_entries(), list(get_content().role.values()))

    def _build_entries(self) -> list[MenuEntry]:
        entries = [
            MenuEntry(
                [
                    (Icon("@ ", f"role/{role.id}"), role.colour),
                    (to_sentence_case(role.name), role.colour),
                ],
                partial(self._select_role, role.id),
                detail=partial(_describe_role, role.id),
                portrait=f"role/{role.id}",
            )
            for role in get_content().role.values()
        ]
        specs = [get_content().challenge[key] for key in self._challenge_ids]
        summary = f"{len(specs)}, score +{sum(spec.score for spec in specs)}%" if specs else "none"
        detail = (
            join_with_and([spec.name for spec in specs]) or "optional rules that raise the score"
        )
        challenge_entry = MenuEntry(
            f"Challenges: {summary}",
            lambda: self.stack.push(ChallengeMenu(self._challenge_ids, self._refresh_entries)),
            "x",
            [f"{to_sentence_case(detail)}."].copy,
        )
        return assign_hotkeys([*entries, challenge_entry])

    def _refresh_entries(self) -> None:
        self.entries = self._build_entries()

    def _select_role(self, role_id: str) -> None:
        self.close()
        self._on_select(role_id, create_challenge_commands(self._challenge_ids))


def _describe_role(role_id: str) -> list[Text]:
    registry = get_content()
    role = registry.role[role_id]
    ability = registry.spell[role.ability]
    ability_rules = [
        text
        for text in build_spell_entry(ability.id, include_glossary=False)
        if text != ability.text
    ]
    starting_items = [describe_item_roll(item_roll) for item_roll in role.kit]
    spells = [registry.spell[spell].name for spell in role.spells]
    return [
        describe_modifiers(role, 1),
        [(f"{to_sentence_case(ability.name)}. ", "white"), (" ".join(ability_rules), "grey")],
        [("Carries: ", "white"), (f"{join_with_and(starting_items)}.", "grey")],
        *[[("Casts: ", "white"), (f"{join_with_and(spells)}.", "grey")]] * bool(spells),
        [(role.text, "tan")],
    ]
