import sys

import pytest
import tcod.event
from tcod.cffi import ffi, lib
from tcod.event import KeySym, Modifier, Scancode

from game.backends.sdl import input
from game.backends.sdl.backend import SdlBackend
from game.ui.app import Application
from game.ui.core.input import Key, Paste
from game.ui.core.settings import load_settings
from game.ui.screens.settings import SettingsMenu


@pytest.fixture
def window():
    lib.SDL_SetHint(b"SDL_VIDEO_DRIVER", b"offscreen")
    return SdlBackend()


@pytest.fixture
def press_key(window, monkeypatch):
    def send_key_events(key_name, modifiers, text):
        """Return the events for a press of the US key `key_name` that types `text`."""
        events = [
            tcod.event.KeyDown(scancode=Scancode[key_name], sym=KeySym[key_name], mod=modifiers),
            *([tcod.event.TextInput(text=text)] if text else []),
        ]
        monkeypatch.setattr(tcod.event, "wait", lambda _: events)
        return window.read_events(0)

    return send_key_events


@pytest.mark.parametrize(
    ("layout_letter", "key_name", "modifiers", "text", "expected"),
    [
        ("α", "Q", Modifier.NONE, ";", "q"),
        ("α", "SEMICOLON", Modifier.LSHIFT, "", ":"),  # dead key
        ("ש", "W", Modifier.NONE, "'", "w"),
        ("ฟ", "H", Modifier.NONE, "\u0e49", "h"),
        ("ش", "B", Modifier.NONE, "لا", "b"),
        ("क", "E", Modifier.NONE, "\u093e", "e"),
        ("ф", "SLASH", Modifier.NONE, ".", "/"),
        ("ф", "SLASH", Modifier.LSHIFT, ",", "?"),
        ("ф", "I", Modifier.CAPS, "Ш", "I"),
        ("ф", "F", Modifier.LCTRL, "", "ctrl+f"),
        ("ф", "SPACE", Modifier.NONE, "", "space"),
        ("ф", "KP_7", Modifier.NUM, "", "7"),
        ("ф", "KP_7", Modifier.NONE, "", "home"),
        ("a", "N2", Modifier.NONE, "é", "é"),
        ("a", "SLASH", Modifier.NONE, "-", "-"),
    ],
)
def test_only_non_latin_layouts_use_us_characters(
    press_key, monkeypatch, layout_letter, key_name, modifiers, text, expected
):
    monkeypatch.setattr(input, "get_layout_code_point", lambda _: ord(layout_letter))
    assert press_key(key_name, modifiers, text) == [Key(expected)]


def test_text_input_is_active_only_under_a_latin_layout(window, monkeypatch):
    for layout_letter, expected in (("α", False), ("a", True)):
        monkeypatch.setattr(
            input, "get_layout_code_point", lambda _, letter=layout_letter: ord(letter)
        )
        window.read_events(0)
        assert lib.SDL_TextInputActive(window.window.p) == expected


def test_screensaver_stays_enabled(window):
    assert lib.SDL_ScreenSaverEnabled()


def test_macos_accent_popup_is_disabled(window):
    assert not lib.SDL_GetHintBoolean(b"SDL_MAC_PRESS_AND_HOLD", True)


def test_command_v_pastes_on_macos(press_key, monkeypatch):
    lib.SDL_SetClipboardText(ffi.new("char[]", b"Ann"))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert press_key("V", Modifier.LGUI, "") == [Paste("Ann")]


@pytest.mark.parametrize(("platform", "expected"), [("darwin", "@"), ("linux", "alt+l")])
def test_left_option_types_characters_on_macos(press_key, monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert press_key("L", Modifier.LALT, "@") == [Key(expected)]


@pytest.mark.parametrize("is_repeat", [False, True])
def test_special_keys_and_text_have_the_sdl_repeat_flag(window, monkeypatch, is_repeat):
    flags = {"mod": Modifier.NONE, "repeat": is_repeat}
    events = [
        tcod.event.KeyDown(scancode=Scancode.UP, sym=KeySym.UP, **flags),
        tcod.event.KeyDown(scancode=Scancode.PERIOD, sym=KeySym.PERIOD, **flags),
        tcod.event.TextInput(text="."),
    ]
    monkeypatch.setattr(tcod.event, "wait", lambda _: events)
    assert window.read_events(0) == [Key("up", is_repeat), Key(".", is_repeat)]


def test_window_shortcuts_change_the_settings_that_the_open_menu_shows(window, press_key, tmp_path):
    app = Application(load_settings(tmp_path / "settings.toml"))
    app.push(SettingsMenu(app.settings))

    def send_shortcut(key_name, modifiers):
        for event in press_key(key_name, modifiers, ""):
            app.handle_event(event)
        app.draw(frame := window.create_frame(app.display_settings))
        return "\n".join(frame.get_lines())

    window.window.size = 1294, 782
    assert "Text zoom: 1" in send_shortcut("MINUS", Modifier.LCTRL)
    assert "Text zoom: automatic" in send_shortcut("N0", Modifier.LCTRL)
    assert "[x] Full screen" in send_shortcut("F11", Modifier.NONE)
    assert load_settings(tmp_path / "settings.toml").full_screen
    assert "[ ] Full screen" in send_shortcut("F11", Modifier.NONE)
