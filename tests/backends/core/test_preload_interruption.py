"""Pending input interrupts floor preloading, which restarts at the next idle call."""

import pytest

from game.backends.core.main_loop import MainLoop
from game.engine import game as engine
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.core.deadline import interrupt_generation_on_input
from game.mapgen.generator import generate_floor
from tests.backends.core.test_main_loop import ScriptedBackend
from tests.support.echo_app import EchoApp


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setattr(engine, "PRELOAD_TIMEOUT_SECONDS", 60)
    return engine.Game.start_run("1", "monk")


def test_key_interrupts_preloading_and_the_next_idle_call_retries(game):
    class PreloadingApp(EchoApp):
        def on_idle(self, is_paused):
            game.preload_adjacent_floor()
            self.received_events.append(f"preloaded {list(game._pregenerated)}")

    app = PreloadingApp()
    MainLoop(app, ScriptedBackend([], [], [], "j", *[[]] * 1000)).run()
    assert app.received_events[:3] == ["preloaded []", "j", "preloaded ['D:2']"]
    assert game._pregenerated["D:2"] is not None


@pytest.mark.parametrize("poll_count", [0, 1, 4, 8])
def test_interruption_does_not_change_the_floor(game, poll_count):
    poll_results = iter([False] * poll_count + [True])
    with interrupt_generation_on_input(lambda: next(poll_results)):
        game.preload_adjacent_floor()
    assert game._pregenerated == {}
    game.preload_adjacent_floor()
    actual, expected = game._pregenerated["D:2"], generate_floor(create_dungeon_plan("1"), "D:2")
    assert actual.floor.terrain.tolist() == expected.floor.terrain.tolist()
    assert actual.spawns == expected.spawns


def test_generation_without_a_time_limit_is_not_interrupted(game):
    with interrupt_generation_on_input(lambda: True):
        assert generate_floor(game.plan, "D:2").floor.floor_id == "D:2"
