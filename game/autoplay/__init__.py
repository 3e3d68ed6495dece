"""Auto-explore, travel, rest and auto-fight, using only what the player knows.

The modules in `__all__` are imported on first attribute access; the first frame needs none.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.autoplay import actions, explore, search, travel
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["actions", "explore", "search", "travel"]
