"""Reading the inscriptions of fixtures, and copying evidence to the journal."""

from game.content.registry import get_content
from game.core.geometry import Point
from game.core.grammar import to_sentence_case
from game.ecs.components import Fixture
from game.ecs.run_state import JournalNote
from game.ecs.world import World


def has_inscription(fixture: Fixture) -> bool:
    return bool(fixture.detail) and not get_content().fixture[fixture.id].corpse


def read_inscription(world: World, fixture: Fixture) -> None:
    """Log the first line of `fixture.detail`; on the first reading, add evidence to the journal."""
    spec = get_content().fixture[fixture.id]
    world.log_message("fixture.read", fixture=spec.name, text=fixture.detail.partition("\n")[0])
    if spec.evidence and not fixture.is_read:
        text = f"{to_sentence_case(spec.name)}: {fixture.detail}"
        world.run.notes.append(JournalNote("evidence", world.floor.floor_id, text))
        world.log_message("search.evidence_noted")
    fixture.is_read = True


def list_unread_evidence(world: World) -> list[Point]:
    """Return the positions of the evidence that the player has seen but not read."""
    specs = get_content().fixture
    return [
        position
        for position, sightings in world.floor.remembered_entities.items()
        if sightings[0].fixture and specs[sightings[0].fixture].evidence
        for _, fixture in world.get_components_at(position, Fixture)
        if fixture.detail and not fixture.is_read
    ]


def get_read_inscription(world: World, position: Point) -> str:
    """Return the first line of an inscription at `position` that the player has read, or ""."""
    fixtures = world.get_components_at(position, Fixture)
    return next((f.detail.partition("\n")[0] for _, f in fixtures if f.is_read), "")
