"""Utility scores of effect lists and hooks.

The unit is one turn of melee attacks: a score of 1 equals attacking with the weapon.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from game.bot.creature_scoring import (
    score_approach,
    score_effect_on_ally,
    score_effect_on_enemy,
    score_effect_on_player,
)
from game.bot.observation import Observation
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.modifiers import HookName
from game.core.geometry import Point, add_points, compute_distance, get_direction
from game.core.portable_math import sum_in_order
from game.ecs.world import PLAYER_ID
from game.effects.trap_effects import get_trap_placement
from game.rules.conditions import has_tag, is_effect_condition_met
from game.rules.entity_factory import count_summons
from game.rules.factions import get_faction
from game.rules.protection import is_field_dangerous

SUMMON_SCORE = 3.0
CORPSE_SCORE = 1.5  # for each corpse that is raised
TERRAIN_SCORE = 0.6  # for each enemy moved onto terrain that a hook of the player's needs


class Scope(NamedTuple):
    """The cells and creatures that a list of effects applies to."""

    strength: int
    centre: Point
    player_position: Point  # after any leap or step
    creatures: Sequence[int]  # visible, and matching the `affects` of the power
    radius: int = 0
    event_tags: frozenset[str] = frozenset()


def list_affected_creatures(
    observation: Observation, creatures: Iterable[int], affects: fx.Affects
) -> list[int]:
    """Return those of `creatures` that a power of the player's with `affects` applies to."""
    world = observation.world
    match affects:
        case "foes":
            return [entity for entity in creatures if get_faction(world, entity) == "hostile"]
        case "friends":
            return [entity for entity in creatures if get_faction(world, entity) == "ally"]
    return [entity for entity in creatures if affects == "all" or entity != PLAYER_ID]


def score_hook(
    observation: Observation,
    hook_name: HookName,
    target: int = PLAYER_ID,
    player_position: Point | None = None,
    event_tags: Iterable[str] = (),
) -> float:
    """Return the score of the player's hook `hook_name`, run on the creature `target`."""
    if not (hook := observation.stats.hooks[hook_name]):
        return 0
    player_position = player_position or observation.player_position
    centre = player_position if target == PLAYER_ID else observation.world.get_position(target)
    scope = Scope(0, centre, player_position, [target], event_tags=frozenset(event_tags))
    return sum_in_order(
        score_effects(observation, effects, scope._replace(strength=strength))
        for effects, strength, _ in hook
    )


def score_effects(observation: Observation, effects: fx.Effects, scope: Scope) -> float:
    """Return the summed score of applying `effects` to `scope`."""
    score = 0.0
    for effect in effects:
        if scope.strength < effect.min_power or (
            effect.when
            and not is_effect_condition_met(observation.world, effect.when, None, scope.event_tags)
        ):
            continue
        effect_scope = scope
        if effect.on == "self":
            effect_scope = scope._replace(centre=scope.player_position, creatures=[PLAYER_ID])
        if effect.only or effect.unless:
            creatures = [
                c for c in effect_scope.creatures if _matches_filters(observation, effect, c, scope)
            ]
            if not creatures:
                continue
            effect_scope = effect_scope._replace(creatures=creatures)
        score += _score_effect(observation, effect, effect_scope) * effect.chance / 100
        if isinstance(effect, fx.Leap):
            offset = get_direction(scope.centre, scope.player_position)
            scope = scope._replace(player_position=add_points(scope.centre, offset))
    return score


def _get_position(observation: Observation, creature: int, scope: Scope) -> Point:
    is_player = creature == PLAYER_ID
    return scope.player_position if is_player else observation.world.get_position(creature)


def _matches_filters(
    observation: Observation, effect: fx.Effect, creature: int, scope: Scope
) -> bool:
    """Return whether `creature` passes the filters of `effect`, judging terrain from memory."""
    position = _get_position(observation, creature, scope)

    def has_known_tag(tag: str) -> bool:
        relation, _, terrain_id = tag.partition(":")
        if relation not in ("on", "beside"):
            return has_tag(observation.world, creature, tag)
        cells = [position] if relation == "on" else observation.floor.list_neighbours(position)
        return any(observation.floor.get_remembered_terrain(c).id == terrain_id for c in cells)

    is_included = not effect.only or any(map(has_known_tag, effect.only))
    return is_included and not any(map(has_known_tag, effect.unless))


def _score_effect(observation: Observation, effect: fx.Effect, scope: Scope) -> float:
    world, registry = observation.world, get_content()
    enemies = [enemy for enemy in observation.enemies if enemy.entity in scope.creatures]
    match effect:
        case fx.Group():
            return score_effects(observation, effect.effects, scope)
        case fx.Burst():
            return score_effects(
                observation, effect.effects, _get_burst_scope(observation, effect, scope)
            )
        case fx.SetTrap():
            return _score_effect(observation, get_trap_placement(world, effect), scope)
        case fx.Place() if enemies:  # a trap or a plant under an enemy triggers immediately
            trap_scope = scope._replace(
                strength=observation.floor.depth, creatures=[enemy.entity for enemy in enemies]
            )
            return score_effects(observation, registry.fixture[effect.fixture].effects, trap_scope)
        case fx.Summon():
            is_at_limit = effect.limit and count_summons(world, PLAYER_ID) >= effect.limit
            return 0 if is_at_limit else SUMMON_SCORE
        case fx.RaiseDead():
            return CORPSE_SCORE * sum(
                bool(sightings[0].fixture and registry.fixture[sightings[0].fixture].corpse)
                for position, sightings in observation.floor.remembered_entities.items()
                if compute_distance(position, scope.centre) <= scope.radius
            )
        case fx.Trigger():
            return sum_in_order(
                _score_known_trap(observation, position, scope)
                for position in observation.floor.remembered_entities
                if not effect.occupied and compute_distance(position, scope.centre) <= scope.radius
            )
        case fx.Shape() if _is_terrain_useful(observation, effect.to):
            get_terrain = observation.floor.get_remembered_terrain
            return TERRAIN_SCORE * sum(get_terrain(e.position).id != effect.to for e in enemies)
        case fx.Leap() | fx.Swap():
            return sum_in_order(map(score_approach, enemies))
        case fx.Resource() | fx.Refresh():
            return score_effect_on_player(observation, effect, scope.strength)
        case fx.Field() if PLAYER_ID in scope.creatures:
            if is_field_dangerous(world, registry.field[effect.field]):
                return -math.inf
    score = sum_in_order(
        score_effect_on_enemy(observation, effect, scope.strength, enemy) for enemy in enemies
    )
    for creature in scope.creatures:
        if creature == PLAYER_ID:
            score += score_effect_on_player(observation, effect, scope.strength)
        elif get_faction(world, creature) != "hostile":
            score += score_effect_on_ally(observation, effect, scope.strength, creature)
    return score


def _get_burst_scope(observation: Observation, burst: fx.Burst, scope: Scope) -> Scope:
    creatures = [
        creature
        for creature in (PLAYER_ID, *observation.visible_monsters)
        if compute_distance(_get_position(observation, creature, scope), scope.centre)
        <= burst.radius
    ]
    affected_creatures = list_affected_creatures(observation, creatures, burst.affects)
    return scope._replace(creatures=affected_creatures, radius=burst.radius)


def _score_known_trap(observation: Observation, position: Point, scope: Scope) -> float:
    sighting = observation.floor.remembered_entities[position][0]
    spec = get_content().fixture.get(sighting.fixture)
    if not spec or sighting.spent or not spec.harms_on_entry():
        return 0
    occupants = [enemy.entity for enemy in observation.enemies if enemy.position == position]
    trap_scope = Scope(observation.floor.depth, position, scope.player_position, occupants)
    effects = tuple(e for e in spec.effects if not isinstance(e, fx.Summon | fx.Trigger))
    return score_effects(observation, effects, trap_scope)


def _is_terrain_useful(observation: Observation, terrain_id: str) -> bool:
    """Return whether an `on_hit` hook of the player's needs its target on `terrain_id`."""
    return any(
        f"on:{terrain_id}" in effect.only
        for effects, _, _ in observation.stats.hooks["on_hit"]
        for effect in effects
    )
