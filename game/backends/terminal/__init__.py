"""The terminal backend. It imports neither numpy nor tcod, to minimize start-up time.

`input_parser` is imported on first attribute access, which follows the first frame.
"""

from typing import TYPE_CHECKING

from game.core.lazy_package import create_submodule_importer

if TYPE_CHECKING:
    from game.backends.terminal import input_parser
else:
    __getattr__ = create_submodule_importer(__name__)

__all__ = ["input_parser"]
