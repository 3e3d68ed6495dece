"""The backtracking search behind the recorded wins."""

from game.engine.game import Game
from game.engine.snapshot import compute_state_hash
from game.model.commands import Cheat
from game.rules.quest_flags import set_flag
from tests.tools.recorded_wins import ALL_RUNES, has_reached_goals, list_required_goals
from tests.tools.win_search import WinSearch, compute_rewind_count


def test_commands_reproduce_the_game_after_backtracking():
    search = WinSearch(Game.start_run("2", "priest"), style="reckless")
    assert not search.find_win(max_restores=4)
    assert search.restore_count == 4
    assert not any(isinstance(command, Cheat) for command in search.commands)
    game = Game.start_run("2", "priest")
    assert all(game.step(command).state_changed for command in search.commands)
    assert game.world.run.scored
    assert compute_state_hash(game) == compute_state_hash(search.game)


def test_rewind_distance_grows_with_repeated_failures():
    assert [compute_rewind_count(count) for count in (1, 2, 3, 4, 9, 27)] == [1, 1, 3, 1, 9, 27]


def test_all_runes_recording_requires_each_of_eleven_runes():
    goals, game = list_required_goals(ALL_RUNES), Game.start_run("2", "knight")
    assert (len(goals), list_required_goals("knight")) == (11, [])
    for goal in goals:
        assert not has_reached_goals(game, goals)
        set_flag(game.world, *goal.goal_flags)
    assert has_reached_goals(game, goals)
