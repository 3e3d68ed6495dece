"""Alpha blending with SDL's software blitter, which needs no display."""

from tcod.cffi import ffi, lib

from game.backends.raster.tile_compositor import PackedPixels


class Surface:
    """An SDL surface that shares the memory of `pixels`: 0xRRGGBB, or 0xAARRGGBB with alpha."""

    def __init__(self, pixels: PackedPixels, has_alpha: bool) -> None:
        self.pixels = pixels
        pixel_format = lib.SDL_PIXELFORMAT_ARGB8888 if has_alpha else lib.SDL_PIXELFORMAT_XRGB8888
        height, width = pixels.shape
        pointer = lib.SDL_CreateSurfaceFrom(
            width, height, pixel_format, ffi.from_buffer(pixels), pixels.strides[0]
        )
        self._pointer = ffi.gc(pointer, lib.SDL_DestroySurface)
        self._position = ffi.new("SDL_Rect*")

    def draw_surface(self, source: "Surface", x: int, y: int) -> None:
        """Blend `source` with its top-left corner at (`x`, `y`), clipped to this surface."""
        position = self._position
        position.x, position.y = x, y
        lib.SDL_BlitSurface(source._pointer, ffi.NULL, self._pointer, position)
