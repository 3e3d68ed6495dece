"""Handlers for `StartChallenges`, `JoinGod` and `RenounceGod`, and the check of every command."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from game.actions.player_actions import iter_player_actions
from game.actions.preconditions import require_castable_spell, require_confirmation
from game.content.registry import get_content
from game.content.schemas.conducts import GodSpec
from game.core.errors import resolve_name
from game.core.grammar import format_count
from game.ecs.components import Challenges
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.command_errors import CommandRejectedError, ViolationConfirmationRequiredError
from game.rules.challenges import apply_challenges_to_floor, get_challenges
from game.rules.conduct import find_restriction, unequip_restricted_items
from game.rules.inventory import identify_item_type
from game.rules.player_knowledge import is_item_identified
from game.rules.religion import (
    apply_violation_penalty,
    find_altar_god,
    get_god,
    get_piety,
    get_wrath_floor_counts,
    join_religion,
    leave_religion,
)
from game.rules.restriction_text import describe_restriction


def execute_with_conduct(
    world: World, command: commands.Command, handler: Callable[[World, Any], int]
) -> int:
    """Return `handler(world, command)`, subject to the run's challenges and the god's conduct.

    A challenge rejects the command. A god has it confirmed, and punishes it if it succeeds.
    """
    _reject_if_challenge_forbids(world, command)
    god = get_god(world)
    if not god or not (description := describe_violation(world, god, command)):
        return handler(world, command)
    if isinstance(command, commands.Cast):  # ask only if the answer matters
        require_castable_spell(world, command.spell)
    if not command.accepts_violation:
        consequence = (
            "You will be expelled" if get_piety(world) < god.penalty else f"-{god.penalty} piety"
        )
        raise ViolationConfirmationRequiredError(
            f"{god.name} forbids you to {description}. {consequence}. Go on?"
        )
    ticks = handler(world, command)
    apply_violation_penalty(world, god)
    return ticks


def describe_violation(world: World, god: GodSpec, command: commands.Command) -> str:
    """Return the restriction of `god` that `command` violates, or "".

    An unidentified item has only its class as a tag, so that the prompt cannot reveal its type.
    """
    for action in iter_player_actions(world, command, god.forbids):
        if action.item and not is_item_identified(world, action.item.id):
            action = replace(action, tags=(action.item.spec.item_class,))
        if restriction := find_restriction(world, god.forbids, action):
            return describe_restriction(restriction)
    return ""


def is_command_forbidden(world: World, command: commands.Command) -> bool:
    """Return whether the player's god or one of the run's challenges forbids `command`."""
    sources = filter(None, (get_god(world), *get_challenges(world)))
    restrictions = [restriction for source in sources for restriction in source.forbids]
    return bool(restrictions) and any(
        find_restriction(world, restrictions, action)
        for action in iter_player_actions(world, command, restrictions)
    )


def _reject_if_challenge_forbids(world: World, command: commands.Command) -> None:
    for challenge in get_challenges(world):
        for action in iter_player_actions(world, command, challenge.forbids):
            if restriction := find_restriction(world, challenge.forbids, action):
                if action.item:  # the rejection reveals its type
                    identify_item_type(world, action.item)
                raise CommandRejectedError(
                    f"Challenge ({challenge.name}): you cannot {describe_restriction(restriction)}."
                )


def handle_start_challenges(world: World, command: commands.StartChallenges) -> int:
    """Activate `command.ids` for the whole run. Valid once, before the first turn."""
    if world.run.clock or get_challenges(world):
        raise CommandRejectedError("Challenges are chosen once, before the first turn.")
    specs = get_content().challenge
    selected_ids = [resolve_name("challenge", key, specs) for key in command.ids]
    world.add_component(PLAYER_ID, Challenges([key for key in specs if key in selected_ids]))
    apply_challenges_to_floor(world)
    for challenge in get_challenges(world):
        unequip_restricted_items(world, challenge.forbids)
    return 0


def handle_join_god(world: World, command: commands.JoinGod) -> int:
    """Worship the god of the altar in the player's cell, leaving any other god."""
    if not (god := find_altar_god(world)):
        raise CommandRejectedError("There is no god's altar here.")
    if (previous_god := get_god(world)) is god:
        raise CommandRejectedError(f"You already worship {god.name}.")
    if god.id in get_wrath_floor_counts(world):
        raise CommandRejectedError(f"{god.name} is still angry with you.")
    if previous_god:
        _confirm_and_leave(world, command, previous_god)
    join_religion(world, god)
    return TICKS_PER_TURN


def handle_renounce_god(world: World, command: commands.RenounceGod) -> int:
    if not (god := get_god(world)):
        raise CommandRejectedError("You worship no god.")
    _confirm_and_leave(world, command, god)
    return TICKS_PER_TURN


def _confirm_and_leave(world: World, command: commands.BaseCommand, god: GodSpec) -> None:
    floor_count_text = format_count(god.wrath_floors, "new floor")
    require_confirmation(command, f"Leave {god.name}, and suffer wrath on {floor_count_text}?")
    leave_religion(world, god)
