"""Terminal output: choose glyphs or tiles, and drop frames on a slow link."""

import math
import os
import sys
from time import monotonic
from typing import TYPE_CHECKING

from game.backends.terminal.ansi_renderer import AnsiRenderer, detect_colour_depth
from game.backends.terminal.flow_control import FlowControl
from game.backends.terminal.graphics.probe import ATTRIBUTES_REPLY, GraphicsMode, GraphicsProbe
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL
from game.ui.core.colours import DisplaySettings, TileMode
from game.ui.core.frame import Frame

if TYPE_CHECKING:
    from game.backends.terminal.graphics.renderer import GraphicsRenderer

if sys.platform == "win32":
    from game.backends.terminal.windows_console import Tty
else:
    from game.backends.terminal.posix_tty import Tty

MOUSE_ON, MOUSE_OFF = "\x1b[?1000h\x1b[?1003h\x1b[?1006h", "\x1b[?1006l\x1b[?1003l\x1b[?1000l"
FOCUS_REPORTS_ON, FOCUS_REPORTS_OFF = "\x1b[?1004h", "\x1b[?1004l"
_FOCUS_IN_REPORT = "\x1b[I"
DETECTION_TIMEOUT_SECONDS = 1.0  # later replies are still used


class TerminalDisplay:
    """Writes frames and queries to `tty` without blocking, and handles the terminal's replies."""

    def __init__(self, tty: Tty, supports_unicode: bool) -> None:
        self.size = (0, 0)  # columns and rows
        self.flow_control = FlowControl()
        self.detection_deadline = -math.inf  # monotonic time by which detection should end
        self._tty, self._supports_unicode = tty, supports_unicode
        self._depth = detect_colour_depth(os.environ)
        self._probe = GraphicsProbe(os.environ)
        self._tty_cell_size = (0, 0)
        # None when `_settings` and `_mode` must be resolved again.
        self._requested_settings: DisplaySettings | None = None
        self._settings = DisplaySettings()
        self._tile_mode: TileMode = "off"
        self._mode: GraphicsMode | None = None  # of the most recently created frame
        self._renderer: AnsiRenderer | GraphicsRenderer | None = None
        self._renderer_key: tuple[DisplaySettings, GraphicsMode | None] | None = None
        self._deferred_frame: Frame | None = None
        self._deferred_release = ""
        self._has_focus_reports = False
        self._is_reattaching = False  # tmux may have a new outer terminal, which lacks the images

    @property
    def is_detecting(self) -> bool:
        return self._probe.is_started and not self._probe.is_complete

    def reset_screen_state(self) -> None:
        """Assume that the screen, the font and tmux's outer terminal have all changed."""
        self.size, self._has_focus_reports = (0, 0), False
        self.update_size()
        if self._probe.is_in_tmux:
            self._identify_outer_terminal()
        elif self.is_detecting and not self.flow_control.has_open_query:
            self._probe = GraphicsProbe(os.environ)

    def update_size(self) -> bool:
        """Read the size of the screen and of a cell; return whether either has changed."""
        sizes = self._tty.get_size(), self._tty.get_cell_size()
        if sizes == (self.size, self._tty_cell_size):
            return False
        self.size, self._tty_cell_size = sizes
        self._renderer_key = self._deferred_frame = self._requested_settings = None
        self._write_output(self._probe.refresh_cell_size())
        if self._mode:  # images of the old cell size would overlap text, or scroll the screen
            self.flow_control.pause_until_acknowledged()
        return True

    def handle_replies(self, replies: list[str]) -> bool:
        """Process `replies`, which may be empty; return whether a new frame is needed."""
        for reply in replies:
            self._requested_settings = None
            if ATTRIBUTES_REPLY.fullmatch(reply):
                self.flow_control.record_reply(monotonic())
            if reply == _FOCUS_IN_REPORT and self._probe.is_in_tmux:
                self._identify_outer_terminal()
            self._write_queries(self._probe.handle_reply(reply))
        if self._is_reattaching:
            if self.is_detecting and monotonic() < self.detection_deadline:
                return False
            self._is_reattaching, self._renderer_key = False, None
            return True
        if _FOCUS_IN_REPORT in replies and self._mode and self._probe.loses_covered_images:
            self._renderer_key = None
            return True
        return bool(replies) and self._choose_mode() != self._mode

    def get_wakeup_deadline(self) -> float | None:
        """Return the monotonic time at which to poll again even without input, or None."""
        if self._is_reattaching:
            return self.detection_deadline
        if self._deferred_frame and not self._tty.has_pending_output:
            return self.flow_control.get_congestion_deadline(monotonic()) or monotonic()
        return None

    def create_frame(self, display_settings: DisplaySettings) -> Frame:
        if display_settings != self._requested_settings:
            self._resolve_settings(display_settings)
        return Frame(*self.size, self._settings, GRAPHICS_TERMINAL if self._mode else TEXT_TERMINAL)

    def _resolve_settings(self, display_settings: DisplaySettings) -> None:
        """Choose the graphics mode, colour depth and character set for `display_settings`."""
        depth = self._depth if display_settings.depth == "auto" else display_settings.depth
        is_ascii = display_settings.ascii or not self._supports_unicode
        needs_glyphs = is_ascii or depth == "none" or display_settings.narrate
        self._tile_mode = "off" if needs_glyphs else display_settings.tiles
        if self._tile_mode != "off" and not self._probe.is_started:
            self._write_queries(self._probe.start_detection())
        self._mode = self._choose_mode()
        if self._mode and display_settings.depth == "auto":
            depth = "truecolor"  # whatever TERM says, a terminal with graphics accepts it
        self._requested_settings = display_settings
        self._settings = display_settings._replace(depth=depth, ascii=is_ascii)

    def display_frame(self, frame: Frame) -> None:
        """Send `frame` now, or when the link is clear unless a later frame replaces it."""
        self._deferred_frame = frame
        self.send_deferred_frame()

    def send_deferred_frame(self) -> None:
        frame = self._deferred_frame
        if frame is None or self._is_congested():
            return
        self._deferred_frame, output = None, ""
        if self._renderer is None or self._renderer_key != (frame.display_settings, self._mode):
            output = self.release_images()
            output += self._enable_focus_reports()
            output += MOUSE_ON if frame.display_settings.mouse else MOUSE_OFF
            self._renderer = self._create_renderer(frame.display_settings)
        output += self._renderer.render_frame(frame)
        self._write_output(self.flow_control.append_checkpoint(output) if self._mode else output)

    def release_images(self) -> str:
        """Discard the renderer, and return the output that frees its images in the terminal."""
        if self._renderer and not isinstance(self._renderer, AnsiRenderer):
            self._deferred_release += self._renderer.release_images()
        self._renderer = self._deferred_frame = None
        if self._probe.is_in_tmux and not (
            self._tile_mode == "kitty" or self._probe.choose_mode("auto", self._tty_cell_size)
        ):
            return ""  # this outer terminal might print the commands
        output, self._deferred_release = self._deferred_release, ""
        return output

    def _is_congested(self) -> bool:
        return (
            self._tty.has_pending_output
            or self.flow_control.get_congestion_deadline(monotonic()) is not None
        )

    def _choose_mode(self) -> GraphicsMode | None:
        return self._probe.choose_mode(self._tile_mode, self._tty_cell_size)

    def _create_renderer(
        self, display_settings: DisplaySettings
    ) -> "AnsiRenderer | GraphicsRenderer":
        self._renderer_key = display_settings, self._mode
        if self._mode is None:
            return AnsiRenderer(display_settings.depth, display_settings.ascii)
        from game.backends.terminal.graphics.renderer import GraphicsRenderer  # imports numpy

        return GraphicsRenderer(self._mode, display_settings.depth)

    def _identify_outer_terminal(self) -> None:
        self._is_reattaching = True
        self._write_queries(self._probe.identify_outer_terminal())

    def _write_queries(self, queries: str) -> None:
        if queries:
            self.detection_deadline = monotonic() + DETECTION_TIMEOUT_SECONDS
            self._write_output(self._enable_focus_reports() + queries)

    def _enable_focus_reports(self) -> str:
        """Return the output that enables focus reports, if they are needed and not yet enabled.

        They reveal that tmux has a new client, or that xterm's window was raised.
        """
        is_needed = self._probe.is_in_tmux or self._probe.loses_covered_images
        if self._has_focus_reports or not is_needed:
            return ""
        self._has_focus_reports = True
        return FOCUS_REPORTS_ON

    def _write_output(self, text: str) -> None:
        if text:
            self.flow_control.record_output(text, monotonic())
            self._tty.write_nonblocking(text)
