"""The render state shows what the player knows and nothing else."""

import pytest

from game.ecs.components import Health, StatusEffects
from game.ui.core.colours import REVERSE_VIDEO, UNDERLINED
from game.ui.render.render_state_builder import build_inactive_floor_state, build_render_state
from tests.support.map_fixture import MapFixture
from tests.support.render_samples import get_frame_contents, render_frame

SECRET_ROOM_MAP = """
###########
#.....#...#
#..@..S...#
#.....#...#
###########
"""


@pytest.mark.parametrize("tiled", [False, True])
def test_hidden_entities_do_not_affect_rendering(tiled):
    baseline, with_secrets = (
        MapFixture(SECRET_ROOM_MAP.replace("S", "#")),
        MapFixture(SECRET_ROOM_MAP),
    )
    with_secrets.spawn_monster("rat", (8, 2))
    with_secrets.spawn_item("gold", (8, 1))
    with_secrets.spawn_fixture("mummy_trap", (4, 2), hidden=True)
    with_secrets.world.get_component(
        with_secrets.spawn_monster("rat", (1, 1)), StatusEffects
    ).statuses["invisible"] = 9
    baseline.spawn_fixture("chest", (5, 3))
    with_secrets.spawn_monster("mimic", (5, 3))
    first, second = (
        get_frame_contents(render_frame(build_render_state(arena.world), tiled))
        for arena in (baseline, with_secrets)
    )
    assert first == second


@pytest.mark.parametrize("tiled", [False, True])
def test_unidentified_potions_differ_only_by_appearance(tiled):
    def render_potion(potion_id, appearance_source_id):
        arena = MapFixture()
        arena.world.run.appearances[potion_id] = arena.world.run.appearances[appearance_source_id]
        arena.spawn_item(potion_id, (9, 5))
        return get_frame_contents(render_frame(build_render_state(arena.world), tiled))

    healing, frost = "potion_of_healing", "potion_of_frost"
    assert (
        render_potion(healing, healing)
        == render_potion(frost, healing)
        != render_potion(frost, frost)
    )


def test_a_potion_gains_its_emblem_only_once_identified():
    def get_sprite_name():
        sprites = render_frame(build_render_state(arena.world), tiled=True).tiles.sprites
        return sprites[9, 5][0].sprite

    arena = MapFixture()
    arena.spawn_item("potion_of_frost", (9, 5))
    assert get_sprite_name() == "item/potion"
    arena.world.run.identified.append("potion_of_frost")
    assert get_sprite_name() == "item/potion_of_frost"


def test_allied_sleeping_and_wounded_monsters_differ_without_colour():
    arena = MapFixture()
    arena.spawn_monster("rat", (2, 2), asleep=True)
    arena.spawn_monster("rat", (3, 2), side="ally")
    arena.world.get_component(arena.spawn_monster("rat", (4, 2)), Health).hp = 1
    frame = render_frame(build_render_state(arena.world))
    cell_styles = frame.cell_styles[2 * frame.width + 2 :][:3]
    assert [cell_style & (REVERSE_VIDEO | UNDERLINED) for cell_style in cell_styles] == [
        REVERSE_VIDEO,
        REVERSE_VIDEO | UNDERLINED,
        0,
    ]


def test_monsters_show_their_state():
    arena = MapFixture()
    arena.spawn_monster("rat", (2, 2), asleep=True)
    arena.spawn_monster("rat", (3, 2), side="ally")
    arena.spawn_monster("gnoll_scout", (12, 5))
    status_icons = {
        position: renderable.status_icon
        for position, renderable in build_render_state(arena.world).creatures.items()
    }
    assert status_icons == {(2, 2): "asleep", (3, 2): "ally", (12, 5): "unaware", (8, 5): ""}
    assert render_frame(build_render_state(arena.world)).get_lines()[5] == "│·······@···g···│"


def test_inactive_floor_shows_objects_but_no_creatures():
    arena = MapFixture()
    arena.spawn_item("gold", (9, 5))
    lines = render_frame(build_inactive_floor_state(arena.world.floor, {})).get_lines()
    assert lines[5] == "│········$······│"
