"""Monster ability selection, targeting and wind-up."""

import math

from game.ai.perception import can_see_player
from game.content.registry import get_content, get_monster_spec
from game.content.schemas.creatures import Ability
from game.content.schemas.effects import Effect, Leap, Summon
from game.core.geometry import Point, compute_distance
from game.core.rng import roll_chance
from game.ecs.components import AI, Creature, Fixture, Health, StatusEffects, Windup
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects, apply_power
from game.rules.combat import get_attacker_name
from game.rules.conditions import is_effect_condition_met, matches_tags
from game.rules.entity_factory import count_summons
from game.rules.factions import is_affected_by
from game.rules.naming import log_creature_message
from game.rules.occupancy import can_occupy_terrain
from game.rules.open_paths import find_leap_destination
from game.rules.stats import get_health_percent, get_max_hp, get_stats
from game.rules.status_effects import remove_statuses_broken_by
from game.rules.targeting import compute_affected_cells, compute_aim, compute_burst_area


def try_use_ability(world: World, entity: int, enemy: int, abilities: tuple[Ability, ...]) -> bool:
    """Use or start winding up the first of `abilities` that is ready and has a target.

    Return whether one was selected.
    """
    cooldowns, ai_state = (
        world.get_component(entity, StatusEffects).cooldowns,
        world.get_component(entity, AI),
    )
    for ability in abilities:
        if (
            cooldowns.get(ability.name, 0) <= world.run.clock
            and (not ability.phases or ai_state.phase in ability.phases)
            and (ability.below == 100 or get_health_percent(world, entity) <= ability.below)
            and (not ability.when or is_effect_condition_met(world, ability.when, entity))
            and roll_chance(world.rng, ability.chance)
            and (target := _find_target(world, entity, enemy, ability))
            and not _is_friendly_fire(world, entity, ability, target)
            and not any(
                _is_effect_blocked(world, entity, effect, target) for effect in ability.effects
            )
        ):
            if ability.cooldown:
                cooldown_turns = ability.cooldown + ability.windup
                cooldowns[ability.name] = world.run.clock + cooldown_turns * TICKS_PER_TURN
            if ability.windup:
                _begin_windup(world, entity, ability, target)
            else:
                _use_ability(world, entity, ability, target)
            return True
    return False


def _begin_windup(world: World, entity: int, ability: Ability, target: Point) -> None:
    cells = _get_telegraphed_cells(world, entity, ability, target)
    windup = Windup(ability.name, target, cells, ability.windup, world.run.turn)
    windup.is_tracking = ability.tracks and target == world.get_position(PLAYER_ID)
    if ability.interrupt:
        hp = world.get_component(entity, Health).hp
        windup.interrupt_hp = max(
            1, hp - math.ceil(get_max_hp(world, entity) * ability.interrupt / 100)
        )
    world.get_component(entity, AI).windup = windup
    if ability.warns:
        log_ability_message(world, entity, ability.warns)
    else:
        log_creature_message(world, entity, "creature.ability_prepared", ability=ability.name)
    apply_effects(_create_context(world, entity, world.get_position(entity)), ability.on_windup)


def _get_telegraphed_cells(
    world: World, entity: int, ability: Ability, target: Point
) -> list[Point]:
    """Return the affected cells where the player could stand, so no marker hides a wall, chasm or
    lava.
    """
    trajectory = compute_aim(world, world.get_position(entity), ability, target)
    affected_cells = [*trajectory.path, *compute_affected_cells(world, trajectory, ability)]
    player_flags = get_stats(world, PLAYER_ID).flags
    return [
        position
        for position in affected_cells
        if can_occupy_terrain(world.floor.get_terrain(position), player_flags)
    ]


def advance_windup(world: World, entity: int, ai_state: AI, windup: Windup) -> None:
    """Count down `windup`, and at zero use the ability on its target cell.

    The countdown is in player turns, so a slowed or helpless player gets the full warning.
    """
    if windup.last_updated_turn == world.run.turn:
        return
    windup.turns_left, windup.last_updated_turn = windup.turns_left - 1, world.run.turn
    abilities = get_monster_spec(world.get_component(entity, Creature).kind).abilities
    ability = next((ability for ability in abilities if ability.name == windup.ability), None)
    has_target = not (ability and windup.is_tracking) or _track_player(
        world, entity, ability, windup
    )
    if windup.turns_left > 0:
        return
    ai_state.windup = None
    if not has_target:
        log_creature_message(world, entity, "creature.target_lost")
    elif ability:  # a save from older content may name an ability that no longer exists
        _use_ability(world, entity, ability, windup.target)


def _track_player(world: World, entity: int, ability: Ability, windup: Windup) -> bool:
    """Aim `windup` at the player's current cell; return whether the player is a valid target."""
    is_seen = can_see_player(world, world.get_position(entity), get_stats(world, entity))
    target = _find_target(world, entity, PLAYER_ID, ability) if is_seen else None
    if target:
        windup.target = target
        windup.cells = _get_telegraphed_cells(world, entity, ability, target)
    elif ability.aim == "self":  # the other cells stay dangerous, so they stay marked
        windup.cells = [cell for cell in windup.cells if cell != world.get_position(PLAYER_ID)]
    else:
        windup.cells = []
    return target is not None


def _create_context(world: World, entity: int, centre: Point) -> EffectContext:
    level = world.get_component(entity, Creature).level
    return EffectContext(world, entity, centre, level, get_attacker_name(world, entity))


def _use_ability(world: World, entity: int, ability: Ability, target: Point) -> None:
    log_ability_message(world, entity, ability.says)
    remove_statuses_broken_by(world, entity, "attack")
    apply_power(_create_context(world, entity, target), ability, target)


def log_ability_message(world: World, entity: int, text: str) -> None:
    """Log the name of `entity` followed by `text`, if the player can see it."""
    if text:
        punctuation = "" if text[-1] in '.!"' else "."
        log_creature_message(
            world, entity, "content.creature_phrase", predicate=text + punctuation, tone="warning"
        )


def _find_target(world: World, entity: int, enemy: int, ability: Ability) -> Point | None:
    position = world.get_position(entity)
    match ability.at:
        case "foe":
            is_eligible = matches_tags(world, enemy, ability.only, ability.unless)
            candidate_positions = [world.get_position(enemy)] if is_eligible else []
        case "corpse":
            specs = get_content().fixture
            corpse_positions = [
                world.get_position(e)
                for e, fixture in world.query(Fixture)
                if specs[fixture.id].corpse
            ]
            candidate_positions = [
                candidate_position
                for candidate_position in corpse_positions
                if candidate_position not in world.creature_by_position
            ]
        case "hurt_friend":
            candidate_positions = [
                world.get_position(other)
                for other, _ in world.query(Creature)
                if world.is_alive(other)
                and compute_distance(position, world.get_position(other)) <= ability.range
                and is_affected_by(world, entity, other, "friends")
                and get_health_percent(world, other) < 70
            ]
    for candidate_position in candidate_positions:
        in_range = (
            ability.min_range <= compute_distance(position, candidate_position) <= ability.range
        )
        if in_range and _can_reach_target(world, position, ability, candidate_position):
            return candidate_position
    return None


def _is_friendly_fire(world: World, entity: int, ability: Ability, target: Point) -> bool:
    """Return whether `entity` is an ally and `ability` would hit the player."""
    if ability.at != "foe" or ability.affects in ("foes", "friends"):
        return False
    if world.get_component(entity, Creature).faction != "ally":
        return False
    trajectory = compute_aim(world, world.get_position(entity), ability, target)
    return world.get_position(PLAYER_ID) in compute_affected_cells(world, trajectory, ability)


def _is_effect_blocked(world: World, entity: int, effect: Effect, target: Point) -> bool:
    match effect:
        case Summon(limit=limit) if limit:
            return count_summons(world, entity) >= limit
        case Leap():
            is_pinned = "pinned" in get_stats(world, entity).flags
            return is_pinned or not find_leap_destination(world, entity, target)
    return False


def _can_reach_target(world: World, position: Point, ability: Ability, target: Point) -> bool:
    if ability.emitter and ability.affects == "friends":
        return position in compute_aim(world, position, ability, target).area
    if ability.emitter or ability.aim in ("bolt", "beam", "cone"):
        return target in compute_aim(world, position, ability, target).area
    return ability.at == "foe" or target in compute_burst_area(
        world.floor, position, ability.range, world.floor.terrain
    )
