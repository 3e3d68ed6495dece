"""A frame drawn from the caches of earlier frames equals one drawn without them."""

from random import Random

import pytest

from game.backends.headless import HeadlessDriver
from game.core.geometry import DIRECTIONS
from game.engine.game import Game
from game.engine.snapshot import compute_state_hash
from game.model.commands import Goto, Move, ToggleGod
from game.rules.fov import precompute_adjacent_views
from game.storage.session import Session
from game.ui.app import Application
from game.ui.core.input import Key
from game.ui.hud.layout import HudLayout

KEYS = [*"hjklyubn" * 4, *"aasoqerzg.", "tab", "tab", "enter", "escape", "escape"]
CONSOLE_COMMANDS = ["level 7", "give gold 9", "spawn monster rat", "heal", "goto D:3", "level 12"]


def summarize_frame(frame):
    buttons = [(button.area, button.on_click) for button in frame.buttons]
    key_buttons = [button for button in buttons if isinstance(button[1], str)]
    return frame.get_lines(), frame.cell_styles, frame.cursor, key_buttons


def render_without_caches(driver, controller):
    """Draw with a new layout and an empty `World.cache`, then restore both."""
    layout, world, cache = controller.layout, controller.world, controller.world.cache
    controller.layout, world.cache = HudLayout(layout.player_name, controller.quickslots), {}
    controller.layout.map_renderer.camera.state = layout.map_renderer.camera.state
    frame = driver.render_frame()
    controller.layout, world.cache = layout, cache
    return frame


@pytest.mark.parametrize("role", ["knight", "archeologist", "monk"])
def test_incremental_frame_equals_full_redraw(role):
    rng, app = Random(role), Application()
    session = Session.create_unsaved(Game.start_run(role, role))
    app.start_game(session)
    driver, console, controller = (
        HeadlessDriver(app),
        app.create_console(session),
        app.top.controller,
    )
    console.execute_line("god")
    for index in range(180):
        if index % 30 == 29:
            console.execute_line(CONSOLE_COMMANDS[index // 30])
            driver.width, driver.height = rng.choice([(80, 24), (60, 20), (120, 40)])
        if index == 130:
            app.settings = app.settings._replace(ascii=True, colour_blind=True)
        app.on_idle(is_paused=False)
        driver.send_events([Key(rng.choice(KEYS))])
        incremental = summarize_frame(driver.render_frame())
        assert incremental == summarize_frame(render_without_caches(driver, controller)), index
    assert session.game.world.run.turn > 30


@pytest.mark.parametrize("seed", ["1", "2"])
def test_precomputed_views_do_not_change_the_run(seed):
    rng, games = Random(seed), [Game.start_run(seed, "knight") for _ in range(2)]
    commands = [ToggleGod(), Goto("D:8"), *(Move(rng.choice(DIRECTIONS)) for _ in range(150))]
    for index, command in enumerate(commands):
        precompute_adjacent_views(games[0].world)
        for game in games:
            if index % 20 == 19:  # invalidates the views
                game.world.floor.lit[...] = index % 40 == 39
            game.step(command)
        assert compute_state_hash(games[0]) == compute_state_hash(games[1]), index
        assert (games[0].world.floor.visible == games[1].world.floor.visible).all(), index
