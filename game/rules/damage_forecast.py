"""Worst-case damage that visible monsters can deal to the player next turn."""

from game.content.registry import get_monster_spec
from game.content.schemas.creatures import Ability
from game.content.schemas.effects import Strike, iter_nested_effects
from game.core.geometry import Point, compute_distance, get_neighbours
from game.ecs.components import AI, Creature
from game.ecs.world import PLAYER_ID, World
from game.rules.combat import compute_max_melee_damage, sum_max_effect_damage
from game.rules.player_knowledge import get_visible_enemies
from game.rules.stats import get_stats
from game.rules.targeting import compute_affected_cells, compute_aim


def _compute_max_ability_damage(world: World, monster: int, ability: Ability) -> int:
    """Return the maximum damage that `monster`'s `ability` can deal to the player."""
    level = world.get_component(monster, Creature).level
    return sum_max_effect_damage(world, ability.effects, level, PLAYER_ID) + sum(
        compute_max_melee_damage(world, monster, PLAYER_ID, effect.percent)
        for effect in iter_nested_effects(ability.effects)
        if isinstance(effect, Strike)
    )


def _can_ability_reach(world: World, monster: int, ability: Ability, position: Point) -> bool:
    origin = world.get_position(monster)
    if not ability.min_range <= compute_distance(origin, position) <= ability.range:
        return False
    aim_result = compute_aim(world, origin, ability, position, use_player_knowledge=True)
    # A bolt that the player blocks now would continue past that cell after the player moves.
    return (
        position in compute_affected_cells(world, aim_result, ability, use_player_knowledge=True)
        or world.get_position(PLAYER_ID) in aim_result.path
    )


def forecast_monster_damage(world: World, monster: int, position: Point) -> int:
    """Return the maximum damage from `monster` to the player at `position` during one player move.

    Ability cooldowns are ignored.
    """
    stats, ai_state = get_stats(world, monster), world.get_component(monster, AI)
    abilities = get_monster_spec(world.get_component(monster, Creature).kind).abilities
    if "helpless" in stats.flags:
        return 0
    if windup := ai_state.windup:
        # A tracking ability is aimed again after the player moves, so `cells` does not bound it.
        return sum(
            _compute_max_ability_damage(world, monster, ability)
            for ability in abilities
            if ability.name == windup.ability
            and (
                position in windup.cells
                or (windup.is_tracking and _can_ability_reach(world, monster, ability, position))
            )
        )
    available_ticks = get_stats(world, PLAYER_ID).move_ticks
    step_count = max(compute_distance(world.get_position(monster), position) - stats.reach, 0)
    remaining_ticks = (
        0
        if step_count and "pinned" in stats.flags
        else max(available_ticks - step_count * stats.move_ticks, 0)
    )
    melee_damage = compute_max_melee_damage(world, monster, PLAYER_ID)
    ability_damages = [
        _compute_max_ability_damage(world, monster, a)
        for a in abilities
        if not a.windup and _can_ability_reach(world, monster, a, position)
    ]
    return max([melee_damage * -(-remaining_ticks // stats.attack_ticks), *ability_damages])


def forecast_damage_by_cell(world: World) -> dict[Point, int]:
    """Return the worst-case damage for the player's cell and each free adjacent cell."""
    player_position, threats = world.get_position(PLAYER_ID), get_visible_enemies(world)
    occupied_cells = [world.get_position(monster) for monster in threats]
    free_cells = [
        position
        for position in get_neighbours(player_position)
        if not world.floor.get_remembered_terrain(position).solid and position not in occupied_cells
    ]
    return {
        position: sum(forecast_monster_damage(world, monster, position) for monster in threats)
        for position in (player_position, *free_cells)
    }
