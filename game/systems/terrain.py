"""Handlers for `TerrainChanged` and `ItemBroken`."""

from msgspec.structs import replace

from game.content.registry import get_content
from game.core.grammar import add_indefinite_article
from game.ecs.components import GroundItem
from game.ecs.events import (
    ItemBroken,
    TerrainChanged,
)
from game.ecs.world import World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects, apply_power
from game.rules.ground_items import drop_item, remove_ground_item
from game.rules.movement import apply_terrain_effects
from game.rules.naming import get_item_type_name


def on_item_broken(world: World, event: ItemBroken) -> None:
    """Apply the `lands` power of a bomb or flask destroyed on the ground, as if it were thrown."""
    spec = event.item.spec
    if spec.lands:
        context = EffectContext(
            world,
            None,
            event.position,
            world.floor.depth,
            add_indefinite_article(get_item_type_name(world, spec.id)),
        )
        apply_power(context, replace(spec.lands, aim="self"), event.position)


def on_terrain_changed(world: World, event: TerrainChanged) -> None:
    """Run the old terrain's `on_react` effects, then apply the new terrain to the cell's
    contents.
    """
    position, terrain_spec = event.position, world.floor.get_terrain(event.position)
    effects = (
        get_content().terrain[event.previous_terrain].on_react.get(event.force)
        if event.force
        else None
    )
    if effects and position not in world.floor.regrown_cells:
        apply_effects(
            EffectContext(world, None, position, world.floor.depth, terrain_spec.name), effects
        )
    if terrain_spec.hazard or terrain_spec.solid:
        for entity, _ in world.get_components_at(position, GroundItem):
            drop_item(world, remove_ground_item(world, entity), position)
    if occupant := world.creature_by_position.get(position):
        apply_terrain_effects(world, occupant)
