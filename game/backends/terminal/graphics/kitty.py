"""Encoders for the kitty graphics protocol. Each image is uploaded once and then used by id."""

import os
import zlib
from base64 import b64encode
from collections.abc import Iterable, Mapping

import numpy as np

from game.backends.raster.tile_compositor import PackedPixels, unpack_pixels
from game.backends.terminal.graphics.encoder import ImageEncoder, format_cursor_position
from game.backends.terminal.graphics.image_grid import ImageCells
from game.backends.terminal.graphics.probe import GraphicsMode, wrap_for_tmux

_MAX_CHUNK_LENGTH = 4096
_PLACEHOLDER = "\U0010eeee"
# The start of the protocol's table. A placeholder is followed by the diacritics for its row, its
# column and the high byte of its image id.
_DIACRITICS = (
    "\u0305\u030d\u030e\u0310\u0312\u033d\u033e\u033f\u0346\u034a\u034b\u034c\u0350\u0351\u0352"
    "\u0357\u035b\u0363\u0364\u0365\u0366\u0367\u0368\u0369\u036a\u036b\u036c\u036d\u036e\u036f"
    "\u0483\u0484\u0485\u0486\u0487"
)
# The low byte is an indexed colour, because tmux may approximate an RGB colour.
_ID_COLOURS = range(16, 256)
_ID_COUNT = len(_DIACRITICS) * len(_ID_COLOURS)
_LEFT_HALF, _RIGHT_HALF, _WHOLE_TILE = range(3)


class _KittyEncoder(ImageEncoder):
    def __init__(self, mode: GraphicsMode, pixels_by_id: Mapping[int, PackedPixels]) -> None:
        super().__init__(mode, pixels_by_id)
        self._uploaded_ids: set[int] = set()
        # Games in different tmux panes share the terminal's ids; this makes overlap less likely.
        self._id_offset = os.getpid() % 4 * _ID_COUNT // 4

    def release_images(self, image_ids: Iterable[int]) -> str:
        released_ids = sorted(self._uploaded_ids.intersection(image_ids))
        self._uploaded_ids.difference_update(released_ids)
        return "".join(self._format_command(image_id, "a=d,d=I") for image_id in released_ids)

    def _get_terminal_id(self, image_id: int) -> int:
        high_byte, index = divmod((self._id_offset + image_id) % _ID_COUNT, len(_ID_COLOURS))
        return high_byte << 24 | _ID_COLOURS[index]

    def _format_command(self, image_id: int, keys: str) -> str:
        return self._format_apc(f"{keys},i={self._get_terminal_id(image_id)},q=2")

    def _format_apc(self, body: str) -> str:
        sequence = f"\x1b_G{body}\x1b\\"
        return wrap_for_tmux(sequence) if self._mode.is_in_tmux else sequence

    def _encode_upload(self, image_id: int, action_keys: str) -> str:
        """Return the commands that upload `image_id`, or "" if the terminal already has it."""
        if image_id in self._uploaded_ids:
            return ""
        self._uploaded_ids.add(image_id)
        rgb = unpack_pixels(self._scale_image(image_id))
        payload = b64encode(zlib.compress(rgb.tobytes())).decode()
        keys = (
            f"{action_keys},i={self._get_terminal_id(image_id)},"
            f"f=24,o=z,s={rgb.shape[1]},v={rgb.shape[0]},"
        )
        commands = []
        for start in range(0, len(payload), _MAX_CHUNK_LENGTH):
            end = start + _MAX_CHUNK_LENGTH
            chunk_key = f",m={int(end < len(payload))}" * (len(payload) > _MAX_CHUNK_LENGTH)
            commands.append(self._format_apc(f"{keys}q=2{chunk_key};{payload[start:end]}"))
            keys = ""
        return "".join(commands)


class PlaceholderEncoder(_KittyEncoder):
    """Writes Unicode placeholders: text cells whose colour and diacritics encode an image id."""

    def encode_changes(self, old_cells: ImageCells, cells: ImageCells) -> str:
        is_changed = cells != old_cells
        # A right half that follows its left half omits the diacritics and inherits their values.
        # It must be written again when the left half is replaced.
        is_changed[:, 1:] |= is_changed[:, :-1] & (cells[:, 1:] & 1 == _RIGHT_HALF)
        indexes = np.flatnonzero(is_changed & (cells > 0))
        output, column_count = [], cells.shape[1]
        cursor_index, previous_cell, terminal_id = -1, 0, 0
        for index, cell in zip(indexes.tolist(), cells.take(indexes).tolist(), strict=True):
            is_adjacent = index == cursor_index and index % column_count > 0
            if not is_adjacent:
                output.append(format_cursor_position(index, column_count))
            if (image_id := cell >> 1) != previous_cell >> 1:
                terminal_id = self._get_terminal_id(image_id)
                output += (
                    self._encode_upload(image_id, "a=T,U=1,c=2,r=1"),
                    f"\x1b[38;5;{terminal_id & 0xFF}m",
                )
            output.append(_PLACEHOLDER)
            if not (is_adjacent and cell & 1 and previous_cell == cell - 1):
                output += _DIACRITICS[0], _DIACRITICS[cell & 1], _DIACRITICS[terminal_id >> 24]
            cursor_index, previous_cell = index + 1, cell
        return "".join(output)


class PlacementEncoder(_KittyEncoder):
    """Places each tile at the cursor. A placement's id is the index of its first cell, plus 1."""

    def encode_changes(self, old_cells: ImageCells, cells: ImageCells) -> str:
        old_placements, placements = _find_placements(old_cells), _find_placements(cells)
        indexes = np.flatnonzero(old_placements != placements)
        cell_width, output = self._mode.cell_size[0], []
        geometry_keys = (f"w={cell_width},c=1", f"x={cell_width},w={cell_width},c=1", "c=2")
        for index, old_placement, placement in zip(
            indexes.tolist(),
            old_placements.take(indexes).tolist(),
            placements.take(indexes).tolist(),
            strict=True,
        ):
            if old_placement:
                output.append(self._format_command(old_placement >> 2, f"a=d,d=i,p={index + 1}"))
            if placement:
                image_id, keys = placement >> 2, geometry_keys[placement & 3]
                output += (
                    self._encode_upload(image_id, "a=t"),
                    format_cursor_position(index, cells.shape[1]),
                    self._format_command(image_id, f"a=p,p={index + 1},{keys},r=1,C=1"),
                )
        return "".join(output)


def _find_placements(cells: ImageCells) -> ImageCells:
    """Return `4 * image_id + part` for each cell at which a placement starts, and 0 elsewhere."""
    placements = cells >> 1 << 2 | cells & _RIGHT_HALF
    is_whole = (cells[:, :-1] & 1 == _LEFT_HALF) & (cells[:, :-1] + 1 == cells[:, 1:])
    placements[:, :-1][is_whole] += _WHOLE_TILE
    placements[:, 1:][is_whole] = 0
    return placements
