"""The current floor's entities, stored in a dedicated esper world."""

import itertools
import weakref
from bisect import insort
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from random import Random
from typing import Any, TypeVar, overload

import esper

from game.content.messages import Tone
from game.core.geometry import Point
from game.ecs.components import (
    AI,
    CREATURE_COMPONENT_TYPES,
    Component,
    DerivedComponent,
    Fixture,
    Player,
    Position,
)
from game.ecs.events import Event
from game.ecs.fixture_components import derive_fixture_components
from game.ecs.messages import MessageArgument, create_message
from game.ecs.run_state import MAX_LOG_LENGTH, FloorTransition, RunState
from game.model.floor import Floor

PLAYER_ID = 1  # the first entity id on every floor
C = TypeVar("C", bound=Component)
C2 = TypeVar("C2", bound=Component)
C3 = TypeVar("C3", bound=Component)
T = TypeVar("T")

_FIXTURE_TYPES = (Fixture, DerivedComponent)  # only fixtures have these
_CREATURE_TYPES = frozenset(CREATURE_COMPONENT_TYPES)
_CREATURE_ONLY_TYPES = (_CREATURE_TYPES - {Position}) | {AI, Player}

_world_ids = itertools.count()
_unreferenced_world_names: list[str] = []


class World:
    """Entity store, spatial indexes and event queue of the current floor.

    Esper keeps its current world in module globals, so a method that calls it activates this
    world first.
    """

    def __init__(self, run: RunState, floor: Floor, rng: Random) -> None:
        self.run = run
        self.floor = floor
        self.rng = rng
        self.last_entity_id = 0
        self.creature_by_position: dict[Point, int] = {}
        # Every other entity with a `Position`, oldest first.
        self.objects_by_position: dict[Point, list[int]] = {}
        # The fixtures among them, so that finding one does not scan a pile of items.
        self._fixtures_by_position: dict[Point, list[int]] = {}
        self._creature_ids: set[int] = set()
        # Filled and validated by `game.rules.stats.get_stats`.
        self.stats_cache: dict[int, Any] = {}
        self._positions: dict[int, Position] = {}
        # Mirrors esper, so that reading a component does not have to activate this world.
        self._components: dict[int, dict[type, Any]] = {}
        self.event_queue: deque[Event] = deque()  # not yet dispatched
        self.effect_cost = 0  # of the current command; see `MAX_EFFECT_COST`
        self.command_events: list[Event] = []  # all events of the current command
        self.pending_transition: FloorTransition | None = None
        self.exposed_mask = floor.visible  # cells with line of sight to the player
        self.new_statuses: list[str] = []  # statuses that the player gained during this command
        # See `get_cached`; not saved, so it must hold only derived data.
        self.cache: dict[Any, Any] = {}
        # Adding or removing a component drops the results of the queries that name its type.
        self._query_cache: dict[Hashable, list[Any]] = {}
        self._query_keys_by_type: dict[type, set[Hashable]] = {}
        self._name = f"world {next(_world_ids)}"
        self.activate_world()
        while _unreferenced_world_names:
            esper.delete_world(_unreferenced_world_names.pop())
        weakref.finalize(self, _unreferenced_world_names.append, self._name)

    def activate_world(self) -> None:
        """Make this esper's current world."""
        if esper.current_world != self._name:
            esper.switch_world(self._name)

    def load_floor(self, floor: Floor, entities: Iterable[tuple[int, Iterable[Component]]]) -> None:
        """Replace the floor and all entities. The ids in `entities` must be ascending; gaps are
        preserved.
        """
        self.activate_world()
        esper.clear_database()
        self.set_floor(floor)
        self.last_entity_id = 0
        for index in (
            self.creature_by_position,
            self.objects_by_position,
            self._fixtures_by_position,
            self._creature_ids,
            self._positions,
            self._components,
            self.stats_cache,
        ):
            index.clear()
        self._query_cache.clear()
        for entity, components in entities:
            self.skip_entity_ids(entity - 1)
            self.create_entity(*components)

    def set_floor(self, floor: Floor) -> None:
        """Replace the floor and keep the entities."""
        self.floor = floor
        self.cache.clear()

    def skip_entity_ids(self, last_entity_id: int) -> None:
        """Consume entity ids up to `last_entity_id`, because esper cannot set its next id."""
        self.activate_world()
        while self.last_entity_id < last_entity_id:
            self.last_entity_id = esper.create_entity()
            esper.delete_entity(self.last_entity_id, immediate=True)

    def create_entity(self, *components: Component) -> int:
        """Create an entity from any mix of `components`, index it and return its id."""
        self.activate_world()
        entity = self.last_entity_id = esper.create_entity(*components)
        self._index_entity(entity)
        return entity

    def delete_entity(self, entity: int) -> None:
        """Delete `entity` and remove it from all indexes and caches."""
        self._unindex_entity(entity)
        esper.delete_entity(entity, immediate=True)

    def add_component(self, entity: int, component: Component) -> None:
        """Add `component` to `entity`, replacing any component of the same type."""
        with self._reindex_entity(entity):
            esper.add_component(entity, component)

    def remove_component(self, entity: int, component_type: type[C]) -> C:
        """Remove and return the `component_type` of `entity`. Raise `KeyError` if it has none."""
        self.get_component(entity, component_type)  # esper's own check comes after it mutates
        with self._reindex_entity(entity):
            return esper.remove_component(entity, component_type)

    @contextmanager
    def _reindex_entity(self, entity: int) -> Iterator[None]:
        """Update the indexes after a change of components. A dead creature stays off the map."""
        is_off_map = entity in self._creature_ids and not self.is_alive(entity)
        self._unindex_entity(entity)
        yield
        self._index_entity(entity, is_off_map)

    def _index_entity(self, entity: int, is_off_map: bool = False) -> None:
        stored: tuple[Component, ...] = esper.components_for_entity(entity)
        components = self._components[entity] = {type(c): c for c in stored}
        if fixture := components.get(Fixture):
            for component in derive_fixture_components(fixture.id):
                esper.add_component(entity, component)
                components[type(component)] = component
        component_types = components.keys()
        self._drop_query_results(component_types)
        if not (position := components.get(Position)):
            return
        self._positions[entity] = position
        if component_types >= _CREATURE_TYPES and not component_types.isdisjoint((AI, Player)):
            self._creature_ids.add(entity)
            if not is_off_map:
                self.creature_by_position[position.point] = entity
        else:
            insort(self.objects_by_position.setdefault(position.point, []), entity)
            if fixture:
                insort(self._fixtures_by_position.setdefault(position.point, []), entity)

    def _unindex_entity(self, entity: int) -> None:
        self.activate_world()
        components = self._components.pop(entity)
        self._drop_query_results(components)
        for component_type in components:
            if issubclass(component_type, DerivedComponent):
                esper.remove_component(entity, component_type)
        if entity in self._positions:
            self.remove_from_map(entity)
            del self._positions[entity]
        self._creature_ids.discard(entity)
        self.stats_cache.pop(entity, None)

    def _drop_query_results(self, component_types: Iterable[type]) -> None:
        for component_type in component_types:
            for key in self._query_keys_by_type.pop(component_type, ()):
                self._query_cache.pop(key, None)

    def _store_query_result(
        self, key: Hashable, component_types: Iterable[type], rows: Iterable[Any]
    ) -> list[Any]:
        """Cache `rows` sorted by entity id, because esper's order differs after a reload."""
        for component_type in component_types:
            self._query_keys_by_type.setdefault(component_type, set()).add(key)
        result = self._query_cache[key] = sorted(rows, key=itemgetter(0))
        return result

    def remove_from_map(self, entity: int) -> None:
        """Remove `entity` from the spatial index but keep its components."""
        position = self.get_position(entity)
        if self.creature_by_position.get(position) == entity:
            del self.creature_by_position[position]
            return
        for index in (self.objects_by_position, self._fixtures_by_position):
            if entity in index.get(position, ()):
                index[position].remove(entity)
                if not index[position]:
                    del index[position]

    def count_ground_items(self) -> int:
        return sum(map(len, self.objects_by_position.values())) - sum(
            map(len, self._fixtures_by_position.values())
        )

    def set_position(self, creature: int, destination: Point) -> None:
        """Move `creature` to `destination` without emitting events; `game.rules.movement` emits
        them.
        """
        if creature not in self._creature_ids:
            self.add_component(creature, Position(destination))
            return
        position = self._positions[creature]
        if self.creature_by_position.get(position.point) == creature:
            del self.creature_by_position[position.point]
        position.point = destination
        self.creature_by_position[destination] = creature

    def get_component(self, entity: int, component_type: type[C]) -> C:
        """Return the `component_type` component of `entity`. Raise `KeyError` if it has none."""
        component: C = self._components[entity][component_type]
        return component

    def try_component(self, entity: int, component_type: type[C]) -> C | None:
        """Return the `component_type` component of `entity`, or None if it has none."""
        components = self._components.get(entity)
        return components.get(component_type) if components else None

    def get_all_components(self, entity: int) -> tuple[Component, ...]:
        return tuple(self._components[entity].values())

    def has_component(self, entity: int, component_type: type[Component]) -> bool:
        """Return whether `entity` exists and has a `component_type` component."""
        return self.try_component(entity, component_type) is not None

    @overload
    def get_components(self, first: type[C], /) -> list[tuple[int, tuple[C]]]: ...
    @overload
    def get_components(
        self, first: type[C], second: type[C2], /
    ) -> list[tuple[int, tuple[C, C2]]]: ...
    @overload
    def get_components(
        self, first: type[C], second: type[C2], third: type[C3], /
    ) -> list[tuple[int, tuple[C, C2, C3]]]: ...
    @overload
    def get_components(self, *component_types: type[Component]) -> list[tuple[int, Any]]: ...
    def get_components(self, *component_types: type[Component]) -> list[tuple[int, Any]]:
        """Return (entity, components) for each entity with all `component_types`, in id order."""
        result = self._query_cache.get(component_types)
        if result is None:
            self.activate_world()
            rows = esper.get_components(*component_types)
            return self._store_query_result(component_types, component_types, rows)
        return result

    def query(self, component_type: type[C]) -> list[tuple[int, C]]:
        """Return (entity, component) for each entity with `component_type` and a `Position`.

        A creature's component, such as `AI`, matches only complete creatures. The order is by id.
        """
        result = self._query_cache.get(component_type)
        if result is None:
            self.activate_world()
            ids = self._creature_ids if component_type in _CREATURE_ONLY_TYPES else self._positions
            rows = [row for row in esper.get_component(component_type) if row[0] in ids]
            return self._store_query_result(component_type, [component_type], rows)
        return result

    def get_entity_ids(self) -> list[int]:
        """Return the id of every entity, in ascending order."""
        return sorted(self._components)

    def get_position(self, entity: int) -> Point:
        return self._positions[entity].point

    def is_alive(self, entity: int | None) -> bool:
        """Return whether `entity` is a creature that is on the map."""
        position = self._positions.get(entity) if entity else None
        return position is not None and self.creature_by_position.get(position.point) == entity

    def get_components_at(self, position: Point, component_type: type[C]) -> list[tuple[int, C]]:
        """Return (entity, component) pairs of the ground items or fixtures at `position`, oldest
        first.
        """
        index = (
            self._fixtures_by_position
            if issubclass(component_type, _FIXTURE_TYPES)
            else self.objects_by_position
        )
        entities = index.get(position)
        return (
            [
                (entity, component)
                for entity in entities
                if (component := self.try_component(entity, component_type))
            ]
            if entities
            else []
        )

    def get_cached(self, key: Hashable, dependencies: object, compute: Callable[[], T]) -> T:
        """Return the value cached under `key`, calling `compute` if `dependencies` has changed.

        `dependencies` must cover every input of `compute`; it is compared by equality.
        """
        entry: tuple[object, T] | None = self.cache.get(key)
        if entry is None or (entry[0] is not dependencies and entry[0] != dependencies):
            entry = self.cache[key] = dependencies, compute()
        return entry[1]

    def emit_event(self, event: Event) -> None:
        """Queue `event` for its handlers and record it in `command_events`."""
        self.event_queue.append(event)
        self.command_events.append(event)

    def log_message(
        self, template_id: str, /, *, tone: Tone | None = None, **arguments: MessageArgument
    ) -> None:
        """Log `template_id` with `arguments`, unless the player has died.

        `tone` overrides the tone of the template.
        """
        if self.run.outcome == "died":  # keep the death message last in the log
            return
        message = create_message(template_id, arguments, self.run.turn, tone)
        self.command_events.append(message)
        self.run.log.append(message)
        del self.run.log[:-MAX_LOG_LENGTH]
