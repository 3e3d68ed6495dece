"""The handler of each effect type, by what it is applied to: a creature, an area or a point."""

from collections.abc import Callable
from typing import Any

from game.content.schemas import effects as fx
from game.core.geometry import Point
from game.effects.area_effects import (
    apply_devour_effect,
    apply_expose_effect,
    apply_field_effect,
    apply_place_effect,
    apply_raise_dead_effect,
    apply_react_effect,
    apply_shape_effect,
    apply_snatch_effect,
)
from game.effects.context import EffectContext
from game.effects.creature_effects import (
    apply_become_effect,
    apply_cure_effect,
    apply_damage_effect,
    apply_gain_effect,
    apply_grow_effect,
    apply_heal_effect,
    apply_push_effect,
    apply_split_effect,
    apply_status_effect,
    apply_steal_effect,
    apply_strike_effect,
    apply_teleport_effect,
    apply_turn_effect,
    apply_vanish_effect,
)
from game.effects.dispatch import apply_activate_effect, apply_burst_effect, apply_one_of_effect
from game.effects.gear_effects import apply_fetch_effect, apply_recharge_effect
from game.effects.item_effects import apply_alter_effect
from game.effects.manoeuvre_effects import apply_dash_effect, apply_lull_effect, apply_swap_effect
from game.effects.player_effects import apply_refresh_effect, apply_resource_effect
from game.effects.point_effects import (
    apply_drop_effect,
    apply_fall_effect,
    apply_leap_effect,
    apply_learn_effect,
    apply_noise_effect,
    apply_reveal_effect,
    apply_roll_boulder_effect,
    apply_say_effect,
    apply_set_flag_effect,
)
from game.effects.summon import apply_summon_effect
from game.effects.trap_effects import (
    apply_set_trap_effect,
    apply_take_trap_effect,
    apply_trigger_effect,
)
from game.effects.travel_effects import apply_rescue_effect, apply_travel_effect, apply_win_effect

CREATURE_EFFECT_HANDLERS: dict[type, Callable[[EffectContext, Any, int], None]] = {
    fx.Damage: apply_damage_effect,
    fx.Heal: apply_heal_effect,
    fx.Status: apply_status_effect,
    fx.Cure: apply_cure_effect,
    fx.Gain: apply_gain_effect,
    fx.Strike: apply_strike_effect,
    fx.Push: apply_push_effect,
    fx.Teleport: apply_teleport_effect,
    fx.Turn: apply_turn_effect,
    fx.Steal: apply_steal_effect,
    fx.Split: apply_split_effect,
    fx.Grow: apply_grow_effect,
    fx.Become: apply_become_effect,
    fx.Swap: apply_swap_effect,
    fx.Lull: apply_lull_effect,
    fx.Vanish: apply_vanish_effect,
}
AREA_EFFECT_HANDLERS: dict[type, Callable[[EffectContext, Any, list[Point]], None]] = {
    fx.Field: apply_field_effect,
    fx.React: apply_react_effect,
    fx.Shape: apply_shape_effect,
    fx.Place: apply_place_effect,
    fx.RaiseDead: apply_raise_dead_effect,
    fx.Devour: apply_devour_effect,
    fx.Snatch: apply_snatch_effect,
    fx.Dash: apply_dash_effect,
    fx.TakeTrap: apply_take_trap_effect,
    fx.Trigger: apply_trigger_effect,
    fx.Fetch: apply_fetch_effect,
    fx.Expose: apply_expose_effect,
}
POINT_EFFECT_HANDLERS: dict[type, Callable[[EffectContext, Any, Point], None]] = {
    fx.Summon: apply_summon_effect,
    fx.SetTrap: apply_set_trap_effect,
    fx.Leap: apply_leap_effect,
    fx.Drop: apply_drop_effect,
    fx.Reveal: apply_reveal_effect,
    fx.Noise: apply_noise_effect,
    fx.RollBoulder: apply_roll_boulder_effect,
    fx.Fall: apply_fall_effect,
    fx.Say: apply_say_effect,
    fx.SetFlag: apply_set_flag_effect,
    fx.Learn: apply_learn_effect,
    fx.Win: apply_win_effect,
    fx.Travel: apply_travel_effect,
    fx.Rescue: apply_rescue_effect,
    fx.Alter: apply_alter_effect,
    fx.Resource: apply_resource_effect,
    fx.Recharge: apply_recharge_effect,
    fx.Refresh: apply_refresh_effect,
    fx.Burst: apply_burst_effect,
    fx.Activate: apply_activate_effect,
    fx.OneOf: apply_one_of_effect,
}
