"""A small floor built from an ASCII map, for testing rules in a running game."""

from functools import cache

from game.ecs.components import (
    Creature,
    Fixture,
    GroundItem,
    Health,
    Inventory,
    Player,
    StatusEffects,
)
from game.ecs.run_state import RunState
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.model import commands
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn
from game.model.floor import Floor
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.entity_factory import spawn_entity
from game.rules.fov import update_player_perception
from game.rules.inventory import add_to_inventory

TERRAIN_BY_GLYPH = {
    "#": "wall", ".": "floor", "@": "floor", "+": "door", "L": "locked_door", "S": "secret_door",
    "~": "water", ":": "chasm", "=": "lava", ",": "grass", '"': "high_grass", "B": "bookshelf",
}  # fmt: skip
DEFAULT_MAP = "\n".join(["#" * 17, *["#" + "." * 15 + "#"] * 9, "#" * 17])
NORTH, EAST, SOUTH, WEST = (0, -1), (1, 0), (0, 1), (-1, 0)
_get_cached_plan = cache(create_dungeon_plan)


class MapFixture:
    """A game on the floor `map_text`. The player starts at `@` or the centre: (8, 5) on
    `DEFAULT_MAP`.
    """

    def __init__(
        self, map_text=DEFAULT_MAP, *, role="archeologist", depth=1, seed="arena", bare=True
    ):
        rows = map_text.split()
        floor = Floor.create_filled("D:1", len(rows[0]), len(rows))
        floor.depth, floor.floor_below_id, floor.summon_monster_ids = depth, "D:2", ["rat"]
        floor.arrival_position = floor.width // 2, floor.height // 2
        for y, row in enumerate(rows):
            for x, glyph in enumerate(row):
                floor.terrain[x, y] = get_terrain_table().code_by_id[TERRAIN_BY_GLYPH[glyph]]
                if glyph == "@":
                    floor.arrival_position = x, y
        self.game = Game.from_blueprint(
            Blueprint(floor), _get_cached_plan("arena"), RunState(seed=seed, role=role)
        )
        self.world = self.game.world
        if bare:
            self.inventory.items.clear()
            self.inventory.equipped.clear()

    @property
    def inventory(self):
        return self.world.get_component(PLAYER_ID, Inventory)

    @property
    def player(self):
        return self.world.get_component(PLAYER_ID, Player)

    @property
    def log_text(self):
        return " ".join(message.text for message in self.world.run.log)

    def spawn_entity(self, spawn_spec):
        entity = spawn_entity(self.world, spawn_spec)
        update_player_perception(self.world)
        return entity

    def spawn_monster(self, kind, position, **options):
        return self.spawn_entity(MonsterSpawn(kind, position, **options))

    def spawn_fixture(self, kind, position, **options):
        return self.spawn_entity(FixtureSpawn(kind, position, **options))

    def spawn_item(self, kind, position, **options):
        return self.spawn_entity(ItemSpawn(Item(kind, **options), position))

    def give_item(self, kind, **options):
        """Add an item to the player's inventory and return its letter."""
        return add_to_inventory(self.inventory, Item(kind, **options))

    def execute_command(self, command):
        """Execute `command`, assert that it succeeded and return the result."""
        result = self.game.step(command)
        assert result.ok, result.rejection_message or result.input_request
        return result

    def move_player(self, *directions):
        for direction in directions:
            self.execute_command(commands.Move(direction, confirmed=True))

    def wait_turns(self, turns=1):
        for _ in range(turns):
            self.game.step(commands.Wait())

    def get_hp(self, entity=PLAYER_ID):
        return self.world.get_component(entity, Health).hp if self.world.is_alive(entity) else 0

    def get_statuses(self, entity=PLAYER_ID):
        return self.world.get_component(entity, StatusEffects).statuses

    def get_monsters(self):
        """Return the monster id at each occupied position."""
        world = self.world
        return {
            world.get_position(e): creature.kind
            for e, creature in world.query(Creature)
            if e != PLAYER_ID
        }

    def get_items_at(self, position):
        return [
            ground_item.item
            for _, ground_item in self.world.get_components_at(position, GroundItem)
        ]

    def get_fixtures_at(self, position):
        return [fixture.id for _, fixture in self.world.get_components_at(position, Fixture)]

    def get_terrain_id(self, position):
        return self.world.floor.get_terrain(position).id
