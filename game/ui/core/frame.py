"""The cell buffer that screens draw into and backends display."""

import unicodedata
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from game.ui.core.capabilities import TEXT_TERMINAL, Capabilities
from game.ui.core.colours import TRANSPARENT, DisplaySettings, get_cell_style

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from game.ui.core.map_layer import SceneSample
    from game.ui.core.tile_layers import TileLayers

WIDE_CONTINUATION = 0  # code point of the second cell of a double-width character
_SPACE = array("I", [ord(" ")])


class Area(NamedTuple):
    """A rectangle of text cells."""

    x: int
    y: int
    width: int
    height: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of these cells in a [y, x] array."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def contains_point(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def overlaps_area(self, other: "Area") -> bool:
        return (
            -other.width < other.x - self.x < self.width
            and -other.height < other.y - self.y < self.height
        )


class Button(NamedTuple):
    """A clickable area. Without `on_click` it only stops clicks from reaching what is beneath."""

    area: Area
    on_click: str | Callable[[], object] | None = None  # a key name to press, or a callback
    tooltip: Callable[[], Sequence[str | Sequence[tuple[str, str]]]] | None = None
    on_right_click: Callable[[], object] | None = None


class MapLayer(NamedTuple):
    """The map as a layer beneath the text, for backends with `Capabilities.map_layer`.

    The backend calls `sample_scene` for each display frame, without redrawing any screen.
    """

    get_floor: "Callable[[], TileLayers]"  # builds the whole floor, without creatures
    zoom: int  # display pixels for each pixel of a sprite
    sample_scene: "Callable[[float], SceneSample]"  # takes a `time.monotonic` value
    is_moving: bool = False  # an animation is starting or in progress
    has_ambient_animation: bool = False  # samples change every `AMBIENT_STEP_SECONDS`


class PanelImage(NamedTuple):
    """An image at the resolution of the font, shown in the transparent cells of `area`."""

    area: Area
    pixels: "NDArray[np.uint32]"  # [y, x] of 0xRRGGBB, exactly covering `area`

    def get_cell_pixels(self, column_count: int = 1) -> "NDArray[np.uint32]":
        """Return `pixels` as [row, column, y, x], in pieces that are `column_count` cells wide."""
        _, _, width, height = self.area
        shape = height, len(self.pixels) // height, width // column_count, -1
        return self.pixels.reshape(shape).swapaxes(1, 2)


@lru_cache(maxsize=512)
def _encode_text(text: str) -> "array[int]":
    """Return one code point per cell of `text`.

    Control characters become `?`, which prevents escape-sequence injection.
    """
    if text.isascii() and text.isprintable():
        return array("I", list(text.encode()))
    cells = array("I")
    for character in unicodedata.normalize("NFC", text):
        category = unicodedata.category(character)
        if category in ("Mn", "Me", "Cf"):  # zero-width characters
            continue
        if character.isspace() or not character.isprintable():
            character = " " if character.isspace() else "?"
        cells.append(ord(character))
        if unicodedata.east_asian_width(character) in "WF":
            cells.append(WIDE_CONTINUATION)
    return cells


@lru_cache(maxsize=256)
def _encode_spans(
    spans: tuple[tuple[str, str], ...], background: str, colour_blind: bool
) -> tuple["array[int]", "array[int]"]:
    """Return the code points and cell styles of `spans`."""
    cells, cell_styles = array("I"), array("Q")
    for text, colour in spans:
        cells += _encode_text(text)
        cell_styles += array(
            "Q", [get_cell_style(colour, background, False, colour_blind)]
        ) * measure_text_width(text)
    return cells, cell_styles


def measure_text_width(text: str) -> int:
    """Return the width of `text` in cells.

    >>> measure_text_width("orc"), measure_text_width("勇者")
    (3, 4)
    """
    return len(_encode_text(text))


class Frame:
    """A grid of text cells and, in tile mode, the map tile layers beneath them.

    Colour arguments are keys of `colours.COLOURS`. Drawing is clipped to the frame.

    >>> frame = Frame(12, 3)
    >>> frame.draw_box(Area(0, 0, 12, 3), "Pack")
    >>> frame.draw_text(2, 1, "a dart", "tan")
    8
    >>> print("\\n".join(frame.get_lines()))
    ┌─ Pack ───┐
    │ a dart   │
    └──────────┘
    """

    def __init__(
        self,
        width: int,
        height: int,
        display_settings: DisplaySettings | None = None,
        capabilities: Capabilities = TEXT_TERMINAL,
    ):
        self.width, self.height = width, height
        self.display_settings = display_settings or DisplaySettings()
        self.capabilities = capabilities
        # Row-major. `array` avoids importing numpy for the title screen; map renderers write in
        # place.
        self.glyphs = _SPACE * (width * height)
        self.cell_styles = array("Q", [get_cell_style("grey", "black")]) * (width * height)
        self.tiles: TileLayers | None = None
        self.map_layer: MapLayer | None = None
        self.images: list[PanelImage] = []
        self.text_zoom = 2  # display pixels for each pixel of the bitmap font
        self.buttons: list[Button] = []  # bottom to top
        # Text that `draw_box` must not cut: it removes a whole panel, or a row's partial words.
        self.panels: list[Area] = []
        self.dialog_area: Area | None = None  # a click outside it cancels the top screen
        self.text_rows: Sequence[int] = ()
        self.cursor: tuple[int, int] | None = None  # position reported to screen readers
        self.cursor_visible = False  # True during text input
        self.tick_delay_seconds: float | None = None  # None if no Tick is requested

    @property
    def area(self) -> Area:
        return Area(0, 0, self.width, self.height)

    def draw_text(
        self,
        x: int,
        y: int,
        text: str,
        colour: str = "grey",
        background: str = "black",
        *,
        bold: bool = False,
        width: int | None = None,
    ) -> int:
        """Draw `text` on one row, clipped to `width` cells; return the next column."""
        cell_style = get_cell_style(colour, background, bold, self.display_settings.colour_blind)
        cells = _encode_text(text)
        return self._write_cells(x, y, cells, array("Q", [cell_style]) * len(cells), width)

    def draw_spans(
        self, x: int, y: int, spans: Iterable[tuple[str, str]], width: int, background: str
    ) -> int:
        """Like `draw_text`, for `(text, colour)` pairs."""
        cells, cell_styles = _encode_spans(
            tuple(spans), background, self.display_settings.colour_blind
        )
        return self._write_cells(x, y, cells, cell_styles, width)

    def draw_styled_text(self, x: int, y: int, text: str, cell_style: int) -> None:
        """Like `draw_text`, with a packed `cell_style` for unnamed colours."""
        self._write_cells(
            x, y, _encode_text(text), array("Q", [cell_style]) * measure_text_width(text), None
        )

    def draw_frame(self, x: int, y: int, source: "Frame") -> None:
        """Copy the text cells of `source`, with its top-left cell at (`x`, `y`)."""
        for row in range(source.height):
            cells = slice(row * source.width, (row + 1) * source.width)
            self._write_cells(x, y + row, source.glyphs[cells], source.cell_styles[cells], None)

    def fill_area(
        self, area: Area, character: str = " ", colour: str = "grey", background: str = "black"
    ) -> None:
        cell_style = get_cell_style(colour, background, False, self.display_settings.colour_blind)
        self._fill_cells(area, _encode_text(character * area.width), cell_style)

    def draw_box(
        self, area: Area, title: str = "", colour: str = "dark", background: str = "black"
    ) -> None:
        """Clear `area` and draw a border on its outermost cells."""
        x, y, width, height = area
        if width < 2 or height < 2:
            return
        self._erase_cut_text(area)
        inner_width = width - 2
        self.draw_text(x, y, f"┌{'─' * inner_width}┐", colour, background)
        for row in range(y + 1, y + height - 1):
            self.draw_text(x, row, f"│{' ' * inner_width}│", colour, background)
        self.draw_text(x, y + height - 1, f"└{'─' * inner_width}┘", colour, background)
        if title:
            self.draw_text(
                x + 2, y, f" {title} ", "white", background, bold=True, width=inner_width - 2
            )

    def list_cell_indexes(self, area: Area) -> list[int]:
        """Return the indexes into `glyphs` and `cell_styles` of the cells of `area`."""
        columns = range(max(area.x, 0), min(area.x + area.width, self.width))
        rows = range(max(area.y, 0), min(area.y + area.height, self.height))
        return [y * self.width + x for y in rows for x in columns]

    def erase_area(self, area: Area) -> None:
        """Blank `area`, which reveals the map if that is a layer beneath the text."""
        if self.capabilities.map_layer:
            self.make_transparent(area)
        else:
            self.fill_area(area)

    def make_transparent(self, area: Area) -> None:
        """Clear `area`, so that the tiles, the map layer or an image show through it."""
        cell_style = get_cell_style("grey", "black") | TRANSPARENT
        if area == self.area:
            self.glyphs[:] = _SPACE * len(self.glyphs)
            self.cell_styles[:] = array("Q", [cell_style]) * len(self.glyphs)
        else:
            self._fill_cells(area, _SPACE * area.width, cell_style)

    def _fill_cells(self, area: Area, row_cells: "array[int]", cell_style: int) -> None:
        cell_styles = array("Q", [cell_style]) * len(row_cells)
        for y in range(max(area.y, 0), min(area.y + area.height, self.height)):
            self._write_cells(area.x, y, row_cells, cell_styles, area.width)

    def _erase_cut_text(self, box: Area) -> None:
        for panel in filter(box.overlaps_area, self.panels):
            self.erase_area(panel)
            self.buttons = [b for b in self.buttons if not b.area.overlaps_area(panel)]
            self.images = [image for image in self.images if image.area != panel]
        self.panels = [panel for panel in self.panels if not box.overlaps_area(panel)]
        for y in self.text_rows:
            if box.contains_point(box.x, y):
                for x, step in ((box.x - 1, -1), (box.x + box.width, 1)):
                    while 0 <= x < self.width and self.glyphs[y * self.width + x] != _SPACE[0]:
                        self.glyphs[y * self.width + x] = _SPACE[0]
                        x += step

    def request_tick(self, seconds: float) -> None:
        """Request a `Tick` event, and therefore a redraw, within `seconds`."""
        self.tick_delay_seconds = (
            seconds if self.tick_delay_seconds is None else min(seconds, self.tick_delay_seconds)
        )

    def get_lines(self) -> list[str]:
        """Return the rows of the text layer without trailing spaces."""
        text = "".join(map(chr, self.glyphs))
        rows = (text[y * self.width : (y + 1) * self.width] for y in range(self.height))
        return [row.replace(chr(WIDE_CONTINUATION), "").rstrip() for row in rows]

    def _write_cells(
        self, x: int, y: int, cells: "array[int]", cell_styles: "array[int]", width: int | None
    ) -> int:
        length = len(cells) if width is None else min(len(cells), max(width, 0))
        first, last = max(-x, 0), min(length, self.width - x)
        if first >= last or not 0 <= y < self.height:
            return x + length
        glyphs = self.glyphs
        start = y * self.width + x + first
        end = start + last - first
        # Blank any double-width character, existing or new, that this write would split.
        if glyphs[start] == WIDE_CONTINUATION:
            glyphs[start - 1] = _SPACE[0]
        if end < len(glyphs) and glyphs[end] == WIDE_CONTINUATION:
            glyphs[end] = _SPACE[0]
        glyphs[start:end] = cells[first:last]
        if glyphs[start] == WIDE_CONTINUATION:
            glyphs[start] = _SPACE[0]
        if last < len(cells) and cells[last] == WIDE_CONTINUATION:
            glyphs[end - 1] = _SPACE[0]
        self.cell_styles[start:end] = cell_styles[first:last]
        return x + length
