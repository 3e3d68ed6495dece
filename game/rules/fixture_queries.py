"""Queries for the fixtures around a cell. Hidden fixtures are excluded."""

from game.content.registry import get_content
from game.content.schemas.conditions import NEAR_FIXTURE_RADIUS
from game.core.geometry import Point, compute_distance, get_neighbours
from game.ecs.components import Fixture
from game.ecs.world import World
from game.rules.stats import get_stats


def find_near_fixtures(world: World, centre: Point, fixture_id: str) -> list[int]:
    """Return the `fixture_id` entities within `NEAR_FIXTURE_RADIUS` of `centre`, in id order."""
    return [
        entity
        for entity, fixture in world.query(Fixture)
        if fixture.id == fixture_id
        and not fixture.hidden
        and compute_distance(centre, world.get_position(entity)) <= NEAR_FIXTURE_RADIUS
    ]


def find_remembered_fixtures(world: World, centre: Point, fixture_id: str) -> list[Point]:
    """Return the positions of `find_near_fixtures` according to the player's map memory."""
    return sorted(
        position
        for position, sightings in world.floor.remembered_entities.items()
        if any(sighting.fixture == fixture_id for sighting in sightings)
        and compute_distance(centre, position) <= NEAR_FIXTURE_RADIUS
    )


def list_adjacent_fixture_ids(world: World, position: Point) -> list[str]:
    """Return the ids of the fixtures at `position` and in the eight cells around it."""
    return [
        fixture.id
        for cell in (position, *get_neighbours(position))
        if cell in world.objects_by_position
        for _, fixture in world.get_components_at(cell, Fixture)
        if not fixture.hidden
    ]


def is_reflecting(world: World, creature: int) -> bool:
    """Return whether `creature` reflects bolts, by its own flag or by an adjacent fixture."""
    fixture_ids = list_adjacent_fixture_ids(world, world.get_position(creature))
    return "reflecting" in get_stats(world, creature).flags or any(
        get_content().fixture[fixture_id].reflects for fixture_id in fixture_ids
    )
