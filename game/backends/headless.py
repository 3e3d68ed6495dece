"""Drive an `App` without a display, for scripts, tests and screenshots."""

from collections.abc import Iterable
from pathlib import Path

from game.ui.core.capabilities import TEXT_TERMINAL, WINDOW
from game.ui.core.frame import Frame
from game.ui.core.input import App, InputEvent, parse_keys


class HeadlessDriver:
    """Runs automatic actions to completion and drops no key, so scripts are deterministic."""

    def __init__(self, app: App, width: int = 80, height: int = 24) -> None:
        self.app = app
        self.width, self.height = width, height

    def send_events(self, events: Iterable[InputEvent]) -> None:
        for event in events:
            if self.app.is_finished:
                return
            self.render_frame()  # mouse events refer to the last rendered frame
            self.app.handle_event(event)
            while self.app.is_busy and not self.app.is_finished:
                self.app.step_auto_action()
            self.app.consume_danger_alert()

    def send_keys(self, keys: str) -> None:
        """Send `keys`, in which `<esc>`, `<enter>`, `<ctrl+f>` and so on name special keys."""
        self.send_events(parse_keys(keys))

    def render_frame(self, tiled: bool = False) -> Frame:
        frame = Frame(
            self.width,
            self.height,
            self.app.display_settings._replace(animations=False),
            WINDOW if tiled else TEXT_TERMINAL,
        )
        self.app.draw(frame)
        return frame

    def render_lines(self) -> list[str]:
        return self.render_frame().get_lines()

    def save_png(self, path: Path, tiled: bool = True, zoom: int = 2) -> None:
        """Write a screenshot to `path`: the SDL view if `tiled`, otherwise the terminal view."""
        from game.backends.screenshot import save_png

        save_png(self.render_frame(tiled), path, zoom)
