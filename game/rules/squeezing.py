"""Whether the player may squeeze past a boulder that cannot be pushed."""

from msgspec.structs import replace

from game.content.registry import get_monster_spec
from game.core.geometry import Point
from game.ecs.components import Creature, Fixture, GroundItem
from game.ecs.world import PLAYER_ID, World
from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.mapgen.validation.reachability import SQUEEZE_TOOL, ReachabilitySolver, ToolSet
from game.model.blueprint import Blueprint, FixtureSpawn, Spawn


def _list_goal_positions(world: World) -> list[Point]:
    """Return the cells of the exits, bosses, quest givers and vital items."""
    entities = [
        entity
        for entity, creature in world.query(Creature)
        if entity != PLAYER_ID and (creature.boss or get_monster_spec(creature.kind).offers)
    ]
    entities += [entity for entity, ground in world.query(GroundItem) if ground.item.spec.vital]
    return [*world.floor.exits, *map(world.get_position, entities)]


def _is_squeeze_required(world: World, goals: list[Point], tools: ToolSet) -> bool:
    """Return whether any of `goals` is reachable by squeezing, but not by pushes and `tools`."""
    spawns: list[Spawn] = [
        FixtureSpawn(fixture.id, world.get_position(entity))
        for entity, fixture in world.query(Fixture)
    ]
    # Without rooms, the solver does not treat a puzzle that the player has solved as a lock.
    blueprint = Blueprint(replace(world.floor, rooms=[]), spawns)
    without_squeeze, with_squeeze = (
        ReachabilitySolver(blueprint, world.get_position(PLAYER_ID), tool_set).reachable_mask
        for tool_set in (tools, tools | {SQUEEZE_TOOL})
    )
    return any(with_squeeze.item(goal) and not without_squeeze.item(goal) for goal in goals)


def can_squeeze_past_boulder(world: World) -> bool:
    """Return whether boulders would otherwise trap the player or make the floor incompletable."""
    prefab = get_prefabs_by_floor().get(world.floor.floor_id)
    return _is_squeeze_required(
        world, [world.floor.arrival_position], frozenset()
    ) or _is_squeeze_required(
        world, _list_goal_positions(world), frozenset(prefab.tools if prefab else ())
    )
