"""Monster rooms: the floors that allow each one, and the monsters that fill it."""

from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from game.content.registry import cache_per_content, get_content
from game.content.schemas.base import EngineTag
from game.content.schemas.modifiers import FlagSet
from game.content.schemas.rooms import MonsterRoomSpec, MonsterWeights, RoomSpec, is_floor_selected
from game.core.geometry import compute_distance
from game.core.masks import mask_to_points
from game.core.portable_math import sum_in_order
from game.core.rng import choose_weighted, roll_range
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.rooms.room_view import RoomView
from game.model.blueprint import MonsterSpawn
from game.model.item_generation import roll_item, to_id_tuple
from game.model.items import Item

MAX_BASE_LEVEL_DEFICIT = 9  # maximum levels that an undead's base monster is below the depth
NON_LIVING_TAGS: tuple[EngineTag, ...] = ("undead", "demon", "construct", "elemental", "jelly")
EXCLUDED_BASE_FLAGS: FlagSet = frozenset(("aquatic", "pinned", "harmless"))


def _find_stage_fraction(row: MonsterWeights, floor_id: str) -> float | None:
    """Return how far `floor_id` is along `row.places`, from 0 to 1, or None if it is in none."""
    stages = to_id_tuple(row.places)
    for index, floor_pattern in enumerate(stages):
        if is_floor_selected(floor_pattern, floor_id):
            return index / max(len(stages) - 1, 1)
    return None


def compute_monster_percentages(
    rows: tuple[MonsterWeights, ...], floor_id: str
) -> dict[str, float]:
    """Return percentages by monster id; empty if none of `rows` matches `floor_id`."""
    percentages: dict[str, float] = {}
    for row in rows:
        if (stage_fraction := _find_stage_fraction(row, floor_id)) is None:
            continue
        weights = {
            monster: weight_spec[0] + (weight_spec[1] - weight_spec[0]) * stage_fraction
            if isinstance(weight_spec, tuple)
            else weight_spec
            for monster, weight_spec in row.weights.items()
        }
        total_weight = sum_in_order(weights.values())
        for monster, weight in weights.items():
            percentages[monster] = percentages.get(monster, 0) + row.share * weight / total_weight
    return percentages


def is_monster_room_allowed(spec: RoomSpec, floor_id: str) -> bool:
    rows = spec.horde.monsters if spec.horde else ()
    return any(row.weights and _find_stage_fraction(row, floor_id) is not None for row in rows)


@cache_per_content
def get_allowed_monster_rooms(floor_id: str) -> list[RoomSpec]:
    return [
        spec for spec in _list_random_monster_rooms() if is_monster_room_allowed(spec, floor_id)
    ]


@cache_per_content
def _list_random_monster_rooms() -> list[RoomSpec]:
    return [spec for spec in get_content().room.values() if spec.horde and spec.is_random]


def choose_monster(rng: Random, weights: Mapping[str, float], depth: int) -> str:
    """Choose a monster id from `weights`; a template gets a base monster suited to `depth`."""
    chosen_id = choose_weighted(rng, weights)
    return (
        f"{rng.choice(_get_template_base_ids(depth))}_{chosen_id}"
        if chosen_id in get_content().template
        else chosen_id
    )


@cache_per_content
def _get_template_base_ids(depth: int) -> list[str]:
    return [
        spec.id
        for spec in get_content().monster.values()
        if depth - MAX_BASE_LEVEL_DEFICIT <= spec.level <= depth
        and not (spec.boss or spec.proper or spec.peaceful or spec.disguise)
        and not any(tag in NON_LIVING_TAGS for tag in spec.tags)
        and EXCLUDED_BASE_FLAGS.isdisjoint(spec.flags)
    ]


def populate_monster_room(room_view: RoomView, horde: MonsterRoomSpec) -> None:
    """Fill the room with sleeping monsters; the boss goes in the half farthest from the door."""
    builder, rng = room_view.builder, room_view.builder.rng
    boss_weights = compute_monster_percentages(horde.bosses, builder.floor_id)
    boss_cells = (
        [rng.choice(mask_to_points(room_view.get_named_mask("far_half")))] if boss_weights else []
    )
    candidate_positions = [
        position
        for position in mask_to_points(room_view.interior_mask)
        if position not in boss_cells
    ]
    monster_count = roll_range(rng, horde.count) if horde.count else horde.cap
    follower_cells = rng.sample(
        candidate_positions, min(monster_count - len(boss_cells), len(candidate_positions))
    )
    room_view.named_masks |= {
        "boss": room_view.create_mask(boss_cells),
        "crowd": room_view.create_mask(follower_cells),
        "horde": room_view.create_mask(boss_cells + follower_cells),
    }
    for cells, weights in (
        (boss_cells, boss_weights),
        (follower_cells, compute_monster_percentages(horde.monsters, builder.floor_id)),
    ):
        for position in cells if weights else ():
            monster = choose_monster(rng, weights, builder.depth)
            weapons = _roll_weapons(builder, horde, monster)
            builder.add_spawn(
                MonsterSpawn(
                    monster,
                    room_view.to_floor_position(position),
                    True,
                    position in boss_cells,
                    carries=weapons,
                )
            )


def assign_prize(room_view: RoomView, horde: MonsterRoomSpec) -> None:
    """Give `horde.prize`, identified, to the boss or else to the monster farthest from the door."""
    builder, door = room_view.builder, room_view.to_floor_position(room_view.thresholds[0])
    monsters = [
        spawn
        for spawn in builder.blueprint.spawns
        if isinstance(spawn, MonsterSpawn) and room_view.rect.contains_point(spawn.position)
    ]
    if monsters and horde.prize and (item := roll_item(builder.rng, horde.prize, builder.depth)):
        carrier = max(monsters, key=lambda s: (s.boss, compute_distance(s.position, door)))
        carrier.carries += (replace(item, known=True),)


def _roll_weapons(builder: MapBuilder, horde: MonsterRoomSpec, monster: str) -> tuple[Item, ...]:
    rng = builder.rng
    return tuple(
        Item(
            rng.choice(weapon_rule.weapons[monster]),
            brand=rng.choice(weapon_rule.brand),
            known=False,
        )
        for weapon_rule in horde.arms
        if monster in weapon_rule.weapons
        and is_floor_selected(weapon_rule.places, builder.floor_id)
    )
