"""Writes morgue files, score entries and crash reports."""

import platform
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from game import __version__
from game.content.registry import get_content
from game.core.files import write_file_atomically
from game.descriptions.ending import format_ending, format_summary
from game.ecs.components import Creature, Inventory, Player
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.items import Item
from game.rules.challenges import get_challenges
from game.rules.item_stats import get_item_slot
from game.rules.naming import format_item_name
from game.rules.progression import compute_score
from game.rules.religion import get_god, get_piety
from game.rules.stats import get_stats
from game.storage.command_runner import Action
from game.storage.filenames import encode_file_stem, escape_unprintable
from game.storage.mods import activate_mods, get_active_mods
from game.storage.save_file import RunOrigin, SaveFile
from game.storage.save_summary import SaveSummary

MORGUE_MESSAGE_COUNT = 20
MORGUE_TEXT_WIDTH = 72


def summarize_run(name: str, game: Game) -> SaveSummary:
    world, run = game.world, game.world.run
    level, score = (
        world.get_component(PLAYER_ID, Creature).level,
        compute_score(world) if run.scored else 0,
    )
    floor_id = world.floor.floor_id
    return SaveSummary(
        name,
        run.role,
        run.seed,
        floor_id,
        run.turn,
        level,
        run.outcome,
        run.end_cause,
        score,
        subclass=world.get_component(PLAYER_ID, Player).subclass,
        god=god.id if (god := get_god(world)) else "",
        challenges=tuple(challenge.id for challenge in get_challenges(world)),
    )


def get_output_stem(name: str, origin: RunOrigin) -> str:
    """Return the stem of the morgue and report files of the run `name`."""
    return f"{encode_file_stem(name)[:50]}-{origin.started}"


def read_morgue(directory: Path, save_file: SaveFile) -> str:
    """Return the run's file in the morgue `directory`, or else the same text from `save_file`."""
    name = save_file.database.name
    with suppress(OSError, ValueError):
        return (directory / f"{get_output_stem(name, save_file.origin)}.txt").read_text("utf-8")
    previous_mods = get_active_mods()
    try:
        game = save_file.load_checkpoint().game
        return _format_morgue(summarize_run(name, game), game)
    finally:
        activate_mods(previous_mods)


def write_morgue(path: Path, name: str, game: Game) -> None:
    """Write the morgue file at `path` and, for a scored run, its score entry. Existing files are
    kept.
    """
    summary = summarize_run(name, game)
    if game.world.run.scored:
        _write_if_missing(path.with_suffix(".json"), summary.to_json())
    _write_if_missing(path, _format_morgue(summary, game).encode())


def _format_morgue(summary: SaveSummary, game: Game) -> str:
    world, run = game.world, game.world.run
    player, inventory = (
        world.get_component(PLAYER_ID, Player),
        world.get_component(PLAYER_ID, Inventory),
    )
    kills = sorted(run.kills.items(), key=lambda kill: -kill[1])
    visited_count = len(game.stored_floors) + 1
    sections = {
        "Epilogue" if run.outcome == "won" else "Tombstone": format_ending(
            world, summary.name, MORGUE_TEXT_WIDTH
        ),
        "Summary": format_summary(world, MORGUE_TEXT_WIDTH),
        "Pack": [
            f"{letter}  "
            f"{format_item_name(world, item)}"
            f"{_format_equipped_suffix(item) * (letter in inventory.equipped)}"
            for letter, item in sorted(inventory.items.items())
        ],
        "Subclass": [get_content().subclass[player.subclass].name] if player.subclass else [],
        "Talents": [get_content().talent[talent].name for talent in player.talents],
        "God": [f"{god.name}, {get_piety(world)} piety"] if (god := get_god(world)) else [],
        "Challenges": [challenge.name for challenge in get_challenges(world)],
        "Journal": [f"{note.floor_id:<11} {note.text}" for note in run.notes],
        "Slain": [f"{count:>4}  {kind.replace('_', ' ')}" for kind, count in kills],
        "Last messages": [
            f"{message.turn:>6}  {message.text}" for message in run.log[-MORGUE_MESSAGE_COUNT:]
        ],
    }
    lines = [
        f"Undervault: {summary.name}, level {summary.level} {run.role}",
        f"{run.end_cause[:1].upper()}{run.end_cause[1:]} on {summary.place}, turn {run.turn}.",
        f"Score: {summary.score if run.scored else 'unscored'}",
        f"Seed: {run.seed}",
        f"Strength {get_stats(world, PLAYER_ID).strength}, "
        f"{player.gold} gold, {visited_count} floors visited.",
    ]
    for title, rows in sections.items():
        lines += ["", title, *(f"  {row}".rstrip() for row in rows)] if rows else []
    return "".join(f"{escape_unprintable(line)}\n" for line in lines)


def _format_equipped_suffix(item: Item) -> str:
    return " (wielded)" if get_item_slot(item) == "weapon" else " (worn)"


def write_crash_report(
    path: Path, origin: RunOrigin, actions: Sequence[Action], error: Exception
) -> None:
    """Write the traceback of `error` and the `actions` that reproduce it."""
    lines = [
        "Undervault met a bug in the last of these commands, and undid it.",
        f"Version {__version__}, Python {platform.python_version()} on {platform.system()}",
        "",
        "".join(traceback.format_exception(error)),
        *(msgspec.json.encode(entry).decode() for entry in (origin, *actions)),
    ]
    _write_if_missing(path, "\n".join([*lines, ""]).encode(errors="backslashreplace"))


def _write_if_missing(path: Path, data: bytes) -> None:
    if not path.exists():
        write_file_atomically(path, data)
