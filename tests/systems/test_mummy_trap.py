"""The mummy trap triggers only when an item is removed from its cell."""

import pytest

from game.core.geometry import get_neighbours
from game.ecs.components import Fixture
from game.model import commands
from tests.support.action_harness import (
    ADJACENT_POSITION,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST, WEST


def create_trap_harness(position, bait_item_id="long_sword", hidden=True, **options):
    harness = ActionHarness(enemy=None, **options)
    harness.trap = harness.spawn_fixture("mummy_trap", position, hidden=hidden)
    harness.spawn_item(bait_item_id, position)
    return harness


def get_mummy_positions(harness):
    return {position for position, kind in harness.get_monsters().items() if "mummy" in kind}


def test_item_pickup_summons_ring_of_mummies_once():
    harness = create_trap_harness(PLAYER_POSITION)
    harness.execute_command(commands.PickUp())
    assert get_mummy_positions(harness) == set(get_neighbours(PLAYER_POSITION))
    assert (harness.get_inventory_counts(), harness.get_fixtures_at(PLAYER_POSITION)) == (
        {"long_sword": 1},
        [],
    )
    assert harness.get_hp() >= 50  # summons first act after one turn


def test_trap_frightens_player_for_two_or_three_turns():
    durations = set()
    for seed in range(10):
        harness, turns = create_trap_harness(PLAYER_POSITION, seed=str(seed)), 0
        harness.world.run.god_mode = True
        harness.execute_command(commands.PickUp())
        assert not any(
            harness.get_statuses(harness.world.creature_by_position[position])
            for position in get_mummy_positions(harness)
        )
        while "too frightened" in harness.game.step(commands.Move(EAST)).rejection_message:
            harness.wait_turns()
            turns += 1
        durations.add(turns)
    assert durations == {2, 3}


@pytest.mark.parametrize(
    ("thrown_item_id", "bait_item_id"),
    [
        ("bomb", "long_sword"),
        ("runestone_of_blast", "potion_of_mana"),
        ("potion_of_liquid_flame", "scroll_of_terror"),
        ("potion_of_frost", "potion_of_mana"),
    ],
)
def test_item_removal_by_force_triggers_trap(thrown_item_id, bait_item_id):
    harness = create_trap_harness(TARGET_POSITION, bait_item_id)
    harness.throw_item(thrown_item_id)
    assert get_mummy_positions(harness) == set(get_neighbours(TARGET_POSITION))
    assert "frightened" in harness.get_statuses()


def test_monster_devouring_item_triggers_trap():
    harness = create_trap_harness(TARGET_POSITION)
    harness.spawn_dummy(TARGET_POSITION, "hungry_dummy")
    harness.wait_turns()
    assert (harness.get_items_at(TARGET_POSITION), get_mummy_positions(harness)) == (
        [],
        set(get_neighbours(TARGET_POSITION)),
    )


def test_moving_dropping_and_throwing_do_not_trigger_trap():
    harness = create_trap_harness(ADJACENT_POSITION, "potion_of_healing")
    harness.throw_item("rock", ADJACENT_POSITION)
    harness.move_player(EAST)
    harness.execute_command(commands.Drop(harness.give_item("dagger")))
    harness.move_player(WEST, EAST)
    assert (get_mummy_positions(harness), harness.get_inventory_counts()) == (set(), {})
    assert harness.world.get_component(harness.trap, Fixture).hidden


def test_removal_of_any_item_triggers_trap():
    harness = create_trap_harness(PLAYER_POSITION)
    harness.spawn_item("dagger", PLAYER_POSITION)
    harness.execute_command(commands.PickUp())
    assert (len(get_mummy_positions(harness)), harness.get_inventory_counts()) == (8, {"dagger": 1})


def test_mummies_do_not_spawn_on_blocked_cells():
    harness = create_trap_harness(PLAYER_POSITION)
    harness.spawn_fixture("boulder", ADJACENT_POSITION)
    harness.spawn_dummy((7, 5))
    harness.execute_command(commands.PickUp())
    assert get_mummy_positions(harness) == set(get_neighbours(PLAYER_POSITION)) - {
        ADJACENT_POSITION,
        (7, 5),
    }


def test_pickup_from_discovered_trap_requires_confirmation():
    harness = create_trap_harness(PLAYER_POSITION)
    harness.execute_command(commands.Search())
    assert (
        harness.assert_rejected(commands.PickUp()) == "Taking it will spring the mummy trap. Go on?"
    )


def test_mummy_type_depends_on_depth():
    mummy_ids = []
    for depth in (2, 12, 24):
        harness = create_trap_harness(PLAYER_POSITION, depth=depth)
        harness.execute_command(commands.PickUp())
        mummy_ids.append(harness.get_monsters()[ADJACENT_POSITION])
    assert mummy_ids[0] == "kobold_mummy"
    assert len(set(mummy_ids)) == 3
