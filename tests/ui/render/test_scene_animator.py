"""Tests of creature and combat animation, sampled at explicit times."""

import pytest

from game.ecs import events
from game.ecs.world import PLAYER_ID
from game.model.commands import Move
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL, WINDOW
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Frame
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state_builder import build_render_state
from game.ui.render.scene_animator import LUNGE_SECONDS, SLIDE_SECONDS, SceneAnimator
from tests.support.map_fixture import EAST, MapFixture


class Scene:
    """A fixture whose first state is drawn at time 0 and whose next is drawn at time 10."""

    def __init__(self):
        self.arena, self.animator = MapFixture(), SceneAnimator()
        self.rat = self.arena.spawn_monster("rat", (8, 4))
        self.animator.update_scene(build_render_state(self.arena.world), (), 0, is_animated=True)

    def play_events(self, *new_events, is_animated=True):
        render_state = build_render_state(self.arena.world)
        self.animator.update_scene(render_state, new_events, 10, is_animated=is_animated)

    def get_player_position(self, seconds):
        return list(self.animator.sample_actors(10 + seconds))[-1].position

    def list_effect_sprites(self):
        samples = (self.animator.sample_effects(10 + step / 20) for step in range(40))
        return [sprite.stack[0] for sample in samples for sprite in sample]


@pytest.fixture
def scene():
    return Scene()


def test_a_step_slides(scene):
    scene.play_events(*scene.arena.game.step(Move(EAST)).events)
    assert scene.get_player_position(SLIDE_SECONDS / 2) == pytest.approx((8.5, 5))
    assert scene.get_player_position(2) == (9, 5)


def test_an_attack_lunges_and_a_miss_is_labelled(scene):
    scene.play_events(events.Attacked(PLAYER_ID, scene.rat, hit=False))
    assert scene.get_player_position(LUNGE_SECONDS / 2) == pytest.approx((8, 4.55))
    assert {sprite.sprite for sprite in scene.list_effect_sprites()} == {"label/MISS"}


def test_damage_flashes_and_a_death_topples(scene):
    scene.play_events(events.Damaged(scene.rat, 12, PLAYER_ID), events.Died(scene.rat, (8, 4), 1))
    sprites = scene.list_effect_sprites()
    assert "label/12" in [sprite.sprite for sprite in sprites]
    assert any(sprite.silhouette for sprite in sprites)
    assert any(sprite.is_fallen and sprite.sprite == "monster/rat" for sprite in sprites)


def test_an_unseen_creature_is_not_animated(scene):
    scene.play_events(
        events.Attacked(PLAYER_ID, 999, hit=False),
        events.Damaged(999, 5, None),
        events.Died(999, (6, 5), None),
    )
    assert scene.list_effect_sprites() == []


def test_summoned_creatures_rise_from_the_ground(scene):
    scene.play_events(events.VisualEffect("rise", ((8, 4),)))
    buried_rows = [next(scene.animator.sample_actors(time)).buried_rows for time in (10, 10.3, 11)]
    assert buried_rows[0] > buried_rows[1] > buried_rows[2] == 0


@pytest.mark.parametrize("event", [events.LevelChanged(PLAYER_ID, 1, 2), events.DoorFound((3, 3))])
def test_a_milestone_has_an_effect_unless_animations_are_off(scene, event):
    scene.play_events(event)
    assert scene.list_effect_sprites()
    scene.play_events(event, is_animated=False)
    assert scene.list_effect_sprites() == []


def test_a_dead_player_lies_down(scene):
    scene.arena.world.run.outcome = "died"
    scene.play_events()
    assert list(scene.animator.sample_actors(99))[-1].stack[-1].is_fallen
    assert scene.animator.sample_wash(10)[1] > scene.animator.sample_wash(99)[1] == 0


@pytest.mark.parametrize("is_animated", [True, False])
def test_only_a_window_with_animations_moves_water(is_animated):
    render_state = build_render_state(MapFixture("##### #~@~# #####").world)
    frame = Frame(80, 24, DisplaySettings(animations=is_animated), WINDOW)
    MapRenderer().draw_layer(frame, frame.area, render_state)
    samples = {tuple(frame.map_layer.sample_scene(step / 4).sprites) for step in range(8)}
    assert frame.map_layer.has_ambient_animation == (len(samples) > 1) == is_animated
    for capabilities in (TEXT_TERMINAL, GRAPHICS_TERMINAL):
        frame = Frame(80, 24, capabilities=capabilities)
        MapRenderer().draw(frame, frame.area, render_state)
        assert frame.tick_delay_seconds is None
