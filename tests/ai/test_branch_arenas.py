"""The answers to the side branches' arenas, played through the keys."""

import pytest

from game.core.geometry import compute_distance, get_neighbours
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.stats import get_health_percent, get_stats
from game.rules.status_effects import apply_status
from tests.support.arena_driver import LONG_DURATION_TURNS, ArenaDriver

with_and_without_answer = pytest.mark.parametrize("is_answered", [False, True])


def get_boss_protection(driver):
    return get_stats(driver.world, driver.boss).bonuses["protection"]


def count_adjacent_terrain(driver, position, terrain_id):
    return sum(driver.get_terrain_id(cell) == terrain_id for cell in get_neighbours(position))


def interrupt_windup(driver):
    """Attack with a strong weapon until the boss's wind-up ends."""
    driver.player.strength = 40
    apply_status(driver.world, PLAYER_ID, "enraged", 9)
    driver.apply_boss_status("bared")
    while driver.boss_ai.windup:
        driver.attack_boss()


def test_kicked_prop_strips_the_geomancer_and_spares_a_player_who_retreats():
    driver = ArenaDriver("gnoll_geomancer")
    prop = driver.list_fixtures("pit_prop")[0]
    boss_position, start, *retreat_path = driver.find_line(prop, (-1, 1, 2, 3))
    driver.start_fight(start, boss_position)
    driver.apply_boss_status("rooted")
    driver.apply_boss_status("stone_skin")
    for cell in (prop, *retreat_path):
        driver.step_to(cell)
    driver.wait_turns(2)
    assert "stone_skin" not in driver.boss_statuses
    assert driver.get_hp(driver.boss) < driver.spec.hp - 40
    assert not driver.damage_taken


@with_and_without_answer
def test_hydra_attacks_with_fewer_heads_beside_a_tree(is_answered):
    driver = ArenaDriver("lernaean_hydra")
    position = driver.find_cell(
        driver.home,
        3,
        lambda cell: bool(count_adjacent_terrain(driver, cell, "tree")) == is_answered,
    )
    driver.start_fight(driver.find_cell(position, 1), position)
    driver.wait_turns()
    assert get_stats(driver.world, driver.boss).strike_count == (2 if is_answered else 5)


def test_rock_thrown_on_a_firebloom_sets_the_hydra_alight():
    driver = ArenaDriver("lernaean_hydra")
    firebloom = driver.list_fixtures("firebloom")[0]
    driver.start_fight(*driver.find_line(firebloom, (-2, -1, 1))[::2])
    driver.apply_boss_status("rooted")
    driver.run_command(commands.Throw(driver.give_item("rock"), target=firebloom, confirmed=True))
    driver.wait_turns()
    assert "Lernaean hydra catches fire" in driver.log_text


@pytest.mark.parametrize("answer", ["none", "topple", "interrupt"])
def test_saint_rokas_prayer_needs_an_idol_and_time(answer):
    driver = ArenaDriver("saint_roka")
    for idol in driver.list_fixtures("beogh_idol") * (answer == "topple"):
        driver.use_fixture(idol)
    driver.set_boss_health(50)
    driver.enable_abilities("prayer")
    driver.start_fight(
        driver.find_cell(driver.home, 1, lambda c: c != driver.position), driver.home
    )
    assert bool(driver.wait_for_windup(max_turns=3)) == (answer != "topple")
    if answer == "interrupt":
        interrupt_windup(driver)
    driver.wait_out_windup()
    assert (get_health_percent(driver.world, driver.boss) > 60) == (answer == "none")


@with_and_without_answer
def test_mirror_returns_the_archmages_lance(is_answered):
    driver = ArenaDriver("elven_archmage", "lance")
    driver.apply_boss_status("rooted")
    mirrors = driver.list_fixtures("tall_mirror")

    def is_by_mirror(cell):
        return any(compute_distance(cell, mirror) == 1 for mirror in mirrors)

    driver.start_fight(driver.find_cell(driver.home, 2, lambda c: is_by_mirror(c) == is_answered))
    driver.wait_for_windup()
    driver.wait_out_windup()
    assert bool(driver.damage_taken) != is_answered
    assert (driver.get_hp(driver.boss) < driver.spec.hp) == is_answered


def test_lamp_burns_arachnes_web():
    driver = ArenaDriver("arachne")
    (lamp,) = driver.list_fixtures("oil_lamp")
    room_slices, webs = driver.floor.get_room_at(lamp).rect.slices, driver.floor.fields["web"]
    assert webs[room_slices].any()
    driver.teleport_to(driver.find_cell(lamp, 1, lambda cell: not webs[cell]))
    driver.step_to(lamp)
    assert "web" not in driver.floor.fields or not driver.floor.fields["web"][room_slices].any()
    assert not driver.damage_taken


@with_and_without_answer
def test_plugged_vents_release_no_jellies(is_answered):
    driver = ArenaDriver("royal_jelly_monarch")
    driver.apply_boss_status("rooted")
    for vent in driver.list_fixtures("brood_vent") * is_answered:
        driver.teleport_to(vent)
        driver.run_command(commands.Drop(driver.give_item("rock"), confirmed=True))
    driver.start_fight(driver.find_cell(driver.home, 1))
    for _ in range(20):
        driver.set_boss_health(100)
        driver.attack_boss()
    assert ("appear" in driver.log_text) != is_answered


def test_boulder_can_be_pushed_onto_a_brood_vent():
    driver = ArenaDriver("royal_jelly_monarch")
    boulder = driver.list_fixtures("boulder")[0]
    vents = driver.list_fixtures("brood_vent")
    start, _, vent = driver.find_line(boulder, (-1, 1, 2), lambda cells: cells[-1] in vents)
    driver.teleport_to(start)
    driver.step_to(vent)
    driver.step_to(vent)
    assert driver.list_fixtures("plugged_vent") == [vent]


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_castellan_is_warded_until_every_lock_is_open_and_tries_to_relock(is_interrupted):
    driver = ArenaDriver("vault_castellan")
    for lock in driver.list_fixtures("vault_lock"):
        driver.wait_turns()
        assert "warded" in driver.boss_statuses
        driver.use_fixture(lock)
    driver.wait_turns(2)
    assert "warded" not in driver.boss_statuses
    driver.enable_abilities("relock")
    driver.start_fight(driver.find_cell(driver.boss_position, 1))
    driver.wait_for_windup()
    if is_interrupted:
        interrupt_windup(driver)
    driver.wait_out_windup()
    assert ("warded" in driver.boss_statuses) != is_interrupted


def test_castellans_ward_ends_outside_his_hall():
    driver = ArenaDriver("vault_castellan")
    room = driver.floor.get_room_at(driver.home)
    driver.start_fight(driver.find_cell(driver.home, 1))
    driver.wait_turns()
    assert "warded" in driver.boss_statuses
    driver.walk_to(driver.floor.arrival_position)
    assert not room.rect.contains_point(driver.boss_position)
    assert "warded" not in driver.boss_statuses


@pytest.mark.parametrize("answer", ["none", "smash", "interrupt"])
def test_lich_heals_from_an_urn_unless_prevented(answer):
    driver = ArenaDriver("ancient_lich")
    for urn in driver.list_fixtures("soul_urn") * (answer == "smash"):
        driver.use_fixture(urn)
    driver.remove_hostiles("ancient_lich")
    driver.set_boss_health(35)
    driver.enable_abilities("spare life")
    driver.start_fight(driver.find_cell(driver.boss_position, 1))
    assert bool(driver.wait_for_windup(max_turns=3)) == (answer != "smash")
    if answer == "interrupt":
        driver.world.rng.seed(1)
        interrupt_windup(driver)
    driver.wait_out_windup()
    assert (get_health_percent(driver.world, driver.boss) > 50) == (answer == "none")
    assert len(driver.list_fixtures("soul_urn")) == {"none": 1, "smash": 0, "interrupt": 2}[answer]


@with_and_without_answer
def test_hellfire_does_not_last_where_a_cistern_spilled(is_answered):
    driver = ArenaDriver("asmodeus")
    driver.apply_boss_status("rooted")
    cistern = driver.list_fixtures("cistern")[0]
    position = driver.find_cell(cistern, 1, lambda cell: compute_distance(cell, driver.home) == 2)
    driver.start_fight(position)
    if is_answered:
        driver.step_to(cistern)
    driver.enable_abilities("hellfire")
    driver.wait_for_windup()
    driver.wait_out_windup()
    fire = driver.floor.fields.get("fire")
    assert (fire is not None and fire[position] > 30) != is_answered


def test_blow_slides_antaeus_through_thin_ice():
    driver = ArenaDriver("antaeus")
    patch_count = len(driver.list_fixtures("thin_ice"))
    patch = driver.list_fixtures("thin_ice")[0]
    _, boss_position, start = driver.find_line(
        patch, (1, 2, 3), lambda cells: all(driver.get_terrain_id(c) == "ice" for c in cells)
    )
    driver.start_fight(start, boss_position)
    driver.apply_boss_status("paralysed")  # so that the attack cannot miss
    driver.attack_boss()
    assert "foundered" in driver.boss_statuses
    assert len(driver.list_fixtures("thin_ice")) == patch_count - 1


def test_antaeus_cannot_slide_a_player_who_stands_in_a_pool():
    driver = ArenaDriver("antaeus")
    pool = driver.find_cell(driver.home, 2, lambda cell: driver.get_terrain_id(cell) == "water")
    driver.start_fight(pool, driver.find_cell(pool, 1))
    driver.wait_turns(6)
    assert driver.damage_taken
    assert driver.position == pool


@pytest.mark.parametrize("offer", range(3))
def test_each_toll_unveils_ereshkigal(offer):
    driver = ArenaDriver("ereshkigal")
    driver.wait_turns()
    assert get_boss_protection(driver) > 0
    driver.use_fixture(driver.list_fixtures("toll_stone")[0], offer=offer)
    assert driver.damage_taken or {"vulnerable", "crippled"} & set(driver.get_statuses())
    driver.wait_turns(2)
    assert get_boss_protection(driver) < 0


@with_and_without_answer
def test_standing_grate_blocks_dispaters_line(is_answered):
    driver = ArenaDriver("dispater")
    driver.boss_statuses["rooted"] = LONG_DURATION_TURNS
    _, position = driver.find_line(
        driver.home,
        (2, 3),
        lambda cells: (
            driver.get_terrain_id(cells[0]) == "sunken_grate" and cells[0][1] == driver.home[1]
        ),
    )
    if is_answered:
        driver.use_fixture(driver.list_fixtures("iron_lever")[0])
    driver.start_fight(position)
    driver.enable_abilities("rank and file")
    driver.wait_for_windup()
    driver.wait_out_windup()
    assert driver.has_used_ability("rank and file")
    assert bool(driver.damage_taken) != is_answered
