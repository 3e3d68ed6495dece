"""Menu of the settings that can be changed in the game."""

from functools import partial
from typing import Any

from game import audio
from game.core.errors import UserError
from game.ui.core.capabilities import TEXT_TERMINAL
from game.ui.core.frame import Frame
from game.ui.core.screen import ScreenStack
from game.ui.core.settings import SETTING_RANGES, Settings, save_setting
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.prompts import ConfirmPrompt

SETTING_LABELS = {
    "hints": "Hints for newcomers",
    "gather": "Exploring picks things up",
    "animations": "Animations",
    "mouse": "Mouse",
    "colour_blind": "Colour-blind palette",
    "ascii": "ASCII characters only",
    "narrate": "Narrate, for a screen reader",
    "j_runs": "J runs south (journal is :)",
    "rainbow": "Rainbow bridge in colour",
    "sound": "Sound",
    "minimap": "Minimap",
}
VOLUME_STEP = 20
# The label, and the values that a click cycles through; 0 is automatic.
WINDOW_ZOOM_SETTINGS = {"map_zoom": ("Map zoom", range(11)), "zoom": ("Text zoom", range(6))}
TERMINAL_ZOOM_SETTINGS = {"terminal_zoom": ("Map zoom", SETTING_RANGES["terminal_zoom"])}


def toggle_setting(stack: ScreenStack, name: str) -> str:
    """Toggle the boolean setting `name` and save it. Return an error message, or "" on success."""
    return change_setting(stack, name, not getattr(stack.settings, name))


def change_setting(stack: ScreenStack, name: str, value: bool | int | str) -> str:
    """Set `name` to `value` and save it. Return an error message, or "" on success."""
    change: dict[str, Any] = {name: value}
    settings = stack.settings = stack.settings._replace(**change)
    try:
        if settings.path:
            save_setting(settings.path, name, value)
    except UserError as error:
        return f"Changed for now, but not kept. {error}"
    return ""


class SettingsMenu(Menu):
    def __init__(self, settings: Settings) -> None:
        self._capabilities = TEXT_TERMINAL
        path_note = f"Keys and the other settings are in {settings.path or 'settings.toml'}."
        super().__init__("Settings", self._build_entries(settings), [path_note], keep_open=True)

    def draw(self, frame: Frame) -> None:
        if frame.capabilities != self._capabilities:
            self._capabilities = frame.capabilities
            self.set_entries(self._build_entries(self.stack.settings))
        else:  # only labels can differ, so the selection is kept
            self.entries = self._build_entries(self.stack.settings)
        super().draw(frame)

    def _build_entries(self, settings: Settings) -> list[MenuEntry]:
        labels, zoom_settings = SETTING_LABELS, {}
        if self._capabilities.map_layer:
            labels, zoom_settings = labels | {"full_screen": "Full screen"}, WINDOW_ZOOM_SETTINGS
        elif self._capabilities.sprites:
            zoom_settings = TERMINAL_ZOOM_SETTINGS
        zoom_entries = [
            MenuEntry(
                f"    {label}: {getattr(settings, name) or 'automatic'}",
                partial(self._cycle_zoom, name, values),
            )
            for name, (label, values) in zoom_settings.items()
        ]
        return assign_hotkeys(
            [
                MenuEntry(
                    f"[{'x' if getattr(settings, name) else ' '}] {label}",
                    partial(self._toggle_entry, name),
                )
                for name, label in labels.items()
            ]
            + [MenuEntry(f"    Volume: {settings.volume}%", self._cycle_volume), *zoom_entries]
        )

    def _toggle_entry(self, name: str) -> None:
        def apply_toggle() -> None:
            self._show_error(toggle_setting(self.stack, name))

        is_clicked = not self.stack.last_key
        if name == "mouse" and is_clicked:
            question = "Turn the mouse off? Only the keyboard can turn it on again."
            self.stack.push(ConfirmPrompt(question, apply_toggle))
        else:
            apply_toggle()

    def _cycle_zoom(self, name: str, values: range) -> None:
        zoom = getattr(self.stack.settings, name) + 1
        self._show_error(change_setting(self.stack, name, zoom if zoom in values else values[0]))

    def _cycle_volume(self) -> None:
        volume = (self.stack.settings.volume // VOLUME_STEP * VOLUME_STEP) % 100 + VOLUME_STEP
        self._show_error(change_setting(self.stack, "volume", volume))
        if self.stack.settings.sound:
            self.stack.sound_player.pending_cues.append(audio.cues.Cue("hit"))  # a sample

    def _show_error(self, error_message: str) -> None:
        if error_message:
            self.intro = [[(error_message, "red")]]
