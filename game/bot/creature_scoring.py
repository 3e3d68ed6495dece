"""Utility scores of one effect on one creature, in turns of the player's melee attacks."""

import math

from game.bot.damage_estimates import compute_combat_rating, estimate_effect_damage
from game.bot.observation import Enemy, Observation
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.base import ContentTag
from game.content.schemas.modifiers import FlagSet
from game.core.portable_math import sum_in_order
from game.rules.abilities import get_ability_id, get_cooldown_turns
from game.rules.protection import is_field_dangerous
from game.rules.resources import get_resource
from game.rules.stats import (
    compute_player_stats,
    get_health_percent,
    get_max_mana,
    get_player_traits,
    get_stats,
)

HORIZON_TURNS = 8  # longer durations add no score
DISABLING_FLAGS: FlagSet = frozenset(("helpless", "afraid"))
MINOR_STATS = frozenset(("evasion", "stealth", "speed"))  # of an enemy, in a melee
VETO_SCORE = -9  # outweighs the other effects of a power
SPELL_SCORE = 1.5  # of the resources or the cooldown for one cast
MANA_SCORE = 0.35  # per point
MAX_SELF_DAMAGE_PERCENT = 20  # of current HP
MIN_CLOSING_DISTANCE = 3  # to a ranged enemy that is worth pulling, or leaping at
WOUNDED_HP_FRACTION = 0.5  # above this, healing has no score


def convert_to_melee_turns(damage: float, enemy: Enemy) -> float:
    return min(damage, enemy.hp) / min(max(enemy.damage_taken, 1), enemy.hp)


def score_approach(enemy: Enemy) -> float:
    """Return the score of becoming adjacent to `enemy` at once, which denies it ranged attacks."""
    is_shooting = enemy.has_ranged_attack and enemy.distance >= MIN_CLOSING_DISTANCE
    return 0.6 * (enemy.distance - 1) * is_shooting


def _get_mean_amount(effect: fx.ScaledEffect, strength: int) -> float:
    return sum(effect.get_amount_range(strength)) / 2


def score_effect_on_enemy(
    observation: Observation, effect: fx.Effect, strength: int, enemy: Enemy
) -> float:
    match effect:
        case fx.Damage():
            damage = estimate_effect_damage(
                effect, strength, observation.stats, enemy.stats, enemy.hp, enemy.health_percent
            )
            drained_hp = min(damage * effect.drain / 100, observation.max_hp - observation.hp)
            return convert_to_melee_turns(damage, enemy) + _convert_hp_to_turns(
                observation, drained_hp
            )
        case fx.Strike():
            damage = enemy.damage_taken * effect.percent / 100 * (1 + effect.sure / 3)
            return convert_to_melee_turns(damage, enemy)
        case fx.Heal() | fx.Cure():
            return VETO_SCORE * (isinstance(effect, fx.Heal) or not effect.statuses)
        case fx.Teleport() | fx.Lull() if enemy.awake and not enemy.spec.boss:
            return min(enemy.turns_to_kill, HORIZON_TURNS) / 2
        case fx.Turn(side="ally") if not enemy.spec.boss and enemy.health_percent <= effect.below:
            return enemy.turns_to_kill
        case fx.Push() if effect.distance < 0:
            return score_approach(enemy)
        case fx.Push() if enemy.distance == 1 and not enemy.has_ranged_attack:
            return 0.3 * min(effect.distance, 3)
        case fx.Status() if (
            ContentTag(effect.status) not in enemy.stats.tags
            and effect.status not in enemy.stats.status_immunities
        ):
            return _score_status_on_enemy(observation, effect, strength, enemy)
        case fx.Field() if (field_spec := get_content().field[effect.field]).harmful:
            has_fuel = observation.floor.get_remembered_terrain(observation.player_position).fuel
            can_reach_player = field_spec.spreads == "gas" or (enemy.distance < 3 and has_fuel)
            if can_reach_player and is_field_dangerous(observation.world, field_spec):
                return VETO_SCORE
            return min(enemy.turns_to_kill, HORIZON_TURNS) / 3
    return 0


def _score_status_on_enemy(
    observation: Observation, effect: fx.Status, strength: int, enemy: Enemy
) -> float:
    status = get_content().status[effect.status]
    turns = min(_get_mean_amount(effect, strength), enemy.turns_to_kill, HORIZON_TURNS)
    if not status.harmful:
        return -turns
    if not DISABLING_FLAGS.isdisjoint(status.flags):
        return min(turns, 2) if status.broken_by else turns / 2
    if "confused" in status.flags:
        return turns / 2
    world = observation.world
    ability = get_content().spell[get_ability_id(world)]
    is_ability_enabled = not get_cooldown_turns(world, ability.id) and any(
        ContentTag(status.id) in ability_effect.only for ability_effect in ability.power.effects
    )
    is_minor = not (status.flags or status.each_turn) and set(status.bonus) <= MINOR_STATS
    return turns / (10 if is_minor else 4) + is_ability_enabled


def score_effect_on_ally(
    observation: Observation, effect: fx.Effect, strength: int, ally: int
) -> float:
    world = observation.world
    match effect:
        case fx.Damage() | fx.Strike():
            return -1
        case fx.Vanish():
            return -get_health_percent(world, ally) / 50
        case fx.Heal():
            return 0.5 * (get_health_percent(world, ally) <= 100 * WOUNDED_HP_FRACTION)
        case fx.Status() if ContentTag(effect.status) not in get_stats(world, ally).tags:
            turns = min(_get_mean_amount(effect, strength), HORIZON_TURNS)
            return turns / (-4 if get_content().status[effect.status].harmful else 6)
    return 0


def _convert_hp_to_turns(observation: Observation, hp: float) -> float:
    """Return the turns in which the attackers deal `hp` damage."""
    damage_per_turn = sum_in_order(enemy.damage_dealt for enemy in observation.attackers)
    return hp / max(damage_per_turn, observation.max_hp / 10)


def score_effect_on_player(observation: Observation, effect: fx.Effect, strength: int) -> float:
    world, registry = observation.world, get_content()
    match effect:
        case fx.Damage():
            is_wounded = observation.hp <= WOUNDED_HP_FRACTION * observation.max_hp
            if is_wounded or effect.amount or effect.percent > MAX_SELF_DAMAGE_PERCENT:
                return -math.inf
            return -_convert_hp_to_turns(observation, observation.hp * effect.percent / 100) / 2
        case fx.Heal() if observation.hp <= WOUNDED_HP_FRACTION * observation.max_hp:
            hp = _get_mean_amount(effect, strength) + observation.max_hp * effect.percent / 100
            return _convert_hp_to_turns(observation, hp)
        case fx.Cure():
            return sum_in_order(
                min(turns, HORIZON_TURNS) / 4
                for status_id, turns in observation.statuses.items()
                if registry.status[status_id].harmful
                and (not effect.statuses or status_id in effect.statuses)
            )
        case fx.Gain(stat="mana") if observation.player.spells:
            missing_mana = get_max_mana(world) - observation.player.mana
            return MANA_SCORE * min(_get_mean_amount(effect, strength), missing_mana)
        case fx.Resource():
            return _score_resource(observation, effect, strength)
        case fx.Refresh():
            spell = registry.spell[effect.spell or get_ability_id(world)]
            turns = min(get_cooldown_turns(world, spell.id), effect.turns or spell.cooldown)
            return SPELL_SCORE * turns / max(spell.cooldown, 1)
        case fx.Status() if effect.status not in observation.statuses:
            duration = _get_mean_amount(effect, strength)
            return _score_status_on_player(observation, effect.status, duration)
    return 0


def _score_resource(observation: Observation, effect: fx.Resource, strength: int) -> float:
    world, registry = observation.world, get_content()
    spec, amount = registry.resource[effect.resource], get_resource(world, effect.resource)
    new_amount = amount * (not effect.reset) + _get_mean_amount(effect, strength)
    ability_cost = registry.spell[get_ability_id(world)].cost.get(spec.id, spec.maximum)
    score = SPELL_SCORE * (min(max(new_amount, 0), spec.maximum) - amount) / ability_cost
    return score + sum_in_order(
        _score_status_on_player(observation, status_id, HORIZON_TURNS)
        for status_id, threshold in spec.statuses.items()
        if amount < threshold <= new_amount
    )


def _score_status_on_player(observation: Observation, status_id: str, duration: float) -> float:
    status, attackers = get_content().status[status_id], observation.attackers
    fight_turns = sum_in_order(enemy.turns_to_kill for enemy in attackers)
    turns = min(duration, fight_turns, 2 * HORIZON_TURNS)
    if status.harmful:
        return -turns / 2
    items, depth = observation.inventory.items, observation.floor.depth
    new_stats = compute_player_stats(
        observation.world.run.role,
        observation.level,
        observation.player.strength,
        get_player_traits(observation.world),
        (*observation.statuses, status_id),
        tuple(items[letter] for letter in observation.inventory.equipped),
    )
    rating_gain = compute_combat_rating(new_stats, depth) - compute_combat_rating(
        observation.stats, depth
    )
    if "attack" in status.broken_by:
        turns = min(turns, 1)
    # About half of the attacks on the player hit, and so run each of these hooks.
    counterattack_percent = sum(
        effect.percent / 2
        for effect in (*status.on_struck, *status.on_dodge)
        if isinstance(effect, fx.Strike)
    )
    adjacent_count = sum(enemy.distance == 1 for enemy in attackers)
    shooter_count = sum(enemy.has_ranged_attack and enemy.distance > 1 for enemy in attackers)
    return turns * (
        rating_gain
        + adjacent_count * counterattack_percent / 100
        + 0.6 * shooter_count * ("reflecting" in status.flags)
    )
