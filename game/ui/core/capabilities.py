"""What a backend can display. Each `Frame` carries the capabilities of its backend."""

from typing import NamedTuple


class Capabilities(NamedTuple):
    """Display features that screens may rely on; the defaults describe a text terminal."""

    sprites: bool = False  # the map and inline icons are drawn from the tileset
    smooth_light: bool = False  # light varies within a tile; otherwise it has one level per tile
    bitmap_font: bool = False  # the compositor draws the text, in the game's own font
    idle_animation: bool = False  # redraws are cheap enough to animate without input
    map_layer: bool = False  # the map is a layer beneath the text, with its own zoom and animation

    @property
    def tile_columns(self) -> int:
        """The width of one map cell, in text cells."""
        return 2 if self.sprites else 1


TEXT_TERMINAL = Capabilities()
GRAPHICS_TERMINAL = Capabilities(sprites=True)
WINDOW = Capabilities(
    sprites=True, smooth_light=True, bitmap_font=True, idle_animation=True, map_layer=True
)
