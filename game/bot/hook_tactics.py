"""Bot tactics that wait, search, step or eat because of the hooks that those actions run."""

from collections.abc import Iterator

from game.actions.conduct import is_command_forbidden
from game.bot.combat_tactics import (
    MAX_WAIT_TURNS,
    MELEE_MARGIN,
    MIN_POWER_HP_FRACTION,
    find_best_power,
)
from game.bot.effect_scoring import TERRAIN_SCORE, score_hook
from game.bot.inventory_view import get_nutrition
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.geometry import Point, compute_distance
from game.model.commands import Command, Search, Use, Wait
from game.rules.progression import MAX_FOOD

MIN_PREPARATION_SCORE = 0.3  # while no enemy is within reach
MAX_ADJACENT_HOOK_TURNS = 2  # between attacks; a boss that is not attacked recovers
MAX_PREPARATION_DISTANCE = 4  # to the nearest attacker


def trigger_best_hook(observation: Observation, navigator: Navigator) -> Command | None:
    """Take the action whose hook scores highest, if it beats every power and plain attack."""
    attackers = observation.attackers
    if (
        not attackers
        or navigator.wait_turns >= MAX_WAIT_TURNS
        or attackers[0].distance > MAX_PREPARATION_DISTANCE
        or observation.expected_hp_loss < MIN_POWER_HP_FRACTION * observation.hp
        or (navigator.path_purpose == "doorway" and navigator.is_following_path(observation))
    ):
        return None
    is_engaged = attackers[0].distance <= observation.stats.reach or any(
        enemy.has_ranged_attack or enemy.winding_up for enemy in attackers
    )
    if attackers[0].distance == 1 and navigator.wait_turns >= MAX_ADJACENT_HOOK_TURNS:
        return None
    score, command = max(
        _iter_hook_actions(observation, navigator), key=lambda action: action[0], default=(0, None)
    )
    margin = score - (MELEE_MARGIN if is_engaged else MIN_PREPARATION_SCORE)
    if margin <= 0 or margin <= find_best_power(observation, navigator)[0]:
        return None
    navigator.wait_turns += 1
    return command


def _iter_hook_actions(
    observation: Observation, navigator: Navigator
) -> Iterator[tuple[float, Command]]:
    hooks = observation.stats.hooks
    wait_score = _score_waiting(observation, observation.player_position)
    yield wait_score, Wait()
    yield score_hook(observation, "on_search"), Search()
    for letter, item in observation.items.items() if hooks["on_eat"] else ():
        is_edible = 0 < get_nutrition(item) <= MAX_FOOD - observation.player.food
        if is_edible and not is_command_forbidden(observation.world, Use(letter)):
            yield score_hook(observation, "on_eat"), Use(letter)
    if not (hooks["on_move"] or hooks["on_wait"] or _list_required_user_tags(observation)):
        return
    for position in _list_safe_steps(observation, navigator):
        score = score_hook(observation, "on_move", player_position=position)
        if observation.attackers[0].distance > 2:  # there is time to wait on better terrain
            score += _score_waiting(observation, position) - wait_score
        yield score, create_move(observation, position)


def _list_required_user_tags(observation: Observation) -> list[str]:
    """Return the tags that the player's combat hooks require of the player."""
    hooks = observation.stats.hooks
    return [
        tag
        for effects, _, _ in (*hooks["on_hit"], *hooks["on_kill"], *hooks["on_cast"])
        for effect in effects
        if effect.when
        for tag in effect.when.user
    ]


def _score_waiting(observation: Observation, position: Point) -> float:
    """Return the score of waiting at `position`, whose terrain may enable a combat hook."""
    terrain_tag = f"on:{observation.floor.get_remembered_terrain(position).id}"
    terrain_score = TERRAIN_SCORE * (terrain_tag in _list_required_user_tags(observation))
    return terrain_score + score_hook(observation, "on_wait", player_position=position)


def _list_safe_steps(observation: Observation, navigator: Navigator) -> list[Point]:
    """Return the free neighbours of the player at which as many attackers are adjacent as now."""
    if not observation.stats.flags.isdisjoint(("pinned", "confused")):
        return []
    costs = navigator.cost_map.compute_costs(allow_threatened=True)
    occupied_cells = [observation.world.get_position(m) for m in observation.visible_monsters]
    adjacent_count = sum(enemy.distance == 1 for enemy in observation.attackers)
    return [
        position
        for position in observation.floor.list_neighbours(observation.player_position)
        if costs.item(position)
        and position not in occupied_cells
        and position not in observation.telegraphed_cells
        and adjacent_count
        == sum(compute_distance(e.position, position) == 1 for e in observation.attackers)
    ]


def lift_trap(observation: Observation, navigator: Navigator) -> Command | None:
    """Search once beside each known trap, if searching lifts traps."""
    if observation.attackers or not any(
        isinstance(effect, fx.TakeTrap)
        for effects, _, _ in observation.stats.hooks["on_search"]
        for effect in fx.iter_nested_effects(effects)
    ):
        return None
    for position in observation.floor.list_neighbours(observation.player_position):
        for sighting in observation.floor.remembered_entities.get(position, ()):
            spec = get_content().fixture.get(sighting.fixture)
            if spec and spec.kind == "trap" and not navigator.interaction_attempts[position]:
                navigator.interaction_attempts[position] += 1
                return Search()
    return None
