"""Bot tactics that choose a subclass, talents and spells."""

from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.rng import create_rng
from game.model.commands import ChooseSubclass, ChooseTalent, Command
from game.rules.abilities import get_spell_slot_count
from game.rules.builds import get_available_subclasses, get_available_talents


def choose_subclass(
    observation: Observation, navigator: Navigator, preferred_id: str = ""
) -> Command | None:
    """Choose `preferred_id` if it is on offer, else a subclass determined by the seed."""
    if not (offered := get_available_subclasses(observation.world)):
        return None
    rng = create_rng(observation.world.run.seed, "bot subclass")
    return ChooseSubclass(preferred_id if preferred_id in offered else rng.choice(offered))


def choose_talent(observation: Observation, navigator: Navigator) -> Command | None:
    """Choose a talent determined by the seed, so that a range of seeds exercises all of them."""
    if not (offered := get_available_talents(observation.world)):
        return None
    rng = create_rng(observation.world.run.seed, "bot talent", len(observation.player.talents))
    return ChooseTalent(rng.choice(offered))


def choose_spell_to_learn(observation: Observation, effect: fx.Learn) -> str:
    """Return the unknown spell of `effect` to learn, or "" if none is left or no slot is free.

    Prefer a spell that heals or deals damage, and then the cheapest.
    """
    known_spells = observation.player.spells
    if effect.choose and len(known_spells) >= get_spell_slot_count(observation.world):
        return ""
    specs = [get_content().spell[key] for key in effect.spells if key not in known_spells]
    specs.sort(
        key=lambda spec: (
            (not isinstance(spec.power.effects[0], fx.Heal | fx.Damage), spec.mana)
            if spec.power.effects
            else (True, spec.mana)
        )
    )
    return specs[0].id if specs else ""
