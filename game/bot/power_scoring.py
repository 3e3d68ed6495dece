"""The spells, wands and potions that the bot can use, and which of them heal or end a fight."""

from collections.abc import Iterator

from game.actions.conduct import is_command_forbidden
from game.actions.use import get_spell_power
from game.bot.creature_scoring import DISABLING_FLAGS
from game.bot.inventory_view import PowerOption
from game.bot.observation import Observation
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.portable_math import sum_in_order
from game.model.commands import Cast
from game.rules.abilities import get_cast_rejection, get_castable_ids


def iter_power_options(observation: Observation) -> Iterator[PowerOption]:
    """Yield the spells and items that the player can use this turn."""
    world, library = observation.world, get_content()
    for spell_id in get_castable_ids(world):
        spell = library.spell[spell_id]
        if not get_cast_rejection(world, spell) and not is_command_forbidden(world, Cast(spell_id)):
            level = get_spell_power(world, spell)
            yield PowerOption(Cast(spell_id), spell.power, level, True, spell.free)
    for option in observation.inventory_view.power_options:
        if not is_command_forbidden(world, option.command):
            yield option


def estimate_healing(observation: Observation, option: PowerOption) -> float:
    """Return the mean HP that `option` restores immediately, ignoring the HP cap."""
    return sum_in_order(
        sum(effect.get_amount_range(option.strength)) / 2
        + observation.max_hp * effect.percent / 100
        for effect in option.power.effects
        if isinstance(effect, fx.Heal) and option.power.aim == "self"
    )


def is_escape_option(observation: Observation, option: PowerOption) -> bool:
    """Return whether using `option` would end the current fight."""
    if option.power.aim != "self":
        return False
    for effect in option.power.effects:
        if isinstance(effect, fx.Teleport):
            if effect.within:  # a short teleport does not escape ranged attacks
                return not any(enemy.has_ranged_attack for enemy in observation.attackers)
            # Arenas block teleports.
            return not any(enemy.spec.boss for enemy in observation.enemies)
        if isinstance(effect, fx.Status) and effect.status not in observation.statuses:
            flags = get_content().status[effect.status].flags
            disables_enemies = option.power.affects == "foes" and not DISABLING_FLAGS.isdisjoint(
                flags
            )
            enemy_sees_invisible = any(
                "sees_invisible" in enemy.stats.flags for enemy in observation.attackers
            )
            if disables_enemies or ("invisible" in flags and not enemy_sees_invisible):
                return True
    return False
