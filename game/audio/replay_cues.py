"""The cues of a replay. A recording names no weapon or monster, so default sounds play."""

from collections.abc import Iterable, Iterator

from game.audio.cues import Cue
from game.ecs import events
from game.ecs.world import PLAYER_ID


def build_replay_cues(recorded_events: Iterable[events.Event]) -> Iterator[Cue]:
    """Yield the cues of `recorded_events`, all of which the player saw."""
    for event in recorded_events:
        match event:
            case events.Attacked():
                yield Cue("hit" if event.hit else "miss")
            case events.Damaged() if event.entity == PLAYER_ID and event.amount:
                yield Cue("hurt")
            case events.Died():
                yield Cue("defeat" if event.entity == PLAYER_ID else "death")
            case events.Healed():
                yield Cue("heal")
            case events.LevelChanged():
                yield Cue("level_up")
            case events.DoorFound():
                yield Cue("secret")
            case events.VisualEffect(kind="missile"):
                yield Cue("throw")
            case events.VisualEffect(kind="blast"):
                yield Cue("blast")
            case events.VisualEffect(kind="rise"):
                yield Cue("summon")
