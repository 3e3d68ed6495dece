"""The player's melee attacks."""

from game.actions.preconditions import get_flag_status_name, require_confirmation
from game.content.registry import get_content
from game.content.schemas.effects import Power
from game.core.geometry import compute_distance
from game.core.grammar import to_sentence_case
from game.ecs.components import AI, Creature
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.command_errors import CommandRejectedError, TargetRequiredError
from game.rules.combat import perform_melee_attack
from game.rules.damage import get_protector_name
from game.rules.fov import has_line_of_fire
from game.rules.naming import get_creature_name, get_definite_name
from game.rules.player_knowledge import get_disguise, is_creature_visible
from game.rules.stats import get_stats
from game.rules.weapon_moves import perform_cleave


def attack_creature(world: World, command: commands.BaseCommand, defender: int) -> int:
    """Attack `defender` unless a status prevents it, and return the duration in ticks."""
    is_unseen = not is_creature_visible(world, defender)
    if disguise_id := get_disguise(world, defender):
        world.get_component(defender, AI).state = "guarding"
        world.log_message("combat.mimic_attacked", fixture=get_content().fixture[disguise_id].name)
    for flag in ("afraid", "charmed"):
        if flag in get_stats(world, PLAYER_ID).flags:
            rejection_message = f"You are too {get_flag_status_name(world, flag)} to strike."
            if not is_unseen:
                raise CommandRejectedError(f"{rejection_message} Move, wait or use something.")
            # Costs a turn, so probing for unseen monsters is not free.
            world.log_message(
                "combat.bumped", target=get_creature_name(world, defender), reason=rejection_message
            )
            return TICKS_PER_TURN
    if not is_unseen and (protector_name := get_protector_name(world, defender)):
        require_confirmation(
            command,
            f"{to_sentence_case(get_definite_name(world, defender))} "
            f"is shielded by {protector_name}. Strike anyway?",
        )
    ticks = perform_melee_attack(world, PLAYER_ID, defender)
    perform_cleave(world, defender)
    return ticks


def handle_attack(world: World, command: commands.Attack) -> int:
    player_position, reach = world.get_position(PLAYER_ID), get_stats(world, PLAYER_ID).reach
    if command.target is None:
        raise TargetRequiredError("Strike where?", Power(aim="smite", range=reach, effects=()))
    defender = world.creature_by_position.get(command.target)
    if not defender or defender == PLAYER_ID or not is_creature_visible(world, defender):
        raise CommandRejectedError("You see nobody there.")
    if compute_distance(player_position, command.target) > reach:
        raise CommandRejectedError("That is out of reach.")
    if not has_line_of_fire(world.floor, player_position, command.target):
        raise CommandRejectedError("There is no clear line to that square.")
    if (
        compute_distance(player_position, command.target) > 1
        and "diving" in get_stats(world, defender).flags
        and world.floor.get_terrain(command.target).wet
    ):
        name = to_sentence_case(get_definite_name(world, defender))
        raise CommandRejectedError(f"{name} dives out of reach.")
    if world.get_component(defender, Creature).faction != "hostile":
        require_confirmation(command, f"Really attack {get_definite_name(world, defender)}?")
    return attack_creature(world, command, defender)
