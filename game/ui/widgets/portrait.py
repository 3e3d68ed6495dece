"""A sprite drawn as text: each half-block character shows two pixels."""

from functools import lru_cache

from game.ui.core.colours import Colour, get_named_colour, mix_colours, pack_cell_style
from game.ui.core.frame import Frame

PORTRAIT_WIDTH, PORTRAIT_HEIGHT = 16, 8  # in cells
PORTRAIT_COLUMNS = PORTRAIT_WIDTH + 2  # with the gap between the portrait and a panel's text
_MIN_FRAME_SIZE = (70, 20)


def can_draw_portrait(frame: Frame) -> bool:
    """Return whether `frame` has the colours, the characters and the room for a portrait."""
    settings = frame.display_settings
    return (
        (settings.depth in ("truecolor", "256") or frame.capabilities.bitmap_font)
        and not (settings.ascii or settings.narrate)
        and frame.width >= _MIN_FRAME_SIZE[0]
        and frame.height >= _MIN_FRAME_SIZE[1]
    )


def draw_portrait(
    frame: Frame, x: int, y: int, sprite: str, background: str, is_flipped: bool = False
) -> None:
    """Draw `sprite` with its top-left corner at (`x`, `y`); draw nothing if it does not exist."""
    from game.art.sprite_sheet import load_sheet  # deferred: it imports numpy

    pixels = load_sheet().find_sprite(sprite)
    if pixels is None:
        return
    rgba = (pixels[:, ::-1] if is_flipped else pixels).tobytes()
    for index, cell in enumerate(_compute_cells(rgba, background)):
        row, column = divmod(index, PORTRAIT_WIDTH)
        frame.draw_styled_text(x + column, y + row, *cell)


def create_half_block(upper_rgb: int, lower_rgb: int) -> tuple[str, int]:
    """Return the character and the cell style that show `upper_rgb` above `lower_rgb`."""
    cell_style = pack_cell_style(Colour(lower_rgb, 7), Colour(upper_rgb, 0))
    return " " if upper_rgb == lower_rgb else "▄", cell_style


@lru_cache(maxsize=32)
def _compute_cells(rgba: bytes, background: str) -> list[tuple[str, int]]:
    """Return the half blocks of the sprite pixels `rgba`, in row-major order."""
    background_rgb = get_named_colour(background).rgb
    colours = [
        mix_colours(background_rgb, int.from_bytes(rgba[i : i + 3]), rgba[i + 3] / 255)
        for i in range(0, len(rgba), 4)
    ]
    return [
        create_half_block(colours[index], colours[index + PORTRAIT_WIDTH])
        for row_start in range(0, len(colours), 2 * PORTRAIT_WIDTH)
        for index in range(row_start, row_start + PORTRAIT_WIDTH)
    ]
