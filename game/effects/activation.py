"""Fixture selection and replacement for the `activate` effect."""

from msgspec.structs import replace

from game.content.schemas import effects as fx
from game.core.geometry import Point, compute_distance
from game.ecs.components import Fixture
from game.ecs.world import World
from game.rules.entity_factory import remove_fixture
from game.rules.fixture_queries import find_near_fixtures


def activate_fixtures(world: World, effect: fx.Activate, centre: Point) -> list[Point]:
    """Replace or remove the fixtures that `effect` selects, and return their positions."""
    entities = find_near_fixtures(world, centre, effect.fixture)
    if entities and effect.select == "nearest":
        entities = [min(entities, key=lambda e: compute_distance(centre, world.get_position(e)))]
    elif entities and effect.select == "random":
        entities = [world.rng.choice(entities)]
    positions = [world.get_position(entity) for entity in entities]
    for entity in entities:
        if effect.to is False:
            remove_fixture(world, entity)
        elif isinstance(effect.to, str):
            world.add_component(entity, replace(world.get_component(entity, Fixture), id=effect.to))
    return positions
