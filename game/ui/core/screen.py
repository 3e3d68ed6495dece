"""`Screen` base class and `ScreenStack`."""

from collections.abc import Callable

from game.audio.player import SoundPlayer
from game.ui.core.frame import Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.keymap import Keymap
from game.ui.core.settings import Settings


class Screen:
    """Base class of screens. The top screen receives input.

    Escape always closes the top screen, unless it is the only one.
    """

    is_opaque = False  # if True, lower screens are not drawn
    has_actions = False  # if True, `run_action` is implemented
    cancel_handler: Callable[[], object] | None = None  # replaces `close` on Escape
    stack: "ScreenStack"  # set by `ScreenStack.push`

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def handle_key(self, key: Key) -> None:
        pass

    def handle_mouse(self, mouse: Mouse) -> None:
        """Handle a `mouse` event that is not on one of the frame's buttons."""
        if mouse.action == "right_click":
            self.on_cancel()

    def handle_paste(self, text: str) -> None:
        pass

    def run_action(self, action: str) -> None:
        """Perform `action` as if its key had been pressed."""

    def on_tick(self) -> None:
        pass

    def on_cancel(self) -> None:
        (self.cancel_handler or self.close)()

    def close(self) -> None:
        self.stack.screens.remove(self)

    @property
    def is_busy(self) -> bool:
        """Whether an automatic action is running."""
        return False

    def step_auto_action(self) -> None:
        pass

    def stop_auto_action(self) -> None:
        pass

    def on_idle(self, is_paused: bool) -> None:
        pass

    def release_resources(self) -> None:
        """Close open files. Called when the program exits or the run is closed."""


class ScreenStack:
    """Stack of open screens. The program exits when it is empty."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.screens: list[Screen] = []
        self.sound_player = SoundPlayer()
        self.danger_alert = False  # if True, the backend discards buffered keys
        self.ignores_key_repeat = False  # set by danger, cleared by the next deliberate key press
        self.exit_message = ""  # printed after the backend has closed
        self.last_key = ""  # used to detect key auto-repeat

    @property
    def keymap(self) -> Keymap:
        return self.settings.keymap

    @property
    def top(self) -> Screen:
        return self.screens[-1]

    def push(self, screen: Screen) -> None:
        screen.stack = self
        self.screens.append(screen)

    @property
    def has_actions(self) -> bool:
        return any(screen.has_actions for screen in self.screens)

    def run_action(self, action: str) -> None:
        """Close screens until the top one has actions, and have it perform `action`."""
        while not self.top.has_actions:
            self.top.close()
        self.top.run_action(action)

    def clear(self) -> None:
        while self.screens:
            self.screens.pop().release_resources()

    def draw(self, frame: Frame) -> None:
        """Draw the topmost opaque screen, then the top screen.

        Panels in between are skipped, because overlapping panels are hard to read.
        """
        opaque_screens = [screen for screen in self.screens if screen.is_opaque]
        for screen in dict.fromkeys(opaque_screens[-1:] + self.screens[-1:]):
            frame.buttons.clear()  # only the top screen receives input
            frame.dialog_area = None
            screen.draw(frame)
