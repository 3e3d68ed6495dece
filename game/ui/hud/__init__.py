"""Panels drawn around the map: message log, monster list, status bar and hints.

The modules in `__all__` are imported on first attribute access; a first frame of glyphs at 80x24
needs none.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.ui.hud import (
        cell_description,
        danger_overlay,
        map_tooltip,
        minimap,
        player_panel,
        toolbar,
    )
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = [
    "cell_description",
    "danger_overlay",
    "map_tooltip",
    "minimap",
    "player_panel",
    "toolbar",
]
