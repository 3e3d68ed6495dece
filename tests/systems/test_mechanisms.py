"""Levers, pressure plates and the cells that they power."""

import pytest

from game.ecs.components import Switch
from game.model.blueprint import FixtureSpawn, SwitchLink
from game.rules.entity_factory import spawn_entity
from game.rules.switches import compute_powered_cells
from tests.support.console_harness import ConsoleHarness


def create_gate(switch_id):
    """Return a harness with `switch_id` east of the player, and the gate's position."""
    harness = ConsoleHarness()
    x, y = harness.position
    harness.clear_area(2)
    harness.set_terrain((x, y + 1), "portcullis")
    spawn_entity(harness.world, FixtureSpawn(switch_id, (x + 1, y), link=SwitchLink(((x, y + 1),))))
    return harness, (x, y + 1)


def test_lever_toggles_portcullis():
    harness, gate = create_gate("lever")
    harness.send_keys("l")
    assert harness.get_terrain_id(gate) == "raised_portcullis"
    harness.send_keys("l")
    assert harness.get_terrain_id(gate) == "portcullis"


def test_plate_powers_gate_only_under_weight():
    harness, gate = create_gate("pressure_plate")
    harness.send_keys("l")
    assert harness.get_terrain_id(gate) == "raised_portcullis"
    harness.send_keys("b")
    assert harness.position == gate
    assert harness.get_terrain_id(gate) == "raised_portcullis"
    harness.send_keys("k")
    assert harness.get_terrain_id(gate) == "portcullis"


@pytest.mark.parametrize(
    ("logic", "expected"),
    [("all", [False, False, True]), ("any", [False, True, True]), ("odd", [False, True, False])],
)
def test_logic_combines_two_switches(logic, expected):
    results = [
        compute_powered_cells(
            Switch(((0, 0),), logic, is_on=index < on_count) for index in range(2)
        )[0, 0]
        for on_count in range(3)
    ]
    assert results == expected
