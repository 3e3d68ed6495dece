"""The god screen."""

from game.content.registry import get_content
from game.content.schemas.conducts import GodSpec
from game.core.grammar import format_count
from game.descriptions.conducts import build_god_sections
from game.ecs.components import Creature
from game.ecs.world import PLAYER_ID, World
from game.model.commands import JoinGod, RenounceGod
from game.rules.religion import find_altar_god, get_god, get_piety, get_wrath_floor_counts
from game.ui.screens.game_controller import GameController
from game.ui.widgets.key_sentences import format_key_sentence
from game.ui.widgets.pager import Pager, PagerActions
from game.ui.widgets.text import Text, format_heading


def create_god_screen(controller: GameController) -> Pager:
    """Return the terms of the god whose altar is underfoot, or else of the player's own god."""
    world = controller.world
    own_god, altar_god = get_god(world), find_altar_god(world)
    rows: list[Text] = [
        [(f"{get_content().god[key].name}'s wrath: {format_count(count, 'more floor')}.", "red")]
        for key, count in get_wrath_floor_counts(world).items()
    ]
    if not (god := altar_god or own_god):
        rows.append("You worship no god, and need none. To join one, stand on its altar.")
        return Pager("Religion", rows)
    piety_spec = get_content().resource[god.piety]
    actions: PagerActions
    if god is own_god:
        status = f"Piety {get_piety(world)}/{piety_spec.maximum}."
        status += " Invoke powers with {zap}."
        actions = {"R": ("renounce", lambda: controller.send_command(RenounceGod()))}
    else:
        status = f"You would start with {piety_spec.start} piety."
        actions = {"w": ("worship", lambda: controller.send_command(JoinGod()))}
    rows += [
        format_key_sentence(status, controller.keymap, "white"),
        god.text,
        *_format_god_sections(world, god),
    ]
    return Pager(god.name, rows, actions, portrait=f"fixture/{god.altar}")


def _format_god_sections(world: World, god: GodSpec) -> list[Text]:
    level = world.get_component(PLAYER_ID, Creature).level
    rows: list[Text] = []
    for heading, paragraphs in build_god_sections(god, level, world.floor.depth).items():
        rows += [format_heading(heading), *(f" {paragraph}" for paragraph in paragraphs)]
    return rows
