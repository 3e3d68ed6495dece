"""A scripted player that knows the true map and acts through player commands."""

import numpy as np
import tcod.path

from game.content.registry import get_content
from game.content.schemas.rooms import is_floor_selected
from game.core.geometry import compute_distance, get_direction
from game.core.pathfinding import compute_distance_map
from game.ecs.components import (
    AI,
    Creature,
    Fixture,
    GroundItem,
    Health,
    Inventory,
    Player,
    StatusEffects,
)
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.validation.reachability import ReachabilitySolver
from game.model import commands
from game.model.blueprint import Blueprint, FixtureSpawn
from game.model.terrain import get_terrain_table
from game.rules.inventory import find_item_letter
from game.rules.stats import get_stats
from tests.support.key_router import KeyRoutingMixin

MAX_COMMANDS_PER_GOAL = 1500
FLIGHT_COST = 500  # of a step over a terrain hazard
AVOIDANCE_COST = 40  # extra steps accepted to avoid a boulder, trap or water


class QuestDriver(KeyRoutingMixin):
    """Drives a strong player, invulnerable unless `mortal`, so only the map can block progress."""

    def __init__(self, floor_id=None, seed="1", role="knight", mortal=False):
        self.game = Game.start_run(seed, role)
        self.run_command(commands.SetLevel(20))
        self.player.strength = 20
        self.give_item("greatsword")
        self.toggle_equipment("greatsword")
        if not mortal:
            self.run_command(commands.ToggleGod())
        if floor_id:
            self.run_command(commands.Goto(floor_id))

    @property
    def world(self):
        return self.game.world

    @property
    def floor(self):
        return self.world.floor

    @property
    def position(self):
        return self.world.get_position(PLAYER_ID)

    @property
    def player(self):
        return self.world.get_component(PLAYER_ID, Player)

    @property
    def inventory(self):
        return self.world.get_component(PLAYER_ID, Inventory)

    @property
    def flags(self):
        return self.world.run.flags

    @property
    def log_text(self):
        return " ".join(message.text for message in self.world.run.log)

    def run_command(self, command):
        result = self.send_command(command)
        assert result.ok, (
            command,
            self.floor.floor_id,
            self.position,
            result.rejection_message,
            result.input_request,
        )
        return result

    def wait_turns(self, turns=1):
        for _ in range(turns):
            self.run_command(commands.Wait())

    def save_and_resume(self):
        """Replace the game with one restored from its snapshot."""
        self.game = restore_snapshot(create_snapshot(self.game), dict(self.game.stored_floors))

    def get_terrain_id(self, position):
        return self.floor.get_terrain(position).id

    def get_statuses(self):
        return self.world.get_component(PLAYER_ID, StatusEffects).statuses

    def get_hp(self, entity=PLAYER_ID):
        return self.world.get_component(entity, Health).hp

    def get_side(self, entity):
        return self.world.get_component(entity, Creature).faction

    def get_ai_state(self, entity):
        return self.world.get_component(entity, AI).state

    def find_monsters(self, kind):
        return [e for e, creature in self.world.query(Creature) if creature.kind == kind]

    def find_fixture_positions(self, kind):
        return {
            self.world.get_position(e)
            for e, fixture in self.world.query(Fixture)
            if fixture.id == kind
        }

    def find_item_letter(self, item):
        return find_item_letter(self.inventory, item)

    def give_item(self, item):
        self.run_command(commands.Give(item))
        return self.find_item_letter(item)

    def toggle_equipment(self, item):
        self.run_command(commands.Equip(self.find_item_letter(item)))

    def remove_hostiles(self, *excluded_kinds):
        """Delete, without killing, every hostile monster whose kind is not in `excluded_kinds`."""
        for entity, creature in self.world.query(Creature):
            if creature.faction == "hostile" and creature.kind not in excluded_kinds:
                self.world.delete_entity(entity)

    def teleport_to(self, position):
        self.run_command(commands.TeleportTo(position))

    def move_player(self, direction, **answers):
        return self.send_command(commands.Move(direction, confirmed=True, **answers))

    def _compute_move_costs(self):
        terrain_table, terrain = get_terrain_table(), self.floor.terrain
        flying = "flying" in get_stats(self.world, PLAYER_ID).flags
        passable = (
            ~terrain_table.solid if flying else terrain_table.walkable
        ) | terrain_table.secret
        cost = (passable * (1 + AVOIDANCE_COST * (terrain_table.wet & (not flying))))[
            terrain
        ].astype(np.int32)
        if flying:  # lift is limited
            cost[(~terrain_table.solid & ~terrain_table.walkable)[terrain]] = FLIGHT_COST
        if self.find_item_letter("iron_key"):
            cost[terrain == terrain_table.code_by_id["locked_door"]] = 1
        for entity, fixture in self.world.query(Fixture):
            spec = get_content().fixture[fixture.id]
            if spec.blocks or spec.kind == "trap":
                cost[self.world.get_position(entity)] *= (
                    0 if spec.blocks and not spec.pushable else AVOIDANCE_COST
                )
        for entity, creature in self.world.query(Creature):
            if creature.faction == "peaceful" and get_content().monster[creature.kind].offers:
                cost[self.world.get_position(entity)] = 0
        return cost

    def step_towards(self, goal):
        """Run one command towards `goal`: a move, attack, push, search or wait."""
        cost = self._compute_move_costs()
        cost[goal] = cost[self.position] = 1
        path = tcod.path.hillclimb2d(
            compute_distance_map(cost, goal), self.position, True, True
        ).tolist()
        assert tuple(path[-1]) == goal, (
            f"no way from {self.position} to {goal} on {self.floor.floor_id}"
        )
        x, y = path[1]
        if self.floor.get_terrain((x, y)).looks_like:
            self.run_command(commands.Search())
        elif not self.move_player((x - self.position[0], y - self.position[1])).ok:
            if (x, y) in self.find_fixture_positions("boulder"):
                self._push_barricade()
            self.wait_turns()
        # Invulnerability must not hide a lethal step.
        flying = "flying" in get_stats(self.world, PLAYER_ID).flags
        assert flying or self.floor.get_terrain(self.position).hazard != "death"

    def _push_barricade(self):
        """Perform the first push that the floor checker finds."""
        spawns = [
            FixtureSpawn("boulder", p) for p in sorted(self.find_fixture_positions("boulder"))
        ]
        solver = ReachabilitySolver(Blueprint(self.floor, spawns), self.position, frozenset())
        for pusher, boulder, destination in solver.pushes[:1]:
            self.walk_to(pusher)
            for _ in range(compute_distance(boulder, destination)):
                self.move_player(get_direction(pusher, boulder))

    def _step_until(self, is_done, get_goal):
        for _ in range(MAX_COMMANDS_PER_GOAL):
            if is_done():
                return
            self.step_towards(get_goal())
        raise AssertionError(
            f"stuck at {self.position} on {self.floor.floor_id}: {self.log_text[-300:]}"
        )

    def walk_to(self, goal):
        self._step_until(lambda: self.position == goal, lambda: goal)

    def approach_entity(self, entity):
        def get_target_position():
            return self.world.get_position(entity)

        self._step_until(
            lambda: compute_distance(self.position, get_target_position()) == 1, get_target_position
        )

    def start_dialogue(self, kind, offer=None):
        """Talk to the first monster of `kind`; return the log text and the resulting prompt."""
        speaker = self.find_monsters(kind)[0]
        self.approach_entity(speaker)
        (x, y), log = self.world.get_position(speaker), self.world.run.log
        log.clear()
        result = self.move_player((x - self.position[0], y - self.position[1]), offer=offer)
        return self.log_text, result.input_request

    def kill_monster(self, kind):
        enemy = self.find_monsters(kind)[0]
        self._step_until(
            lambda: not self.world.is_alive(enemy), lambda: self.world.get_position(enemy)
        )

    def fetch_item(self, item):
        self.walk_to(
            next(
                self.world.get_position(e)
                for e, f in self.world.query(GroundItem)
                if f.item.id == item
            )
        )
        while not self.find_item_letter(item):
            self.run_command(commands.PickUp(confirmed=True))

    def travel_to_floor(self, selector):
        """Walk to the stair or portal that leads to `selector`, a floor id or a branch,
        and take it.
        """
        exits = self.floor.exits.items()
        exit_position = next(
            position
            for position, link in exits
            if is_floor_selected(selector, self.game.resolve_destination(link))
        )
        for _ in range(MAX_COMMANDS_PER_GOAL):
            self.walk_to(exit_position)
            if not self.send_command(commands.TakeStairs(confirmed=True)).ok:
                self.wait_turns()
            if is_floor_selected(selector, self.floor.floor_id):
                return
        raise AssertionError(f"the exit to {selector} is still blocked")
