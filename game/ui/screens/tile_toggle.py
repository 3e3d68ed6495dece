"""The key that switches a terminal between tiles and glyphs."""

from game.ui.core.capabilities import Capabilities
from game.ui.core.colours import TileMode
from game.ui.core.screen import ScreenStack


class TileToggle:
    """Changes the `tiles` setting until the program exits; settings.toml is left alone."""

    def __init__(self, stack: ScreenStack) -> None:
        self._stack = stack
        self._enabled_mode: TileMode = "auto"

    def toggle_tiles(self, capabilities: Capabilities) -> str:
        """Switch a display that now has `capabilities`; return a message for the player."""
        settings = self._stack.settings
        if capabilities.bitmap_font:
            return "The window always shows tiles."
        if capabilities.sprites:
            self._enabled_mode = settings.tiles
            self._stack.settings = settings._replace(tiles="off")
            return "Glyphs."
        if settings.ascii or settings.narrate:
            return f"Tiles are off while {'ASCII only' if settings.ascii else 'narration'} is on."
        if settings.tiles == "off":
            self._stack.settings = settings._replace(tiles=self._enabled_mode)
            return "Tiles, if this terminal can show them."
        return (
            "No tiles here: they need colour, UTF-8, and sixel or kitty graphics. "
            "--window shows them anywhere."
        )
