"""Switches, such as levers and pressure plates, and the cells that they power."""

from game.content.registry import get_content
from game.content.schemas.base import Force
from game.core.geometry import Point
from game.core.grammar import add_indefinite_article
from game.core.masks import Mask
from game.ecs.components import Fixture, GroundItem, Switch
from game.ecs.world import World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.environment import apply_force_to_objects, apply_force_to_terrain
from game.rules.occupancy import find_blocking_fixture
from game.rules.search import reveal_map_area
from game.rules.stats import get_stats
from game.rules.switches import compute_powered_cells, toggle_switch
from game.systems.base import TurnProcessor


class MechanismProcessor(TurnProcessor):
    """Updates the pressure plates, then applies `power` or `unpower` to every linked cell."""

    def process_turn(self, world: World) -> None:
        if not (switches := world.query(Switch)):
            return
        was_powered = _get_powered_cells(world)
        for entity, switch in switches:
            _update_switch(world, entity, switch)
        is_powered = _get_powered_cells(world)
        _apply_power_forces(world, was_powered, is_powered)
        if is_powered is was_powered:
            return
        activated_cells = [cell for cell in is_powered if is_powered[cell] > was_powered[cell]]
        for entity, switch in switches:
            area = [cell for cell in switch.cells if cell in activated_cells]
            if area and (fixture := world.try_component(entity, Fixture)):
                name = add_indefinite_article(get_content().fixture[fixture.id].name)
                context = EffectContext(world, None, area[0], world.floor.depth, name)
                apply_effects(context, switch.effects, area)


def _get_powered_cells(world: World) -> dict[Point, bool]:
    """Return `compute_powered_cells`, as the same object until a switch changes."""
    switches = world.query(Switch)
    return world.get_cached(
        "powered cells",
        (switches, [switch.is_on for _, switch in switches]),
        lambda: compute_powered_cells(switch for _, switch in switches),
    )


def _update_switch(world: World, entity: int, switch: Switch) -> None:
    spec = get_content().fixture[world.get_component(entity, Fixture).id]
    if spec.toggled_by in ("weight", "heavy_weight") and spec.powers != _has_weight(
        world, world.get_position(entity), counts_items=spec.toggled_by == "weight"
    ):
        toggle_switch(world, entity)
    switch.is_on = get_content().fixture[world.get_component(entity, Fixture).id].powers


def _has_weight(world: World, position: Point, counts_items: bool) -> bool:
    creature = world.creature_by_position.get(position)
    return bool(
        (creature and "flying" not in get_stats(world, creature).flags)
        or (counts_items and world.get_components_at(position, GroundItem))
        or find_blocking_fixture(world, position)
    )


def _apply_power_forces(
    world: World, was_powered: dict[Point, bool], is_powered: dict[Point, bool]
) -> None:
    """Terrain follows the state on every turn, so an obstructed gate closes once its cell is
    empty. Fixtures and items react only when the state changes.
    """
    floor, terrain_table = world.floor, get_terrain_table()
    forces: tuple[tuple[Force, bool], ...] = (("power", True), ("unpower", False))
    for force, state in forces:
        cells = [cell for cell in is_powered if is_powered[cell] == state]
        reacting_cells = [
            cell
            for cell in cells
            if (result := floor.get_terrain(cell).reacts.get(force))
            and not (get_content().terrain[result].solid and _is_occupied(world, cell))
        ]
        if reacting_cells:
            mask = floor.create_mask(reacting_cells)
            is_mapped = floor.memory == terrain_table.apparent_code[floor.terrain]
            was_solid = terrain_table.solid[floor.terrain]
            apply_force_to_terrain(world, mask, force)
            _report_gate_changes(world, was_solid)
            reveal_map_area(world, mask & is_mapped & (floor.memory != UNKNOWN_TERRAIN))
        if changed_cells := [cell for cell in cells if was_powered[cell] != state]:
            apply_force_to_objects(world, floor.create_mask(changed_cells), force)


def _report_gate_changes(world: World, was_solid: Mask) -> None:
    """Log whether a visible cell has opened or closed since `was_solid` was computed."""
    floor = world.floor
    is_solid = get_terrain_table().solid[floor.terrain]
    if (floor.visible & was_solid & ~is_solid).any():
        world.log_message("terrain.gate_opened")
    if (floor.visible & is_solid & ~was_solid).any():
        world.log_message("terrain.gate_closed")


def _is_occupied(world: World, position: Point) -> bool:
    return position in world.creature_by_position or position in world.objects_by_position
