"""Sound effects: selection from game events, synthesis and mixing.

`cues` is imported on first attribute access, which a game without sound never makes.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.audio import cues
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["cues"]
