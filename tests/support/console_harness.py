"""A real game that is set up with console commands and played through the key map."""

from game.core.geometry import compute_distance, get_direction, get_neighbours, get_square_area
from game.core.pathfinding import UNREACHABLE, compute_distance_map
from game.debug.console import Console
from game.ecs.components import Creature, Fixture, GroundItem, Inventory, Switch
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.terrain import get_terrain_table
from game.rules.passability import get_passable_mask
from game.storage.session import Session
from tests.support.ui_driver import UiDriver

KEY_BY_DIRECTION = {
    (-1, -1): "y", (0, -1): "k", (1, -1): "u", (-1, 0): "h",
    (1, 0): "l", (-1, 1): "b", (0, 1): "j", (1, 1): "n",
}  # fmt: skip
MAX_WALK_STEPS = 100


class ConsoleHarness:
    """`game`, or a new run on D:1, with its monsters killed."""

    def __init__(self, seed="harness", role="knight", game=None):
        self.session = Session.create_unsaved(game or Game.start_run(seed, role))
        self.driver = UiDriver(session=self.session)
        self.console = Console(self.session, self.driver.send_keys)
        self.run_commands("kill all")

    @property
    def world(self):
        return self.session.game.world

    @property
    def position(self):
        return self.world.get_position(PLAYER_ID)

    def run_commands(self, *lines):
        for line in lines:
            reply = self.console.execute_line(line)
            assert reply.ok, (line, reply.lines)

    def send_keys(self, keys):
        """Type `keys` and return the screen text."""
        return self.driver.read_unwrapped_text(keys)

    def get_terrain_id(self, position):
        return self.world.floor.get_terrain(position).id

    def set_terrain(self, selection, terrain_id):
        self.world.floor.terrain[selection] = get_terrain_table().code_by_id[terrain_id]

    def clear_area(self, radius):
        """Replace the terrain and objects within `radius` of the player with bare floor."""
        area = get_square_area(self.position, radius)
        self.set_terrain(area.slices, "floor")
        for component_type in (Fixture, GroundItem):
            for entity, _ in self.world.query(component_type):
                if area.contains_point(self.world.get_position(entity)):
                    self.world.delete_entity(entity)

    def get_inventory(self):
        return self.world.get_component(PLAYER_ID, Inventory).items

    def list_hostiles(self):
        return [
            entity
            for entity, creature in self.world.query(Creature)
            if creature.faction == "hostile" and self.world.is_alive(entity)
        ]

    def find_fixtures(self, fixture_id, rect):
        """Return the position of each `fixture_id` in `rect`."""
        positions = [
            self.world.get_position(entity)
            for entity, fixture in self.world.query(Fixture)
            if fixture.id == fixture_id
        ]
        return [position for position in positions if rect.contains_point(position)]

    def find_switch(self, cell):
        """Return the position of the first switch that is linked to `cell`."""
        return next(
            self.world.get_position(entity)
            for entity, switch in self.world.query(Switch)
            if cell in switch.cells
        )

    def send_move(self, direction):
        return self.send_keys(KEY_BY_DIRECTION[direction])

    def pick_up(self):
        """Type the pick-up key, and answer a confirmation."""
        self.send_keys("g")
        return self.send_keys("" if self.driver.is_on_game_screen else "y")

    def walk_to(self, target, distance=0):
        """Type moves until the player is within `distance` of `target`, or has no free path."""
        for _ in range(MAX_WALK_STEPS):
            if (
                self.world.run.outcome != "playing"
                or compute_distance(self.position, target) <= distance
            ):
                return
            passable = get_passable_mask(self.world, get_terrain_table().walkable)
            for cell in self.world.creature_by_position:
                passable[cell] = False
            passable[target] = True
            distances = compute_distance_map(passable, target)
            step = min(get_neighbours(self.position), key=distances.item)
            if distances[step] >= UNREACHABLE:
                return
            self.driver.send_keys(KEY_BY_DIRECTION[get_direction(self.position, step)])

    def bump_cell(self, target):
        """Walk up to `target` and move into it."""
        self.walk_to(target, distance=1)
        return self.send_move(get_direction(self.position, target))
