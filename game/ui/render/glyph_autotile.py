"""Text-mode autotiling: select each cell's form (wall joins, deep pool, chasm edge)."""

import numpy as np
from numpy.typing import NDArray

from game.content.registry import cache_per_content
from game.core.masks import Grid
from game.ui.render.render_state import RenderState
from game.ui.render.terrain_styles import get_palette, get_terrain_styles

# Each terrain has 32 forms. Walls use four bits for joined sides and one for FORM_SEARCHED.
# Pools use FORM_DEEP, chasms FORM_CHASM_EDGE, and tinted terrain its tint index.
FORM_COUNT, FORM_SEARCHED, FORM_DEEP, FORM_CHASM_EDGE = 32, 16, 1, 1
WALL_GLYPHS = "■│─└││┌├─┘─┴┐┤┬┼" + "■║═╚║║╔╠═╝═╩╗╣╦╬"  # north 1, east 2, south 4, west 8

_BitArray = NDArray[np.integer]
_JOINING, _OPEN, _WALL, _POOL, _CHASM, _TINTED, _WALL_OR_DOOR = (1 << bit for bit in range(7))


@cache_per_content
def _get_terrain_flags(palette_name: str) -> Grid:
    palette = get_palette(palette_name)
    by_shape = {
        "void": 0,
        "flat": _OPEN,
        "wall": _WALL | _WALL_OR_DOOR,
        "door": _JOINING | _WALL_OR_DOOR,
    }
    by_shape |= {"pool": _OPEN | _POOL, "drop": _OPEN | _CHASM}
    return np.array(
        [
            by_shape[s.shape] | _JOINING * s.is_masonry(palette) | _TINTED * s.tinted
            for s in get_terrain_styles()
        ],
        np.uint8,
    )


def compute_form_indexes(render_state: RenderState) -> NDArray[np.intp]:
    """Return `terrain_code * FORM_COUNT + form` for each cell, indexed [x, y].

    Works on a padded, flattened copy for speed.
    """
    width, height = render_state.terrain.shape
    padded = np.zeros((width + 4, height + 2), np.uint8)
    padded[2:-2, 1:-1] = render_state.terrain
    terrain, column_stride, end = padded.ravel(), height + 2, padded.size - 2 * (height + 2)
    terrain_flags = _get_terrain_flags(render_state.palette).take(terrain)

    def shift_cells(flat: Grid, offset: int = 0) -> Grid:
        return flat[2 * column_stride + offset : end + offset]

    def compute_joins(along: int, across: int) -> tuple[_BitArray, _BitArray]:
        """Return whether each cell joins the previous and the next cell at stride `along`.

        Walls join next to open terrain or if both are thin; thick walls would draw as a lattice.
        """
        either, both = (
            terrain_flags[:-along] | terrain_flags[along:],
            terrain_flags[:-along] & terrain_flags[along:],
        )
        pairs, left, right = (
            slice(2 * column_stride - along + side, end + side) for side in (0, -across, across)
        )
        exposed = (either[left] | either[right]) // _OPEN | ~(both[left] | both[right]) // _WALL
        joined = exposed & both[pairs] // _WALL_OR_DOOR & 1
        return joined[:-along], joined[along:]

    def to_grid(flat: _BitArray) -> _BitArray:
        return flat.reshape(width, column_stride)[:, 1:-1]

    cell_flags, cell_terrain = shift_cells(terrain_flags), shift_cells(terrain)
    (up, down), (left, right) = compute_joins(1, column_stride), compute_joins(column_stride, 1)
    form = (up + right * 2 + down * 4 + left * 8) * (cell_flags & _JOINING)
    deep = cell_flags // _POOL & 1
    for step in (-1, 1, -column_stride, column_stride):
        deep &= shift_cells(terrain, step) == cell_terrain
    form |= deep
    form |= ((cell_flags & _CHASM) > 0) & (
        shift_cells(terrain_flags, -1) & (_OPEN | _CHASM) == _OPEN
    )
    forms = to_grid(form)
    if render_state.searched.any():
        forms |= (to_grid(cell_flags) // _WALL & render_state.searched) * np.uint8(FORM_SEARCHED)
    if render_state.tints.any():
        forms |= (to_grid(cell_flags) // _TINTED & 1) * render_state.tints
    return render_state.terrain.astype(np.intp) * FORM_COUNT + forms
