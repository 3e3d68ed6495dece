"""Render sprite-mode frames as terminal text plus images."""

from array import array
from copy import copy

import numpy as np

from game.backends.terminal.ansi_renderer import AnsiRenderer
from game.backends.terminal.graphics.encoder import ImageEncoder
from game.backends.terminal.graphics.image_grid import CACHE_CAPACITY, ImageCells, ImageGrid
from game.backends.terminal.graphics.kitty import PlaceholderEncoder, PlacementEncoder
from game.backends.terminal.graphics.probe import GraphicsMode, GraphicsProtocol
from game.backends.terminal.graphics.sixel import SixelEncoder
from game.ui.core.colours import ColourDepth
from game.ui.core.frame import WIDE_CONTINUATION, Frame
from game.ui.core.icons import FIRST_ICON_CODE_POINT, get_icon_sprite

_ENCODER_CLASSES: dict[GraphicsProtocol, type[ImageEncoder]] = {
    "placeholders": PlaceholderEncoder,
    "placements": PlacementEncoder,
    "sixel": SixelEncoder,
}
# Saving the cursor also saves the colours, so `AnsiRenderer`'s record of both stays valid.
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"
_BEGIN_SYNCHRONIZED_UPDATE, _END_SYNCHRONIZED_UPDATE = "\x1b[?2026h", "\x1b[?2026l"


class GraphicsRenderer:
    """Like `AnsiRenderer`, for frames of one size that contain tiles and icons."""

    def __init__(
        self, mode: GraphicsMode, depth: ColourDepth, cache_capacity: int = CACHE_CAPACITY
    ) -> None:
        self._text_renderer = AnsiRenderer(depth, ascii_only=False)
        self._image_grid = ImageGrid(cache_capacity)
        self._encoder = _ENCODER_CLASSES[mode.protocol](mode, self._image_grid.pixels_by_id)
        self._cells: ImageCells | None = None

    def render_frame(self, frame: Frame) -> str:
        """Return the output that updates the terminal from the previous frame to `frame`."""
        cells = self._image_grid.assign_images(frame)
        if not self._encoder.supports_last_row:
            cells[-1] = 0
        old_cells = np.zeros_like(cells) if self._cells is None else self._cells
        self._cells = cells
        text = self._text_renderer.render_frame(_create_text_frame(frame, cells))
        images = self._encoder.encode_changes(old_cells, cells)
        images += self._encoder.release_images(self._image_grid.evict_images(cells))
        if not images:
            return text
        return (
            f"{_BEGIN_SYNCHRONIZED_UPDATE}{text}{_SAVE_CURSOR}{images}"
            f"{_RESTORE_CURSOR}{_END_SYNCHRONIZED_UPDATE}"
        )

    def release_images(self) -> str:
        """Return the output that frees every image. Do not render further frames afterwards."""
        return self._encoder.release_images(self._image_grid.pixels_by_id)


def _create_text_frame(frame: Frame, cells: ImageCells) -> Frame:
    """Return a copy of `frame` in which `AnsiRenderer` skips the image cells.

    When such a cell becomes text again its glyph differs, so it is rewritten, erasing the image.
    """
    text_frame = copy(frame)
    text_frame.glyphs = array("I", frame.glyphs)
    glyphs = np.frombuffer(text_frame.glyphs, np.uint32)
    glyphs[cells.ravel() > 0] = WIDE_CONTINUATION
    for index in np.flatnonzero(glyphs >= FIRST_ICON_CODE_POINT).tolist():  # on the last row
        icon, half = get_icon_sprite(frame.glyphs[index])
        glyphs[index] = ord(icon.glyph.ljust(2)[half])
    return text_frame
