"""Activation of traps, plants and containers."""

from game.content.registry import get_content
from game.core.geometry import Point
from game.core.grammar import add_indefinite_article
from game.ecs.components import Component, Fixture
from game.ecs.events import FixtureTriggered
from game.ecs.fixture_components import RemovalTrigger, Trap
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.rules.entity_factory import remove_fixture
from game.rules.fov import is_fixture_spent
from game.rules.ground_items import drop_item
from game.rules.inventory import give_item, has_inventory_space
from game.rules.naming import format_item_name
from game.rules.player_knowledge import is_cell_visible
from game.rules.trap_tells import remove_stale_tells


def find_armed_fixtures(world: World, position: Point, trigger_type: type[Component]) -> list[int]:
    """Return the unspent fixtures at `position` that have a `trigger_type` component."""
    return [
        entity
        for entity, _ in world.get_components_at(position, trigger_type)
        if not is_fixture_spent(world.get_component(entity, Fixture))
    ]


def consume_fixture_use(world: World, entity: int) -> None:
    """Count one use of `entity`, and remove it when spent unless its spec sets `stays`."""
    fixture = world.get_component(entity, Fixture)
    fixture.use_count += 1
    if is_fixture_spent(fixture) and not get_content().fixture[fixture.id].stays:
        remove_fixture(world, entity)


def trigger_fixture(world: World, entity: int) -> None:
    """Reveal and activate the fixture `entity`.

    The use is consumed first, so that the fixture's own effects cannot trigger it again.
    """
    if not (fixture := world.try_component(entity, Fixture)):
        return
    spec, position = get_content().fixture[fixture.id], world.get_position(entity)
    # The field of view can be stale after a teleport.
    if is_cell_visible(world, position) or world.creature_by_position.get(position) == PLAYER_ID:
        fixture.hidden = False
        if spec.says:
            world.log_message(
                "content.text", text=spec.says, tone="plain" if spec.helpful else "warning"
            )
        elif (
            world.has_component(entity, Trap)
            and world.creature_by_position.get(position) == PLAYER_ID
        ):
            world.log_message("fixture.triggered", fixture=add_indefinite_article(spec.name))
    world.emit_event(FixtureTriggered(spec.id, position))
    consume_fixture_use(world, entity)
    remove_stale_tells(world, position)
    apply_effects(
        EffectContext(world, None, position, world.floor.depth, add_indefinite_article(spec.name)),
        spec.effects + spec.on_spent * is_fixture_spent(fixture),
    )


def open_container(world: World, entity: int) -> None:
    """Trigger the container `entity`, take its contents, and apply `if_cursed` if any is cursed.

    An item is left on the ground if taking it would trigger a trap or its own effects.
    """
    fixture, position = world.get_component(entity, Fixture), world.get_position(entity)
    spec, contents = get_content().fixture[fixture.id], fixture.contents
    fixture.contents = ()
    trigger_fixture(world, entity)
    is_trapped = find_armed_fixtures(world, position, RemovalTrigger)
    for item in contents:
        if is_trapped or item.spec.on_pickup or not has_inventory_space(world, item):
            world.log_message("fixture.item_left", item=format_item_name(world, item))
            drop_item(world, item, position)
        else:
            give_item(world, item)
    if any(item.cursed for item in contents):
        apply_effects(
            EffectContext(
                world, None, position, world.floor.depth, add_indefinite_article(spec.name)
            ),
            spec.if_cursed,
        )
