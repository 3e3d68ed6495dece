"""Timed playback of visual effects. Playback never blocks input; the next key cancels it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from game.core.geometry import Point
from game.ecs import events
from game.ecs.events import VisualEffect

STEP_SECONDS = 0.03
_MAX_MISSILE_STEPS = 7  # regardless of distance
_STEPS_BY_KIND = {"blast": 5, "rise": 11, "hit": 4}
_MAX_DELAY_SECONDS = 0.4  # later missiles play simultaneously


class Particle(NamedTuple):
    """One cell of a visual effect."""

    position: Point
    kind: str
    colour: str


class _TimedParticle(Struct, frozen=True):
    start: float
    end: float
    particle: Particle


def compute_missile_seconds(cell_count: int) -> float:
    """Return the flight time of a missile whose path has `cell_count` cells."""
    return -(-cell_count // (1 + cell_count // _MAX_MISSILE_STEPS)) * STEP_SECONDS


def convert_to_glyph_effects(
    new_events: Iterable[events.Event], cell_by_entity: Mapping[int, Point]
) -> Iterator[VisualEffect]:
    """Yield the feedback that glyphs can show. `cell_by_entity` holds the perceived creatures."""
    for event in new_events:
        match event:
            case events.Attacked(hit=False) if event.defender in cell_by_entity:
                yield VisualEffect("hit", (cell_by_entity[event.defender],), "grey")
            case events.Died() if cell_by_entity.get(event.entity) == event.position:
                yield VisualEffect("blast", (event.position,), "crimson")
            case events.LevelChanged() if event.level > event.previous_level:
                yield VisualEffect("rise", (cell_by_entity[event.entity],), "gold")
            case events.DoorFound():
                yield VisualEffect("rise", (event.position,), "cyan")


class Animator:
    def __init__(self) -> None:
        self._timeline: list[_TimedParticle] = []

    def play_effects(self, effects: Iterable[VisualEffect], now: float) -> None:
        """Replace the current animation with `effects`; those after a missile start when
        it lands.
        """
        self._timeline = []
        self.add_effects(effects, now)

    def add_effects(self, effects: Iterable[VisualEffect], now: float) -> None:
        time = now
        for effect in effects:
            time = min(time, now + _MAX_DELAY_SECONDS)
            particles = [
                Particle(position, effect.kind, effect.colour) for position in effect.cells
            ]
            if effect.kind == "missile":
                for particle in particles[:: -(1 + len(particles) // _MAX_MISSILE_STEPS)][::-1]:
                    self._timeline.append(_TimedParticle(time, time + STEP_SECONDS, particle))
                    time += STEP_SECONDS
            else:
                end = time + _STEPS_BY_KIND[effect.kind] * STEP_SECONDS
                self._timeline += (_TimedParticle(time, end, particle) for particle in particles)

    def get_particles(self, now: float) -> tuple[list[Particle], float | None]:
        """Return the particles visible at `now`, and the seconds until they change (None
        if idle).
        """
        if not self._timeline:
            return [], None
        timeline = self._timeline = [
            timed_particle for timed_particle in self._timeline if timed_particle.end > now
        ]
        change_times = (
            timed_particle.start if timed_particle.start > now else timed_particle.end
            for timed_particle in timeline
        )
        return [
            timed_particle.particle for timed_particle in timeline if timed_particle.start <= now
        ], min(change_times) - now if timeline else None
