"""Clicks and the wheel on the hero, while aiming and in menus."""

import pytest

from game.content.registry import get_content
from game.ecs.world import PLAYER_ID
from game.model.commands import Cast, Give
from game.rules.abilities import get_ability_id, get_cooldown_turns
from game.rules.religion import join_religion
from game.ui.core.capabilities import GRAPHICS_TERMINAL
from game.ui.core.input import Mouse
from tests.support.hud_driver import HudDriver
from tests.support.map_fixture import MapFixture


def click_player(driver):
    driver.click_cell(*driver.frame.cursor)


def start_aiming():
    """Return an arena and its driver, aiming the wand of frost in the first quickslot at a crab."""
    arena = MapFixture()
    arena.give_item("wand_of_frost")
    x, y = arena.world.get_position(PLAYER_ID)
    arena.spawn_monster("sewer_crab", (x + 3, y))
    driver = HudDriver(arena.game)
    driver.app.top.controller.quickslots.assign_slot(0, "item/wand_of_frost")
    driver.click_icon("item/wand_of_frost")
    assert not driver.is_on_game_screen
    return arena, driver


@pytest.mark.parametrize("fixture_id", ["corpse", "scorch_mark", "draught"])
def test_a_click_on_the_player_waits_on_a_fixture_that_has_no_use(fixture_id):
    arena = MapFixture()
    arena.spawn_fixture(fixture_id, arena.world.get_position(PLAYER_ID))
    click_player(HudDriver(arena.game))
    assert arena.world.run.turn == 1


@pytest.mark.parametrize("is_clicked", [True, False])
def test_the_quickslot_that_began_aiming_confirms_the_target(is_clicked):
    arena, driver = start_aiming()
    if is_clicked:
        driver.click_icon("item/wand_of_frost")
    else:
        driver.send_keys("<f2>")
    assert driver.is_on_game_screen and "You zap" in arena.log_text


def test_another_button_abandons_aiming_and_performs_its_action():
    arena, driver = start_aiming()
    driver.click_icon("button/search")
    assert driver.is_on_game_screen and arena.world.run.turn == 1
    assert "You zap" not in arena.log_text


def test_the_wheel_zooms_while_aiming_and_keeps_the_target():
    _, driver = start_aiming()
    zoom, target = driver.frame.map_layer.zoom, driver.app.top.position
    driver.send_events([Mouse("wheel_up", 30, 10)])
    assert (driver.frame.map_layer.zoom, driver.app.top.position) == (zoom + 1, target)


@pytest.mark.parametrize(("answer", "expected_setting"), [("yes", False), ("no", True)])
def test_turning_the_mouse_off_by_a_click_needs_confirmation(answer, expected_setting):
    driver = HudDriver(MapFixture().game)
    driver.send_keys("=")
    driver.click_text("] Mouse")
    assert driver.app.settings.mouse
    driver.click_text(f"{answer[0]} {answer}")
    assert driver.app.settings.mouse == expected_setting


def test_the_scroll_arrow_of_a_menu_shows_its_hidden_rows():
    driver = HudDriver(MapFixture().game, GRAPHICS_TERMINAL, (80, 24))
    driver.send_keys("m")
    assert "F7" not in "".join(driver.frame.get_lines()[1:-1])
    arrow = next(button for button in driver.frame.buttons if button.on_click == "page_down")
    driver.click_cell(*arrow.area[:2])
    assert "Quickslots" in "".join(driver.frame.get_lines())


def test_a_crowded_status_row_keeps_the_gauges_and_the_gold():
    arena = MapFixture(role="priest", bare=False)
    join_religion(arena.world, get_content().god["tyr"])
    arena.execute_command(Give("gold", 900))
    arena.execute_command(Cast(ability_id := get_ability_id(arena.world), confirmed=True))
    assert get_cooldown_turns(arena.world, ability_id)
    status_row = HudDriver(arena.game, GRAPHICS_TERMINAL, (80, 24)).frame.get_lines()[-1]
    assert all(text in status_row for text in ("Piety", "MP", "$900", "Food", "Exp"))
