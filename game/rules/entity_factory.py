"""Creation of monster, item and fixture entities."""

from game.content.registry import get_content, get_monster_spec
from game.content.schemas.creatures import MonsterSpec
from game.core.geometry import Point
from game.core.portable_math import compute_power
from game.ecs.components import (
    AI,
    BehaviourState,
    Creature,
    ExclusiveChoice,
    Faction,
    Fixture,
    GroundItem,
    Health,
    Inventory,
    NextTurn,
    Position,
    StatusEffects,
    Switch,
)
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import World
from game.model.blueprint import FixtureSpawn, ItemSpawn, MonsterSpawn, Spawn
from game.rules.inventory import add_to_inventory
from game.rules.item_stats import get_item_slot
from game.rules.stats import compute_level_scale


def spawn_entity(world: World, spawn_spec: Spawn) -> int:
    """Create the monster, item or fixture described by `spawn_spec` and return its entity id."""
    match spawn_spec:
        case MonsterSpawn():
            return _spawn_monster(world, spawn_spec)
        case ItemSpawn():
            return _spawn_item(world, spawn_spec)
        case FixtureSpawn():
            return _spawn_fixture(world, spawn_spec)


def _spawn_item(world: World, spawn_spec: ItemSpawn) -> int:
    ground_item = GroundItem(
        spawn_spec.item, spawn_spec.price, spawn_spec.is_display_item, spawn_spec.is_identified
    )
    entity = world.create_entity(Position(spawn_spec.position), ground_item)
    if group := spawn_spec.exclusive_group:
        world.add_component(entity, ExclusiveChoice(*group))
    return entity


def _spawn_fixture(world: World, spawn_spec: FixtureSpawn) -> int:
    fixture_id = spawn_spec.id
    if any(item.cursed for item in spawn_spec.contents):
        fixture_id = get_content().fixture[fixture_id].haunted_form or fixture_id
    fixture = Fixture(fixture_id, spawn_spec.hidden, 0, spawn_spec.contents, spawn_spec.detail)
    entity = world.create_entity(Position(spawn_spec.position), fixture)
    if link := spawn_spec.link:
        spec = get_content().fixture[fixture.id]
        effects = link.effects or spec.on_power
        switch = Switch(link.cells, link.logic, link.is_inverted, effects, spec.powers)
        world.add_component(entity, switch)
    return entity


def _spawn_monster(world: World, spawn_spec: MonsterSpawn, min_level: int = 0) -> int:
    spec = get_monster_spec(spawn_spec.id)
    level = max(spec.level, min_level, world.floor.depth if spawn_spec.scaled else 0)
    side = spawn_spec.side or ("peaceful" if spec.peaceful else "hostile")
    state: BehaviourState = "wandering"
    if "lurker" in spec.flags or spec.disguise:
        state = "lurking"
    elif spawn_spec.asleep:
        state = "asleep"
    elif spawn_spec.guards or spec.boss or "guard" in spec.flags or "pinned" in spec.flags:
        state = "guarding"
    hp, inventory = _compute_base_hp(world, spec, level), Inventory()
    for item in spawn_spec.carries:
        letter = add_to_inventory(inventory, item)
        if letter and not inventory.equipped and get_item_slot(item) == "weapon":
            inventory.equipped.append(letter)
    return world.create_entity(
        Position(spawn_spec.position),
        Creature(spec.id, side, level, spawn_spec.boss or spec.boss),
        Health(hp, hp),
        NextTurn(world.run.clock),
        StatusEffects(),
        inventory,
        AI(state, spawn_spec.position),
    )


def _compute_base_hp(world: World, spec: MonsterSpec, level: int) -> int:
    hp = spec.hp * compute_level_scale(spec.id, level)
    if spec.weakness:
        matching_flag_count = sum(flag.startswith(spec.weakness.flag) for flag in world.run.flags)
        hp *= compute_power(1 - spec.weakness.percent / 100, matching_flag_count)
    return max(1, round(hp))


def update_weakened_hp(world: World, monster: int) -> None:
    """Recompute the base HP of `monster` from the `weakness` flags set since it was last loaded."""
    creature, health = world.get_component(monster, Creature), world.get_component(monster, Health)
    if (spec := get_monster_spec(creature.kind)).weakness:
        health.base_max_hp = _compute_base_hp(world, spec, creature.level)
        health.hp = min(health.hp, health.base_max_hp)


def spawn_summon(
    world: World,
    monster_id: str,
    position: Point,
    side: Faction,
    summoner: int | None,
    turns: int = 0,
    min_level: int = 0,
) -> int:
    """Spawn an awake monster that is worth no XP and first acts after one turn.

    It expires after `turns`, or never if `turns` is 0.
    """
    entity = _spawn_monster(world, MonsterSpawn(monster_id, position, side=side), min_level)
    world.get_component(entity, NextTurn).ready_tick += TICKS_PER_TURN
    ai_state = world.get_component(entity, AI)
    ai_state.summoner, ai_state.expiry_tick = (
        summoner or 0,
        turns and world.run.clock + turns * TICKS_PER_TURN,
    )
    if side != "peaceful":
        ai_state.state, ai_state.sees_player = "hunting", True
    return entity


def count_summons(world: World, summoner: int) -> int:
    return sum(ai_state.summoner == summoner for _, ai_state in world.query(AI))


def remove_fixture(world: World, entity: int) -> None:
    world.delete_entity(entity)


def move_fixture(world: World, entity: int, destination: Point) -> None:
    """Move the fixture `entity` to `destination`, or destroy it if that cell is a chasm or lava."""
    fixture = world.get_component(entity, Fixture)
    remove_fixture(world, entity)
    if not world.floor.get_terrain(destination).hazard:
        spawn_entity(
            world, FixtureSpawn(fixture.id, destination, False, fixture.contents, fixture.detail)
        )
