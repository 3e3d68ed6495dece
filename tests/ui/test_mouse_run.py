"""A run from the title screen to a death, through each backend's mouse input alone."""

import pytest

from game.ecs.components import Health
from game.ecs.world import PLAYER_ID
from game.model.blueprint import ItemSpawn
from game.model.items import Item
from game.rules.builds import TALENT_LEVELS
from game.rules.progression import set_player_level
from game.storage.save_directory import SaveDirectory
from game.storage.session import Session
from game.ui.app import Application
from game.ui.core.settings import Settings
from tests.support.graphics_terminal import PROFILES, TerminalProfile
from tests.support.map_fixture import MapFixture
from tests.support.mouse_drivers import TerminalMouseDriver, WindowMouseDriver


def count_items(arena, item_id):
    return sum(item.count for item in arena.inventory.items.values() if item.id == item_id)


@pytest.mark.parametrize("view", ["window", "terminal glyphs", "terminal tiles"])
def test_mouse_alone_plays_from_title_to_death(view, monkeypatch, tmp_path):
    arena, directory = MapFixture(role="knight", bare=False), SaveDirectory(tmp_path)
    world, requested_runs = arena.world, []

    def create_arena_session(name, role, *_):
        requested_runs.append((name, role))
        return Session.create_unsaved(arena.game)

    monkeypatch.setattr(directory, "create_session", create_arena_session)
    app = Application(Settings(sound=False), directory)
    app.show_title()
    if view == "window":
        driver = WindowMouseDriver(monkeypatch, app)
    else:
        driver = TerminalMouseDriver(
            monkeypatch,
            app,
            PROFILES["placeholders"] if "tiles" in view else TerminalProfile(attributes=""),
        )
    has_sprites = driver.frame.capabilities.sprites
    assert has_sprites == (view != "terminal glyphs")

    rat = arena.spawn_monster("rat", (9, 5))
    for text in ("New game", "Knight", "accept"):
        driver.click_text(text)
    assert requested_runs == [("Knight", "knight")]

    for _ in range(20):
        if not world.run.kills:
            driver.click_map(world.get_position(rat))
    assert world.run.kills == {"rat": 1}

    arena.player.gold = 50
    arena.spawn_monster("shopkeeper", (5, 3))
    arena.spawn_entity(ItemSpawn(Item("dart", count=3), (5, 5), price=30))
    for _ in range(2):  # the first click travels and the second picks up
        driver.click_map((5, 5))
    assert "you would throw it for" in driver.screen_text.lower()
    driver.click_text("yes")
    assert (arena.player.gold, count_items(arena, "dart")) == (20, 3)

    if has_sprites:
        driver.click_icon("button/inventory")
        driver.click_icon("item/dart")
    else:
        for text in ("[Menu]", "i  inventory", "3 darts"):
            driver.click_text(text)
    driver.click_text("t throw")
    driver.click_map((8, 6))
    assert count_items(arena, "dart") == 2

    set_player_level(world, TALENT_LEVELS[0])
    driver.render_frame()
    driver.click_text("T choose a talent" if view == "window" else "Talent(T)")
    driver.click_text("Enter choose")
    assert len(arena.player.talents) == 1

    world.get_component(PLAYER_ID, Health).hp = 1
    arena.spawn_monster("ogre", (6, 5))
    for _ in range(60):
        if world.run.outcome == "playing":
            driver.click_map((5, 5))
    assert world.run.outcome == "died"
    driver.click_text("go on")
    assert "REST IN PEACE" in driver.screen_text
    for text in ("Esc close", "Tombstone and summary", "REST IN PEACE", "Title screen"):
        driver.click_text(text)
    assert "New game" in driver.screen_text
