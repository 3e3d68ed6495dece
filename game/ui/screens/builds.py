"""The subclass and talent screens."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from game.content.registry import get_content
from game.content.schemas.creatures import SubclassSpec, TalentSpec
from game.core.grammar import to_sentence_case
from game.descriptions.builds import (
    describe_subclass,
    describe_subclass_requirement,
    describe_talent,
    summarize_talent,
)
from game.ecs.components import Creature, Player
from game.ecs.world import PLAYER_ID, World
from game.model.commands import ChooseSubclass, ChooseTalent
from game.rules.builds import (
    TALENT_LEVELS,
    get_available_subclasses,
    get_available_talents,
    get_talent_tiers,
)
from game.ui.core.icons import Icon
from game.ui.screens.game_controller import GameController
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import Line, Text, format_section

DETAIL_ROW_COUNT = 16  # fits the rules of every built-in subclass at 80x24


def create_talent_screen(controller: GameController) -> Menu | Pager:
    """Return the menu of the pending subclass or talent choice, else a list of both."""
    world, registry, send = controller.world, get_content(), controller.send_command
    level = world.get_component(PLAYER_ID, Creature).level
    if subclass_ids := get_available_subclasses(world):
        return _create_choice_menu(
            "Choose a subclass",
            [registry.subclass[key] for key in subclass_ids],
            lambda key: send(ChooseSubclass(key)),
            lambda key: describe_subclass(key, level),
        )
    if talent_ids := get_available_talents(world):
        return _create_choice_menu(
            "Choose a talent",
            [registry.talent[key] for key in talent_ids],
            lambda key: send(ChooseTalent(key)),
            lambda key: describe_talent(key, level),
        )
    return Pager("Talents", [*format_build_sections(world), *_format_future_choices(world)][1:])


def _create_choice_menu(
    title: str,
    specs: list[TalentSpec],
    on_select: Callable[[str], object],
    describe: Callable[[str], list[str]],
) -> Menu:
    name_width = max(len(spec.name) for spec in specs) + 2
    entries = [
        MenuEntry(
            _format_choice_label(spec, name_width),
            partial(on_select, spec.id),
            detail=partial(describe, spec.id),
        )
        for spec in specs
    ]
    menu = Menu(title, assign_hotkeys(entries), detail_rows=DETAIL_ROW_COUNT)
    menu.fits_details = True
    return menu


def _format_choice_label(spec: TalentSpec, name_width: int) -> Line:
    if not spec.summary:
        return format_described_row(spec.name, [summarize_talent(spec)])
    label = [(to_sentence_case(spec.name).ljust(name_width), "white"), (spec.summary, "grey")]
    if isinstance(spec, SubclassSpec):
        return [(Icon("@ ", f"subclass/{spec.id}"), spec.colour), *label]
    return label


def format_described_row(name: str, description: list[str]) -> Line:
    return [(f" {to_sentence_case(name)}. ", "white"), (" ".join(description), "grey")]


def format_build_sections(world: World) -> list[Text]:
    """Return sections on the player's subclass, carried traps and talents."""
    registry, player = get_content(), world.get_component(PLAYER_ID, Player)
    level, rows = world.get_component(PLAYER_ID, Creature).level, list[Text]()
    if player.subclass:
        name, description = (
            registry.subclass[player.subclass].name,
            describe_subclass(player.subclass, level),
        )
        rows += format_section("Subclass", [format_described_row(name, description)])
    trap_rows: list[Text] = [f" {registry.fixture[key].name}" for key in player.carried_traps[::-1]]
    rows += format_section("Carried traps, next first", trap_rows)
    talent_rows: list[Text] = [
        format_described_row(registry.talent[key].name, describe_talent(key, level))
        for key in player.talents
    ]
    return [*rows, *format_section("Talents", talent_rows)]


def _format_future_choices(world: World) -> list[Text]:
    registry, player = get_content(), world.get_component(PLAYER_ID, Player)
    rows: list[Text] = []
    tiers = list(zip(TALENT_LEVELS, get_talent_tiers(world), strict=True))
    for level, tier in tiers[len(player.talents) :]:
        specs = [registry.talent[key] for key in tier if key not in player.talents]
        rows += format_section(
            f"At level {level}", _format_summary_rows(specs) or [" A talent of your subclass."]
        )
    if not player.subclass:
        subclasses = [registry.subclass[key] for key in registry.role[world.run.role].subclasses]
        for requirement, group in groupby(subclasses, describe_subclass_requirement):
            rows += format_section(f"Subclasses{requirement}", _format_summary_rows([*group]))
    return rows


def _format_summary_rows(specs: list[TalentSpec]) -> list[Text]:
    return [format_described_row(spec.name, [summarize_talent(spec)]) for spec in specs]
