"""Tests of the title, console, game-over and replay screens, and of resizing every screen."""

import subprocess
import sys
from itertools import count, product

import pytest

from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.model.items import Item
from game.rules.ground_items import drop_item, find_nearest_item_cell
from game.storage.save_directory import SaveDirectory
from game.ui.app import Application
from game.ui.core.frame import Frame
from game.ui.core.input import Key, Resize, Tick
from game.ui.screens.postmortem import list_missed_rooms
from game.ui.screens.replay import ReplayViewer
from game.ui.screens.settings import SettingsMenu
from game.ui.screens.title import get_daily_seed
from tests.support.ui_driver import UiDriver

SCREEN_SIZES = [
    (20, 5),
    (39, 24),
    (40, 12),
    (41, 13),
    (80, 11),
    (80, 24),
    (104, 40),
    (105, 12),
    (300, 100),
]


@pytest.fixture
def directory(tmp_path):
    return SaveDirectory(tmp_path)


def create_session_with_items(directory):
    session = directory.create_session("Ann", "priest", "screens", True)
    for item in ("dart", "potion_of_healing", "scroll_of_identify", "potion_of_haste", "mace"):
        session.execute_action(commands.Give(item))
    return session


def create_session_after_death(directory):
    session = create_session_with_items(directory)
    for _ in range(3):
        session.execute_action(commands.Wait())
    session.execute_action(commands.Goto("D:3"))
    session.execute_action(commands.SpawnEntity("monster", "ogre", 3))
    while session.game.world.run.outcome == "playing":
        session.execute_action(commands.Wait())
    return session


def assert_handles_resizing(driver):
    initial_screen, top = driver.render_lines(), driver.app.top
    for driver.width, driver.height in SCREEN_SIZES:
        driver.send_events([Resize(driver.width, driver.height)])
        frame = driver.render_frame()
        is_too_small = driver.width < 40 or driver.height < 12
        assert ("Too small" in frame.get_lines()[0]) == is_too_small
        assert is_too_small or frame.area.contains_point(*frame.cursor)
        driver.render_frame(tiled=True)
    driver.width, driver.height = 80, 24
    assert driver.app.top is top
    assert driver.render_lines()[-1] == initial_screen[-1]


@pytest.mark.parametrize(
    "keys",
    ["", "x", "x<enter>", "_", "i", "ia", "q", "f", "z", "D", "v", "@", "T", "\\", ":", "?", "=",
     "`", "`help<enter>", "<ctrl+p>", "<ctrl+f>", "<ctrl+x>"],
)  # fmt: skip
def test_in_game_screens_handle_any_size(directory, keys):
    driver = UiDriver(session=create_session_with_items(directory))
    driver.send_keys(keys)
    assert_handles_resizing(driver)


@pytest.mark.parametrize("keys", ["", "<enter>", "<enter>v", "<enter>i", "<enter>h", "<enter>ha"])
def test_game_over_screens_handle_any_size(directory, keys):
    driver = UiDriver(session=create_session_after_death(directory))
    driver.send_keys(keys)
    assert_handles_resizing(driver)


@pytest.mark.parametrize("keys", ["", "n", "na", "e", "s", "?", "="])
def test_title_screens_handle_any_size(directory, keys):
    driver = UiDriver(directory=directory)
    driver.send_keys(keys)
    assert_handles_resizing(driver)


def test_title_screen_does_not_import_numpy_tcod_or_content(tmp_path):
    script = (
        "import sys, pathlib; from game.storage.save_directory import SaveDirectory;"
        "from game.ui.app import Application; from game.ui.core.frame import Frame;"
        "app = Application(save_directory=SaveDirectory(pathlib.Path(sys.argv[1])));"
        "app.show_title();"
        "frame = Frame(80, 24); app.draw(frame); print(*frame.get_lines(), *sys.modules)"
    )
    command = [sys.executable, "-c", script, str(tmp_path)]
    words = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "Undervault:" in words
    assert not {"numpy", "tcod", "game.content.registry"} & set(words)


def test_two_prompts_start_a_game_and_one_key_continues_it(directory):
    driver = UiDriver(directory=directory)
    initial_screen = driver.read_screen_text("naAnn<enter>..")
    assert initial_screen.endswith("D:1 T:2")
    driver.send_keys("S")
    assert driver.app.is_finished
    driver = UiDriver(directory=directory)
    assert "Continue Ann" in driver.read_screen_text()
    assert driver.read_screen_text("<enter>").splitlines()[2:] == initial_screen.splitlines()[2:]


def test_duplicate_save_name_prompts_again(directory):
    create_session_with_items(directory).close()
    driver = UiDriver(directory=directory)
    screen_text = driver.read_screen_text("naAnn<enter>")
    assert "Your name" in screen_text
    assert [save.role for save in directory.list_summaries()] == ["priest"]


def test_todays_dungeon_uses_the_daily_seed(directory):
    assert f"seed {get_daily_seed()}" in UiDriver(directory=directory).read_unwrapped_text("da@")


def test_console_requires_confirmation_and_supports_completion_and_history(directory):
    session = directory.create_session("Ann", "monk", "console", True)
    driver = UiDriver(session=session)
    assert "unscored" in driver.read_screen_text("`")
    driver.send_keys("n")
    assert session.game.world.run.scored
    assert "> give potion_of_healing" in driver.read_screen_text("`ygi<tab>potion_of_hea<tab>")
    driver.send_keys("<enter><up><enter><esc>")
    items = session.game.world.get_component(PLAYER_ID, Inventory).items.values()
    assert any(item.id == "potion_of_healing" and item.count >= 2 for item in items)
    assert not session.game.world.run.scored


def test_a_death_can_be_reviewed_and_the_fight_retried(directory):
    session = create_session_after_death(directory)
    driver = UiDriver(session=session)
    assert "Killed by an ogre on D:3" in driver.read_unwrapped_text("<enter>")
    assert "killed by an ogre on D:3" in driver.read_unwrapped_text("<enter>")
    assert "potion of haste" in driver.read_unwrapped_text("i")
    assert "HP 0/" in driver.read_screen_text("<esc>v")
    assert "1 before the end" in driver.read_screen_text("h")
    assert "HP 0/" not in driver.read_screen_text("<esc>r")
    run = driver.app.top.controller.world.run
    assert (run.outcome, run.scored) == ("playing", False)
    assert directory.list_summaries()[0].outcome == "died"


def test_a_victory_has_its_own_screen(directory):
    session = create_session_with_items(directory)
    session.execute_action(
        commands.SpawnEntity(
            "item", "amulet_of_yendor", target=session.game.world.get_position(PLAYER_ID)
        )
    )
    assert "You have won!" in UiDriver(session=session).read_screen_text("ga<enter>")


def test_a_replay_plays_pauses_steps_and_seeks(directory):
    session = directory.create_session("Ann", "monk", "replay", True)
    for _ in range(9):
        session.execute_action(commands.Wait())
    session.close()
    driver = UiDriver()
    driver.app.clear()
    # Each reading of the clock advances it by a second, so every tick is due.
    driver.app.push(ReplayViewer(directory.open_playback("Ann"), count().__next__))
    driver.send_events([Tick()] * 2)
    assert driver.read_screen_text().count(" T:2\n") == 1
    driver.send_keys("<space>")
    driver.send_events([Tick()])
    assert "2/9 paused" in driver.read_screen_text()
    assert " T:1\n" in driver.read_screen_text("<left>")
    assert " T:7\n" in driver.read_screen_text("g7<enter>")
    assert "20/s" in driver.read_screen_text("+<space>")
    assert_handles_resizing(driver)
    driver.send_events([Tick()] * 5)
    assert "9/9 paused" in driver.read_screen_text()


def test_missed_room_screen_lists_its_items(directory):
    session = create_session_after_death(directory)
    floor, room = list_missed_rooms(session.game)[0]
    assert floor is session.game.world.floor
    # A vital item that is dropped on a wall moves out of the room, to a reachable cell.
    x, y = room.rect.centre
    position = next(
        cell
        for cell in product(range(x - 1, x + 2), range(y - 1, y + 2))
        if find_nearest_item_cell(session.game.world, cell) == cell
    )
    drop_item(session.game.world, Item("amulet_of_yendor"), position)
    assert (
        "Amulet of Yendor"
        in UiDriver(session=session).read_unwrapped_text("<enter>ha").partition("Inside:")[2]
    )


@pytest.mark.parametrize("keys", ["sso", "ssoo", "ssoi<esc>", "<f9>"])
def test_resuming_shows_the_same_messages(directory, keys):
    driver = UiDriver(session=directory.create_session("Ann", "monk", "resume", True))
    initial_screen = driver.read_screen_text(keys).splitlines()
    driver.send_keys("S")
    driver = UiDriver(session=directory.open_session("Ann"))
    assert driver.render_lines()[:-2] == initial_screen[:-2]


def test_settings_menu_keeps_its_selection_after_a_change():
    app = Application()
    app.push(SettingsMenu(app.settings))
    original_settings = app.settings
    for key_name, expected in (("down", True), ("down", True), ("enter", False), ("enter", True)):
        app.handle_event(Key(key_name))
        app.draw(Frame(80, 24))
        assert app.settings == original_settings._replace(animations=expected)
