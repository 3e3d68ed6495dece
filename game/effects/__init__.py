"""One handler for each TOML `do` value. The entry point is `dispatch.apply_effects`.

The modules in `__all__` are imported on first attribute access; the first frame needs none.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.effects import handlers
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["handlers"]
