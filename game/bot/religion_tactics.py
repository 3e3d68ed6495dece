"""Bot tactics for joining a god and keeping its conduct.

The bot confirms a violation in combat only to survive; any other forbidden command falls through to
the next tactic. Invoked powers are scored like any other spell.
"""

from msgspec.structs import replace

from game.actions.conduct import describe_violation
from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.bot.power_scoring import iter_power_options
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.model.commands import Attack, Cast, Command, JoinGod, TakeStairs, Wait
from game.rules.religion import (
    find_altar_god,
    get_god,
    get_gods_by_altar,
    get_piety,
    get_wrath_floor_counts,
)

MAX_WAKE_TURNS = 5  # consecutive turns spent waiting beside one protected enemy
EMERGENCY_HP_FRACTION = 0.8  # of current HP, expected to be lost in the fight
HEALING_PIETY_RESERVE = 45  # a boss fight earns no piety, and can need several casts
CONVERSION_MIN_TURNS_TO_KILL = 1.5  # a weaker enemy is not worth converting


def join_god(observation: Observation, navigator: Navigator) -> Command | None:
    """Walk to the first altar that is seen and worship there, once in a run."""
    world, floor = observation.world, observation.floor
    if observation.attackers or get_god(world) or get_wrath_floor_counts(world):
        return None
    if find_altar_god(world):
        return JoinGod()
    altar_positions = [
        position
        for position, remembered_entities in floor.remembered_entities.items()
        if remembered_entities[0].fixture in get_gods_by_altar()
        and not navigator.is_in_monster_room(position)
    ]
    if not altar_positions:
        return None
    return navigator.resume_path(observation, "altar") or navigator.plan_safe_path(
        observation, "altar", floor.create_mask(altar_positions)
    )


def wake_protected_enemy(observation: Observation, navigator: Navigator) -> Command | None:
    """Wait beside a sleeping enemy that the conduct forbids striking."""
    god, enemies = get_god(observation.world), observation.enemies
    if not god or not enemies or observation.attackers or navigator.wait_turns >= MAX_WAKE_TURNS:
        return None
    attack = Attack(target=enemies[0].position)
    if enemies[0].distance <= 2 and describe_violation(observation.world, god, attack):
        navigator.wait_turns += 1
        return Wait()
    return None


def convert_enemy(observation: Observation, navigator: Navigator) -> Command | None:
    """Cast a spell that turns a wounded enemy into an ally."""
    for option in iter_power_options(observation) if observation.attackers else ():
        match option.command, option.power.effects[:1]:
            case Cast(), (fx.Turn(side="ally") as effect,):
                for enemy in observation.attackers:
                    if (
                        not enemy.spec.boss
                        and not enemy.spec.offers
                        and enemy.distance <= option.power.range
                        and enemy.health_percent <= effect.below
                        and enemy.turns_to_kill >= CONVERSION_MIN_TURNS_TO_KILL
                    ):
                        return replace(option.command, target=enemy.position)
    return None


def resolve_forbidden_descent(observation: Observation, navigator: Navigator) -> Command | None:
    """On down stairs that the conduct forbids, reveal the floor's secrets.

    If no spell can, accept the violation, because the alternative is to starve on this floor.
    """
    world, position = observation.world, observation.player_position
    if (
        navigator.path_purpose not in ("leave", "risk")
        or observation.floor.get_terrain(position).stair != "down"
        or not (god := get_god(world))
        or not describe_violation(world, god, TakeStairs())
    ):
        return None
    for option in iter_power_options(observation):
        if _can_reveal_secrets(option.power) and isinstance(option.command, Cast):
            navigator.path_purpose = ""
            return option.command
    return TakeStairs(accepts_violation=True)


def _can_reveal_secrets(power: fx.Power) -> bool:
    return any(isinstance(e, fx.Reveal) and e.what == "secrets" for e in power.effects)


def _can_heal(power: fx.Power) -> bool:
    return any(isinstance(effect, fx.Heal) and not effect.only for effect in power.effects)


def is_piety_reserved(observation: Observation, command: Command) -> bool:
    """Return whether `command` would leave too little piety for a more important power.

    A power is more important if it costs more, or if `resolve_forbidden_descent` needs it.
    The most important power is kept for emergencies.
    """
    if not isinstance(command, Cast) or not (god := get_god(observation.world)):
        return False
    spells = get_content().spell
    if not (cost := spells[command.spell].cost.get(god.piety, 0)):
        return False
    reserves = [
        max(other_cost, HEALING_PIETY_RESERVE) if _can_heal(spells[key].power) else other_cost
        for key in god.grants
        if (other_cost := spells[key].cost.get(god.piety, 0)) > cost
        or _can_reveal_secrets(spells[key].power)
    ]
    if not reserves:
        return observation.expected_hp_loss < EMERGENCY_HP_FRACTION * observation.hp
    return get_piety(observation.world) - cost < max(reserves)
