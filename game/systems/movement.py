"""Handlers for `Moved`: terrain reactions, field of view and automatic pickup."""

from game.content.registry import get_item_class
from game.ecs.components import Fixture, GroundItem
from game.ecs.events import Moved
from game.ecs.fixture_components import RemovalTrigger
from game.ecs.world import PLAYER_ID, World
from game.effects.dispatch import run_hook
from game.effects.pickup import pick_up_item
from game.rules.environment import apply_force_to_cell, apply_force_to_objects
from game.rules.fov import update_fov
from game.rules.inscriptions import has_inscription, read_inscription
from game.rules.inventory import has_inventory_space
from game.rules.movement import apply_terrain_effects
from game.rules.search import SEARCH_RADIUS, search_area
from game.rules.stats import get_stats
from game.rules.status_effects import remove_statuses_broken_by
from game.systems.rooms import mark_room_entered
from game.systems.triggers import fire_floor_triggers


def _is_at_destination(world: World, event: Moved) -> bool:
    return world.creature_by_position.get(event.destination) == event.entity


def apply_terrain_on_move(world: World, event: Moved) -> None:
    """Open a door or trample grass at `event.destination`, run `on_move` hooks, then apply terrain
    hazards.
    """
    if not _is_at_destination(world, event):
        return
    entity, terrain_spec = event.entity, world.floor.get_terrain(event.destination)
    stats = get_stats(world, entity)
    if "open" in terrain_spec.reacts and not terrain_spec.solid:
        apply_force_to_cell(world, event.destination, "open")
    elif "trample" in terrain_spec.reacts and "flying" not in stats.flags:
        apply_force_to_cell(world, event.destination, "trample")
    if (
        entity == PLAYER_ID
        and event.destination in world.objects_by_position
        and "flying" not in stats.flags
    ):
        apply_force_to_objects(world, world.floor.create_mask([event.destination]), "trample")
    remove_statuses_broken_by(world, entity, "move")
    if hook := stats.hooks["on_move"]:
        run_hook(world, hook, entity, event.destination)
    if (terrain_spec.hazard or terrain_spec.wet) and _is_at_destination(world, event):
        apply_terrain_effects(world, entity)


def update_view_on_move(world: World, event: Moved) -> None:
    """Update the player's field of view, mark the room as entered and fire floor triggers."""
    if event.entity != PLAYER_ID or not _is_at_destination(world, event):
        return
    floor = world.floor
    if "dowsing" in get_stats(world, PLAYER_ID).flags:
        search_area(world, event.destination, SEARCH_RADIUS)
    update_fov(world)
    room = floor.get_room_at(event.destination)
    if room and not room.entered:
        mark_room_entered(world, room)
    if floor.triggers:
        fire_floor_triggers(world, event)


def collect_items_on_move(world: World, event: Moved) -> None:
    """Auto-pick up gold, dew and missiles at `event.destination`, and log any inscription.

    Nothing is picked up from a cell with a display item, a shop item or a `removal` trap.
    """
    if (
        event.entity != PLAYER_ID
        or event.destination not in world.objects_by_position
        or not _is_at_destination(world, event)
    ):
        return
    item_stack = world.get_components_at(event.destination, GroundItem)
    fixture_entries = world.get_components_at(event.destination, Fixture)
    has_removal_trap = bool(world.get_components_at(event.destination, RemovalTrigger))
    if not has_removal_trap and not any(
        ground_item.is_display_item or ground_item.price for _, ground_item in item_stack
    ):
        for entity, ground_item in item_stack:
            is_auto_pickup = (
                ground_item.item.spec.instant or get_item_class(ground_item.item.id).gathered
            )
            if is_auto_pickup and has_inventory_space(world, ground_item.item):
                pick_up_item(world, entity)
    for _, fixture in fixture_entries:
        if has_inscription(fixture) and not fixture.is_read:
            read_inscription(world, fixture)
