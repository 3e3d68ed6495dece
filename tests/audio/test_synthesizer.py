"""Measures every built-in sound."""

from itertools import combinations
from typing import get_args

import msgspec
import numpy as np
import pytest

from game.audio.cues import Cue
from game.audio.mixer import MAX_SOUNDS_PER_CLIP, find_sound, mix_sounds, select_sounds
from game.audio.synthesizer import SAMPLE_RATE, get_samples, synthesize_sound
from game.content.loader import RawTable, load_builtin_tables
from game.content.registry import get_content
from game.content.schemas.sounds import SoundSpec, SoundTrigger, Waveform
from game.content.validation import validate_tables
from game.storage.mods import ModSet, activate_mods

SOUND_IDS = sorted(get_content().sound)
WINDOW_LENGTH = 2048


def compute_spectrogram(samples):
    """Return the magnitudes in logarithmic bands over 2 seconds, as a unit vector."""
    padded = np.resize(np.pad(samples, (0, 2 * SAMPLE_RATE)), (43, WINDOW_LENGTH))
    power = np.abs(np.fft.rfft(padded)) ** 2
    band_starts = np.unique(np.geomspace(2, 600, 26).astype(int))
    magnitudes = np.sqrt(np.add.reduceat(power, band_starts, axis=1)).ravel()
    return magnitudes / np.linalg.norm(magnitudes)


def create_sound_table(**keys):
    layers = [{"wave": "saw", "pitch": [600, 300], "length": 0.1}]
    return RawTable("mod.toml", "sound", "squeak", {"on": ["voice"], "layers": layers} | keys)


def test_every_sound_is_short_audible_unclipped_and_starts_and_ends_in_silence():
    assert len(SOUND_IDS) >= 40
    for sound_id in SOUND_IDS:
        samples = get_samples(sound_id)
        peak = np.abs(samples).max()
        assert 0.04 <= len(samples) / SAMPLE_RATE <= 2, sound_id
        assert 0.1 <= peak <= 1, sound_id
        assert np.abs(samples[[0, 1, -2, -1]]).max() < 0.02 * peak, sound_id
        assert abs(samples.mean()) < 0.02 * peak, sound_id


def test_no_two_sounds_are_alike():
    spectrograms = {sound_id: compute_spectrogram(get_samples(sound_id)) for sound_id in SOUND_IDS}
    similar_pairs = [
        (first, second)
        for first, second in combinations(SOUND_IDS, 2)
        if spectrograms[first] @ spectrograms[second] > 0.95
    ]
    assert similar_pairs == []


@pytest.mark.parametrize("wave", get_args(Waveform))
def test_overlapping_notes_have_no_discontinuity(wave):
    layer = {"wave": wave, "pitch": [40], "length": 0.07, "attack": 0, "decay": 0}
    layer |= {"notes": [0, 3, 1], "interval": 0.031}
    spec = msgspec.convert({"id": "a", "name": "a", "on": ["hit"], "layers": [layer]}, SoundSpec)
    assert np.abs(np.diff(synthesize_sound(spec))).max() < 0.05


def test_every_trigger_has_a_sound_and_every_sound_can_be_chosen():
    sounds = get_content().sound.values()
    assert {trigger for spec in sounds for trigger in spec.on} == set(get_args(SoundTrigger))
    for spec in sounds:
        assert find_sound(Cue(spec.on[0], (*spec.ids, *spec.tags))) is spec


def test_a_crowded_turn_plays_its_most_important_sounds_without_clipping():
    cues = [Cue(trigger) for trigger in get_args(SoundTrigger)] * 20
    sounds = select_sounds(cues)
    assert len(sounds) == MAX_SOUNDS_PER_CLIP
    assert {"defeat", "victory"} <= {spec.id for spec, _ in sounds}
    assert np.abs(mix_sounds(sounds)).max() <= 1


def test_a_mod_adds_a_sound_that_takes_precedence():
    activate_mods(ModSet(tables=[create_sound_table(ids=["rat"])]))
    try:
        assert find_sound(Cue("voice", ("rat", "animal"))).id == "squeak"
        assert find_sound(Cue("voice", ("yak", "animal"))).id == "voice_animal"
    finally:
        activate_mods(ModSet())


def test_a_sound_for_an_unknown_id_is_an_error():
    errors = validate_tables([*load_builtin_tables(), create_sound_table(ids=["ratt"])])
    assert len(errors) == 1
    assert "ratt" in errors[0]
