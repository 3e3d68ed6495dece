"""Handlers for effects on the player's resources and cooldowns."""

from game.content.schemas import effects as fx
from game.core.geometry import Point
from game.ecs.components import StatusEffects
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID
from game.effects.context import EffectContext
from game.rules.abilities import get_ability_id
from game.rules.resources import get_resource, set_resource


def apply_resource_effect(context: EffectContext, effect: fx.Resource, centre: Point) -> None:
    base_amount = 0 if effect.reset else get_resource(context.world, effect.resource)
    set_resource(context.world, effect.resource, base_amount + context.roll_amount(effect))


def apply_refresh_effect(context: EffectContext, effect: fx.Refresh, centre: Point) -> None:
    world = context.world
    cooldowns = world.get_component(PLAYER_ID, StatusEffects).cooldowns
    spell_id = effect.spell or get_ability_id(world)
    if not effect.turns:
        cooldowns.pop(spell_id, None)
    elif spell_id in cooldowns:
        cooldowns[spell_id] -= effect.turns * TICKS_PER_TURN
