"""Keys that are named inside sentences are buttons."""

import pytest

from game.ui.core.frame import Frame
from game.ui.core.input import Mouse
from game.ui.core.keymap import Keymap
from game.ui.hud.message_log import MessageLog
from game.ui.hud.tutorial_hints import HINT_TEMPLATES
from game.ui.screens.help import HELP_TOPICS
from game.ui.widgets.buttons import ACTION_PREFIX
from game.ui.widgets.key_sentences import format_key_sentence
from game.ui.widgets.text import draw_line, to_plain_text, wrap_text
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


def click_text(driver, text, offset=0):
    lines = driver.render_lines()
    y = next(y for y, line in enumerate(lines) if text in line)
    driver.send_events([Mouse("click", lines[y].index(text) + offset, y)])


@pytest.mark.parametrize("template", [*HINT_TEMPLATES.values(), *HELP_TOPICS.values()])
def test_every_key_of_a_wrapped_sentence_is_a_button(template):
    sentence = format_key_sentence(template, Keymap({"explore": ["page_up"], "eat": ["x"]}))
    expected = [(text, text.key_name) for text, _ in sentence if hasattr(text, "key_name")]
    assert len(expected) == template.count("{")
    for width in range(24, 80, 5):
        frame, lines = Frame(width, 30), wrap_text(sentence, width)
        for y, line in enumerate(lines):
            draw_line(frame, 0, y, line, width)
        rows = frame.get_lines()
        assert " ".join(rows).split() == to_plain_text(sentence).split()
        assert [
            (rows[y][x : x + length], key_name) for (x, y, length, _), key_name, *_ in frame.buttons
        ] == expected


def test_a_key_in_a_tutorial_hint_performs_its_action():
    driver = UiDriver(MapFixture().game, hints=True)
    click_text(driver, "? is help")
    assert driver.app.top.title == "Help"


def test_a_key_in_a_message_performs_its_action_after_it_is_read():
    driver = UiDriver(MapFixture().game)
    driver.send_keys("~~s")
    click_text(driver, "? for the keys")
    assert driver.app.top.title == "Help"


def test_a_key_in_a_message_survives_a_save():
    message_log, run = MessageLog(), MapFixture().world.run
    message_log.add_key_sentence(format_key_sentence("Press {eat}.", Keymap()), run.turn)
    restored = MessageLog.from_saved_state(run, message_log.serialize_state(run))
    assert restored.format_rows(80)[-1][1][0].key_name == f"{ACTION_PREFIX}eat"


def test_a_key_in_a_panel_closes_it_and_performs_its_action():
    arena = MapFixture()
    driver = UiDriver(arena.game)
    driver.send_keys("?<page_down>")
    click_text(driver, "s settles")
    assert driver.is_on_game_screen
    assert arena.world.run.turn == 1


def test_a_letter_can_be_changed_with_the_mouse():
    arena = MapFixture(bare=False)
    driver = UiDriver(arena.game)
    driver.send_keys("#<enter>")
    click_text(driver, "N O P", offset=2)
    assert "O" in arena.inventory.items


def test_the_size_warning_has_a_save_button():
    driver = UiDriver(MapFixture().game)
    driver.width = 30
    click_text(driver, "S saves")
    assert driver.app.is_finished
