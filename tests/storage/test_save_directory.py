"""Save names, locking, and corrupt or foreign files."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from game.core.errors import UserError
from game.model import commands
from game.storage.errors import SaveLoadError
from tests.support.random_player import (
    close_without_snapshot,
    get_session_hash,
    play_random_commands,
    start_session,
    wait_turns,
)

NAMES = ["../../up", "C:\\x", "NUL", "con.txt", ".", "a?b#c%20", "Zoë O'Neil", "勇者", "🐀" * 60]


def set_pragma(path, setting):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA {setting}")


def test_any_name_maps_to_one_file_in_the_directory(directory):
    for name in NAMES:
        start_session(directory, name).close()
        assert directory.open_session(name).name == name
    files = [path for path in directory.path.parent.rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {directory.path}
    assert not set("".join(path.name for path in files)) & set('<>:"/\\|?*')


@pytest.mark.parametrize("name", ["", "  ", "x" * 61, "a\x1b[2Jb", "a\udcff", "a\u202eb"])
def test_a_name_that_cannot_be_shown_is_refused(directory, name):
    with pytest.raises(UserError, match="name") as refusal:
        start_session(directory, name)
    assert str(refusal.value).isprintable()


def test_a_save_is_never_overwritten_however_its_name_is_typed(directory):
    start_session(directory, "Zoë").close()
    before = directory.find_save("Zoë").read_bytes()
    with pytest.raises(UserError, match="already"):
        start_session(directory, "ZOE\u0308 ", seed="2")
    assert directory.find_save("Zoë").read_bytes() == before
    assert directory.find_unused_name("zoë") == "zoë-2"


def test_log_of_a_deleted_save_is_not_applied_to_a_new_one(directory):
    session = start_session(directory)
    wait_turns(session, 5)
    log = directory.path / "Ada.save-wal"
    stale_log = log.read_bytes()
    session.close()
    directory.find_save("Ada").unlink()
    log.write_bytes(stale_log)
    session = start_session(directory, seed="2")
    session.close()
    assert get_session_hash(directory.open_session("Ada")) == get_session_hash(session)


def test_an_open_save_is_refused_by_name_until_it_is_closed(directory):
    session = start_session(directory)
    with pytest.raises(SaveLoadError, match="'Ada' is open in another copy"):
        directory.open_session("Ada")
    assert "another copy" in directory.list_summaries()[0].problem
    wait_turns(session)
    session.close()
    assert [(run.turn, run.problem) for run in directory.list_summaries()] == [(1, "")]


@pytest.mark.parametrize(
    ("corrupt_file", "expected_message"),
    [
        (lambda path: path.write_text("Dear diary, " * 99), "not an Undervault save"),
        (lambda path: path.write_bytes(b""), "not an Undervault save"),
        (lambda path: set_pragma(path, "application_id = 7"), "not an Undervault save"),
        (lambda path: set_pragma(path, "user_version = 99"), "newer version"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_bad_file_is_named_and_left_alone_and_the_others_load(
    directory, corrupt_file, expected_message
):
    for name in ("Good", "Bad"):
        start_session(directory, name).close()
    corrupt_file(path := directory.find_save("Bad"))
    before = path.read_bytes()
    with pytest.raises(SaveLoadError, match=f"'Bad' is .*{expected_message}"):
        directory.open_session("Bad")
    problems = {run.name: run.problem for run in directory.list_summaries()}
    assert expected_message in problems["Bad"]
    assert not problems["Good"]
    wait_turns(directory.open_session("Good"))
    assert path.read_bytes() == before


@pytest.mark.parametrize("close_session", [lambda session: session.close(), close_without_snapshot])
def test_truncated_or_corrupt_save_is_refused_or_loads_exactly(directory, close_session):
    session, rng, refused = start_session(directory), Random(1), 0
    session.execute_action(commands.Goto("D:2"))
    session.sync_to_disk()
    play_random_commands(session, 10)
    close_session(session)
    path, expected = directory.find_save("Ada"), get_session_hash(session)
    original_data = path.read_bytes()
    offsets = [*range(16, 112, 2), *(rng.randrange(len(original_data)) for _ in range(120))]
    corrupted = [
        original_data[:n]
        + bytes([original_data[n] ^ rng.randrange(1, 256)])
        + original_data[n + 1 :]
        for n in offsets
    ]
    for data in corrupted + [original_data[:n] for n in range(1, len(original_data), 997)]:
        path.write_bytes(data)
        assert len(directory.list_summaries()) == 1
        try:
            opened = directory.open_session("Ada")
        except SaveLoadError:
            refused += 1
            assert path.read_bytes() == data
        else:
            assert (get_session_hash(opened), opened.notices) == (expected, [])
            close_without_snapshot(opened)
    assert refused > 50


def test_truncated_or_corrupt_log_loads_an_earlier_state(directory):
    session, rng, valid_hashes = start_session(directory), Random(1), set()
    for floor_id in ("D:2", "D:3", "D:1"):
        session.execute_action(commands.Goto(floor_id))
        session.sync_to_disk() if floor_id == "D:3" else session.run_idle_tasks()
        for _ in range(5):
            valid_hashes.add(get_session_hash(session))
            wait_turns(session)
        valid_hashes.add(get_session_hash(session))
    files = {path: path.read_bytes() for path in directory.path.iterdir()}
    close_without_snapshot(session)
    log, loaded_hashes = directory.path / "Ada.save-wal", set()
    for number in range(40):
        offset = rng.randrange(len(original_data := files[log]))
        corrupted = original_data[:offset] + (
            bytes([original_data[offset] ^ 1]) + original_data[offset + 1 :]
        ) * (number % 2)
        for path, data in (files | {log: corrupted}).items():
            path.write_bytes(data)
        opened = directory.open_session("Ada")
        loaded_hashes.add(get_session_hash(opened))
        close_without_snapshot(opened)
    assert len(loaded_hashes) > 3
    assert loaded_hashes <= valid_hashes


def test_numbered_run_skips_a_name_that_was_taken_during_its_setup(directory):
    def iter_setup_commands():
        start_session(directory, "Debug").close()
        yield commands.Wait()

    session = directory.create_numbered_session("Debug", "monk", "1", setup=iter_setup_commands())
    with closing(session):
        assert session.name == "Debug-2"
