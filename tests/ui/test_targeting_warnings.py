"""The targeting prompt warns of allies in the way and of immune targets."""

import pytest

from game.ecs.components import AI
from game.model import commands
from game.ui.hud.layout import SIDEBAR_WIDTH
from game.ui.hud.status_bar import format_sidebar
from game.ui.widgets.text import to_plain_text
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


def create_corridor(item_id, ally_x, enemy_x):
    """Return a driver and the letter of `item_id`, with an ally and an enemy east of the player."""
    arena = MapFixture("########## #@.......# ##########")
    letter = arena.give_item(item_id)
    arena.spawn_monster("slime", (ally_x, 1), side="ally")
    arena.spawn_monster("rat", (enemy_x, 1))
    return UiDriver(arena.game), letter


def test_blocked_bolt_names_the_monster_that_it_would_hit():
    driver, letter = create_corridor("wand_of_magic_missile", ally_x=2, enemy_x=4)
    assert "It would hit your slime instead." in driver.read_unwrapped_text(f"z{letter}")


def test_explosion_counts_allies_separately():
    driver, letter = create_corridor("bomb", ally_x=6, enemy_x=5)
    assert "In the way: 1 ally and 1 monster." in driver.read_unwrapped_text(f"t{letter}")


@pytest.mark.parametrize(("monster_id", "expects_warning"), [("goo", True), ("rat", False)])
def test_immune_target_is_reported_before_the_cost_is_paid(monster_id, expects_warning):
    arena = MapFixture("###### #@...# ######")
    arena.execute_command(commands.SetGod("jiyva"))
    arena.spawn_monster(monster_id, (3, 1))
    screen_text = UiDriver(arena.game).read_unwrapped_text("zA")
    assert "Aim dissolve where?" in screen_text
    assert ("It is immune to acid." in screen_text) == expects_warning


def create_pool(is_shock_immune):
    """Return a map whose player stands in water and knows the spell `spark`."""
    arena = MapFixture("####### #@~~~~# #######", role="valkyrie")
    arena.world.floor.terrain[1, 1] = arena.world.floor.terrain[2, 1]
    if is_shock_immune:
        arena.execute_command(commands.AddTalent("stormborn"))
    else:
        arena.player.spells = [*arena.player.spells, "spark"]
    arena.player.mana = 2
    return arena


@pytest.mark.parametrize("is_shock_immune", [False, True])
def test_self_hit_warning_is_omitted_for_an_immune_player(is_shock_immune):
    arena = create_pool(is_shock_immune)
    arena.spawn_monster("rat", (4, 1))
    driver = UiDriver(arena.game)
    assert ("YOU" in driver.read_unwrapped_text("zA")) != is_shock_immune
    assert ("caught in it yourself" in driver.read_unwrapped_text("<enter>")) != is_shock_immune


def wait_for_windup(arena, monster):
    for _ in range(10):
        arena.wait_turns()
        if arena.world.get_component(monster, AI).windup:
            return
    pytest.fail("the monster did not start a wind-up in 10 turns")


@pytest.mark.parametrize("is_shock_immune", [False, True])
def test_windup_is_not_a_warning_for_an_immune_player(is_shock_immune):
    arena = create_pool(is_shock_immune)
    wait_for_windup(arena, arena.spawn_monster("spark_toad", (5, 1)))
    screen_text = UiDriver(arena.game).read_unwrapped_text("<tab>")
    assert ("It follows you!" in screen_text) != is_shock_immune
    assert ("An attack is following you!" in screen_text) != is_shock_immune


@pytest.mark.parametrize("keys", ["o", "<tab>"])
def test_no_automatic_action_advises_a_sidestep_from_a_tracking_windup(keys):
    arena = create_pool(is_shock_immune=False)
    wait_for_windup(arena, arena.spawn_monster("spark_toad", (5, 1)))
    assert "An attack is following you!" in UiDriver(arena.game).read_unwrapped_text(keys)


def test_threat_row_and_examine_start_with_the_monster_that_is_winding_up():
    arena = create_pool(is_shock_immune=False)
    wait_for_windup(arena, arena.spawn_monster("spark_toad", (5, 1)))
    arena.spawn_monster("sewer_crab", (2, 1))
    driver = UiDriver(arena.game)
    assert "It follows you! F spark toad, winding up" in driver.read_unwrapped_text("")
    assert "Spark toad, winding up" in driver.read_unwrapped_text("x")


def test_sidebar_shows_a_windup_without_truncating_it():
    arena = create_pool(is_shock_immune=False)
    wait_for_windup(arena, arena.spawn_monster("spark_toad", (5, 1)))
    lines = format_sidebar(arena.world, UiDriver(arena.game).app.keymap)
    (text,) = [text for text in map(to_plain_text, lines) if "winding up" in text]
    assert len(text) < SIDEBAR_WIDTH
