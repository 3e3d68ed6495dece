"""Turn-by-turn review of the last turns before a death."""

from collections.abc import Callable

from game.engine.game import Game
from game.ui.core.frame import Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.keymap import MOVE_DIRECTIONS
from game.ui.core.screen import Screen
from game.ui.hud.layout import HudLayout
from game.ui.hud.message_log import MessageLog
from game.ui.widgets.text import format_key_hints


class DeathReviewScreen(Screen):
    """Steps through `states`; play can be restarted from any but the last."""

    is_opaque = True

    def __init__(self, states: list[Game], on_retry: Callable[[Game], None]) -> None:
        self.states, self.on_retry = states, on_retry
        self.index = len(states) - 1
        self.layout = HudLayout()

    def draw(self, frame: Frame) -> None:
        world, remaining_turns = self.states[self.index].world, len(self.states) - 1 - self.index
        lines = MessageLog(world.run.log[-40:]).format_rows(frame.width)
        turn_label = f"{remaining_turns} before the end  " if remaining_turns else "The end  "
        key_hints = format_key_hints(
            ("Left Right", "step"),
            *[("r", "retry from here")] * bool(remaining_turns),
            ("Esc", "back"),
        )
        self.layout.draw(
            frame, world, self.stack.keymap, lines, footer=[(turn_label, "white"), *key_hints]
        )

    def handle_key(self, key: Key) -> None:
        if key.name == "r" and self.index < len(self.states) - 1:
            self.on_retry(self.states[self.index])
        elif step := MOVE_DIRECTIONS.get(self.stack.keymap.get_action(key)):
            self._move_index(step[0] or step[1])

    def handle_mouse(self, mouse: Mouse) -> None:
        if mouse.action == "right_click":
            self.close()
        else:
            self._move_index({"wheel_up": -1, "wheel_down": 1}.get(mouse.action, 0))

    def _move_index(self, offset: int) -> None:
        self.index = max(0, min(self.index + offset, len(self.states) - 1))
