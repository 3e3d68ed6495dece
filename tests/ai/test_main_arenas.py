"""The answers to the main dungeon's arenas, played through the keys."""

import pytest

from game.core.geometry import compute_distance
from game.rules.damage import is_damage_immune
from tests.support.arena_driver import ArenaDriver


def find_water(driver):
    room = driver.floor.get_room_at(driver.home)
    cells = [cell for cell in room.rect.list_points() if driver.get_terrain_id(cell) == "water"]
    return min(cells, key=lambda cell: compute_distance(cell, driver.home))


@pytest.mark.parametrize("is_drained", [False, True])
def test_valve_stops_goo_regenerating(is_drained):
    driver = ArenaDriver("goo", hp_percent=70)
    driver.world.set_position(driver.boss, find_water(driver))
    driver.apply_boss_status("rooted")
    if is_drained:
        driver.use_fixture(driver.list_fixtures("sump_valve")[0])
    hp = driver.get_hp(driver.boss)
    driver.wait_turns(3)
    assert (driver.get_hp(driver.boss) == hp) == is_drained


@pytest.mark.parametrize("is_in_gap", [False, True])
def test_tengus_wires_miss_the_gaps(is_in_gap):
    driver = ArenaDriver("tengu", "crossed wires")
    driver.apply_boss_status("rooted")
    posts = driver.list_fixtures("wire_post")
    driver.start_fight(driver.find_cell(driver.home, 3, lambda cell: cell[1] == posts[0][1]))
    cells = driver.wait_for_windup().cells
    assert all(any(x == post_x or y == post_y for post_x, post_y in posts) for x, y in cells)
    if is_in_gap:
        driver.step_to(driver.find_cell(driver.position, 1, lambda cell: cell not in cells))
    driver.wait_out_windup()
    assert driver.has_used_ability("crossed wires")
    assert bool(driver.damage_taken) != is_in_gap


def test_cut_wires_stay_cut_after_a_save_until_tengus_next_phase():
    driver = ArenaDriver("tengu", hp_percent=61)
    for post in driver.list_fixtures("wire_post"):
        driver.use_fixture(post)
    driver.save_and_resume()
    driver.enable_abilities("crossed wires")
    driver.start_fight(driver.find_cell(driver.boss_position, 1))
    assert not driver.wait_for_windup(max_turns=4)
    driver.set_boss_health(61)
    while not driver.boss_ai.phase:
        driver.attack_boss()
    assert len(driver.list_fixtures("wire_post")) == 4


def test_dm_300_shorts_out_in_a_pool_and_dries_that_cell():
    driver = ArenaDriver("dm_300")
    pool = find_water(driver)
    boss_position, _, retreat_position = driver.find_line(
        pool, (-1, 0, 1), lambda cells: driver.get_terrain_id(cells[0]) != "water"
    )
    driver.start_fight(pool, boss_position)
    driver.step_to(retreat_position)
    driver.wait_turns(2)
    assert "shorted" in driver.boss_statuses
    assert driver.get_terrain_id(driver.boss_position) == "rubble"


@pytest.mark.parametrize("toppled_count", [0, 4])
def test_each_standing_courtier_joins_the_dwarf_kings_court(toppled_count):
    driver = ArenaDriver("dwarf_king")
    for statue in driver.list_fixtures("courtier_statue")[:toppled_count]:
        driver.use_fixture(statue)
    assert bool(driver.damage_taken) == bool(toppled_count)
    driver.set_boss_health(66)
    driver.start_fight(driver.find_cell(driver.boss_position, 1))
    while not driver.boss_ai.phase:
        driver.attack_boss()
    assert len(driver.find_monsters("dwarf_monk")) == 5 - toppled_count
    assert not driver.list_fixtures("courtier_statue")


def test_dwarf_kings_court_can_be_outlasted():
    driver = ArenaDriver("dwarf_king", hp_percent=66)
    driver.start_fight(driver.find_cell(driver.home, 1))
    while not driver.boss_ai.phase:
        driver.attack_boss()
    assert is_damage_immune(driver.world, driver.boss)
    driver.world.run.god_mode = True
    driver.wait_turns(42)
    assert not is_damage_immune(driver.world, driver.boss)
