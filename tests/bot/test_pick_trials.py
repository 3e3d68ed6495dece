"""The paired trials of `tests.tools.compare_picks` are repeatable and report ties as ties."""

from functools import partial

from game.engine.game import Game
from game.engine.snapshot import create_snapshot
from tests.tools.compare_picks import add_talent, find_best_option
from tests.tools.pick_trials import SCENARIOS, TrialRun, create_trial


def test_a_trial_repeats_exactly_and_counts_the_effects_of_its_option():
    hero_snapshot = create_snapshot(Game.start_run("1", "knight"))
    trial = create_trial(hero_snapshot, 0, "1", SCENARIOS["crowd"])
    add_bash = partial(add_talent, spec_id="shield_bash", tier=0)
    first, second = (TrialRun(trial, add_bash).play_waves(1) for _ in range(2))
    control = TrialRun(trial, lambda game: None).play_waves(1)
    assert first == second
    assert first.effect_counts["bash"] > 0 == control.effect_counts["bash"]


def test_only_a_strictly_lowest_cost_is_best():
    results = {"a": {"cost": 1}, "b": {"cost": 1}, "c": {"cost": 2}}
    assert find_best_option(results, ["a", "b", "c"]) is None
    assert find_best_option(results, ["c", "b"]) == "b"
