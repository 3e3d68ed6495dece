"""Contents of the player's cell and context-sensitive key hints, shown when there is no threat."""

from collections.abc import Mapping
from functools import lru_cache

from game import autoplay
from game.autoplay.cost_map import find_known_monster_rooms
from game.autoplay.landmarks import (
    find_known_stairs,
    get_harmful_field_name,
    get_remembered_entity_name,
)
from game.autoplay.runner import AutoActionRunner
from game.autoplay.stop import StopReason
from game.content.registry import get_content
from game.core.geometry import compute_distance
from game.ecs.components import StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.rules.builds import get_pending_choice
from game.rules.ground_items import find_pickup_sighting
from game.rules.player_knowledge import is_usable_sighting
from game.rules.religion import get_gods_by_altar
from game.ui.core.keymap import Keymap
from game.ui.hud.player_cache import get_player_cached
from game.ui.widgets.text import Line, format_key_hints, to_plain_text, truncate_key_hints

KeyHint = tuple[str, str]  # (key label, description)
ActionHints = Mapping[str, str]  # action name: description
DEFAULT_ACTION_HINTS: ActionHints = {"explore": "explore", "inventory": "inventory"}


def describe_player_cell(world: World, keymap: Keymap) -> tuple[str, list[KeyHint]]:
    """Return the contents of the player's cell as text, and the key hints that apply there."""
    player_position = world.get_position(PLAYER_ID)
    terrain_spec, sightings = (
        world.floor.get_remembered_terrain(player_position),
        world.floor.remembered_entities.get(player_position, ()),
    )
    names, hints = [get_remembered_entity_name(world, sighting) for sighting in sightings[-1:]], []
    if target := find_pickup_sighting(world, player_position):
        hints.append((keymap.get_label("pick_up"), "buy" if target.price else "pick up"))
        fixtures = [
            get_remembered_entity_name(world, sighting)
            for sighting in sightings
            if sighting.fixture
        ]
        other_item_count = len(sightings) - len(fixtures) - 1
        target_name = get_remembered_entity_name(world, target)
        names = [target_name + f" and {other_item_count} more" * bool(other_item_count), *fixtures]
    elif sightings and not sightings[-1].spent:
        spec = get_content().fixture[sightings[-1].fixture]
        if is_usable_sighting(sightings[-1]):
            is_container = spec.kind == "container" and not spec.offers
            hints.append((keymap.get_label("pick_up"), "open" if is_container else "use"))
        elif spec.clue and not world.floor.searched.item(player_position):
            hints.append((keymap.get_label("search"), "search"))
    if any(sighting.fixture in get_gods_by_altar() for sighting in sightings):
        hints.append((keymap.get_label("religion"), "worship"))
    if terrain_spec.stair and player_position in world.floor.exits:
        names.append(terrain_spec.name)
        hints.append(
            (keymap.get_label("ascend" if terrain_spec.stair == "up" else "descend"), "take")
        )
        hints += [(keymap.get_label("explore"), "explore")] * (terrain_spec.stair == "up")
    if any(
        compute_distance(door, player_position) <= 1
        for room in find_known_monster_rooms(world.floor)
        for door in room.doors
    ):
        names.append("the din of a crowded room")
        hints.append((keymap.get_label("search"), "listen"))
    if world.floor.fields and (field := get_harmful_field_name(world)):
        names.insert(0, field)
    return ", ".join(names), hints


@lru_cache(maxsize=16)
def format_hint_row(cell_text: str, hints: tuple[KeyHint, ...], width: int) -> Line:
    """Fit `cell_text` and `hints` into `width`, truncating `cell_text` to keep the first hint."""
    available_width = max(width - len(to_plain_text(format_key_hints(hints[0]))) - 2, 0)
    cell_text = (
        f"Here: {cell_text}"
        if 0 < len(cell_text) <= available_width - len("Here: ")
        else cell_text[:available_width]
    )
    return truncate_key_hints(
        [*[(f"{cell_text}  ", "white")] * bool(cell_text), *format_key_hints(*hints)], width
    )


def is_hungry(world: World) -> bool:
    statuses = world.get_component(PLAYER_ID, StatusEffects).statuses
    return any(get_content().status[status].below_food is not None for status in statuses)


def get_general_key_hints(world: World, keymap: Keymap, action_hints: ActionHints) -> list[KeyHint]:
    return get_player_cached(
        world,
        "key hints",
        (keymap, tuple(action_hints.items())),
        lambda: _list_general_key_hints(world, keymap, action_hints),
    )


def _list_general_key_hints(
    world: World, keymap: Keymap, action_hints: ActionHints
) -> list[KeyHint]:
    hints = dict(action_hints)
    if is_hungry(world):
        hints["eat"] = "eat"
    if pending_choice := get_pending_choice(world):
        hints["talents"] = pending_choice
    return [
        *((keymap[action], description) for action, description in hints.items()),
        (keymap["help"], "help"),
    ]


def get_explored_floor_hints(auto_runner: AutoActionRunner) -> ActionHints:
    """Return the hints shown when an automatic action ends on a fully explored floor."""
    hints = {} if auto_runner.stop_reason is StopReason.EXPLORED else {"explore": "explore"}
    if position := autoplay.explore.get_just_visited_landmark(auto_runner):
        hints = {
            "pick_up": "talk"
            if position in auto_runner.world.floor.npc_positions.values()
            else "open it"
        } | hints
    if autoplay.explore.find_next_landmark(auto_runner):
        hints["explore"] = "go to what is left"
    if (
        auto_runner.stop_reason is not StopReason.CLUES_UNREACHABLE
        and autoplay.search.find_search_positions(auto_runner.world.floor).any()
    ):
        hints["probe"] = "search clues"
    floor = auto_runner.world.floor
    if any(floor.get_remembered_terrain(cell).stair != "up" for cell in find_known_stairs(floor)):
        hints["descend"] = "stairs"
    return hints | {"find": "find"}
