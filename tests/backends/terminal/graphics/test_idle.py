from game.engine.game import Game
from game.model.commands import RevealFloor
from game.storage.save_directory import SaveDirectory
from game.ui.core.capabilities import GRAPHICS_TERMINAL
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Frame
from tests.support.ui_driver import UiDriver


def test_idle_screens_request_no_redraw_with_animations_on(tmp_path):
    game_app = UiDriver(Game.start_run("idle", "knight")).app
    game_app.top.controller.session.execute_action(RevealFloor())
    for app in (game_app, UiDriver(directory=SaveDirectory(tmp_path)).app):
        frame = Frame(80, 24, DisplaySettings("truecolor", animations=True), GRAPHICS_TERMINAL)
        app.draw(frame)
        assert frame.tiles
        assert frame.tick_delay_seconds is None
