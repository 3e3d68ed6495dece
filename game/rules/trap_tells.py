"""Tells: the visible fixtures that share a cell with a hidden trap."""

from game.content.registry import cache_per_content, get_content
from game.core.geometry import Point
from game.ecs.components import Fixture
from game.ecs.world import World


@cache_per_content
def get_tell_ids() -> frozenset[str]:
    return frozenset(spec.tell for spec in get_content().fixture.values() if spec.tell)


def remove_stale_tells(world: World, position: Point) -> None:
    """Delete the tells at `position` if it no longer has a hidden fixture."""
    fixtures = world.get_components_at(position, Fixture)
    if not any(fixture.hidden for _, fixture in fixtures):
        for entity in [entity for entity, fixture in fixtures if fixture.id in get_tell_ids()]:
            world.delete_entity(entity)
