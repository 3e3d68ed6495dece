from random import Random

import pyte
import pytest

from game.backends.terminal.ansi_renderer import AnsiRenderer, detect_colour_depth
from game.ui.core.colours import COLOURS, UNDERLINED, get_cell_style, unpack_cell_style
from game.ui.core.frame import Frame


def test_an_emulator_shows_each_of_many_frames_exactly():
    rng, screen, renderer = Random(1), pyte.Screen(30, 6), AnsiRenderer("truecolor", False)
    stream = pyte.Stream(screen)
    stream.feed("\x1b[?7l")
    for _ in range(150):
        frame = Frame(30, 6)
        for _ in range(rng.randrange(12)):
            text = rng.choice(["a", "orc", "─┐", "勇者", "a much longer line", "\x1b[2J"])
            colours = rng.choices(list(COLOURS), k=2)
            frame.draw_text(rng.randrange(-3, 30), rng.randrange(6), text, *colours)
        frame.cursor = rng.randrange(30), rng.randrange(6)
        stream.feed(renderer.render_frame(frame))
        assert [line.rstrip() for line in screen.display] == frame.get_lines()
        assert (screen.cursor.x, screen.cursor.y) == frame.cursor
        for index, glyph in enumerate(frame.glyphs):
            cell, (text, background) = (
                screen.buffer[index // 30][index % 30],
                unpack_cell_style(frame.cell_styles[index]),
            )
            assert not glyph or cell.bg == f"{background.rgb:06x}"
            assert glyph <= ord(" ") or cell.fg == f"{text.rgb:06x}"


def render_sample(depth, ascii_only=False):
    frame = Frame(10, 1)
    frame.draw_text(0, 0, "┌é勇", "red", "selected")
    renderer = AnsiRenderer(depth, ascii_only)
    renderer.render_frame(Frame(10, 1))
    output = renderer.render_frame(frame)
    assert renderer.render_frame(frame) == ""
    return output


@pytest.mark.parametrize(
    ("depth", "colour"),
    [("truecolor", ";38;2;255;84;73m"), ("256", ";38;5;203m"), ("16", "[44;91m"), ("none", "[7m")],
)
def test_each_depth_uses_its_own_codes(depth, colour):
    assert colour in render_sample(depth)


def test_ascii_mode_preserves_cell_alignment():
    assert render_sample("none", ascii_only=True).replace("\x1b[1;4H", "").endswith("+e??")


def test_no_color_overrides_colorterm():
    capable = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    assert detect_colour_depth(capable) == "truecolor"
    assert detect_colour_depth(capable | {"NO_COLOR": "1"}) == "none"


@pytest.mark.parametrize("depth", ["truecolor", "256", "16", "none"])
def test_an_underline_marks_only_its_own_cell(depth):
    frame, screen = Frame(6, 1), pyte.Screen(6, 1)
    frame.draw_text(0, 0, "r r r")
    frame.draw_styled_text(2, 0, "d", get_cell_style("grey", "black") | UNDERLINED)
    pyte.Stream(screen).feed(AnsiRenderer(depth, False).render_frame(frame))
    assert [x for x in range(6) if screen.buffer[0][x].underscore] == [2]


@pytest.mark.parametrize(
    ("term", "expected"),
    [("vte-256color", "256"), ("vte", "16"), ("vt100", "none"), ("xterm-kitty", "truecolor")],
)
def test_colour_depth_is_detected_from_term(term, expected):
    assert detect_colour_depth({"TERM": term}) == expected
