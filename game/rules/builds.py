"""The subclass and talent choices that are open to the player."""

from game.content.registry import get_content
from game.ecs.components import Creature, Player
from game.ecs.world import PLAYER_ID, World
from game.rules.quest_flags import has_flag

TALENT_LEVELS = (3, 7, 12, 18)


def get_available_subclasses(world: World) -> list[str]:
    """Return the subclass ids that the player may choose now; empty if no choice is pending."""
    if world.get_component(PLAYER_ID, Player).subclass:
        return []
    registry = get_content()
    return [
        subclass_id
        for subclass_id in registry.role[world.run.role].subclasses
        if all(has_flag(world, flag) for flag in registry.subclass[subclass_id].needs)
    ]


def get_talent_tiers(world: World) -> list[tuple[str, ...]]:
    """Return the talents on offer at each of `TALENT_LEVELS`.

    A tier that comes from the subclass is empty until the player has one.
    """
    role = get_content().role[world.run.role]
    tiers = list(role.talent_tiers)
    if subclass_id := world.get_component(PLAYER_ID, Player).subclass:
        tiers += get_content().subclass[subclass_id].talent_tiers
    tiers += [()] * (len(TALENT_LEVELS) - len(tiers))
    return [(*tier, *role.talents) for tier in tiers[: len(TALENT_LEVELS)]]


def get_available_talents(world: World) -> list[str]:
    """Return the talent ids that the player may choose now; empty if no choice is pending."""
    level = world.get_component(PLAYER_ID, Creature).level
    learned_talents = world.get_component(PLAYER_ID, Player).talents
    if len(learned_talents) >= sum(level >= talent_level for talent_level in TALENT_LEVELS):
        return []
    tier = get_talent_tiers(world)[len(learned_talents)]
    return [talent for talent in dict.fromkeys(tier) if talent not in learned_talents]


def get_pending_choice(world: World) -> str:
    """Return "subclass" or "talent" if the player has that choice to make, else ""."""
    if get_available_subclasses(world):
        return "subclass"
    return "talent" if get_available_talents(world) else ""
