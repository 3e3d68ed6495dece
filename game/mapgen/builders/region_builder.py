"""A `MapBuilder` with the region and plan data of a procedural floor."""

import math
from collections.abc import Callable
from random import Random

import numpy as np

from game.content.registry import cache_per_content, get_content
from game.content.schemas.regions import FeelingSpec
from game.content.schemas.rooms import RoomSpec
from game.core.geometry import Point
from game.core.masks import Mask
from game.core.pathfinding import compute_max_distance, flood_fill
from game.mapgen.builders.dungeon_plan import DungeonPlan
from game.mapgen.core.errors import GenerationFailedError
from game.mapgen.core.floor_ids import (
    get_floor_depth,
    get_index_in_region,
    get_regions_by_floor,
    get_relative_floor_id,
)
from game.mapgen.core.map_builder import MapBuilder
from game.model.blueprint import Blueprint
from game.model.floor import Floor, FloorExit
from game.model.terrain import get_terrain_table

NO_FEELING = FeelingSpec(id="", name="")
MIN_STAIR_DISTANCE = 20  # steps from the arrival to the down stair
FAR_DISTANCE_FRACTION = 0.8  # of the maximum path distance from the arrival


@cache_per_content
def get_monster_weights(floor_id: str) -> dict[str, float]:
    """Return the non-zero spawn weights on `floor_id`, by monster id."""
    region = get_regions_by_floor()[floor_id]
    floor_count = region.floors[1] - region.floors[0] + 1
    weights = {
        m: row[get_index_in_region(floor_id) * len(row) // floor_count]
        for m, row in region.monsters.items()
    }
    return {monster: weight for monster, weight in weights.items() if weight}


def create_solid_floor(floor_id: str, width: int, height: int) -> Floor:
    """Return an all-wall floor with the properties that the region of `floor_id` defines."""
    region = get_regions_by_floor()[floor_id]
    floor = Floor.create_filled(floor_id, width, height, region.wall)
    floor.title, floor.palette, floor.sight_radius = region.name, region.palette, region.sight
    floor.depth, floor.floor_below_id = (
        get_floor_depth(floor_id),
        get_relative_floor_id(floor_id, 1),
    )
    floor.summon_monster_ids = list(get_monster_weights(floor_id))
    return floor


def get_floor_feeling(plan: DungeonPlan, floor_id: str) -> FeelingSpec:
    feeling = plan.floors[floor_id].feeling
    return get_content().feeling[feeling] if feeling else NO_FEELING


class RegionBuilder(MapBuilder):
    """A procedural floor under construction, with its region, floor plan and feeling."""

    def __init__(
        self, plan: DungeonPlan, floor_id: str, rng: Random, size: tuple[int, int]
    ) -> None:
        super().__init__(Blueprint(create_solid_floor(floor_id, *size)), rng)
        self.region = get_regions_by_floor()[floor_id]
        self.floor_plan = plan.floors[floor_id]
        self.feeling = get_floor_feeling(plan, floor_id)
        self.floor.feeling = self.floor_plan.feeling
        greetings = (
            self.region.text if get_index_in_region(floor_id) == 0 else "",
            self.feeling.text,
        )
        self.floor.arrival_message = " ".join(filter(None, greetings))
        previous_floor_id = get_relative_floor_id(floor_id, -1) or plan.branch_entrances.get(
            self.region.branch
        )
        self.up_exit = FloorExit(previous_floor_id) if previous_floor_id else None
        self._room_masks: dict[tuple[str, int], Mask] = {}

    def get_allowed_mask(self, category: str) -> Mask:
        """Return the cells open to `category`: "water", "grass", "traps" or "monsters"."""
        return ~self._get_room_mask(category, lambda spec: not spec.can_contain(category))

    def get_private_mask(self) -> Mask:
        """Return the mask of rooms that are not through rooms, including their walls."""
        return self._get_room_mask("private", lambda spec: not spec.is_through_room)

    def get_all_rooms_mask(self) -> Mask:
        """Return the mask of every room, including its walls."""
        return self._get_room_mask("all", lambda spec: True)

    def _get_room_mask(self, name: str, predicate: Callable[[RoomSpec], bool]) -> Mask:
        """Return the rooms that satisfy `predicate`, cached as `name` until a room is added."""
        key, specs = (name, len(self.floor.rooms)), get_content().room
        if key not in self._room_masks:
            mask = self._room_masks[key] = np.zeros(self.reserved.shape, np.bool_)
            for room in self.floor.rooms:
                if predicate(specs[room.id]):
                    mask[room.rect.slices] = True
        return self._room_masks[key].copy()

    def get_public_mask(self) -> Mask:
        """Return the cells safely reachable from the arrival without entering a private room."""
        return flood_fill(
            self.get_safe_mask() & ~self.get_private_mask(), self.floor.arrival_position
        )

    def get_vacant_mask(self) -> Mask:
        """Return the plain or wet cells that are neither occupied nor reserved."""
        terrain_table, terrain = get_terrain_table(), self.floor.terrain
        return (
            (terrain_table.plain | terrain_table.wet).take(terrain)
            & ~self.occupied
            & ~self.reserved
        )

    def get_near_arrival_mask(self) -> Mask:
        """Return the cells fewer than `MIN_STAIR_DISTANCE` steps from the arrival."""
        start = self.floor.arrival_position
        return flood_fill(self.get_safe_mask(), start, max_steps=MIN_STAIR_DISTANCE - 1)

    def check_stair_distance(self) -> None:
        """Raise `GenerationFailedError` if the down stair is within `MIN_STAIR_DISTANCE`."""
        near_mask = self.get_near_arrival_mask()
        for position, link in self.floor.exits.items():
            if link.destination == self.floor.floor_below_id and near_mask[position]:
                raise GenerationFailedError("the stairs are too close together")

    def place_stair(self, position: Point, terrain_id: str, floor_exit: FloorExit | None) -> None:
        self.set_terrain(position, terrain_id)
        self.reserved[position] = True
        if floor_exit:
            self.floor.exits[position] = floor_exit


def get_far_cells(builder: RegionBuilder) -> Mask:
    """Return the mask of public cells at `FAR_DISTANCE_FRACTION` of the maximum distance
    or more.
    """
    reachable, start = builder.get_public_mask(), builder.floor.arrival_position
    min_distance = math.ceil(FAR_DISTANCE_FRACTION * compute_max_distance(reachable, start))
    return reachable & ~flood_fill(reachable, start, max_steps=min_distance - 1)
