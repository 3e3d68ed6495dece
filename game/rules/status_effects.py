"""Application and removal of status effects."""

from game.content.messages import Tone
from game.content.registry import get_content, get_monster_spec
from game.content.schemas.creatures import BreakCause
from game.ecs.components import Creature, StatusEffects
from game.ecs.events import StatusEnded
from game.ecs.world import PLAYER_ID, World
from game.rules.naming import log_content_phrase
from game.rules.stats import get_stats

BOSS_STATUS_DURATION_DIVISOR = 3  # divides the duration of harmful statuses on a boss


def apply_status(world: World, entity: int, status_id: str, turns: int) -> None:
    """Apply `status_id` to `entity` for `turns`, unless it is immune. 0 turns means until
    removed.
    """
    spec, stats = get_content().status[status_id], get_stats(world, entity)
    active_statuses = world.get_component(entity, StatusEffects).statuses
    if status_id in stats.status_immunities or (
        spec.harmful and turns and is_invulnerable(world, entity)
    ):
        return
    if "water" in spec.broken_by and _is_in_water(world, entity):
        return
    if entity == PLAYER_ID and "helpless" in spec.flags and _has_recent_helpless_status(world):
        return
    if spec.harmful and "boss" in stats.tags:
        turns = max(1, turns // BOSS_STATUS_DURATION_DIVISOR)
    for cancelled_id in spec.cancels:
        remove_status(world, entity, cancelled_id)
    if status_id in active_statuses:
        active_statuses[status_id] = (
            active_statuses[status_id] + turns
            if spec.stacks
            else max(active_statuses[status_id], turns)
        )
        return
    tone: Tone = "plain" if entity != PLAYER_ID else "bad" if spec.harmful else "good"
    log_content_phrase(world, entity, spec.begins, tone)
    active_statuses[status_id] = turns
    if entity == PLAYER_ID:
        world.new_statuses.append(status_id)


def _has_recent_helpless_status(world: World) -> bool:
    """Return whether the player is helpless, or was during this command.

    This guarantees one action between two helpless statuses, so that they cannot be chained.
    """
    ended_statuses = [
        event.status
        for event in world.command_events
        if isinstance(event, StatusEnded) and event.entity == PLAYER_ID
    ]
    recent_statuses = [*world.get_component(PLAYER_ID, StatusEffects).statuses, *ended_statuses]
    return any("helpless" in get_content().status[status_id].flags for status_id in recent_statuses)


def _is_in_water(world: World, entity: int) -> bool:
    return (
        world.floor.get_terrain(world.get_position(entity)).wet
        and "flying" not in get_stats(world, entity).flags
    )


def is_invulnerable(world: World, entity: int) -> bool:
    """Return whether `entity` has the `invulnerable` flag or is a peaceful NPC with offers.

    The latter prevents accidental damage from removing a shop or quest.
    """
    creature = world.get_component(entity, Creature)
    if creature.faction == "peaceful" and get_monster_spec(creature.kind).offers:
        return True
    return "invulnerable" in get_stats(world, entity).flags


def remove_status(world: World, entity: int, status_id: str, expired: bool = False) -> None:
    """Remove `status_id` from `entity` and emit `StatusEnded`, if it is active."""
    if world.get_component(entity, StatusEffects).statuses.pop(status_id, None) is not None:
        if entity == PLAYER_ID:
            log_content_phrase(world, entity, get_content().status[status_id].ends)
        world.emit_event(StatusEnded(entity, status_id, expired))


def remove_statuses_broken_by(world: World, entity: int, cause: BreakCause) -> None:
    """Remove each status of `entity` whose `broken_by` list contains `cause`."""
    active_statuses = world.get_component(entity, StatusEffects).statuses
    for status_id in list(active_statuses) if active_statuses else ():
        if cause in get_content().status[status_id].broken_by:
            remove_status(world, entity, status_id)


def advance_status_timers(world: World, monster: int, turns: int) -> None:
    """Subtract `turns`, the time the player spent on other floors, from the statuses of
    `monster`.
    """
    active_statuses = world.get_component(monster, StatusEffects).statuses
    for status_id, remaining_turns in list(active_statuses.items()):
        if remaining_turns > turns:
            active_statuses[status_id] -= turns
        elif remaining_turns:
            remove_status(world, monster, status_id, expired=True)


def set_conditional_status(world: World, status_id: str, should_be_active: bool) -> None:
    """Apply or remove the player's untimed status `status_id` to match `should_be_active`."""
    is_active = status_id in world.get_component(PLAYER_ID, StatusEffects).statuses
    if should_be_active and not is_active:
        apply_status(world, PLAYER_ID, status_id, 0)
    elif is_active and not should_be_active:
        remove_status(world, PLAYER_ID, status_id)
