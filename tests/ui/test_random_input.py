"""Sends random input to every screen. Set UNDERVAULT_KEYS=100000 for the long run."""

import os
from random import Random
from string import ascii_letters, digits, punctuation

import pytest

from game.content.registry import get_content
from game.engine.game import Game
from game.mapgen.core.floor_ids import list_floor_ids
from game.model import commands
from game.ui.core.input import SPECIAL_KEYS, Key, Mouse, Paste, Tick
from game.ui.core.keymap import DEFAULT_KEYS
from game.ui.screens.game import GameScreen
from tests.support.ui_driver import UiDriver

EVENT_COUNT = int(os.environ.get("UNDERVAULT_KEYS", 2000))
BATCH_SIZE = 500
BOUND_KEYS = [keys[0] for keys in DEFAULT_KEYS.values()]
ALL_KEYS = [*ascii_letters, *digits, *punctuation, *SPECIAL_KEYS, "ctrl+w", "alt+x", "é", "勇"]
MAX_STACK_DEPTH = 6


def create_random_game(rng):
    """Return a game with a random role, floor, level and inventory."""
    game = Game.start_run(str(rng.random()), rng.choice(list(get_content().role)))
    item_ids = [item for item, spec in get_content().item.items() if not spec.on_pickup]
    game.step(commands.Goto(rng.choice(list_floor_ids())))
    game.step(commands.SetLevel(rng.choice([1, 5, 15, 30])))
    for item in rng.sample(item_ids, rng.choice([0, 20, 60])):
        game.step(commands.Give(item))
    return game


def generate_random_event(rng, driver):
    roll = rng.random()
    if roll < 0.08:
        action = rng.choice(["move", "click", "click", "right_click", "wheel_up", "wheel_down"])
        return Mouse(action, rng.randrange(driver.width), rng.randrange(driver.height))
    if roll < 0.1:
        return rng.choice([Tick(), Paste("hjkl\n\x1b[A 勇者")])
    return Key(
        rng.choice(BOUND_KEYS if roll < 0.6 else ["enter", "escape"] if roll < 0.75 else ALL_KEYS)
    )


@pytest.mark.parametrize("batch", range(EVENT_COUNT // BATCH_SIZE))
def test_random_input_never_raises_and_escape_returns_to_game_screen(batch):
    rng = Random(batch)
    driver = UiDriver(create_random_game(rng), hints=True)
    for count in range(1, BATCH_SIZE + 1):
        event = generate_random_event(rng, driver)
        if event != Key("S") or not driver.is_on_game_screen:
            driver.send_events([event])
        if driver.app.is_finished:
            driver = UiDriver(create_random_game(rng))
        if count % 50 == 0:
            driver.width, driver.height = rng.choice([(80, 24), (40, 12), (110, 30), (53, 17)])
            driver.render_frame(tiled=True)
            run = driver.app.screens[0].controller.world.run
            turn = run.turn
            driver.send_keys("<esc>" * MAX_STACK_DEPTH)
            assert [type(screen) for screen in driver.app.screens] == [GameScreen]
            assert run.turn == turn
            if run.outcome != "playing" and rng.random() < 0.5:
                driver = UiDriver(create_random_game(rng))
