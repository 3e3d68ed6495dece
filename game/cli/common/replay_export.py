"""Writes a replay as an asciicast file."""

import json
from collections.abc import Iterator
from pathlib import Path

from game.backends.terminal.asciicast import encode_asciicast
from game.cli.common.parallel import track_progress
from game.core.errors import UserError
from game.core.files import write_file_atomically
from game.storage.playback import Playback
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Frame
from game.ui.render.map_renderer import MapRenderer
from game.ui.screens.replay import draw_playback

EXPORT_SIZE = 80, 24
# How long an exported frame lasts: usually, with a new message, and at a gap or the end.
FRAME_SECONDS, MESSAGE_SECONDS, PAUSE_SECONDS = 0.05, 0.25, 3.0


def export_asciicast(
    playback: Playback, path: Path, settings: DisplaySettings, as_json: bool
) -> None:
    settings = settings._replace(
        animations=False, depth="truecolor" if settings.depth == "auto" else settings.depth
    )
    frames = track_progress(_render_frames(playback, settings), playback.last_index + 1, "frame")
    text = "".join(encode_asciicast(frames, f"Undervault: {playback.name}"))
    try:
        write_file_atomically(path, text.encode())
    except OSError as error:
        raise UserError(f"{path}: cannot be written: {error.strerror}") from None
    result = {"file": str(path), "commands": playback.last_index, "notice": playback.notice}
    summary = f"Wrote {path}. {playback.notice}"
    print(json.dumps(result) if as_json else summary.strip())


def _render_frames(playback: Playback, settings: DisplaySettings) -> Iterator[tuple[Frame, float]]:
    """Yield each frame of `playback` with its duration in seconds."""
    map_renderer, previous_messages = MapRenderer(), playback.frame.messages
    while True:
        frame, recorded = Frame(*EXPORT_SIZE, settings), playback.frame
        footer = f"{playback.name} the {recorded.scene.role}"
        draw_playback(frame, map_renderer, playback, [(footer, "grey")])
        is_last = playback.frame_index == playback.last_index
        if is_last or playback.is_at_gap:
            yield frame, PAUSE_SECONDS
        else:
            yield (
                frame,
                FRAME_SECONDS if recorded.messages == previous_messages else MESSAGE_SECONDS,
            )
        if is_last:
            return
        previous_messages = recorded.messages
        playback.seek_to(playback.frame_index + 1)
