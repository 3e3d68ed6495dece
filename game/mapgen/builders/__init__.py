"""Whole-floor generation stages.

`branch_floor` is imported on first attribute access; the first floor does not need it.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.mapgen.builders import branch_floor
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["branch_floor"]
