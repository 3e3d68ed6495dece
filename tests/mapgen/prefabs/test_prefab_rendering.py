"""Rendering of prefab floors at 80x24."""

import pytest

from game.mapgen.core.floor_ids import get_prefabs_by_floor
from tests.support.quest_driver import QuestDriver
from tests.support.ui_driver import UiDriver


@pytest.mark.parametrize("floor_id", sorted(get_prefabs_by_floor()))
def test_prefab_fits_between_the_message_and_status_rows(floor_id):
    player, (width, height) = (
        UiDriver(QuestDriver(floor_id).game),
        get_prefabs_by_floor()[floor_id].size,
    )
    (left, top), (right, bottom) = (
        player.get_screen_cell((0, 0)),
        player.get_screen_cell((width - 1, height - 1)),
    )
    assert (right - left + 1, bottom - top + 1) == (width, height)
    assert 0 <= left < right < 80 and 2 <= top < bottom < 22


def get_bridge_cell_styles(**settings):
    driver = QuestDriver("Val:2")
    driver.teleport_to((13, 9))
    player = UiDriver(driver.game, **settings)
    frame = player.render_frame()
    cells = [player.get_screen_cell((15, y)) for y in range(7, 13)]
    return {frame.cell_styles[y * frame.width + x] for x, y in cells}


def test_an_option_turns_off_the_rainbows_colours():
    assert len(get_bridge_cell_styles()) == 6
    assert len(get_bridge_cell_styles(rainbow=False)) <= 2  # light fades with distance
