"""Character sheet and discovery screens."""

from collections.abc import Sequence

from game.content.registry import get_content
from game.core.grammar import join_with_and, to_sentence_case
from game.descriptions.conducts import describe_challenge
from game.descriptions.contextual import describe_spell
from game.descriptions.modifiers import FLAG_DESCRIPTIONS
from game.descriptions.reference import describe_status
from game.ecs.components import Creature, Health, Inventory, Player, StatusEffects
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.rules.abilities import get_castable_ids, get_spell_slot_count
from game.rules.challenges import get_challenges
from game.rules.player_knowledge import is_item_identified
from game.rules.progression import (
    MAX_FOOD,
    compute_score,
    get_required_experience,
)
from game.rules.religion import get_god, get_piety
from game.rules.stats import get_max_hp, get_max_mana, get_stats
from game.ui.core.frame import Frame
from game.ui.screens.builds import format_build_sections, format_described_row
from game.ui.screens.game_controller import GameController
from game.ui.screens.inventory import format_item_label
from game.ui.widgets.key_sentences import format_key_sentence
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import (
    HEADING_COLOUR,
    Line,
    Text,
    clamp_panel_width,
    format_section,
    to_plain_text,
)


def create_character_screen(controller: GameController) -> Pager:
    world, registry = controller.world, get_content()
    run, player, stats = (
        world.run,
        world.get_component(PLAYER_ID, Player),
        get_stats(world, PLAYER_ID),
    )
    level, role = world.get_component(PLAYER_ID, Creature).level, registry.role[run.role]
    stat_values = {
        "Health": (
            f"{max(world.get_component(PLAYER_ID, Health).hp, 0)}/{get_max_hp(world, PLAYER_ID)}"
        ),
        "Mana": f"{player.mana}/{get_max_mana(world)}",
        "Experience": f"{player.experience}/{get_required_experience(level)}",
        "Strength": stats.strength,
        "Accuracy": f"{stats.accuracy:.0f}",
        "Evasion": f"{stats.evasion:.0f}",
        "Damage": "{}-{}".format(*stats.damage),
        "Armour": "{}-{}".format(*stats.armour),
        "Blows a turn": f"{stats.strike_count * TICKS_PER_TURN / stats.attack_ticks:.2g}",
        "Steps a turn": f"{TICKS_PER_TURN / stats.move_ticks:.2g}",
        "Food": f"{player.food}/{MAX_FOOD}",
        "Spell slots": f"{len(player.spells)}/{get_spell_slot_count(world)}",
        "Gold": player.gold,
    }
    stat_cells = [
        [(f"{name:13}", "grey"), (f"{value:<10}", "white")] for name, value in stat_values.items()
    ]
    rows: list[Text] = []
    score_text = f"Score {compute_score(world)}" if run.scored else "Unscored"
    rows.append(f"{score_text}, {sum(run.kills.values())} slain, seed {run.seed}")
    resistances = [
        f"{element} resistance {percent}%"
        for element, percent in stats.resistances.items()
        if percent
    ]
    flag_descriptions = [FLAG_DESCRIPTIONS[flag] for flag in sorted(stats.flags)]
    rows += [
        f"{to_sentence_case(join_with_and(labels))}."
        for labels in (resistances, flag_descriptions)
        if labels
    ]
    statuses = world.get_component(PLAYER_ID, StatusEffects).statuses
    level = world.get_component(PLAYER_ID, Creature).level
    rows += format_section(
        "Conditions",
        [
            format_described_row(registry.status[s].name, describe_status(s, level))
            for s in statuses
        ],
    )
    rows += format_section(
        "Worn",
        [
            [(" ", "grey"), *format_item_label(world, k)]
            for k in world.get_component(PLAYER_ID, Inventory).equipped
        ],
    )
    rows += format_section(
        format_key_sentence(
            "Ability ({ability}) and spells ({zap})", controller.keymap, HEADING_COLOUR
        ),
        [
            format_described_row(registry.spell[spell].name, describe_spell(world, spell))
            for spell in get_castable_ids(world)
        ],
    )
    rows += format_build_sections(world)
    if god := get_god(world):
        god_row = format_described_row(god.name, [f"{get_piety(world)} piety; "])
        hint = format_key_sentence("{religion} shows the terms.", controller.keymap)
        rows += format_section("God", [[*god_row, *hint]])
    rows += format_section(
        "Challenges",
        [format_described_row(c.name, describe_challenge(c)) for c in get_challenges(world)],
    )
    return _CharacterSheet(
        f"{controller.session.name}, level {level} {role.name}", stat_cells, rows
    )


class _CharacterSheet(Pager):
    """Pager that shows `stat_cells` in as many columns as fit, followed by `body`."""

    def __init__(self, title: str, stat_cells: Sequence[Line], body: list[Text]) -> None:
        super().__init__(title, ())
        self._stat_cells, self._body = stat_cells, body

    def draw(self, frame: Frame) -> None:
        cells = self._stat_cells
        column_count = clamp_panel_width(frame, self.width) // len(to_plain_text(cells[0]))
        rows = (cells[n : n + column_count] for n in range(0, len(cells), column_count))
        self.paragraphs = [*([span for cell in row for span in cell] for row in rows), *self._body]
        super().draw(frame)


def create_discoveries_screen(world: World) -> Pager:
    rows: list[Text] = []
    for item_class in get_content().item_class.values():
        item_specs = [
            s
            for s in get_content().item.values()
            if s.item_class == item_class.id and s.id in world.run.appearances
        ]
        class_rows: list[Text] = [
            [
                (f" {to_sentence_case(spec.name)}", "white"),
                (f" ({world.run.appearances[spec.id]})", "grey"),
            ]
            for spec in item_specs
            if is_item_identified(world, spec.id)
        ]
        unidentified_names = sorted(
            s.name.partition(" of ")[2] or s.name
            for s in item_specs
            if not is_item_identified(world, s.id)
        )
        class_rows += [f" Not yet known: {', '.join(unidentified_names)}."] * bool(
            unidentified_names
        )
        rows += format_section(to_sentence_case(item_class.name), class_rows)
    return Pager("Discoveries", rows[1:])
