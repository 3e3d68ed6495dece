"""Validate a prefab both as generated and after its triggers have changed the terrain."""

from collections.abc import Iterator

from msgspec.structs import replace

from game.content.registry import get_monster_spec
from game.content.schemas.effects import Shape
from game.content.schemas.prefabs import PrefabSpec
from game.core.masks import Mask
from game.core.pathfinding import flood_fill
from game.mapgen.validation.floor import validate_floor
from game.mapgen.validation.reachability import SQUEEZE_TOOL, ReachabilitySolver, ToolSet
from game.model.blueprint import Blueprint, MonsterSpawn
from game.model.floor import Floor, Trigger
from game.model.terrain import get_terrain_table


def validate_prefab(spec: PrefabSpec, blueprint: Blueprint) -> list[str]:
    """Return one message per validation error in `blueprint`; empty if it is valid."""
    if not blueprint.floor.get_terrain(blueprint.floor.arrival_position).stair:
        return ["has no arrival position: expected an up stair or a portal"]
    tools = frozenset[str](spec.tools)
    errors = [
        *_check_spawn_collisions(blueprint),
        *_check_required_routes(spec, blueprint),
        *_check_quest_givers_reachable(blueprint),
    ]
    for stage in iter_trigger_stages(blueprint, tools):
        errors += _check_bosses_reachable(stage, tools)
        # Items may require squeezing past a boulder; exits must not.
        if validate_floor(stage, tools, strict=False):
            errors += validate_floor(
                stage, tools | {SQUEEZE_TOOL}, strict=False
            ) or _check_blocked_exits(stage, tools)
        errors += _check_dry_exit_paths(stage.floor, tools)
    return errors


def iter_trigger_stages(blueprint: Blueprint, tools: ToolSet) -> Iterator[Blueprint]:
    """Yield `blueprint` after all reachable area triggers fire, then after all flag triggers."""
    floor = replace(blueprint.floor, terrain=blueprint.floor.terrain.copy())
    stage = Blueprint(floor, blueprint.spawns)
    pending_triggers = [t for t in floor.triggers if any(isinstance(e, Shape) for e in t.effects)]
    while any(not trigger.flag for trigger in pending_triggers):
        reachable = ReachabilitySolver(stage, floor.arrival_position, tools).reachable_mask
        reached_triggers = [
            t for t in pending_triggers if t.area and not t.flag and reachable[t.area.slices].any()
        ]
        if not reached_triggers:
            break
        for trigger in reached_triggers:
            _apply_terrain_trigger(floor, trigger)
            pending_triggers.remove(trigger)
    yield stage
    if flag_triggers := [trigger for trigger in pending_triggers if trigger.flag]:
        floor = replace(floor, terrain=floor.terrain.copy())
        for trigger in flag_triggers:
            _apply_terrain_trigger(floor, trigger)
        yield Blueprint(floor, blueprint.spawns)


def _apply_terrain_trigger(floor: Floor, trigger: Trigger) -> None:
    for effect in trigger.effects:
        if isinstance(effect, Shape):
            cell_terrains = [(position, floor.get_terrain(position)) for position in trigger.cells]
            affected_cells = [
                position
                for position, terrain_spec in cell_terrains
                if effect.can_replace(terrain_spec.id, terrain_spec.plain)
            ]
            floor.terrain[floor.create_mask(affected_cells)] = get_terrain_table().code_by_id[
                effect.to
            ]


def _check_blocked_exits(blueprint: Blueprint, tools: ToolSet) -> list[str]:
    floor = blueprint.floor
    reachable = ReachabilitySolver(blueprint, floor.arrival_position, tools).reachable_mask
    return [
        f"a boulder blocks the exit to {floor_exit.destination}"
        for position, floor_exit in floor.exits.items()
        if not reachable[position]
    ]


def _check_dry_exit_paths(floor: Floor, tools: ToolSet) -> list[str]:
    reachable = flood_fill(_get_dry_mask(floor, "fly" in tools), floor.arrival_position)
    return [
        f"no dry path reaches the exit to {link.destination}"
        for position, link in floor.exits.items()
        if not reachable[position]
    ]


def _get_dry_mask(floor: Floor, flying: bool = False) -> Mask:
    table = get_terrain_table()
    passable = ~table.solid if flying else table.walkable & ~table.wet
    return (passable | table.secret).take(floor.terrain)


def _check_required_routes(spec: PrefabSpec, blueprint: Blueprint) -> Iterator[str]:
    for start, end in spec.routes:
        if not flood_fill(_get_dry_mask(blueprint.floor), start)[end]:
            yield f"no dry path connects {start} to {end}"


def _check_quest_givers_reachable(blueprint: Blueprint) -> Iterator[str]:
    """Check that monsters that give quests or tools are reachable without any tool."""
    quest_givers = [
        m
        for m in _get_monster_spawns(blueprint)
        if any(s.effects for s in get_monster_spec(m.id).talk)
    ]
    return _check_monsters_reachable(blueprint, quest_givers, frozenset())


def _check_bosses_reachable(blueprint: Blueprint, tools: ToolSet) -> Iterator[str]:
    return _check_monsters_reachable(
        blueprint, [m for m in _get_monster_spawns(blueprint) if get_monster_spec(m.id).boss], tools
    )


def _check_monsters_reachable(
    blueprint: Blueprint, monsters: list[MonsterSpawn], tools: ToolSet
) -> Iterator[str]:
    if monsters:
        within_reach = ReachabilitySolver(
            blueprint, blueprint.floor.arrival_position, tools
        ).within_reach_mask
        yield from (
            f"{m.id} at {m.position} cannot be reached"
            for m in monsters
            if not within_reach[m.position]
        )


def _get_monster_spawns(blueprint: Blueprint) -> list[MonsterSpawn]:
    return [spawn for spawn in blueprint.spawns if isinstance(spawn, MonsterSpawn)]


def _check_spawn_collisions(blueprint: Blueprint) -> Iterator[str]:
    occupied_cells = {blueprint.floor.arrival_position}
    for spawn in _get_monster_spawns(blueprint):
        if spawn.position in occupied_cells or blueprint.floor.get_terrain(spawn.position).solid:
            yield f"no free cell for {spawn.id} at {spawn.position}"
        occupied_cells.add(spawn.position)
