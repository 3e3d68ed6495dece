"""The bot's visits to side branches and quests."""

import pytest

from game.bot.bot import Bot
from game.bot.branch_goals import list_branch_goals
from game.bot.itinerary import Itinerary
from game.bot.smoke_run import SmokeRun
from game.bot.strategies import STRATEGIES
from game.ecs.world import PLAYER_ID
from game.model.commands import Goto, KillAll, SetGod
from tests.tools.visit_branches import visit_branch


def test_every_side_branch_and_quest_has_a_goal():
    goals = list_branch_goals().values()
    assert (len(goals), sum(bool(goal.leader_id) for goal in goals)) == (18, 7)


def test_bot_clears_a_branch_and_returns_to_its_entrance():
    is_cleared, game = visit_branch("1", "Gehenna")
    world = game.world
    assert is_cleared and "took:rune_of_gehenna" in world.run.flags
    assert world.floor.exits[world.get_position(PLAYER_ID)].destination == "Gehenna:1"


@pytest.mark.parametrize("god_id", ["jiyva", "odin"])  # Odin forbids descending past a secret
def test_itinerary_finds_and_takes_an_entrance_that_it_has_not_seen(god_id):
    game = SmokeRun("1", "knight").game
    for command in (Goto("D:21"), KillAll(), SetGod(god_id)):
        assert game.step(command).ok
    itinerary = Itinerary(game, ["Gehenna"])
    strategy = STRATEGIES["careful"]._replace(
        tactics=(itinerary.travel_to_goal, itinerary.start_goal)
    )
    bot = Bot(game.world, game.step, strategy)
    for _ in range(500):
        if game.world.floor.floor_id == "D:21":
            bot.take_turn()
    assert game.world.floor.floor_id == "Gehenna:1"
