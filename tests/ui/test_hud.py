"""Tests of buttons, quickslots, the inventory grid and the panels over the map layer."""

import pytest

from game.content.registry import get_content
from game.ecs.world import PLAYER_ID
from game.model.blueprint import ItemSpawn
from game.model.commands import RevealFloor
from game.model.items import Item
from game.rules.religion import join_religion
from game.storage.save_directory import SaveDirectory
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL, WINDOW
from game.ui.core.frame import Area, Frame
from game.ui.core.input import Mouse
from game.ui.core.settings import load_settings
from game.ui.hud.item_comparison import format_item_comparison
from game.ui.widgets.text import draw_line, format_key_hints, to_plain_text
from tests.support.hud_driver import HudDriver
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver

LARGE_MAP = "\n".join(["#" * 41, *["#" + "." * 39 + "#"] * 25, "#" * 41])


@pytest.fixture
def arena():
    return MapFixture()


def test_each_key_of_a_hint_is_a_button_and_clipped_hints_are_not():
    frame = Frame(40, 1)
    hints = format_key_hints(("Ctrl-F", "find"), ("< >", "stairs"), ("Esc", "back"))
    draw_line(frame, 0, 0, hints, 23)
    assert [button[:2] for button in frame.buttons] == [
        (Area(0, 0, 11, 1), "ctrl+f"),
        (Area(13, 0, 1, 1), "<"),
        (Area(15, 0, 8, 1), ">"),
    ]


def test_buttons_beneath_a_menu_are_inert(arena):
    driver = HudDriver(arena.game, size=(120, 33))
    driver.send_keys("=")
    driver.click_icon("button/search")
    assert arena.world.run.turn == 0


def test_a_click_outside_a_panel_closes_it_and_does_nothing_else(arena):
    driver = HudDriver(arena.game)
    driver.send_keys("=")
    driver.click_cell(*driver.frame.dialog_area[:2])
    assert not driver.is_on_game_screen
    driver.click_cell(0, 12)
    assert driver.is_on_game_screen and arena.world.run.turn == 0


def test_key_hints_return_when_the_pointer_reaches_their_row():
    arena = MapFixture(LARGE_MAP)
    arena.game.step(RevealFloor())
    driver = HudDriver(arena.game)
    driver.send_events([Mouse("move", 26, 15)])
    assert "? help" not in driver.screen_text
    driver.send_events([Mouse("move", 26, 20)])
    driver.click_text("? help")
    assert driver.app.top.title == "Help"


def test_the_first_hint_mentions_the_mouse_below_two_rows_of_messages(arena):
    driver = HudDriver(arena.game, hints=True)
    driver.app.top.controller.show_message("word " * 25)
    assert "Hint: Click" in driver.screen_text


def test_a_row_of_help_performs_its_action(arena):
    driver = HudDriver(arena.game, TEXT_TERMINAL)
    driver.send_keys("?")
    driver.click_text("wait a turn")
    assert (arena.world.run.turn, driver.is_on_game_screen) == (1, True)


@pytest.mark.parametrize("capabilities", [WINDOW, GRAPHICS_TERMINAL, TEXT_TERMINAL])
def test_answers_are_directly_below_the_question(arena, capabilities):
    driver = HudDriver(arena.game, capabilities)
    driver.send_keys("`")
    lines = driver.render_lines()
    question_row = next(y for y, line in enumerate(lines) if "Open it?" in line)
    assert "y yes  n no" in lines[question_row + 1]


def test_quickslot_keeps_its_key_when_another_item_runs_out(arena):
    arena.give_item("dart", count=1)
    arena.give_item("wand_of_frost")
    driver = HudDriver(arena.game)
    driver.send_keys("<f2>hh<enter>")
    assert [item.id for item in arena.inventory.items.values()] == ["wand_of_frost"]
    driver.send_keys("<f3>hh<enter>")
    assert next(iter(arena.inventory.items.values())).recharge_turns_left > 0


def test_assigned_quickslot_survives_a_save(tmp_path):
    directory = SaveDirectory(tmp_path)
    driver = UiDriver(session=directory.create_session("Ann", "monk", "slots", True))
    driver.send_keys("<f7>")
    row = next(line for line in driver.render_lines() if "ration" in line)
    driver.send_keys(row.partition("│")[2].split()[0] + "S")
    driver = UiDriver(session=directory.open_session("Ann"))
    assert driver.app.top.controller.quickslots.shortcut_ids[5] == "item/ration"
    driver.app.close()


def test_inventory_grid_compares_without_revealing_upgrades():
    def read_tooltip(level):
        arena = MapFixture(role="knight", bare=False)
        arena.give_item("long_sword", level=level, known=False)
        driver = HudDriver(arena.game)
        driver.send_keys("i<right><right>")
        return driver.screen_text

    assert "Equipment" in read_tooltip(0)
    assert "Instead of a short sword" in read_tooltip(0)
    assert "▲" in read_tooltip(0)
    assert read_tooltip(0) == read_tooltip(3)


@pytest.mark.parametrize(
    ("item_id", "is_too_heavy"), [("plate_armour", True), ("cloth_armour", False)]
)
def test_comparison_warns_of_missing_strength(item_id, is_too_heavy):
    (line,) = format_item_comparison(MapFixture(bare=False).world, Item(item_id))
    assert ("too heavy" in to_plain_text(line)) == is_too_heavy


def test_a_click_strikes_at_the_reach_of_the_weapon(arena):
    arena.inventory.equipped.append(arena.give_item("spear"))
    arena.spawn_monster("ogre", (10, 5), asleep=True)
    driver = HudDriver(arena.game)
    driver.click_cell(*driver.get_screen_cell((10, 5)))
    assert arena.world.get_position(PLAYER_ID) == (8, 5)
    assert arena.world.run.turn == 1


def test_hud_shows_piety_of_a_worshipper(arena):
    driver = HudDriver(arena.game)
    assert "Piety" not in driver.screen_text
    join_religion(arena.world, get_content().god["beogh"])
    assert "Piety" in driver.screen_text


def test_wares_have_price_tags(arena):
    arena.spawn_entity(ItemSpawn(Item("dart"), (5, 5), price=135))
    sprites = HudDriver(arena.game).frame.map_layer.get_floor().sprites
    assert sprites[5, 5][-1].sprite == "tag/135"


def test_hud_shows_gauges_status_turns_and_boss_health(arena):
    arena.get_statuses().update(poisoned=7)
    arena.spawn_monster("goo", (11, 5))
    text = HudDriver(arena.game).screen_text
    assert all(part in text for part in ("20/20", "Food", "Exp", "Poisoned 7", "D:1 T:0"))
    assert "Goo" in text.splitlines()[0]


@pytest.mark.parametrize(("columns", "rows", "text_zoom"), [(85, 24, 2), (120, 33, 2), (96, 27, 5)])
def test_about_24_tiles_span_the_window_around_the_player(columns, rows, text_zoom):
    driver, frame = HudDriver(MapFixture(LARGE_MAP).game), Frame(columns, rows, capabilities=WINDOW)
    frame.text_zoom = text_zoom
    driver.app.draw(frame)
    assert 21 <= columns * text_zoom / (2 * frame.map_layer.zoom) <= 29
    assert frame.cursor == (columns // 2, rows // 2)


def test_wheel_zooms_the_map_and_saves_the_setting(arena, tmp_path):
    driver = HudDriver(arena.game, path=tmp_path / "settings.toml")
    zoom = driver.frame.map_layer.zoom
    driver.send_events([Mouse("wheel_up", 40, 12)])
    assert driver.frame.map_layer.zoom == zoom + 1
    assert load_settings(tmp_path / "settings.toml").map_zoom == zoom + 1
    driver.send_events([Mouse("wheel_down", 40, 12)] * 20)
    assert driver.frame.map_layer.zoom == 1


@pytest.mark.parametrize("offset", [(-7, -4), (0, -7), (0, 7), (7, -4)])
def test_no_panel_hides_a_visible_monster(offset):
    arena = MapFixture(LARGE_MAP)
    position = 20 + offset[0], 13 + offset[1]
    arena.spawn_monster("rat", position)
    driver = HudDriver(arena.game)
    x, y = driver.get_screen_cell(position)
    assert "rat" in driver.screen_text
    assert not any(panel.contains_point(x, y) for panel in driver.frame.panels)


def test_a_click_on_the_minimap_travels(arena):
    driver = HudDriver(arena.game)
    area = driver.frame.images[0].area
    driver.click_cell(area.x + area.width // 2 + 4, area.y + area.height // 2)
    assert arena.world.get_position(PLAYER_ID) == (13, 5)


def test_a_box_removes_panels_and_words_that_it_would_cut():
    frame = Frame(24, 3)
    frame.text_rows, frame.panels = (0,), [Area(0, 1, 10, 2)]
    for y in range(3):
        frame.draw_text(0, y, "one second third fourth" if y == 0 else "Level 12")
    frame.draw_box(Area(7, 0, 6, 2))
    assert frame.get_lines() == ["one    ┌────┐    fourth", "       └────┘", ""]


@pytest.mark.parametrize("capabilities", [WINDOW, GRAPHICS_TERMINAL])
@pytest.mark.parametrize("size", [(40, 12), (110, 41)])
def test_every_button_works_at_any_size(capabilities, size):
    arena = MapFixture(role="priest", bare=False)
    arena.get_statuses().update(poisoned=9, slowed=9, weakened=9, hasted=9, blessed=9)
    driver = HudDriver(arena.game, capabilities, size)
    for button in driver.frame.buttons:
        assert button.area.overlaps_area(driver.frame.area)
        x, y = button.area[:2]
        driver.send_events([Mouse("move", x, y), Mouse("click", x, y)])
        driver.send_keys("<esc>")
        assert driver.is_on_game_screen
