"""A save records its mods, and follows edits to them."""

import shutil

import pytest

from game.content.registry import get_content
from game.core.errors import UserError
from game.ecs.components import AI, Health
from game.model import commands
from game.storage.save_directory import SaveDirectory
from tests.support.random_player import (
    close_without_snapshot,
    get_session_hash,
    start_session,
    wait_turns,
)

NEWT = """
[monster.newt]
name = "triton é"
glyph = "l"
colour = "yellow"
level = 1
hp = 3
accuracy = 5
evasion = 2
damage = [1, 2]
"""


@pytest.fixture
def mod_path(tmp_path):
    (tmp_path / "mods").mkdir()
    (path := tmp_path / "mods" / "pond.toml").write_text(NEWT, encoding="utf-8")
    return path


@pytest.fixture
def modded_directory(directory, mod_path):
    return SaveDirectory(directory.path, mod_path.parent)


def spawn_newt_and_get_hp(session):
    assert session.execute_action(commands.SpawnEntity("monster", "newt")).ok
    world = session.game.world
    return world.get_component(world.query(AI)[-1][0], Health).hp


def test_save_keeps_its_own_mods_after_their_directory_is_deleted(
    directory, modded_directory, mod_path
):
    session = modded_directory.create_session("Ada", "monk", "1", True)
    assert not session.game.world.run.scored
    spawn_newt_and_get_hp(session)
    close_without_snapshot(session)
    shutil.rmtree(mod_path.parent)
    start_session(directory, "Plain").close()
    assert "newt" not in get_content().monster
    assert get_session_hash(directory.open_session("Ada")) == get_session_hash(session)
    assert get_content().monster["newt"].name == "triton é"


def test_a_reload_shows_an_edit_and_is_replayed(directory, modded_directory, mod_path):
    session = start_session(modded_directory)
    assert spawn_newt_and_get_hp(session) == 3
    wait_turns(session, 3)
    mod_path.write_text(NEWT.replace("hp = 3", "hp = 9"), encoding="utf-8")
    assert session.reload_content().ok
    assert spawn_newt_and_get_hp(session) == 9
    wait_turns(session, 3)
    session.close()
    replay = directory.load_replay("Ada")
    assert replay.verify_commands()
    replay.seek_to(2)
    assert get_content().monster["newt"].hp == 3


def test_a_faulty_reload_changes_nothing_and_a_deleted_entry_stays(modded_directory, mod_path):
    session = start_session(modded_directory)
    spawn_newt_and_get_hp(session)
    before = get_session_hash(session)
    mod_path.write_text(NEWT.replace("hp =", "hpp ="), encoding="utf-8")
    with pytest.raises(UserError, match=r"pond\.toml.*hpp.*nearest: hp"):
        session.reload_content()
    assert get_session_hash(session) == before
    mod_path.unlink()
    assert session.reload_content().ok
    assert spawn_newt_and_get_hp(session) == 3


@pytest.mark.parametrize("scored", [True, False])
def test_only_an_unscored_run_takes_new_mods_on_resuming(directory, modded_directory, scored):
    directory.create_session("Ada", "monk", "1", scored).close()
    session = modded_directory.open_session("Ada")
    assert "mods" in session.notices[0]
    assert (session.game.world.run.scored, "newt" in get_content().monster) == (scored, not scored)


def test_a_file_from_a_windows_editor_is_the_same_mod(modded_directory, mod_path):
    session = start_session(modded_directory)
    session.close()
    mod_path.write_text(NEWT, encoding="utf-8-sig", newline="\r\n")
    resumed_session = modded_directory.open_session("Ada")
    assert (resumed_session.mods, resumed_session.notices) == (session.mods, [])
