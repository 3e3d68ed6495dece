"""Bot tactics for when enemies are visible."""

from game.actions.conduct import is_command_forbidden
from game.autoplay.landmarks import get_harmful_field_name
from game.bot.aim_scoring import evaluate_power
from game.bot.effect_scoring import score_hook
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Enemy, Observation
from game.bot.power_scoring import estimate_healing, iter_power_options
from game.bot.religion_tactics import is_piety_reserved
from game.core.geometry import (
    ORTHOGONALS,
    Point,
    add_points,
    compute_distance,
    get_square_area,
)
from game.core.pathfinding import compute_distance_map
from game.model.commands import Attack, Command, Wait
from game.model.terrain import get_terrain_table
from game.rules.player_knowledge import is_parrying
from game.rules.telegraphs import is_player_tracked

MAX_CHASE_STEPS = 30  # steps without damaging the target
STALEMATE_TURNS = 2000  # on one floor; after this, ignore a boss's endless summons
MAX_WAIT_TURNS = 6  # for an enemy to approach
MAX_CHOKEPOINT_DISTANCE = 5  # steps
DODGE_LOOKAHEAD_STEPS = 3  # along the current path
MAX_DODGE_STEPS = 3  # under attack, fight instead if safety is farther
TRIVIAL_FIGHT_HP_FRACTION = 0.1  # below this share of current HP, use only melee
MIN_POWER_HP_FRACTION = 0.15  # above this share of current HP, use renewable powers
MELEE_MARGIN = 1.15  # the score that an action needs to replace a melee attack
HARD_FIGHT_HP_FRACTION = 0.75  # above this share of current HP, use consumables


def rank_targets(observation: Observation, navigator: Navigator) -> list[Enemy]:
    """Return the enemies worth attacking, highest priority first."""
    monster_ids = {enemy.spec.id for enemy in observation.enemies}
    is_stalemate = navigator.turn_count > STALEMATE_TURNS
    enemies = [
        enemy
        for enemy in observation.enemies
        if "invulnerable" not in enemy.stats.flags
        and not is_parrying(enemy.stats)
        and monster_ids.isdisjoint(enemy.spec.shielded_by)
        and (
            navigator.chase_steps[enemy.entity] < MAX_CHASE_STEPS
            or (is_stalemate and enemy.spec.boss)
            or (enemy.distance == 1 and enemy.awake)
        )
        and not (navigator.shield_source_ids and enemy.spec.shielded_by)
        and (
            enemy.distance == 1
            or (
                "aquatic" not in enemy.spec.flags
                and not navigator.is_in_monster_room(enemy.position)
            )
        )
    ]
    if is_stalemate:
        enemies = [enemy for enemy in enemies if enemy.spec.boss] or enemies
    reach = observation.stats.reach
    return sorted(
        enemies,
        key=lambda f: (
            not f.awake,
            max(f.distance, reach),
            "support" not in f.stats.tags,
            -(f.damage_dealt + 1) / f.turns_to_kill,
        ),
    )


def attack_in_reach(observation: Observation, navigator: Navigator) -> Command | None:
    """Attack the highest-priority target within weapon reach."""
    enemy = next(
        (
            enemy
            for enemy in rank_targets(observation, navigator)
            if enemy.distance <= observation.stats.reach
        ),
        None,
    )
    return Attack(target=enemy.position) if enemy else None


def approach_target(observation: Observation, navigator: Navigator) -> Command | None:
    """Move towards the highest-priority target, or its last seen position."""
    for enemy in rank_targets(observation, navigator)[:3]:
        if enemy.distance == 1:
            return Wait()  # charmed or afraid
        navigator.chase_steps[enemy.entity] += 1
        path_leads_to_enemy = (
            navigator.path and compute_distance(navigator.path[0], enemy.position) <= 1
        )
        move = navigator.resume_path(observation, "hunt") if path_leads_to_enemy else None
        adjacent_mask = observation.floor.create_mask(())
        adjacent_mask[get_square_area(enemy.position, 1).slices] = True
        if move := move or navigator.plan_safe_path(
            observation, "hunt", adjacent_mask, allow_threatened=True
        ):
            return move
        if observation.telegraphed_cells or enemy.spec.boss:
            return Wait()
        navigator.chase_steps[enemy.entity] += 4
    return navigator.resume_path(observation, "hunt")


def avoid_hazards(observation: Observation, navigator: Navigator) -> Command | None:
    """Move off cells covered by a telegraphed attack or a harmful field."""
    if "pinned" in observation.stats.flags or not (
        (
            observation.player_position in observation.telegraphed_cells
            and not is_player_tracked(observation.world)
        )
        or _is_in_harmful_field(observation)
    ):
        return None
    safe_mask = navigator.cost_map.compute_costs(allow_threatened=True) > 0
    if safe_neighbours := [
        position
        for position in observation.floor.list_neighbours(observation.player_position)
        if safe_mask.item(position)
    ]:
        return create_move(
            observation, _choose_dodge_position(observation, navigator, safe_neighbours)
        )
    move = navigator.plan_unsafe_path(observation, "dodge", safe_mask, through_monsters=False)
    return move if len(navigator.path) <= MAX_DODGE_STEPS or not observation.attackers else None


def _choose_dodge_position(
    observation: Observation, navigator: Navigator, candidates: list[Point]
) -> Point:
    """Return the one of `candidates` that is best for the fight or, with no target, the path."""
    if targets := rank_targets(observation, navigator):
        return min(
            candidates,
            key=lambda position: (
                _count_extra_attackers(observation, position),
                compute_distance(position, targets[0].position),
            ),
        )
    # Repeating one dodge from an invulnerable sentry would undo every step past it.
    waypoint = (navigator.path[-DODGE_LOOKAHEAD_STEPS:] or [observation.player_position])[0]
    position = min(
        candidates,
        key=lambda position: (
            _count_extra_attackers(observation, position),
            navigator.dodge_counts[position],
            compute_distance(position, waypoint),
        ),
    )
    navigator.dodge_counts[position] += 1
    return position


def _count_extra_attackers(observation: Observation, position: Point) -> int:
    """Return the number of attackers, beyond the first, that can reach `position`."""
    return max(
        0,
        sum(
            compute_distance(enemy.position, position) <= enemy.stats.reach
            for enemy in observation.attackers
        )
        - 1,
    )


def _is_in_harmful_field(observation: Observation) -> bool:
    return bool(observation.floor.fields and get_harmful_field_name(observation.world))


def use_best_power(observation: Observation, navigator: Navigator) -> Command | None:
    """Use a spell, wand or missile that scores higher than a melee attack.

    Non-renewable items are used only in hard fights.
    """
    _, command = find_best_power(observation, navigator)
    if command:
        navigator.chase_steps[_list_power_targets(observation, navigator)[0].entity] += 1
    return command


def _list_power_targets(observation: Observation, navigator: Navigator) -> list[Enemy]:
    enemies = rank_targets(observation, navigator)
    return [enemy for enemy in enemies if enemy.awake or enemy.distance <= 3]


def find_best_power(observation: Observation, navigator: Navigator) -> tuple[float, Command | None]:
    """Return the best use of a power, if any, and its score above the threshold for using it."""
    if not (enemies := _list_power_targets(observation, navigator)):
        return 0, None
    enemy, hp_cost_fraction = enemies[0], observation.expected_hp_loss / observation.hp
    if hp_cost_fraction < TRIVIAL_FIGHT_HP_FRACTION:
        return 0, None
    melee_score = float(enemy.distance <= observation.stats.reach and enemy.damage_taken > 0)
    best: tuple[float, Command | None] = 0, None
    for option in iter_power_options(observation):
        if is_piety_reserved(observation, option.command):
            continue
        if option.missile:
            threshold = melee_score + (0.2 if enemy.awake else 9)
        elif option.renewable and hp_cost_fraction > MIN_POWER_HP_FRACTION:
            threshold = (
                0.5 + (9 if enemy.distance > 2 and option.power.aim == "self" else 0)
                if option.is_free_action
                else max(melee_score * MELEE_MARGIN, 0.5)
            )
        elif (
            hp_cost_fraction > HARD_FIGHT_HP_FRACTION
            and (enemy.distance <= 2 or option.power.aim != "self")
            and not estimate_healing(observation, option)  # kept for `use_healing`
        ):
            threshold = 1.7
        else:
            continue
        if threshold < 9:
            score, command = evaluate_power(observation, option, enemy)
            priority = score - threshold + 9 * option.is_free_action
            if (
                score > threshold
                and priority > best[0]
                and not is_command_forbidden(observation.world, command)
            ):
                best = priority, command
    return best


def wait_for_enemies(observation: Observation, navigator: Navigator) -> Command | None:
    """Retreat to a chokepoint against a group, or wait for a single enemy to attack it first."""
    approaching = [enemy for enemy in observation.attackers if enemy.mobile and enemy.damage_dealt]
    if move := navigator.resume_path(observation, "doorway"):
        return move if not approaching or approaching[0].distance > 1 else None
    if not approaching or approaching[0].distance == 1 or navigator.wait_turns >= MAX_WAIT_TURNS:
        return None
    if any(enemy.has_ranged_attack or enemy.winding_up for enemy in approaching):
        return None
    is_group_without_boss = len(approaching) > 1 and not any(
        enemy.spec.boss for enemy in approaching
    )
    if (
        is_group_without_boss
        and observation.expected_hp_loss > observation.hp / 3
        and (chokepoints := _find_chokepoints(observation, approaching))
    ):
        navigator.wait_turns += 1
        return (
            navigator.plan_safe_path(
                observation, "doorway", observation.floor.create_mask(chokepoints)
            )
            or Wait()
        )
    is_in_reach_next_turn = approaching[0].distance == observation.stats.reach + 1
    if is_in_reach_next_turn and score_hook(observation, "on_wait") >= 0:
        navigator.wait_turns += 2
        return Wait()
    return None


def _find_chokepoints(observation: Observation, enemies: list[Enemy]) -> list[Point]:
    """Return nearby cells that `enemies` can reach only through an opening one cell wide."""
    floor = observation.floor
    walkable_mask = get_terrain_table().walkable.take(floor.memory)
    enemy_distances, player_distances = (
        compute_distance_map(walkable_mask, enemies[0].position),
        compute_distance_map(walkable_mask, observation.player_position),
    )
    return [
        position
        for position in get_square_area(
            observation.player_position, MAX_CHOKEPOINT_DISTANCE
        ).list_points()
        if floor.contains_point(position)
        and player_distances.item(position)
        <= min(MAX_CHOKEPOINT_DISTANCE, enemy_distances.item(position) - 2)
        for dx, dy in ORTHOGONALS
        if floor.contains_point(opening := add_points(position, (dx, dy)))
        and enemy_distances.item(opening) < enemy_distances.item(position)
        and floor.get_remembered_terrain(add_points(opening, (dy, dx))).solid
        and floor.get_remembered_terrain(add_points(opening, (-dy, -dx))).solid
    ]
