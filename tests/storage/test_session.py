"""A run survives a kill, a full disk, a bug and a change of the rules."""

import os
import resource
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest

from game.actions.dispatch import COMMAND_HANDLERS
from game.core.errors import UserError
from game.ecs.components import Health, Player
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import compute_state_hash
from game.model import commands
from game.rules.stats import get_stats
from game.storage.errors import SaveWriteError
from game.storage.morgue import write_morgue
from game.storage.save_directory import SaveDirectory
from game.storage.session import SNAPSHOT_INTERVAL, Session
from tests.support.map_fixture import MapFixture
from tests.support.random_player import (
    close_without_snapshot,
    get_session_hash,
    play_random_commands,
    play_until_death,
    start_session,
    wait_turns,
)


@contextmanager
def simulate_full_disk():
    """Make the operating system reject every file write."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def run_as_unprivileged_user():
    """Drop root privileges, which bypass file permissions."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("close_session", [Session.close, close_without_snapshot])
def test_a_run_resumes_exactly_and_plays_on_the_same(directory, close_session):
    uninterrupted, resumed = start_session(directory, "Steady"), start_session(directory, "Broken")
    for seed, floor_id in enumerate(["D:2", "D:3", "D:2", "D:1"]):
        for session in (uninterrupted, resumed):
            session.execute_action(commands.Goto(floor_id))
            play_random_commands(session, 40, seed)
        close_session(resumed)
        resumed = directory.open_session("broken")
        assert (get_session_hash(resumed), resumed.notices) == (get_session_hash(uninterrupted), [])


def test_what_the_screens_showed_is_kept_though_no_turn_was_played(directory):
    session = start_session(directory)
    session.message_state = b"You see a rat."
    session.close()
    resumed_session = directory.open_session("Ada")
    assert resumed_session.message_state == b"You see a rat."
    resumed_session.close()


def test_death_is_saved_with_a_morgue_file_before_it_is_shown(directory):
    session = directory.create_session("Ada", "monk", "a seed", True)
    session.game.world.get_component(PLAYER_ID, Health).hp = 1
    session.sync_to_disk()
    session.game.step(commands.SpawnEntity("monster", "rat", 8))
    session.game.world.run.scored = True
    while session.game.world.run.outcome == "playing":
        wait_turns(session)
    close_without_snapshot(session)
    assert [(run.name, run.outcome) for run in directory.list_summaries()] == [("Ada", "died")]
    resumed_session = directory.open_session("Ada")
    assert not resumed_session.execute_action(commands.Wait()).ok
    text = resumed_session.morgue_path.read_text(encoding="utf-8")
    assert "Seed: a seed" in text
    assert "rat" in text.splitlines()[1]
    resumed_session.close()
    directory.find_save("Ada").unlink()
    (entry,) = directory.list_scores()
    assert entry.score > 0
    assert f"Score: {entry.score}\n" in text


def test_the_morgue_file_words_gear_and_strength_as_the_screens_do(tmp_path):
    arena = MapFixture("#####\n#.@.#\n#####")
    for item in ("ring_of_might", "dagger"):
        arena.execute_command(commands.Equip(arena.give_item(item)))
    write_morgue(path := tmp_path / "morgue.txt", "Ada", arena.game)
    strength, text = get_stats(arena.world, PLAYER_ID).strength, path.read_text(encoding="utf-8")
    assert (
        strength > arena.world.get_component(PLAYER_ID, Player).strength
        and f"Strength {strength}," in text
    )
    assert "dagger (wielded)" in text and "might (worn)" in text


def test_an_unscored_death_has_a_morgue_file_and_no_score(directory):
    session = directory.create_session("Ada", "monk", "1", False)
    play_until_death(session)
    assert "unscored" in session.morgue_path.read_text(encoding="utf-8")
    assert directory.list_scores() == []


def test_history_gives_the_states_before_the_last_commands(directory):
    session, seen = start_session(directory), []
    for number in range(230):
        seen.append(get_session_hash(session) if number >= 210 else "")
        session.execute_action(commands.Goto("D:2") if number == 220 else commands.Wait())
        session.run_idle_tasks() if number % 7 else session.sync_to_disk()
    now = get_session_hash(session)
    assert [*map(compute_state_hash, session.get_previous_states(20))] == seen[-20:]
    retried = Session.create_unsaved(session.get_previous_states(1)[0])
    wait_turns(retried)
    assert get_session_hash(retried) == get_session_hash(session) == now


def test_a_full_disk_undoes_the_command_and_a_retry_plays_it(directory):
    session = start_session(directory)
    wait_turns(session, 3)
    before = get_session_hash(session)
    with simulate_full_disk():
        for _ in range(2):
            with pytest.raises(SaveWriteError, match=r"Ada\.save.*full"):
                session.execute_action(commands.Wait())
            assert get_session_hash(session) == before
    wait_turns(session)
    close_without_snapshot(session)
    assert directory.open_session("Ada").game.world.run.turn == 4


def test_a_full_disk_at_the_exit_loses_nothing(directory):
    session = start_session(directory)
    wait_turns(session, 3)
    with simulate_full_disk(), pytest.raises(SaveWriteError, match="saved all the same"):
        session.close()
    assert get_session_hash(directory.open_session("Ada")) == get_session_hash(session)


def test_a_full_disk_leaves_no_half_made_save(directory):
    with simulate_full_disk(), pytest.raises(SaveWriteError, match="cannot save in"):
        start_session(directory)
    assert list(directory.path.iterdir()) == []


def test_uncreatable_directory_is_reported(directory):
    directory.path.write_text("in the way")
    with pytest.raises(UserError, match="saves"):
        start_session(directory)


def test_read_only_directory_is_reported_and_works_once_writable():
    with TemporaryDirectory() as scratch:
        directory = SaveDirectory(Path(scratch))
        start_session(directory).close()
        directory.find_save("Ada").chmod(0o666)
        before = directory.find_save("Ada").read_bytes()
        directory.path.chmod(0o555)
        with run_as_unprivileged_user():
            for attempt in (
                lambda: directory.open_session("Ada"),
                lambda: start_session(directory, "Bea"),
            ):
                with pytest.raises(UserError, match=r"cannot be written|Permission denied"):
                    attempt()
        assert [path.read_bytes() for path in directory.path.iterdir()] == [before]
        directory.path.chmod(0o755)
        wait_turns(directory.open_session("Ada"))


def test_a_save_that_is_deleted_under_the_game_is_written_again(directory):
    session = start_session(directory)
    wait_turns(session, 2)
    shutil.rmtree(directory.path)
    wait_turns(session)
    session.sync_to_disk()
    wait_turns(session)
    close_without_snapshot(session)
    assert get_session_hash(directory.open_session("Ada")) == get_session_hash(session)


def test_ctrl_c_in_the_middle_of_a_command_saves_no_half_of_it(directory, monkeypatch):
    def raise_interrupt(world, command):
        world.get_component(PLAYER_ID, Health).hp -= 5
        raise KeyboardInterrupt

    monkeypatch.setitem(COMMAND_HANDLERS, commands.Search, raise_interrupt)
    session = start_session(directory)
    wait_turns(session, 2)
    before = get_session_hash(session)
    with pytest.raises(KeyboardInterrupt), session.suspend_close():
        session.execute_action(commands.Search())
    assert get_session_hash(directory.open_session("Ada")) == before


def test_a_bug_is_rolled_back_and_reported(directory, monkeypatch):
    def raise_zero_division(world, command):
        world.get_component(PLAYER_ID, Health).hp -= 5
        return 1 // (world.rng.random() > 2)

    monkeypatch.setitem(COMMAND_HANDLERS, commands.Search, raise_zero_division)
    session = start_session(directory, seed="buggy")
    wait_turns(session, 2)
    before = get_session_hash(session)
    result = session.execute_action(commands.Search())
    (report,) = (directory.path / "reports").iterdir()
    assert (result.ok, get_session_hash(session)) == (False, before)
    assert str(report) in result.rejection_message
    *story, origin, god, first, second, last = report.read_text(encoding="utf-8").splitlines()
    assert "ZeroDivisionError" in "".join(story)
    assert msgspec.json.decode(origin)["seed"] == "buggy"
    played = [msgspec.json.decode(c, type=commands.Command) for c in (god, first, second, last)]
    assert played == [commands.ToggleGod(), commands.Wait(), commands.Wait(), commands.Search()]
    wait_turns(session)
    session.close()
    assert directory.load_replay("Ada").verify_commands()


@pytest.mark.parametrize("new_rule", [lambda world, command: 250, lambda world, command: 1 // 0])
def test_diverging_journal_falls_back_to_the_snapshot(directory, monkeypatch, new_rule):
    session = start_session(directory)
    wait_turns(session, 2)
    session.sync_to_disk()
    at_snapshot = get_session_hash(session)
    wait_turns(session)
    session.execute_action(commands.Search())
    close_without_snapshot(session)
    monkeypatch.setitem(COMMAND_HANDLERS, commands.Search, new_rule)
    session = directory.open_session("Ada")
    assert get_session_hash(session) == at_snapshot
    assert "snapshot, at turn 2" in session.notices[0]
    wait_turns(session)
    close_without_snapshot(session)
    assert directory.open_session("Ada").notices == []


def test_the_work_of_a_snapshot_and_of_a_resume_does_not_grow_with_the_run(directory, monkeypatch):
    session, written = start_session(directory), []
    for floor_id in ("D:2", "D:3", "D:4"):
        session.execute_action(commands.Goto(floor_id))
    session.execute_action(commands.KillAll())
    session.sync_to_disk()
    write = session._save_file.database.write_parts
    monkeypatch.setattr(
        session._save_file.database,
        "write_parts",
        lambda *args: (written.extend(args[0]), write(*args)),
    )
    wait_turns(session, 1300)
    recording_parts = {"recording", "recording 0"}
    assert set(written) == {"head", "summary", "chapter 0", "chapter 1", *recording_parts}
    assert written.count("chapter 0") == 1
    close_without_snapshot(session)
    assert (
        0 < len(directory.open_session("Ada")._save_file.journal_entries) <= 2 * SNAPSHOT_INTERVAL
    )


def test_a_save_of_ten_floors_is_small(directory):
    session = start_session(directory)
    for depth in range(1, 11):
        session.execute_action(commands.Goto(f"D:{depth}"))
        session.execute_action(commands.RevealFloor())
        play_random_commands(session, 100, depth)
    session.close()
    assert sum(path.stat().st_size for path in directory.path.iterdir()) < 140_000
