"""Schemas for synthesised sound effects."""

from typing import Annotated, Literal

from msgspec import Meta

from game.content.schemas.base import Entry, Percent, Schema

SoundTrigger = Literal[
    "step", "hit", "miss", "hurt", "death", "voice", "snore", "silence",
    "throw", "land", "shatter", "bolt", "blast", "summon", "terrain", "fixture", "search", "secret",
    "pick_up", "drop", "buy", "equip", "unequip", "use", "cast", "heal", "status", "talent",
    "level_up", "floor", "low_health", "defeat", "victory",
]  # fmt: skip
Waveform = Literal["sine", "triangle", "square", "saw", "bell", "noise"]

Hertz = Annotated[float, Meta(ge=20, le=10_000)]
ModulationHertz = Annotated[float, Meta(ge=0, le=200)]
Seconds = Annotated[float, Meta(ge=0, le=1)]
Semitones = Annotated[float, Meta(ge=-24, le=24)]
SubjectId = Annotated[
    str, Meta(extra={"ref": "monster item item_class spell status fixture terrain role"})
]


class SoundLayer(Schema, frozen=True, kw_only=True):
    """One oscillator and its envelope."""

    wave: Waveform
    # Frequencies to glide through. For `noise`, the centre of the band.
    pitch: Annotated[tuple[Hertz, ...], Meta(min_length=1, max_length=8)]
    length: Annotated[float, Meta(ge=0.01, le=1.5)]  # of each note, in seconds
    start: Seconds = 0  # delay before the first note
    attack: Seconds = 0.004  # fade-in time
    decay: Annotated[float, Meta(ge=0, le=20)] = 3  # exponential rate; 0 sustains the note
    gain: Percent = 100  # relative to the other layers
    # Each note repeats the layer, transposed by this many semitones.
    notes: Annotated[tuple[Semitones, ...], Meta(min_length=1, max_length=8)] = (0,)
    interval: Annotated[float, Meta(ge=0, le=0.5)] = 0.08  # seconds between notes; 0 is a chord
    vibrato: tuple[ModulationHertz, Semitones] = (0, 0)  # rate and depth
    tremolo: ModulationHertz = 0  # rate of amplitude modulation


class SoundSpec(Entry, frozen=True, kw_only=True):
    """A sound effect. With neither `ids` nor `tags`, it is the default for its triggers."""

    on: Annotated[tuple[SoundTrigger, ...], Meta(min_length=1)]
    ids: tuple[SubjectId, ...] = ()  # plays for these subjects
    tags: tuple[str, ...] = ()  # plays for subjects with one of these tags, elements or forces
    volume: Percent = 70  # peak amplitude
    priority: Annotated[int, Meta(ge=0, le=9)] = 3  # the highest play when a turn has too many
    layers: Annotated[tuple[SoundLayer, ...], Meta(min_length=1, max_length=8)]
