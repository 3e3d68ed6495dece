"""Draws a recorded frame: messages, map, sidebar, status bar and timeline."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from game.content.messages import Tone
from game.core.grammar import to_sentence_case
from game.ecs.events import Message
from game.recording.frames import HEALTH_SCALE, RecordedFrame, Scene
from game.recording.recording import Bookmark, BookmarkKind
from game.ui.core.frame import Area, Frame
from game.ui.core.icons import Icon
from game.ui.hud.gauges import get_health_colour
from game.ui.hud.layout import MIN_WIDTH_FOR_SIDEBAR, SIDEBAR_WIDTH, get_terminal_zoom
from game.ui.hud.message_log import MESSAGE_ROW_COUNT, MessageLog
from game.ui.hud.status_bar import format_progress_bar
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.recorded_state import build_recorded_state
from game.ui.widgets.text import PANEL_COLOUR, Line, Span, draw_line, draw_row, format_heading

BAR_WIDTH = 8
FOOTER_ROW_COUNT = 3  # status bar, timeline and controls
# In drawing order: a later kind covers an earlier one in the same timeline cell.
BOOKMARK_MARKERS: dict[BookmarkKind, Span] = {
    "floor": (">", "white"),
    "boss": ("B", "magenta"),
    "close call": ("!", "red"),
}


def draw_recorded_frame(
    frame: Frame,
    map_renderer: MapRenderer,
    recorded: RecordedFrame,
    player_name: str,
    notice_lines: Sequence[Line] = (),
) -> None:
    """Draw all but the last two rows of `frame`. `notice_lines` replace the messages."""
    has_sidebar = frame.width >= MIN_WIDTH_FOR_SIDEBAR and not frame.capabilities.map_layer
    map_width = frame.width - SIDEBAR_WIDTH * has_sidebar
    area = Area(
        0, MESSAGE_ROW_COUNT, map_width, frame.height - MESSAGE_ROW_COUNT - FOOTER_ROW_COUNT
    )
    render_state = build_recorded_state(recorded)
    if frame.capabilities.map_layer:
        map_renderer.draw_layer(frame, area, render_state)
    else:
        map_renderer.draw(frame, area, render_state, zoom=get_terminal_zoom(frame))
    if has_sidebar:
        for y, line in enumerate(
            _format_sidebar(recorded.scene, player_name)[: area.height], area.y
        ):
            draw_line(frame, map_width + 1, y, line, SIDEBAR_WIDTH - 1)
    lines = (notice_lines or _format_messages(recorded, frame.width))[: frame.height // 2]
    for y, line in enumerate(lines):
        draw_row(frame, y, line, PANEL_COLOUR if len(lines) > MESSAGE_ROW_COUNT else "black")
    location_text = f" {recorded.scene.floor_id} T:{recorded.turn}"
    status_width, y = frame.width - len(location_text), area.y + area.height
    draw_row(frame, y, _format_status(recorded.scene), get_footer_background(frame))
    frame.draw_text(status_width, y, location_text, "white", get_footer_background(frame))


def get_footer_background(frame: Frame) -> str:
    """Return the background of the last rows. A map layer would show through black."""
    return PANEL_COLOUR if frame.capabilities.map_layer else "black"


def format_timeline(
    width: int, frame_index: int, last_index: int, bookmarks: Sequence[Bookmark]
) -> Line:
    """Return `width` cells that show the progress through the run, and its `bookmarks`."""

    def get_column(index: int) -> int:
        return index * (width - 1) // max(last_index, 1)

    column = get_column(frame_index)
    cells: list[Span] = [("━", "teal")] * column + [("╌", "dark")] * (width - column)
    for kind, marker in BOOKMARK_MARKERS.items():
        for bookmark in bookmarks:
            if bookmark.kind == kind:
                cells[get_column(bookmark.frame_index)] = marker
    cells[column] = ("█", "cyan")
    return cells


def _format_messages(recorded: RecordedFrame, width: int) -> list[Line]:
    messages = [Message(text, cast(Tone, tone), turn) for text, tone, turn in recorded.messages]
    message_log = MessageLog(messages)
    if messages and messages[-1].turn < recorded.turn - 1:  # logged before the last command
        message_log.mark_read()
    return message_log.format_rows(width)


def _format_health_bar(hp: int, max_hp: int) -> list[Span]:
    return format_progress_bar(hp, max_hp, BAR_WIDTH, get_health_colour(hp, max_hp), solid=True)


def _format_status(scene: Scene) -> Line:
    return [
        (f"HP {scene.hp}/{scene.max_hp} ", "white"),
        *_format_health_bar(scene.hp, scene.max_hp),
        (f" MP {scene.mana}/{scene.max_mana}" * bool(scene.max_mana), "blue"),
        (f" Str {scene.strength} Lv {scene.level}", "grey"),
        (f" ${scene.gold}" * bool(scene.gold), "gold"),
        *((f" {to_sentence_case(name)}", colour) for name, colour in scene.statuses),
    ]


def _format_sidebar(scene: Scene, player_name: str) -> list[Line]:
    lines: list[Line] = [
        [(player_name, "white")],
        [(f"Level {scene.level} {scene.role}", "grey")],
        [(to_sentence_case(scene.floor_title), "grey")],
        [],
        *([(name, "grey")] for name in scene.equipment),
    ]
    counts = Counter(monster.name for monster in scene.monsters if monster.name)
    lines += [[], format_heading("In view")] if counts else []
    for monster, health in zip(scene.monsters, scene.monster_health, strict=True):
        if count := counts.pop(monster.name, 0):
            label = f" {monster.name}" + f" x{count}" * (count > 1)
            lines += [
                [(Icon(monster.glyph, monster.sprite), monster.colour), (label, "white")],
                [("  ", "grey"), *_format_health_bar(health, HEALTH_SCALE)],
            ]
    return lines
