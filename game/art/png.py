"""PNG output."""

from pathlib import Path

import tcod.image

from game.art.image_ops import Pixels
from game.core.errors import UserError


def write_png(path: Path, rgb: Pixels) -> None:
    """Write the [y, x] image `rgb` to `path`. Raise `UserError` if `path` is not writable."""
    try:
        path.write_bytes(b"")  # tcod does not report a path that it cannot write
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    tcod.image.Image.from_array(rgb).save_as(path)
