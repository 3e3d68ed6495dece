"""Evaluation of the `only`, `unless` and `when` filters of effects."""

from collections.abc import Collection, Iterable

from game.content.schemas.base import ContentTag
from game.content.schemas.conditions import Condition
from game.core.geometry import get_neighbours
from game.ecs.components import AI
from game.ecs.world import PLAYER_ID, World
from game.rules.combat import is_defender_unaware
from game.rules.factions import get_faction, is_affected_by
from game.rules.fixture_queries import find_near_fixtures, list_adjacent_fixture_ids
from game.rules.resources import get_resource
from game.rules.stats import get_health_percent, get_stats

WOUNDED_HEALTH_PERCENT = 50  # maximum for the tag `is:wounded`


def has_tag(world: World, creature: int, tag: str) -> bool:
    """Return whether `creature` has `tag`, from its modifiers, its position or its state."""
    if ContentTag(tag) in get_stats(world, creature).tags:
        return True
    floor, position = world.floor, world.get_position(creature)
    match tag.partition(":"):
        case "on", ":", terrain_id:
            return floor.get_terrain(position).id == terrain_id
        case "beside", ":", terrain_id:
            # The apparent terrain, so that a condition cannot reveal a secret door.
            neighbours = filter(floor.contains_point, get_neighbours(position))
            specs = map(floor.get_terrain, neighbours)
            return any((spec.looks_like or spec.id) == terrain_id for spec in specs)
        case "by", ":", fixture_id:
            return fixture_id in list_adjacent_fixture_ids(world, position)
        case "near", ":", fixture_id:
            return bool(find_near_fixtures(world, position, fixture_id))
        case "in", ":", room_kind:
            room = floor.get_room_at(position)
            return room is not None and room.kind == room_kind
        case "is", ":", "asleep":
            ai_state = world.try_component(creature, AI)
            return ai_state is not None and ai_state.state == "asleep"
        case "is", ":", "unaware":
            return is_defender_unaware(world, PLAYER_ID, creature)
        case "is", ":", "wounded":
            return get_health_percent(world, creature) <= WOUNDED_HEALTH_PERCENT
        case "is", ":", "ally":
            return creature != PLAYER_ID and get_faction(world, creature) == "ally"
    return False


def matches_tags(
    world: World, creature: int | None, required: Collection[str], excluded: Iterable[str]
) -> bool:
    """Return whether `creature` has one of `required`, if any, and none of `excluded`."""
    if not creature:
        return not required
    if required and not any(has_tag(world, creature, tag) for tag in required):
        return False
    return not any(has_tag(world, creature, tag) for tag in excluded)


def count_adjacent_enemies(world: World, creature: int) -> int:
    """Return the number of enemies of `creature` in the eight cells around it."""
    occupants = map(world.creature_by_position.get, get_neighbours(world.get_position(creature)))
    return sum(is_affected_by(world, creature, other, "foes") for other in occupants if other)


def is_effect_condition_met(
    world: World, condition: Condition, user: int | None, event_tags: frozenset[str] = frozenset()
) -> bool:
    """Return whether `condition` holds for `user`; the player is tested if `user` is None."""
    user = user or PLAYER_ID
    return (
        not (condition.event and event_tags.isdisjoint(condition.event))
        and event_tags.isdisjoint(condition.event_not)
        and all(get_resource(world, key) >= limit for key, limit in condition.at_least.items())
        and all(get_resource(world, key) < limit for key, limit in condition.below.items())
        and matches_tags(world, user, condition.user, condition.user_not)
        and min(get_health_percent(world, user), 100) <= condition.health_below
        and count_adjacent_enemies(world, user) >= condition.foes_beside
    )
