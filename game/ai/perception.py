"""Monster perception: sight, scent, target selection and alerting."""

from game.content.registry import get_monster_spec
from game.core.geometry import Point, compute_distance
from game.core.rng import roll_chance
from game.ecs.components import AI, Creature
from game.ecs.events import Noise
from game.ecs.world import PLAYER_ID, World
from game.model.terrain import get_terrain_table
from game.rules.factions import OPPOSING_FACTIONS
from game.rules.fov import is_line_clear
from game.rules.naming import log_creature_message
from game.rules.stats import Stats, get_stats

# Percent chance per turn of noticing the player at distance 1; divided by the distance.
DETECTION_CHANCE = {"asleep": 60, "wandering": 200, "guarding": 250}
SHOUT_RADIUS = 6
SCENT_RANGE = 12  # range at which a hunting boss tracks the player without line of sight


def can_see_player(world: World, position: Point, stats: Stats) -> bool:
    """Return whether a monster at `position` sees the player.

    Line of sight is symmetric, so the player's FOV serves for every monster.
    """
    if not world.exposed_mask.item(position):
        return False
    if "blind" in stats.flags:
        return compute_distance(position, world.get_position(PLAYER_ID)) <= 1
    return _is_player_perceptible(world, stats)


def can_smell_player(world: World, position: Point, stats: Stats) -> bool:
    """Return whether a boss at `position` can track the player without line of sight.

    Tracking fails beyond `SCENT_RANGE`, if the boss is blind, or if the player is invisible to it.
    """
    in_range = compute_distance(position, world.get_position(PLAYER_ID)) <= SCENT_RANGE
    return in_range and "blind" not in stats.flags and _is_player_perceptible(world, stats)


def _is_player_perceptible(world: World, stats: Stats) -> bool:
    return "sees_invisible" in stats.flags or "invisible" not in get_stats(world, PLAYER_ID).flags


def roll_detection(world: World, position: Point, ai_state: AI) -> bool:
    """Return whether an unaware monster at `position` notices the visible player this turn."""
    distance_to_target = compute_distance(position, world.get_position(PLAYER_ID))
    if ai_state.state == "lurking":
        return distance_to_target <= 1
    flags = get_stats(world, world.creature_by_position[position]).flags
    if "vigilant" in flags and ai_state.state != "asleep":
        return True
    return roll_chance(
        world.rng,
        DETECTION_CHANCE[ai_state.state]
        / distance_to_target
        / get_stats(world, PLAYER_ID).get_multiplier("stealth"),
    )


def find_nearest_enemy(
    world: World, entity: int, candidates: list[int], player_visible: bool
) -> int | None:
    """Return the nearest enemy of `entity`, or None.

    It is the player, if `player_visible`, or one of `candidates` that is awake, in sight and of the
    opposing faction.
    """
    if not candidates:
        return PLAYER_ID if player_visible else None
    floor, position = world.floor, world.get_position(entity)
    nearest, nearest_distance = (
        (PLAYER_ID, compute_distance(position, world.get_position(PLAYER_ID)))
        if player_visible
        else (None, floor.sight_radius)
    )
    enemy_faction = OPPOSING_FACTIONS[world.get_component(entity, Creature).faction]
    for other in candidates:
        if (
            world.is_alive(other)
            and compute_distance(position, other_position := world.get_position(other))
            < nearest_distance
        ):
            awake = world.get_component(other, AI).state not in ("asleep", "lurking")
            opposed = world.get_component(other, Creature).faction == enemy_faction
            if (
                awake
                and opposed
                and is_line_clear(floor, get_terrain_table().transparent, position, other_position)
            ):
                nearest, nearest_distance = other, compute_distance(position, other_position)
    return nearest


def alert_monster(world: World, entity: int, goal: Point) -> None:
    """Make `entity` hunt towards `goal`. If it was not hunting and has the `shouts` flag, emit a
    `Noise`.
    """
    ai_state = world.get_component(entity, AI)
    previous_state, ai_state.state, ai_state.goal, ai_state.path = (
        ai_state.state,
        "hunting",
        goal,
        [],
    )
    if previous_state == "hunting":
        return
    spec = get_monster_spec(world.get_component(entity, Creature).kind)
    if "shouts" in spec.flags:
        log_creature_message(world, entity, "creature.raised_alarm")
        world.emit_event(Noise(world.get_position(entity), SHOUT_RADIUS))
    elif previous_state == "lurking":
        log_creature_message(
            world, entity, "creature.animated" if "construct" in spec.tags else "creature.stirred"
        )
