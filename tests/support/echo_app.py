"""A minimal `App` that displays the events it receives. Runs in a terminal or window as
`__main__`.
"""

import sys
from pathlib import Path

from game.ui.core.colours import DisplaySettings
from game.ui.core.input import Key, Mouse, Paste


class EchoApp:
    """`q` finishes, `o` is busy until interrupted, `d` sets the danger flag and `!` raises."""

    def __init__(self, log_path=None, display_settings=None):
        self.display_settings = display_settings or DisplaySettings()
        self.is_finished = self.is_busy = self.has_danger_alert = False
        self.received_events, self.hook_calls = [], []
        self.log_path = log_path

    def handle_event(self, event):
        match event:
            case Key("!"):
                raise RuntimeError("a bug")
            case Key(name):
                self.received_events.append(name)
                self.is_finished, self.is_busy, self.has_danger_alert = (
                    name == key for key in "qod"
                )
            case Mouse(action, x, y):
                self.received_events.append(f"{action}@{x},{y}")
            case Paste(text):
                self.received_events.append(f"paste:{text}")

    def draw(self, frame):
        frame.draw_box(frame.area, f"{frame.width}x{frame.height}")
        frame.draw_text(1, 1, f"[{' '.join(self.received_events)}]", "red")
        frame.draw_text(1, 2, "busy" if self.is_busy else "ready", "white", "selected")
        frame.cursor = (1, 2)

    def step_auto_action(self):
        self.hook_calls.append("advance")

    def stop_auto_action(self):
        self.is_busy = False
        self.received_events.append("interrupted")

    def consume_danger_alert(self):
        had_danger_alert, self.has_danger_alert = self.has_danger_alert, False
        return had_danger_alert

    def on_idle(self, is_paused):
        self.hook_calls.append("pause" if is_paused else "idle")

    def close(self):
        if self.log_path:
            with self.log_path.open("a") as log:
                log.write(f"closed after {' '.join(self.received_events)}\n")


if __name__ == "__main__":
    if "--window" in sys.argv:
        from game.backends.sdl.backend import run_in_window as run_backend
    else:
        from game.backends.terminal.backend import run_in_terminal as run_backend

    run_backend(EchoApp(Path(sys.argv[1])))
