"""The answers to the quest nemeses' arenas, played through the keys."""

import pytest

from game.core.geometry import compute_distance
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.entity_factory import spawn_summon
from game.rules.status_effects import apply_status
from tests.support.arena_driver import ArenaDriver

with_and_without_answer = pytest.mark.parametrize("is_answered", [False, True])


def test_fire_bowl_burns_the_minions_mummy_but_not_a_player_who_steps_out():
    driver = ArenaDriver("minion_of_huhetotl", "old fire")
    driver.apply_boss_status("rooted")
    bowl = driver.list_fixtures("fire_bowl")[0]
    mummy = spawn_summon(driver.world, "human_mummy", driver.find_cell(bowl, 1), "hostile", None)
    apply_status(driver.world, mummy, "rooted", 30)
    mummy_hp = driver.get_hp(mummy)
    driver.start_fight((bowl[0] + 3, bowl[1]))
    cells = driver.wait_for_windup().cells
    driver.step_to(driver.find_cell(driver.position, 1, lambda cell: cell not in cells))
    driver.wait_out_windup()
    assert not driver.world.is_alive(mummy) or driver.get_hp(mummy) < mummy_hp
    assert not driver.damage_taken


def test_smothered_bowls_do_not_flare():
    driver = ArenaDriver("minion_of_huhetotl")
    for bowl in driver.list_fixtures("fire_bowl"):
        driver.use_fixture(bowl)
    driver.enable_abilities("old fire")
    assert not driver.wait_for_windup(max_turns=6)


@with_and_without_answer
def test_pillar_stops_kaens_palm_throwing_the_player(is_answered):
    driver = ArenaDriver("master_kaen", "quivering palm")
    pillar = (driver.home[0] + 4, driver.home[1] - 2)
    assert driver.floor.get_terrain(pillar).solid
    position = (pillar[0] - 1, pillar[1] + (not is_answered))
    driver.start_fight(position, (position[0] - 1, position[1]))
    driver.wait_for_windup()
    driver.wait_out_windup()
    assert compute_distance(driver.position, position) == (0 if is_answered else 3)


@pytest.mark.parametrize("terrain_id", ["grass", "water"])
def test_ixoths_firestorm_spares_a_player_who_reaches_water(terrain_id):
    driver = ArenaDriver("ixoth", "firestorm", hp_percent=80)
    driver.apply_boss_status("rooted")
    driver.start_fight((driver.home[0], driver.home[1] - 2))
    driver.wait_for_windup()
    if terrain_id == "water":
        refuge = driver.find_cell(
            driver.position, 2, lambda cell: driver.get_terrain_id(cell) == "water"
        )
        driver.walk_to(refuge)
    driver.wait_out_windup()
    assert bool(driver.damage_taken) == (terrain_id != "water")
    assert ("fire" in driver.floor.fields) == (terrain_id != "water")


@with_and_without_answer
def test_nalzok_cannot_feed_by_daylight(is_answered):
    driver = ArenaDriver("nalzok", hp_percent=70)
    position = driver.find_cell(driver.list_fixtures("daylight")[0], 1 if is_answered else 3)
    driver.start_fight(driver.find_cell(position, 1), position)
    hp = driver.get_hp(driver.boss)
    driver.wait_turns(3)
    assert (driver.get_hp(driver.boss) == hp) == ("sunlit" in driver.boss_statuses) == is_answered


def test_nalzok_moves_the_daylight_to_another_skylight():
    driver = ArenaDriver("nalzok", "eclipse")
    (light,) = driver.list_fixtures("daylight")
    driver.start_fight(driver.find_cell(light, 1), light)
    driver.wait_for_windup()
    driver.wait_out_windup()
    (moved_light,) = driver.list_fixtures("daylight")
    assert moved_light != light


@pytest.mark.parametrize("answer", ["none", "altar", "missile"])
def test_thoth_amons_ring_fails_at_the_altar_or_after_a_wound(answer):
    driver = ArenaDriver("thoth_amon", "black ring")
    driver.apply_boss_status("rooted")
    x, y = driver.home
    for _ in range(3):
        letter = driver.give_item("javelin")
    driver.start_fight((x - 2, y), (x + 1, y))
    driver.wait_for_windup()
    if answer == "altar":
        driver.step_to(driver.home)
    while answer == "missile" and driver.boss_ai.windup:
        driver.run_command(commands.Throw(letter, target=driver.boss_position, confirmed=True))
    driver.wait_out_windup()
    assert driver.has_used_ability("black ring") == (answer == "none")


def test_ixoths_firestorm_loses_a_player_behind_tall_reeds():
    driver = ArenaDriver("ixoth", "firestorm", hp_percent=80)
    driver.apply_boss_status("rooted")
    x, y = driver.home
    driver.floor.terrain[x - 3 : x + 4, y - 3 : y] = get_terrain_table().code_by_id["grass"]
    driver.floor.terrain[x - 3 : x + 4, y - 2] = get_terrain_table().code_by_id["high_grass"]
    driver.start_fight((x - 1, y - 1))
    driver.wait_for_windup()
    for cell in ((x - 1, y - 2), (x - 1, y - 3), (x, y - 3), (x + 1, y - 3)):
        driver.step_to(cell)
    driver.wait_out_windup()
    assert not driver.has_used_ability("firestorm")
