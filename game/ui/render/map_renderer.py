"""Map rendering for screens: drawing, coordinate conversion and animation."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property
from time import monotonic

from game.core.geometry import Point
from game.ecs.events import Event, Message, Moved, Noise, VisualEffect
from game.ui import render
from game.ui.core.colours import BOLD, REVERSE_VIDEO, get_named_colour, pack_cell_style
from game.ui.core.frame import Area, Frame
from game.ui.render.animation import Animator, convert_to_glyph_effects
from game.ui.render.camera import Camera, Viewport
from game.ui.render.glyph_renderer import GlyphRenderer
from game.ui.render.render_state import Overlay, RenderState

_EMPTY_OVERLAY = Overlay()
_MAX_PENDING_EVENTS = 256  # scripts send many commands without drawing


class MapRenderer:
    """Owns the camera and render caches; reuse one instance while a map is displayed."""

    def __init__(self) -> None:
        self.camera, self._animator = Camera(), Animator()
        self._glyph_renderer = GlyphRenderer()
        self._viewport: Viewport | render.layer_renderer.LayerViewport | None = None
        self._pending_events: deque[Event] = deque(maxlen=_MAX_PENDING_EVENTS)
        self._previous_state: RenderState | None = None

    # Created on first use, so that a terminal with glyphs never imports their modules.
    @cached_property
    def _scene(self) -> "render.scene_animator.SceneAnimator":
        return render.scene_animator.SceneAnimator()

    @cached_property
    def _stepped_renderer(self) -> "render.stepped_renderer.SteppedRenderer":
        return render.stepped_renderer.SteppedRenderer(self._scene)

    @cached_property
    def _layer_renderer(self) -> "render.layer_renderer.LayerRenderer":
        return render.layer_renderer.LayerRenderer(self._scene, self._animator)

    def draw_layer(
        self, frame: Frame, area: Area, render_state: RenderState, overlay: Overlay = _EMPTY_OVERLAY
    ) -> None:
        """Draw `render_state` as the map layer of `frame`, keeping creatures within `area`.

        The layer shows only through cells that `Frame.erase_area` has cleared.
        """
        now = self._start_animations(frame, render_state)
        self._viewport = self._layer_renderer.render(frame, area, render_state, overlay, now)
        frame.cursor = self.map_to_screen(overlay.cursor or render_state.player_position or (0, 0))

    def draw(
        self,
        frame: Frame,
        area: Area,
        render_state: RenderState,
        overlay: Overlay = _EMPTY_OVERLAY,
        zoom: int = 1,
    ) -> None:
        """Draw `render_state` in `area`, which must lie within `frame`; put the cursor on the
        focus. Only tiles support a `zoom` above 1.
        """
        followed_cursor = overlay.cursor if overlay.follow_cursor else None
        focus = followed_cursor or render_state.player_position or (0, 0)
        visible_creatures = (
            []
            if followed_cursor
            else [position for position in render_state.creatures if render_state.visible[position]]
        )
        cell_width = frame.capabilities.tile_columns
        viewport = self.camera.update_viewport(
            render_state.floor_id,
            render_state.terrain.shape,
            area,
            (cell_width * zoom, zoom),
            focus,
            visible_creatures,
        )
        self._viewport = viewport
        now = self._start_animations(frame, render_state)
        particles, redraw_delay = (
            self._animator.get_particles(now) if frame.display_settings.animations else ([], None)
        )
        if redraw_delay is not None:
            frame.request_tick(redraw_delay)
        if frame.capabilities.sprites:
            self._stepped_renderer.render(frame, viewport, render_state, overlay, particles, now)
        else:
            self._glyph_renderer.render(frame, viewport, render_state, overlay, particles)
        for position, (text, colour) in overlay.labels.items():
            if screen_cell := viewport.map_to_screen(position):
                cell_style = pack_cell_style(
                    get_named_colour("black"),
                    get_named_colour(colour, frame.display_settings.colour_blind),
                    BOLD | REVERSE_VIDEO,
                )
                frame.draw_styled_text(
                    *screen_cell, text[:cell_width].rjust(cell_width), cell_style
                )
        frame.cursor = viewport.map_to_screen(focus)

    @property
    def shows_whole_floor(self) -> bool:
        """Whether the last viewport needed no scrolling."""
        viewport, state = self._viewport, self._previous_state
        return bool(viewport and state and viewport.map_rect[2:] == state.terrain.shape)

    def to_map_position(self, x: float, y: float) -> Point | None:
        """Return the map position last drawn at screen cell (`x`, `y`), or None."""
        return self._viewport.to_map_position(x, y) if self._viewport else None

    def get_cell_area(self, position: Point) -> Area | None:
        """Return the text cells over `position`, or None if the map is not a layer."""
        viewport = self._viewport
        return None if isinstance(viewport, Viewport | None) else viewport.get_cell_area(position)

    def map_to_screen(self, position: Point) -> tuple[int, int] | None:
        """Return the screen cell where `position` was last drawn, or None."""
        return self._viewport.map_to_screen(position) if self._viewport else None

    def animate_events(self, events: Iterable[Event] = ()) -> None:
        """Play the visual effects in `events`, replacing the current ones.

        Creatures react to `events` from the next draw.
        """
        events = [event for event in events if not isinstance(event, Message | Moved | Noise)]
        self._pending_events += events
        self._animator.play_effects(
            (event for event in events if isinstance(event, VisualEffect)), monotonic()
        )

    def _start_animations(self, frame: Frame, render_state: RenderState) -> float:
        """Consume the pending events; return the current time."""
        now, settings, events = monotonic(), frame.display_settings, self._pending_events
        if frame.capabilities.sprites:
            self._scene.update_scene(
                render_state,
                events,
                now,
                is_animated=settings.animations,
                colour_blind=settings.colour_blind,
                is_stepped=not frame.capabilities.map_layer,
            )
        elif events and settings.animations:
            cell_by_entity = {
                renderable.entity: cell
                for state in (self._previous_state or render_state, render_state)
                for cell, renderable in state.creatures.items()
                if state.floor_id == render_state.floor_id
            }
            self._animator.add_effects(convert_to_glyph_effects(events, cell_by_entity), now)
        events.clear()
        self._previous_state = render_state
        return now
