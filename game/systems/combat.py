"""Handlers for `Attacked` and `Damaged`: hooks, boss phases and shield messages."""

from game.content.registry import get_monster_spec
from game.ecs.components import AI, Creature
from game.ecs.events import Attacked, Damaged
from game.ecs.world import PLAYER_ID, World
from game.effects.dispatch import run_hook
from game.rules.combat import get_on_hit_hook
from game.rules.damage import (
    get_protector_name,
)
from game.rules.naming import log_creature_message
from game.rules.quest_flags import is_condition_met
from game.rules.stats import get_health_percent, get_stats
from game.systems.hooks import get_attack_tags


def run_attack_hooks(world: World, event: Attacked) -> None:
    """Run the attacker's `on_hit` hooks and, for a melee hit, the defender's `on_struck` hooks."""
    attacker, defender = event.attacker, event.defender
    if (
        not event.hit
        or not world.try_component(attacker, Creature)
        or not world.try_component(defender, Creature)
    ):
        return
    hook = get_on_hit_hook(world, attacker, event.missile)
    run_hook(world, hook, attacker, world.get_position(defender), get_attack_tags(event))
    # A counterattack must not trigger `on_struck`, or two such hooks would loop forever.
    if (
        not (event.missile or event.is_reaction)
        and world.is_alive(attacker)
        and world.is_alive(defender)
    ):
        run_hook(
            world,
            get_stats(world, defender).hooks["on_struck"],
            defender,
            world.get_position(attacker),
        )


def run_damage_hooks(world: World, event: Damaged) -> None:
    """Run the `on_hurt` hooks of `event.entity` if it took damage and survived."""
    entity = event.entity
    # Self-inflicted damage must not trigger `on_hurt`, or the hook could loop forever.
    if event.amount and event.source != entity and world.is_alive(entity):
        run_hook(
            world, get_stats(world, entity).hooks["on_hurt"], entity, world.get_position(entity)
        )


def advance_monster_phase(world: World, event: Damaged) -> None:
    """Enter, in order, each phase whose HP threshold and flag condition the monster now meets."""
    entity = event.entity
    while entity != PLAYER_ID and world.is_alive(entity):
        creature, ai_state = world.get_component(entity, Creature), world.get_component(entity, AI)
        spec = get_monster_spec(creature.kind)
        phase = spec.phases[ai_state.phase] if ai_state.phase < len(spec.phases) else None
        if (
            not phase
            or get_health_percent(world, entity) > phase.below
            or not is_condition_met(world, phase)
        ):
            return
        ai_state.phase += 1
        run_hook(world, [(phase.effects, creature.level, spec)], entity, world.get_position(entity))


def log_shielded_damage(world: World, event: Damaged) -> None:
    """Log which monster shields the target when the player's attack deals no damage."""
    entity = event.entity
    is_player_attack = event.source == PLAYER_ID and entity != PLAYER_ID and world.is_alive(entity)
    if (
        is_player_attack
        and not event.amount
        and (protector_name := get_protector_name(world, entity))
    ):
        log_creature_message(world, entity, "damage.shielded", protector=protector_name)
