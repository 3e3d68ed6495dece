"""Handlers for the `swap`, `dash` and `lull` effects."""

from itertools import takewhile

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.geometry import Point
from game.ecs.components import AI, Creature, Fixture
from game.ecs.world import World
from game.effects.context import EffectContext
from game.rules.movement import is_immovable, move_creature, swap_creatures
from game.rules.naming import log_creature_message
from game.rules.occupancy import can_occupy_terrain, is_cell_free
from game.rules.open_paths import can_jump_to
from game.rules.stats import get_stats


def apply_swap_effect(context: EffectContext, effect: fx.Swap, target: int) -> None:
    world, user = context.world, context.user
    if not user or user == target or not world.is_alive(user):
        return
    floor, origin, destination = world.floor, context.origin, world.get_position(target)
    user_flags, target_flags = get_stats(world, user).flags, get_stats(world, target).flags
    if (
        "pinned" not in user_flags
        and not is_immovable(world, target)
        and can_occupy_terrain(floor.get_terrain(destination), user_flags)
        and can_occupy_terrain(floor.get_terrain(origin), target_flags)
        and can_jump_to(world, user, destination)
        and can_jump_to(world, target, origin)
    ):
        swap_creatures(world, user, target)
    else:
        log_creature_message(world, target, "build.swap_failed")


def apply_dash_effect(context: EffectContext, effect: fx.Dash, area: list[Point]) -> None:
    world, user = context.world, context.user
    if not user or not world.is_alive(user) or "pinned" in get_stats(world, user).flags:
        return
    path = takewhile(lambda position: not world.floor.get_terrain(position).solid, area)
    flags = get_stats(world, user).flags
    landing_cells = [
        position
        for position in path
        if is_cell_free(world, position, flags) and not _has_known_trap(world, position)
    ]
    if destination := next((p for p in landing_cells[::-1] if can_jump_to(world, user, p)), None):
        move_creature(world, user, destination)


def _has_known_trap(world: World, position: Point) -> bool:
    return any(
        not fixture.hidden and get_content().fixture[fixture.id].harms_on_entry()
        for _, fixture in world.get_components_at(position, Fixture)
    )


def apply_lull_effect(context: EffectContext, effect: fx.Lull, target: int) -> None:
    world, creature = context.world, context.world.get_component(target, Creature)
    ai_state = world.try_component(target, AI)
    is_eligible = creature.faction == "hostile" and not creature.boss
    if ai_state and is_eligible and ai_state.state not in ("asleep", "lurking"):
        ai_state.state, ai_state.sees_player = "asleep", False
        ai_state.goal, ai_state.windup = None, None
        log_creature_message(world, target, "build.fell_asleep")
