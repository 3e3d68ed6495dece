"""Description text generated from content, so that its numbers always match the data.

`reference` needs only the content; `contextual` adds the player's knowledge, equipment and risk.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.descriptions import contextual
else:  # the first frame needs no description
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["contextual"]
