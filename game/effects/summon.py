"""Handler for the `summon` effect."""

from collections.abc import Sequence
from itertools import islice

from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.content.schemas import effects as fx
from game.content.schemas.base import Tag
from game.core.geometry import Point, compute_distance, get_neighbours
from game.core.grammar import join_with_and
from game.core.rng import roll_range
from game.ecs.components import Creature
from game.ecs.events import VisualEffect
from game.ecs.messages import CreatureName
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.rules.entity_factory import count_summons, spawn_summon
from game.rules.factions import get_faction
from game.rules.naming import format_monster_name
from game.rules.occupancy import is_cell_free
from game.rules.open_paths import clamp_to_open_line, iter_connected_cells
from game.rules.player_knowledge import is_cell_visible
from game.rules.targeting import compute_burst_area

MAX_CREATURES_FOR_SUMMONING = 400  # summoning fails on a floor with more creatures
SUMMON_CANDIDATE_CELL_COUNT = 40  # nearest cells considered for a summon


def apply_summon_effect(context: EffectContext, effect: fx.Summon, centre: Point) -> None:
    world, user = context.world, context.user
    side = effect.side if effect.side != "user" else get_faction(world, user) if user else "hostile"
    count = 8 if effect.ring else roll_range(world.rng, effect.count)
    if effect.limit and user:
        count = min(count, effect.limit - count_summons(world, user))
    level = world.floor.depth
    if effect.matches_hero:
        level = max(level, world.get_component(PLAYER_ID, Creature).level)
    min_level = level if effect.scaled or effect.matches_hero else 0
    monster_ids = (
        effect.monsters
        or _select_monsters_for_depth(effect.tag, level)
        or world.floor.summon_monster_ids
    )
    if not monster_ids or len(world.creature_by_position) > MAX_CREATURES_FOR_SUMMONING:
        return
    if user:
        centre = clamp_to_open_line(world.floor, context.origin, centre)
    candidate_positions = [
        position
        for position in _get_summon_positions(world, effect, centre)
        if not (effect.dry and world.floor.get_terrain(position).wet)
    ]
    visible_summons: dict[Point, str] = {}
    for _ in range(count):
        monster_id = world.rng.choice(monster_ids)
        flags = frozenset(flag for flag in get_monster_spec(monster_id).flags if flag != "phasing")
        if position := next(
            (position for position in candidate_positions if is_cell_free(world, position, flags)),
            None,
        ):
            spawn_summon(world, monster_id, position, side, user, effect.turns, min_level=min_level)
            if is_cell_visible(world, position):
                visible_summons[position] = monster_id
    if visible_summons:
        visible_monster_ids = list(visible_summons.values())
        names = join_with_and(
            [
                format_monster_name(monster_id, visible_monster_ids.count(monster_id))
                for monster_id in dict.fromkeys(visible_monster_ids)
            ]
        )
        monsters = CreatureName(names, tuple(visible_monster_ids))
        is_single = len(visible_monster_ids) == 1
        if effect.ring and side == "hostile":
            world.log_message(
                "magic.ambush_one" if is_single else "magic.ambush_many",
                monsters=monsters,
                tone="warning",
            )
        else:
            world.log_message(
                "magic.summoned_one" if is_single else "magic.summoned_many",
                monsters=monsters,
                tone="warning" if side == "hostile" else "good",
            )
        world.command_events.append(VisualEffect("rise", tuple(visible_summons), "violet"))


def _get_summon_positions(world: World, effect: fx.Summon, centre: Point) -> Sequence[Point]:
    """Return the candidate spawn positions around `centre`, in order of preference."""
    if effect.ring:
        return get_neighbours(centre)
    near_cells = list(
        islice(iter_connected_cells(world.floor, centre), SUMMON_CANDIDATE_CELL_COUNT)
    )
    if not effect.scatter:
        return near_cells
    visible_cells = compute_burst_area(world.floor, centre, effect.scatter, world.floor.terrain)
    far_cells = [
        position
        for position in visible_cells
        if compute_distance(position, centre) * 2 > effect.scatter
    ]
    far_cells = [position for position in far_cells if world.floor.get_terrain(position).plain]
    world.rng.shuffle(far_cells)
    return far_cells + near_cells


@cache_per_content
def _select_monsters_for_depth(tag: Tag, depth: int) -> tuple[str, ...]:
    """Return the highest-level monster with `tag` and level at most `depth`, else the lowest-level
    one.
    """
    tagged_specs = [
        spec for spec in get_content().monster.values() if tag in spec.tags and not spec.boss
    ]
    tagged_specs.sort(key=lambda spec: spec.level)
    selected_specs = [spec for spec in tagged_specs if spec.level <= depth][-1:] or tagged_specs[:1]
    return tuple(spec.id for spec in selected_specs)
