"""Bot tactics against the rules of side branches, which are stated at their entrances."""

from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.content.schemas import effects as fx
from game.content.schemas.creatures import StatusSpec
from game.core.geometry import compute_distance
from game.model.commands import Command
from game.rules.branch_rules import find_floor_rule
from game.rules.resources import get_resource


def avoid_rule_trigger(observation: Observation, navigator: Navigator) -> Command | None:
    """Step aside one turn before a rule's counter reaches its threshold, if a step helps."""
    if not observation.attackers or observation.attackers[0].distance > 1:
        return None
    if not (rule := find_floor_rule(observation.floor.floor_id)):
        return None
    if not (trigger := _find_imminent_trigger(observation, rule)):
        return None
    floor, start = observation.floor, observation.player_position
    harmful_tags = [
        tag
        for effect in fx.iter_nested_effects(trigger.effects)
        if isinstance(effect, fx.Damage)
        for tag in effect.only
    ]
    is_reduced_by_moving = any(isinstance(effect, fx.Resource) for effect in rule.on_move)
    if not is_reduced_by_moving and f"on:{floor.get_terrain(start).id}" not in harmful_tags:
        return None
    costs = navigator.cost_map.compute_costs(allow_threatened=True)
    candidates = [
        position
        for position in floor.list_neighbours(start)
        if costs.item(position)
        and f"on:{floor.get_remembered_terrain(position).id}" not in harmful_tags
    ]
    position = min(
        candidates,
        key=lambda cell: sum(
            compute_distance(cell, enemy.position) == 1 for enemy in observation.attackers
        ),
        default=None,
    )
    return create_move(observation, position) if position else None


def _find_imminent_trigger(observation: Observation, rule: StatusSpec) -> fx.Group | None:
    """Return the `each_turn` group of `rule` whose resource is 1 below its threshold."""
    for effect in rule.each_turn:
        if isinstance(effect, fx.Group) and effect.when:
            for resource_id, threshold in effect.when.at_least.items():
                if get_resource(observation.world, resource_id) + 1 >= threshold:
                    return effect
    return None
