"""Renders a `SoundSpec` to mono samples."""

from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from game.content.registry import cache_per_content, get_content
from game.content.schemas.sounds import SoundLayer, SoundSpec, Waveform

Samples = NDArray[np.float32]

SAMPLE_RATE = 44_100
MIN_FADE_SECONDS = 0.002  # a faster change of amplitude is heard as a click
_RELEASE_FRACTION = 0.25  # of a note's length
_WAVETABLE_SIZE = 4096
# Amplitudes of the first harmonics. Omitting the rest limits aliasing and harshness.
_HARMONICS: dict[Waveform, list[float]] = {
    "sine": [1],
    "bell": [1],
    "triangle": [1, 0, -1 / 9, 0, 1 / 25],
    "square": [1, 0, 1 / 3, 0, 1 / 5, 0, 1 / 7],
    "saw": [1 / number for number in range(1, 13)],
}
_BELL_PARTIALS = ((1, 1), (2.76, 0.5), (5.4, 0.2))  # frequency ratio and amplitude of a free bar


@cache_per_content
def get_samples(sound_id: str) -> Samples:
    return synthesize_sound(get_content().sound[sound_id])


def synthesize_sound(spec: SoundSpec) -> Samples:
    """Return the samples of `spec`, with a peak amplitude of `spec.volume` percent."""
    rng = np.random.default_rng(crc32(spec.id.encode()))
    samples = overlay_samples(
        [
            (layer.start + index * layer.interval, _synthesize_note(layer, semitones, rng))
            for layer in spec.layers
            for index, semitones in enumerate(layer.notes)
        ]
    )
    samples *= spec.volume / 100 / max(float(np.abs(samples).max()), 1e-6)
    return samples


def overlay_samples(clips: list[tuple[float, Samples]]) -> Samples:
    """Return the sum of `clips`, each a start time in seconds and its samples."""
    offsets = [(round(start * SAMPLE_RATE), clip) for start, clip in clips]
    sample_count = max(offset + len(clip) for offset, clip in offsets)
    total = np.zeros((sample_count, *clips[0][1].shape[1:]), np.float32)
    for offset, clip in offsets:
        total[offset : offset + len(clip)] += clip
    return total


def _synthesize_note(layer: SoundLayer, semitones: float, rng: np.random.Generator) -> Samples:
    progress = np.linspace(0, 1, round(layer.length * SAMPLE_RATE), dtype=np.float32)
    seconds = progress * layer.length
    octaves = np.interp(progress, np.linspace(0, 1, len(layer.pitch)), np.log2(layer.pitch))
    vibrato_rate, vibrato_depth = layer.vibrato
    octaves += (semitones + vibrato_depth * np.sin(2 * np.pi * vibrato_rate * seconds)) / 12
    cycles = np.cumsum(np.exp2(octaves) / SAMPLE_RATE)

    envelope = np.exp(-layer.decay * progress) * (layer.gain / 100)
    envelope *= np.minimum(seconds / max(layer.attack, MIN_FADE_SECONDS), 1)
    envelope *= np.minimum((1 - progress) / _RELEASE_FRACTION, 1)
    envelope *= 0.6 + 0.4 * np.cos(2 * np.pi * layer.tremolo * seconds)
    note: Samples = (_sample_waveform(layer.wave, cycles, rng) * envelope).astype(np.float32)
    return note


def _sample_waveform(
    wave: Waveform, cycles: NDArray[np.float64], rng: np.random.Generator
) -> Samples:
    """Return the amplitude of `wave` at each phase in `cycles`."""
    if wave == "noise":
        # One random amplitude per cycle spreads a sine into a band that follows its pitch.
        amplitudes = rng.uniform(-2, 2, int(cycles[-1]) + 2)
        modulator = np.interp(cycles, np.arange(len(amplitudes)), amplitudes)
        return _sample_waveform("sine", cycles, rng) * modulator.astype(np.float32)
    partials = _BELL_PARTIALS if wave == "bell" else ((1, 1),)
    samples = np.zeros(len(cycles), np.float32)
    for ratio, amplitude in partials:
        indices = (cycles * (ratio * _WAVETABLE_SIZE)).astype(np.int64) % _WAVETABLE_SIZE
        samples += amplitude * _get_wavetable(wave)[indices]
    return samples


@cache
def _get_wavetable(wave: Waveform) -> Samples:
    phases = np.linspace(0, 2 * np.pi, _WAVETABLE_SIZE, endpoint=False)
    amplitudes = _HARMONICS[wave]
    table = np.sin(np.outer(phases, np.arange(len(amplitudes)) + 1)) @ amplitudes
    return np.array(table / np.abs(table).max(), np.float32)
