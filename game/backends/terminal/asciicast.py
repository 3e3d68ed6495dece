"""Encodes frames as an asciicast v2 file: a JSON header line, then one JSON event per line."""

import json
from collections.abc import Iterable, Iterator

from game.backends.terminal.ansi_renderer import AnsiRenderer
from game.ui.core.frame import Frame

_HIDE_CURSOR = "\x1b[?25l"
_RESTORE_TERMINAL = "\x1b[0m\x1b[?25h\x1b[{row};1H\r\n"


def encode_asciicast(frames: Iterable[tuple[Frame, float]], title: str) -> Iterator[str]:
    """Yield the lines of the file. `frames` holds each frame and its duration in seconds."""
    renderer: AnsiRenderer | None = None
    seconds, height = 0.0, 0
    for frame, duration in frames:
        if renderer is None:
            settings, height = frame.display_settings, frame.height
            renderer = AnsiRenderer(settings.depth, settings.ascii)
            header = {"version": 2, "width": frame.width, "height": height, "title": title}
            yield json.dumps(header | {"env": {"TERM": "xterm-256color"}}) + "\n"
            yield _encode_event(0.0, _HIDE_CURSOR)
        yield _encode_event(seconds, renderer.render_frame(frame))
        seconds += duration
    yield _encode_event(seconds, _RESTORE_TERMINAL.format(row=height))


def _encode_event(seconds: float, output: str) -> str:
    return json.dumps([round(seconds, 3), "o", output], ensure_ascii=False) + "\n"
