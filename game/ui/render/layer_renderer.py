"""Draw the map as a zoomed layer beneath the text, centred on the player."""

import math
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from game.core.geometry import Point, Rect
from game.ui.core.frame import Area, Frame, MapLayer
from game.ui.core.map_layer import (
    AMBIENT_STEP_SECONDS,
    MapPoint,
    SceneSample,
)
from game.ui.core.settings import SETTING_RANGES
from game.ui.render.ambient_sprites import AmbientSprites
from game.ui.render.animation import Animator
from game.ui.render.camera import Viewport
from game.ui.render.marker_sprites import iter_overlay_sprites, iter_particle_sprites
from game.ui.render.render_state import Overlay, RenderState
from game.ui.render.scene_animator import SLIDE_SECONDS, SceneAnimator, Slide
from game.ui.render.tile_renderer import TileRenderer

DEFAULT_TILES_ACROSS = 24


class LayerViewport(NamedTuple):
    """Converts between map cells and the text cells above them."""

    centre: MapPoint
    frame_centre: tuple[float, float]  # in text cells
    tile_height: float  # in text cells; a tile is twice as many columns wide
    map_rect: Rect

    def get_cell_area(self, position: Point) -> Area:
        """Return the text cells that the map cell `position` touches."""
        left, top = self._to_screen_point(*position)
        right, bottom = self._to_screen_point(position[0] + 1, position[1] + 1)
        x, y = math.floor(left), math.floor(top)
        return Area(x, y, math.ceil(right) - x, math.ceil(bottom) - y)

    def get_map_rect(self, area: Area) -> Rect:
        """Return the map cells that the text cells of `area` touch."""
        left, top = self._to_map_point(area.x, area.y)
        right, bottom = self._to_map_point(area.x + area.width, area.y + area.height)
        x, y = math.floor(left), math.floor(top)
        return Rect(x, y, math.ceil(right) - x, math.ceil(bottom) - y)

    def map_to_screen(self, position: Point) -> tuple[int, int] | None:
        """Return the text cell over the centre of `position`, or None if it is off the frame."""
        x, y = self._to_screen_point(position[0] + 0.5, position[1] + 0.5)
        is_inside = 0 <= x < 2 * self.frame_centre[0] and 0 <= y < 2 * self.frame_centre[1]
        return (int(x), int(y)) if is_inside else None

    def to_map_position(self, x: float, y: float) -> Point | None:
        map_x, map_y = self._to_map_point(x, y)
        position = math.floor(map_x), math.floor(map_y)
        return position if x >= 0 and self.map_rect.contains_point(position) else None

    def _to_map_point(self, x: float, y: float) -> MapPoint:
        return (
            self.centre[0] + (x - self.frame_centre[0]) / (2 * self.tile_height),
            self.centre[1] + (y - self.frame_centre[1]) / self.tile_height,
        )

    def _to_screen_point(self, x: float, y: float) -> tuple[float, float]:
        return (
            self.frame_centre[0] + (x - self.centre[0]) * 2 * self.tile_height,
            self.frame_centre[1] + (y - self.centre[1]) * self.tile_height,
        )


def get_map_zoom(frame: Frame) -> int:
    """Return the `map_zoom` setting, or if it is 0, a zoom with about `DEFAULT_TILES_ACROSS`."""
    # Rounding favours more tiles, because in a small window the panels cover more of them.
    automatic_zoom = int(frame.width * frame.text_zoom / (2 * DEFAULT_TILES_ACROSS) + 0.35)
    zoom = frame.display_settings.map_zoom or automatic_zoom
    return max(1, min(zoom, SETTING_RANGES["map_zoom"][-1]))


class LayerRenderer:
    def __init__(self, scene: SceneAnimator, animator: Animator) -> None:
        self._scene, self._animator, self._tile_renderer = scene, animator, TileRenderer()
        self._camera, self._floor_id = Slide((0, 0), (0, 0)), ""

    def render(
        self, frame: Frame, area: Area, render_state: RenderState, overlay: Overlay, now: float
    ) -> LayerViewport:
        """Set `frame.map_layer`, keeping creatures within `area` and clear of `frame.panels`."""
        settings, zoom = frame.display_settings, get_map_zoom(frame)
        map_rect = Rect(0, 0, *render_state.terrain.shape)
        frame_centre, tile_height = (frame.width / 2, frame.height / 2), zoom / frame.text_zoom
        viewport = LayerViewport((0, 0), frame_centre, tile_height, map_rect)
        viewport = _aim_viewport(viewport, render_state, overlay, area)
        creatures = _list_visible_creatures(render_state)
        if any(
            map_panel.contains_point(position)
            for map_panel in map(viewport.get_map_rect, frame.panels)
            for position in creatures
        ):
            viewport = _aim_viewport(viewport, render_state, overlay, _exclude_panels(area, frame))
        centre = viewport.centre
        if settings.animations and render_state.floor_id == self._floor_id:
            self._camera = self._camera.change_destination(centre, now)
        else:
            self._camera, self._floor_id = Slide(centre, centre), render_state.floor_id
        scene, camera, animator = self._scene, self._camera, self._animator
        ambient = AmbientSprites(render_state) if settings.animations else None
        end_time = max(scene.end_time, camera.start + SLIDE_SECONDS)
        markers = list(iter_overlay_sprites(overlay, settings.colour_blind))

        get_floor = partial(
            self._tile_renderer.build_layers,
            Frame(0, 0, settings, frame.capabilities),  # `frame` would be a reference cycle
            Viewport(map_rect, (0, 0), 2),
            render_state,
            overlay,
        )

        def sample_scene(time: float) -> SceneSample:
            particles, delay = animator.get_particles(time) if settings.animations else ([], None)
            particles = [p for p in particles if p.kind != "rise"]  # the creature itself rises
            sprites = [
                *(ambient.sample_sprites(int(time / AMBIENT_STEP_SECONDS)) if ambient else ()),
                *scene.sample_actors(time),
                *iter_particle_sprites(particles, settings.colour_blind),
                *markers,
                *scene.sample_effects(time),
            ]
            x, y = camera.get_position(time)
            is_moving = delay is not None or time < end_time
            return SceneSample(
                (x + scene.sample_shake(time), y), sprites, *scene.sample_wash(time), is_moving
            )

        frame.map_layer = MapLayer(get_floor, zoom, sample_scene, now < end_time, bool(ambient))
        return viewport


def _list_visible_creatures(render_state: RenderState) -> list[Point]:
    return [position for position in render_state.creatures if render_state.visible[position]]


def _exclude_panels(area: Area, frame: Frame) -> Area:
    """Return the columns of `area` between the panels in the corners of `frame`."""
    left = max((p.width for p in frame.panels if p.x == 0), default=0)
    right = min((p.x for p in frame.panels if p.x + p.width == frame.width), default=frame.width)
    return area._replace(x=left, width=right - left)


def _aim_viewport(
    viewport: LayerViewport, render_state: RenderState, overlay: Overlay, area: Area
) -> LayerViewport:
    """Centre on the player, then shift as little as brings visible creatures into `area`."""
    player = render_state.player_position or (0, 0)
    frame_centre, tile_height = viewport.frame_centre, viewport.tile_height
    groups = [  # in rising priority
        [(player[0] - 2, player[1] - 2), (player[0] + 2, player[1] + 2)],
        _list_visible_creatures(render_state),
        [player],
        [overlay.cursor] if overlay.cursor and overlay.follow_cursor else [],
    ]
    x, y = player[0] + 0.5, player[1] + 0.5
    left, top = (area.x - frame_centre[0]) / 2, area.y - frame_centre[1]
    for group in filter(None, groups):
        xs, ys = zip(*group, strict=True)
        x = _shift_to_include(x, xs, left / tile_height, area.width / 2 / tile_height)
        y = _shift_to_include(y, ys, top / tile_height, area.height / tile_height)
    return viewport._replace(centre=(x, y))


def _shift_to_include(centre: float, cells: Collection[int], offset: float, length: float) -> float:
    """Return the value nearest to `centre` whose view of `length` cells contains `cells`.

    The view starts at `centre + offset`. If `cells` do not fit, stay between their extremes.

    >>> _shift_to_include(10, [12], -5, 10), _shift_to_include(10, [17], -5, 10)
    (10, 13)
    """
    low, high = sorted((max(cells) + 1 - length - offset, min(cells) - offset))
    return max(low, min(centre, high))
