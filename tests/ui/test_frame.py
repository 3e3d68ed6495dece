"""Tests of `Frame` clipping and character handling."""

from game.ui.core.frame import Area, Frame


def test_text_is_clipped_at_every_edge():
    frame = Frame(5, 2)
    for x, y in [(-2, 0), (3, 1), (9, 0), (0, -1), (0, 2), (-9, 1)]:
        frame.draw_text(x, y, "abcd")
    frame.fill_area(Area(-1, 1, 2, 9), "#")
    assert frame.get_lines() == ["cd", "#  ab"]


def test_control_characters_are_sanitized():
    frame = Frame(20, 1)
    frame.draw_text(0, 0, "a\x1b[2J\nb\x9b\u202ee\u0301\udcff\0")
    assert frame.get_lines() == ["a?[2J b?é??"]


def test_split_wide_character_is_blanked():
    frame = Frame(5, 3)
    frame.draw_text(0, 0, "勇者勇")
    frame.draw_text(0, 1, "勇者")
    frame.draw_text(1, 1, "ab")
    frame.draw_text(0, 2, "勇者", width=3)
    frame.draw_text(3, 2, "|")
    assert frame.get_lines() == ["勇者", " ab", "勇 |"]
