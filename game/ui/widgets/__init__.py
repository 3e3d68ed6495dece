"""Game-independent widgets: menus, pagers, prompts and styled text.

The modules in `__all__` are imported on first attribute access; the first frame needs none.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.ui.widgets import pager, portrait, prompts
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["pager", "portrait", "prompts"]
