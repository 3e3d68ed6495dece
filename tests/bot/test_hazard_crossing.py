"""The bot's handling of sentries, enclosures, branch rules and starvation."""

import pytest

from game.bot.bot import Bot
from game.bot.branch_tactics import avoid_rule_trigger
from game.bot.combat_tactics import STALEMATE_TURNS, attack_in_reach, avoid_hazards, rank_targets
from game.bot.obstacle_navigation import ObstacleNavigator
from game.bot.runner import play_until_finished
from game.bot.strategies import STRATEGIES, Strategy
from game.ecs.components import AI, Health
from game.ecs.world import PLAYER_ID
from game.model.commands import RevealFloor, SetGod, Wait
from game.model.floor import FloorExit
from game.model.terrain import get_terrain_table
from game.rules.movement import move_creature
from game.rules.resources import get_resource, set_resource
from tests.support.map_fixture import MapFixture
from tests.systems.test_branch_rules import CENTRE, create_open_floor, spawn_target

HALL_MAP = """
    ##############
    #####........#
    #@...........#
    #####........#
    ##############
"""
GOAL_POSITION = (11, 2)


def create_guarded_hall():
    """Return a hall in which a sentry behind `GOAL_POSITION` covers the only entrance."""
    arena = MapFixture(HALL_MAP)
    arena.world.run.god_mode = True
    arena.world.floor.memory[:] = arena.world.floor.terrain
    sentry = arena.spawn_monster("sentry", (12, 2))
    arena.world.get_component(sentry, AI).state = "hunting"
    return arena


def test_careful_bot_reaches_stairs_in_front_of_a_sentry():
    arena = create_guarded_hall()
    floor = arena.world.floor
    floor.terrain[GOAL_POSITION] = floor.memory[GOAL_POSITION] = get_terrain_table().code_by_id[
        "exit"
    ]
    floor.exits[GOAL_POSITION] = FloorExit("D:2")
    bot = Bot(arena.world, arena.game.step, STRATEGIES["careful"])
    for _ in range(40):
        if arena.world.floor is floor:
            bot.take_turn()
    assert arena.world.floor.floor_id == "D:2"


def test_obstacle_path_reaches_a_goal_in_front_of_a_sentry():
    arena, obstacles = create_guarded_hall(), ObstacleNavigator()
    goal_mask = arena.world.floor.create_mask([GOAL_POSITION])
    tactics = (
        obstacles.cross_hazard,
        avoid_hazards,
        lambda observation, _: obstacles.move_towards(observation, goal_mask),
    )
    bot, positions = Bot(arena.world, arena.game.step, Strategy("idle", tactics)), []
    for _ in range(25):
        bot.take_turn()
        positions.append(arena.world.get_position(PLAYER_ID))
    assert GOAL_POSITION in positions


def create_rule_fight(floor_id, resource_id, amount):
    """Return a bot beside an awake enemy, with `amount` of the rule's `resource_id`."""
    driver = create_open_floor(floor_id)
    driver.floor.terrain[CENTRE] = get_terrain_table().code_by_id["floor_special"]
    driver.floor.memory[:] = driver.floor.terrain
    enemy = spawn_target(driver, hp=5000, is_asleep=False)
    driver.world.get_component(enemy, AI).state = "hunting"
    set_resource(driver.world, resource_id, amount)
    strategy = Strategy("idle", (avoid_rule_trigger, attack_in_reach))
    return Bot(driver.world, driver.game.step, strategy)


@pytest.mark.parametrize(("floor_id", "resource_id"), [("Gehenna:1", "heat"), ("Dis:1", "voltage")])
def test_bot_steps_aside_only_just_before_a_rule_triggers(floor_id, resource_id):
    bot = create_rule_fight(floor_id, resource_id, 4)
    bot.take_turn()
    assert (bot.last_tactic, get_resource(bot.world, resource_id)) == (attack_in_reach, 5)
    bot.take_turn()
    assert bot.last_tactic is avoid_rule_trigger
    assert bot.world.get_position(PLAYER_ID) != CENTRE


@pytest.mark.parametrize(("hp", "should_eat"), [(20, False), (5, True)])
def test_starving_bot_eats_forbidden_food_only_at_low_hp(hp, should_eat):
    arena = MapFixture()
    arena.execute_command(SetGod("jiyva"))
    letter = arena.give_item("ration")
    arena.player.food, arena.world.get_component(PLAYER_ID, Health).hp = 0, hp
    Bot(arena.world, arena.game.step, STRATEGIES["careful"]).take_turn()
    assert (letter not in arena.inventory.items) == should_eat


def test_bot_passes_the_open_door_of_a_sentry_post_despite_pausing_after_each_dodge():
    arena = MapFixture("""
        #########
        ####.####
        ####.####
        #.......#
        #.......#
        #......@#
        #########
    """)
    arena.world.run.god_mode = True
    floor, goal_position = arena.world.floor, (1, 3)
    floor.memory[:] = floor.terrain
    arena.world.get_component(arena.spawn_monster("sentry", (4, 1)), AI).state = "hunting"

    def walk_slowly(observation, navigator):
        if arena.world.run.turn % 3:
            return Wait()
        goal_mask = floor.create_mask([goal_position])
        return navigator.plan_safe_path(observation, "leave", goal_mask, allow_threatened=True)

    bot = Bot(arena.world, arena.game.step, Strategy("idle", (avoid_hazards, walk_slowly)))
    for _ in range(40):
        bot.take_turn()
    assert arena.world.get_position(PLAYER_ID) == goal_position


@pytest.mark.parametrize("later_message_count", [0, 9])
def test_stranded_bot_searches_for_the_way_back(later_message_count):
    arena = MapFixture("""
        #######
        #@.:..#
        #..:..#
        #######
    """)
    move_creature(arena.world, PLAYER_ID, (5, 1))
    arena.wait_turns()
    for index in range(later_message_count):
        arena.world.log_message("gear.recharged", item=f"item {index}")
    bot = Bot(arena.world, arena.game.step, STRATEGIES["careful"])
    for _ in range(30):
        bot.take_turn()
    assert arena.world.get_position(PLAYER_ID)[0] < 3


@pytest.mark.parametrize("far_cell", [".", "#"], ids=["push", "squeeze"])
def test_bot_passes_a_boulder_that_blocks_the_only_way(far_cell):
    arena = MapFixture(f"""
        ##########
        #...#....#
        #@...{far_cell}...#
        #...######
        ##########
    """)
    arena.spawn_fixture("boulder", (4, 2))
    arena.world.floor.terrain[8, 1] = get_terrain_table().code_by_id["exit"]
    arena.world.floor.exits[8, 1] = FloorExit("D:2")
    arena.execute_command(RevealFloor())
    bot = Bot(arena.world, arena.game.step, STRATEGIES["careful"])
    play_until_finished(bot, lambda: arena.world.floor.floor_id != "D:1")
    assert arena.world.floor.floor_id == "D:2"


def test_unsafe_path_avoids_a_peaceful_monster():
    arena = MapFixture("""
        #####
        #@..#
        #####
    """)
    arena.spawn_monster("sad_ghost", (2, 1))
    arena.wait_turns()
    assert arena.world.floor.npc_positions == {"sad_ghost": (2, 1)}
    bot = Bot(arena.world, arena.game.step, STRATEGIES["careful"])
    goals = arena.world.floor.create_mask([(3, 1)])
    observation = bot._create_observation()
    bot.navigator.update(observation)
    assert bot.navigator.plan_unsafe_path(observation, "risk", goals) is None


def test_bot_targets_only_the_boss_after_a_stalemate():
    arena = MapFixture(HALL_MAP)
    arena.spawn_monster("rat", (2, 2))
    boss = arena.spawn_monster("goo", (6, 2))
    arena.wait_turns()
    bot = Bot(arena.world, arena.game.step, STRATEGIES["careful"])
    observation = bot._create_observation()
    assert len(rank_targets(observation, bot.navigator)) == 2
    bot.navigator.turn_count = STALEMATE_TURNS + 1
    assert [enemy.entity for enemy in rank_targets(observation, bot.navigator)] == [boss]
