import numpy as np
import pytest
import tcod.image

from game.art.contact_sheet import ZOOM, write_contact_sheet
from game.art.sprite_sheet import load_sheet
from game.core.errors import UserError

RED = (255, 0, 0)
SQUARE_SPRITES = {"mark/square": np.full((16, 16, 4), (*RED, 255), np.uint8)}


def test_a_contact_sheet_shows_the_sprite_enlarged_over_its_label(tmp_path):
    glyphs = load_sheet().glyphs
    write_contact_sheet(tmp_path / "sheet.png", SQUARE_SPRITES, glyphs)
    image = np.asarray(tcod.image.Image.from_file(tmp_path / "sheet.png"))
    sprite = (image == RED).all(axis=-1)
    label = (image != image[0, 0]).any(axis=-1) & ~sprite
    assert sprite.sum() == (16 * ZOOM) ** 2
    assert label.sum() == sum(glyphs[letter].sum() for letter in "square")


def test_missing_directory_is_reported(tmp_path):
    with pytest.raises(UserError, match="cannot write"):
        write_contact_sheet(tmp_path / "missing" / "sheet.png", SQUARE_SPRITES, {})
