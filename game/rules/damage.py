"""Damage mitigation, healing and death."""

from game.content.registry import get_monster_spec
from game.content.schemas.base import Element
from game.core.rng import roll_triangular
from game.ecs.components import AI, Creature, Health
from game.ecs.events import Damaged, Despawned, Died, Healed
from game.ecs.world import PLAYER_ID, World
from game.rules.damage_formulas import Mitigation, compute_mitigation
from game.rules.naming import format_monster_name, log_creature_message
from game.rules.stats import get_health_percent, get_max_hp, get_stats
from game.rules.status_effects import (
    is_invulnerable,
    remove_statuses_broken_by,
)


def is_damage_immune(world: World, entity: int) -> bool:
    """Return whether `entity` is invulnerable, shielded by an ally, or the player in god mode."""
    if entity == PLAYER_ID:
        return world.run.god_mode or is_invulnerable(world, PLAYER_ID)
    return is_invulnerable(world, entity) or bool(get_protector_name(world, entity))


def get_protector_name(world: World, monster: int) -> str:
    """Return the name of a living ally that makes `monster` immune to damage, or ""."""
    protected_creature = world.get_component(monster, Creature)
    protector_ids = get_monster_spec(protected_creature.kind).shielded_by
    for other_entity, creature in world.query(Creature) if protector_ids else ():
        if (
            creature.kind in protector_ids
            and creature.faction == protected_creature.faction
            and world.is_alive(other_entity)
        ):
            return format_monster_name(creature.kind)
    return ""


def get_mitigation(
    world: World, entity: int, element: Element, bypasses_armour: bool = False
) -> Mitigation:
    """Return how `entity`, at its current HP, reduces `element` damage. Immunity is excluded."""
    return compute_mitigation(
        get_stats(world, entity), element, get_health_percent(world, entity), bypasses_armour
    )


def compute_mitigated_damage(
    world: World, entity: int, amount: int, element: Element, apply_armour: bool = True
) -> int:
    """Return `amount` after immunity and mitigation, rolling armour only if `apply_armour`."""
    if is_damage_immune(world, entity):
        return 0
    mitigation = get_mitigation(world, entity, element, bypasses_armour=not apply_armour)
    armour_roll = roll_triangular(world.rng, mitigation.armour) if mitigation.armour else 0
    return mitigation.reduce_damage(amount, armour_roll)


def apply_damage(
    world: World, entity: int, amount: int, source: int | None, source_name: str
) -> None:
    """Subtract `amount`, which is already mitigated, from the HP of `entity`; kill it at 0 HP.

    `source_name` follows "killed by" in the cause of death.
    """
    health = world.get_component(entity, Health)
    if is_damage_immune(world, entity) or health.hp <= 0:
        amount = 0
    health.hp -= amount
    world.emit_event(Damaged(entity, amount, source))
    if amount:
        remove_statuses_broken_by(world, entity, "damage")
        if health.hp <= 0:
            kill_creature(world, entity, source, f"killed by {source_name}", by_damage=True)


def heal_creature(world: World, entity: int, amount: int) -> int:
    """Restore up to `amount` HP to `entity`, emit `Healed` and return the HP restored."""
    if restored_hp := restore_hp(world, entity, amount):
        world.emit_event(Healed(entity, restored_hp))
    return restored_hp


def restore_hp(world: World, entity: int, amount: int) -> int:
    """Restore up to `amount` HP to a living `entity` and return the HP restored."""
    health = world.get_component(entity, Health)
    restored_hp = max(0, min(amount, get_max_hp(world, entity) - health.hp)) if health.hp > 0 else 0
    health.hp += restored_hp
    return restored_hp


def kill_creature(
    world: World, entity: int, killer: int | None, death_cause: str, by_damage: bool = False
) -> None:
    """Kill `entity`; the player's run ends with `death_cause`.

    A monster's death is logged only if `by_damage`; otherwise the caller logs it.
    """
    world.get_component(entity, Health).hp = 0
    if entity != PLAYER_ID:
        world.get_component(entity, AI).windup = None
        if by_damage:
            log_creature_message(world, entity, "death.monster_killed")
        world.remove_from_map(entity)
        world.emit_event(Died(entity, world.get_position(entity), killer))
    elif world.run.outcome == "playing":
        if by_damage:
            world.log_message("death.player_killed", cause=death_cause)
        else:
            world.log_message("death.player_perished")
        world.run.outcome, world.run.end_cause = "died", death_cause


def remove_monster(world: World, monster: int) -> None:
    """Despawn `monster` without emitting `Died`."""
    log_creature_message(world, monster, "creature.despawned")
    world.remove_from_map(monster)
    world.emit_event(Despawned(monster))


FULL_REGENERATION_TURNS = 200  # from 0 to maximum HP
