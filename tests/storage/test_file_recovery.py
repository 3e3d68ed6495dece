"""No turn is lost when a save is replaced, restored from a backup, renamed or migrated."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from game.backends.headless import HeadlessDriver
from game.model import commands
from game.storage import migrations
from game.storage.errors import SaveLoadError
from game.ui.app import Application
from game.ui.core.settings import save_setting
from tests.support.random_player import (
    get_session_hash,
    play_until_death,
    start_session,
    wait_turns,
)


def read_files(save_directory):
    return {path: path.read_bytes() for path in save_directory.path.iterdir()}


def simulate_kill(save_directory, session):
    """Close `session`, and leave its files as SIGKILL would: with the log not checkpointed."""
    files = read_files(save_directory)
    session.close()
    for path, data in files.items():
        path.write_bytes(data)


def read_turn(save_directory, name):
    with closing(save_directory.open_session(name)) as session:
        return session.game.world.run.turn


def create_backup(save_directory):
    """Create the save Ada at turn 3, and return its bytes."""
    with closing(start_session(save_directory)) as session:
        wait_turns(session, 3)
    return save_directory.find_save("Ada").read_bytes()


def replace_by_rename(path, data):
    path.with_suffix(".sync").write_bytes(data)
    path.with_suffix(".sync").replace(path)


@pytest.mark.parametrize("replace_file", [replace_by_rename, Path.write_bytes])
@pytest.mark.parametrize("is_different", [False, True])
def test_open_save_survives_being_replaced(directory, replace_file, is_different):
    backup = create_backup(directory)
    session = directory.open_session("Ada")
    wait_turns(session, 20)
    if is_different:
        session.sync_to_disk()
    replace_file(directory.find_save("Ada"), backup)
    wait_turns(session, 20)
    session.close()
    expected_turns = {"Ada": 43} | ({"Ada-conflict-1": 3} if is_different else {})
    assert {
        run.name: read_turn(directory, run.name) for run in directory.list_summaries()
    } == expected_turns
    assert len(read_files(directory)) == len(expected_turns)
    assert bool(session.notices) == is_different


def test_foreign_file_that_replaces_an_open_save_is_kept_whole(directory):
    with closing(start_session(directory)) as session:
        replace_by_rename(directory.find_save("Ada"), data := b"not a database " * 500)
        wait_turns(session, 2)
    assert (read_turn(directory, "Ada"), directory.find_save("Ada-conflict-1").read_bytes()) == (
        2,
        data,
    )


def test_replaced_save_is_restored_when_idle(directory):
    backup = create_backup(directory)
    session = directory.open_session("Ada")
    wait_turns(session, 5)
    session.sync_to_disk()
    replace_by_rename(directory.find_save("Ada"), backup)
    wait_turns(session)
    session.run_idle_tasks()
    wait_turns(session)
    simulate_kill(directory, session)
    assert read_turn(directory, "Ada") == 10


@pytest.mark.parametrize("floor_ids", [[], ["D:2", "D:3"]])
def test_restored_backup_ignores_the_stale_log(directory, floor_ids):
    backup = create_backup(directory)
    session = directory.open_session("Ada")
    for floor_id in floor_ids:
        session.execute_action(commands.Goto(floor_id))
    wait_turns(session, 10)
    session.sync_to_disk()
    wait_turns(session, 10)
    simulate_kill(directory, session)
    newer_data = (path := directory.find_save("Ada")).read_bytes()
    path.write_bytes(backup)
    with closing(directory.open_session("Ada")) as restored_session:
        assert restored_session.game.world.run.turn == 3
        assert "set aside" in restored_session.notices[0]
    path.write_bytes(newer_data)
    assert read_turn(directory, "Ada") == 23


def test_log_is_applied_after_an_interrupted_checkpoint(directory):
    session = start_session(directory)
    session.execute_action(commands.Goto("D:2"))
    session.run_idle_tasks()
    wait_turns(session, 5)
    files, path = read_files(directory), directory.find_save("Ada")
    session.close()
    for file_path, data in files.items():
        file_path.write_bytes(data)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint")
    checkpointed_data = path.read_bytes()
    for offset in range(1024, len(checkpointed_data) + 1, 2048):
        partial_data = checkpointed_data[:offset] + files[path][offset:]
        for file_path, data in (files | {path: partial_data}).items():
            file_path.write_bytes(data)
        assert read_turn(directory, "Ada") == 5


@pytest.mark.parametrize("is_name_reused", [False, True])
def test_renamed_save_finds_its_log(directory, is_name_reused):
    start_session(directory, "Other").close()
    create_backup(directory)
    session = directory.open_session("Ada")
    wait_turns(session, 30)
    simulate_kill(directory, session)
    directory.find_save("Ada").rename(directory.path / "Bea.save")
    if is_name_reused:
        start_session(directory).close()
    assert (read_turn(directory, "Other"), read_turn(directory, "Bea")) == (0, 33)
    assert {path.suffix for path in read_files(directory)} == {".save"}


def test_save_alone_holds_every_turn_up_to_the_last_pause(directory):
    session = start_session(directory)
    wait_turns(session, 7)
    session.sync_to_disk()
    wait_turns(session, 2)
    simulate_kill(directory, session)
    (directory.path / "Ada.save-wal").unlink()
    assert read_turn(directory, "Ada") == 7


def test_log_size_is_bounded_without_a_pause(directory):
    with closing(start_session(directory)) as session:
        session.execute_action(commands.KillAll())
        wait_turns(session, 1100)
        assert (directory.path / "Ada.save-wal").stat().st_size < 1_000_000


def register_migration(monkeypatch, migrate_rows):
    monkeypatch.setitem(migrations.MIGRATIONS, migrations.FORMAT, migrate_rows)
    monkeypatch.setattr(migrations, "FORMAT", migrations.FORMAT + 1)


def test_migration_rewrites_parts_and_journal_once(directory, monkeypatch):
    session, journal_sizes = start_session(directory), []
    wait_turns(session, 2)
    expected_hash = get_session_hash(session)
    wait_turns(session)
    simulate_kill(directory, session)

    def migrate_rows(rows):
        journal_sizes.append(len(rows.journal))
        del rows.journal[max(rows.journal)]
        rows.parts["summary"] = rows.parts["summary"].replace(b"archeologist", b"digger")
        return rows

    register_migration(monkeypatch, migrate_rows)
    simulate_kill(directory, directory.open_session("Ada"))
    assert directory.list_summaries()[0].role == "digger"
    assert (get_session_hash(directory.open_session("Ada")), journal_sizes) == (expected_hash, [3])


@pytest.mark.parametrize("cause", ["newer format", "invalid migrated row", "migration error"])
def test_refused_save_and_its_log_are_unchanged(directory, monkeypatch, cause):
    session = start_session(directory)
    wait_turns(session, 3)
    simulate_kill(directory, session)
    if cause == "newer format":
        monkeypatch.setattr(migrations, "FORMAT", 0)
    elif cause == "migration error":
        register_migration(monkeypatch, lambda rows: 1 // 0)
    else:
        register_migration(
            monkeypatch, lambda rows: rows._replace(parts=rows.parts | {"head": b""})
        )
    files = read_files(directory)
    directory.list_summaries()
    with pytest.raises(SaveLoadError, match="left untouched"):
        directory.open_session("Ada")
    assert read_files(directory) == files


def test_unwritable_morgue_is_reported_and_the_score_is_recovered(directory):
    session = directory.create_session("Ada", "monk", "1", True)
    (directory.path / "morgue").touch()
    session.game.step(commands.SpawnEntity("monster", "ogre", 8))
    session.game.world.run.scored = True
    while session.game.world.run.outcome == "playing":
        wait_turns(session)
    app = Application()
    app.start_game(session)
    HeadlessDriver(app).send_keys("<enter>")
    assert "Cannot write the morgue file" in " ".join(HeadlessDriver(app).render_lines())
    session.close()
    (entry,) = directory.list_scores()
    (directory.path / "morgue").unlink()
    directory.open_session("Ada").close()
    assert directory.list_scores() == [entry]


def test_save_opens_where_the_file_uri_has_an_authority(directory, monkeypatch):
    """On Windows, `as_uri` puts the server of a network path in the authority."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path}")
    create_backup(directory)
    assert read_turn(directory, "Ada") == 3


def test_checkpoints_use_fullfsync(directory, monkeypatch):
    connections, connect = [], sqlite3.connect

    def record_connection(*args, **kwargs):
        connections.append(connect(*args, **kwargs))
        return connections[-1]

    monkeypatch.setattr(sqlite3, "connect", record_connection)
    with closing(start_session(directory)):
        assert connections[-1].execute("PRAGMA checkpoint_fullfsync").fetchone() == (1,)


def test_settings_and_morgue_files_are_synced(directory, monkeypatch):
    synced_inodes = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced_inodes.add(os.fstat(descriptor)[1]))
    save_setting(settings_path := directory.path / "settings.toml", "hints", False)
    with closing(directory.create_session("Ada", "monk", "1", False)) as session:
        play_until_death(session)
    for path in (settings_path, session.morgue_path, session.morgue_path.parent):
        assert path.stat().st_ino in synced_inodes
