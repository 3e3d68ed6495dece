"""Placement and removal of items on the map."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from game.content.registry import get_content, get_item_class
from game.core.geometry import Point
from game.core.pathfinding import UNREACHABLE, compute_distance_map
from game.ecs.components import ExclusiveChoice, Fixture, GroundItem, Position
from game.ecs.events import ItemRemoved
from game.ecs.world import PLAYER_ID, World
from game.model.floor import RememberedEntity
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.naming import format_item_name
from game.rules.occupancy import find_nearest_item_cell, iter_cells_by_distance
from game.rules.passability import get_passable_mask
from game.rules.player_knowledge import is_cell_visible


def drop_item(world: World, item: Item, position: Point, is_display_item: bool = False) -> None:
    """Place `item` on the nearest valid cell to `position`, merging stacks.

    Unless the item is vital, lava destroys it and a chasm moves it to the floor below.
    """
    terrain_spec, lower_floor_id = world.floor.get_terrain(position), world.floor.floor_below_id
    if (
        terrain_spec.hazard
        and not item.spec.vital
        and (lower_floor_id or terrain_spec.hazard == "death")
    ):
        if terrain_spec.hazard == "fall":
            world.run.fallen_items.setdefault(lower_floor_id, []).append(item)
        if is_cell_visible(world, position):
            world.log_message(
                "terrain.swallowed_item",
                terrain=terrain_spec.name,
                item=format_item_name(world, item),
            )
        return
    position = (
        _find_reachable_drop_cell(world, position)
        if item.spec.vital
        else find_nearest_item_cell(world, position)
    )
    if get_item_class(item.id).stacks:
        for _, ground_item in world.get_components_at(position, GroundItem):
            if replace(ground_item, item=replace(ground_item.item, count=item.count)) == GroundItem(
                item, 0, is_display_item
            ):
                ground_item.item = replace(item, count=item.count + ground_item.item.count)
                return
    world.create_entity(Position(position), GroundItem(item, is_display_item=is_display_item))


def _find_reachable_drop_cell(world: World, position: Point) -> Point:
    """Return `position` if it can hold an item, else the nearest cell that the player can
    walk to.
    """
    nearest_cell = find_nearest_item_cell(world, position)
    if nearest_cell == position:
        return position
    passable_mask = get_passable_mask(world, get_terrain_table().walkable)
    reachable_mask = passable_mask & (
        compute_distance_map(passable_mask, world.get_position(PLAYER_ID)) < UNREACHABLE
    )
    return next(filter(reachable_mask.item, iter_cells_by_distance(world, position)), nearest_cell)


def get_ground_items(world: World, area: Iterable[Point]) -> Iterator[tuple[int, GroundItem]]:
    """Return the `(entity, component)` pairs of the ground items that are now in `area`.

    The iterator skips any that is deleted meanwhile, as the rest of an `ExclusiveChoice` is.
    """
    pairs = [pair for position in area for pair in world.get_components_at(position, GroundItem)]
    return (pair for pair in pairs if world.try_component(pair[0], GroundItem))


def list_excluded_choices(world: World, entity: int) -> list[tuple[int, ExclusiveChoice]]:
    """Return the other items in the `ExclusiveChoice` group of the ground item `entity`."""
    choice = world.try_component(entity, ExclusiveChoice)
    return [
        (other, other_choice)
        for other, other_choice in (world.query(ExclusiveChoice) if choice else ())
        if other != entity and choice and other_choice.group == choice.group
    ]


def _seal_excluded_choices(world: World, entity: int) -> None:
    """Runs before `ItemRemoved` is dispatched, so that one area effect cannot take two items."""
    excluded_choices = list_excluded_choices(world, entity)
    for other, choice in excluded_choices:
        position = world.get_position(other)
        world.delete_entity(other)
        world.create_entity(Position(position), Fixture(choice.replacement_fixture))
    if excluded_choices and is_cell_visible(world, world.get_position(entity)):
        spec = get_content().fixture[excluded_choices[0][1].replacement_fixture]
        if spec.says:
            world.log_message("content.text", text=spec.says)


def remove_ground_item(world: World, entity: int) -> Item:
    """Delete the ground item `entity`, emit `ItemRemoved` and return the item.

    Every removal must use this function, so that `removal` traps trigger.
    """
    item, position = world.get_component(entity, GroundItem).item, world.get_position(entity)
    _seal_excluded_choices(world, entity)
    world.delete_entity(entity)
    world.emit_event(ItemRemoved(item, position))
    return item


def find_pickup_target(world: World, position: Point) -> tuple[int, GroundItem] | None:
    """Return the item at `position` that `PickUp` takes."""
    stack = world.get_components_at(position, GroundItem)
    return stack[_find_pickup_index([item for _, item in stack])] if stack else None


def find_pickup_sighting(world: World, position: Point) -> RememberedEntity | None:
    """Return `find_pickup_target` according to the player's map memory."""
    stack = [s for s in world.floor.remembered_entities.get(position, ()) if s.item]
    return stack[_find_pickup_index(stack)] if stack else None


def _find_pickup_index(stack: Sequence[GroundItem | RememberedEntity]) -> int:
    """Return the index of the top item that is not dropped, on display or for sale, or else -1.

    An item that the player dropped to make room must not cover the one to be taken.
    """
    indexes = (i for i, item in enumerate(stack) if not (item.is_display_item or item.price))
    return max(indexes, default=-1)
