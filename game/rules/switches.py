"""The state of switches: fixtures that are linked to cells."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from game.content.registry import get_content
from game.core.geometry import Point
from game.ecs.components import Fixture, Switch
from game.ecs.world import World
from game.rules.player_knowledge import is_cell_visible


def toggle_switch(world: World, entity: int) -> None:
    """Replace the fixture `entity` with its `toggles_to`, and log that fixture's `says`."""
    fixture, specs = world.get_component(entity, Fixture), get_content().fixture
    spec = specs[specs[fixture.id].toggles_to or fixture.id]
    is_visible = is_cell_visible(world, world.get_position(entity))
    world.add_component(
        entity, replace(fixture, id=spec.id, hidden=fixture.hidden and not is_visible)
    )
    if spec.says and is_visible:
        world.log_message("content.text", text=spec.says)


def compute_powered_cells(switches: Iterable[Switch]) -> dict[Point, bool]:
    """Return whether each linked cell is powered, by the `logic` of its first switch."""
    switches_by_cell: dict[Point, list[Switch]] = defaultdict(list)
    for switch in switches:
        for cell in switch.cells:
            switches_by_cell[cell].append(switch)
    return {cell: _evaluate_logic(inputs) for cell, inputs in switches_by_cell.items()}


def _evaluate_logic(inputs: list[Switch]) -> bool:
    states = [switch.is_on != switch.is_inverted for switch in inputs]
    match inputs[0].logic:
        case "all":
            return all(states)
        case "any":
            return any(states)
        case "odd":
            return sum(states) % 2 == 1
