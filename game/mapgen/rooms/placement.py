"""Run placement steps: each selects cells of a `RoomView` and sets terrain or adds spawns."""

from collections.abc import Iterable
from random import Random

import numpy as np
from msgspec.structs import replace

from game.content.registry import cache_per_content, get_item_class
from game.content.schemas.rooms import PlacementStep, is_floor_selected
from game.core.geometry import Point, Rect
from game.core.masks import Mask, dilate_mask, mask_to_points
from game.core.rng import roll_chance, roll_range
from game.mapgen.core.deadline import check_deadline
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.core.mask_ops import sample_cells, select_lowest_cells
from game.mapgen.rooms.cell_selectors import (
    sample_radial_gradient,
    select_aligned_cells,
    select_reachable_cells,
    select_trail_cells,
)
from game.mapgen.rooms.room_view import RoomView
from game.mapgen.rooms.shapes import generate_smooth_noise, generate_white_noise
from game.model.blueprint import FixtureSpawn, ItemSpawn, MonsterSpawn, SwitchLink
from game.model.floor import FloorExit, Trigger
from game.model.item_generation import generate_item, get_unidentified_price, roll_item, to_id_tuple
from game.model.items import Item
from game.model.terrain import get_terrain_table

FIELD_STRENGTH = 200
MAX_DISTINCT_ATTEMPTS = 50  # then a `distinct` step accepts a repeated item id


def run_placement_steps(
    room_view: RoomView,
    steps: Iterable[PlacementStep],
    allowed_mask: Mask | None = None,
    allow_occupied: bool = False,
) -> None:
    """Run `steps` in order, restricted to `allowed_mask` if given.

    If `allow_occupied`, spawns may be placed on occupied or reserved cells.
    """
    rng = room_view.builder.rng
    for step in steps:
        if _is_step_applicable(step, room_view.builder):
            for _ in range(roll_range(rng, step.times)):
                check_deadline()
                if roll_chance(rng, step.chance):
                    _run_step(
                        room_view, step, allowed_mask, allow_occupied or step.onto or step.evict
                    )


def compute_shop_price(item: Item, depth: int) -> int:
    """Return the price of `item`. Classes with unidentified names have one price for all members,
    so that a price identifies nothing.
    """
    has_appearances = get_item_class(item.id).looks
    price = get_unidentified_price(item.spec.item_class) if has_appearances else item.spec.price
    return price * item.count * (5 + depth) // 4


def _is_step_applicable(step: PlacementStep, builder: MapBuilder) -> bool:
    matches_floor = step.places is None or is_floor_selected(step.places, builder.floor_id)
    return matches_floor and step.depths[0] <= builder.depth <= step.depths[1]


def _has_item_spawn(step: PlacementStep) -> bool:
    return bool(step.item or step.item_class or step.loot)


def _run_step(
    room_view: RoomView, step: PlacementStep, allowed_mask: Mask | None, allow_occupied: bool
) -> None:
    builder = room_view.builder
    has_spawns = bool(step.feature or step.monster or step.local or _has_item_spawn(step))
    mask = _select_step_cells(room_view, step, allowed_mask)
    if has_spawns and not allow_occupied:
        mask = mask & ~(room_view.occupied | room_view.reserved)
        if not (step.terrain or step.over):
            mask &= get_terrain_table().walkable.take(room_view.terrain)
    mask = _sample_step_cells(room_view, step, mask, has_spawns)
    if step.mark:
        room_view.named_masks[step.mark] = mask
    if step.evict:
        for position in _to_floor_positions(room_view, mask):
            builder.remove_spawns(position)
    _apply_cell_properties(room_view, step, mask)
    if has_spawns:
        _add_step_spawns(room_view, step, _to_floor_positions(room_view, mask))
    if step.effects:
        effect_cells, trigger_area = (
            tuple(_to_floor_positions(room_view, mask)),
            _get_trigger_area(room_view, step),
        )
        builder.floor.triggers.append(
            Trigger(step.effects, effect_cells, step.when, trigger_area, step.unless)
        )
    if not (step.one_of or step.also):
        return
    choices = [option for option in step.one_of if _is_step_applicable(option, builder)]
    weights = [_compute_step_weight(option, builder.depth) for option in choices]
    for sub_mask in (
        [room_view.create_mask([position]) for position in mask_to_points(mask)]
        if step.each
        else [mask]
    ):
        chosen = builder.rng.choices(choices, weights) if choices else []
        run_placement_steps(
            room_view, [*chosen, *step.also], sub_mask, allow_occupied or has_spawns
        )


def _get_trigger_area(room_view: RoomView, step: PlacementStep) -> Rect | None:
    """Return the area in which the player triggers the effects of `step`."""
    if not (box := step.on_entering):
        return None if step.when else room_view.rect.to_inset(room_view.wall_thickness)
    xs, ys = zip(
        room_view.to_floor_position(box[:2]), room_view.to_floor_position(box[2:]), strict=True
    )
    return Rect(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)


def _compute_step_weight(step: PlacementStep, depth: int) -> float:
    if not isinstance(step.weight, tuple):
        return step.weight
    return _interpolate_weight(step.weight, depth)


@cache_per_content
def _interpolate_weight(points: tuple[tuple[int, float], ...], depth: int) -> float:
    depths, weights = zip(*points, strict=True)
    return float(np.interp(depth, depths, weights))


def _select_step_cells(room_view: RoomView, step: PlacementStep, allowed_mask: Mask | None) -> Mask:
    masks = [room_view.get_named_mask(name, step.inset) for name in to_id_tuple(step.at)]
    if step.rects or step.points:
        masks.append(room_view.create_mask())
        for left, top, right, bottom in (
            *step.rects,
            *(position + position for position in step.points),
        ):
            masks[-1][left : right + 1, top : bottom + 1] = True
    if step.reach:
        masks.append(select_reachable_cells(room_view, room_view.get_named_mask(step.reach)))
    if step.enclosure:
        masks.append(
            select_reachable_cells(
                room_view, room_view.get_named_mask(step.enclosure), through_doors=False
            )
        )
    if step.trail:
        masks.append(select_trail_cells(room_view, *map(room_view.get_named_mask, step.trail)))
    if not masks and (step.inset or allowed_mask is None):
        masks.append(room_view.get_named_mask("inside", step.inset))
    if allowed_mask is not None:
        masks.append(allowed_mask)
    mask = masks[0]
    for other_mask in masks[1:]:
        mask = mask & other_mask
    if step.in_line:
        mask = select_aligned_cells(room_view, mask, step.in_line)
    for _ in range(step.grow):
        mask = dilate_mask(mask) & room_view.interior_mask
    if step.over:
        mask = mask & room_view.get_terrain_mask(to_id_tuple(step.over))
    for _ in range(step.shrink):
        mask = ~dilate_mask(~mask)
    return mask


def _sample_step_cells(
    room_view: RoomView, step: PlacementStep, mask: Mask, has_spawns: bool
) -> Mask:
    rng = room_view.builder.rng
    if step.patches is not None and np.count_nonzero(mask):
        mask = select_lowest_cells(
            generate_smooth_noise(rng, room_view.width, room_view.height), mask, step.patches
        )
    if step.gradient:
        mask = mask & sample_radial_gradient(room_view, step.gradient)
    if step.percent is not None and step.percent < 100:
        mask = mask & (
            generate_white_noise(rng, room_view.width, room_view.height)
            < step.percent * 65_536 / 100
        )
    count = step.count
    if count is None and has_spawns and step.percent is None and step.patches is None:
        count = 1
    if count is None:
        return mask
    return sample_cells(rng, mask, roll_range(rng, count))


def _to_floor_positions(room_view: RoomView, mask: Mask) -> list[Point]:
    return list(map(room_view.to_floor_position, mask_to_points(mask)))


def _choose_id(rng: Random, ids: str | tuple[str, ...]) -> str:
    return ids if isinstance(ids, str) else rng.choice(ids) if ids else ""


def _apply_cell_properties(room_view: RoomView, step: PlacementStep, mask: Mask) -> None:
    builder, floor = room_view.builder, room_view.builder.floor
    if step.terrain:
        code = get_terrain_table().code_by_id[_choose_id(builder.rng, step.terrain)]
        room_view.terrain[mask] = code
        if get_terrain_table().specs[code].stair:
            room_view.reserved |= mask
            for position in _to_floor_positions(room_view, mask):
                _link_stair(room_view, step, position)
    if step.lit is not None:
        room_view.get_array_view(floor.lit)[mask] = step.lit
    if step.diggable is not None:
        room_view.get_array_view(floor.no_dig)[mask] = not step.diggable
    if step.teleport is not None:
        room_view.get_array_view(floor.no_teleport)[mask] = not step.teleport
    if step.tint:
        room_view.get_array_view(floor.tints)[mask] = step.tint
    if step.field:
        strengths = floor.fields.setdefault(step.field, np.zeros_like(floor.terrain))
        room_view.get_array_view(strengths)[
            mask & ~get_terrain_table().solid.take(room_view.terrain)
        ] = FIELD_STRENGTH
    if step.landing:
        floor.landing_position = _to_floor_positions(room_view, mask)[0]
        room_view.reserved |= mask


def _link_stair(room_view: RoomView, step: PlacementStep, position: Point) -> None:
    floor = room_view.builder.floor
    stair_direction = floor.get_terrain(position).stair
    if stair_direction == "up" or step.leads == "quest:back":
        floor.arrival_position = position
    if room_view.floor_exit and not step.leads:
        floor.exits[position] = room_view.floor_exit
    elif destination := step.leads or (floor.floor_below_id if stair_direction == "down" else ""):
        floor.exits[position] = FloorExit(destination, step.needs, step.refusal)


def _create_switch_link(room_view: RoomView, step: PlacementStep) -> SwitchLink | None:
    if not step.links:
        return None
    cells = tuple(_to_floor_positions(room_view, room_view.get_named_mask(step.links)))
    return SwitchLink(cells, step.logic, step.inverted, step.on_power)


def _add_step_spawns(room_view: RoomView, step: PlacementStep, positions: list[Point]) -> None:
    builder, link = room_view.builder, _create_switch_link(room_view, step)
    rng, depth = builder.rng, builder.depth
    feature, monster = _choose_id(rng, step.feature), _choose_id(rng, step.monster)
    if step.local and builder.floor.summon_monster_ids:
        monster = rng.choice(builder.floor.summon_monster_ids)
    for position in positions:
        contents = tuple(
            item for item_roll in step.holds if (item := roll_item(rng, item_roll, depth))
        )
        if feature:
            detail = _choose_id(rng, step.detail)
            builder.add_spawn(FixtureSpawn(feature, position, step.hidden, contents, detail, link))
            if step.hidden and step.tell:
                builder.add_tell(feature, position)
        if monster:
            carried = () if feature else contents
            monster_options = step.asleep, step.boss, step.side, step.scaled
            builder.add_spawn(
                MonsterSpawn(monster, position, *monster_options, carried, step.guards)
            )
        if _has_item_spawn(step):
            builder.add_spawn(_create_item_spawn(room_view, step, position))


def _create_item_spawn(room_view: RoomView, step: PlacementStep, position: Point) -> ItemSpawn:
    rng, depth = room_view.builder.rng, room_view.builder.depth
    for _ in range(MAX_DISTINCT_ATTEMPTS):
        item = generate_item(rng, step, depth)
        if not (step.distinct and item.id in room_view.item_ids):
            break
    room_view.item_ids.append(item.id)
    count = int(item.count * (1 + step.per_depth * depth / 100))
    item = replace(item, count=count, known=item.known or step.identified)
    price = (step.price or compute_shop_price(item, depth)) if step.for_sale else 0
    group = ((room_view.rect.x, room_view.rect.y), step.exclusive) if step.exclusive else None
    is_display_item = step.on_show or step.for_sale or bool(group)
    return ItemSpawn(item, position, price, is_display_item, step.identified, group)
