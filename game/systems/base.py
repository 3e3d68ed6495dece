"""Shared system infrastructure: the per-turn processor and event queue dispatch."""

from abc import ABC, abstractmethod

import esper

from game.ecs.world import World


def is_simulation_active(world: World) -> bool:
    """Return whether the run is in progress and no floor transition is pending."""
    return world.run.outcome == "playing" and not world.pending_transition


class TurnProcessor(esper.Processor, ABC):
    """A processor that runs once every `TICKS_PER_TURN` ticks, whatever the player's speed."""

    @abstractmethod
    def process_turn(self, world: World) -> None:
        """Advance this system by one turn."""

    def process(self, world: World) -> None:
        if world.run.clock == world.run.next_turn_tick and is_simulation_active(world):
            self.process_turn(world)
            if world.event_queue:
                dispatch_pending_events(world)


MAX_EVENTS_PER_DISPATCH = 100_000  # exceeding this indicates an infinite event loop in the content


def dispatch_pending_events(world: World) -> None:
    """Dispatch `world.event_queue` in FIFO order until it is empty.

    Raise `RuntimeError` after `MAX_EVENTS_PER_DISPATCH` events.
    """
    world.activate_world()
    for _ in range(MAX_EVENTS_PER_DISPATCH):
        if not world.event_queue:
            return
        event = world.event_queue.popleft()
        esper.dispatch_event(type(event).__name__, world, event)
    raise RuntimeError(
        f"event queue exceeded MAX_EVENTS_PER_DISPATCH ({MAX_EVENTS_PER_DISPATCH}); "
        f"last event: {type(event).__name__}"
    )
