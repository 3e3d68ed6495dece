"""Bot tactics against monster abilities that a sidestep does not avoid.

Each reads the monster's spec, as the player does by examining it.
"""

from game.bot.arena_tactics import compute_tag_mask
from game.bot.combat_tactics import attack_in_reach, rank_targets
from game.bot.damage_estimates import estimate_max_hook_damage
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Enemy, Observation
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.creatures import Ability
from game.core.geometry import Point, compute_distance, get_square_area
from game.core.masks import Mask
from game.core.pathfinding import find_cheapest_path
from game.ecs.components import AI, StatusEffects, Windup
from game.ecs.world import PLAYER_ID
from game.model.commands import Command, Wait
from game.rules.combat import compute_max_effect_damage
from game.rules.conditions import matches_tags
from game.rules.player_knowledge import get_safe_mask, is_parrying
from game.rules.targeting import compute_aim, compute_burst_area

COSTLY_STEP_HP_FRACTION = 0.12  # of maximum HP; stand still if a step can cost more
MAX_LURE_STEPS = 40  # for each floor, so that a monster that does not follow is fought in place


def counter_windup(observation: Observation, navigator: Navigator) -> Command | None:
    """Interrupt a tracking or wide attack if possible, or else move to a cell that it spares."""
    for enemy in observation.enemies:
        windup = observation.world.get_component(enemy.entity, AI).windup
        ability = windup and next(
            (ability for ability in enemy.spec.abilities if ability.name == windup.ability), None
        )
        if not windup or not ability:
            continue
        if enemy.distance <= observation.stats.reach and _can_interrupt(enemy, windup):
            return attack_in_reach(observation, navigator)
        if _is_dodge_costlier(observation, enemy, ability):
            return attack_in_reach(observation, navigator) or Wait()
        is_wide = ability.radius > 2 and ability.affects != "friends"
        if not (windup.is_tracking or is_wide) or "pinned" in observation.stats.flags:
            continue
        costs = navigator.cost_map.compute_costs(allow_threatened=True)
        safe_mask = (costs > 0) & ~_compute_danger_mask(observation, enemy, ability, windup)
        walkable_mask = get_safe_mask(observation.floor)
        for position in windup.cells:  # harmless until the wind-up ends
            if position not in observation.world.creature_by_position:
                costs[position] = walkable_mask.item(position)
        path = find_cheapest_path(costs, observation.player_position, safe_mask)
        if path is not None and len(path) <= windup.turns_left:
            navigator.cover_position = path[0] if path else observation.player_position
            navigator.cover_end_turn = observation.world.run.turn + windup.turns_left
            return create_move(observation, path[-1]) if path else None
    return None


def _can_interrupt(enemy: Enemy, windup: Windup) -> bool:
    required_damage = enemy.hp - windup.interrupt_hp
    return bool(windup.interrupt_hp) and enemy.damage_taken * windup.turns_left >= required_damage


def _is_dodge_costlier(observation: Observation, enemy: Enemy, ability: Ability) -> bool:
    """Return whether the `on_move` damage of a dodge exceeds the damage of `ability`."""
    step_count = 1 + ability.radius * (ability.aim == "smite" and ability.pattern == "disc")
    dodge_damage = step_count * estimate_max_hook_damage(observation.stats, "on_move")
    return (
        0
        < dodge_damage
        >= sum(
            compute_max_effect_damage(observation.world, effect, enemy.spec.level, PLAYER_ID)
            for effect in ability.effects
            if isinstance(effect, fx.Damage)
        )
    )


def _compute_danger_mask(
    observation: Observation, enemy: Enemy, ability: Ability, windup: Windup
) -> Mask:
    """Return the cells in which `ability` would hit the player, by the remembered map."""
    floor = observation.floor
    if not windup.is_tracking:
        aim = compute_aim(observation.world, enemy.position, ability, windup.target, True)
        return floor.create_mask(aim.area)
    danger_mask = floor.create_mask(
        position
        for position in compute_burst_area(floor, enemy.position, 2 * ability.range, floor.memory)
        if ability.min_range <= compute_distance(position, enemy.position) <= ability.range
    )
    for tag in ability.only:
        if tag.startswith("on:"):
            danger_mask &= compute_tag_mask(observation, tag)
    for tag in ability.unless:
        danger_mask &= ~compute_tag_mask(observation, tag)
    return danger_mask


def hold_position(observation: Observation, navigator: Navigator) -> Command | None:
    """Attack or wait in place: in cover, while steps are costly, or beside a parrying enemy."""
    is_in_cover = (
        observation.player_position == navigator.cover_position
        and observation.world.run.turn < navigator.cover_end_turn
    )
    step_damage = estimate_max_hook_damage(observation.stats, "on_move")
    should_hold = (
        is_in_cover
        or step_damage > COSTLY_STEP_HP_FRACTION * observation.max_hp
        or any(is_parrying(enemy.stats) for enemy in observation.enemies)
    )
    return (attack_in_reach(observation, navigator) or Wait()) if should_hold else None


def attack_support(observation: Observation, navigator: Navigator) -> Command | None:
    """Go for a monster tagged `support` before the monsters that it helps."""
    targets = rank_targets(observation, navigator)
    support = next((e for e in targets if e.awake and "support" in e.stats.tags), None)
    if not support or support.distance <= observation.stats.reach or len(targets) == 1:
        return None
    if any(
        enemy.distance == 1 and enemy.stats.move_ticks <= observation.stats.move_ticks
        for enemy in observation.attackers
    ) or any(enemy.stats.bonuses["protection"] < 0 for enemy in targets):
        return None  # each step would give a free attack, or waste a vulnerability
    navigator.chase_steps[support.entity] += 1
    goal_mask = observation.floor.create_mask(())
    goal_mask[get_square_area(support.position, 1).slices] = True
    return navigator.plan_evasive_path(observation, "hunt", goal_mask)


def return_to_boss(observation: Observation, navigator: Navigator) -> Command | None:
    """Move to where a wounded boss was last seen, before it recovers."""
    position = navigator.wounded_boss_position
    if not position or observation.floor.visible.item(position):
        return None
    goal_mask = observation.floor.create_mask(observation.floor.list_neighbours(position))
    return navigator.plan_safe_path(observation, "hunt", goal_mask, allow_threatened=True)


def lure_enemy(observation: Observation, navigator: Navigator) -> Command | None:
    """Step back from an adjacent enemy that benefits from its current cell."""
    enemy = next((e for e in observation.attackers if e.distance == 1 and e.mobile), None)
    if (
        not enemy
        or enemy.winding_up
        or navigator.lure_steps >= MAX_LURE_STEPS
        or not _is_cell_beneficial(observation, enemy)
    ):
        return None
    costs, floor = navigator.cost_map.compute_costs(allow_threatened=True), observation.floor
    candidates: list[Point] = [
        position
        for position in observation.floor.list_neighbours(observation.player_position)
        if costs.item(position)
        and all(compute_distance(position, e.position) > 1 for e in observation.attackers)
    ]
    if not candidates:
        return None
    navigator.lure_steps += 1
    return create_move(
        observation, min(candidates, key=lambda cell: floor.get_remembered_terrain(cell).wet)
    )


def _is_cell_beneficial(observation: Observation, enemy: Enemy) -> bool:
    world = observation.world
    status_ids = world.get_component(enemy.entity, StatusEffects).statuses
    return any(
        "move" in spec.broken_by and spec.bonus.get("protection", 0) > 0
        for spec in map(get_content().status.__getitem__, status_ids)
    ) or any(
        isinstance(effect, fx.Heal)
        and effect.only
        and matches_tags(world, enemy.entity, effect.only, effect.unless)
        for effect in enemy.spec.each_turn
    )
