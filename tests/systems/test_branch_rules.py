"""The rule of each side branch, and the portal out of a cleared one."""

import pytest

from game.content.registry import get_content
from game.core.geometry import add_points
from game.ecs.components import AI, Health
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.model.blueprint import FixtureSpawn, MonsterSpawn
from game.model.terrain import get_terrain_table
from game.rules.entity_factory import spawn_entity
from game.rules.status_effects import apply_status
from tests.support.quest_driver import QuestDriver

BRANCH_REGIONS = [region for region in get_content().region.values() if region.rune]
CENTRE, EAST = (20, 8), (1, 0)


def create_open_floor(floor_id, terrain_id="floor"):
    """Return a driver at `CENTRE` of `floor_id`, which is emptied and filled with `terrain_id`."""
    driver = QuestDriver(floor_id, mortal=True)
    world = driver.world
    for entity, _ in [*world.query(AI)]:
        world.delete_entity(entity)
    for entity in [e for entities in world.objects_by_position.values() for e in entities]:
        world.delete_entity(entity)
    driver.floor.terrain[1:-1, 1:-1] = get_terrain_table().code_by_id[terrain_id]
    driver.floor.fields.clear()
    driver.teleport_to(CENTRE)
    return driver


def spawn_target(driver, hp=1, offset=EAST, is_asleep=True):
    entity = spawn_entity(driver.world, MonsterSpawn("rat", add_points(CENTRE, offset), is_asleep))
    driver.world.add_component(entity, Health(hp, hp))
    return entity


def spawn_paralysed_target(driver):
    entity = spawn_target(driver, hp=5000)
    apply_status(driver.world, entity, "petrified", 99)
    return entity


def test_eleven_branches_have_distinct_rules():
    assert len({region.rule for region in BRANCH_REGIONS} - {None}) == 11


@pytest.mark.parametrize("region", BRANCH_REGIONS, ids=lambda region: region.id)
def test_rule_is_stated_at_the_entrance_and_ends_with_the_portal_out(region):
    driver = QuestDriver()
    parent_id = driver.game.plan.branch_entrances[region.branch]
    driver.run_command(commands.Goto(parent_id))
    driver.remove_hostiles()
    (entrance,) = [
        p for p, e in driver.floor.exits.items() if e.destination == region.entrance.leads
    ]
    driver.teleport_to(entrance)
    prompt = driver.send_command(commands.TakeStairs()).input_request.prompt
    assert get_content().status[region.rule].text in prompt
    driver.run_command(commands.Goto(f"{region.branch}:{region.floors[1]}"))
    driver.remove_hostiles()
    assert region.rule in driver.get_statuses() and len(driver.floor.exits) >= 1
    driver.give_item(region.rune)
    driver.save_and_resume()
    driver.travel_to_floor(parent_id)
    assert driver.position == entrance and region.rule not in driver.get_statuses()


@pytest.mark.parametrize(("terrain_id", "expected_awake"), [("floor", True), ("water", False)])
def test_lair_kill_wakes_distant_beasts_unless_in_water(terrain_id, expected_awake):
    driver = create_open_floor("Lair:1", terrain_id)
    spawn_target(driver)
    sleeper = spawn_target(driver, offset=(10, 0))
    driver.move_player(EAST)
    assert (driver.get_ai_state(sleeper) != "asleep") == expected_awake


def test_orc_roof_falls_on_the_target_after_a_delay():
    driver = create_open_floor("Orc:1")
    target = spawn_paralysed_target(driver)
    while not driver.find_fixture_positions("cracking_roof"):
        driver.move_player(EAST)
    player_hp, target_hp = driver.get_hp(), driver.get_hp(target)
    driver.move_player((-1, 0))
    driver.wait_turns(2)
    assert driver.get_hp(target) < target_hp and driver.get_hp() >= player_hp


def test_elf_melee_target_blinks_away():
    driver = create_open_floor("Elf:1")
    target = spawn_paralysed_target(driver)
    for _ in range(30):
        driver.send_command(commands.Attack(target=add_points(CENTRE, EAST)))
    assert driver.world.get_position(target) != add_points(CENTRE, EAST)


def test_spider_kill_leaves_web():
    driver = create_open_floor("Spider:1")
    spawn_target(driver)
    driver.move_player(EAST)
    assert driver.floor.fields["web"][add_points(CENTRE, (2, 0))]


@pytest.mark.parametrize("is_beside_wall", [True, False])
def test_slime_walls_corrode_in_a_fight(is_beside_wall):
    driver = create_open_floor("Slime:1")
    if is_beside_wall:
        driver.floor.terrain[19, 8] = get_terrain_table().code_by_id["rock"]
    driver.wait_turns()
    assert "corroded" not in driver.get_statuses()
    spawn_paralysed_target(driver)
    driver.wait_turns()
    assert ("corroded" in driver.get_statuses()) == is_beside_wall


def test_vaults_alarm_seals_the_stairs_for_a_time():
    driver = create_open_floor("Vaults:1")
    driver.floor.terrain[driver.floor.arrival_position] = get_terrain_table().code_by_id["entrance"]
    spawn_entity(driver.world, FixtureSpawn("alarm_trap", add_points(CENTRE, EAST)))
    driver.move_player(EAST)
    driver.teleport_to(driver.floor.arrival_position)
    assert "locked down" in driver.send_command(commands.TakeStairs()).rejection_message
    driver.wait_turns(31)
    assert driver.send_command(commands.TakeStairs()).ok


@pytest.mark.parametrize(("action", "expected_count"), [("wait", 1), ("burn", 0), ("trample", 0)])
def test_crypt_dead_rise_unless_burned_or_trampled(action, expected_count):
    driver = create_open_floor("Crypt:1")
    target = spawn_target(driver)
    if action == "burn":
        apply_status(driver.world, target, "burning", 5)
    driver.move_player(EAST)
    if action == "trample":
        driver.move_player(EAST)
    driver.wait_turns(12)
    assert len(driver.find_monsters("skeletal_warrior")) == expected_count


@pytest.mark.parametrize("is_moving", [True, False])
def test_gehenna_ignites_a_stationary_fighter(is_moving):
    driver = create_open_floor("Gehenna:1")
    spawn_paralysed_target(driver)
    driver.wait_turns(4)
    driver.run_command(commands.Move((0, 1)) if is_moving else commands.Wait())
    driver.wait_turns()
    assert ("burning" in driver.get_statuses()) != is_moving


@pytest.mark.parametrize(("terrain_id", "expected_x"), [("ice", 23), ("floor", 21)])
def test_cocytus_blow_slides_its_victim_on_ice(terrain_id, expected_x):
    driver = create_open_floor("Cocytus:1", terrain_id)
    target = spawn_paralysed_target(driver)
    driver.move_player(EAST)
    assert driver.world.get_position(target) == (expected_x, 8)


def test_cocytus_blow_slides_the_player():
    driver = create_open_floor("Cocytus:1", "ice")
    spawn_target(driver, is_asleep=False)
    apply_status(driver.world, PLAYER_ID, "petrified", 9)
    for _ in range(60):
        driver.send_command(commands.Wait())
    assert driver.position != CENTRE


def test_tartarus_heals_by_kills_and_not_by_rest():
    driver = create_open_floor("Tartarus:1")
    driver.world.get_component(PLAYER_ID, Health).hp = 20
    driver.wait_turns(20)
    assert driver.get_hp() == 20
    spawn_target(driver)
    driver.move_player(EAST)
    assert driver.get_hp() > 30


@pytest.mark.parametrize("terrain_id", ["floor_special", "floor"])
def test_dis_paving_shocks_every_sixth_turn_of_a_fight(terrain_id):
    driver = create_open_floor("Dis:1", terrain_id)
    spawn_paralysed_target(driver)
    initial_hp = driver.get_hp()
    driver.wait_turns(5)
    assert driver.get_hp() >= initial_hp
    driver.wait_turns()
    assert (driver.get_hp() < initial_hp) == (terrain_id == "floor_special")
