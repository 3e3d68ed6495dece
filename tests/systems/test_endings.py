"""The choice at the Amulet, the ascent, and the text that ends a run."""

import pytest

from game.descriptions.ending import format_tombstone, list_summary_rows
from game.ecs.components import Creature, Health
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.damage import apply_damage
from game.rules.progression import compute_score
from game.rules.quest_flags import set_flag
from game.storage.morgue import write_morgue
from game.systems.base import dispatch_pending_events
from tests.support.console_harness import ConsoleHarness
from tests.support.quest_driver import QuestDriver


def spawn_amulet(game):
    position = game.world.get_position(PLAYER_ID)
    assert game.step(commands.SpawnEntity("item", "amulet_of_yendor", target=position)).ok


def start_ascent():
    driver = QuestDriver("D:26")
    spawn_amulet(driver.game)
    driver.run_command(commands.PickUp(offer=1))
    return driver


def test_win_shows_an_epilogue_of_the_run_and_writes_it_to_the_morgue(tmp_path):
    harness = ConsoleHarness(role="monk")
    for flag in ("mon:done", "took:rune_of_elf"):
        set_flag(harness.world, flag)
    harness.world.run.kills["goo"] = 1
    spawn_amulet(harness.session.game)
    assert "end the run" in harness.send_keys("g") and harness.world.run.outcome == "playing"
    screen_text = harness.send_keys("a<enter>")
    write_morgue(tmp_path / "run.txt", "Ann", harness.session.game)
    morgue_text = " ".join((tmp_path / "run.txt").read_text().split())
    for expected in ("first beggar", "Stone Garden", "Grand Master's trial", "the Elves", "Goo"):
        assert expected in screen_text and expected in morgue_text
    assert "Camelot" not in morgue_text


def test_death_shows_a_tombstone_and_the_closest_survived_call(tmp_path):
    harness = ConsoleHarness()
    world = harness.world
    health = world.get_component(PLAYER_ID, Health)
    max_hp = health.hp
    # The last two hits are one fight, which is fatal.
    for turn, damage in ((0, max_hp - 3), (50, 5), (100, max_hp - 1), (102, max_hp)):
        health.hp, world.run.turn = max_hp, turn
        apply_damage(world, PLAYER_ID, damage, None, "a test")
        dispatch_pending_events(world)
    assert dict(list_summary_rows(world))["Closest call"].startswith(f"3 of {max_hp} health on D:1")
    write_morgue(tmp_path / "run.txt", "Ann", harness.session.game)
    for text in (harness.send_keys("<enter>"), (tmp_path / "run.txt").read_text()):
        assert "REST IN PEACE" in text and "Killed by a test on D:1" in text
        assert "Closest call" in text


@pytest.mark.parametrize("name", ["A", "N" * 60, "a long name " * 9])
def test_tombstone_lines_have_equal_length(name):
    assert len(set(map(len, format_tombstone(ConsoleHarness().world, name)))) == 1


def test_ascent_ends_in_a_greater_win_with_a_higher_score():
    driver = start_ascent()
    assert (driver.floor.floor_id, driver.world.run.outcome) == ("Ascent:3", "playing")
    base_score = compute_score(driver.world)
    assert not driver.send_command(commands.Drop(driver.find_item_letter("amulet_of_yendor"))).ok
    for floor_id in ("Ascent:2", "Ascent:1"):
        driver.remove_hostiles()
        driver.travel_to_floor(floor_id)
        driver.save_and_resume()
    while driver.world.run.outcome == "playing":
        driver.remove_hostiles()
        driver.step_towards((51, 4))
    assert driver.world.run.end_cause == "escaped with the Amulet of Yendor"
    assert driver.world.run.outcome == "won" and compute_score(driver.world) >= 3 * base_score


def test_a_hunter_appears_every_25_turns_of_the_ascent():
    driver = start_ascent()
    driver.remove_hostiles()
    driver.wait_turns(53)
    assert sum(c.faction == "hostile" for _, c in driver.world.query(Creature)) == 2


def test_exploring_the_last_floor_of_the_ascent_reaches_the_daylight():
    harness = ConsoleHarness()
    harness.run_commands("god", "give amulet_of_yendor", "goto Ascent:1")
    for _ in range(12):
        if harness.world.run.outcome == "playing":
            harness.run_commands("kill all")
            harness.send_keys("o")
    assert harness.world.run.outcome == "won"


def test_up_key_walks_to_the_daylight_only_once_it_is_known():
    harness = ConsoleHarness()
    harness.run_commands("god", "give amulet_of_yendor", "goto Ascent:1", "kill all")
    arrival_position = harness.position
    harness.send_keys("<")
    assert harness.position == arrival_position
    harness.run_commands("reveal")
    for _ in range(6):
        if harness.world.run.outcome == "playing":
            harness.run_commands("kill all")
            harness.send_keys("<")
    assert harness.world.run.outcome == "won"
