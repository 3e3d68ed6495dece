"""The root UI object that backends drive.

Slow imports are deferred until a run is opened, so that the title screen appears immediately.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from game.ui import screens
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Area, Button, Frame
from game.ui.core.input import InputEvent, Key, Mouse, Paste, Resize, SettingChange, Tick
from game.ui.core.settings import Settings
from game.ui.screens.game_host import GameHost
from game.ui.widgets.buttons import ACTION_PREFIX, create_key_button, highlight_area
from game.ui.widgets.text import KEY_COLOUR, draw_line, wrap_text
from game.ui.widgets.tooltip import draw_tooltip

if TYPE_CHECKING:
    from game.debug.console import Console
    from game.storage.playback import Playback
    from game.storage.save_directory import SaveDirectory
    from game.storage.session import Session

MIN_WIDTH, MIN_HEIGHT = 40, 12


class Application(GameHost):
    """Screen stack that implements the `App` protocol."""

    def __init__(
        self,
        settings: Settings | None = None,
        save_directory: "SaveDirectory | None" = None,
        console_factory: "Callable[[Session], Console] | None" = None,
    ) -> None:
        super().__init__(settings or Settings())
        self.save_directory, self.console_factory = save_directory, console_factory
        self.is_scripted = False
        self._is_too_small = False
        self._buttons: list[Button] = []  # of the last frame
        self._dialog_area: Area | None = None  # of the last frame
        self._hover: Mouse | None = None  # the last pointer motion, until a key or a click

    def show_title(self) -> None:
        from game.ui.screens.title import TitleScreen

        self.clear()
        if self.save_directory:
            self.push(TitleScreen(self.save_directory, self.start_game))

    def start_game(self, session: "Session") -> None:
        from game.ui.screens.game import GameScreen

        self.clear()
        self.push(GameScreen(session, self))

    def create_console(self, session: "Session") -> "Console":
        from game.debug.console import Console

        return (self.console_factory or Console)(session)

    def show_replay(self, playback: "Playback") -> None:
        """Replace all screens with a viewer for `playback`."""
        from game.ui.screens.replay import ReplayViewer

        self.clear()
        self.push(ReplayViewer(playback))

    @property
    def display_settings(self) -> DisplaySettings:
        return self.settings.display_settings

    @property
    def is_finished(self) -> bool:
        return not self.screens

    @property
    def is_busy(self) -> bool:
        return bool(self.screens) and self.top.is_busy

    def handle_event(self, event: InputEvent) -> None:
        """Dispatch `event` to the top screen; only the save key works below the minimum size."""
        if isinstance(event, Key):
            if event.is_repeat and self.ignores_key_repeat:
                return
            self.ignores_key_repeat = False
        self.last_key = event.name if isinstance(event, Key) else ""
        if isinstance(event, Key | Mouse):
            self._hover = None
        match event:
            case Resize(width, height):
                self._check_size(width, height)
            case SettingChange(name, value):
                screens.settings.change_setting(self, name, value)
            case Key() if self._is_too_small:
                if self.keymap.get_action(event) == "save":
                    self.clear()
            case Mouse("click") if self._is_too_small and self._find_button(event):
                self.clear()
            case _ if self._is_too_small:
                pass
            case Key("escape"):
                self.top.on_cancel()
            case Key(name) if self._is_merged_escape(event):
                self.top.on_cancel()
                if not self.is_finished:  # Escape may have closed the last screen
                    self.handle_event(Key(name.removeprefix("alt+")))
            case Key():
                self.top.handle_key(event)
            case Mouse() if self.settings.mouse:
                self._handle_mouse(event)
            case Paste(text):
                self.top.handle_paste(text)
            case Tick():
                self.top.on_tick()

    def draw(self, frame: Frame) -> None:
        self._check_size(frame.width, frame.height)
        if not self._is_too_small:
            super().draw(frame)
            self._buttons, self._dialog_area = frame.buttons, frame.dialog_area
            self._draw_hover(frame)
            return
        self.stop_auto_action()
        save_button = create_key_button(self.keymap["save"], self.keymap.get_primary_key("save"))
        size_warning = [
            (f"Too small: Undervault needs {MIN_WIDTH}x{MIN_HEIGHT}. ", "grey"),
            (save_button, KEY_COLOUR),
            (" saves and exits.", "grey"),
        ]
        self._buttons = frame.buttons
        for y, line in enumerate(wrap_text(size_warning, frame.width)):
            draw_line(frame, 0, y, line, frame.width)

    def step_auto_action(self) -> None:
        self.top.step_auto_action()

    def stop_auto_action(self) -> None:
        if self.is_busy:
            self.top.stop_auto_action()

    def consume_danger_alert(self) -> bool:
        danger_alert, self.danger_alert = self.danger_alert, False
        self.ignores_key_repeat |= danger_alert
        return danger_alert

    def on_idle(self, is_paused: bool) -> None:
        self.sound_player.play_pending_cues(self.settings.volume)
        for screen in list(self.screens):
            screen.on_idle(is_paused)

    def close(self) -> None:
        self.sound_player.close()
        self.clear()

    def _find_button(self, mouse: Mouse) -> Button | None:
        return next(
            (b for b in reversed(self._buttons) if b.area.contains_point(mouse.x, mouse.y)), None
        )

    def _handle_mouse(self, mouse: Mouse) -> None:
        button = self._find_button(mouse)
        if mouse.action == "move":
            self._hover = mouse
            self.top.handle_mouse(Mouse("move", -1, -1) if button else mouse)
        elif button and mouse.action == "click":
            if isinstance(button.on_click, str):
                _, is_action, action = button.on_click.partition(ACTION_PREFIX)
                if is_action:
                    self.run_action(action)
                else:
                    self.handle_event(Key(button.on_click))
            elif button.on_click:
                button.on_click()
        elif button and button.on_right_click and mouse.action == "right_click":
            button.on_right_click()
        elif mouse.action == "click" and self._is_outside_dialog(mouse):
            self.top.on_cancel()
        else:
            self.top.handle_mouse(mouse)

    def _is_outside_dialog(self, mouse: Mouse) -> bool:
        area = self._dialog_area
        return bool(area and not self.top.is_opaque and not area.contains_point(mouse.x, mouse.y))

    def _draw_hover(self, frame: Frame) -> None:
        if button := self._hover and self._find_button(self._hover):
            if button.on_click:
                highlight_area(frame, button.area)
            if button.tooltip:
                # A tooltip over the button's own panel would remove that panel.
                panel = next(filter(button.area.overlaps_area, frame.panels), button.area)
                anchor = button.area._replace(y=panel.y, height=panel.height)
                draw_tooltip(frame, anchor, button.tooltip())

    def _is_merged_escape(self, key: Key) -> bool:
        """Return whether `key` is Escape followed by another key.

        Under tmux or SSH both may arrive in one read, which is also how terminals encode Alt.
        """
        return key.name[:-1] == "alt+" and not self.keymap.get_action(key)

    def _check_size(self, width: int, height: int) -> None:
        self._is_too_small = width < MIN_WIDTH or height < MIN_HEIGHT
