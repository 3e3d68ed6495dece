"""Handlers for effects that apply to all cells of an area at once."""

from game.content.registry import find_monster_spec, get_content
from game.content.schemas import effects as fx
from game.core.geometry import Point
from game.ecs.components import Fixture, Inventory
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.model.blueprint import FixtureSpawn
from game.model.terrain import get_terrain_table
from game.rules.entity_factory import remove_fixture, spawn_entity, spawn_summon
from game.rules.environment import apply_force, set_terrain
from game.rules.factions import get_faction
from game.rules.fields import add_field
from game.rules.ground_items import get_ground_items, remove_ground_item
from game.rules.inventory import add_to_inventory
from game.rules.naming import format_item_name, log_creature_message
from game.rules.occupancy import NO_MOVEMENT_FLAGS, can_occupy_terrain, is_cell_free
from game.rules.search import reveal_map_area, reveal_secrets


def apply_field_effect(context: EffectContext, effect: fx.Field, area: list[Point]) -> None:
    add_field(
        context.world,
        effect.field,
        context.world.floor.create_mask(area),
        context.roll_amount(effect),
    )


def apply_react_effect(context: EffectContext, effect: fx.React, area: list[Point]) -> None:
    apply_force(context.world, context.world.floor.create_mask(area), effect.force)


def apply_shape_effect(context: EffectContext, effect: fx.Shape, area: list[Point]) -> None:
    floor, terrain_table = context.world.floor, get_terrain_table()
    terrain_by_cell = [(position, floor.get_terrain(position)) for position in area]
    matching_cells = [
        position
        for position, terrain_spec in terrain_by_cell
        if effect.can_replace(terrain_spec.id, terrain_spec.plain)
    ]
    set_terrain(
        context.world, floor.create_mask(matching_cells), terrain_table.code_by_id[effect.to]
    )


def apply_place_effect(context: EffectContext, effect: fx.Place, area: list[Point]) -> None:
    for position in area:
        if can_place_fixture(context.world, effect, position):
            spawn_entity(context.world, FixtureSpawn(effect.fixture, position, effect.hidden))


def can_place_fixture(world: World, effect: fx.Place, position: Point) -> bool:
    """Return whether `effect.fixture` can be placed at `position`.

    Hidden fixtures are ignored, because a rejection would reveal them.
    """
    terrain_spec, blocks = (
        world.floor.get_terrain(position),
        get_content().fixture[effect.fixture].blocks,
    )
    has_visible_fixture = any(
        not fixture.hidden for _, fixture in world.get_components_at(position, Fixture)
    )
    is_obstructed = has_visible_fixture or (blocks and position in world.creature_by_position)
    return (
        can_occupy_terrain(terrain_spec, NO_MOVEMENT_FLAGS)
        and not terrain_spec.stair
        and not is_obstructed
    )


def apply_raise_dead_effect(
    context: EffectContext, effect: fx.RaiseDead, area: list[Point]
) -> None:
    world, registry = context.world, get_content()
    side = get_faction(world, context.user) if context.user else "hostile"
    for position in area:
        for entity, fixture in world.get_components_at(position, Fixture):
            undead_spec = find_monster_spec(registry, f"{fixture.detail}_{effect.template}")
            if (
                registry.fixture[fixture.id].corpse
                and undead_spec
                and is_cell_free(world, position)
            ):
                remove_fixture(world, entity)
                undead_entity = spawn_summon(
                    world, undead_spec.id, position, side, context.user, effect.turns
                )
                log_creature_message(
                    world,
                    undead_entity,
                    "creature.raised",
                    tone="warning" if side == "hostile" else "good",
                )


def apply_devour_effect(context: EffectContext, effect: fx.Devour, area: list[Point]) -> None:
    world = context.world
    for entity, ground_item in get_ground_items(world, area):
        if not ground_item.item.spec.vital and not ground_item.price:
            item = remove_ground_item(world, entity)
            if context.user:
                log_creature_message(
                    world, context.user, "item.devoured", item=format_item_name(world, item)
                )


def apply_snatch_effect(context: EffectContext, effect: fx.Snatch, area: list[Point]) -> None:
    world, thief = context.world, context.user
    if not thief or thief == PLAYER_ID or not world.is_alive(thief):
        return
    inventory = world.get_component(thief, Inventory)
    for entity, ground_item in get_ground_items(world, area):
        if ground_item.is_display_item and not (
            inventory.items or ground_item.item.spec.vital or ground_item.price
        ):
            add_to_inventory(inventory, remove_ground_item(world, entity))
            log_creature_message(
                world, thief, "item.snatched", item=format_item_name(world, ground_item.item)
            )


def apply_expose_effect(context: EffectContext, effect: fx.Expose, area: list[Point]) -> None:
    mask = context.world.floor.create_mask(area)
    reveal_secrets(context.world, mask)
    if context.world.floor.mappable:
        reveal_map_area(context.world, mask)
