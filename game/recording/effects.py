"""Converts between the events that the map animates and their recorded form."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

import msgspec

from game.ecs import events
from game.ecs.world import PLAYER_ID, World
from game.recording.frames import RecordedEffect
from game.rules.player_knowledge import is_cell_visible


def capture_effects(world: World, perceived_entities: Collection[int]) -> Iterator[RecordedEffect]:
    """Yield the effects of the last command, omitting creatures that the player cannot see."""
    entities = {PLAYER_ID, *perceived_entities} | {
        event.entity
        for event in world.command_events
        if isinstance(event, events.Died) and is_cell_visible(world, event.position)
    }
    for event in world.command_events:
        match event:
            case events.VisualEffect():
                yield RecordedEffect(event.kind, event.cells, event.colour)
            case events.Attacked() if event.defender in entities:
                kind = "strike" if event.hit else "miss"
                yield RecordedEffect(kind, entity=event.defender, value=event.attacker)
            case events.Damaged() if event.entity in entities:
                yield RecordedEffect("damage", entity=event.entity, value=event.amount)
            case events.Healed() if event.entity in entities:
                yield RecordedEffect("heal", entity=event.entity, value=event.amount)
            case events.Died() if event.entity in entities:
                yield RecordedEffect("death", (event.position,), entity=event.entity)
            case events.LevelChanged() if event.level > event.previous_level:
                yield RecordedEffect("level", entity=event.entity, value=event.level)
            case events.DoorFound() if is_cell_visible(world, event.position):
                yield RecordedEffect("secret", (event.position,))


def restore_events(effects: Iterable[RecordedEffect]) -> Iterator[events.Event]:
    """Yield an event for each of `effects` that this version can animate."""
    for kind, cells, colour, entity, value in effects:
        match kind:
            case "strike" | "miss":
                yield events.Attacked(value, entity, kind == "strike")
            case "damage":
                yield events.Damaged(entity, value, None)
            case "heal":
                yield events.Healed(entity, value)
            case "death":
                yield events.Died(entity, cells[0], None)
            case "level":
                yield events.LevelChanged(entity, value - 1, value)
            case "secret":
                yield events.DoorFound(cells[0])
            case _:
                with suppress(msgspec.ValidationError):
                    keys = {"kind": kind, "cells": cells, "colour": colour}
                    yield msgspec.convert(keys, events.VisualEffect)
