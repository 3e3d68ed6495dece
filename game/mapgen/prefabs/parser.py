"""Convert a prefab to a blueprint: apply its map and option sets, its legend, then its rules."""

from collections.abc import Sequence
from random import Random

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from game.content.schemas.base import ItemRoll
from game.content.schemas.prefabs import PrefabSpec
from game.content.schemas.rooms import PlacementStep
from game.core.errors import UserError
from game.core.floor_id import RETURN_PORTAL
from game.core.geometry import Point, Rect
from game.core.masks import Mask, mask_to_points
from game.mapgen.builders.decoration import place_secret_door_clues
from game.mapgen.core.floor_ids import get_relative_floor_id
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.prefabs.route_guide import place_route_guide
from game.mapgen.rooms.placement import run_placement_steps
from game.mapgen.rooms.room_painter import ROOM_LEGEND
from game.mapgen.rooms.room_view import RoomView
from game.model.blueprint import Blueprint
from game.model.floor import Floor, FloorExit
from game.model.terrain import get_terrain_table

PrefabVariant = Sequence[Mask]  # the selected option of each option set

# A placement step is applied over plain floor unless it sets `terrain`.
PREFAB_LEGEND: dict[str, str | PlacementStep] = {
    **ROOM_LEGEND,
    ".": "floor",
    " ": "rock",
    "S": "secret_door",
    "T": "tree",
    "<": PlacementStep(terrain="entrance"),
    ">": PlacementStep(terrain="exit"),
    "^": PlacementStep(terrain="portal", leads=RETURN_PORTAL),
    "0": PlacementStep(feature="boulder"),
    "{": PlacementStep(feature="fountain"),
    "(": PlacementStep(
        feature="chest", holds=(ItemRoll(), ItemRoll(chance=50), ItemRoll(item="gold"))
    ),
}


def get_variant_options(spec: PrefabSpec) -> list[list[Mask]]:
    """Return, for each option set in `spec.sets`, the mask of each option."""
    character_grid = parse_prefab_map(spec)
    return [
        [character_grid == letter for letter in letters]
        if len(letters) > 1
        else [
            _create_single_cell_mask(position, character_grid.shape)
            for position in mask_to_points(character_grid == letters)
        ]
        for letters in spec.sets
    ]


def _create_single_cell_mask(position: Point, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, np.bool_)
    mask[position] = True
    return mask


def build_prefab_blueprint(spec: PrefabSpec, variant: PrefabVariant, rng: Random) -> Blueprint:
    """Run one generation attempt for `variant` of `spec`, without validation."""
    floor = _create_empty_floor(spec)
    builder = MapBuilder(Blueprint(floor), rng)
    room_view = RoomView(builder, Rect(0, 0, *spec.size), wall_thickness=0)
    _apply_prefab_map(room_view, spec, variant)
    run_placement_steps(room_view, spec.rules)
    if floor.get_terrain(floor.arrival_position).stair == "up" and (
        previous_floor_id := get_relative_floor_id(spec.place, -1, is_prefab=True)
    ):
        floor.exits.setdefault(floor.arrival_position, FloorExit(previous_floor_id))
    place_secret_door_clues(builder, room_view.create_mask())
    if spec.guide:
        place_route_guide(builder, spec.guide, room_view.get_named_mask(spec.guide.sites))
    return builder.blueprint


def _create_empty_floor(spec: PrefabSpec) -> Floor:
    floor = Floor.create_filled(spec.place, *spec.size, fill="floor")
    floor.title, floor.arrival_message, floor.palette = spec.name, spec.text, spec.palette
    floor.depth, floor.summon_monster_ids = spec.depth, list(spec.denizens)
    floor.floor_below_id = get_relative_floor_id(spec.place, 1, is_prefab=True)
    floor.sight_radius, floor.mappable = spec.sight, spec.mappable
    floor.can_dig_down, floor.required_item_id = spec.soft_floor, spec.lifeline or ""
    floor.lit[:] = spec.lit
    floor.no_dig[:] = not spec.diggable
    floor.no_teleport[:] = not spec.teleport
    return floor


def parse_prefab_map(spec: PrefabSpec) -> NDArray[np.str_]:
    """Return the characters of `spec.map` as a (width, height) array indexed [x, y]."""
    width, height = spec.size
    rows = [row.ljust(width) for row in spec.map.splitlines()]
    return np.array(rows).view("U1").reshape(height, width).T


def _apply_prefab_map(room_view: RoomView, spec: PrefabSpec, variant: PrefabVariant) -> None:
    """Apply the map, `variant` and legend; also register each character as a named mask."""
    unselected_terrain = {
        letter: option_set.rest for letters, option_set in spec.sets.items() for letter in letters
    }
    character_grid, legend = (
        parse_prefab_map(spec),
        PREFAB_LEGEND | spec.legend | unselected_terrain,
    )
    if unknown_characters := sorted(set(spec.map) - {*legend, "\n"}):
        raise UserError(
            f"level.{spec.id}: {unknown_characters[0]!r} is on the map but not in the legend"
        )
    code_points = np.ascontiguousarray(character_grid).view(np.uint32)  # compares faster than text
    characters = spec.map + " "  # short rows are padded
    for character, legend_entry in legend.items():
        room_view.named_masks[character] = code_points == ord(character)
        if isinstance(legend_entry, str) and character in characters:
            code = get_terrain_table().code_by_id[legend_entry]
            np.putmask(room_view.terrain, room_view.named_masks[character], code)
    for option_set, option_mask in zip(spec.sets.values(), variant, strict=True):
        room_view.terrain[option_mask] = get_terrain_table().code_by_id[option_set.one]
    for character, legend_entry in legend.items():
        if isinstance(legend_entry, PlacementStep) and character in spec.map:
            applies_to_all_cells = legend_entry.count is None and legend_entry.percent is None
            legend_entry = (
                replace(legend_entry, percent=100) if applies_to_all_cells else legend_entry
            )
            run_placement_steps(room_view, [legend_entry], room_view.named_masks[character])
