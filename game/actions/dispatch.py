"""Dispatch of commands to their handlers."""

from collections.abc import Callable
from typing import Any

from game.actions.builds import handle_choose_subclass, handle_choose_talent
from game.actions.conduct import (
    execute_with_conduct,
    handle_join_god,
    handle_renounce_god,
    handle_start_challenges,
)
from game.actions.equipment import handle_drop, handle_equip
from game.actions.letters import handle_set_item_letter, handle_set_spell_letter
from game.actions.melee import handle_attack
from game.actions.move import handle_move
from game.actions.pending_item import discard_pending_item, should_discard_pending_item
from game.actions.pickup import handle_pick_up
from game.actions.stationary import handle_close, handle_search, handle_take_stairs, handle_wait
from game.actions.use import handle_cast, handle_throw, handle_use
from game.ecs.world import World
from game.model import commands

COMMAND_HANDLERS: dict[type, Callable[[World, Any], int]] = {
    commands.Move: handle_move,
    commands.Attack: handle_attack,
    commands.Wait: handle_wait,
    commands.Search: handle_search,
    commands.Close: handle_close,
    commands.TakeStairs: handle_take_stairs,
    commands.PickUp: handle_pick_up,
    commands.Use: handle_use,
    commands.Equip: handle_equip,
    commands.Drop: handle_drop,
    commands.Throw: handle_throw,
    commands.Cast: handle_cast,
    commands.StartChallenges: handle_start_challenges,
    commands.JoinGod: handle_join_god,
    commands.RenounceGod: handle_renounce_god,
    commands.SetItemLetter: handle_set_item_letter,
    commands.SetSpellLetter: handle_set_spell_letter,
    commands.ChooseSubclass: handle_choose_subclass,
    commands.ChooseTalent: handle_choose_talent,
}


def execute_command(world: World, command: commands.Command) -> int:
    """Run the handler of `command`, and return its cost in ticks."""
    if should_discard_pending_item(world, command):
        discard_pending_item(world)
    handler = COMMAND_HANDLERS.get(type(command), _dispatch_cheat)
    return execute_with_conduct(world, command, handler)


def _dispatch_cheat(world: World, command: commands.Cheat) -> int:
    from game.actions.cheats import execute_cheat  # lazy import: only the debug console needs it

    return execute_cheat(world, command)
