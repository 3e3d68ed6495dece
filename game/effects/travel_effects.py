"""Handlers for effects that end the run or relocate the player."""

from game.content.schemas import effects as fx
from game.content.schemas.epilogues import GREATER_WIN_FLAG
from game.core.geometry import Point
from game.ecs.run_state import FloorTransition
from game.effects.context import EffectContext
from game.rules.quest_flags import set_flag
from game.rules.stranding import rescue_player


def apply_win_effect(context: EffectContext, effect: fx.Win, centre: Point) -> None:
    if (run := context.world.run).outcome != "playing":
        return
    if effect.greater:
        set_flag(context.world, GREATER_WIN_FLAG)
    run.outcome, run.end_cause = "won", effect.cause or f"took {context.source_name}"


def apply_travel_effect(context: EffectContext, effect: fx.Travel, centre: Point) -> None:
    context.world.pending_transition = FloorTransition(effect.to, "goto")


def apply_rescue_effect(context: EffectContext, effect: fx.Rescue, centre: Point) -> None:
    rescue_player(context.world)
