"""Paint a single room in isolation and query the result."""

from random import Random

from game.content.registry import get_content
from game.core.geometry import ORTHOGONALS, Rect, add_points
from game.core.masks import mask_to_points
from game.mapgen.core.map_builder import MapBuilder
from game.mapgen.rooms.room_painter import get_door_positions, paint_room, roll_room_size
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn
from game.model.floor import Floor, Room
from game.model.terrain import get_terrain_table


class PaintedRoom:
    """One room painted on an otherwise solid floor."""

    def __init__(self, spec, seed=0, floor_id="D:8", depth=8, door_count=1):
        self.spec = get_content().room[spec] if isinstance(spec, str) else spec
        rng = Random(seed)
        width, height = roll_room_size(self.spec, rng)
        self.rect = Rect(1, 1, width, height)
        self.floor = Floor.create_filled(floor_id, width + 2, height + 2)
        self.floor.depth, self.floor.floor_below_id = depth, "Below:1"
        self.doors = rng.sample(get_door_positions(self.spec, self.rect), door_count)
        self.builder = MapBuilder(Blueprint(self.floor), rng)
        paint_room(
            self.builder, self.spec, Room(self.spec.id, self.spec.kind, self.rect, self.doors)
        )
        self.spawns = self.builder.blueprint.spawns
        self.monsters = [s for s in self.spawns if isinstance(s, MonsterSpawn)]
        self.items = [s for s in self.spawns if isinstance(s, ItemSpawn)]
        self.fixtures = [s for s in self.spawns if isinstance(s, FixtureSpawn)]
        self.interior_cells = self.rect.to_inset().list_points()

    def find_terrain_cells(self, terrain):
        return mask_to_points(self.floor.terrain == get_terrain_table().code_by_id[terrain])

    def get_fixtures(self, *fixture_ids):
        return [spawn for spawn in self.fixtures if spawn.id in fixture_ids]

    def get_item_ids(self):
        return sorted(spawn.item.id for spawn in self.items)

    def find_reachable_cells(self, also_passable=(), directions=ORTHOGONALS):
        """Return the cells safely reachable from the first door.

        `also_passable` lists extra terrain ids; "fixtures" in it ignores traps and blocking
        fixtures.
        """
        fixtures = get_content().fixture
        blocked_cells = {
            spawn.position
            for spawn in self.fixtures
            if fixtures[spawn.id].blocks
            or (fixtures[spawn.id].kind == "trap" and fixtures[spawn.id].trigger != "removal")
        }
        visited, frontier = {self.doors[0]}, [self.doors[0]]
        while frontier:
            position = frontier.pop()
            for neighbour in (add_points(position, direction) for direction in directions):
                terrain_spec = self.floor.get_terrain(neighbour)
                is_passable = (
                    not (terrain_spec.solid or terrain_spec.hazard)
                    or terrain_spec.id in also_passable
                )
                if neighbour in visited or (
                    neighbour in blocked_cells and "fixtures" not in also_passable
                ):
                    continue
                if is_passable or neighbour in self.doors:
                    visited.add(neighbour)
                    frontier += [] if neighbour in self.doors else [neighbour]
        return visited


def sample_rooms(room, count, **room_options):
    """Return `room` painted with each seed in `range(count)`."""
    return [PaintedRoom(room, seed, **room_options) for seed in range(count)]
