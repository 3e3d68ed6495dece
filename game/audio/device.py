"""Plays clips on SDL's default audio device."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import tcod.sdl.audio
from tcod.cffi import lib

from game.audio.synthesizer import SAMPLE_RATE, Samples

STREAM_COUNT = 3  # clips that can overlap; each gets this share of full scale, so none clips
MAX_DELAY_SECONDS = 0.15  # under a held key, a clip that would start later is dropped
RELEASE_SECONDS = 10  # an open device mixes silence, so it is closed after this long unused
_STDERR_DESCRIPTOR = 2


class AudioDevice:
    """Opens the device on demand. If there is none, it stays silent and prints nothing."""

    def __init__(self) -> None:
        self.is_available = True
        self._streams: list[tcod.sdl.audio.AudioStream] = []
        self._resources = ExitStack()
        self._lock = threading.Lock()  # `_release_timer` calls `close` from its own thread
        self._release_timer: threading.Timer | None = None

    def play_clip(self, samples: Samples, is_droppable: bool = True) -> None:
        """Queue stereo `samples`, whose peak is at most 1, and return at once."""
        with self._lock:
            if not self.is_available:
                return
            try:
                stream = min(self._streams or self._open_streams(), key=_get_queued_seconds)
                if not is_droppable or _get_queued_seconds(stream) <= MAX_DELAY_SECONDS:
                    stream.queue_audio(samples / STREAM_COUNT)
                    stream.flush()  # the resampler would hold back the last samples
            except RuntimeError:
                self.is_available = False
                self._release_resources()
                return
            self._restart_release_timer()

    def close(self) -> None:
        with self._lock:
            self._release_resources()

    def _open_streams(self) -> list[tcod.sdl.audio.AudioStream]:
        # ALSA and JACK print to the descriptor, on opening and on underruns, over the game screen.
        self._resources.enter_context(_discard_stderr())
        lib.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")  # the main loop handles them
        device = tcod.sdl.audio.get_default_playback().open(np.float32, 2, SAMPLE_RATE)
        self._resources.callback(device.close)
        for _ in range(STREAM_COUNT):
            self._streams.append(device.new_stream(np.float32, 2, SAMPLE_RATE))
            self._resources.callback(self._streams[-1].close)
        return self._streams

    def _restart_release_timer(self) -> None:
        if self._release_timer:
            self._release_timer.cancel()
        self._release_timer = threading.Timer(RELEASE_SECONDS, self.close)
        self._release_timer.daemon = True
        self._release_timer.start()

    def _release_resources(self) -> None:
        if self._release_timer:
            self._release_timer.cancel()
        self._resources.close()
        self._streams = []


def _get_queued_seconds(stream: tcod.sdl.audio.AudioStream) -> float:
    return stream.queued_samples / SAMPLE_RATE


@contextmanager
def _discard_stderr() -> Iterator[None]:
    try:
        saved_descriptor = os.dup(_STDERR_DESCRIPTOR)
    except OSError:  # the process has no standard error
        yield
        return
    null_descriptor = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null_descriptor, _STDERR_DESCRIPTOR)
    os.close(null_descriptor)
    try:
        yield
    finally:
        os.dup2(saved_descriptor, _STDERR_DESCRIPTOR)
        os.close(saved_descriptor)
