import pytest

from game.art.image_ops import UNDEAD_RAMPS
from game.art.sprite_sheet import load_sheet
from game.content.registry import get_content


@pytest.mark.parametrize("family", ["monster", "role", "subclass", "item", "fixture", "field"])
def test_all_content_has_a_sprite(family):
    names = [f"{family}/{entry}" for entry in getattr(get_content(), family)]
    assert names
    assert [name for name in names if load_sheet().find_sprite(name) is None] == []


def test_every_template_has_its_colours():
    assert sorted(get_content().template) == sorted(UNDEAD_RAMPS)
