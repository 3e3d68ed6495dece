"""Lock-and-key reachability solver: simulates a player who uses every item found on the floor."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from game.content.registry import cache_per_content, get_content, get_item_class
from game.content.schemas.effects import Burst, Effects, Field, React, Status
from game.core.geometry import DIRECTIONS, Point, Rect, add_points
from game.core.masks import Mask, dilate_mask, mask_to_points
from game.core.pathfinding import flood_fill
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn, Spawn
from game.model.floor import Room
from game.model.items import Item
from game.model.terrain import get_terrain_table

# A tool is a force that terrain reacts to, such as "fire" or "dig", or else "fly".
ToolSet = frozenset[str]
_TOOL_BY_FLAG = {"flying": "fly", "digging": "dig"}
MAX_PUSH_DISTANCE = 8
SQUEEZE_TOOL = "squeeze"  # pseudo-tool: a trapped player can pass an immovable boulder


def _iter_effect_tools(effects: Effects) -> Iterator[str]:
    for effect in effects:
        match effect:
            case React():
                yield effect.force
            case Field() if force := get_content().field[effect.field].force:
                yield force
            case Status() if "flying" in get_content().status[effect.status].flags:
                yield "fly"
            case Burst():
                yield from _iter_effect_tools(effect.effects)


@cache_per_content
def get_item_tools(item_id: str) -> ToolSet:
    """Return the tools that the flags and effects of `item_id` provide."""
    spec = get_content().item[item_id]
    tools = [_TOOL_BY_FLAG[flag] for flag in spec.flags if flag in _TOOL_BY_FLAG]
    for power in (spec.use, spec.lands):
        tools += _iter_effect_tools(power.effects) if power else ()
    return frozenset(tools)


@cache_per_content
def _get_passable_by_terrain(tools: ToolSet) -> Mask:
    """Return passability by terrain code with `tools`.

    Searching, and opening terrain that has no key, need no tool.
    """
    terrain_table = get_terrain_table()
    passable = terrain_table.walkable.copy()
    for code, spec in enumerate(terrain_table.specs):
        for force, result in spec.reacts.items():
            needs_no_tool = force == "search" or (force == "open" and not spec.key)
            if needs_no_tool or (force in tools and not spec.key):
                passable[code] |= terrain_table.walkable[terrain_table.code_by_id[result]]
    return passable | ~terrain_table.solid if "fly" in tools else passable


def get_spawn_items(spawn: Spawn) -> tuple[Item, ...]:
    """Return the items that `spawn` is, contains or carries."""
    if isinstance(spawn, MonsterSpawn):
        return spawn.carries
    return spawn.contents if isinstance(spawn, FixtureSpawn) else (spawn.item,)


class _Lock(Struct, eq=False):
    """Cells that are impassable until `required_items` are spent: a puzzle room or a
    locked door.
    """

    name: str
    area: Rect
    door_cells: list[Point]
    required_items: Counter[str]


class ReachabilitySolver:
    """Collects all reachable items, opens the locks that they satisfy, and repeats to a fixed
    point.

    Locks that need the same item open only when there is enough for all of them, so the result
    holds for any spending order. A potion applies only to the room that requires it.
    """

    def __init__(
        self,
        blueprint: Blueprint,
        start: Point,
        initial_tools: ToolSet,
        collects_tools: bool = False,
    ) -> None:
        self.collects_tools = collects_tools
        self.floor, self.start, self.tools = blueprint.floor, start, initial_tools
        self.spawns = blueprint.spawns
        self.inventory: Counter[str] = Counter()
        fixtures = [spawn for spawn in blueprint.spawns if isinstance(spawn, FixtureSpawn)]
        # Containers are last, so that their keys are collected first.
        self.uncollected_spawns: list[Spawn] = [
            *(s for s in self.spawns if not isinstance(s, FixtureSpawn) and get_spawn_items(s)),
            *(spawn for spawn in fixtures if spawn.contents),
        ]
        self.closed_locks = self._find_locks()
        self.opened_locks: list[_Lock] = []
        self.blocked_mask = self.floor.create_mask(())
        self.boulders: list[Point] = []
        self.pushes: list[tuple[Point, Point, Point]] = []  # (pusher, boulder, destination) cells
        for spawn in fixtures:
            if (spec := get_content().fixture[spawn.id]).blocks:
                self.blocked_mask[spawn.position] = not spec.pushable
                self.boulders += [spawn.position] * spec.pushable
        self.unreached_switches = [spawn for spawn in fixtures if spawn.link]
        self.powered_mask = self.floor.create_mask(())
        while True:
            self.reachable_mask = flood_fill(self._compute_passable_mask(), start)
            self.within_reach_mask = dilate_mask(self.reachable_mask)
            has_progress = self._collect_items() | self._open_locks() | self._operate_switches()
            if not (has_progress or self._push_boulder()):
                break

    def _find_locks(self) -> list[_Lock]:
        floor, locks = self.floor, []
        for room in floor.rooms:
            spec = get_content().room.get(room.id)
            if spec and spec.asks:
                locks.append(_Lock(room.id, room.rect, room.doors, Counter(spec.asks)))
        locked_mask = get_terrain_table().locked.take(floor.terrain)
        for position in mask_to_points(locked_mask):
            key = floor.get_terrain(position).key or ""
            if not any(
                position in lock.door_cells and key in lock.required_items for lock in locks
            ):
                locks.append(
                    _Lock(
                        f"the lock at {position}", Rect(*position, 1, 1), [position], Counter([key])
                    )
                )
        # The room under a weak floor is entered from above and contains its own key.
        self.landing_room = (
            floor.get_room_at(floor.landing_position) if floor.landing_position else None
        )
        if self.landing_room and self.start == floor.landing_position:
            self.landing_room = None
        return [
            lock
            for lock in locks
            if not (self.landing_room and lock.door_cells[0] in self.landing_room.doors)
        ]

    def _compute_passable_mask(self) -> Mask:
        terrain = self.floor.terrain
        passable = _get_passable_by_terrain(self.tools - {"dig"}).take(terrain)
        if "dig" in self.tools:
            passable |= _get_passable_by_terrain(self.tools).take(terrain) & ~self.floor.no_dig
        if np.count_nonzero(self.powered_mask):
            passable |= self.powered_mask & _get_passable_by_terrain(frozenset(["power"]))[terrain]
        for room in self.floor.rooms:  # the puzzle checker proves these by playing them
            if (spec := get_content().room.get(room.id)) and spec.solutions:
                passable[room.rect.to_inset().slices] = True
        for lock in self.opened_locks:
            tools = frozenset().union(*map(get_item_tools, lock.required_items))
            passable[lock.area.slices] |= _get_passable_by_terrain(tools)[terrain[lock.area.slices]]
            for position in lock.door_cells:
                passable[position] |= self.floor.get_terrain(position).key in lock.required_items
        for position in (position for lock in self.closed_locks for position in lock.door_cells):
            passable[position] = False
        for position in self.boulders if self.tools.isdisjoint(("dig", SQUEEZE_TOOL)) else ():
            passable[position] = False
        return passable & ~self.blocked_mask

    def _collect_items(self) -> bool:
        """Collect all reachable items; return whether a permanent tool was gained."""
        previous_tools, spawns, self.uncollected_spawns = self.tools, self.uncollected_spawns, []
        for spawn in spawns:
            key = get_content().fixture[spawn.id].key if isinstance(spawn, FixtureSpawn) else None
            access_mask = (
                self.within_reach_mask if self.blocked_mask[spawn.position] else self.reachable_mask
            )
            if not access_mask[spawn.position] or (key and not self.inventory[key]):
                self.uncollected_spawns.append(spawn)
                continue
            if key:
                self.inventory[key] -= 1
            for item in (
                () if isinstance(spawn, ItemSpawn) and spawn.price else get_spawn_items(spawn)
            ):
                self.inventory[item.id] += item.count
                if self.collects_tools and get_item_class(item.id).slot:
                    self.tools |= get_item_tools(item.id)
        return self.tools != previous_tools

    def _open_locks(self) -> bool:
        adjacent_locks = [
            lock
            for lock in self.closed_locks
            if any(self.within_reach_mask[position] for position in lock.door_cells)
        ]
        required_items = Counter(
            item for lock in adjacent_locks for item in lock.required_items.elements()
        )
        satisfied_locks = [
            lock
            for lock in adjacent_locks
            if all(self.inventory[item] >= required_items[item] for item in lock.required_items)
        ]
        for lock in satisfied_locks:
            self.inventory.subtract(lock.required_items)
            self.closed_locks.remove(lock)
        self.opened_locks += satisfied_locks
        return bool(satisfied_locks)

    def _operate_switches(self) -> bool:
        """Power each cell whose required switches are within reach; return whether any switch
        was newly reached.
        """
        reached = [s for s in self.unreached_switches if self.within_reach_mask[s.position]]
        self.unreached_switches = [s for s in self.unreached_switches if s not in reached]
        pending_cells = [c for s in self.unreached_switches if s.link for c in s.link.cells]
        for link in (spawn.link for spawn in reached if spawn.link):
            for cell in link.cells:
                self.powered_mask[cell] |= link.logic == "any" or cell not in pending_cells
        return bool(reached)

    def _push_boulder(self) -> bool:
        """Apply the first straight push of a boulder that adds reachable cells and disconnects
        none.
        """
        adjacent_boulders = [
            position
            for position in self.boulders
            if self.within_reach_mask[position] and not self.reachable_mask[position]
        ]
        if not adjacent_boulders:
            return False
        passable_mask = self._compute_passable_mask()
        borders_unreached = dilate_mask(passable_mask & ~self.reachable_mask)
        for boulder in (position for position in adjacent_boulders if borders_unreached[position]):
            for direction in DIRECTIONS:
                behind, position = (boulder[0] - direction[0], boulder[1] - direction[1]), boulder
                if not self.floor.contains_point(behind) or not self.reachable_mask[behind]:
                    continue
                for _ in range(MAX_PUSH_DISTANCE):
                    position = add_points(position, direction)
                    if not self.floor.contains_point(position) or not passable_mask[position]:
                        break
                    passable_after_push = passable_mask.copy()
                    passable_after_push[boulder], passable_after_push[position] = True, False
                    reachable_after_push = flood_fill(passable_after_push, self.start)
                    if (
                        reachable_after_push.sum() > self.reachable_mask.sum()
                        and (self.reachable_mask & ~reachable_after_push).sum() <= 1
                    ):
                        self.pushes.append((behind, boulder, position))
                        self.boulders[self.boulders.index(boulder)] = position
                        return True
        return False

    def _is_optional_chest(self, spawn: Spawn, room: Room) -> bool:
        """Return whether `spawn` is one of several locked chests in a `room` that has a
        single key.
        """
        key = get_content().fixture[spawn.id].key if isinstance(spawn, FixtureSpawn) else None
        room_item_ids = [
            i.id
            for s in self.spawns
            if room.rect.contains_point(s.position)
            for i in get_spawn_items(s)
        ]
        return bool(
            key and self.within_reach_mask[spawn.position] and room_item_ids.count(key) == 1
        )

    def list_errors(self) -> list[str]:
        """Return one message per unopened lock and per unreachable exit, room or item."""
        errors = [
            f"{lock.name} needs {', '.join(lock.required_items)}, which is not obtainable first"
            for lock in self.closed_locks
        ]
        for position, link in self.floor.exits.items():
            if not self.reachable_mask[position]:
                errors.append(f"the exit to {link.destination} at {position} cannot be reached")
        errors += [
            f"{room.id} cannot be entered"
            for room in self.floor.rooms
            if room is not self.landing_room
            and not self.reachable_mask[room.rect.centre]
            and not self.reachable_mask[room.rect.to_inset().slices].any()
        ]
        for spawn in self.uncollected_spawns:
            room = self.floor.get_room_at(spawn.position)
            if not (room and (room is self.landing_room or self._is_optional_chest(spawn, room))):
                location = f"in {room.id}" if room else f"at {spawn.position}"
                errors.append(f"{get_spawn_items(spawn)[0].id} {location} is unobtainable")
        return errors
