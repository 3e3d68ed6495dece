"""Handlers for effects that lift, set and trigger traps."""

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.geometry import Point
from game.core.grammar import add_indefinite_article
from game.ecs.components import Fixture, Player
from game.ecs.events import CellDisturbed
from game.ecs.world import PLAYER_ID, World
from game.effects.area_effects import apply_place_effect, can_place_fixture
from game.effects.context import EffectContext
from game.rules.entity_factory import remove_fixture
from game.rules.fov import record_cell_objects
from game.rules.resources import add_resource


def apply_take_trap_effect(context: EffectContext, effect: fx.TakeTrap, area: list[Point]) -> None:
    world, registry = context.world, get_content()
    carried_traps = world.get_component(PLAYER_ID, Player).carried_traps
    for position in area:
        for entity, fixture in world.get_components_at(position, Fixture):
            spec = registry.fixture[fixture.id]
            is_portable = spec.kind == "trap" and spec.uses == 1 and spec.harms_on_entry()
            if is_portable and not (fixture.hidden or fixture.use_count):
                remove_fixture(world, entity)
                record_cell_objects(world, position)
                carried_traps.append(spec.id)
                del carried_traps[: -registry.resource[effect.resource].maximum]
                add_resource(world, effect.resource, 1)
                world.log_message("build.trap_taken", trap=spec.name)


def get_trap_placement(world: World, effect: fx.SetTrap) -> fx.Place:
    """Return the `place` effect that `effect` would apply now."""
    carried_traps = world.get_component(PLAYER_ID, Player).carried_traps
    return fx.Place(fixture=carried_traps[-1] if carried_traps else effect.fallback)


def apply_set_trap_effect(context: EffectContext, effect: fx.SetTrap, centre: Point) -> None:
    world, placement = context.world, get_trap_placement(context.world, effect)
    if not can_place_fixture(world, placement, centre):
        return
    del world.get_component(PLAYER_ID, Player).carried_traps[-1:]
    apply_place_effect(context, placement, [centre])
    name = get_content().fixture[placement.fixture].name
    world.log_message("build.trap_set", trap=add_indefinite_article(name))
    if centre in world.creature_by_position:
        world.emit_event(CellDisturbed(centre))


def apply_trigger_effect(context: EffectContext, effect: fx.Trigger, area: list[Point]) -> None:
    world = context.world
    for position in area:
        is_eligible = not effect.occupied or position in world.creature_by_position
        if is_eligible and position in world.objects_by_position:
            world.emit_event(CellDisturbed(position))
