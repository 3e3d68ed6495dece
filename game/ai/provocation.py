"""Turns peaceful monsters hostile when the player attacks one."""

from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.core.geometry import compute_distance
from game.ecs.components import Creature
from game.ecs.world import World
from game.rules.factions import PROVOKED_TAG
from game.rules.naming import log_creature_message
from game.rules.stats import get_stats
from game.rules.status_effects import apply_status

PROVOCATION_RADIUS = 6  # radius around the victim in which peaceful monsters turn hostile
PROVOKED_TURNS = 100  # counted from the player's last attack


def apply_provocation(world: World, victim: int) -> list[int]:
    """Provoke the monsters near `victim`, which may be dead; return those that became hostile."""
    if not _can_be_provoked(world, victim):
        return []
    position, peaceful_by_default = (
        world.get_position(victim),
        _is_peaceful_by_default(world.get_component(victim, Creature)),
    )
    provoked = []
    for entity, creature in world.query(Creature):
        in_range = (
            world.is_alive(entity)
            and compute_distance(world.get_position(entity), position) <= PROVOCATION_RADIUS
        )
        # Monsters peaceful by default and those under a truce are provoked separately.
        if (
            in_range
            and _can_be_provoked(world, entity)
            and _is_peaceful_by_default(creature) == peaceful_by_default
        ):
            if creature.faction == "peaceful":
                log_creature_message(world, entity, "creature.turned_hostile", tone="warning")
                creature.faction = "hostile"
                provoked.append(entity)
            for status in _get_provoked_status_ids():
                apply_status(world, entity, status, PROVOKED_TURNS)
    return provoked


def _is_peaceful_by_default(monster: Creature) -> bool:
    return get_monster_spec(monster.kind).peaceful


def _can_be_provoked(world: World, entity: int) -> bool:
    faction, stats = world.get_component(entity, Creature).faction, get_stats(world, entity)
    if faction == "peaceful":
        return "invulnerable" not in stats.flags
    return faction == "hostile" and PROVOKED_TAG in stats.tags


@cache_per_content
def _get_provoked_status_ids() -> list[str]:
    return [spec.id for spec in get_content().status.values() if PROVOKED_TAG in spec.tags]
