"""The state machine for one monster turn."""

from game.ai.abilities import advance_windup, try_use_ability
from game.ai.perception import (
    alert_monster,
    can_see_player,
    can_smell_player,
    find_nearest_enemy,
    roll_detection,
)
from game.ai.steering import (
    WANDER_RADIUS,
    choose_random_step,
    choose_step_away,
    choose_step_towards,
    choose_wander_step,
)
from game.content.registry import get_monster_spec
from game.core.geometry import Point, compute_distance
from game.core.rng import roll_chance
from game.ecs.components import AI, Creature, Inventory
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.rules.combat import perform_melee_attack
from game.rules.damage import remove_monster
from game.rules.fov import has_line_of_fire
from game.rules.movement import move_creature
from game.rules.stats import Stats, get_health_percent, get_stats

FLEE_HEALTH_PERCENT = 30  # a cowardly monster flees below this percentage of its maximum HP
MAX_CHASE_DISTANCE = 9  # for territorial monsters, measured from `AI.home`
FLEE_DISTANCE = 12  # a fleeing monster stops at this distance from the threat
ALLY_FOLLOW_DISTANCE = 2  # an ally approaches the player when further away than this
SKIRMISH_DISTANCE = 3  # a skirmisher's preferred distance from its enemy
RETREAT_CHANCE = 50  # percent; below 100 so that the player can catch a skirmisher


def take_monster_turn(world: World, entity: int, opponents: list[int]) -> int:
    """Perform one action for `entity` and return its cost in ticks.

    `opponents` are the monsters of the opposing faction.
    """
    ai_state, creature, position = (
        world.get_component(entity, AI),
        world.get_component(entity, Creature),
        world.get_position(entity),
    )
    if ai_state.expiry_tick and ai_state.expiry_tick <= world.run.clock:
        remove_monster(world, entity)
        return TICKS_PER_TURN
    stats = get_stats(world, entity)
    if "helpless" in stats.flags:
        ai_state.windup = None
        return TICKS_PER_TURN
    if ai_state.windup:
        advance_windup(world, entity, ai_state, ai_state.windup)
        return TICKS_PER_TURN
    if creature.faction == "peaceful":
        return _take_idle_turn(world, entity, ai_state, stats, stay_near_home=True)
    player_visible = creature.faction == "hostile" and can_see_player(world, position, stats)
    if player_visible and ai_state.state != "hunting":
        was_dormant = ai_state.state in ("asleep", "lurking")
        player_visible = roll_detection(world, position, ai_state) and not _is_disguised(
            creature, ai_state
        )
        if player_visible:
            alert_monster(world, entity, world.get_position(PLAYER_ID))
            if was_dormant:
                ai_state.sees_player = True
                return TICKS_PER_TURN
    ai_state.sees_player = player_visible
    if ai_state.state in ("asleep", "lurking"):
        return TICKS_PER_TURN
    enemy = (
        find_nearest_enemy(world, entity, opponents, player_visible)
        if player_visible or opponents
        else None
    )
    if enemy:
        ai_state.state, ai_state.goal = "hunting", world.get_position(enemy)
        return _fight_enemy(world, entity, enemy, ai_state, stats)
    if creature.faction == "ally":
        is_near_player = (
            compute_distance(position, world.get_position(PLAYER_ID)) <= ALLY_FOLLOW_DISTANCE
        )
        step = (
            None
            if is_near_player
            else choose_step_towards(world, position, world.get_position(PLAYER_ID), stats)
        )
        return _take_step(world, entity, stats, step)
    if ai_state.state == "hunting":
        return _move_to_goal(world, entity, ai_state, stats)
    return _take_idle_turn(
        world, entity, ai_state, stats, stay_near_home="territorial" in stats.flags
    )


def _is_disguised(creature: Creature, ai_state: AI) -> bool:
    return ai_state.state == "lurking" and bool(get_monster_spec(creature.kind).disguise)


def _fight_enemy(world: World, entity: int, enemy: int, ai_state: AI, stats: Stats) -> int:
    position, enemy_position, flags = (
        world.get_position(entity),
        world.get_position(enemy),
        stats.flags,
    )
    distance_to_target, spec = (
        compute_distance(position, enemy_position),
        get_monster_spec(world.get_component(entity, Creature).kind),
    )
    if _is_fleeing(world, entity, stats):
        escape_step = choose_step_away(world, position, enemy_position, stats)
        if escape_step or "afraid" in flags:
            return _take_step(world, entity, stats, escape_step)
    can_use_abilities = "charmed" not in flags and "confused" not in flags
    if (
        spec.abilities
        and can_use_abilities
        and try_use_ability(world, entity, enemy, spec.abilities)
    ):
        return TICKS_PER_TURN
    should_retreat = (
        "skirmisher" in flags and "pinned" not in flags and distance_to_target < SKIRMISH_DISTANCE
    )
    if (
        should_retreat
        and roll_chance(world.rng, RETREAT_CHANCE)
        and (retreat_step := choose_step_away(world, position, enemy_position, stats))
    ):
        return _take_step(world, entity, stats, retreat_step)
    if distance_to_target == 1 or (
        distance_to_target <= stats.reach
        and has_line_of_fire(world.floor, position, enemy_position)
    ):
        if "confused" in flags and roll_chance(world.rng, 50):
            return _take_step(world, entity, stats, position)
        cannot_attack = "harmless" in flags or "charmed" in flags
        return TICKS_PER_TURN if cannot_attack else perform_melee_attack(world, entity, enemy)
    if (
        "territorial" in flags
        and compute_distance(enemy_position, ai_state.home) > MAX_CHASE_DISTANCE
    ):
        return _take_step(
            world, entity, stats, choose_step_towards(world, position, ai_state.home, stats)
        )
    if "skirmisher" in flags and distance_to_target <= SKIRMISH_DISTANCE:
        return TICKS_PER_TURN
    return _take_step(
        world, entity, stats, choose_step_towards(world, position, enemy_position, stats)
    )


def _is_fleeing(world: World, entity: int, stats: Stats) -> bool:
    if "cowardly" not in stats.flags or "afraid" in stats.flags:
        return "afraid" in stats.flags
    inventory = world.get_component(entity, Inventory)
    return (
        len(inventory.items) > len(inventory.equipped)
        or get_health_percent(world, entity) < FLEE_HEALTH_PERCENT
    )


def _move_to_goal(world: World, entity: int, ai_state: AI, stats: Stats) -> int:
    """Move to the enemy's last known position, then return to the wandering state."""
    position = world.get_position(entity)
    if "boss" in stats.tags and can_smell_player(world, position, stats):
        ai_state.goal = world.get_position(PLAYER_ID)
    goal = ai_state.goal
    if goal and _is_fleeing(world, entity, stats):
        escape_step = choose_step_away(world, position, goal, stats)
        if escape_step and compute_distance(position, goal) < FLEE_DISTANCE:
            return _take_step(world, entity, stats, escape_step)
    elif (
        goal
        and goal != position
        and not (
            "territorial" in stats.flags
            and compute_distance(goal, ai_state.home) > MAX_CHASE_DISTANCE
        )
    ):
        step = choose_step_towards(world, position, goal, stats)
        # Usually keep waiting when blocked, for example at a door.
        if step or roll_chance(world.rng, 85):
            return _take_step(world, entity, stats, step)
    ai_state.state, ai_state.goal = "wandering", None
    return TICKS_PER_TURN


def _take_idle_turn(
    world: World, entity: int, ai_state: AI, stats: Stats, stay_near_home: bool
) -> int:
    if ai_state.state != "wandering" or "pinned" in stats.flags:
        return TICKS_PER_TURN
    position = world.get_position(entity)
    if stay_near_home and compute_distance(position, ai_state.home) > WANDER_RADIUS // 2:
        return _take_step(
            world, entity, stats, choose_step_towards(world, position, ai_state.home, stats)
        )
    return _take_step(
        world, entity, stats, choose_wander_step(world, position, ai_state, stats, stay_near_home)
    )


def _take_step(world: World, entity: int, stats: Stats, destination: Point | None) -> int:
    flags, position = stats.flags, world.get_position(entity)
    if destination is None or "pinned" in flags:
        return TICKS_PER_TURN
    if "confused" in flags or ("erratic" in flags and roll_chance(world.rng, 33)):
        destination = choose_random_step(world, position, stats)
    if destination:
        move_creature(world, entity, destination)
    return stats.move_ticks
