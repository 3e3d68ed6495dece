"""The player's god, piety and wrath."""

from game.content.registry import cache_per_content, get_content
from game.content.schemas.conducts import GodSpec
from game.ecs.components import Fixture, Worship
from game.ecs.world import PLAYER_ID, World
from game.rules.conduct import unequip_restricted_items
from game.rules.resources import add_resource, get_resource, set_resource


def get_god(world: World) -> GodSpec | None:
    """Return the spec of the god that the player worships, or None."""
    worship = world.try_component(PLAYER_ID, Worship)
    return get_content().god[worship.god] if worship and worship.god else None


def get_piety(world: World) -> int:
    """Return the player's piety, which is 0 without a god."""
    god = get_god(world)
    return get_resource(world, god.piety) if god else 0


def get_wrath_floor_counts(world: World) -> dict[str, int]:
    """Return the number of new floors on which each former god's wrath will apply, by god id."""
    worship = world.try_component(PLAYER_ID, Worship)
    return worship.wrath if worship else {}


@cache_per_content
def get_gods_by_altar() -> dict[str, GodSpec]:
    """Return each god's spec, keyed by the fixture id of its altar."""
    return {god.altar: god for god in get_content().god.values()}


def find_altar_god(world: World) -> GodSpec | None:
    """Return the god whose altar is in the player's cell, or None. A spent altar counts."""
    fixtures = world.get_components_at(world.get_position(PLAYER_ID), Fixture)
    return next(filter(None, (get_gods_by_altar().get(f.id) for _, f in fixtures)), None)


def join_religion(world: World, god: GodSpec) -> None:
    """Make the player worship `god`, with the initial piety. This incurs no wrath."""
    world.add_component(PLAYER_ID, Worship(god.id, get_wrath_floor_counts(world)))
    set_resource(world, god.piety, get_content().resource[god.piety].start)
    world.log_message("religion.joined", god=god.name)
    unequip_restricted_items(world, god.forbids)


def leave_religion(world: World, god: GodSpec) -> None:
    """End the worship of `god` and start its wrath."""
    wrath = {god.id: god.wrath_floors} if god.wrath_floors else {}
    world.add_component(PLAYER_ID, Worship("", get_wrath_floor_counts(world) | wrath))
    set_resource(world, god.piety, 0)
    world.log_message("religion.left", god=god.name, floor_count=god.wrath_floors)


def apply_violation_penalty(world: World, god: GodSpec) -> None:
    """Deduct `god.penalty` from the player's piety, or expel a player who has less."""
    if get_piety(world) < god.penalty:
        leave_religion(world, god)
    else:
        add_resource(world, god.piety, -god.penalty)
        world.log_message("religion.violated", god=god.name, amount=god.penalty)
