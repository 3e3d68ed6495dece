"""The role menu is a gallery in views with sprites, and still offers the challenges."""

from game.ui.app import Application
from game.ui.core.capabilities import WINDOW
from game.ui.core.frame import Frame
from game.ui.core.input import Key
from game.ui.screens.challenge_select import ChallengeMenu
from game.ui.screens.role_select import RoleMenu


def render_lines(app):
    frame = Frame(80, 24, app.display_settings, WINDOW)
    app.draw(frame)
    return frame.get_lines()


def test_roles_share_one_row_and_the_challenge_entry_can_be_selected():
    app = Application()
    app.push(RoleMenu(lambda role_id, setup: None))
    lines = render_lines(app)
    assert any("Monk" in line and "Knight" in line for line in lines)
    assert any("Challenges: none" in line for line in lines)
    app.handle_event(Key("end"))
    assert any("Optional rules" in line for line in render_lines(app))
    app.handle_event(Key("enter"))
    assert isinstance(app.top, ChallengeMenu)
