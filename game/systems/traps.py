"""Trap activation by movement, landing items, item removal and elapsed turns."""

from game.ecs.components import Fixture, Position
from game.ecs.events import CellDisturbed, ItemLanded, ItemRemoved, Moved
from game.ecs.fixture_components import ContactTrigger, RemovalTrigger, TurnTrigger
from game.ecs.world import World
from game.effects.fixtures import (
    find_armed_fixtures,
    trigger_fixture,
)
from game.rules.factions import get_faction
from game.rules.fov import is_fixture_spent
from game.rules.stats import get_stats
from game.systems.base import TurnProcessor


def trigger_traps_on_move(world: World, event: Moved) -> None:
    """Trigger the armed traps and plants at `event.destination` that detect the mover."""
    if (
        event.destination in world.objects_by_position
        and world.creature_by_position.get(event.destination) == event.entity
    ):
        is_flying = "flying" in get_stats(world, event.entity).flags
        is_hostile = get_faction(world, event.entity) == "hostile"
        for entity in find_armed_fixtures(world, event.destination, ContactTrigger):
            trigger = world.try_component(entity, ContactTrigger)  # None if a trap destroyed it
            if (
                trigger
                and (trigger.detects_flying or not is_flying)
                and not (is_hostile and trigger.ignores_hostiles)
            ):
                trigger_fixture(world, entity)


def trigger_contact_traps(world: World, event: ItemLanded | CellDisturbed) -> None:
    """Trigger the armed traps and plants at `event.position`."""
    for entity in find_armed_fixtures(world, event.position, ContactTrigger):
        trigger_fixture(world, entity)


def trigger_traps_on_item_removed(world: World, event: ItemRemoved) -> None:
    """Trigger the armed removal traps, such as the mummy trap, at `event.position`."""
    for entity in find_armed_fixtures(world, event.position, RemovalTrigger):
        trigger_fixture(world, entity)


class TrapProcessor(TurnProcessor):
    """Triggers every unspent fixture that has a `TurnTrigger`."""

    def process_turn(self, world: World) -> None:
        for entity, (_, fixture, _) in world.get_components(TurnTrigger, Fixture, Position):
            if not is_fixture_spent(fixture):
                trigger_fixture(world, entity)
