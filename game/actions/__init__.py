"""Player command handlers. Each returns its duration in ticks, or raises before changing state.

The modules in `__all__` are imported on first attribute access; the first frame needs none.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.actions import dispatch
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["dispatch"]
