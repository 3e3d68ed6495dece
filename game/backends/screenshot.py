"""Save a frame as a PNG of the SDL or terminal view, without a display."""

from array import array
from copy import copy
from pathlib import Path
from time import monotonic

from game.art.image_ops import scale_image
from game.art.png import write_png
from game.backends.raster.compositor import Compositor
from game.backends.raster.layer_compositor import flatten_layers
from game.backends.terminal.ansi_renderer import quantize_cell_style
from game.ui.core.colours import BOLD, UNDERLINED
from game.ui.core.frame import Frame


def save_png(frame: Frame, path: Path, zoom: int = 2) -> None:
    """Write `frame` to `path`, scaled by `zoom`. A terminal frame is quantized to the colour depth
    of its display settings.
    """
    if layer := frame.map_layer:
        frame = copy(frame)
        layer = layer._replace(zoom=max(layer.zoom * zoom // frame.text_zoom, 1))
        frame.text_zoom = zoom
        write_png(path, flatten_layers(frame, layer, monotonic()))
        return
    if not frame.capabilities.bitmap_font:
        frame = copy(frame)
        depth = frame.display_settings.depth
        # `AnsiRenderer` emits no bold with 16 colours.
        attribute_mask = UNDERLINED | BOLD * (depth != "16")
        frame.cell_styles = array(
            "Q",
            [
                quantize_cell_style(cell_style, depth) | cell_style & attribute_mask
                for cell_style in frame.cell_styles
            ],
        )
    compositor = Compositor(frame.width, frame.height)
    compositor.draw(frame)
    write_png(path, scale_image(compositor.to_rgb(), zoom))
