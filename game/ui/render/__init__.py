"""Render the map into a `Frame`, using only what the player knows.

The modules listed here are imported on first attribute access, because the first frame needs none.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.ui.render import layer_renderer, scene_animator, stepped_renderer
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["layer_renderer", "scene_animator", "stepped_renderer"]
