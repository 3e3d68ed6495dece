"""One-line tutorial hints for the first floors.

A hint depends only on the run state, so it is shown until the player acts on it.
"""

from functools import lru_cache

from game.autoplay.landmarks import classify_landmark
from game.content.registry import get_content
from game.ecs.components import Creature, Inventory
from game.ecs.world import PLAYER_ID, World
from game.rules.player_knowledge import get_visible_enemies
from game.rules.stats import get_health_percent
from game.ui.core.keymap import Keymap
from game.ui.hud.key_hints import is_hungry
from game.ui.widgets.key_sentences import DIAGONAL_KEYS, format_key_sentence
from game.ui.widgets.text import Span

MAX_HINT_DEPTH = 2
HINT_TEMPLATES = {
    "start": f"Click, or use arrows and {DIAGONAL_KEYS}. {{explore}} explores, {{help}} is help.",
    "monster": "Walk into a monster, click it or press {fight}. {examine} shows the odds.",
    "ability": "{ability} uses your role's ability, and {character} says what it does.",
    "wound": "You are hurt. {rest} rests until you heal; a potion ({quaff}) may be quicker.",
    "hunger": "Press {eat} to eat. A starving hero cannot heal, and wastes away.",
    "clue": "That clue may mark a secret door. Press {search} on it, or let {probe} do it.",
    "item": "On a thing, press {pick_up} or click to take it. {inventory} opens your pack.",
}


def select_hint_id(world: World) -> str:
    """Return the key of `HINT_TEMPLATES` that applies to `world`, or ""."""
    run, floor = world.run, world.floor
    if run.max_depth > MAX_HINT_DEPTH or run.outcome != "playing":
        return ""
    is_threatened = bool(get_visible_enemies(world))
    if is_threatened and not run.kills:
        return "monster"
    if is_threatened:
        return "ability" if sum(run.kills.values()) in (2, 3) else ""
    if is_hungry(world):
        return "hunger"
    if (
        get_health_percent(world, PLAYER_ID) < 70
        and world.get_component(PLAYER_ID, Creature).level <= 2
    ):
        return "wound"
    if run.turn < 3:
        return "start"
    visible_kinds = [
        classify_landmark(floor, position, sightings[-1])
        for position, sightings in floor.remembered_entities.items()
        if floor.visible.item(position)
    ]
    if "clue" in visible_kinds and not run.notes and not floor.searched.any():
        return "clue"
    return (
        "item"
        if "item" in visible_kinds and run.max_depth == 1 and not _has_picked_up_item(world)
        else ""
    )


def _has_picked_up_item(world: World) -> bool:
    return len(world.get_component(PLAYER_ID, Inventory).items) > len(
        get_content().role[world.run.role].kit
    )


def get_tutorial_hint(world: World, keymap: Keymap) -> tuple[Span, ...]:
    hint_id = select_hint_id(world)
    return _format_hint(hint_id, keymap) if hint_id else ()


@lru_cache(maxsize=16)
def _format_hint(hint_id: str, keymap: Keymap) -> tuple[Span, ...]:
    return format_key_sentence(f"Hint: {HINT_TEMPLATES[hint_id]}", keymap, "teal")
