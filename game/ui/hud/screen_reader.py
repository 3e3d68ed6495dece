"""Descriptions of the surroundings in complete sentences, for screen readers."""

from collections.abc import Collection

from game.autoplay.landmarks import add_article_if_singular
from game.core.geometry import Point, add_points, compute_distance, get_compass_label
from game.core.grammar import join_with_and, to_sentence_case
from game.core.masks import mask_to_points
from game.ecs.components import Creature, Health
from game.ecs.world import PLAYER_ID, World
from game.rules.naming import format_monster_name
from game.rules.player_knowledge import get_known_hazard
from game.rules.stats import get_max_hp
from game.rules.telegraphs import get_telegraphed_cells
from game.ui import hud
from game.ui.core.keymap import MOVE_DIRECTIONS
from game.ui.hud.monster_list import describe_group_awareness, group_visible_monsters
from game.ui.hud.status_bar import format_status_effects
from game.ui.widgets.text import to_plain_text

_COMPASS_NAMES = {"N": "north", "S": "south", "E": "east", "W": "west"}
MAX_NARRATED_LANDMARKS = 8


def _describe_bearing(origin: Point, position: Point) -> str:
    """Return the distance and compass direction from `origin` to `position`.

    >>> _describe_bearing((5, 5), (8, 2))
    '3 north-east'
    """
    direction = "-".join(_COMPASS_NAMES[point] for point in get_compass_label(origin, position))
    return f"{compute_distance(origin, position)} {direction}" if direction else "here"


def describe_surroundings(world: World, described_cells: Collection[Point] = ()) -> list[str]:
    """Return sentences without symbols, most urgent first.

    Landmarks in `described_cells` are omitted, unless the player stands on them.
    """
    player_position, floor = world.get_position(PLAYER_ID), world.floor
    sentences = ["Something is about to hit your square."] * (
        player_position in get_telegraphed_cells(world)
    )
    for members, _ in group_visible_monsters(world):
        name = format_monster_name(world.get_component(members[0], Creature).kind, len(members))
        bearing_text = "the nearest " * (len(members) > 1) + _describe_bearing(
            player_position, world.get_position(members[0])
        )
        sentences.append(
            f"{to_sentence_case(name)}, {describe_group_awareness(world, members)}, {bearing_text}."
        )
    directions_by_label: dict[str, list[str]] = {}
    for name, step in MOVE_DIRECTIONS.items():
        position = add_points(player_position, step)
        terrain_spec = floor.get_remembered_terrain(position)
        if hazard := get_known_hazard(world, position) if floor.contains_point(position) else "":
            directions_by_label.setdefault(to_sentence_case(hazard), []).append(
                name.replace("_", "-")
            )
        elif not terrain_spec.solid:
            directions_by_label.setdefault(
                "Open" if terrain_spec.plain else to_sentence_case(terrain_spec.name), []
            ).append(name.replace("_", "-"))
    sentences += [
        f"{label} {'all round' if len(direction_names) == 8 else join_with_and(direction_names)}."
        for label, direction_names in directions_by_label.items()
    ]
    named_positions = [
        (landmark.name, landmark.position)
        for landmark in hud.cell_description.list_visible_landmarks(world)
        if not hud.cell_description.is_corpse_landmark(floor, landmark)
    ]
    doors = [
        position
        for position in mask_to_points(floor.visible)
        if {"open", "close"} & floor.get_remembered_terrain(position).reacts.keys()
    ]
    named_positions += [
        (add_article_if_singular(floor.get_remembered_terrain(position).name), position)
        for position in doors
        if not floor.get_remembered_terrain(position).key
        and compute_distance(player_position, position) > 1
    ]
    named_positions = [
        (name, position)
        for name, position in named_positions
        if position not in described_cells or position == player_position
    ]
    named_positions.sort(key=lambda landmark: compute_distance(player_position, landmark[1]))
    return sentences + [
        f"{to_sentence_case(name)}, {_describe_bearing(player_position, position)}."
        for name, position in named_positions[:MAX_NARRATED_LANDMARKS]
    ]


def describe_player_condition(world: World) -> str:
    hp, statuses = (
        world.get_component(PLAYER_ID, Health).hp,
        to_plain_text(format_status_effects(world)),
    )
    return f"Health {hp} of {get_max_hp(world, PLAYER_ID)}.{statuses}{'.' * bool(statuses)}"


class Narrator:
    """Describes each turn for a screen reader, omitting sentences from the previous turn."""

    def __init__(self, world: World) -> None:
        self.turn = world.run.turn
        self._previous_sentences: list[str] = []
        self._floor_id, self._visible_cells = "", list[Point]()

    def describe_changes(self, world: World) -> str:
        described_cells = set(self._visible_cells if self._floor_id == world.floor.floor_id else ())
        previous_sentences, self._previous_sentences = (
            self._previous_sentences,
            [describe_player_condition(world), *describe_surroundings(world, described_cells)],
        )
        self.turn, self._floor_id = world.run.turn, world.floor.floor_id
        self._visible_cells = mask_to_points(world.floor.visible)
        return " ".join(
            sentence for sentence in self._previous_sentences if sentence not in previous_sentences
        )
