"""Smoke run that visits every floor and room type. It cheats, so it does not measure balance."""

from msgspec.structs import replace

from game.autoplay.cost_map import find_known_monster_rooms
from game.bot.bot import Bot
from game.bot.combat_tactics import approach_target, attack_in_reach, use_best_power
from game.bot.consumable_tactics import try_unidentified_item
from game.bot.exploration_tactics import (
    explore_nearest_goal,
    pick_up_loot,
    search_for_secrets,
    seek_shield_source,
    unlock_doors,
)
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.bot.runner import RunResult, run_and_report
from game.bot.strategies import INVENTORY_TACTICS, Strategy
from game.bot.survival_tactics import eat_food
from game.content.registry import get_content, get_monster_spec
from game.core.geometry import Point, compute_distance
from game.ecs.components import Creature, Inventory
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.mapgen.core.floor_ids import list_floor_ids, list_main_floor_ids
from game.model import commands
from game.model.commands import Command
from game.model.floor import Room
from game.rules.occupancy import is_cell_free
from game.rules.progression import MAX_PLAYER_LEVEL

SMOKE_RUN_STRATEGY_NAME = "tour"
MAX_TURNS_PER_VISIT = 4000  # beyond this the bot counts as stuck
STRENGTH_POTION_COUNT, WEAPON_ID, UPGRADE_SCROLL_COUNT = 10, "greatsword", 12
ROOM_TEST_FLOOR_ID = "D:8"  # room types that the seed lacks are spawned here


def visit_npcs_and_services(observation: Observation, navigator: Navigator) -> Command | None:
    """Talk to each NPC and accept the first offer of each altar, well and throne."""
    world, floor, fixtures = observation.world, observation.floor, get_content().fixture
    npc_positions = [
        world.get_position(monster)
        for monster in observation.visible_monsters
        if (creature := world.get_component(monster, Creature)).faction == "peaceful"
        and (get_monster_spec(creature.kind).proper or get_monster_spec(creature.kind).offers)
    ]
    service_positions = [
        position
        for position, sightings in floor.remembered_entities.items()
        if sightings[0].fixture and fixtures[sightings[0].fixture].offers
    ]
    unvisited_positions = [
        position
        for position in npc_positions + service_positions
        if position not in navigator.finished_positions
    ]
    for position in unvisited_positions:
        if position == observation.player_position:
            navigator.finished_positions.add(position)
            return commands.PickUp()
        if compute_distance(position, observation.player_position) == 1:
            navigator.interaction_attempts[position] += 1
            if position in npc_positions or navigator.interaction_attempts[position] > 1:
                navigator.finished_positions.add(position)
            return create_move(observation, position)
    if not unvisited_positions:
        return None
    if move := navigator.resume_path(observation, "call"):
        return move
    adjacent_mask = floor.create_mask(
        neighbour
        for position in unvisited_positions
        for neighbour in floor.list_neighbours(position)
    )
    if not (move := navigator.plan_safe_path(observation, "call", adjacent_mask)):
        navigator.finished_positions.update(unvisited_positions)
    return move


def enter_monster_room(observation: Observation, navigator: Navigator) -> Command | None:
    """Move into the nearest unentered monster room."""
    room_centres = [room.rect.centre for room in find_known_monster_rooms(observation.floor)]
    if not room_centres:
        return None
    return navigator.resume_path(observation, "risk") or navigator.plan_unsafe_path(
        observation, "risk", observation.floor.create_mask(room_centres)
    )


SMOKE_RUN_STRATEGY = Strategy(
    "rash",
    (
        *INVENTORY_TACTICS,
        eat_food,
        use_best_power,
        attack_in_reach,
        approach_target,
        pick_up_loot,
        try_unidentified_item,
        seek_shield_source,
        enter_monster_room,
        visit_npcs_and_services,
        explore_nearest_goal,
        unlock_doors,
        search_for_secrets,
    ),
)


class SmokeRun:
    """An unscored game in god mode that plays chosen floors and rooms."""

    def __init__(self, seed: str, role: str) -> None:
        self.game = Game.start_run(seed, role, scored=False)
        self.bot = Bot(self.game.world, self.game.step, SMOKE_RUN_STRATEGY)
        self.entered_room_ids: set[str] = set()
        self.current_test_room_id = ""  # spawned on ROOM_TEST_FLOOR_ID
        self._run_cheats(commands.ToggleGod(), commands.SetLevel(MAX_PLAYER_LEVEL))
        self._equip_player()

    def _equip_player(self) -> None:
        """Equip an upgraded weapon: unarmed damage may never exceed an enemy's healing."""
        potion_letter = self._give_item("potion_of_strength", STRENGTH_POTION_COUNT)
        scroll_letter, weapon_letter = (
            self._give_item("scroll_of_upgrade", UPGRADE_SCROLL_COUNT),
            self._give_item(WEAPON_ID, 1),
        )
        self._run_cheats(
            *[commands.Use(potion_letter)] * STRENGTH_POTION_COUNT, commands.Equip(weapon_letter)
        )
        self._run_cheats(
            *[commands.Use(scroll_letter, choice=weapon_letter)] * UPGRADE_SCROLL_COUNT
        )

    def _give_item(self, item_id: str, count: int) -> str:
        self._run_cheats(commands.Give(item_id, count))
        inventory = self.game.world.get_component(PLAYER_ID, Inventory)
        return next(
            letter
            for letter, inventory_item in inventory.items.items()
            if inventory_item.id == item_id
        )

    def _run_cheats(self, *cheats: Command) -> None:
        for cheat in cheats:
            if not (result := self.game.step(cheat)).ok:
                raise RuntimeError(f"{cheat} was refused: {result.rejection_message}")

    def visit_all(self) -> bool:
        """Visit every floor and room type. Return False if the bot gets stuck.

        The deepest floor is visited last, because taking the Amulet ends the run.
        """
        last_floor_id = list_main_floor_ids()[-1]
        return (
            all(
                self.visit_floor(floor_id)
                for floor_id in list_floor_ids()
                if floor_id != last_floor_id
            )
            and all(
                room_id in self.entered_room_ids or self.spawn_and_visit_room(room_id)
                for room_id in get_content().room
            )
            and self.visit_floor(last_floor_id)
            and self.game.world.run.outcome == "won"
        )

    def visit_floor(self, floor_id: str) -> bool:
        """Play `floor_id`, then each room not yet entered. Return False if the bot gets stuck."""
        self._run_cheats(commands.Goto(floor_id))
        rooms = list(self.game.world.floor.rooms)
        return self._play_until_idle(floor_id) and all(
            self._visit_room(floor_id, room) for room in rooms
        )

    def spawn_and_visit_room(self, room_id: str) -> bool:
        """Spawn and play `room_id` in a separate game, since one floor cannot hold every room."""
        run, self.current_test_room_id = self.game.world.run, room_id
        room_run = SmokeRun(run.seed, run.role)
        room_run._run_cheats(
            commands.Goto(ROOM_TEST_FLOOR_ID), commands.KillAll(), commands.SpawnRoom(room_id)
        )
        spawned_room = next(r for r in reversed(room_run.game.world.floor.rooms) if r.id == room_id)
        finished = room_run._visit_room(ROOM_TEST_FLOOR_ID, spawned_room)
        self.entered_room_ids |= room_run.entered_room_ids
        self.current_test_room_id = "" if finished else room_id
        return finished

    def _visit_room(self, floor_id: str, room: Room) -> bool:
        world = self.game.world
        if world.run.outcome != "playing":
            return True
        if world.floor.floor_id != floor_id:  # fell through a trapdoor
            self._run_cheats(commands.Goto(floor_id))
        candidate_positions = [
            position
            for position in room.rect.to_inset().list_points()
            if is_cell_free(world, position)
        ]
        # Interior is full.
        candidate_positions = candidate_positions or [
            position for position in room.doors if is_cell_free(world, position)
        ]
        was_entered = any(other.entered and other.rect == room.rect for other in world.floor.rooms)
        if not was_entered and not candidate_positions:
            return True
        self.entered_room_ids.add(room.id)
        if was_entered:
            return True
        self._run_cheats(
            commands.TeleportTo(
                min(candidate_positions, key=lambda position: _get_door_distance(room, position))
            )
        )
        return self._play_until_idle(floor_id)

    def _play_until_idle(self, floor_id: str) -> bool:
        world = self.game.world
        self._run_cheats(commands.HealFully())
        for _ in range(MAX_TURNS_PER_VISIT):
            if world.run.outcome != "playing" or world.floor.floor_id != floor_id:
                return True
            if not self.bot.take_turn():
                return True
        return False


def _get_door_distance(room: Room, position: Point) -> int:
    return min((compute_distance(door, position) for door in room.doors), default=0)


def play_smoke_run(seed: str, role: str) -> RunResult:
    """Play a complete `SmokeRun` and return its result."""
    smoke_run = SmokeRun(seed, role)
    result = run_and_report(smoke_run.game, SMOKE_RUN_STRATEGY_NAME, smoke_run.visit_all)
    return (
        replace(result, place=f"{ROOM_TEST_FLOOR_ID}, in {smoke_run.current_test_room_id}")
        if smoke_run.current_test_room_id
        else result
    )
