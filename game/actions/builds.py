"""Handlers for the commands that choose a subclass or a talent."""

from game.content.registry import get_content
from game.content.schemas.creatures import TalentSpec
from game.core.errors import resolve_name
from game.core.grammar import add_indefinite_article, join_with_and
from game.ecs.components import Creature, Player
from game.ecs.world import PLAYER_ID, World
from game.effects.dispatch import run_hook
from game.model import commands
from game.model.command_errors import CommandRejectedError
from game.rules.builds import get_available_subclasses, get_available_talents
from game.rules.resources import set_resource


def handle_choose_talent(world: World, command: commands.ChooseTalent) -> int:
    if command.talent not in get_available_talents(world):
        raise CommandRejectedError("That talent is not on offer.")
    add_talent(world, command.talent)
    return 0


def handle_choose_subclass(world: World, command: commands.ChooseSubclass) -> int:
    if command.subclass not in get_available_subclasses(world):
        raise CommandRejectedError("That subclass is not on offer.")
    set_subclass(world, command.subclass)
    return 0


def add_talent(world: World, talent_id: str) -> None:
    """Give the player `talent_id`, whether or not it is on offer."""
    registry, talents = get_content(), world.get_component(PLAYER_ID, Player).talents
    talent = registry.talent[resolve_name("talent", talent_id, registry.talent)]
    if talent.id in talents:
        raise CommandRejectedError(f"the hero already has {talent.id}")
    talents.append(talent.id)
    world.log_message("player.talent_learned", talent=talent.name)
    _apply_learn_effects(world, talent)


def set_subclass(world: World, subclass_id: str) -> None:
    """Make `subclass_id` the player's subclass, discarding any other and its talents."""
    registry, player = get_content(), world.get_component(PLAYER_ID, Player)
    role = registry.role[world.run.role]
    if subclass_id not in role.subclasses:
        raise CommandRejectedError(
            f"{subclass_id} is not a subclass of {role.id}, "
            f"which has {join_with_and(list(role.subclasses)) or 'none'}"
        )
    if player.subclass == subclass_id:
        return
    if player.subclass:
        previous = registry.subclass[player.subclass]
        discarded_talents = [talent for tier in previous.talent_tiers for talent in tier]
        player.talents = [talent for talent in player.talents if talent not in discarded_talents]
        for resource_id in previous.resources:
            set_resource(world, resource_id, 0)
    subclass = registry.subclass[subclass_id]
    player.subclass = subclass.id
    world.log_message("build.subclass_chosen", subclass=add_indefinite_article(subclass.name))
    _apply_learn_effects(world, subclass)
    if get_available_talents(world):
        world.log_message("player.talent_available")


def _apply_learn_effects(world: World, spec: TalentSpec) -> None:
    level = world.get_component(PLAYER_ID, Creature).level
    run_hook(world, [(spec.on_learn, level, spec)], PLAYER_ID, world.get_position(PLAYER_ID))
