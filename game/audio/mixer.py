"""Chooses the sound of each cue, and mixes the sounds of a turn into one stereo clip."""

from collections.abc import Iterable

import numpy as np

from game.audio.cues import Cue
from game.audio.synthesizer import Samples, get_samples, overlay_samples
from game.content.registry import cache_per_content, get_content
from game.content.schemas.sounds import SoundSpec

MAX_SOUNDS_PER_CLIP = 4
STAGGER_SECONDS = 0.07  # between the sounds of a clip, so that a blow and its reply are distinct


@cache_per_content
def _build_sound_index() -> dict[tuple[str, str], SoundSpec]:
    """Index the sounds by trigger and subject. Later entries win, so a mod's override built-ins."""
    return {
        (trigger, name): spec
        for spec in get_content().sound.values()
        for trigger in spec.on
        for name in (*spec.ids, *spec.tags) or ("*",)
    }


def find_sound(cue: Cue) -> SoundSpec | None:
    """Return the sound for the most specific part of `cue.subject`, or the trigger's default."""
    index = _build_sound_index()
    keys = ((cue.trigger, name) for name in (*cue.subject, "*"))
    return next((index[key] for key in keys if key in index), None)


def select_sounds(cues: Iterable[Cue]) -> list[tuple[SoundSpec, Cue]]:
    """Return the distinct sounds of highest priority in order, each with its loudest cue."""
    loudest: dict[str, tuple[SoundSpec, Cue]] = {}
    for cue in cues:
        spec = find_sound(cue)
        if spec and (spec.id not in loudest or cue.gain > loudest[spec.id][1].gain):
            loudest[spec.id] = spec, cue
    ranked_ids = sorted(loudest, key=lambda sound_id: -loudest[sound_id][0].priority)
    selected_ids = ranked_ids[:MAX_SOUNDS_PER_CLIP]
    return [entry for sound_id, entry in loudest.items() if sound_id in selected_ids]


def mix_sounds(sounds: list[tuple[SoundSpec, Cue]]) -> Samples:
    """Return `sounds` as samples of shape (count, 2), with a peak amplitude of at most 1."""
    clips = []
    for index, (spec, cue) in enumerate(sounds):
        channel_gains = np.array([min(1 - cue.pan, 1), min(1 + cue.pan, 1)], np.float32) * cue.gain
        clips.append((index * STAGGER_SECONDS, get_samples(spec.id)[:, None] * channel_gains))
    samples = overlay_samples(clips)
    samples /= max(float(np.abs(samples).max()), 1)
    return samples
