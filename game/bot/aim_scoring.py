"""Chooses where to aim a spell, item or missile, and scores it as `effect_scoring` does."""

import math

from msgspec.structs import replace

from game.bot.creature_scoring import convert_to_melee_turns
from game.bot.effect_scoring import Scope, list_affected_creatures, score_effects, score_hook
from game.bot.inventory_view import PowerOption
from game.bot.observation import Enemy, Observation
from game.core.geometry import compute_distance
from game.core.portable_math import sum_in_order
from game.ecs.world import PLAYER_ID
from game.model.commands import Cast, Command, Use
from game.model.items import Item
from game.rules.abilities import get_ability_id
from game.rules.combat import (
    compute_attack_accuracy,
    compute_attack_damage_range,
    compute_hit_probability,
)
from game.rules.damage_formulas import compute_mitigation
from game.rules.targeting import compute_aim


def evaluate_power(
    observation: Observation, option: PowerOption, target: Enemy
) -> tuple[float, Command]:
    """Return the score of using `option` in a fight with `target`, and the command that does so."""
    power, world = option.power, observation.world
    if power.aim == "self":
        return _score_aim(observation, option, PLAYER_ID), option.command
    if power.aim == "bolt" and "reflecting" in target.stats.flags:
        return 0, option.command
    candidates = [target.entity]
    if power.affects == "friends":
        candidates = list_affected_creatures(observation, observation.visible_monsters, "friends")
    aims = [
        (_score_aim(observation, option, entity), replace(option.command, target=position))
        for entity in candidates
        if compute_distance(observation.player_position, position := world.get_position(entity))
        <= power.range
    ]
    return max(aims, key=lambda aim: aim[0], default=(0, option.command))


def _score_aim(observation: Observation, option: PowerOption, target: int) -> float:
    """Return the score of aiming `option` at the creature `target`, including its hooks."""
    power, world, origin = option.power, observation.world, observation.player_position
    position = world.get_position(target)
    area = compute_aim(world, origin, power, position, use_player_knowledge=True).area
    creatures = list_affected_creatures(
        observation,
        [c for c in (PLAYER_ID, *observation.visible_monsters) if world.get_position(c) in area],
        power.affects,
    )
    enemies = [enemy for enemy in observation.enemies if enemy.entity in creatures]
    has_bystander = len(creatures) > len(enemies) + (PLAYER_ID in creatures)
    if (has_bystander and power.affects != "friends") or target not in (PLAYER_ID, *creatures):
        return 0
    if option.missile:
        return sum_in_order(_score_missile(observation, option.missile, enemy) for enemy in enemies)
    scope = Scope(option.strength, position, origin, creatures, power.radius)
    # A drawback of a hook is not a reason to give up the ability that runs it.
    hook_score = max(0, _score_use_hook(observation, option, target))
    return score_effects(observation, power.effects, scope) + hook_score


def _score_use_hook(observation: Observation, option: PowerOption, target: int) -> float:
    match option.command:
        case Cast(spell=spell_id):
            is_ability = spell_id == get_ability_id(observation.world)
            return score_hook(observation, "on_ability" if is_ability else "on_cast", target)
        case Use(letter=letter):
            spec = observation.items[letter].spec
            return score_hook(observation, "on_use", target, event_tags=(spec.id, spec.item_class))
    return 0


def _score_missile(observation: Observation, missile: Item, enemy: Enemy) -> float:
    stats = observation.stats
    mitigation = compute_mitigation(enemy.stats, stats.element, enemy.health_percent)
    hit_damage = mitigation.estimate_mean_damage(compute_attack_damage_range(stats, missile))
    accuracy = compute_attack_accuracy(stats, missile)
    hit_probability = compute_hit_probability(accuracy, enemy.stats.evasion)
    missile_hook_score, melee_hook_score = (
        score_hook(observation, "on_hit", enemy.entity, event_tags=(tag,))
        for tag in ("missile", "melee")
    )
    hit_score = convert_to_melee_turns(hit_damage, enemy)
    if missile_hook_score > melee_hook_score > -math.inf:
        hit_score += missile_hook_score - melee_hook_score
    return hit_score * hit_probability * 100 / missile.spec.delay
