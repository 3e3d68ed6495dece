"""Replay viewer screen."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from game.audio.replay_cues import build_replay_cues
from game.core.errors import UserError
from game.core.grammar import to_sentence_case
from game.recording.effects import restore_events
from game.recording.recording import BookmarkKind
from game.storage.playback import Playback
from game.ui.core.frame import Area, Button, Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.keymap import MOVE_DIRECTIONS, format_key_label
from game.ui.core.screen import Screen
from game.ui.hud.replay_layout import (
    BOOKMARK_MARKERS,
    draw_recorded_frame,
    format_timeline,
    get_footer_background,
)
from game.ui.render.map_renderer import MapRenderer
from game.ui.widgets.buttons import create_action_button
from game.ui.widgets.menu import Menu, MenuEntry
from game.ui.widgets.pager import Pager
from game.ui.widgets.prompts import TextPrompt
from game.ui.widgets.text import (
    KEY_COLOUR,
    Line,
    draw_row,
    format_key_hints,
    to_plain_text,
    truncate_key_hints,
    wrap_text,
)

PLAYBACK_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 500)  # commands per second
MAX_FRAMES_PER_SECOND = 25
SEEK_COMMAND_COUNT = 100
# The kind that each key jumps to, and whether it jumps forward.
BOOKMARK_KEYS: dict[str, tuple[BookmarkKind, bool]] = {
    ">": ("floor", True), "<": ("floor", False),
    "b": ("boss", True), "B": ("boss", False),
    "c": ("close call", True), "C": ("close call", False),
}  # fmt: skip
KEY_DESCRIPTIONS = {
    ("space",): "pause or play",
    ("left", "right"): "one command back or on",
    ("up", "down"): f"{SEEK_COMMAND_COUNT} commands back or on",
    ("home", "end"): "the start or the end",
    (">", "<"): "the next or previous floor",
    ("b", "B"): "the next or previous boss",
    ("c", "C"): "the next or previous close call",
    ("m",): "list the floors, bosses and close calls",
    ("g",): "go to a numbered command",
    ("+", "-"): "faster or slower",
    ("q",): "quit",
}


def _format_help_row(key_names: tuple[str, ...], description: str) -> Line:
    line = [
        span
        for name in key_names
        for span in (
            (create_action_button(format_key_label(name), name), KEY_COLOUR),
            (" ", "grey"),
        )
    ]
    return [*line, (" " * (13 - len(to_plain_text(line))) + description, "grey")]


def draw_playback(
    frame: Frame, map_renderer: MapRenderer, playback: Playback, footer: Line, notice: str = ""
) -> None:
    """Draw the current frame of `playback`, its timeline, and `footer` in the last row."""
    notice = notice or playback.notice * playback.is_at_gap
    notice_lines = wrap_text([(notice, "yellow")], frame.width) if notice else []
    draw_recorded_frame(frame, map_renderer, playback.frame, playback.name, notice_lines)
    timeline = format_timeline(
        frame.width, playback.frame_index, playback.last_index, playback.bookmarks
    )
    background = get_footer_background(frame)
    draw_row(frame, frame.height - 2, timeline, background)
    draw_row(frame, frame.height - 1, truncate_key_hints(footer, frame.width), background)


class ReplayViewer(Screen):
    is_opaque = has_actions = True

    def __init__(self, playback: Playback, clock: Callable[[], float] = monotonic) -> None:
        self.playback, self.map_renderer = playback, MapRenderer()
        self.is_playing = not playback.is_at_gap
        self.speed_index = PLAYBACK_SPEEDS.index(10)
        self._clock, self._last_step_time = clock, clock()
        self._notice = ""  # shown until the next seek

    @property
    def _step_seconds(self) -> float:
        return 1 / min(PLAYBACK_SPEEDS[self.speed_index], MAX_FRAMES_PER_SECOND)

    def draw(self, frame: Frame) -> None:
        playback = self.playback
        speed_text = f"{PLAYBACK_SPEEDS[self.speed_index]}/s" if self.is_playing else "paused"
        footer = [
            (f"{playback.frame_index}/{playback.last_index} {speed_text}  ", "white"),
            *format_key_hints(
                ("Space", "pause" if self.is_playing else "play"),
                ("m", "jump"),
                ("+ -", "speed"),
                ("?", "keys"),
                ("q", "quit"),
                ("Left Right", "step"),
            ),
        ]
        draw_playback(frame, self.map_renderer, playback, footer, self._notice)
        for x in range(frame.width):
            seek = partial(self._seek_to, x * playback.last_index // (frame.width - 1))
            frame.buttons.append(Button(Area(x, frame.height - 2, 1, 1), seek))
        if self.is_playing and self.stack.top is self:
            frame.request_tick(max(self._last_step_time + self._step_seconds - self._clock(), 0))

    def on_tick(self) -> None:
        # Map animations also request ticks, which must not speed up the playback.
        if self.is_playing and self._clock() >= self._last_step_time + self._step_seconds:
            playback, self._last_step_time = self.playback, self._clock()
            step = max(PLAYBACK_SPEEDS[self.speed_index] // MAX_FRAMES_PER_SECOND, 1)
            self._seek_to(playback.frame_index + step)
            self.is_playing &= playback.frame_index < playback.last_index and not playback.is_at_gap

    def handle_key(self, key: Key) -> None:
        playback = self.playback
        match key.name:
            case "space" | "enter":
                self._toggle_playing()
            case "+" | "=" | "-":
                speed_index = self.speed_index + (-1 if key.name == "-" else 1)
                self.speed_index = max(0, min(speed_index, len(PLAYBACK_SPEEDS) - 1))
            case "home" | "end":
                self._pause_at(0 if key.name == "home" else playback.last_index)
            case "g":
                self.is_playing = False
                question = f"Go to which command, of {playback.last_index}?"
                self.stack.push(TextPrompt(question, self._seek_to_input))
            case "m":
                self._show_bookmark_menu()
            case "?":
                rows = [_format_help_row(*entry) for entry in KEY_DESCRIPTIONS.items()]
                self.stack.push(Pager("Replay keys", [*rows, "", "Click the timeline to seek."]))
            case "q" | "S":
                self.close()
            case name if name in BOOKMARK_KEYS:
                self._jump_to_bookmark(*BOOKMARK_KEYS[name])
            case _ if step := MOVE_DIRECTIONS.get(self.stack.keymap.get_action(key)):
                self._pause_at(playback.frame_index + (SEEK_COMMAND_COUNT * step[1] or step[0]))

    def run_action(self, action: str) -> None:
        """The viewer's keys are fixed, so `action` is a key name."""
        self.handle_key(Key(action))

    def handle_mouse(self, mouse: Mouse) -> None:
        if mouse.action == "click":
            self._toggle_playing()
        elif offset := {"wheel_up": -1, "wheel_down": 1}.get(mouse.action):
            self._pause_at(self.playback.frame_index + offset)

    def close(self) -> None:
        super().close()
        self.release_resources()

    def release_resources(self) -> None:
        self.playback.close()

    def _toggle_playing(self) -> None:
        self.is_playing = not self.is_playing
        if self.is_playing and self.playback.frame_index == self.playback.last_index:
            self._seek_to(0)

    def _jump_to_bookmark(self, kind: BookmarkKind, is_forward: bool) -> None:
        if bookmark := self.playback.find_bookmark(kind, is_forward):
            self._seek_to(bookmark.frame_index)
        else:
            self._notice = f"There is no {'later' if is_forward else 'earlier'} {kind}."

    def _show_bookmark_menu(self) -> None:
        entries = [
            MenuEntry(
                [
                    (f"T:{mark.turn:<6} {mark.floor_id:<10} ", "grey"),
                    BOOKMARK_MARKERS[mark.kind],
                    (f" {to_sentence_case(mark.label)}", "white"),
                ],
                partial(self._seek_to, mark.frame_index),
            )
            for mark in self.playback.bookmarks
        ]
        self.stack.push(Menu("Floors, bosses and close calls", entries))

    def _seek_to_input(self, text: str) -> None:
        if not text.isdecimal():
            raise UserError("Give a whole number.")
        self._pause_at(int(text))

    def _pause_at(self, frame_index: int) -> None:
        self.is_playing = False
        self._seek_to(frame_index)

    def _seek_to(self, frame_index: int) -> None:
        playback, previous_index, self._notice = self.playback, self.playback.frame_index, ""
        try:
            playback.seek_to(frame_index)
        except UserError as error:  # a damaged segment; the others can still be watched
            self.is_playing, self._notice = False, to_sentence_case(str(error))
        is_next_frame = playback.frame_index == previous_index + 1
        events = list(restore_events(playback.frame.scene.effects * is_next_frame))
        self.map_renderer.animate_events(events)
        if is_next_frame and self.stack.settings.sound:
            self.stack.sound_player.pending_cues += build_replay_cues(events)
