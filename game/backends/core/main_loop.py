"""The event loop that runs an `App` on a `Backend`."""

import gc
import signal
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Protocol

from game.backends.core.key_repeat import KeyRepeatDetector
from game.mapgen.core.deadline import interrupt_generation_on_input
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Frame
from game.ui.core.input import App, InputEvent, Key, Mouse, Paste, Tick

IDLE_PAUSE_SECONDS = 1.0
BUSY_FRAME_SECONDS = 1 / 60
# An automatic action skips frames that would take more than this share of its time.
MAX_BUSY_RENDER_SHARE, MAX_BUSY_FRAME_SECONDS = 0.1, 0.2


class BackendUnavailableError(Exception):
    """The backend cannot run in this environment; the one-line message gives the reason."""


class TerminalDisconnectedError(Exception):
    """The terminal was closed or its connection was lost."""


class Backend(Protocol):
    """An input source and display for `MainLoop`."""

    is_close_requested: bool  # set when the player or the OS requests exit

    def read_events(self, timeout: float | None) -> list[InputEvent]:
        """Return pending events, waiting up to `timeout` seconds (indefinitely if None) for one."""

    def create_frame(self, display_settings: DisplaySettings) -> Frame: ...

    def display_frame(self, frame: Frame) -> None: ...


class MainLoop:
    """Dispatches events from a backend to an app and renders a frame after each."""

    def __init__(self, app: App, backend: Backend, *, infers_key_repeat: bool = True) -> None:
        """Pass `infers_key_repeat=False` if `backend` sets `Key.is_repeat` itself."""
        self._app, self._backend = app, backend
        self._event_queue: deque[InputEvent] = deque()
        self._repeat_detector = KeyRepeatDetector() if infers_key_repeat else None
        self._has_frozen_objects = False
        self._next_busy_frame_time = 0.0
        self._tick_deadline: float | None = None
        self._pause_deadline: float | None = monotonic() + IDLE_PAUSE_SECONDS

    def run(self) -> None:
        app = self._app
        self._render_frame()
        while self._is_running():
            if app.is_busy:
                self._advance_auto_action()
            elif self._event_queue:
                app.handle_event(self._event_queue.popleft())
                self._pause_deadline = monotonic() + IDLE_PAUSE_SECONDS
                if app.is_busy:
                    self._advance_auto_action()
            else:
                self._wait_for_event()
                continue
            if app.consume_danger_alert():
                self._enqueue_events(self._backend.read_events(0))
                self._discard_typeahead()
            is_frame_skipped = app.is_busy and monotonic() < self._next_busy_frame_time
            if not (app.is_finished or is_frame_skipped):
                self._render_frame()

    def _is_running(self) -> bool:
        return not (self._app.is_finished or self._backend.is_close_requested)

    def _render_frame(self) -> None:
        start_time = monotonic()
        frame = self._backend.create_frame(self._app.display_settings)
        self._app.draw(frame)
        self._backend.display_frame(frame)
        now = monotonic()
        busy_frame_seconds = min((now - start_time) / MAX_BUSY_RENDER_SHARE, MAX_BUSY_FRAME_SECONDS)
        self._next_busy_frame_time = start_time + busy_frame_seconds
        self._tick_deadline = (
            None if frame.tick_delay_seconds is None else now + frame.tick_delay_seconds
        )

    def _advance_auto_action(self) -> None:
        """Run the automatic action for `BUSY_FRAME_SECONDS`. Events queued earlier wait until it
        ends.
        """
        deadline = monotonic() + BUSY_FRAME_SECONDS
        while self._app.is_busy and self._is_running():
            self._app.step_auto_action()
            if monotonic() > deadline:
                break
        if self._app.is_busy:
            new_events = self._backend.read_events(0)
            self._enqueue_events(new_events)
            if any(map(_is_user_action, new_events)):
                self._discard_typeahead()
                self._app.stop_auto_action()

    def _poll_input(self) -> bool:
        """Enqueue pending events without blocking; return whether any event is queued."""
        self._enqueue_events(self._backend.read_events(0))
        return bool(self._event_queue)

    def _wait_for_event(self) -> None:
        if not self._poll_input():
            with interrupt_generation_on_input(self._poll_input):
                self._app.on_idle(is_paused=False)
            self._collect_garbage()
        while not self._event_queue and self._is_running() and not self._app.is_busy:
            now = monotonic()
            if self._tick_deadline is not None and now >= self._tick_deadline:
                self._event_queue.append(Tick())
            elif self._pause_deadline is not None and now >= self._pause_deadline:
                self._pause_deadline = None
                self._app.on_idle(is_paused=True)
                self._render_frame()  # `idle` may have logged a message, such as a save error
                gc.collect(1)  # collect while idle, to keep it out of key latency
            else:
                deadlines = [
                    deadline
                    for deadline in (self._tick_deadline, self._pause_deadline)
                    if deadline is not None
                ]
                self._enqueue_events(
                    self._backend.read_events(min(deadlines) - now if deadlines else None)
                )

    def _collect_garbage(self) -> None:
        """Free the reference cycles of the last command and of floor generation."""
        if not self._has_frozen_objects:
            gc.freeze()  # modules and content are permanent, and scanning them takes 40 ms
            self._has_frozen_objects = True
        gc.collect(0)

    def _enqueue_events(self, events: list[InputEvent]) -> None:
        for event in events:
            if self._event_queue and _is_hover(event) and _is_hover(self._event_queue[-1]):
                self._event_queue.pop()
            self._event_queue.append(self._mark_repeat(event) if isinstance(event, Key) else event)

    def _mark_repeat(self, key: Key) -> Key:
        """Return `key` with `is_repeat` inferred from its timing, unless the backend sets it."""
        if self._repeat_detector is None:
            return key
        return Key(key.name, self._repeat_detector.record_press(key.name, monotonic()))

    def _discard_typeahead(self) -> None:
        self._event_queue = deque(
            event for event in self._event_queue if not _is_user_action(event)
        )


def _is_hover(event: InputEvent) -> bool:
    return isinstance(event, Mouse) and event.action == "move"


def _is_user_action(event: InputEvent) -> bool:
    return isinstance(event, Key | Mouse | Paste) and not _is_hover(event)


@contextmanager
def close_on_signals(app: App, backend: Backend) -> Iterator[None]:
    """Defer termination signals to the next command boundary, and close `app` on exit."""

    def request_close(*_: object) -> None:
        backend.is_close_requested = True

    signal_names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
    signal_numbers = [
        signal_number for signal_number in signal.Signals if signal_number.name in signal_names
    ]
    previous_handlers = [
        signal.signal(signal_number, request_close) for signal_number in signal_numbers
    ]
    try:
        yield
    finally:
        app.close()
        for signal_number, handler in zip(signal_numbers, previous_handlers, strict=True):
            signal.signal(signal_number, handler)
