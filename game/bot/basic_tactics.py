"""The `basic` style's fight policy. Its win rate measures how much the game asks beyond it."""

from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.bot.power_scoring import estimate_healing
from game.model.commands import Attack, Command
from game.rules.damage import is_damage_immune

HEAL_HP_FRACTION = 0.4


def drink_at_low_hp(observation: Observation, navigator: Navigator) -> Command | None:
    """Use a healing item in a fight, at or under `HEAL_HP_FRACTION` of maximum HP."""
    if not observation.attackers or observation.hp > HEAL_HP_FRACTION * observation.max_hp:
        return None
    options = observation.inventory_view.power_options
    best = max(options, key=lambda option: estimate_healing(observation, option), default=None)
    return best.command if best and estimate_healing(observation, best) else None


def sidestep_telegraph(observation: Observation, navigator: Navigator) -> Command | None:
    """Step from a telegraphed cell towards the nearest unmarked one, if that is within 2 steps."""
    if observation.player_position not in observation.telegraphed_cells:
        return None
    safe_mask = navigator.cost_map.compute_costs(allow_threatened=True) > 0
    for position in observation.floor.list_neighbours(observation.player_position):
        if safe_mask.item(position):
            return create_move(observation, position)
    move = navigator.plan_unsafe_path(observation, "dodge", safe_mask, through_monsters=False)
    return move if len(navigator.path) <= 2 else None


def attack_adjacent(observation: Observation, navigator: Navigator) -> Command | None:
    """Attack the first adjacent enemy that can be damaged."""
    return next(
        (
            Attack(target=enemy.position)
            for enemy in observation.enemies
            if enemy.distance == 1 and not is_damage_immune(observation.world, enemy.entity)
        ),
        None,
    )
