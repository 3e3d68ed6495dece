"""Propagation of fire, gas and webs. Each field is a `(width, height)` array of strengths."""

import numpy as np
from numpy.typing import NDArray

from game.content.registry import get_content
from game.content.schemas.environment import FieldSpec
from game.core.masks import Grid, Mask
from game.ecs.world import World
from game.model.floor import Floor
from game.model.terrain import get_terrain_table
from game.rules.environment import apply_force_to_objects, apply_force_to_terrain


def add_field(world: World, field_id: str, area: Mask, amount: int) -> None:
    """Add `amount` of `field_id` to the cells of `area` that can hold it.

    With `amount` 0, a fuel-spread field is added only to cells that have fuel.
    """
    floor, spec, terrain_table = world.floor, get_content().field[field_id], get_terrain_table()
    strength = floor.fields.get(field_id, np.zeros_like(floor.terrain)).astype(np.int16)
    min_strength = (
        terrain_table.fuel[floor.terrain] * (strength == 0) if spec.spreads == "fuel" else 1
    )
    added = (area & _get_field_support_mask(floor, spec)) * np.maximum(
        np.int16(min(amount, 255)), min_strength
    )
    if not added.any():
        return
    _store_field(
        floor, spec, strength + added if spec.spreads == "gas" else np.maximum(strength, added)
    )
    _apply_field_interactions(world, spec)


def advance_fields(world: World) -> None:
    """Spread and decay every field by one turn, and apply its force."""
    floor = world.floor
    for field_id in list(floor.fields):
        if field_id not in floor.fields:  # cleared by an earlier field
            continue
        spec, old_strength = get_content().field[field_id], floor.fields[field_id].astype(np.int16)
        if spec.spreads == "gas":
            open_mask = _get_field_support_mask(floor, spec)
            divisor = 1 + _sum_neighbours(open_mask.astype(np.int16))
            new_strength = (
                (old_strength + _sum_neighbours(old_strength * open_mask)) // divisor - spec.decay
            ) * open_mask
        else:
            new_strength = (old_strength - spec.decay) * _get_field_support_mask(floor, spec)
        if spec.spreads == "fuel":
            fuel = get_terrain_table().fuel.take(floor.terrain)
            new_strength = np.where(
                (old_strength == 0) & (_sum_neighbours(old_strength) > 0), fuel, new_strength
            )
            if spec.force:
                apply_force_to_terrain(world, (old_strength > 0) & (new_strength <= 0), spec.force)
        _store_field(floor, spec, new_strength)
        _apply_field_interactions(world, spec)


def _apply_field_interactions(world: World, spec: FieldSpec) -> None:
    floor = world.floor
    if spec.id not in floor.fields:
        return
    covered = floor.fields[spec.id] > 0
    for other_field_id in spec.clears:
        if other_field_id in floor.fields:
            _store_field(
                floor, get_content().field[other_field_id], floor.fields[other_field_id] * ~covered
            )
    if spec.force:
        apply_force_to_objects(world, covered, spec.force)
        if spec.spreads == "fuel":  # fuel terrain changes only when its fire burns out
            covered &= get_terrain_table().fuel.take(floor.terrain) == 0
        apply_force_to_terrain(world, covered, spec.force)


def _get_field_support_mask(floor: Floor, spec: FieldSpec) -> Mask:
    terrain_table = get_terrain_table()
    supports_field = ~terrain_table.blocks_projectiles
    if spec.spreads == "fuel":
        supports_field = supports_field | (terrain_table.fuel > 0)
    if spec.quenched:
        supports_field = supports_field & ~terrain_table.wet
    if spec.waterborne:
        supports_field = supports_field & terrain_table.wet
    return supports_field.take(floor.terrain)


def _store_field(floor: Floor, spec: FieldSpec, strength: NDArray[np.int16] | Grid) -> None:
    if strength.max() > 0:
        # Several times faster than `clip` on an array of this size.
        floor.fields[spec.id] = np.minimum(np.maximum(strength, 0), 255).astype(np.uint8)
    else:
        floor.fields.pop(spec.id, None)


def _sum_neighbours(values: NDArray[np.int16]) -> NDArray[np.int16]:
    """Return the sum of each cell's four orthogonal neighbours in `values`."""
    total = np.zeros(values.shape, np.int16)
    total[1:] += values[:-1]
    total[:-1] += values[1:]
    total[:, 1:] += values[:, :-1]
    total[:, :-1] += values[:, 1:]
    return total
