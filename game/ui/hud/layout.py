"""Layout of the main view.

In a terminal, rows and a sidebar surround the map. Over a map layer, panels float above it.
"""

from collections.abc import Sequence

from game.core.geometry import Point
from game.ecs.world import World
from game.rules.telegraphs import is_player_tracked
from game.ui import hud, widgets
from game.ui.core.frame import Area, Button, Frame, measure_text_width
from game.ui.core.input import Mouse
from game.ui.core.keymap import Keymap
from game.ui.core.settings import SETTING_RANGES
from game.ui.hud.gauges import SMALL_GAUGES_WIDTH, draw_small_gauges
from game.ui.hud.message_log import MESSAGE_ROW_COUNT
from game.ui.hud.monster_list import format_threat_row
from game.ui.hud.quickslots import Quickslots
from game.ui.hud.row_cache import RowCache
from game.ui.hud.status_bar import draw_status_bar, format_sidebar, format_sidebar_heading
from game.ui.hud.toolbar_handlers import ToolbarHandlers
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import Overlay, RenderState
from game.ui.render.render_state_builder import build_render_state
from game.ui.widgets.text import (
    PANEL_COLOUR,
    Line,
    draw_line,
    draw_row,
    to_plain_text,
    truncate_key_hints,
)

MIN_WIDTH_FOR_SIDEBAR, SIDEBAR_WIDTH = 105, 25
PLAYER_PANEL_WIDTH, MINIMAP_WIDTH, MINIMAP_HEIGHT = 28, 21, 5
MIN_WIDTH_FOR_MINIMAP, MIN_HEIGHT_FOR_TOOLBAR = 70, 18
SIDEBAR_MINIMAP_HEIGHT = 6
MIN_ZOOMED_ROW_COUNT = 5  # map rows that a terminal shows at any zoom
EMPTY_OVERLAY = Overlay()
TELEGRAPH_WARNING = "× Move! "  # the player's glyph covers the marker on the map
TRACKING_WARNING = "× It follows you! "


def get_toolbar_height(frame: Frame) -> int:
    """Return 0 without sprites, and 1 where large buttons would take too many map rows."""
    if not (frame.capabilities.sprites and frame.display_settings.mouse):
        return 0
    if frame.height >= (MIN_HEIGHT_FOR_TOOLBAR if frame.capabilities.map_layer else 40):
        return hud.toolbar.LARGE_TOOLBAR_HEIGHT
    return int(frame.height >= MIN_HEIGHT_FOR_TOOLBAR or frame.capabilities.map_layer)


def get_map_area(frame: Frame) -> Area:
    """Return the area that the message rows, the sidebar and the bottom rows leave for the map."""
    height = frame.height - MESSAGE_ROW_COUNT - get_toolbar_height(frame)
    if frame.capabilities.map_layer:
        return Area(0, 0, frame.width, height - 1)
    width = frame.width - SIDEBAR_WIDTH * (frame.width >= MIN_WIDTH_FOR_SIDEBAR)
    return Area(0, MESSAGE_ROW_COUNT, width, height - 2)


def get_terminal_zoom_range(frame: Frame) -> range:
    """Return the values of `terminal_zoom` that fit `frame`, which has no map layer."""
    max_zoom = get_map_area(frame).height // MIN_ZOOMED_ROW_COUNT * frame.capabilities.sprites
    return SETTING_RANGES["terminal_zoom"][: max(max_zoom, 1)]


def get_terminal_zoom(frame: Frame) -> int:
    zoom = frame.display_settings.terminal_zoom
    return zoom if zoom == 1 else min(zoom, get_terminal_zoom_range(frame)[-1])


class HudLayout:
    """Draws the map and the panels around it. Without `quickslots` there is no toolbar."""

    def __init__(self, player_name: str = "", quickslots: Quickslots | None = None) -> None:
        self.player_name, self._quickslots = player_name, quickslots
        self.map_renderer, self._rows = MapRenderer(), RowCache()
        self._minimap: hud.minimap.Minimap | None = None
        self._minimap_corner_index = 0  # kept until it would hide something

    def find_map_position(self, mouse: Mouse) -> Point | None:
        """Return the map position last drawn under `mouse`, on the map or the minimap."""
        if self._minimap and self._minimap.area.contains_point(mouse.x, mouse.y):
            return self._minimap.find_position(*mouse.point)
        return self.map_renderer.to_map_position(*mouse.point)

    def draw(
        self,
        frame: Frame,
        world: World,
        keymap: Keymap,
        lines: Sequence[Line],
        overlay: Overlay = EMPTY_OVERLAY,
        footer: Line | None = None,
        *,
        handlers: ToolbarHandlers | None = None,
    ) -> Area:
        """Draw the view, with `lines` in the message rows and `footer` replacing the threat row.

        Return the part of the map area that `lines` do not cover.
        """
        area, render_state = get_map_area(frame), build_render_state(world)
        if footer is None and render_state.player_position in render_state.telegraphed_cells:
            warning = TRACKING_WARNING if is_player_tracked(world) else TELEGRAPH_WARNING
            footer = [
                (warning, "red"),
                *format_threat_row(world, keymap, frame.width - len(warning)),
            ]
        # `format_threat_row` already fits the width.
        footer = (
            format_threat_row(world, keymap, frame.width)
            if footer is None
            else truncate_key_hints(footer, frame.width)
        )
        toolbar_height = get_toolbar_height(frame)
        self._minimap = None
        if frame.capabilities.map_layer:
            frame.erase_area(frame.area)
            map_area, toolbar_y = area, frame.height - toolbar_height
            area = self._draw_floating_panels(frame, world, keymap, render_state, handlers)
            self.map_renderer.draw_layer(frame, map_area, render_state, overlay)
            _draw_floating_rows(frame, toolbar_y - 1, lines)
            _draw_floating_rows(frame, toolbar_y, [footer])
            # Pointing at the map replaces the key hints, so their whole row excludes it.
            frame.buttons.insert(0, Button(Area(0, toolbar_y - 1, frame.width, 1)))
        else:
            self.map_renderer.draw(frame, area, render_state, overlay, get_terminal_zoom(frame))
            toolbar_y, free_area = area.y + area.height, None
            if area.width < frame.width:
                sidebar_area = Area(area.width + 1, area.y, SIDEBAR_WIDTH - 1, area.height)
                free_area = self._draw_sidebar(frame, sidebar_area, world, keymap, handlers)
            if free_area or frame.capabilities.sprites:
                self._draw_terminal_minimap(frame, area, free_area, render_state)
            if frame.capabilities.sprites:
                hud.player_panel.draw_boss_bar(frame, area, world)
            area = _draw_messages(frame, self._rows, area, lines)
            self._rows.draw_line(frame, frame.height - 2, footer, frame.width)
            has_menu = bool(handlers) and frame.display_settings.mouse and not toolbar_height
            has_gauges = frame.capabilities.sprites and not free_area  # or else the sidebar does
            gauge_width = SMALL_GAUGES_WIDTH if has_gauges and toolbar_height else 0
            blank_area = draw_status_bar(frame, self._rows, world, keymap, has_menu, gauge_width)
            if has_gauges:
                draw_small_gauges(frame, blank_area, world)
            frame.text_rows = (*range(MESSAGE_ROW_COUNT), frame.height - 2, frame.height - 1)
        if toolbar_height and self._quickslots:
            toolbar_area = Area(0, toolbar_y, frame.width, toolbar_height)
            hud.toolbar.draw_toolbar(frame, toolbar_area, world, keymap, self._quickslots, handlers)
        return area

    def _draw_floating_panels(
        self,
        frame: Frame,
        world: World,
        keymap: Keymap,
        render_state: RenderState,
        handlers: ToolbarHandlers | None,
    ) -> Area:
        """Draw the panels along the top; return the map area below them."""
        bounds = Area(0, 0, PLAYER_PANEL_WIDTH, frame.height)
        run_action = handlers.run_action if handlers else None
        top = hud.player_panel.draw_player_panel(
            frame, bounds, world, keymap, self.player_name, run_action
        ).height
        right = frame.width
        if frame.width >= MIN_WIDTH_FOR_MINIMAP and frame.display_settings.minimap:
            right -= MINIMAP_WIDTH
            minimap_area = Area(right, 0, MINIMAP_WIDTH, MINIMAP_HEIGHT)
            self._minimap = hud.minimap.Minimap(frame, minimap_area, render_state)
            frame.panels.append(minimap_area)
        hud.player_panel.draw_boss_bar(
            frame, Area(bounds.width + 1, 0, right - bounds.width - 2, 1), world
        )
        return Area(0, top, frame.width, get_map_area(frame).height - top)

    def _draw_sidebar(
        self,
        frame: Frame,
        area: Area,
        world: World,
        keymap: Keymap,
        handlers: ToolbarHandlers | None,
    ) -> Area:
        """Draw the sidebar at the top of `area`; return the rest of `area`."""
        lines, top = format_sidebar(world, keymap), 0
        if frame.capabilities.sprites and area.height >= MIN_HEIGHT_FOR_TOOLBAR:
            run_action = handlers.run_action if handlers else None
            top = hud.player_panel.draw_player_panel(
                frame, area, world, keymap, self.player_name, run_action
            ).height
        else:
            lines = format_sidebar_heading(world, self.player_name) + lines
        lines = lines[: max(area.height - top, 0)]
        for y, line in enumerate(lines, area.y + top):
            draw_line(frame, area.x, y, line, area.width)
        frame.panels.append(Area(area.x, area.y + top, area.width, len(lines)))
        return area._replace(y=area.y + top + len(lines), height=area.height - top - len(lines))

    def _draw_terminal_minimap(
        self, frame: Frame, map_area: Area, free_area: Area | None, render_state: RenderState
    ) -> None:
        """If the map scrolls, draw the minimap in the sidebar's `free_area`, or over the tiles."""
        if not frame.display_settings.minimap or self.map_renderer.shows_whole_floor:
            return
        area = None
        if (
            free_area
            and free_area.height >= SIDEBAR_MINIMAP_HEIGHT
            and widgets.portrait.can_draw_portrait(frame)
        ):
            y = free_area.y + free_area.height - SIDEBAR_MINIMAP_HEIGHT
            area = free_area._replace(y=y, height=SIDEBAR_MINIMAP_HEIGHT)
            frame.panels += [area] * (not frame.capabilities.sprites)
        elif frame.capabilities.sprites and frame.width >= MIN_WIDTH_FOR_MINIMAP:
            area = self._find_free_corner(frame, map_area, render_state)
        self._minimap = area and hud.minimap.Minimap(frame, area, render_state)

    def _find_free_corner(
        self, frame: Frame, map_area: Area, render_state: RenderState
    ) -> Area | None:
        """Return a corner of `map_area` that is not beside a visible creature or the cursor."""
        width, height = hud.minimap.compute_compact_size(render_state)
        corners = [
            Area(x, y, width, height)
            for y in (map_area.y, map_area.y + map_area.height - height)
            for x in (map_area.x + map_area.width // 2 * 2 - width, map_area.x)
        ]
        positions = filter(render_state.visible.item, render_state.creatures)
        zoom = get_terminal_zoom(frame)
        occupied_areas = [
            Area(x - 2 * zoom, y - zoom, 6 * zoom, 3 * zoom)
            for x, y in filter(
                None, (frame.cursor, *map(self.map_renderer.map_to_screen, positions))
            )
        ]
        for index in (self._minimap_corner_index, *range(len(corners))):
            if not any(map(corners[index].overlaps_area, occupied_areas)):
                self._minimap_corner_index = index
                return corners[index]
        return None


def _draw_floating_rows(frame: Frame, bottom: int, lines: Sequence[Line]) -> None:
    """Draw `lines` above row `bottom`, each only as wide as its text."""
    widths = [measure_text_width(to_plain_text(line)) for line in lines]
    margin = int(max(widths, default=0) + 2 <= frame.width)
    area = Area(0, bottom - len(lines), max(widths, default=0) + 2 * margin, len(lines))
    for y, (line, width) in enumerate(zip(lines, widths, strict=True), area.y):
        if width:
            frame.fill_area(Area(0, y, width + 2 * margin, 1))
            draw_line(frame, margin, y, line, frame.width)
    frame.panels.append(area)


def _draw_messages(frame: Frame, rows: RowCache, area: Area, lines: Sequence[Line]) -> Area:
    """Draw `lines`; return the part of the map `area` that they leave uncovered."""
    if len(lines) > MESSAGE_ROW_COUNT:
        return _draw_overflow_messages(frame, area, lines)
    for row, line in enumerate(lines):
        rows.draw_line(frame, row, line, frame.width)
    return area


def _draw_overflow_messages(frame: Frame, area: Area, lines: Sequence[Line]) -> Area:
    """Draw `lines` over the top of the map, or the bottom if they would cover the cursor.

    Return the uncovered part of `area`.
    """
    lines = lines[-(MESSAGE_ROW_COUNT + area.height) :]
    bottom_start_y, cursor_y = (
        area.y + area.height - len(lines),
        frame.cursor[1] if frame.cursor else frame.height,
    )
    start_y = bottom_start_y if cursor_y < min(len(lines), bottom_start_y) else 0
    for row, line in enumerate(lines, start_y):
        draw_row(frame, row, line, PANEL_COLOUR)
    if start_y:
        return area._replace(height=start_y - area.y)
    return area._replace(y=len(lines), height=area.y + area.height - len(lines))
