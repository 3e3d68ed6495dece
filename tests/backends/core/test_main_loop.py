from game.backends.core import main_loop
from game.backends.core.main_loop import MainLoop
from game.backends.headless import HeadlessDriver
from game.ui.core.frame import Frame
from game.ui.core.input import Mouse, Tick, parse_keys
from tests.support.echo_app import EchoApp


class ScriptedBackend:
    """A backend that returns one batch of events per read, and closes after the last."""

    def __init__(self, *batches):
        self.batches = [parse_keys(b) if isinstance(b, str) else b for b in batches]
        self.is_close_requested = False

    def read_events(self, timeout):
        self.is_close_requested = not self.batches
        return self.batches.pop(0) if self.batches else []

    def create_frame(self, display_settings):
        return Frame(40, 5, display_settings)

    def display_frame(self, frame):
        pass


def run_main_loop(*batches, app=None):
    app = app or EchoApp()
    MainLoop(app, ScriptedBackend(*batches)).run()
    return app


def test_key_during_auto_action_only_interrupts_it():
    app = run_main_loop("o", [Mouse("move", 1, 1)], "j", "k")
    assert app.received_events == ["o", "interrupted", "move@1,1", "k"]


def test_keys_sent_before_an_automatic_action_wait_for_its_end():
    class Brief(EchoApp):
        def step_auto_action(self):
            self.is_busy = False

    assert run_main_loop("ojk", app=Brief()).received_events == ["o", "j", "k"]


def test_danger_drops_the_keys_typed_ahead():
    assert run_main_loop("jdjj", "jj", "k").received_events == ["j", "d", "k"]


def test_only_the_last_of_many_mouse_moves_is_handled():
    assert run_main_loop([Mouse("move", x, 0) for x in range(9)]).received_events == ["move@8,0"]


def test_idle_waits_for_input_to_run_out_and_a_pause_is_reported_once(monkeypatch):
    monkeypatch.setattr(main_loop, "IDLE_PAUSE_SECONDS", 0)
    assert run_main_loop("jjj", [], [], []).hook_calls == ["idle", "pause"]


def test_frame_can_schedule_a_tick():
    class Animated(EchoApp):
        def draw(self, frame):
            frame.request_tick(0)

        def handle_event(self, event):
            self.is_finished = isinstance(event, Tick)

    assert run_main_loop([], [], app=Animated()).is_finished


def test_headless_drops_no_key_and_stops_at_the_end():
    headless = HeadlessDriver(EchoApp(), 30, 4)
    headless.send_keys("dj<esc>qk")
    assert "[d j escape q]" in headless.render_lines()[1]


class TimedActionApp(EchoApp):
    """Its automatic action has 600 steps. Each step and each frame advances a fake clock."""

    def __init__(self, frame_seconds):
        super().__init__()
        self.frame_seconds, self.now, self.step_count, self.frame_steps = frame_seconds, 0.0, 0, []

    def step_auto_action(self):
        self.now += 0.001
        self.step_count += 1
        self.is_busy = self.step_count < 600

    def draw(self, frame):
        self.now += self.frame_seconds
        self.frame_steps.append(self.step_count)


def test_slow_display_skips_frames_of_an_automatic_action_but_not_the_last(monkeypatch):
    frame_counts = []
    for frame_seconds in (0.001, 0.05):
        app = TimedActionApp(frame_seconds)
        monkeypatch.setattr(main_loop, "monotonic", lambda app=app: app.now)
        run_main_loop("o", *[[]] * 50, app=app)
        assert app.frame_steps[-1] == 600
        frame_counts.append(len(set(app.frame_steps)))
    assert frame_counts[0] > 30 and 3 <= frame_counts[1] <= 6
