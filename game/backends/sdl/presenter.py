"""Upload a frame's layers to SDL, and keep its map moving between frames."""

import math
from time import monotonic, process_time

import tcod.sdl.render
from tcod.cffi import ffi, lib

from game.backends.raster.layer_compositor import MapCompositor, TextCompositor
from game.backends.raster.tile_compositor import PackedPixels
from game.ui.core.frame import Frame, MapLayer
from game.ui.core.map_layer import AMBIENT_STEP_SECONDS

ANIMATION_FRAME_SECONDS = 1 / 60
# Ambient animation slows down to stay under this share of a core, as it must without a GPU.
MAX_AMBIENT_LOAD = 0.03


class Presenter:
    def __init__(self, renderer: tcod.sdl.render.Renderer) -> None:
        self.next_frame_time = math.inf  # when `present_frame` is due again
        self._renderer = renderer
        self._map_compositor, self._text_compositor = MapCompositor(), TextCompositor(1, 1)
        self._text_texture = self._create_texture(self._text_compositor.pixels, has_alpha=True)
        self._map_texture = self._create_texture(self._text_compositor.pixels, has_alpha=False)
        self._map_layer: MapLayer | None = None
        self._text_rect = self._map_rect = 0, 0, 1, 1

    def load_frame(self, frame: Frame, text_origin: tuple[int, int]) -> None:
        """Composite the parts of `frame` that do not change until the next one."""
        if self._text_compositor.size != (frame.width, frame.height):
            self._text_compositor = TextCompositor(frame.width, frame.height)
            self._text_texture = self._create_texture(self._text_compositor.pixels, has_alpha=True)
        pixels = self._text_compositor.pixels
        height, width = pixels.shape
        if rows := self._text_compositor.draw(frame):
            # `Texture.update` accepts only pixels for the whole texture.
            rect, changed_pixels = (0, rows.start, width, len(rows)), pixels[rows.start :]
            lib.SDL_UpdateTexture(
                self._text_texture.p, [rect], ffi.from_buffer(changed_pixels), pixels.strides[0]
            )
        self._text_rect = *text_origin, width * frame.text_zoom, height * frame.text_zoom
        self._map_layer = frame.map_layer

    def present_frame(self) -> None:
        """Show the loaded frame as of now, and set `next_frame_time`."""
        now, start_cpu_time, layer = monotonic(), process_time(), self._map_layer
        size = self._renderer.output_size
        is_deferred = layer is not None and self._map_compositor.defer_view(layer, size)
        is_moving = layer is not None and not is_deferred and self._update_map(layer, now, size)
        self._renderer.clear()
        if layer:
            self._renderer.copy(self._map_texture, dest=self._map_rect)
        self._renderer.copy(self._text_texture, dest=self._text_rect)
        self._renderer.present()
        self.next_frame_time = math.inf
        if is_deferred:
            self.next_frame_time = now
        elif is_moving:
            self.next_frame_time = now + ANIMATION_FRAME_SECONDS
        elif layer and layer.has_ambient_animation:
            earliest_time = now + (process_time() - start_cpu_time) / MAX_AMBIENT_LOAD
            next_step = math.floor(earliest_time / AMBIENT_STEP_SECONDS) + 1
            self.next_frame_time = next_step * AMBIENT_STEP_SECONDS

    def _update_map(self, layer: MapLayer, now: float, display_size: tuple[int, int]) -> bool:
        """Upload `layer` as of time `now`; return whether it is still moving."""
        pixels, origin, zoom, is_moving = self._map_compositor.render_view(layer, now, display_size)
        height, width = pixels.shape
        if (self._map_texture.width, self._map_texture.height) != (width, height):
            self._map_texture = self._create_texture(pixels, has_alpha=False)
        self._map_texture.update(pixels)
        self._map_rect = *origin, width * zoom, height * zoom
        return is_moving

    def _create_texture(self, pixels: PackedPixels, has_alpha: bool) -> tcod.sdl.render.Texture:
        texture = self._renderer.new_texture(
            pixels.shape[1],
            pixels.shape[0],
            format=lib.SDL_PIXELFORMAT_ARGB8888 if has_alpha else lib.SDL_PIXELFORMAT_XRGB8888,
            access=tcod.sdl.render.TextureAccess.STREAMING,
        )
        texture.scale_mode = tcod.sdl.render.ScaleMode.NEAREST
        blend_modes = tcod.sdl.render.BlendMode
        texture.blend_mode = blend_modes.BLEND if has_alpha else blend_modes.NONE
        return texture
