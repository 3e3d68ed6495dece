"""Handlers for creature death and despawn: experience, hooks, loot and entity deletion."""

from game.content.registry import get_content, get_monster_spec
from game.core.rng import roll_chance
from game.ecs.components import AI, Creature, Fixture, Inventory
from game.ecs.events import Despawned, Died
from game.ecs.world import PLAYER_ID, World
from game.effects.dispatch import run_hook
from game.model.blueprint import FixtureSpawn
from game.model.item_generation import roll_item
from game.rules.damage import remove_monster
from game.rules.entity_factory import spawn_entity
from game.rules.factions import PROVOKED_TAG, get_faction, is_affected_by
from game.rules.ground_items import drop_item
from game.rules.item_stats import get_gear_items
from game.rules.progression import award_experience, compute_monster_experience
from game.rules.quest_flags import set_flag
from game.rules.stats import get_stats
from game.systems.hooks import run_named_hook


def record_kill(world: World, event: Died) -> None:
    """Set the `killed:` flag; for a hostile victim, also count the kill and award XP."""
    victim, kill_counts = world.get_component(event.entity, Creature), world.run.kills
    set_flag(world, f"killed:{victim.kind}")
    if victim.faction == "hostile":
        kill_counts[victim.kind] = kill_counts.get(victim.kind, 0) + 1
        if world.run.outcome == "playing":
            award_experience(world, compute_kill_experience(world, event.entity))


def compute_kill_experience(world: World, monster: int) -> int:
    """Return the XP for `monster`; 0 if summoned, peaceful or provoked."""
    victim, is_summoned = (
        world.get_component(monster, Creature),
        world.get_component(monster, AI).summoner is not None,
    )
    if (
        is_summoned
        or victim.faction == "peaceful"
        or PROVOKED_TAG in get_stats(world, monster).tags
    ):
        return 0
    return compute_monster_experience(victim, world.get_component(PLAYER_ID, Creature).level)


def run_death_hooks(world: World, event: Died) -> None:
    """Run the victim's `on_death` hooks, then the kill hooks and the player's ally hooks."""
    victim, killer, stats = event.entity, event.killer, get_stats(world, event.entity)
    run_hook(world, stats.hooks["on_death"], victim, event.position)
    tags = [*stats.tags, *["rewarding"] * bool(compute_kill_experience(world, victim))]
    tags += ["summoned"] * (world.get_component(victim, AI).summoner is not None)
    if killer and world.is_alive(killer) and is_affected_by(world, killer, victim, "foes"):
        run_named_hook(world, "on_kill", killer, event.position, tags)
        if killer != PLAYER_ID and get_faction(world, killer) == "ally":
            run_named_hook(world, "on_ally_kill", PLAYER_ID, event.position, tags)
    if get_faction(world, victim) == "ally":
        run_named_hook(world, "on_ally_death", PLAYER_ID, event.position, tags)


def drop_inventory(world: World, event: Died | Despawned) -> None:
    """Drop every item that `event.entity` carries at its position."""
    for item in world.get_component(event.entity, Inventory).items.values():
        drop_item(world, item, world.get_position(event.entity))


def drop_loot_and_corpse(world: World, event: Died) -> None:
    """Roll the victim's loot and corpse.

    To prevent farming, a victim worth no XP drops only guaranteed loot, and a monster's summon
    drops none.
    """
    victim, rng = world.get_component(event.entity, Creature), world.rng
    spec, summoner = get_monster_spec(victim.kind), world.get_component(event.entity, AI).summoner
    is_not_summoned, experience = summoner is None, compute_kill_experience(world, event.entity)
    for item_roll in spec.loot:
        is_guaranteed = item_roll.chance == 100 and not summoner
        if (experience or is_guaranteed) and (item := roll_item(rng, item_roll, world.floor.depth)):
            drop_item(world, item, event.position)
    for gear_item in get_gear_items(spec) if is_not_summoned else ():
        drop_item(world, gear_item, event.position)
    is_empty_cell = world.floor.get_terrain(event.position).plain and not world.get_components_at(
        event.position, Fixture
    )
    if is_not_summoned and is_empty_cell and roll_chance(rng, spec.corpse):
        corpse_spec = next(fixture for fixture in get_content().fixture.values() if fixture.corpse)
        spawn_entity(world, FixtureSpawn(corpse_spec.id, event.position, detail=victim.kind))


def remove_boss_summons(world: World, event: Died) -> None:
    """Despawn a dead boss's summons, so that its death ends the fight."""
    if world.get_component(event.entity, Creature).boss:
        for entity, ai_state in world.query(AI):
            if ai_state.summoner == event.entity and world.is_alive(entity):
                remove_monster(world, entity)


def delete_creature(world: World, event: Died | Despawned) -> None:
    """Delete `event.entity` and its entry in the floor's remembered NPCs."""
    world.floor.npc_positions.pop(world.get_component(event.entity, Creature).kind, None)
    world.delete_entity(event.entity)
