"""Every boss states its arena's question and two answers."""

import pytest

from game.cli.spoilers.content_pages import render_monster_page
from game.content.registry import get_content
from game.ecs.components import Creature
from game.engine.game import Game
from game.model import commands
from tests.support.combat_fixture import CombatFixture
from tests.support.ui_driver import UiDriver

BOSSES = [spec for spec in get_content().monster.values() if spec.boss and not spec.peaceful]


def test_questions_and_answers_are_unique():
    texts = [text for spec in BOSSES for text in (spec.arena.question, *spec.arena.answers)]
    assert len(set(texts)) == 3 * len(BOSSES)


@pytest.mark.parametrize("spec", BOSSES, ids=lambda spec: spec.id)
def test_examining_a_boss_shows_its_question_and_answers(spec):
    fight = CombatFixture()
    fight.spawn_monster(spec.id, (10, 5))
    screen_text = UiDriver(fight.game).read_unwrapped_text("xv")
    assert all(text in screen_text for text in (spec.arena.question, *spec.arena.answers))


def test_spoiler_table_has_a_row_for_each_boss():
    page = "\n".join(render_monster_page())
    assert all(" | ".join((s.arena.question, *s.arena.answers)) in page for s in BOSSES)


@pytest.mark.parametrize("has_lair", [False, True])
def test_mine_has_one_geomancer_even_if_the_saved_plan_has_no_lair(has_lair):
    game = Game.start_run("mine", "knight")
    if not has_lair:
        game.plan.floors["Mine:1"].rooms.remove("lair_of_mine")
    game.step(commands.Goto("Mine:1"))
    assert sum(creature.boss for _, creature in game.world.query(Creature)) == 1
