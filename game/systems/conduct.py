"""Event handlers for gods and challenges: piety from deeds, wrath and changes to new floors."""

from collections.abc import Iterable

from game.content.registry import get_content
from game.content.schemas.conducts import DeedKind
from game.ecs.events import Died, DoorFound, FloorEntered, RoomEntered, TrapFound
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.rules.challenges import apply_challenges_to_floor
from game.rules.conditions import is_effect_condition_met
from game.rules.factions import get_faction
from game.rules.religion import get_god, get_wrath_floor_counts
from game.rules.resources import add_resource
from game.rules.stats import get_stats
from game.systems.death import compute_kill_experience


def _add_deed_piety(world: World, kind: DeedKind, event_tags: Iterable[str]) -> None:
    if not (god := get_god(world)):
        return
    tags = frozenset(event_tags)
    for deed in god.deeds:
        if deed.event == kind and (
            not deed.when or is_effect_condition_met(world, deed.when, None, tags)
        ):
            add_resource(world, god.piety, deed.piety)


def add_kill_piety(world: World, event: Died) -> None:
    """Reward the death of an enemy that is worth XP, which excludes summons and weak monsters."""
    victim, killer = event.entity, event.killer
    if get_faction(world, victim) == "hostile" and compute_kill_experience(world, victim):
        tags: list[str] = [*get_stats(world, victim).tags]
        if killer and get_faction(world, killer) == "ally":
            tags.append("by_hero" if killer == PLAYER_ID else "by_ally")
        _add_deed_piety(world, "kill", tags)


def add_secret_piety(world: World, event: DoorFound | TrapFound) -> None:
    _add_deed_piety(world, "secret", ["door" if isinstance(event, DoorFound) else "trap"])


def add_room_piety(world: World, event: RoomEntered) -> None:
    if event.room_kind != "connection":
        _add_deed_piety(world, "room", (event.room_id, event.room_kind))


def apply_floor_challenges(world: World, event: FloorEntered) -> None:
    if event.is_first_visit:
        apply_challenges_to_floor(world)


def apply_wrath(world: World, event: FloorEntered) -> None:
    """On a first visit, apply the wrath of each former god and decrement its floor count."""
    floor_counts = get_wrath_floor_counts(world)
    for god_id in list(floor_counts) if event.is_first_visit else ():
        god, position = get_content().god[god_id], world.get_position(PLAYER_ID)
        world.log_message("religion.wrath", god=god.name)
        source_name = f"the wrath of {god.name}"
        apply_effects(
            EffectContext(world, None, position, world.floor.depth, source_name), god.wrath
        )
        floor_counts[god_id] -= 1
        if not floor_counts[god_id]:
            del floor_counts[god_id]
            world.log_message("religion.wrath_ended", god=god.name)
