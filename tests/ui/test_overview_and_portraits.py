import numpy as np
import pytest

from game.art.sprite_sheet import load_sheet
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.commands import Goto, RevealFloor
from game.storage.save_directory import SaveDirectory
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL, WINDOW
from game.ui.core.colours import DisplaySettings, unpack_cell_style
from game.ui.core.frame import Frame
from game.ui.core.input import Mouse, Tick
from game.ui.core.screen import ScreenStack
from game.ui.core.settings import Settings
from game.ui.render.overview import draw_overview
from game.ui.screens.tile_toggle import TileToggle
from game.ui.widgets.portrait import draw_portrait
from tests.support.render_samples import build_state_at, create_sample_floor, render_frame
from tests.support.ui_driver import UiDriver


def start_driver(*commands, **settings):
    driver = UiDriver(Game.start_run("overview", "knight"), **settings)
    for command in commands:
        driver.app.top.controller.session.execute_action(command)
    return driver


@pytest.mark.parametrize("colours", ["truecolor", "none"])
@pytest.mark.parametrize("size", [(40, 12), (80, 20), (200, 60)])
def test_overview_shows_the_player_and_the_stairs(colours, size):
    driver = start_driver(Goto("D:13"), RevealFloor(), colours=colours)
    driver.width, driver.height = size
    driver.send_keys("<esc>X")
    *map_lines, footer = driver.render_frame(tiled=True).get_lines()
    assert {"@", ">"} <= set("".join(map_lines))
    assert footer.startswith("Overview of D:13")
    driver.send_keys("X")
    assert driver.is_on_game_screen


def test_overview_shows_only_known_cells():
    render_state = build_state_at(create_sample_floor())
    frame = Frame(80, 24)
    draw_overview(frame, frame.area, render_state)
    expected_lines = render_frame(render_state).get_lines()
    assert "".join(frame.get_lines()).replace(" ", "") == "".join(expected_lines).replace(" ", "")


def test_click_in_the_overview_travels():
    driver = start_driver(RevealFloor())
    world = driver.app.top.controller.world
    start = world.get_position(PLAYER_ID)
    driver.send_keys("X")
    lines = driver.render_lines()
    y = next(y for y, line in enumerate(lines) if ">" in line)
    driver.send_events([Mouse("click", lines[y].index(">"), y)])
    assert world.get_position(PLAYER_ID) != start


def test_portrait_shows_every_opaque_pixel():
    frame, pixels = Frame(16, 8), load_sheet().sprites["monster/rat"]
    draw_portrait(frame, 0, 0, "monster/rat", "black")
    cell_colours = [[colour.rgb for colour in unpack_cell_style(s)] for s in frame.cell_styles]
    shown_pixels = np.reshape(cell_colours, (8, 16, 2))[..., ::-1].swapaxes(1, 2).reshape(16, 16)
    is_opaque = pixels[..., 3] == 255
    assert np.array_equal(shown_pixels[is_opaque], pixels[is_opaque][:, :3] @ [65536, 256, 1])


@pytest.mark.parametrize(
    ("settings", "has_portraits"),
    [
        ({"colours": "256"}, True),
        ({"colours": "16"}, False),
        ({"colours": "256", "ascii": True}, False),
        ({"colours": "256", "narrate": True}, False),
    ],
)
def test_portraits_appear_on_four_screens(tmp_path, settings, has_portraits):
    title_driver = UiDriver(directory=SaveDirectory(tmp_path), **settings)
    title_driver.send_events([Tick()])
    screens = [title_driver.read_screen_text(), title_driver.read_screen_text("n")]
    driver = start_driver(**settings)
    driver.send_events([Mouse("right_click", *driver.render_frame().cursor)])
    screens.append(driver.read_screen_text())
    driver.send_keys("<esc>")
    driver.app.top.controller.world.run.outcome = "died"
    screens.append(driver.read_screen_text("<enter>"))
    assert "You have died" in screens[-1]
    assert ["▄" in screen for screen in screens] == [has_portraits] * 4


def test_tile_key_restores_the_chosen_protocol_and_explains_failure():
    stack = ScreenStack(Settings(tiles="sixel"))
    toggle = TileToggle(stack)
    toggle.toggle_tiles(GRAPHICS_TERMINAL)
    assert stack.settings.tiles == "off"
    toggle.toggle_tiles(TEXT_TERMINAL)
    assert stack.settings.tiles == "sixel"
    assert "sixel or kitty graphics" in toggle.toggle_tiles(TEXT_TERMINAL)
    assert "always" in toggle.toggle_tiles(WINDOW)
    assert stack.settings.tiles == "sixel"


@pytest.mark.parametrize("depth", ["truecolor", "256"])
def test_remembered_rock_is_solid_until_it_is_searched(depth):
    floor = create_sample_floor("caves")
    build_state_at(floor, (19, 3))
    floor.searched[20, 1] = True
    frame = render_frame(build_state_at(floor, (3, 13)), display_settings=DisplaySettings(depth))
    rock, searched_rock = (unpack_cell_style(frame.cell_styles[frame.width + x]) for x in (19, 20))
    assert rock[0].rgb == rock[1].rgb
    assert searched_rock[0].rgb != searched_rock[1].rgb


def test_health_bar_uses_hashes_only_in_ascii():
    assert "━━━━━━━━" in start_driver().render_lines()[-1]
    assert "[########]" in start_driver(ascii=True).render_lines()[-1]
