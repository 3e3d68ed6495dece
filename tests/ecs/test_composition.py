"""Entities with any mix of components, derived components, and self-validating caches."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from game.ecs import components as c
from game.ecs.fixture_components import ContactTrigger, Container, Plant, RemovalTrigger, Trap
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import compute_state_hash, create_snapshot, restore_snapshot
from game.model import commands
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.fov import update_fov
from game.rules.stats import compute_stats, get_stats
from tests.support.map_fixture import EAST, MapFixture


class Lantern(c.Component):
    """A component that the game does not define."""

    fuel: int


def create_sample_components():
    return [
        c.Position((9, 5)),
        c.Creature("rat", "hostile", 1),
        c.Health(5, 5),
        c.NextTurn(0),
        c.StatusEffects({"burning": 3}),
        c.Inventory(),
        c.AI("hunting", (9, 5)),
        c.GroundItem(Item("dagger")),
        c.Fixture("mummy_trap"),
        Lantern(3),
    ]


@pytest.mark.parametrize("component_count", [0, 1, 2, 3, 8, 9, 10])
def test_any_mix_of_components_survives_play_and_a_save(component_count):
    for indexes in combinations(range(10), component_count):
        arena, samples = MapFixture(), create_sample_components()
        entity = arena.world.create_entity(*(samples[index] for index in indexes))
        arena.execute_command(commands.Search())
        restored = restore_snapshot(create_snapshot(arena.game), {})
        assert restored.world.get_all_components(entity) == arena.world.get_all_components(entity)
        for game in (arena.game, restored):
            for command in (commands.Move(EAST, confirmed=True), commands.Wait()):
                game.step(command)
        assert compute_state_hash(restored) == compute_state_hash(arena.game)


def test_queries_and_indexes_follow_added_and_removed_components():
    world = MapFixture().world
    entity = world.create_entity(Lantern(3))
    assert world.get_components(Lantern, c.Position) == world.query(Lantern) == []
    world.add_component(entity, c.Position((2, 2)))
    assert world.get_components(Lantern, c.Position) == [(entity, (Lantern(3), c.Position((2, 2))))]
    world.set_position(entity, (3, 2))
    assert world.objects_by_position == {(3, 2): [entity]}
    assert world.remove_component(entity, c.Position) == c.Position((3, 2))
    assert (world.query(Lantern), world.objects_by_position) == ([], {})
    assert not world.has_component(entity, c.Position)


def test_derived_components_follow_the_fixture_id():
    arena = MapFixture()
    world, entity = arena.world, arena.spawn_fixture("mummy_trap", (2, 2))
    for fixture_id, expected_types in {
        "mummy_trap": {Trap, RemovalTrigger},
        "chest": {Container},
        "firebloom": {Plant, ContactTrigger},
    }.items():
        world.add_component(entity, c.Fixture(fixture_id))
        actual_types = set(map(type, world.get_all_components(entity)))
        assert actual_types == {c.Position, c.Fixture, *expected_types}


def test_stats_follow_direct_mutation_of_their_inputs():
    arena = MapFixture()
    world, inventory, letter = arena.world, arena.inventory, arena.give_item("dagger")
    for mutate in (
        lambda: inventory.equipped.append(letter),
        lambda: inventory.items.update({letter: replace(inventory.items[letter], level=3)}),
        lambda: arena.get_statuses().update(frightened=3),
        lambda: setattr(arena.player, "strength", 18),
        lambda: setattr(world.get_component(PLAYER_ID, c.Creature), "level", 5),
        lambda: world.add_component(PLAYER_ID, c.StatusEffects()),
    ):
        previous_stats = get_stats(world, PLAYER_ID)
        mutate()
        assert get_stats(world, PLAYER_ID) is compute_stats(world, PLAYER_ID) is not previous_stats


def test_field_of_view_follows_direct_mutation_of_terrain():
    world = MapFixture().world
    assert world.floor.visible[11, 5]
    world.floor.terrain[9, :] = get_terrain_table().code_by_id["wall"]
    update_fov(world)
    assert not world.floor.visible[11, 5]
