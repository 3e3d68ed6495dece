"""Per-turn status updates, monster regeneration and the `StatusEnded` handler."""

from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.content.schemas.creatures import StatusSpec
from game.core.geometry import get_neighbours
from game.core.rng import roll_chance
from game.ecs.components import Creature, StatusEffects
from game.ecs.events import StatusEnded
from game.ecs.world import PLAYER_ID, World
from game.effects.dispatch import run_hook
from game.rules.damage import FULL_REGENERATION_TURNS, restore_hp
from game.rules.movement import apply_terrain_effects, eject_if_sealed_in
from game.rules.naming import log_content_phrase
from game.rules.protection import STATUS_WARNING_TURNS
from game.rules.stats import get_max_hp, get_stats
from game.rules.status_effects import (
    remove_status,
    set_conditional_status,
)
from game.systems.base import TurnProcessor


def on_status_ended(world: World, event: StatusEnded) -> None:
    """Run `on_end` for an expired status, and reapply terrain effects if flight or
    phasing ended.
    """
    spec, entity = get_content().status[event.status], event.entity
    if event.expired and spec.on_end and world.is_alive(entity):
        run_hook(
            world, [(spec.on_end, world.floor.depth, spec)], entity, world.get_position(entity)
        )
    if not {"flying", "phasing"}.isdisjoint(spec.flags) and world.is_alive(entity):
        apply_terrain_effects(world, entity)
    if entity == PLAYER_ID and "phasing" in spec.flags:
        eject_if_sealed_in(world)


class StatusProcessor(TurnProcessor):
    """Runs `each_turn` hooks, status timers and monster regeneration."""

    def process_turn(self, world: World) -> None:
        creatures_to_update = [
            (entity, status_effects.statuses)
            for entity, (creature, status_effects) in world.get_components(Creature, StatusEffects)
            if status_effects.statuses or entity == PLAYER_ID or _needs_turn_update(creature.kind)
        ]
        for entity, active_statuses in creatures_to_update:
            if world.is_alive(entity):
                # Skip the statuses that the player gained during this command.
                _tick_creature_statuses(
                    world,
                    entity,
                    active_statuses,
                    world.new_statuses if entity == PLAYER_ID else [],
                )
        world.new_statuses.clear()


def _tick_creature_statuses(
    world: World, entity: int, active_statuses: dict[str, int], new_statuses: list[str]
) -> None:
    timed_statuses = [
        status_id
        for status_id, turns in active_statuses.items()
        if turns and status_id not in new_statuses
    ]
    if hook := get_stats(world, entity).hooks["each_turn"]:
        run_hook(
            world,
            [hook_entry for hook_entry in hook if hook_entry[2].id not in new_statuses],
            entity,
            world.get_position(entity),
        )
    for status_id in timed_statuses:
        if active_statuses.get(status_id) == 1:
            remove_status(world, entity, status_id, expired=True)
        elif status_id in active_statuses:
            active_statuses[status_id] -= 1
            if entity == PLAYER_ID and active_statuses[status_id] == STATUS_WARNING_TURNS:
                log_content_phrase(
                    world, PLAYER_ID, get_content().status[status_id].fades, "warning"
                )
    if entity != PLAYER_ID:
        _regenerate_monster(world, entity)


@cache_per_content
def _needs_turn_update(monster_id: str) -> bool:
    spec = get_monster_spec(monster_id)
    return bool(spec.each_turn or spec.bonus.get("regeneration"))


def _regenerate_monster(world: World, monster: int) -> None:
    """Heal `monster` if it has a `regeneration` bonus, at the player's rate for the same bonus."""
    stats = get_stats(world, monster)
    if stats.bonuses["regeneration"] > 0 and "no_regeneration" not in stats.flags:
        whole_hp, remainder = divmod(
            get_max_hp(world, monster) * stats.get_multiplier("regeneration"),
            FULL_REGENERATION_TURNS,
        )
        restore_hp(
            world,
            monster,
            int(whole_hp) + roll_chance(world.rng, 100 * remainder / FULL_REGENERATION_TURNS),
        )


class CrowdingProcessor(TurnProcessor):
    """Applies the player's statuses that depend on the number of adjacent enemies."""

    def process_turn(self, world: World) -> None:
        adjacent_enemy_count = 0
        for entity in filter(
            None, map(world.creature_by_position.get, get_neighbours(world.get_position(PLAYER_ID)))
        ):
            is_hostile = world.get_component(entity, Creature).faction == "hostile"
            adjacent_enemy_count += is_hostile and "shambling" not in get_stats(world, entity).flags
        for spec in _get_crowding_statuses():
            set_conditional_status(world, spec.id, adjacent_enemy_count >= spec.foes_beside)


@cache_per_content
def _get_crowding_statuses() -> list[StatusSpec]:
    return [spec for spec in get_content().status.values() if spec.foes_beside]
