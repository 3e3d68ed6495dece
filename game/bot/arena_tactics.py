"""Bot tactics that follow a boss's `arena` hints, which the player reads by examining it."""

from game.bot.combat_tactics import approach_target, attack_in_reach
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Enemy, Observation
from game.content.registry import get_content
from game.content.schemas.creatures import Arena
from game.core.geometry import compute_distance
from game.core.masks import Mask, dilate_mask
from game.model.commands import Command, Wait
from game.model.terrain import get_terrain_table
from game.rules.fixture_queries import find_remembered_fixtures

MAX_ARENA_STEPS = 60  # for each floor; after these, the bot fights in place
MAX_DEVICE_DISTANCE = 14  # steps
MAX_LURE_DISTANCE = 6  # steps
MAX_DEVICE_USES = 3  # for each cell, since a boss may reset a device


def compute_tag_mask(observation: Observation, tag: str) -> Mask:
    """Return the remembered cells in which a creature would have the position tag `tag`."""
    floor, (prefix, _, key) = observation.floor, tag.partition(":")
    if prefix == "by":
        positions = find_remembered_fixtures(observation.world, observation.player_position, key)
        return dilate_mask(floor.create_mask(positions))
    if prefix not in ("on", "beside"):
        return floor.create_mask(())
    terrain_mask: Mask = floor.memory == get_terrain_table().code_by_id[key]
    return terrain_mask if prefix == "on" else dilate_mask(terrain_mask)


def _find_arena_boss(observation: Observation, navigator: Navigator) -> tuple[Enemy, Arena] | None:
    if navigator.arena_steps >= MAX_ARENA_STEPS or "pinned" in observation.stats.flags:
        return None
    return next(((e, e.spec.arena) for e in observation.attackers if e.spec.arena), None)


def _move_towards(
    observation: Observation, navigator: Navigator, goal_mask: Mask, max_distance: int
) -> Command | None:
    move = navigator.plan_evasive_path(observation, "arena", goal_mask)
    if not move or len(navigator.path) > max_distance:
        return None
    navigator.arena_steps += 1
    return move


def use_arena_device(observation: Observation, navigator: Navigator) -> Command | None:
    """Move to the nearest of the boss's `devices`, and use it."""
    if not (match := _find_arena_boss(observation, navigator)):
        return None
    positions = [
        position
        for fixture_id in match[1].devices
        for position in find_remembered_fixtures(observation.world, match[0].position, fixture_id)
        # A fixture with offers has a price, and looks the same after use.
        if navigator.interaction_attempts[position]
        < (1 if get_content().fixture[fixture_id].offers else MAX_DEVICE_USES)
    ]
    for position in positions:
        if compute_distance(position, observation.player_position) == 1:
            navigator.interaction_attempts[position] += 1
            return create_move(observation, position)
    if not positions:
        return None
    goal_mask = dilate_mask(observation.floor.create_mask(positions))
    return _move_towards(observation, navigator, goal_mask, MAX_DEVICE_DISTANCE)


def attack_with_hit_effect(observation: Observation, navigator: Navigator) -> Command | None:
    """Attack a protected boss in melee while a timed status adds an effect to the player's hit."""
    specs = get_content().status
    if not any(turns and specs[key].on_hit for key, turns in observation.statuses.items()):
        return None
    boss = next((e for e in observation.attackers if e.spec.bonus.get("protection")), None)
    if not boss or not boss.spec.boss or boss.stats.bonuses["protection"] <= 0:
        return None
    return attack_in_reach(observation, navigator) or approach_target(observation, navigator)


def plan_boss_lure(observation: Observation, navigator: Navigator) -> Command | None:
    """Stand on a cell with the boss's `lure` tag, then step back so that it follows."""
    match = _find_arena_boss(observation, navigator)
    if not match or not match[1].lure:
        return None
    boss, lure_mask = match[0], compute_tag_mask(observation, match[1].lure)
    if boss.winding_up or lure_mask.item(boss.position):
        return None
    if not lure_mask.item(observation.player_position):
        return _move_towards(observation, navigator, lure_mask, MAX_LURE_DISTANCE)
    navigator.arena_steps += 1
    if boss.distance > 1:
        return Wait()
    # The cell opposite the boss is the one that makes it step into the vacated cell.
    costs, (boss_x, boss_y) = navigator.cost_map.compute_costs(allow_threatened=True), boss.position
    position = max(
        filter(costs.item, observation.floor.list_neighbours(observation.player_position)),
        key=lambda cell: (cell[0] - boss_x) ** 2 + (cell[1] - boss_y) ** 2,
        default=boss.position,
    )
    return (
        create_move(observation, position)
        if compute_distance(position, boss.position) > 1
        else None
    )
