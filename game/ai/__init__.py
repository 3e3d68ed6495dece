"""Monster decision making.

`behaviour` is imported on first attribute access; the first frame does not need it.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.ai import behaviour
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["behaviour"]
