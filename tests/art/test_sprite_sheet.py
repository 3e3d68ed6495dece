from collections import defaultdict

import numpy as np
import pytest

from game.art.image_ops import UNDEAD_RAMPS
from game.art.sheet_builder import build_sheet
from game.art.sprite_sheet import SpriteSheet, load_sheet

CREATURE_PREFIXES = ("monster/", "role/")
MIN_DIFFERENT_PIXELS = 24


def as_bytes(pictures):
    return {name: picture.tobytes() for name, picture in pictures.items()}


def test_stored_sheet_matches_sources():
    built, stored = build_sheet(), load_sheet()
    assert as_bytes(stored.sprites) == as_bytes(built.sprites), "run python -m game.art"
    assert as_bytes(stored.glyphs) == as_bytes(built.glyphs), "run python -m game.art"


def test_creature_sprites_are_distinct():
    names = [name for name in load_sheet().sprites if name.startswith(CREATURE_PREFIXES)]
    stack = np.array([load_sheet().sprites[name] for name in names], np.int16)
    similar_pairs = []
    for index, name in enumerate(names):
        # Ignore channel differences too small to be perceptible.
        different = (abs(stack[:index] - stack[index]).max(axis=-1) > 32).sum(axis=(1, 2))
        similar_pairs += [
            (name, names[other_index])
            for other_index in np.flatnonzero(different < MIN_DIFFERENT_PIXELS)
        ]
    assert len(names) > 200
    assert similar_pairs == []


def test_undead_sprites_are_unique():
    sheet = load_sheet()
    names_by_image = defaultdict(list)
    for base in (name for name in sheet.sprites if name.startswith("monster/")):
        for name in (base, *(f"{base}_{template}" for template in UNDEAD_RAMPS)):
            names_by_image[sheet.find_sprite(name).tobytes()].append(name)
    assert [names for names in names_by_image.values() if len(names) > 1] == []


@pytest.mark.parametrize("template", UNDEAD_RAMPS)
def test_an_undead_form_keeps_the_shape_of_its_base(template):
    base, undead_sprite = (
        load_sheet().find_sprite(f"monster/hydra{end}") for end in ("", f"_{template}")
    )
    assert np.array_equal(base[..., 3] > 0, undead_sprite[..., 3] > 0)


def test_an_item_falls_back_to_its_class_body_only():
    body, own_sprite = np.zeros((2, 16, 16, 4), np.uint8)
    sheet = SpriteSheet({"item/wand": body, "item/wand_of_frost": own_sprite}, {})
    assert sheet.find_sprite("item/wand_of_frost") is own_sprite
    assert sheet.find_sprite("item/wand_of_digging") is body
    assert sheet.find_sprite("item/ring_of_might") is None
    assert sheet.find_sprite("monster/rat_zombie") is None
