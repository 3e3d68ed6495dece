"""Bot strategies: lists of tactics in priority order."""

from collections.abc import Callable
from typing import NamedTuple

from game.bot.arena_tactics import attack_with_hit_effect, plan_boss_lure, use_arena_device
from game.bot.basic_tactics import attack_adjacent, drink_at_low_hp, sidestep_telegraph
from game.bot.brewing_tactics import brew_item
from game.bot.build_tactics import choose_subclass, choose_talent
from game.bot.combat_tactics import (
    approach_target,
    attack_in_reach,
    avoid_hazards,
    use_best_power,
    wait_for_enemies,
)
from game.bot.consumable_tactics import (
    drop_least_valuable_item,
    try_unidentified_item,
    use_permanent_boosts,
)
from game.bot.counter_tactics import (
    attack_support,
    counter_windup,
    hold_position,
    lure_enemy,
    return_to_boss,
)
from game.bot.equipment_tactics import equip_best_item, upgrade_equipment
from game.bot.exploration_tactics import (
    descend_stairs,
    escape_enclosure,
    explore_nearest_goal,
    follow_unsafe_path,
    force_progress,
    pick_up_loot,
    search_for_secrets,
    search_for_traps,
    search_under_display_item,
    seek_shield_source,
    unlock_doors,
)
from game.bot.gear_tactics import (
    attack_with_lunge,
    choose_reward,
    map_surroundings,
    use_protective_artifact,
)
from game.bot.hook_tactics import lift_trap, trigger_best_hook
from game.bot.navigation import LootPolicy, Navigator
from game.bot.observation import Observation
from game.bot.religion_tactics import (
    convert_enemy,
    join_god,
    resolve_forbidden_descent,
    wake_protected_enemy,
)
from game.bot.shopping_tactics import buy_service, buy_ware
from game.bot.survival_tactics import (
    eat_food,
    enter_water,
    escape_fight,
    rest_to_recover,
    retreat_upstairs,
    use_healing,
    violate_conduct_to_survive,
)
from game.model.commands import Command

Tactic = Callable[[Observation, Navigator], Command | None]


class Strategy(NamedTuple):
    """A loot policy and the tactics to try, highest priority first."""

    loot_policy: LootPolicy
    tactics: tuple[Tactic, ...]


# These scan the inventory, so they run only without attackers and after a new message.
INVENTORY_TACTICS: tuple[Tactic, ...] = (
    choose_subclass,
    choose_talent,
    use_permanent_boosts,
    upgrade_equipment,
    equip_best_item,
    drop_least_valuable_item,
)

CAREFUL_TACTICS = (
    use_healing,
    counter_windup,
    follow_unsafe_path,
    avoid_hazards,
    escape_fight,
    violate_conduct_to_survive,
    hold_position,
    retreat_upstairs,
    enter_water,
    *INVENTORY_TACTICS,
    eat_food,
    rest_to_recover,
    convert_enemy,
    wake_protected_enemy,
    attack_with_hit_effect,
    use_arena_device,
    lure_enemy,
    attack_support,
    plan_boss_lure,
    use_protective_artifact,
    trigger_best_hook,
    use_best_power,
    attack_in_reach,
    attack_with_lunge,
    wait_for_enemies,
    approach_target,
    seek_shield_source,
    return_to_boss,
    search_under_display_item,
    pick_up_loot,
    choose_reward,
    map_surroundings,
    lift_trap,
    brew_item,
    search_for_traps,
    try_unidentified_item,
    join_god,
    resolve_forbidden_descent,
    explore_nearest_goal,
    unlock_doors,
    search_for_secrets,
    buy_ware,
    buy_service,
    descend_stairs,
    force_progress,
    escape_enclosure,
)
# Outside fights it plays as the careful style does, so it has the same gear and upgrades.
BASIC_TACTICS = (
    drink_at_low_hp,
    sidestep_telegraph,
    follow_unsafe_path,
    *INVENTORY_TACTICS,
    eat_food,
    rest_to_recover,
    wake_protected_enemy,
    attack_adjacent,
    *CAREFUL_TACTICS[CAREFUL_TACTICS.index(approach_target) :],
)
RECKLESS_TACTICS = (
    equip_best_item,
    eat_food,
    attack_in_reach,
    approach_target,
    pick_up_loot,
    explore_nearest_goal,
    descend_stairs,
    force_progress,
    escape_enclosure,
)
STRATEGIES = {
    "careful": Strategy("prudent", CAREFUL_TACTICS),
    "basic": Strategy("prudent", BASIC_TACTICS),
    "reckless": Strategy("idle", RECKLESS_TACTICS),
}
