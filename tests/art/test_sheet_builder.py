import re

import numpy as np
import pytest

from game.art.image_ops import OUTLINE_COLOUR
from game.art.sheet_builder import build_sheet
from game.art.sprite_loader import ArtError

PALETTE = 'palette = { r = "#c80000", g = "#00c800", 1 = "#0000c880" }\n'
RED, GREEN = [200, 0, 0, 255], [0, 200, 0, 255]


@pytest.fixture
def build_source(tmp_path):
    def build_from_text(text, name="tiles/a.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
        return build_sheet(tmp_path)

    return build_from_text


@pytest.fixture
def render_sprite(build_source):
    return lambda text: build_source(f'{PALETTE}[sprite."mark/a"]\n{text}').sprites["mark/a"]


def get_visible_pixels(pixels):
    return {(x, y): pixels[y, x].tolist() for y, x in np.argwhere(pixels[..., 3]).tolist()}


def test_a_grid_is_placed_and_coloured(render_sprite):
    pixels = render_sprite('at = [2, 3]\npixels = "r. .1"')
    assert get_visible_pixels(pixels) == {(2, 3): RED, (3, 4): [0, 0, 200, 128]}


@pytest.mark.parametrize(
    ("option", "expected_points"),
    [
        ("mirror = true", {(1, 0), (14, 0)}),
        ("flip = true", {(14, 0)}),
        ("turn = 1", {(15, 1)}),
    ],
)
def test_mirror_flip_and_turn_transform_pixels(render_sprite, option, expected_points):
    assert set(get_visible_pixels(render_sprite(f'pixels = ".r"\n{option}'))) == expected_points


def test_layers_stack_shift_and_erase(render_sprite):
    pixels = render_sprite("""
        under = ["line"]
        pixels = "g_g"
        parts = ["line@2,0", "line@15,1"]
        [part.line]
        pixels = "rr"
    """)
    assert get_visible_pixels(pixels) == {(0, 0): GREEN, (2, 0): RED, (3, 0): RED, (15, 1): RED}


def test_a_sprite_recolours_its_body_and_the_dark_tone_follows(render_sprite):
    pixels = render_sprite('body = "b"\npalette = { r = "#00c800" }\n[part.b]\npixels = "rR"')
    red, green, *_ = pixels[0, 1]
    assert pixels[0, 0].tolist() == GREEN
    assert red < green < 200


def test_palette_from_imports_another_files_palette(build_source):
    build_source(PALETTE)
    text = 'palette_from = "tiles/a.toml"\n[sprite."mark/b"]\npixels = "g"'
    assert get_visible_pixels(build_source(text, "tiles/b.toml").sprites["mark/b"]) == {
        (0, 0): GREEN
    }


def test_shading_is_lit_from_the_upper_left(render_sprite):
    red = render_sprite('shade = true\npixels = "rrr rrr rrr"')[..., 0]
    assert red[0, 0] > red[1, 1] == 200 > red[2, 2]


def test_the_outline_touches_sides_but_not_corners(render_sprite):
    pixels = get_visible_pixels(render_sprite('outline = true\nat = [1, 1]\npixels = "r"'))
    assert pixels.pop((1, 1)) == RED
    assert pixels == {side: list(OUTLINE_COLOUR) for side in [(0, 1), (2, 1), (1, 0), (1, 2)]}


def test_a_font_strip_is_cut_into_glyphs(build_source):
    glyphs = build_source('left = 1\ntop = 2\nglyphs.ab = "#. .#\\n.. .#"', "font/a.toml").glyphs
    assert np.argwhere(glyphs["a"]).tolist() == [[2, 1]]
    assert np.argwhere(glyphs["b"]).tolist() == [[2, 2], [3, 2]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('pixels = "rr r"', "mark/a: row 2 (r) is 1 wide"),
        ('pixels = "z"', "mark/a: 'z' is not in the palette"),
        ('pixels = "rr"\nat = [15, 0]', "overflow 16x16"),
        ('pixels = " "', "the grid is empty"),
        ('body = "missing"', "missing: no such part"),
        ('body = "mark/a"', "it contains itself"),
        ('parts = ["b@1"]\n[part.b]', "b@1 should be a name or name@x,y"),
        ("mirrored = true", "unknown field `mirrored`"),
        ('palette = { r = "red" }', "palette"),
        ("pixels = ", "Invalid value"),
    ],
)
def test_a_bad_sprite_names_its_file_and_the_cause(render_sprite, text, cause):
    with pytest.raises(ArtError, match=rf"^tiles/a\.toml: .*{re.escape(cause)}"):
        render_sprite(text)


def test_duplicate_name_is_rejected(build_source):
    build_source("[part.arm]")
    with pytest.raises(ArtError, match=r"arm is also in tiles/a\.toml"):
        build_source("[part.arm]", "tiles/b.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('glyphs.ab = "#"', "needs 2 groups"), ('glyphs.aa = "# #"', "'a' is drawn twice")],
)
def test_invalid_glyph_is_rejected(build_source, text, cause):
    with pytest.raises(ArtError, match=cause):
        build_source(text, "font/a.toml")
