"""Field of view, line of sight and the player's map memory."""

from functools import cache

import numpy as np
import tcod.constants
import tcod.map
from msgspec import Struct

from game.content.registry import get_content, get_monster_spec
from game.core.geometry import (
    DIRECTIONS,
    Point,
    add_points,
    compute_distance,
    get_square_area,
    trace_ray,
)
from game.core.masks import Grid, Mask
from game.ecs.components import AI, Creature, Fixture, GroundItem, Position
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor, RememberedEntity
from game.model.terrain import get_terrain_table
from game.rules.inventory import identify_item_type
from game.rules.player_knowledge import get_disguise
from game.rules.stats import Stats, get_stats

DARK_VISION_RADIUS = 3

LightSource = tuple[Point, int]  # position and light radius of a ground item


class _View(Struct, frozen=True):
    """A field of view. The last two arrays cover only `window`."""

    exposed_mask: Mask
    visible_mask: Mask
    window: tuple[slice, slice]
    window_mask: Mask
    apparent_terrain: Grid


@cache
def _create_disc_mask(radius: int, window_radius: int) -> Mask:
    """Return a disc of `radius` centred in a square mask of side `2 * window_radius + 1`."""
    xs, ys = np.ogrid[-window_radius : window_radius + 1, -window_radius : window_radius + 1]
    return np.asarray(xs * xs + ys * ys <= radius * radius + radius)


def get_disc_mask(floor: Floor, centre: Point, radius: int, window_radius: int) -> Mask:
    """Return a disc of `radius`, cropped to the part of `floor` within `window_radius` of
    `centre`.
    """
    x, y = centre[0] - window_radius, centre[1] - window_radius
    width, height = floor.terrain.shape
    return _create_disc_mask(radius, window_radius)[max(-x, 0) : width - x, max(-y, 0) : height - y]


def compute_fov_mask(floor: Floor, transparent_mask: Mask, centre: Point, radius: int) -> Mask:
    """Return the cells within `radius` that are visible from `centre` through `transparent_mask`.

    Both masks cover only the window of `radius` around `centre`.
    """
    origin = min(centre[0], radius), min(centre[1], radius)
    algorithm = tcod.constants.FOV_SYMMETRIC_SHADOWCAST
    visible_mask = tcod.map.compute_fov(transparent_mask, origin, algorithm=algorithm)
    return visible_mask & get_disc_mask(floor, centre, radius, radius)


def is_line_clear(floor: Floor, allowed_terrain: Mask, start: Point, end: Point) -> bool:
    """Return whether each cell between `start` and `end` has a terrain code set in
    `allowed_terrain`.
    """
    terrain = floor.terrain
    return all(
        allowed_terrain.item(terrain.item(position))
        for position in trace_ray(start, end, compute_distance(start, end) - 1)
    )


def has_line_of_fire(floor: Floor, start: Point, end: Point) -> bool:
    """Return whether a missile, reach attack or sound can pass from `start` to `end`."""
    return is_line_clear(floor, ~get_terrain_table().blocks_projectiles, start, end)


def _get_view_inputs(world: World, stats: Stats) -> tuple[object, ...]:
    """Return the state whose change requires a new field of view at the same position."""
    floor = world.floor
    field_states = [(name, strength.tobytes()) for name, strength in floor.fields.items()]
    return (
        stats.flags,
        stats.bonuses["sight"],
        world.query(GroundItem),
        floor.terrain.tobytes(),
        field_states,
    )


def _get_precomputed_views(world: World, inputs: tuple[object, ...]) -> dict[Point, _View]:
    """Return the views by position; empty if an input of `_compute_view` has changed."""
    dependencies = inputs, world.floor.lit.tobytes(), world.floor.sight_radius
    return world.get_cached("precomputed views", dependencies, dict)


def precompute_adjacent_views(world: World) -> None:
    """Compute the field of view from each cell next to the player. Changes no saved state."""
    floor, stats = world.floor, get_stats(world, PLAYER_ID)
    views = _get_precomputed_views(world, _get_view_inputs(world, stats))
    player_position, previous_views = world.get_position(PLAYER_ID), views.copy()
    views.clear()
    for position in (add_points(player_position, step) for step in DIRECTIONS):
        if floor.contains_point(position) and not floor.get_terrain(position).solid:
            views[position] = previous_views.get(position) or _compute_view(world, position, stats)


def update_fov(world: World) -> None:
    """Recompute the player's field of view if any of its inputs changed."""
    position, stats = world.get_position(PLAYER_ID), get_stats(world, PLAYER_ID)
    inputs = _get_view_inputs(world, stats)
    world.get_cached("view", (position, inputs), lambda: _set_view(world, position, stats, inputs))


def _set_view(world: World, position: Point, stats: Stats, inputs: tuple[object, ...]) -> None:
    # Popped, because the floor takes ownership of the masks.
    view = _get_precomputed_views(world, inputs).pop(position, None)
    view = view or _compute_view(world, position, stats)
    world.exposed_mask, world.floor.visible = view.exposed_mask, view.visible_mask
    np.copyto(world.floor.memory[view.window], view.apparent_terrain, where=view.window_mask)


def update_player_perception(world: World) -> None:
    """Update the field of view and the remembered objects and NPCs. Idempotent."""
    update_fov(world)
    is_visible, remembered_entities, objects_by_position = (
        world.floor.visible.item,
        world.floor.remembered_entities,
        world.objects_by_position,
    )
    for position in [
        position
        for position in remembered_entities
        if position not in objects_by_position and is_visible(position)
    ]:
        del remembered_entities[position]
    # Sorted, since the order of these indexes differs after a reload.
    for position in sorted(filter(is_visible, objects_by_position)):
        record_cell_objects(world, position)
    npc_positions = world.floor.npc_positions
    recordable_monsters = [
        (position.point, entity)
        for entity, (ai_state, creature, position) in world.get_components(AI, Creature, Position)
        if ai_state.state == "lurking"
        or creature.faction == "peaceful"
        or creature.kind in npc_positions
    ]
    for point, entity in sorted(recordable_monsters):
        if is_visible(point) and world.is_alive(entity):
            _record_visible_creature(world, entity, point)


def _record_visible_creature(world: World, entity: int, position: Point) -> None:
    creature, floor = world.get_component(entity, Creature), world.floor
    if disguise_id := get_disguise(world, entity):
        floor.remembered_entities[position] = (RememberedEntity(disguise_id),)
    elif creature.faction == "peaceful":
        spec = get_monster_spec(creature.kind)
        if spec.offers or (spec.talk and spec.name != spec.name.lower()):
            floor.npc_positions[creature.kind] = position
    elif floor.npc_positions:
        floor.npc_positions.pop(creature.kind, None)


def _find_light_sources(world: World) -> list[LightSource]:
    candidates = [
        (world.get_position(entity), ground_item.item.spec.glow)
        for entity, ground_item in world.query(GroundItem)
    ]
    return [light_source for light_source in candidates if light_source[1]]


def _compute_view(world: World, player_position: Point, stats: Stats) -> _View:
    floor, terrain_table, flags = world.floor, get_terrain_table(), stats.flags
    radius = max(1, floor.sight_radius + int(stats.bonuses["sight"]))
    light_sources = world.get_cached(
        "lamps", world.query(GroundItem), lambda: _find_light_sources(world)
    )
    window = get_square_area(player_position, radius).slices
    terrain = floor.terrain[window]
    transparent_mask, lit_mask = terrain_table.transparent.take(terrain), floor.lit
    if light_sources := [
        light_source
        for light_source in light_sources
        if compute_distance(light_source[0], player_position) <= radius + light_source[1]
    ]:
        lit_mask = lit_mask.copy()
        for position, light_radius in light_sources:
            light_window = get_square_area(position, light_radius).slices
            lit_mask[light_window] |= compute_fov_mask(
                floor,
                terrain_table.transparent.take(floor.terrain[light_window]),
                position,
                light_radius,
            )
    lit_mask = lit_mask[window]
    for field_id, strength in floor.fields.items():
        if get_content().field[field_id].opaque:
            transparent_mask &= strength[window] == 0
        elif get_content().field[field_id].spreads == "fuel":
            lit_mask = lit_mask | (strength[window] > 0)
    visible_mask = compute_fov_mask(floor, transparent_mask, player_position, radius)
    # Much faster than `not lit_mask.all()`.
    if "luminous" not in flags and b"\0" in lit_mask.tobytes():
        visible_mask &= lit_mask | get_disc_mask(floor, player_position, DARK_VISION_RADIUS, radius)
    exposed_mask = floor_mask = np.zeros(floor.terrain.shape, np.bool_)
    exposed_mask[window] = visible_mask
    if "blind" in flags:
        visible_mask &= get_disc_mask(floor, player_position, 1, radius)
        floor_mask = np.zeros_like(exposed_mask)
        floor_mask[window] = visible_mask
    apparent_terrain = terrain_table.apparent_code.take(terrain)
    return _View(exposed_mask, floor_mask, window, visible_mask, apparent_terrain)


def record_cell_objects(world: World, position: Point) -> None:
    """Store the ground items and non-hidden fixtures at `position` in the player's map memory."""
    fixtures, items = [], []
    for entity in world.objects_by_position.get(position, ()):
        if ground_item := world.try_component(entity, GroundItem):
            if ground_item.is_identified:
                identify_item_type(world, ground_item.item)
            items.append(
                RememberedEntity(
                    "", ground_item.item, ground_item.price, ground_item.is_display_item
                )
            )
        elif (fixture := world.try_component(entity, Fixture)) and not fixture.hidden:
            fixtures.append(RememberedEntity(fixture.id, spent=is_fixture_spent(fixture)))
    if fixtures or items:
        world.floor.remembered_entities[position] = (*fixtures, *items)
    else:
        world.floor.remembered_entities.pop(position, None)


def is_fixture_spent(fixture: Fixture) -> bool:
    """Return whether `fixture` has a limited number of uses and none remain."""
    return 0 < get_content().fixture[fixture.id].uses <= fixture.use_count
