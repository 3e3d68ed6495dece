"""Quest and puzzle rooms played on generated floors, with teleports in place of walking."""

import pytest

from game.core.geometry import (
    DIRECTIONS,
    add_points,
    compute_distance,
    get_direction,
    get_neighbours,
)
from game.core.masks import mask_to_points
from game.ecs.components import Creature, Fixture, GroundItem
from game.ecs.run_state import RunState
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.damage import kill_creature
from game.rules.inventory import find_item_letter
from game.rules.occupancy import is_cell_free
from tests.support.key_router import KeyRoutingMixin
from tests.support.map_fixture import MapFixture
from tests.support.room_harness import PaintedRoom


class RoomDriver(KeyRoutingMixin, MapFixture):
    """Drives a player through the keys, in or next to one generated room."""

    def __init__(self, blueprint, plan):
        self.game = Game.from_blueprint(blueprint, plan, RunState(seed=plan.seed, role="knight"))
        self.world = self.game.world

    @classmethod
    def create_on_floor_with(cls, room):
        for seed in range(20):
            plan = create_dungeon_plan(str(seed))
            if floor_id := next(
                (p for p, floor in plan.floors.items() if room in dict(floor.list_rooms())), None
            ):
                driver = cls(generate_floor(plan, floor_id), plan)
                driver.execute_command(commands.ToggleGod())
                driver.execute_command(commands.SetLevel(20))
                driver.room = next(r for r in driver.world.floor.rooms if r.id == room)
                return driver
        raise AssertionError(f"no run has a {room}")

    @classmethod
    def create_at_door(cls, room, seed, depth=8):
        painted = PaintedRoom(room, seed, depth=depth)
        painted.floor.arrival_position, painted.floor.floor_below_id = painted.doors[0], "D:9"
        painted.builder.set_terrain(painted.doors[0], "open_door")
        driver = cls(painted.builder.blueprint, create_dungeon_plan("0"))
        driver.execute_command(commands.SetLevel(depth + 1))
        driver.execute_command(commands.HealFully())
        driver.room = painted
        return driver

    @property
    def player_position(self):
        return self.world.get_position(PLAYER_ID)

    def execute_command(self, command):
        result = self.send_command(command)
        assert result.ok, result.rejection_message or result.input_request
        return result

    def wait_turns(self, turns=1):
        for _ in range(turns):
            self.send_command(commands.Wait())

    def find_monster(self, *kinds):
        return next((e for e, c in self.world.query(Creature) if c.kind in kinds), None)

    def count_held_items(self, item):
        return sum(
            inventory_item.count
            for inventory_item in self.inventory.items.values()
            if inventory_item.id == item
        )

    def teleport_killing_occupant(self, position):
        if (other := self.world.creature_by_position.get(position, PLAYER_ID)) != PLAYER_ID:
            kill_creature(self.world, other, None, "")
        self.execute_command(commands.TeleportTo(position))

    def approach_position(self, position):
        if compute_distance(self.player_position, position) != 1:
            self.teleport_killing_occupant(
                next(
                    candidate_position
                    for candidate_position in get_neighbours(position)
                    if is_cell_free(self.world, candidate_position)
                )
            )
        return get_direction(self.player_position, position)

    def start_dialogue(self, kind, **answer):
        return self.send_command(
            commands.Move(
                self.approach_position(self.world.get_position(self.find_monster(kind))), **answer
            )
        )

    def kill_monster(self, *kinds):
        enemy = self.find_monster(*kinds)
        assert enemy
        for _ in range(500):
            if not self.world.is_alive(enemy):
                return
            self.send_command(
                commands.Move(
                    self.approach_position(self.world.get_position(enemy)), confirmed=True
                )
            )
        raise AssertionError(f"{kinds} would not die")

    def collect_items(self, item):
        while ground_items := [
            e for e, loot in self.world.query(GroundItem) if loot.item.id == item
        ]:
            self.teleport_killing_occupant(self.world.get_position(ground_items[0]))
            if self.world.is_alive(ground_items[0]):
                self.execute_command(commands.PickUp())

    def save_and_resume(self):
        self.game = restore_snapshot(create_snapshot(self.game), self.game.stored_floors)
        self.world = self.game.world

    def walk_straight_to(self, goal):
        while self.player_position != goal:
            self.move_player(get_direction(self.player_position, goal))

    def drink_potion(self, potion):
        self.execute_command(commands.Use(self.give_item(potion), confirmed=True))


def find_terrain_cells(driver, terrain):
    return mask_to_points(driver.world.floor.terrain == get_terrain_table().code_by_id[terrain])


@pytest.mark.parametrize(("offer", "reward"), [(0, "weapon"), (3, "armour")])
def test_ghost_quest_gives_the_chosen_reward(offer, reward):
    driver = RoomDriver.create_on_floor_with("mass_grave")
    assert driver.start_dialogue("sad_ghost").input_request is None
    assert "barricade" in driver.world.run.notes[-1].text
    driver.collect_items("potion_of_liquid_flame")
    boards = [
        position
        for position in find_terrain_cells(driver, "barricade")
        if driver.room.rect.to_inset().contains_point(position)
    ]
    driver.teleport_killing_occupant(driver.room.doors[0])
    target = min(boards, key=lambda position: compute_distance(position, driver.player_position))
    driver.execute_command(
        commands.Throw(find_item_letter(driver.inventory, "potion_of_liquid_flame"), target=target)
    )
    driver.wait_turns(15)
    assert {driver.get_terrain_id(position) for position in boards} == {"embers"}
    driver.kill_monster("fetid_rat", "gnoll_trickster", "great_crab")
    driver.wait_turns(20)  # let status effects expire
    driver.save_and_resume()
    assert "has a reward" in driver.world.run.notes[-1].text
    assert len(driver.start_dialogue("sad_ghost").input_request.options) == 4
    assert driver.start_dialogue("sad_ghost", offer=offer).ok
    assert [i.spec.item_class for i in driver.inventory.items.values() if i.level == 2] == [reward]
    assert driver.find_monster("sad_ghost") is None


def test_the_wandmaker_trades_one_wand_for_the_embers():
    driver = RoomDriver.create_on_floor_with("ritual_site")
    assert driver.start_dialogue("wandmaker").input_request is None
    driver.teleport_killing_occupant(driver.room.rect.centre)
    assert "4 ceremonial candles" in driver.send_command(commands.PickUp(offer=0)).rejection_message
    driver.collect_items("ceremonial_candle")
    driver.teleport_killing_occupant(driver.room.rect.centre)
    driver.execute_command(commands.PickUp(offer=0))
    assert not driver.count_held_items("ceremonial_candle")
    driver.save_and_resume()
    driver.kill_monster("newborn_elemental")
    driver.collect_items("elemental_embers")
    assert len(driver.start_dialogue("wandmaker").input_request.options) == 3
    assert driver.start_dialogue("wandmaker", offer=1).ok
    assert (
        driver.count_held_items("wand_of_lightning"),
        driver.count_held_items("elemental_embers"),
    ) == (1, 0)
    assert driver.start_dialogue("wandmaker").input_request is None


def test_the_blacksmith_opens_his_mine_and_forges_one_thing():
    driver = RoomDriver.create_on_floor_with("blacksmith")
    (stair,) = [
        position
        for position, link in driver.world.floor.exits.items()
        if link.destination == "Mine:1"
    ]
    driver.teleport_killing_occupant(stair)
    assert "Only the blacksmith" in driver.send_command(commands.TakeStairs()).rejection_message
    driver.start_dialogue("troll_blacksmith")
    driver.start_dialogue("troll_blacksmith")
    assert driver.count_held_items("pick_axe") == 1
    driver.teleport_killing_occupant(stair)
    driver.execute_command(commands.TakeStairs(confirmed=True))
    up_stair = driver.player_position
    driver.kill_monster("gnoll_geomancer")
    driver.execute_command(commands.KillAll())
    for vein in find_terrain_cells(driver, "gold_vein"):
        if any(is_cell_free(driver.world, position) for position in get_neighbours(vein)):
            driver.move_player(driver.approach_position(vein))
    driver.collect_items("dark_gold_ore")
    ore = driver.count_held_items("dark_gold_ore")
    driver.teleport_killing_occupant(up_stair)
    driver.execute_command(commands.TakeStairs(confirmed=True))
    assert driver.player_position == stair
    driver.save_and_resume()
    assert len(driver.start_dialogue("troll_blacksmith").input_request.options) == 5
    assert driver.start_dialogue("troll_blacksmith", offer=3).ok
    assert (driver.count_held_items("scale_armour"), driver.count_held_items("dark_gold_ore")) == (
        1,
        ore - 8,
    )
    assert driver.start_dialogue("troll_blacksmith").input_request is None


def test_the_shopkeeper_sells_and_buys():
    driver = RoomDriver.create_on_floor_with("shop")
    assert driver.start_dialogue(
        "shopkeeper", offer=0, choice=driver.give_item("plate_armour"), confirmed=True
    ).ok
    assert driver.player.gold > 0 and not driver.count_held_items("plate_armour")
    shop_item, loot = next((e, loot) for e, loot in driver.world.query(GroundItem) if loot.price)
    driver.player.gold = loot.price
    driver.teleport_killing_occupant(driver.world.get_position(shop_item))
    driver.execute_command(commands.PickUp(confirmed=True))
    assert driver.count_held_items(loot.item.id) and driver.player.gold == 0


def test_the_rat_king_talks():
    driver = RoomDriver.create_on_floor_with("rat_king")
    driver.start_dialogue("rat_king")
    assert "state secret" in driver.log_text


def test_the_weak_floor_drops_the_hero_into_a_vault_with_its_key():
    driver = RoomDriver.create_on_floor_with("weak_floor")
    chasm_cell = next(
        position
        for position in find_terrain_cells(driver, "chasm")
        if driver.room.rect.to_inset(2).contains_point(position)
    )
    driver.teleport_killing_occupant(driver.room.doors[0])
    while driver.room in driver.world.floor.rooms:
        driver.move_player(get_direction(driver.player_position, chasm_cell))
    vault = driver.world.floor.get_room_at(driver.player_position)
    assert vault.id == "weak_floor_vault"
    assert "iron_key" in [
        item.id for position in vault.rect.list_points() for item in driver.get_items_at(position)
    ]


def test_goo_seals_the_stair_until_it_dies():
    driver = RoomDriver.create_on_floor_with("goo_arena")
    (stair,) = find_terrain_cells(driver, "exit")
    driver.teleport_killing_occupant(stair)
    assert "tar" in driver.send_command(commands.TakeStairs()).rejection_message
    driver.kill_monster("goo")
    assert "runs off the stair" in driver.log_text
    driver.teleport_killing_occupant(stair)
    driver.execute_command(commands.TakeStairs())
    assert driver.world.floor.floor_id == "D:6"


@pytest.mark.parametrize("potions", [1, 2])
def test_looting_the_golden_chests_needs_two_levitation_potions(potions):
    driver = RoomDriver.create_at_door("hidden_golden_chests", seed=3)
    for _ in range(potions):
        driver.drink_potion("potion_of_levitation")
    for stops, turns in ((driver.room.items, 1), (driver.room.fixtures, 2)):
        remaining_positions = [stop.position for stop in stops]
        while remaining_positions and "levitating" in driver.get_statuses():
            remaining_positions.sort(
                key=lambda position: compute_distance(position, driver.player_position)
            )
            driver.move_player(get_direction(driver.player_position, remaining_positions[0]))
            if (
                driver.player_position == remaining_positions[0]
                and driver.world.floor.floor_id == "D:8"
            ):
                remaining_positions.pop(0)
                for _ in range(turns):
                    driver.send_command(commands.PickUp())
    if potions == 1:
        assert remaining_positions
        return
    door = driver.room.doors[0]
    driver.walk_straight_to(
        next(
            add_points(door, d)
            for d in DIRECTIONS
            if add_points(door, d) in driver.room.interior_cells
        )
    )
    driver.walk_straight_to(door)
    assert driver.world.floor.floor_id == "D:8"
    assert not driver.world.query(Fixture) and not driver.world.query(GroundItem)


def measure_looting_damage(driver):
    """Walk straight to the chest and back to the door; return the HP lost."""
    initial_hp, door = driver.get_hp(), driver.room.doors[0]
    threshold = next(
        add_points(door, d) for d in DIRECTIONS if add_points(door, d) in driver.room.interior_cells
    )
    chest = driver.room.get_fixtures("chest")[0].position
    for goal in (threshold, chest, threshold):
        for _ in range(30):
            if driver.player_position != goal:
                free_cells = [
                    position
                    for position in get_neighbours(driver.player_position)
                    if is_cell_free(driver.world, position)
                ]
                step = min(
                    free_cells,
                    key=lambda position: abs(position[0] - goal[0]) + abs(position[1] - goal[1]),
                )
                driver.send_command(
                    commands.Move(get_direction(driver.player_position, step), confirmed=True)
                )
        for _ in range(2 * (goal == chest)):
            driver.send_command(commands.PickUp())
    return initial_hp - driver.get_hp()


@pytest.mark.parametrize("room", ["piranha_pool", "gas_chamber", "sentry_post", "trap_field"])
def test_required_potion_reduces_room_damage(room):
    damage_without_potion = damage_with_potion = 0
    for seed in range(6):
        for has_potion in (False, True):
            driver = RoomDriver.create_at_door(room, seed)
            driver.execute_command(commands.ToggleGod())
            driver.wait_turns(20 * (room == "gas_chamber"))
            driver.execute_command(commands.ToggleGod())
            driver.execute_command(commands.HealFully())
            if has_potion:
                driver.drink_potion(driver.room.spec.asks[0])
                damage_with_potion += measure_looting_damage(driver)
            else:
                damage_without_potion += measure_looting_damage(driver)
    assert damage_without_potion >= 6 * 10 and damage_with_potion <= damage_without_potion / 4


def test_frost_makes_the_lava_moat_passable():
    driver = RoomDriver.create_at_door("lava_moat", seed=0)
    target = min(
        driver.room.find_terrain_cells("lava"),
        key=lambda position: compute_distance(position, driver.player_position),
    )
    driver.execute_command(commands.Throw(driver.give_item("potion_of_frost"), target=target))
    driver.wait_turns(10)
    assert driver.room.items[0].position in driver.room.find_reachable_cells(directions=DIRECTIONS)
