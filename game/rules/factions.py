"""Faction relations between creatures."""

from game.content.schemas.base import EngineTag
from game.content.schemas.effects import Affects
from game.ecs.components import Creature, Faction
from game.ecs.world import World

OPPOSING_FACTIONS: dict[Faction, Faction | None] = {
    "hostile": "ally",
    "ally": "hostile",
    "peaceful": None,
}
# The tag of a status that makes a peaceful monster temporarily hostile.
PROVOKED_TAG: EngineTag = "grudge"


def get_faction(world: World, entity: int | None) -> Faction:
    """Return the faction of `entity`. A non-creature source, such as an altar, has the player's."""
    creature = world.try_component(entity, Creature) if entity else None
    return creature.faction if creature else "ally"


def is_affected_by(world: World, user: int | None, target: int, affects: Affects) -> bool:
    """Return whether the target filter `affects` of a power cast by `user` includes `target`."""
    match affects:
        case "all":
            return True
        case "others":
            return target != user
        case "foes":
            return get_faction(world, target) == OPPOSING_FACTIONS[get_faction(world, user)]
        case "friends":
            return get_faction(world, target) == get_faction(world, user)
