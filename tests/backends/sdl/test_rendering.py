import os
import subprocess
import sys
from pathlib import Path
from time import monotonic

import numpy as np
import pytest
import tcod.event
import tcod.image
from tcod.cffi import lib
from tcod.event import KeySym, Modifier

from game.art.sprite_sheet import load_sheet
from game.backends.raster.compositor import Compositor
from game.backends.screenshot import save_png
from game.backends.sdl.backend import SdlBackend
from game.backends.sdl.input import translate_keycode
from game.content.registry import get_content
from game.core.errors import UserError
from game.descriptions.appearance import Renderable
from game.model.terrain import get_terrain_table
from game.ui.core.capabilities import WINDOW
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Area, Frame
from game.ui.core.icons import Icon, draw_icons
from game.ui.core.input import Key, Mouse
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.terrain_styles import load_palettes
from game.ui.render.title_scene import draw_title_backdrop, draw_title_scene
from tests.support.render_samples import build_state_at, create_sample_floor, render_frame


def render_pixels(frame):
    compositor = Compositor(frame.width, frame.height)
    compositor.draw(frame)
    return compositor.to_rgb()


def test_incremental_redraw_matches_full_redraw():
    floor, map_renderer, compositor = create_sample_floor(), MapRenderer(), Compositor(44, 12)
    for x in range(2, 32, 2):
        render_state, frames = build_state_at(floor, (x, 9)), []
        for renderer in (map_renderer, MapRenderer()):
            renderer.camera = map_renderer.camera
            frames.append(frame := Frame(44, 12, capabilities=WINDOW))
            if x != 10:
                renderer.draw(frame, Area(0, 1, 44, 11), render_state)
            frame.draw_text(x, x % 12, "a message")
            frame.cursor, frame.cursor_visible = (x, 0), x < 8
        compositor.draw(frames[0])
        assert np.array_equal(compositor.to_rgb(), render_pixels(frames[1])), x


def test_every_terrain_renders_distinctly():
    table, pixels_by_terrain = get_terrain_table(), {}
    for terrain in table.ids:
        floor = create_sample_floor()
        floor.terrain[:] = table.code_by_id["floor"]
        floor.terrain[2, 2] = table.code_by_id[terrain]
        pixels_by_terrain[terrain] = render_pixels(
            render_frame(build_state_at(floor, (2, 3)), True)
        )[32:48, 32:48].tobytes()
    assert pixels_by_terrain.pop("secret_door") == pixels_by_terrain["wall"]
    assert pixels_by_terrain.pop("secret_corridor") == pixels_by_terrain["rock"]
    assert len(set(pixels_by_terrain.values())) == len(pixels_by_terrain)


def test_water_has_sixteen_edges():
    code, edges = get_terrain_table().code_by_id, set()
    for sides in range(16):
        floor = create_sample_floor()
        floor.terrain[:] = code["water"]
        for bit, position in enumerate([(2, 1), (3, 2), (2, 3), (1, 2)]):
            floor.terrain[position] = code["floor" if sides >> bit & 1 else "water"]
        edges.add(
            render_pixels(render_frame(build_state_at(floor, (5, 5)), True))[32:48, 32:48].tobytes()
        )
    assert len(edges) == 16


def test_water_that_touches_at_a_corner_is_joined():
    def render_shore(*water_positions):
        floor = create_sample_floor()
        floor.terrain[:] = get_terrain_table().code_by_id["floor"]
        for position in water_positions:
            floor.terrain[position] = get_terrain_table().code_by_id["water"]
        return render_pixels(render_frame(build_state_at(floor, (5, 5)), True))[
            32:48, 48:64
        ].tobytes()

    assert render_shore() == render_shore((2, 2)) != render_shore((2, 2), (3, 3))


@pytest.mark.parametrize("name", load_palettes())
def test_a_palette_names_only_sprites_that_exist(name):
    palette, sprites = load_palettes()[name], load_sheet().sprites
    trims = (f"{palette.special}_trim_{side}" for side in ("north", "east", "south", "west"))
    expected_sprites = (
        palette.paving,
        palette.special,
        f"face_{palette.face}",
        f"deco_{palette.deco}",
        *trims,
    )
    assert [
        s for s in expected_sprites if not {f"terrain/{s}", f"terrain/{s}_0"} & sprites.keys()
    ] == []


def test_monster_sprite_faces_the_player():
    def get_rat_sprites(player):
        creatures = {(9, 8): Renderable("r", "brown", "monster/rat")}
        return render_frame(
            build_state_at(create_sample_floor(), player, creatures=creatures), True
        ).tiles.sprites[9, 8]

    assert [get_rat_sprites(player)[-1].flipped for player in ((8, 8), (10, 8))] == [False, True]


def test_title_scene_shows_every_role_on_floor_tiles():
    frame = Frame(80, 6, capabilities=WINDOW)
    draw_title_scene(frame, frame.area)
    sprite_by_position = {
        position: stamps[-1].sprite
        for position, stamps in frame.tiles.sprites.items()
        if not stamps[-1].sprite.startswith("mark/flame")  # the torches are on walls
    }
    assert {f"role/{role}" for role in get_content().role} <= set(sprite_by_position.values())
    assert set(sprite_by_position.values()) <= load_sheet().sprites.keys()
    assert {frame.tiles.terrain_stacks[position][0].sprite for position in sprite_by_position} == {
        load_palettes()["prison"].paving
    }


def test_an_icon_shows_its_sprite_until_something_covers_it():
    def render_icon(sprite, cover=""):
        frame, line = (
            Frame(8, 1, capabilities=WINDOW),
            [(Icon("r", sprite), "brown"), (" rat", "white")],
        )
        draw_icons(frame, 0, 0, line, frame.draw_spans(0, 0, line, 8, "black"))
        frame.draw_text(0, 0, cover)
        return render_pixels(frame).tobytes()

    assert render_icon("monster/rat") != render_icon("monster/albino_rat")
    assert render_icon("monster/rat", "..") == render_icon("monster/albino_rat", "..")


def test_every_palette_draws_differently():
    pictures = {
        render_pixels(render_frame(build_state_at(create_sample_floor(name)), True)).tobytes()
        for name in load_palettes()
    }
    assert len(pictures) == len(load_palettes())


def test_a_creature_without_a_sprite_shows_its_glyph():
    def render_creature(glyph):
        creatures = {(9, 8): Renderable(glyph, "red", "monster/from_a_mod")}
        return render_pixels(
            render_frame(build_state_at(create_sample_floor(), creatures=creatures), True)
        )

    assert not np.array_equal(render_creature("X"), render_creature("o"))


def test_png_matches_the_composited_frame(tmp_path):
    frame = render_frame(build_state_at(create_sample_floor()), True)
    save_png(frame, tmp_path / "map.png", zoom=1)
    assert np.array_equal(
        np.asarray(tcod.image.Image.from_file(tmp_path / "map.png")), render_pixels(frame)
    )
    with pytest.raises(UserError, match="cannot write"):
        save_png(frame, tmp_path / "missing" / "map.png")


def test_text_keys_are_left_to_text_events():
    assert translate_keycode(KeySym.J, Modifier.LSHIFT) is None
    assert translate_keycode(KeySym.Q, Modifier.LCTRL | Modifier.RALT) is None  # AltGr on Windows
    assert translate_keycode(KeySym.KP_7, Modifier.NUM) is None
    assert translate_keycode(KeySym.KP_7, Modifier.NONE) == Key("home")


def test_window_presents_at_integer_zoom_and_maps_clicks(monkeypatch):
    lib.SDL_SetHint(b"SDL_VIDEO_DRIVER", b"offscreen")
    window = SdlBackend()
    window.window.size = 700, 400
    window.read_events(0)
    frame = window.create_frame(DisplaySettings(zoom=2))
    assert (frame.width, frame.height) == (43, 12)
    MapRenderer().draw(frame, frame.area, build_state_at(create_sample_floor()))
    window.display_frame(frame)
    presented_pixels = window.renderer.read_pixels()[8:-8:2, 6:-6:2, :3]
    assert np.array_equal(presented_pixels, render_pixels(frame))
    click = tcod.event.MouseButtonDown(position=(40, 75), button=tcod.event.MouseButton.LEFT)
    monkeypatch.setattr(tcod.event, "wait", lambda _: [click, tcod.event.TextInput(text="é")])
    assert window.read_events(0) == [Mouse("click", 2, 2, (0.125, 0.0625)), Key("é")]


def test_a_click_that_sdl_reports_twice_counts_once(monkeypatch):
    lib.SDL_SetHint(b"SDL_VIDEO_DRIVER", b"offscreen")
    window = SdlBackend()
    click = tcod.event.MouseButtonDown(position=(40, 75), button=tcod.event.MouseButton.RIGHT)
    monkeypatch.setattr(tcod.event, "wait", lambda _: [click] * 3)
    monkeypatch.setattr("game.backends.sdl.backend.monotonic", iter([1, 1.001, 1.2]).__next__)
    assert [event.action for event in window.read_events(0)] == ["right_click"] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_missing_display_is_reported(tmp_path):
    result = subprocess.run(
        [sys.executable, "-m", "tests.support.echo_app", tmp_path / "log", "--window"],
        cwd=Path(__file__).parents[3],
        # Other drivers may find a display without DISPLAY, and libwayland writes to stderr.
        env={"PATH": os.defpath, "SDL_VIDEO_DRIVER": "x11"},
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert result.stderr.startswith("Traceback")  # SDL adds no lines of its own
    assert "no display for a window" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(("size", "text_zoom"), [((161, 42), 1), ((85, 24), 2), ((120, 33), 2)])
def test_title_backdrop_is_centred_under_the_menu(size, text_zoom):
    frame = Frame(*size, capabilities=WINDOW)
    frame.text_zoom = text_zoom
    draw_title_backdrop(frame, frame.area)
    map_width = len(frame.map_layer.get_floor().terrain_stacks)
    assert frame.map_layer.sample_scene(monotonic() + 1).centre[0] == map_width / 2
