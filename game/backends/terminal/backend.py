"""Run an `App` full screen in the terminal, and restore the terminal on exit."""

import contextlib
import locale
import os
import sys
from functools import cached_property
from time import monotonic

from game.backends import terminal
from game.backends.core.main_loop import (
    BackendUnavailableError,
    MainLoop,
    TerminalDisconnectedError,
    close_on_signals,
)
from game.backends.terminal.display import FOCUS_REPORTS_OFF, MOUSE_OFF, TerminalDisplay
from game.backends.terminal.graphics.probe import ATTRIBUTES_REPLY
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Frame
from game.ui.core.input import App, InputEvent, Key, Resize

if sys.platform == "win32":
    from game.backends.terminal.windows_console import Tty
else:
    from game.backends.terminal.posix_tty import Tty

# The alternate screen, no wrapping, bracketed paste, and a numpad that sends plain keys.
_SETUP_SEQUENCE = "\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1l\x1b>"
_RESTORE_SEQUENCE = (
    MOUSE_OFF + FOCUS_REPORTS_OFF + "\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
)
_REPLY_INTRODUCERS = "[P_]"  # the second character of a CSI, DCS, APC or OSC sequence
_REPLY_STALL_TIMEOUT_SECONDS = 0.4
_EXIT_TIMEOUT_SECONDS = 3.0


def run_in_terminal(app: App) -> None:
    """Run `app` until it finishes, the terminal disconnects, or Ctrl-C or a signal
    requests exit.
    """
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") == "dumb":
        app.close()
        raise BackendUnavailableError(
            "this needs a terminal that can move its cursor; try --window"
        )
    tty = Tty()
    backend = TerminalBackend(tty)
    with (
        close_on_signals(app, backend),
        tty.install_signal_handlers(),
        contextlib.suppress(TerminalDisconnectedError),
    ):
        try:
            backend.enter_full_screen()
            MainLoop(app, backend).run()
        finally:
            backend.leave_full_screen()


def _is_utf8_locale() -> bool:
    """Return whether the locale variables select UTF-8; True if none is set.

    `sys.stdout.encoding` is unusable here: Python switches it to UTF-8 in the C locale (PEP 540).
    """
    lc_all, lc_ctype, lang = (os.environ.get(name) for name in ("LC_ALL", "LC_CTYPE", "LANG"))
    if sys.flags.utf8_mode and lang in ("C", "POSIX") and lc_ctype in ("C.UTF-8", "UTF-8"):
        lc_ctype = None  # Python exported it at start-up (PEP 538)
    locale_name = lc_all or lc_ctype or lang or "C.UTF-8"
    if locale_name in ("C", "POSIX"):
        return False
    # The name takes precedence, because ssh may forward a locale that is not installed.
    has_codeset = "." in locale_name or locale_name == "UTF-8"
    return "utf" in (locale_name if has_codeset else locale.getencoding()).lower()


class TerminalBackend:
    """The `Backend` for a terminal."""

    def __init__(self, tty: Tty) -> None:
        self.is_close_requested = False
        self._tty = tty
        self._display = TerminalDisplay(tty, sys.platform == "win32" or _is_utf8_locale())
        self._last_input_time = 0.0
        self._is_last_input_escape = False
        self._expired_detection_deadline = 0.0  # of a detection that held a key until it timed out

    @cached_property
    def _parser(self) -> "terminal.input_parser.InputParser":
        return terminal.input_parser.InputParser()

    def enter_full_screen(self) -> None:
        self._tty.enter_raw_mode()
        self._tty.write(_SETUP_SEQUENCE)
        self._display.reset_screen_state()

    def leave_full_screen(self) -> None:
        with contextlib.suppress(TerminalDisconnectedError):
            self._tty.write(self._display.release_images() + _RESTORE_SEQUENCE)
            self._discard_open_replies()
        with contextlib.suppress(TerminalDisconnectedError):
            self._tty.restore_mode()

    def read_events(self, timeout: float | None) -> list[InputEvent]:
        tty, display = self._tty, self._display
        events = self._parse_input(timeout)
        needs_redraw = display.handle_replies(self._parser.pop_replies())
        for key in [event for event in events if isinstance(event, Key)]:
            if key.name in ("ctrl+c", "ctrl+z", "ctrl+l"):
                events.remove(key)
                self.is_close_requested |= key.name == "ctrl+c"
                tty.is_suspend_requested |= key.name == "ctrl+z"
                tty.needs_reinitialization |= key.name == "ctrl+l"
        if tty.is_suspend_requested:
            self.leave_full_screen()
            tty.suspend_process()
        if tty.is_suspend_requested or tty.needs_reinitialization:
            tty.is_suspend_requested = tty.needs_reinitialization = False
            self.enter_full_screen()
        elif not (self._update_size(events) or needs_redraw):
            display.send_deferred_frame()
            return events
        return [Resize(*display.size), *events]

    def create_frame(self, display_settings: DisplaySettings) -> Frame:
        return self._display.create_frame(display_settings)

    def display_frame(self, frame: Frame) -> None:
        self._display.display_frame(frame)

    def _update_size(self, events: list[InputEvent]) -> bool:
        """Return whether the size has changed. Ahead of `events`, read it only after a signal."""
        may_have_changed = self._tty.consume_resize_signal() or not events
        return may_have_changed and self._display.update_size()

    def _parse_input(self, timeout: float | None) -> list[InputEvent]:
        parser, display = self._parser, self._display
        parser.is_reply_expected = display.flow_control.has_open_query or (
            display.is_detecting and display.detection_deadline != self._expired_detection_deadline
        )
        flush_deadline = self._get_flush_deadline()
        for deadline in (flush_deadline, display.get_wakeup_deadline()):
            if deadline is not None:
                remaining_seconds = max(deadline - monotonic(), 0)
                timeout = remaining_seconds if timeout is None else min(timeout, remaining_seconds)
        if text := self._tty.read(timeout):
            events = parser.flush() if self._is_held_escape_a_key(text) else []
            self._last_input_time, self._is_last_input_escape = monotonic(), text[-1] == "\x1b"
            return events + parser.feed(text)
        if flush_deadline is None or monotonic() < flush_deadline:
            return []
        if parser.is_holding_input and display.is_detecting:  # a silent terminal delays one key
            self._expired_detection_deadline = display.detection_deadline
            display.flow_control.abandon_queries()
        return parser.flush()

    def _get_flush_deadline(self) -> float | None:
        """Return the monotonic time at which to emit ambiguous input as keys, or None."""
        if self._parser.is_holding_input:
            stall_deadline = self._last_input_time + _REPLY_STALL_TIMEOUT_SECONDS
            return max(stall_deadline, self._display.detection_deadline)
        seconds = self._parser.timeout_seconds
        return None if seconds is None else self._last_input_time + seconds

    def _is_held_escape_a_key(self, text: str) -> bool:
        """Return whether an ESC held for a reply was typed, given the `text` that follows it."""
        return (
            self._parser.is_holding_input
            and self._is_last_input_escape
            and text[0] not in _REPLY_INTRODUCERS
            and monotonic() > self._last_input_time + terminal.input_parser.ESCAPE_TIMEOUT_SECONDS
        )

    def _discard_open_replies(self) -> None:
        """Wait briefly for unanswered queries, so that their replies do not reach the shell."""
        display, flow_control = self._display, self._display.flow_control
        deadline = (
            monotonic() + _EXIT_TIMEOUT_SECONDS
            if flow_control.has_replied
            else display.detection_deadline
        )
        while flow_control.has_open_query and (remaining_seconds := deadline - monotonic()) > 0:
            self._parser.feed(self._tty.read(remaining_seconds))
            for _ in filter(ATTRIBUTES_REPLY.fullmatch, self._parser.pop_replies()):
                flow_control.record_reply(monotonic())
