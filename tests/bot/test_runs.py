"""Complete bot runs, the smoke run, the `bot` command and the balance tools."""

import json

import pytest

from game.bot import runner
from game.bot.bot import Bot
from game.bot.runner import RunResult, play_run
from game.bot.smoke_run import SmokeRun, play_smoke_run
from game.bot.statistics import summarize_results
from game.bot.strategies import STRATEGIES
from game.cli.main import main
from game.content.registry import get_content
from game.ecs.components import Inventory, Player
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.engine.snapshot import create_snapshot
from game.model.commands import Equip, Give, Goto, SetLevel, ToggleGod
from tests.tools.balance_trials import (
    BOSS_TRIALS,
    ROOM_TRIAL_DEPTHS,
    run_boss_trial,
    run_room_trial,
)
from tests.tools.recorded_wins import is_reproducible, load_win, verify_win


def test_a_careful_run_ends_in_a_win_or_a_death():
    assert play_run("1", "knight", "careful").outcome in ("won", "died")


@pytest.mark.parametrize("place", ["D:15", "D:25", "Slime:6", "Arc:2"])
def test_smoke_run_finishes_floors_with_protected_bosses(place):
    smoke_run = SmokeRun("1", "valkyrie")
    assert smoke_run.visit_floor(place)
    assert smoke_run.game.world.run.kills


def test_smoke_run_spawns_missing_room_type():
    smoke_run = SmokeRun("1", "monk")
    assert smoke_run.spawn_and_visit_room("mythical_zoo")
    assert "mythical_zoo" in smoke_run.entered_room_ids


def test_smoke_run_clears_room_of_healers():
    assert SmokeRun("3007", "monk").spawn_and_visit_room("hidden_summoning")


def test_stuck_smoke_run_reports_spawned_room(monkeypatch):
    monkeypatch.setattr(
        SmokeRun, "visit_all", lambda smoke_run: smoke_run.spawn_and_visit_room("kobold_den")
    )
    monkeypatch.setattr("game.bot.smoke_run.MAX_TURNS_PER_VISIT", 1)
    result = play_smoke_run("1", "monk")
    assert (result.outcome, result.place) == ("stuck", "D:8, in kobold_den")


def test_run_exceeding_floor_turn_limit_is_stuck(monkeypatch):
    monkeypatch.setattr(runner, "MAX_TURNS_PER_FLOOR", 10)
    assert play_run("1", "monk", "careful").outcome == "stuck"


def test_a_run_that_idles_is_stuck_before_it_starves(monkeypatch):
    monkeypatch.setitem(STRATEGIES, "careful", STRATEGIES["careful"]._replace(tactics=()))
    monkeypatch.setattr(runner, "MAX_IDLE_TURNS", 5)
    assert play_run("1", "monk", "careful").turns == 5


def test_a_crash_is_reported_with_its_cause(monkeypatch):
    monkeypatch.setattr(Bot, "take_turn", lambda bot: 1 / 0)
    result = play_run("1", "monk", "careful")
    assert result.outcome == "crashed"
    assert "ZeroDivisionError" in result.cause


def test_the_command_prints_the_same_runs_from_any_number_of_processes(capsys):
    arguments = ["bot", "--seeds", "1-2", "--role", "MONK", "--style", "reckless", "--json"]
    assert main([*arguments, "--jobs", "1"]) == 0
    serial_output = capsys.readouterr().out
    assert main([*arguments, "--jobs", "2"]) == 0
    assert capsys.readouterr().out == serial_output
    rows = [json.loads(line) for line in serial_output.splitlines()]
    assert [(row["seed"], row["role"], row["outcome"]) for row in rows] == [
        ("1", "monk", "died"),
        ("2", "monk", "died"),
    ]
    assert all(row["place"].startswith("D:") and row["turns"] > 0 for row in rows)


@pytest.mark.parametrize(
    ("option", "value", "hint"),
    [("--style", "carefull", "careful"), ("--role", "night", "knight"), ("--jobs", "0", "1 to")],
)
def test_invalid_option_value_prints_hint(capsys, option, value, hint):
    assert main(["bot", "--seeds", "1", option, value]) == 2
    assert hint in capsys.readouterr().err


def test_the_summary_counts_wins_floors_and_causes():
    endings = [
        ("won", "D:26"),
        ("died", "D:2"),
        ("died", "D:10"),
        ("died", "D:10"),
        ("stuck", "D:4"),
    ]
    results = [
        RunResult("7", "monk", "careful", *ending, 9, 1, "killed by a rat") for ending in endings
    ]
    lines = [line.split() for line in summarize_results(results)]
    assert ["monk", "5", "1", "20%", "80%", "D:10"] in lines
    assert ["D:10", "2", "67%", "#" * 40] in lines
    assert ["a", "rat", "3", "100%", "#" * 40] in lines
    assert lines[-1][:3] == ["stuck:", "seed", "7,"]


def test_every_optional_boss_and_monster_room_has_a_trial():
    bosses = {spec.id for spec in get_content().monster.values() if spec.boss}
    assert bosses - set(BOSS_TRIALS) == {"goo", "tengu", "dm_300", "dwarf_king", "yog_dzewa"}
    assert set(ROOM_TRIAL_DEPTHS) == {
        r.id for r in get_content().room.values() if r.kind == "monster"
    }


def test_trial_distinguishes_win_from_death():
    game = Game.start_run("1", "knight")
    game.step(Goto("D:8"))
    level_one_snapshot = create_snapshot(game)
    game.step(SetLevel(30))
    game.step(ToggleGod())
    # The starting weapon deals less damage than Saint Roka's prayer heals.
    game.world.get_component(PLAYER_ID, Player).strength = 20
    game.step(Give("greatsword", 1))
    items = game.world.get_component(PLAYER_ID, Inventory).items
    letter = next(letter for letter, item in items.items() if item.id == "greatsword")
    assert game.step(Equip(letter, confirmed=True)).ok
    for player_snapshot, expected_outcome in (
        (level_one_snapshot, "died"),
        (create_snapshot(game), "won"),
    ):
        assert run_room_trial(player_snapshot, "kobold_den", "middle").outcome == expected_outcome
        assert run_boss_trial(player_snapshot, "saint_roka").outcome == expected_outcome


def test_every_role_has_a_recorded_win():
    assert [load_win(role).role for role in get_content().role] == list(get_content().role)


def test_the_recorded_monk_win_replays_to_its_end():
    assert verify_win("monk")


def test_truncated_recording_fails_verification():
    win = load_win("monk")
    del win.commands[50:]
    assert not is_reproducible(win)
