"""Convert the `solutions` of a puzzle room to player commands."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from game.content.registry import get_content
from game.content.schemas.puzzles import Solution, SolutionStep
from game.core.geometry import Point, Rect, add_points, get_direction, get_neighbours
from game.core.pathfinding import CostGrid, find_cheapest_path
from game.ecs.components import Fixture, GroundItem, Inventory
from game.ecs.world import PLAYER_ID, World
from game.mapgen.rooms.room_painter import get_room_orientation
from game.model import commands
from game.model.floor import Room
from game.model.terrain import get_terrain_table
from game.rules.inventory import find_item_letter
from game.rules.stats import get_stats

MAX_MOVES_PER_STEP = 60


class SolutionFailedError(Exception):
    """A step of a solution cannot be performed, or the prize was not collected."""


class PuzzleScript:
    """Yields commands one at a time; the caller executes each before it requests the next."""

    def __init__(self, world: World, room: Room) -> None:
        self.world, self.room = world, room

    @property
    def position(self) -> Point:
        return self.world.get_position(PLAYER_ID)

    def iter_commands(self, solution: Solution) -> Iterator[commands.Command]:
        """Yield the commands for `solution`, then those that collect the prizes and leave."""
        prizes = self._find_prizes()
        if not prizes:
            raise SolutionFailedError("the room has no container or display item")
        for step in solution.steps:
            yield from self._iter_step_commands(step)
        for position, item_ids in prizes.items():
            previous_counts = self._count_inventory()
            yield from self._take_items(position)
            if missing_ids := item_ids - (self._count_inventory() - previous_counts):
                raise SolutionFailedError(f"{next(iter(missing_ids))} was not collected")
        yield from self._walk_to([self.room.doors[0]])

    def _find_prizes(self) -> dict[Point, Counter[str]]:
        """Return the item ids in each container or on display, by position, excluding gold."""
        prizes = {}
        for position in self.room.rect.to_inset().list_points():
            ground_items = self.world.get_components_at(position, GroundItem)
            items = [entry.item for _, entry in ground_items if entry.is_display_item]
            for _, fixture in self.world.get_components_at(position, Fixture):
                items += fixture.contents
            if items:
                prizes[position] = Counter(item.id for item in items if item.id != "gold")
        return prizes

    def _count_inventory(self) -> Counter[str]:
        items = self.world.get_component(PLAYER_ID, Inventory).items.values()
        return Counter(item.id for item in items for _ in range(item.count))

    def _iter_step_commands(self, step: SolutionStep) -> Iterator[commands.Command]:
        target = get_room_orientation(self.room).to_floor_position(self.room.rect, step.at)
        if not self.room.rect.contains_point(target):
            raise SolutionFailedError(f"`at` = {list(step.at)} is outside the room")
        match step.do:
            case "walk":
                yield from self._walk_to([target])
            case "take":
                yield from self._take_items(target)
            case "push":
                yield from self._push_to(target)
            case "bump":
                yield from self._walk_to(get_neighbours(target))
                yield self._create_move(target)
            case "throw":
                yield commands.Throw(self._get_letter(step), target=target, confirmed=True)
            case "use":
                yield commands.Use(self._get_letter(step), confirmed=True)
            case "wait":
                yield from [commands.Wait()] * step.turns

    def _get_letter(self, step: SolutionStep) -> str:
        inventory = self.world.get_component(PLAYER_ID, Inventory)
        if not (letter := find_item_letter(inventory, step.item or "")):
            raise SolutionFailedError(f"{step.item} is not in the inventory")
        return letter

    def _create_move(self, target: Point) -> commands.Move:
        return commands.Move(get_direction(self.position, target), confirmed=True)

    def _take_items(self, position: Point) -> Iterator[commands.Command]:
        yield from self._walk_to([position])
        fixtures = self.world.get_components_at(position, Fixture)
        if any(fixture.contents for _, fixture in fixtures):
            yield commands.PickUp()
        yield from [commands.PickUp()] * len(self.world.get_components_at(position, GroundItem))

    def _push_to(self, target: Point) -> Iterator[commands.Command]:
        for _ in range(MAX_MOVES_PER_STEP):
            if self.position == target:
                return
            yield self._create_move(target)
        raise SolutionFailedError(f"{target} was not reached in {MAX_MOVES_PER_STEP} moves")

    def _walk_to(self, goals: list[Point]) -> Iterator[commands.Command]:
        """Yield the moves of a safe path to the nearest of `goals`.

        From inside the room, only its cells are searched.
        """
        floor, rect = self.world.floor, self.room.rect
        if not rect.contains_point(self.position):
            rect = Rect(0, 0, floor.width, floor.height)
        goal_mask = floor.create_mask(filter(floor.contains_point, goals))[rect.slices]
        for _ in range(MAX_MOVES_PER_STEP):
            if self.position in goals:
                return
            start = self.position[0] - rect.x, self.position[1] - rect.y
            if not rect.contains_point(self.position) or not (
                path := find_cheapest_path(self._compute_costs()[rect.slices], start, goal_mask)
            ):
                break
            yield self._create_move(add_points(path[-1], (rect.x, rect.y)))
        raise SolutionFailedError(f"no safe path leads from {self.position} to {goals[0]}")

    def _compute_costs(self) -> CostGrid:
        world, terrain_table = self.world, get_terrain_table()
        is_flying = "flying" in get_stats(world, PLAYER_ID).flags
        passable = ~terrain_table.solid if is_flying else terrain_table.walkable
        costs = passable.take(world.floor.terrain).astype(np.int16)
        for entity, fixture in world.query(Fixture):
            spec = get_content().fixture[fixture.id]
            if spec.blocks or spec.harms_on_entry(is_flying):
                costs[world.get_position(entity)] = 0
        for position, entity in world.creature_by_position.items():
            costs[position] *= entity == PLAYER_ID
        return costs
