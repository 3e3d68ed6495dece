"""The esper wrapper and its indexes."""

from random import Random

from game.ecs.components import (
    AI,
    Creature,
    Fixture,
    Health,
    Inventory,
    NextTurn,
    Position,
    StatusEffects,
)
from game.ecs.run_state import MAX_LOG_LENGTH, RunState
from game.ecs.world import World
from game.model.floor import Floor


def create_empty_world():
    return World(RunState(seed="", role=""), Floor.create_filled("D:1", 5, 5), Random(0))


def create_rat_components(position):
    return (
        Position(position),
        Creature("rat", "hostile", 1),
        Health(1, 1),
        NextTurn(0),
        StatusEffects(),
        Inventory(),
        AI("asleep", position),
    )


def test_worlds_have_independent_entities():
    first, second = create_empty_world(), create_empty_world()
    assert (
        first.create_entity(Position((1, 1)), Fixture("mummy_trap"))
        == second.create_entity(*create_rat_components((2, 2)))
        == 1
    )
    assert first.get_component(1, Fixture).id == "mummy_trap"
    assert (second.try_component(1, Fixture), first.query(Creature)) == (None, [])


def test_load_floor_preserves_entity_ids_and_query_is_sorted():
    world, ids = create_empty_world(), [3, 8, 64, 129]
    world.load_floor(
        world.floor, [(entity, create_rat_components((n, 0))) for n, entity in enumerate(ids)]
    )
    assert [entity for entity, _ in world.query(Creature)] == world.get_entity_ids() == ids
    assert world.create_entity(*create_rat_components((4, 4))) == 130


def test_indexes_track_a_creature_until_it_is_deleted():
    world = create_empty_world()
    entity = world.create_entity(*create_rat_components((1, 1)))
    world.set_position(entity, (2, 1))
    assert (world.creature_by_position, world.is_alive(entity)) == ({(2, 1): entity}, True)
    world.remove_from_map(entity)
    assert (world.creature_by_position, world.is_alive(entity), world.get_position(entity)) == (
        {},
        False,
        (2, 1),
    )
    world.delete_entity(entity)
    assert (world.query(Creature), world.get_entity_ids(), world.is_alive(entity)) == (
        [],
        [],
        False,
    )


def test_get_cached_recomputes_when_dependencies_change():
    world, counter = create_empty_world(), iter(range(9))
    results = [
        world.get_cached("n", dependencies, lambda: next(counter)) for dependencies in "aaba"
    ]
    assert results == [0, 0, 1, 2]


def test_the_log_keeps_only_its_latest_lines():
    world = create_empty_world()
    for number in range(MAX_LOG_LENGTH + 5):
        world.log_message("content.text", text=f"line {number}")
    assert (len(world.run.log), world.run.log[0].text) == (MAX_LOG_LENGTH, "Line 5")
