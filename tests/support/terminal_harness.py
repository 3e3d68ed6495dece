"""Run `TerminalBackend` in this process against an emulated terminal, on a simulated clock."""

from collections import deque

from game.backends.terminal import backend, display
from game.backends.terminal.backend import TerminalBackend
from tests.support.graphics_terminal import GraphicsTerminal


class FakeTty:
    """Implements `Tty`. While `is_stalled` is set, output is buffered as by a slow link."""

    def __init__(self, terminal):
        self.terminal, self.time = terminal, 100.0
        self.is_suspend_requested = self.needs_reinitialization = False
        self.has_pending_output = self.is_stalled = False
        self.reports_cell_size = True
        self.input_chunks = deque()
        self.output = self._stalled_output = ""
        self.images_during_suspension = None

    def enter_raw_mode(self):
        pass

    def restore_mode(self):
        self.unread_input_at_exit = "".join(self.input_chunks)

    def suspend_process(self):
        self.images_during_suspension = len(self.terminal.images) + len(
            self.terminal.get_image_cells()
        )

    def consume_resize_signal(self):
        return True

    def get_size(self):
        return self.terminal.screen.columns, self.terminal.screen.lines

    def get_cell_size(self):
        return self.terminal.cell_size if self.reports_cell_size else (0, 0)

    def write(self, text):
        self.output += text
        self._stalled_output += text
        if not self.is_stalled:
            text, self._stalled_output = self._stalled_output, ""
            if replies := self.terminal.feed_output(text):
                self.input_chunks.append(replies)

    write_nonblocking = write

    def read(self, timeout):
        if self.input_chunks:
            return self.input_chunks.popleft()
        self.time += timeout
        return ""


class TerminalHarness:
    def __init__(self, monkeypatch, app, profile, columns=80, rows=24, **environment):
        self.app, self.terminal = app, GraphicsTerminal(profile, columns, rows)
        self.tty = FakeTty(self.terminal)
        for module in (backend, display):
            monkeypatch.setattr(module, "monotonic", lambda: self.tty.time)
        for name in ("NO_COLOR", "COLORTERM", "KONSOLE_VERSION", "LC_ALL", "LC_CTYPE"):
            monkeypatch.delenv(name, raising=False)
        for name, value in ({"TERM": "xterm-256color", "LANG": "C.UTF-8"} | environment).items():
            monkeypatch.setenv(name, value)
        self.backend = TerminalBackend(self.tty)
        self.backend.enter_full_screen()
        self.render_frame()

    def render_frame(self):
        display_settings = self.app.display_settings._replace(animations=False)
        self.frame = self.backend.create_frame(display_settings)
        self.app.draw(self.frame)
        self.backend.display_frame(self.frame)

    def process_input(self, *chunks, seconds=0.05):
        """Queue `chunks`, then handle input and draw frames for `seconds` of simulated time."""
        self.tty.input_chunks += chunks
        deadline = self.tty.time + seconds
        while self.tty.input_chunks or self.tty.time < deadline:
            for event in self.backend.read_events(max(deadline - self.tty.time, 1e-6)):
                self.app.handle_event(event)
                while self.app.is_busy:
                    self.app.step_auto_action()
                self.render_frame()

    def assert_screen_matches(self):
        self.terminal.assert_shows_frame(self.frame)
