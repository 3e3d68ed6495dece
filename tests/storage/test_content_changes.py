"""Saves load after content is added, retuned or removed."""

import shutil

import pytest
from msgspec.structs import replace

from game.content.loader import load_builtin_tables
from game.content.registry import get_content, set_content
from game.core.errors import UserError
from game.engine.game import Game
from game.model import commands
from game.model.terrain import get_terrain_table
from game.storage import content_manifest
from game.storage.errors import SaveLoadError
from game.storage.migrations import FORMAT
from game.storage.session import Session
from tests.support.random_player import (
    get_session_hash,
    play_random_commands,
    start_session,
    wait_turns,
)
from tests.tools.create_save_fixture import FIXTURE_DIRECTORY


@pytest.fixture
def library():
    yield (ours := get_content())
    set_content(ours)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_late_save_of_each_format_opens_and_plays_on_every_floor(directory, version):
    """`python -m tests.tools.create_save_fixture` writes the save of a new format."""
    directory.path.mkdir()
    shutil.copy(FIXTURE_DIRECTORY / f"format-{version}.save", directory.path / "Late.save")
    saved = directory.open_session("Late")
    assert (saved.game.world.floor.floor_id, saved.notices) == ("D:24", [])
    session = Session.create_unsaved(saved.game)  # so that a bug is raised
    visited = list(session.game.stored_floors)
    assert len(visited) > 30
    for floor_id in [*visited, "D:25"]:
        assert session.execute_action(commands.Goto(floor_id)).ok
        play_random_commands(session, 3)


def test_retuned_and_added_content_does_not_disturb_a_save(directory, library):
    def get_terrain_ids(game: Game, floor_id):
        return [
            get_terrain_table().ids[code] for code in game.get_visited_floor(floor_id).terrain.flat
        ]

    session = start_session(directory)
    session.execute_action(commands.Goto("D:2"))
    before = [get_terrain_ids(session.game, floor_id) for floor_id in ("D:1", "D:2")]
    session.close()
    first, *rest = library.terrain.items()
    moss = replace(library.terrain["grass"], id="moss")
    tonic = replace(library.item["potion_of_healing"], id="potion_of_moss")
    set_content(
        replace(
            library,
            terrain=dict([first, ("moss", moss), *rest]),
            item={"potion_of_moss": tonic, **library.item},
            monster={kind: replace(spec, hp=spec.hp + 1) for kind, spec in library.monster.items()},
        )
    )
    session = directory.open_session("Ada")
    assert [get_terrain_ids(session.game, floor_id) for floor_id in ("D:1", "D:2")] == before
    assert session.execute_action(commands.Give("potion_of_moss")).ok
    wait_turns(session, 5)


def remove_content_entry(library, family, entry):
    remaining_entries = {
        key: spec for key, spec in getattr(library, family).items() if key != entry
    }
    return replace(library, **{family: remaining_entries})


@pytest.fixture
def populated_session(directory):
    """Return a session with entities on a stored floor, which resuming does not decode."""
    session = start_session(directory)
    session.execute_action(commands.SpawnEntity("monster", "yak_zombie"))
    session.execute_action(commands.SpawnEntity("item", "amulet_of_yendor"))
    session.execute_action(commands.Goto("D:2"))
    return session


@pytest.mark.parametrize(
    "removed_content",
    ["role archeologist", "monster yak", "template zombie", "item amulet_of_yendor"],
)
def test_save_that_references_removed_content_is_refused_by_id(
    directory, populated_session, library, removed_content
):
    populated_session.close()
    before, (family, entry) = directory.find_save("Ada").read_bytes(), removed_content.split()
    set_content(remove_content_entry(library, family, entry))
    with pytest.raises(SaveLoadError, match=f"this version lacks.*{family} '{entry}'"):
        directory.open_session("Ada")
    assert directory.find_save("Ada").read_bytes() == before


def test_removed_content_that_a_run_never_met_does_not_disturb_it(
    directory, populated_session, library
):
    populated_session.close()
    set_content(remove_content_entry(library, "monster", "ancient_lich"))
    assert get_session_hash(directory.open_session("Ada")) == get_session_hash(populated_session)


def test_reload_refuses_to_remove_referenced_content(populated_session, monkeypatch):
    kept = [table for table in load_builtin_tables() if table.id != "zombie"]
    monkeypatch.setattr(content_manifest, "load_builtin_tables", lambda: kept)
    with pytest.raises(UserError, match="needs the template 'zombie'"):
        populated_session.reload_content()
