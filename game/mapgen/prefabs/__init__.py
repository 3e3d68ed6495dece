"""Prefab levels: floors defined by a text map under assets/levels.

`generator` is imported on first attribute access; the first floor does not need it.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.mapgen.prefabs import generator
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["generator"]
