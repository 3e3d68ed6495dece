"""Named points of interest on the player's map."""

from collections.abc import Container
from functools import cache
from typing import Literal

import numpy as np
from msgspec import Struct

from game.autoplay.cost_map import find_known_monster_rooms, get_locked_terrain_mask
from game.content.registry import cache_per_content, get_content
from game.core.floor_id import RETURN_PORTAL, is_same_branch
from game.core.geometry import Point, compute_distance, get_compass_label, get_square_area
from game.core.grammar import add_indefinite_article, is_plural_name
from game.core.masks import Mask, dilate_mask, mask_to_points
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor, RememberedEntity
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.naming import format_item_name, format_monster_name
from game.rules.protection import is_field_dangerous
from game.rules.search import SEARCH_RADIUS
from game.rules.trap_tells import get_tell_ids

LandmarkKind = Literal[
    "stairs", "lock", "crowd", "clue", "container", "service", "person", "prize", "ware", "item",
    "tell", "other",
]  # fmt: skip
QUEST_DISPLAY_NAMES = {"quest:own": "your quest", "quest:other": "another's quest"}


class Landmark(Struct, frozen=True):
    kind: LandmarkKind
    name: str  # includes the article
    position: Point


def format_bearing(origin: Point, position: Point) -> str:
    """Return the distance and compass direction from `origin` to `position`.

    >>> format_bearing((5, 5), (8, 2)), format_bearing((5, 5), (5, 5))
    ('3 NE', 'here')
    """
    return (
        "here"
        if position == origin
        else f"{compute_distance(origin, position)} {get_compass_label(origin, position)}"
    )


def format_group_location(world: World, group: list[Landmark]) -> str:
    """Return the bearing of the nearest of `group` and the count, such as "(3 NE, +2 more)"."""
    player_position = world.get_position(PLAYER_ID)
    nearest = min(
        (landmark.position for landmark in group),
        key=lambda position: compute_distance(player_position, position),
    )
    return (
        f"({format_bearing(player_position, nearest)}"
        f"{f', +{len(group) - 1} more' * (len(group) > 1)})"
    )


@cache
def add_article_if_singular(name: str) -> str:
    """Return `name` with an indefinite article unless it is plural.

    >>> (
    ...     add_article_if_singular("anvil"),
    ...     add_article_if_singular("stairs down"),
    ...     add_article_if_singular("iron bars"),
    ... )
    ('an anvil', 'stairs down', 'iron bars')
    >>> add_article_if_singular("toxic gas trap")
    'a toxic gas trap'
    """
    return name if is_plural_name(name) else add_indefinite_article(name)


def get_remembered_entity_name(world: World, sighting: RememberedEntity) -> str:
    if sighting.item:
        price = f" ({sighting.price} gold)" if sighting.price else ""
        return format_item_name(world, sighting.item) + price
    return (
        add_article_if_singular(get_content().fixture[sighting.fixture].name)
        + " (spent)" * sighting.spent
    )


def find_known_stairs(floor: Floor) -> list[Point]:
    return [position for position in floor.exits if floor.get_remembered_terrain(position).stair]


def has_unsearched_wall(floor: Floor, position: Point) -> bool:
    window = get_square_area(position, SEARCH_RADIUS).slices
    remembered_terrain = floor.memory[window]
    return bool(
        (
            get_terrain_table().solid.take(remembered_terrain)
            & (remembered_terrain != UNKNOWN_TERRAIN)
            & ~floor.searched[window]
        ).any()
    )


def classify_landmark(floor: Floor, position: Point, sighting: RememberedEntity) -> LandmarkKind:
    if sighting.item:
        return "ware" if sighting.price else "prize" if sighting.is_display_item else "item"
    spec = get_content().fixture[sighting.fixture]
    if sighting.spent:
        return "other"
    if spec.id in get_tell_ids():
        return "tell"
    if spec.clue:
        return "clue" if has_unsearched_wall(floor, position) else "other"
    if spec.kind == "container":
        return "lock" if spec.key else "container"
    return "service" if spec.offers else "other"


@cache_per_content
def get_safe_container_ids() -> frozenset[str]:
    """Return the ids of containers with no lock or trap that no monster uses as a disguise."""
    disguises = {spec.disguise for spec in get_content().monster.values()}
    return frozenset(
        spec.id
        for spec in get_content().fixture.values()
        if spec.kind == "container"
        and not (spec.key or spec.effects or spec.if_cursed or spec.id in disguises)
    )


def is_branch_entrance(floor: Floor, stairs: Point) -> bool:
    """Return whether `stairs` lead into another branch or a quest, rather than onward or back."""
    destination = floor.exits[stairs].destination
    onward = floor.get_remembered_terrain(stairs).stair != "up" and destination != RETURN_PORTAL
    return onward and not is_same_branch(destination, floor.floor_id)


def _get_stairs_name(floor: Floor, position: Point) -> str:
    name, destination = (
        add_article_if_singular(floor.get_remembered_terrain(position).name),
        floor.exits[position].destination,
    )
    return (
        f"{name} to {QUEST_DISPLAY_NAMES.get(destination, destination)}"
        if is_branch_entrance(floor, position)
        else name
    )


def list_exit_landmarks(floor: Floor, excluded: Container[Point] = ()) -> list[Landmark]:
    """Return the known stairs and monster room doors of `floor`, except those at `excluded`."""
    stairs = [
        Landmark("stairs", _get_stairs_name(floor, position), position)
        for position in find_known_stairs(floor)
        if position not in excluded
    ]
    doors = [door for room in find_known_monster_rooms(floor) for door in room.doors]
    return stairs + [
        Landmark("crowd", "the door of a crowded room", door)
        for door in doors
        if door not in excluded
    ]


def list_landmarks_at(world: World, floor: Floor, position: Point) -> list[Landmark]:
    sightings = floor.remembered_entities.get(position, ())
    return [
        Landmark(
            classify_landmark(floor, position, s), get_remembered_entity_name(world, s), position
        )
        for s in sightings
    ]


@cache_per_content
def _get_barrier_terrain_mask() -> Mask:
    return np.array([spec.barrier for spec in get_terrain_table().specs])


def _find_barriers(floor: Floor) -> list[Point]:
    """Return the remembered barriers that close a room or border an unseen cell."""
    barrier_mask = _get_barrier_terrain_mask().take(floor.memory)
    if not barrier_mask.any():
        return []
    door_mask = floor.create_mask(door for room in floor.rooms for door in room.doors)
    return mask_to_points(barrier_mask & (door_mask | dilate_mask(floor.memory == UNKNOWN_TERRAIN)))


def list_landmarks(world: World, floor: Floor) -> list[Landmark]:
    """Return all landmarks of `floor`, which may be any visited floor."""
    doors = mask_to_points(get_locked_terrain_mask().take(floor.memory)) + _find_barriers(floor)
    locks = [
        Landmark(
            "lock", add_indefinite_article(floor.get_remembered_terrain(position).name), position
        )
        for position in doors
    ]
    objects = [
        landmark
        for position in sorted(floor.remembered_entities)
        for landmark in list_landmarks_at(world, floor, position)
    ]
    npcs = [
        Landmark("person", format_monster_name(monster_id), position)
        for monster_id, position in floor.npc_positions.items()
    ]
    return list_exit_landmarks(floor) + locks + npcs + objects


def get_harmful_field_name(world: World) -> str:
    """Return the name of a field that endangers the player where it stands, or ""."""
    specs, player_position = get_content().field, world.get_position(PLAYER_ID)
    active_fields = [
        specs[field]
        for field, strength in world.floor.fields.items()
        if strength.item(player_position)
    ]
    return next((spec.name for spec in active_fields if is_field_dangerous(world, spec)), "")
