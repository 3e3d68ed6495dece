"""A menu marks a label that is wider than its column."""

from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


def test_truncated_label_in_two_column_menu_ends_with_ellipsis():
    arena = MapFixture()
    for level in range(24):
        arena.give_item("mace", level=level + 4)
    arena.give_item("greatsword", known=False)
    lines = UiDriver(arena.game).read_screen_text("d").splitlines()
    (truncated_line,) = [line for line in lines if "greatsword" in line]
    assert "a greatsword (needs Str 18) (..." in truncated_line
    assert [line for line in lines if "mace..." in line] == []
