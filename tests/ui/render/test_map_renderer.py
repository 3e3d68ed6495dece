"""Map rendering in text and sprite mode: styles, caches, camera, overlays and animation."""

from collections import defaultdict

import numpy as np
import pytest

from game.content.registry import get_content
from game.core.geometry import Rect
from game.ecs.events import VisualEffect
from game.model.blueprint import Blueprint
from game.model.floor import Floor
from game.model.terrain import get_terrain_table
from game.ui.core.capabilities import TEXT_TERMINAL, WINDOW
from game.ui.core.colours import REVERSE_VIDEO, DisplaySettings
from game.ui.core.frame import Area, Frame
from game.ui.render.animation import Animator
from game.ui.render.map_preview import render_preview
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import Overlay
from game.ui.render.terrain_styles import load_terrain_styles
from tests.support.render_samples import (
    PLAYER_POSITION,
    build_state_at,
    create_sample_floor,
    get_frame_contents,
    render_frame,
)

BOTH_RENDER_MODES = pytest.mark.parametrize("tiled", [False, True], ids=["terminal", "window"])
MAP_AREA = Area(0, 2, 80, 20)


def test_every_terrain_has_a_style_without_creature_glyphs():
    assert set(load_terrain_styles()) == set(get_terrain_table().ids)
    glyphs = "".join(style.glyph + style.ascii for style in load_terrain_styles().values())
    assert not [g for g in glyphs if g in "@&" or (g.isascii() and g.isalpha())]


def test_only_creatures_use_letter_glyphs():
    def is_creature(glyph):
        return glyph in "@&" or glyph.isalpha()

    tables = (
        get_content().fixture,
        get_content().field,
        get_content().item_class,
        get_content().item,
    )
    object_specs = [spec for table in tables for spec in table.values() if spec.glyph]
    assert [spec.id for spec in object_specs if is_creature(spec.glyph)] == []
    assert [spec.id for spec in get_content().monster.values() if not is_creature(spec.glyph)] == []


@pytest.mark.parametrize("glyph", ["glyph", "ascii"])
def test_terrains_that_share_a_glyph_are_equally_safe_to_enter(glyph):
    meanings = defaultdict(set)
    for spec in get_terrain_table().specs:
        if not spec.looks_like:
            meanings[getattr(load_terrain_styles()[spec.id], glyph)].add(
                (spec.solid, bool(spec.hazard))
            )
    assert [shared for shared, kinds in meanings.items() if len(kinds) > 1] == []


def test_walls_join_without_a_lattice_where_they_are_thick():
    floor = Floor.create_filled("D:1", 10, 4)
    floor.terrain[[1, 2, 3, 6, 7, 8], 1:3] = get_terrain_table().code_by_id["floor"]
    floor.terrain[9, 1] = get_terrain_table().code_by_id["door"]
    assert render_preview(Blueprint(floor)).get_lines() == [
        "┌───┐┌───┐",
        "│···││···+",
        "│···││···│",
        "└───┘└───┘",
    ]


def test_preview_shows_secrets_and_applies_crop():
    lines = render_preview(
        Blueprint(create_sample_floor()), Rect(0, 11, 7, 3), ascii_only=True
    ).get_lines()
    assert lines == ["#......", "###;###", "#.....#"]


@BOTH_RENDER_MODES
def test_secret_door_and_room_do_not_affect_rendering(tiled):
    secret, solid = create_sample_floor(), create_sample_floor()
    solid.terrain[:6, 12:] = get_terrain_table().code_by_id["wall"]
    secret.fields["fire"] = np.zeros_like(secret.terrain)
    secret.fields["fire"][3, 13] = 5
    first, second = (
        render_frame(build_state_at(floor, (3, 11)), tiled) for floor in (secret, solid)
    )
    assert get_frame_contents(first) == get_frame_contents(second)


@BOTH_RENDER_MODES
def test_cached_rendering_matches_fresh_rendering(tiled):
    floor, renderer = create_sample_floor(), MapRenderer()
    for index, position in enumerate([PLAYER_POSITION, (14, 4), (20, 9), (30, 10)]):
        floor.terrain[position] = get_terrain_table().code_by_id["embers"]
        floor.searched[position[0], index] = True
        render_state = build_state_at(floor, position)
        assert get_frame_contents(
            render_frame(render_state, tiled, renderer=renderer)
        ) == get_frame_contents(render_frame(render_state, tiled))


def test_searched_walls_show_without_colour():
    floor = create_sample_floor()
    floor.searched[6:9, :3] = True
    assert "─═══─" in render_frame(build_state_at(floor)).get_lines()[1]


def test_ascii_mode_emits_only_ascii():
    lines = render_preview(Blueprint(create_sample_floor()), ascii_only=True).get_lines()
    assert "".join(lines).isascii()


def create_open_floor(width, height):
    return Floor.create_filled("D:1", width, height, "floor")


def test_prefab_sized_floor_fits_without_scrolling():
    floor, renderer = create_open_floor(77, 20), MapRenderer()
    for position in [(0, 0), (76, 19)]:
        renderer.draw(Frame(80, 24), MAP_AREA, build_state_at(floor, position))
        assert (renderer.map_to_screen((0, 0)), renderer.map_to_screen((76, 19))) == (
            (1, 2),
            (77, 21),
        )


@BOTH_RENDER_MODES
def test_large_floor_scrolls_in_jumps_and_screen_cells_map_to_positions(tiled):
    floor, renderer, corners = create_open_floor(78, 36), MapRenderer(), set()
    for y in range(36):
        frame = Frame(80, 24, capabilities=WINDOW if tiled else TEXT_TERMINAL)
        renderer.draw(frame, MAP_AREA, build_state_at(floor, (40, y)))
        assert renderer.to_map_position(frame.cursor[0] + tiled, frame.cursor[1]) == (40, y)
        assert renderer.to_map_position(40, 1) is None
        corners.add(renderer.to_map_position(40, 2))
    assert 2 < len(corners) <= 5


@BOTH_RENDER_MODES
@pytest.mark.parametrize("size", [(0, 0), (1, 1), (3, 2)])
def test_draw_accepts_empty_and_tiny_areas(tiled, size):
    frame = Frame(5, 5, capabilities=WINDOW if tiled else TEXT_TERMINAL)
    MapRenderer().draw(
        frame, Area(1, 1, *size), build_state_at(create_sample_floor()), Overlay(cursor=(-4, 99))
    )
    assert frame.get_lines()[0] == ""


def test_overlays_show_without_colour():
    overlay = Overlay((11, 8), True, [(9, 7), (10, 8)], [(12, 8)], {(7, 5): ("9", "red")})
    frame = render_frame(
        build_state_at(create_sample_floor(), telegraphed_cells=[(9, 5)]), overlay=overlay
    )
    marked = {
        (i % 40, i // 40)
        for i, cell_style in enumerate(frame.cell_styles)
        if cell_style & REVERSE_VIDEO
    }
    assert marked == {(11, 8), (9, 7), (10, 8), (12, 8), (7, 5), (9, 5)}
    assert frame.cursor == (11, 8)
    assert frame.get_lines()[5][7:10:2] == "9×"


def test_blast_animation_starts_after_missile_lands():
    animator, frames, now = Animator(), [], 0
    path = tuple((x, 0) for x in range(1, 4))
    animator.play_effects(
        [VisualEffect("missile", path), VisualEffect("blast", ((3, 0), (4, 0)))], now
    )
    while (state := animator.get_particles(now))[1] is not None:
        frames.append([(particle.kind, particle.position[0]) for particle in state[0]])
        now += state[1] + 1e-6
    assert frames == [
        [("missile", 1)],
        [("missile", 2)],
        [("missile", 3)],
        [("blast", 3), ("blast", 4)],
    ]


@BOTH_RENDER_MODES
def test_animations_can_be_cancelled_or_disabled(tiled, monkeypatch):
    monkeypatch.setattr("game.ui.render.map_renderer.monotonic", lambda: 0)
    render_state, renderer = build_state_at(create_sample_floor()), MapRenderer()
    static_contents = get_frame_contents(render_frame(render_state, tiled))
    renderer.animate_events([VisualEffect("rise", ((9, 7),))])
    animated_frame = render_frame(render_state, tiled, renderer=renderer)
    assert (
        animated_frame.tick_delay_seconds and get_frame_contents(animated_frame) != static_contents
    )
    assert (
        get_frame_contents(
            render_frame(render_state, tiled, DisplaySettings(animations=False), renderer=renderer)
        )
        == static_contents
    )
    renderer.animate_events()
    assert (
        get_frame_contents(render_frame(render_state, tiled, renderer=renderer)) == static_contents
    )
