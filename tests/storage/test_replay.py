"""A replay passes through the states that the run did."""

import pytest

from game.actions.dispatch import COMMAND_HANDLERS
from game.ecs.components import Player
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import compute_state_hash
from game.model import commands
from tests.support.random_player import (
    close_without_snapshot,
    get_session_hash,
    play_random_commands,
    start_session,
    wait_turns,
)
from tests.tools.save_resume_soak import run_soak_test


@pytest.fixture
def session(directory):
    return start_session(directory)


def test_seeking_either_way_arrives_at_the_state_of_that_moment(directory, session):
    states = {}
    for seed in range(9):
        session.execute_action(commands.Goto(f"D:{seed % 3 + 1}"))
        play_random_commands(session, 150, seed)
        states[session._runner.command_count] = get_session_hash(session)
    close_without_snapshot(session)
    replay = directory.load_replay("Ada")
    assert replay.length == max(states) > 500
    for position in [*reversed(states), *states]:
        replay.seek_to(position)
        assert compute_state_hash(replay.game) == states[position]
    assert replay.verify_commands()


def test_a_changed_rule_ends_the_replay_where_it_first_matters(directory, session, monkeypatch):
    wait_turns(session, 3)
    session.execute_action(commands.Search())
    wait_turns(session, 3)
    session.close()
    monkeypatch.setitem(COMMAND_HANDLERS, commands.Search, lambda world, command: 250)
    replay = directory.load_replay("Ada")
    assert not replay.verify_commands()
    assert (replay.command_index, replay.length) == (4, 4)
    assert "command 5, on turn 3" in replay.error_message


def test_a_state_that_no_command_made_fails_to_verify(directory, session):
    wait_turns(session)
    session.game.world.get_component(PLAYER_ID, Player).gold += 1
    session.close()
    assert not directory.load_replay("Ada").verify_commands()


def test_a_run_of_random_keys_and_constant_kills_replays(directory):
    assert run_soak_test(directory, "soak", 2) > 30
