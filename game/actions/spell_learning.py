"""The prompts of a book that teaches one of its spells."""

from msgspec.structs import replace

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.ecs.components import Player
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.command_errors import CommandRejectedError, SpellRequiredError
from game.rules.abilities import get_next_slot_level, get_spell_slot_count


def require_spell_choices(world: World, command: commands.Use, power: fx.Power) -> fx.Power:
    """Return `power` with its `choose` effect narrowed to the choices in `command`.

    Request the spell to learn and, if every slot is full, the spell to forget.
    """
    effects = tuple(
        _narrow_learn_effect(world, command, effect)
        if isinstance(effect, fx.Learn) and effect.choose
        else effect
        for effect in power.effects
    )
    return replace(power, effects=effects)


def _narrow_learn_effect(world: World, command: commands.Use, effect: fx.Learn) -> fx.Learn:
    known_spells = world.get_component(PLAYER_ID, Player).spells
    slot_count = get_spell_slot_count(world)
    new_spells = [spell_id for spell_id in effect.spells if spell_id not in known_spells]
    if not new_spells:
        raise CommandRejectedError("You already know all that it teaches.")
    if not slot_count and not known_spells:
        raise CommandRejectedError(
            f"You have no spell slot until level {get_next_slot_level(world)}."
        )
    if command.learn not in new_spells:
        prompt = f"Learn which spell? ({len(known_spells)} of {slot_count} slots used)"
        raise SpellRequiredError(prompt, new_spells, "learn")
    if len(known_spells) < slot_count:
        return replace(effect, spells=(command.learn,))
    if command.forget not in known_spells:
        prompt = f"Forget which spell, to make room for {get_content().spell[command.learn].name}?"
        raise SpellRequiredError(prompt, list(known_spells), "forget")
    return replace(effect, spells=(command.learn,), forget=command.forget)
