"""Bot tactics for healing, escaping, eating and resting."""

from msgspec.structs import replace

from game.actions.conduct import describe_violation
from game.autoplay.landmarks import find_known_stairs
from game.bot.inventory_view import get_nutrition
from game.bot.navigation import Navigator
from game.bot.observation import Enemy, Observation
from game.bot.power_scoring import estimate_healing, is_escape_option, iter_power_options
from game.content.registry import get_content
from game.core.geometry import Point, compute_distance
from game.core.portable_math import sum_in_order
from game.model.commands import Command, TakeStairs, Use, Wait
from game.model.terrain import get_terrain_table
from game.rules.progression import MAX_FOOD
from game.rules.religion import get_god
from game.rules.stats import get_max_mana

MAX_RETREATS_PER_FLOOR = 5
MIN_FOOD_FOR_FULL_REST = 700  # turns; with less, rest only at low HP
EAT_THRESHOLD_TURNS = 60  # turns of food
STARVATION_HP_FRACTION = 0.4  # below this, a starving player eats even if a god forbids it
MAX_BOSS_RESTS = 4  # on one floor; after these, fight to the end
BOSS_REST_HP_FRACTION = 0.3  # above this, resting would only let a wounded boss recover
SURPLUS_POTION_COUNT = 3
SURPLUS_HEAL_MARGIN = 1.25  # multiplies worst-case damage when potions are in surplus


def _is_hp_critical(observation: Observation, margin: float = 1) -> bool:
    return (
        observation.hp <= 0.6 * observation.max_hp
        and observation.hp <= margin * observation.worst_turn_damage
    )


def use_healing(observation: Observation, navigator: Navigator) -> Command | None:
    """Heal when the next turn could be fatal, or slightly earlier with surplus potions."""
    if not _is_hp_critical(observation, SURPLUS_HEAL_MARGIN):
        return None
    incoming_damage = sum_in_order(
        enemy.damage_dealt
        for enemy in observation.attackers
        if enemy.distance <= 2 or enemy.has_ranged_attack
    )
    healing_options = [
        (estimate_healing(observation, option), option)
        for option in iter_power_options(observation)
    ]
    healing_options = [
        (healed_hp, candidate)
        for healed_hp, candidate in healing_options
        if healed_hp > 1.3 * incoming_damage
    ]
    # Prefer a renewable option, but only if it heals enough.
    if renewable_options := [
        candidate
        for healed_hp, candidate in healing_options
        if candidate.renewable and observation.hp + healed_hp > observation.worst_turn_damage
    ]:
        return renewable_options[0].command
    if not healing_options:
        return None
    best_command = max(healing_options, key=lambda candidate: candidate[0])[1].command
    has_surplus = (
        isinstance(best_command, Use)
        and observation.items[best_command.letter].count >= SURPLUS_POTION_COUNT
    )
    return best_command if has_surplus or _is_hp_critical(observation) else None


def escape_fight(observation: Observation, navigator: Navigator) -> Command | None:
    """Use an escape power in a losing fight; as a last resort, drink an unidentified potion."""
    if (
        not _is_hp_critical(observation)
        or not observation.attackers
        or observation.expected_hp_loss <= observation.hp / 2
    ):
        return None
    if escapes := [
        option
        for option in iter_power_options(observation)
        if is_escape_option(observation, option)
    ]:
        return escapes[0].command
    if observation.expected_hp_loss > observation.hp and not _can_outrun(observation):
        return next(
            (
                Use(c)
                for c, item_class in observation.inventory_view.unidentified
                if item_class == "potion"
            ),
            None,
        )
    return None


def violate_conduct_to_survive(observation: Observation, navigator: Navigator) -> Command | None:
    """When the next turn could be fatal, heal or escape with an item that the god forbids."""
    if not _is_hp_critical(observation) or observation.expected_hp_loss <= observation.hp:
        return None
    if not (god := get_god(observation.world)):
        return None
    for option in observation.inventory_view.power_options:
        is_useful = (
            is_escape_option(observation, option)
            or estimate_healing(observation, option) > observation.worst_turn_damage
        )
        if is_useful and describe_violation(observation.world, god, option.command):
            return replace(option.command, accepts_violation=True)
    return None


def _can_outrun(observation: Observation) -> bool:
    return observation.stats.flags.isdisjoint(("pinned", "confused")) and all(
        enemy.stats.move_ticks >= observation.stats.move_ticks
        for enemy in _find_aware_attackers(observation)
    )


def _find_aware_attackers(observation: Observation) -> list[Enemy]:
    """Return the attackers that can both see and damage the player."""
    is_invisible = "invisible" in observation.stats.flags
    return [
        enemy
        for enemy in observation.attackers
        if enemy.damage_dealt and (not is_invisible or "sees_invisible" in enemy.stats.flags)
    ]


def retreat_upstairs(observation: Observation, navigator: Navigator) -> Command | None:
    """Leave a losing fight by the up stairs, in order to rest."""
    if not observation.player.food and not observation.inventory_view.food_reserve:
        return None  # no regeneration while starving
    fleeing = navigator.path_purpose == "flee" and observation.hp < 0.7 * observation.max_hp
    if not fleeing and (
        navigator.retreat_count >= MAX_RETREATS_PER_FLOOR or not _is_losing_fight(observation)
    ):
        return None
    floor = observation.floor
    stairs = [
        position
        for position in find_known_stairs(floor)
        if floor.get_remembered_terrain(position).stair == "up"
    ]
    if observation.player_position in stairs:
        navigator.path_purpose = ""
        navigator.retreat_count += not fleeing
        return TakeStairs(accepts_violation=True)
    if not _can_outrun(observation):
        return None
    move = navigator.resume_path(observation, "flee") or navigator.plan_safe_path(
        observation, "flee", floor.create_mask(stairs), allow_threatened=True
    )
    if not move or _is_threatened(observation, navigator.path[-1]):
        navigator.path_purpose = ""
        return None
    navigator.retreat_count += not fleeing
    return move


def _is_losing_fight(observation: Observation) -> bool:
    if not observation.attackers or observation.expected_hp_loss < 0.7 * observation.hp:
        return False
    if "invisible" in observation.stats.flags and observation.hp < 0.6 * observation.max_hp:
        return True
    # A boss would regenerate fully while the player rests.
    if any(enemy.spec.boss for enemy in observation.attackers):
        has_healing = any(
            estimate_healing(observation, option)
            for option in observation.inventory_view.power_options
        )
        return observation.hp <= 1.5 * observation.worst_turn_damage and not has_healing
    return observation.hp <= max(
        observation.worst_turn_damage,
        observation.max_hp * (0.55 if observation.expected_hp_loss > 2 * observation.hp else 0.35),
    )


def _is_threatened(observation: Observation, position: Point) -> bool:
    return any(
        compute_distance(enemy.position, position) <= enemy.stats.reach
        for enemy in _find_aware_attackers(observation)
    )


def enter_water(observation: Observation, navigator: Navigator) -> Command | None:
    """Move into nearby water to remove a status that water ends, such as burning."""
    specs = get_content().status
    turns = max(
        (n for s, n in observation.statuses.items() if "water" in specs[s].broken_by), default=0
    )
    if turns < 3 or (observation.attackers and observation.attackers[0].distance == 1):
        return None
    move = navigator.plan_safe_path(
        observation, "wash", get_terrain_table().wet.take(observation.floor.memory)
    )
    return move if len(navigator.path) < turns else None


def eat_food(observation: Observation, navigator: Navigator) -> Command | None:
    """Eat the largest food item that fits once food falls to `EAT_THRESHOLD_TURNS`."""
    is_under_attack = observation.attackers and (
        observation.player.food or observation.attackers[0].distance <= 2
    )
    if observation.player.food > EAT_THRESHOLD_TURNS or is_under_attack:
        return None
    food_items = [
        (food, c) for c, item in observation.items.items() if (food := get_nutrition(item))
    ]
    fitting_items = [
        food_item
        for food_item in food_items
        if food_item[0] + observation.player.food <= MAX_FOOD + EAT_THRESHOLD_TURNS
    ]
    if not fitting_items:
        return None
    # A god's penalty for eating is better than death by starvation.
    is_desperate = (
        not observation.player.food and observation.hp < STARVATION_HP_FRACTION * observation.max_hp
    )
    return Use(max(fitting_items)[1], accepts_violation=is_desperate)


def _can_rest_near_enemies(observation: Observation) -> bool:
    """Return whether HP is below half and every attacker is a distant, non-boss melee monster."""
    are_distant = all(
        enemy.distance > 3 and not enemy.has_ranged_attack and not enemy.spec.boss
        for enemy in observation.attackers
    )
    return are_distant and observation.hp < observation.max_hp / 2


def rest_to_recover(observation: Observation, navigator: Navigator) -> Command | None:
    """Wait for HP and mana to regenerate and harmful statuses to expire, if food allows."""
    if not observation.player.food or (
        observation.attackers and not _can_rest_near_enemies(observation)
    ):
        return None
    if navigator.wounded_boss_position and navigator.path_purpose != "rest":
        is_healthy = observation.hp > BOSS_REST_HP_FRACTION * observation.max_hp
        if is_healthy or navigator.boss_rest_count >= MAX_BOSS_RESTS:
            return None
    specs = get_content().status
    if any(turns and specs[status].harmful for status, turns in observation.statuses.items()):
        return Wait()
    resting = navigator.path_purpose == "rest"
    is_low_on_mana = observation.player.spells and observation.player.mana < get_max_mana(
        observation.world
    ) * (0.7 if resting else 0.3)
    if observation.hp >= observation.max_hp * (0.95 if resting else 0.75) and not is_low_on_mana:
        return None
    if "no_regeneration" in observation.stats.flags:
        return None
    if observation.hp < 0.7 * observation.max_hp and observation.player.spells:
        for option in iter_power_options(observation):
            if option.renewable and estimate_healing(observation, option):
                return option.command
    if (
        observation.hp > 0.6 * observation.max_hp
        and observation.player.food + observation.inventory_view.food_reserve
        < MIN_FOOD_FOR_FULL_REST
    ):
        return None
    navigator.boss_rest_count += bool(navigator.wounded_boss_position) and not resting
    navigator.path_purpose = "rest"
    return Wait()
