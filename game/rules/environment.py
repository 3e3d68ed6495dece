"""Reactions of terrain, fixtures and ground items to forces such as fire, frost and digging."""

from msgspec.structs import replace

from game.content.registry import get_content, get_item_class
from game.content.schemas.base import Force
from game.core.geometry import Point, get_neighbours
from game.core.masks import Grid, Mask, mask_to_points
from game.ecs.components import Fixture, GroundItem
from game.ecs.events import DoorFound, ItemBroken, TerrainChanged
from game.ecs.world import World
from game.model.terrain import get_terrain_table
from game.rules.entity_factory import remove_fixture
from game.rules.ground_items import drop_item, get_ground_items, remove_ground_item
from game.rules.naming import format_item_name
from game.rules.occupancy import is_cell_free
from game.rules.player_knowledge import is_cell_visible
from game.rules.secret_doors import create_secret_doors


def apply_force(world: World, area: Mask, force: Force) -> None:
    """Apply `force` to the terrain, fixtures and ground items in `area`."""
    apply_force_to_terrain(world, area, force)
    apply_force_to_objects(world, area, force)


def apply_force_to_terrain(world: World, area: Mask, force: Force) -> None:
    """Replace the terrain in `area` with its reaction to `force`."""
    floor, terrain_table = world.floor, get_terrain_table()
    if force == "dig":
        area = area & (~floor.no_dig | terrain_table.secret[floor.terrain])
    elif force == "close":
        area = area & ~floor.create_mask([*world.creature_by_position, *world.objects_by_position])
    set_terrain(world, area, terrain_table.code_after_force[force].take(floor.terrain), force)


def apply_force_to_cell(world: World, position: Point, force: Force) -> None:
    """Apply `force` to the terrain at `position`. A fast path for movement that allocates
    no mask.
    """
    floor, terrain_table = world.floor, get_terrain_table()
    old_code = floor.terrain.item(position)
    floor.terrain[position] = terrain_table.code_after_force[force].item(old_code)
    world.emit_event(TerrainChanged(position, terrain_table.ids[old_code], force))


def set_terrain(
    world: World, area: Mask, new_terrain: Grid | int, force: Force | None = None
) -> None:
    """Set the terrain in `area` to `new_terrain` and emit the resulting events.

    This and `apply_force_to_cell` are the only functions that change terrain during play.
    """
    floor, terrain_table = world.floor, get_terrain_table()
    changed_mask = area & (floor.terrain != new_terrain)
    if not changed_mask.any():
        return
    old_terrain = floor.terrain.copy()
    floor.terrain[changed_mask] = (
        new_terrain if isinstance(new_terrain, int) else new_terrain[changed_mask]
    )
    for position in mask_to_points(changed_mask & terrain_table.secret.take(old_terrain)):
        world.emit_event(DoorFound(position))
    if terrain_table.searchable.take(floor.terrain[changed_mask]).any():
        create_secret_doors(world)
    event_mask = floor.create_mask([*world.creature_by_position, *world.objects_by_position])
    for code, spec in enumerate(terrain_table.specs):
        if force in spec.on_react:
            event_mask |= old_terrain == code
    regrown_cells = mask_to_points(
        changed_mask & terrain_table.has_reaction_effects.take(floor.terrain)
    )
    floor.regrown_cells = list(dict.fromkeys(floor.regrown_cells + regrown_cells))
    for position in mask_to_points(changed_mask & event_mask):
        world.emit_event(TerrainChanged(position, terrain_table.ids[old_terrain[position]], force))


def apply_force_to_objects(world: World, area: Mask, force: Force) -> None:
    """Apply `force` to the fixtures and unpriced ground items in `area`."""
    affected_cells = sorted(
        position for position in world.objects_by_position if area.item(position)
    )
    ground_items = get_ground_items(world, affected_cells)
    for position in affected_cells:
        for entity, fixture in world.get_components_at(position, Fixture):
            _apply_force_to_fixture(world, entity, fixture, force)
    for entity, ground_item in ground_items:
        if not ground_item.price:
            _apply_force_to_item(world, entity, ground_item, force)


def _apply_force_to_fixture(world: World, entity: int, fixture: Fixture, force: Force) -> None:
    spec, position = get_content().fixture[fixture.id], world.get_position(entity)
    reaction = spec.reacts.get(force, True)
    if isinstance(reaction, str):
        world.add_component(entity, replace(fixture, id=reaction))
    elif not reaction:
        if not fixture.hidden and is_cell_visible(world, position):
            world.log_message("fixture.destroyed", fixture=spec.name)
        remove_fixture(world, entity)
        for item in fixture.contents:
            drop_item(world, item, position)


def _apply_force_to_item(world: World, entity: int, ground_item: GroundItem, force: Force) -> None:
    item, position = ground_item.item, world.get_position(entity)
    reaction = item.spec.reacts.get(force, get_item_class(item.id).reacts.get(force, True))
    if isinstance(reaction, str):
        world.add_component(entity, replace(ground_item, item=replace(item, id=reaction)))
    elif not reaction and not item.spec.vital:
        if is_cell_visible(world, position):
            world.log_message("item.destroyed", force=force, item=format_item_name(world, item))
        world.emit_event(ItemBroken(remove_ground_item(world, entity), position))
    elif force == "blast" and (destination := _choose_scatter_cell(world, position)):
        drop_item(world, remove_ground_item(world, entity), destination)


def _choose_scatter_cell(world: World, position: Point) -> Point | None:
    free_cells = [
        neighbour for neighbour in get_neighbours(position) if is_cell_free(world, neighbour)
    ]
    return world.rng.choice(free_cells) if free_cells else None
