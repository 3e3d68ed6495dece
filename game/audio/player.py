"""Collects cues during input handling, and plays them once the frame has been shown."""

from collections import deque
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from game.audio.cues import Cue
    from game.audio.device import AudioDevice

MAX_PENDING_CUES = 256  # the latest, of a long automatic action
MIN_UNDROPPABLE_PRIORITY = 7


class SoundPlayer:
    """Imports nothing heavy and opens no device until a sound is due."""

    def __init__(self) -> None:
        self.pending_cues: deque[Cue] = deque(maxlen=MAX_PENDING_CUES)
        self._device: AudioDevice | None = None

    def play_pending_cues(self, volume: int) -> None:
        """Play and clear `pending_cues`, at `volume` percent."""
        if not self.pending_cues:
            return
        from game.audio.device import AudioDevice
        from game.audio.mixer import mix_sounds, select_sounds

        sounds = select_sounds(self.pending_cues)
        self.pending_cues.clear()
        self._device = self._device or AudioDevice()
        if sounds and volume and self._device.is_available:
            samples = mix_sounds(sounds)
            samples *= (volume / 100) ** 2  # loudness is closer to the square than to linear
            is_droppable = all(spec.priority < MIN_UNDROPPABLE_PRIORITY for spec, _ in sounds)
            self._device.play_clip(samples, is_droppable)

    def close(self) -> None:
        if self._device:
            self._device.close()
